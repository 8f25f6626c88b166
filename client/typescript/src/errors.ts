/** gRPC's status codes, in order from 1. */
export const errorCodes = [
  "cancelled",
  "unknown",
  "invalid-argument",
  "deadline-exceeded",
  "not-found",
  "already-exists",
  "permission-denied",
  "resource-exhausted",
  "failed-precondition",
  "aborted",
  "out-of-range",
  "unimplemented",
  "internal",
  "unavailable",
  "data-loss",
  "unauthenticated",
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** A call that failed. "No path" is a result, and not one of these. */
export class GridpathError extends Error {
  override readonly name = "GridpathError";
  readonly code: ErrorCode;
  /** For "invalid-argument", the field at fault as the caller wrote it, such as "moves[2].cost". */
  readonly field: string | undefined;
  /** How long a busy server asked to be left alone. */
  readonly retryAfterMs: number | undefined;

  constructor(code: ErrorCode, message: string, details: { field?: string; retryAfterMs?: number } = {}) {
    super(message);
    this.code = code;
    this.field = details.field;
    this.retryAfterMs = details.retryAfterMs;
  }
}

export function invalid(field: string, problem: string): GridpathError {
  return new GridpathError("invalid-argument", `${field}: ${problem}`, { field });
}
