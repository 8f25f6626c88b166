// Checked readers of JSON that a stranger may have written. Each takes the path of the field, to name it in an error.

import { contains } from "./geometry.js";

/** @import { Cell, Offset, Shape } from "./geometry.js" */

const MAX_LIST_ITEMS = 100_000;

/** @type {(path: string) => Error} */
export const invalid = (path) => new Error(`This link's ${path} is not valid.`);

/** @type {(json: unknown, path: string, fields: string[]) => Record<string, unknown>} */
export function record(json = {}, path, fields) {
  if (typeof json !== "object" || json === null || Object.keys(json).some((name) => !fields.includes(name))) throw invalid(path);
  return Object.fromEntries(Object.entries(json).filter(([, value]) => value !== null && value !== undefined));
}

/** @type {<T>(json: unknown, path: string, read: (item: unknown, path: string) => T) => T[]} */
export function list(json = [], path, read) {
  if (!Array.isArray(json) || json.length > MAX_LIST_ITEMS) throw invalid(path);
  return json.map((item, i) => read(item, `${path}[${i}]`));
}

/** @type {<T>(json: unknown, path: string, read: (json: unknown, path: string) => T) => T | undefined} */
export const optional = (json, path, read) => (json === undefined ? undefined : read(json, path));

/**
 * One of some names, of which the first is the default.
 * @type {<T>(json: unknown, path: string, names: readonly T[]) => T}
 */
export function oneOf(json, path, names) {
  if (json === undefined || String(json).endsWith("_UNSPECIFIED")) return names[0];
  const name = names.find((known) => known === json);
  if (name === undefined) throw invalid(path);
  return name;
}

/**
 * Any finite number. One out of range opens with its field marked, so the board is not lost with it.
 * @type {(json: unknown, path: string) => number}
 */
export function number(json, path) {
  if (typeof json !== "number" || !Number.isFinite(json)) throw invalid(path);
  return json;
}

/**
 * A record of numbers, with the fields that its defaults have.
 * @type {<T extends object>(json: unknown, path: string, defaults: T) => T}
 */
export function numbers(json, path, defaults) {
  const given = Object.entries(record(json, path, Object.keys(defaults)));
  return { ...defaults, ...Object.fromEntries(given.map(([name, value]) => [name, number(value, `${path}.${name}`)])) };
}

/** @type {(json: unknown, path: string) => number} */
export function integer(json = 0, path) {
  if (typeof json !== "number" || !Number.isInteger(json)) throw invalid(path);
  return json;
}

/** @type {(json: unknown, path: string) => number} */
export function byte(json, path) {
  const value = integer(json, path);
  if (value < 0 || value > 255) throw invalid(path);
  return value;
}

/** @type {(shape: Shape) => (json: unknown, path: string) => Cell} */
export const cellOn = (shape) => (json, path) => {
  const { row, col } = record(json, path, ["row", "col"]);
  const cell = { row: integer(row, path), col: integer(col, path) };
  if (!contains(shape, cell)) throw invalid(path);
  return cell;
};

/** @type {(json: unknown, path: string) => Offset} */
export function offset(json, path) {
  const { dRow, dCol } = record(json, path, ["dRow", "dCol"]);
  return { dRow: integer(dRow, path), dCol: integer(dCol, path) };
}
