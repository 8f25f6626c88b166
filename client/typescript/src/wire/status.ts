// Turns a failed call's status into an error.

import { fromBinary } from "@bufbuild/protobuf";
import { durationMs } from "@bufbuild/protobuf/wkt";
import { errorCodes, GridpathError, invalid } from "../errors.js";
import { BadRequestSchema, RetryInfoSchema } from "../gen/status_pb.js";
import { respell } from "./spelling.js";

export interface Detail {
  /** A message's full name, or a URL that ends in it. */
  type: string;
  value: Uint8Array;
}

export function errorOf(status: number, message: string, details: Detail[]): GridpathError {
  const code = errorCodes[status - 1] ?? "unknown";
  for (const { type, value } of details) {
    if (type.endsWith(BadRequestSchema.typeName)) {
      const [violation] = fromBinary(BadRequestSchema, value).fieldViolations;
      if (violation?.field) return invalid(respell(violation.field), respell(violation.description));
      return new GridpathError(code, respell(message));
    }
    if (type.endsWith(RetryInfoSchema.typeName)) {
      const { retryDelay } = fromBinary(RetryInfoSchema, value);
      return new GridpathError(code, message, { retryAfterMs: retryDelay && durationMs(retryDelay) });
    }
  }
  return new GridpathError(code, message);
}

/** Names `grid.rows[2]` as `grid[2]`, for a caller whose grid was a bare list of rows. */
export function withBareRows(error: unknown): unknown {
  if (!(error instanceof GridpathError) || !error.field?.startsWith("grid.rows")) return error;
  return invalid(error.field.replace(".rows", ""), error.message.slice(`${error.field}: `.length));
}
