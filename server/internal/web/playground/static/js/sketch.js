// Grids for the examples, in the API's JSON.

import { toBase64 } from "./base64.js";
import { cellAt } from "./geometry.js";
import { OPEN, WALL } from "./scene.js";

/**
 * A grid and its ends, from a picture with S, G, and digits for weights.
 * @param {string} picture
 * @param {object} [more] other fields of the grid
 * @param {Record<string, number>} [symbols] other characters' values
 */
export function drawn(picture, more, symbols) {
  const rows = picture.trim().split("\n");
  const place = (/** @type {string} */ letter) => {
    const index = rows.join("").indexOf(letter);
    return index < 0 ? undefined : cellAt({ width: rows[0].length }, index);
  };
  const legend = { S: OPEN, G: OPEN, ...Object.fromEntries([..."23456789"].map((digit) => [digit, Number(digit)])), ...symbols };
  return { grid: { rows, legend, ...more }, query: { start: place("S"), goal: place("G") } };
}

/** @type {(width: number, height: number, valueAt: (row: number, col: number) => number) => number[]} */
export const tabulate = (width, height, valueAt) => Array.from({ length: width * height }, (_, i) => valueAt(Math.floor(i / width), i % width));

/** @type {(width: number, height: number, isWall: (row: number, col: number) => boolean) => object} */
export function generated(width, height, isWall) {
  return { width, height, cells: toBase64(Uint8Array.from(tabulate(width, height, (row, col) => (isWall(row, col) ? WALL : OPEN)))) };
}
