// Packed lists of numbers, which the generated code holds as bytes: see scripts/generate.js.
// Doubles are little-endian on the wire, as they are in the typed arrays of all but IBM's machines.

import { kindOf, mismatch } from "../checks.js";

export const doubleBytes = Float64Array.BYTES_PER_ELEMENT;

function checkEach(list: unknown[], field: string, fits: (value: unknown) => boolean, expected: string): void {
  const misfit = list.findIndex((value) => !fits(value));
  if (misfit >= 0) throw mismatch(`${field}[${misfit}]`, list[misfit], expected);
}

export function packBytes(list: unknown, field: string): Uint8Array {
  if (Array.isArray(list)) {
    checkEach(
      list,
      field,
      (value) => typeof value === "number" && value === (value & 255),
      "a whole number from 0 to 255",
    );
  } else if (!["Uint8Array", "Uint8ClampedArray"].includes(kindOf(list))) {
    throw mismatch(field, list, "a Uint8Array or an array of numbers");
  }
  return new Uint8Array(list as ArrayLike<number>);
}

export function packDoubles(list: unknown, field: string): Uint8Array {
  if (Array.isArray(list)) {
    checkEach(list, field, (value) => typeof value === "number", "a number");
  } else if (!["Float64Array", "Float32Array"].includes(kindOf(list))) {
    throw mismatch(field, list, "a Float64Array, a Float32Array or an array of numbers");
  }
  return new Uint8Array(new Float64Array(list as ArrayLike<number>).buffer);
}

export function unpackDoubles(packed: Uint8Array, into: Float64Array, from: number): void {
  new Uint8Array(into.buffer).set(packed, from * doubleBytes);
}

/** Reads zigzag varints. */
export function unpackIntegers(packed: Uint8Array, into: Int32Array, from: number): void {
  for (let read = 0, written = from, value = 0, shift = 0; read < packed.length; read++) {
    value |= (packed[read] & 0x7f) << shift;
    shift += 7;
    if (packed[read] < 0x80) {
      into[written++] = (value >>> 1) ^ -(value & 1);
      value = shift = 0;
    }
  }
}
