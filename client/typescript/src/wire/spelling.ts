// How this package spells the API's names.

import type { DescEnum, DescEnumValue } from "@bufbuild/protobuf";
import { GridPathService } from "../gen/gridpath/v1/service_pb.js";

/** The parts of a request whose fields the caller writes in the request itself. */
export const flattenedParts = ["rules", "query", "options"];

export function enumWord(value: DescEnumValue): string {
  return value.localName.toLowerCase().replaceAll("_", "-");
}

/** The words of an enum, by number. */
export function enumWords<Word extends string>(schema: DescEnum): Record<number, Word> {
  return Object.fromEntries(schema.values.map((value) => [value.number, enumWord(value) as Word]));
}

const partPrefix = new RegExp(`\\b(${flattenedParts.join("|")})\\.(?=[a-z])`, "g");
const methodName = new RegExp(`\\b(${GridPathService.methods.map(({ name }) => name).join("|")})\\b`, "g");

/** Rewrites the names in a path or a message from the server. Quoted text is the caller's own, and stays. */
export function respell(text: string): string {
  return text.replace(/"(?:\\.|[^"\\])*"|[^"]+/g, (piece) =>
    piece.startsWith('"')
      ? piece
      : piece
          .replace(partPrefix, "")
          .replace(/move_set(, moves)?/g, "moves")
          .replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase())
          .replace(methodName, (name) => name[0].toLowerCase() + name.slice(1)),
  );
}
