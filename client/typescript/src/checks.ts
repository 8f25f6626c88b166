// Checks of shape and type, for callers in plain JavaScript. What a value may be is for the server to say.

import { type GridpathError, invalid } from "./errors.js";

/** Works on values from other realms too, such as frames and test sandboxes. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 24 ? `${value.slice(0, 24)}…` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (Object(value) !== value) return String(value);
  return kindOf(value) === "Object" ? "an object" : `of type ${kindOf(value)}`;
}

export function mismatch(field: string, value: unknown, expected: string): GridpathError {
  return invalid(field, `is ${describe(value)}, but must be ${expected}`);
}

export function within(parent: string, key: string): string {
  return parent ? `${parent}.${key}` : key;
}

export function asObject(value: unknown, field: string): Record<string, unknown> {
  if (kindOf(value) !== "Object") throw mismatch(field, value, "an object");
  return value as Record<string, unknown>;
}

export function unknownKey(parent: string, key: string, known: readonly string[]): GridpathError {
  const plain = (name: string) => name.toLowerCase().replace(/[_-]|s$/g, "");
  const meant = known.find((name) => plain(name) === plain(key));
  const advice = meant ? `did you mean ${meant}?` : `the options here are ${known.join(", ")}`;
  return invalid(within(parent, key), `is not an option; ${advice}`);
}

/** Refuses all but an object whose keys are known. `parent` is empty for an argument of its own. */
export function checkKeys(value: unknown, parent: string, known: readonly string[]): void {
  const stranger = Object.keys(asObject(value, parent || "options")).find((key) => !known.includes(key));
  if (stranger !== undefined) throw unknownKey(parent, stranger, known);
}

export function asPair(value: unknown, field: string, form: string): number[] {
  if (!Array.isArray(value) || value.length !== 2) throw mismatch(field, value, form);
  const misfit = value.findIndex((number) => !isInt32(number));
  if (misfit >= 0) throw mismatch(`${field}[${misfit}]`, value[misfit], "a whole number of 32 bits");
  return value;
}

export function isInt32(value: unknown): value is number {
  return typeof value === "number" && value === (value | 0);
}
