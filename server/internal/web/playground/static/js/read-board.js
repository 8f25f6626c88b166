// A board from a grid in the API's JSON, in any of its forms.

import { getGrid } from "./api.js";
import { fromBase64 } from "./base64.js";
import { LAYOUTS, contains, indexOf } from "./geometry.js";
import { byte, cellOn, integer, invalid, list, number, numbers, oneOf, optional, record } from "./read-json.js";
import { OPEN, WALL, hasRealWeights, openBoard } from "./scene.js";

/**
 * @import { Layout } from "./geometry.js"
 * @import { Board } from "./scene.js"
 */

const FIELDS = [
  "id", "name", "revision", "width", "height", "rows", "legend", "cells", "weights", "edits",
  "heights", "layout", "wrapRows", "wrapCols", "links", "frame",
];

/** @type {(json: unknown) => boolean} */
const isFilled = (json) => (Array.isArray(json) ? json.length > 0 : Boolean(json));

/** @type {(json: unknown) => Promise<Board>} */
export async function readBoard(json) {
  const grid = record(json, "grid", FIELDS);
  const board = grid.id || grid.name ? await storedBoard(grid) : inlineBoard(grid);
  list(grid.edits, "grid.edits", (edit, path) => applyEdit(board, edit, path));
  return board;
}

/** @type {(grid: Record<string, unknown>) => Board} */
function inlineBoard(grid) {
  const board = isFilled(grid.rows) ? textBoard(grid) : openBoard(number(grid.width, "grid.width"), number(grid.height, "grid.height"));
  fillBand(board, grid, 0, board.cells.length);
  return withShape(board, grid);
}

/** @type {(grid: Record<string, unknown>) => Promise<Board>} */
async function storedBoard({ id, name, revision }) {
  let board;
  for await (const band of getGrid({ id, name, revision })) {
    const grid = record(band.grid, "grid", FIELDS);
    board ??= withShape(openBoard(band.grid.width, band.totalHeight), grid);
    fillBand(board, grid, band.firstRow * board.width, band.grid.height * board.width);
  }
  if (!board) throw invalid("grid.id");
  return board;
}

/** @type {(grid: Record<string, unknown>) => Board} */
function textBoard(grid) {
  const legend = new Map(Object.entries({ ".": OPEN, "#": WALL, "@": WALL, .../** @type {object} */ (grid.legend) }));
  const rows = list(grid.rows, "grid.rows", (row) => [...String(row)]);
  const board = openBoard(rows[0].length, rows.length);
  rows.forEach((symbols, row) => {
    if (symbols.length !== board.width) throw invalid("grid.rows");
    board.cells.set(symbols.map((symbol) => byte(legend.get(symbol) ?? -1, "grid.rows")), row * board.width);
  });
  return board;
}

/**
 * Copies a grid's cells, weights and heights into so many cells of a board.
 * @type {(board: Board, grid: Record<string, unknown>, first: number, count: number) => void}
 */
function fillBand(board, grid, first, count) {
  if (isFilled(grid.cells)) board.cells.set(bytes(grid.cells, "grid.cells", count), first);
  if (isFilled(grid.weights)) {
    if (!hasRealWeights(board)) board.cells = new Float64Array(board.cells.length);
    board.cells.set(doubles(grid.weights, "grid.weights", count, weight), first);
  }
  if (isFilled(grid.heights)) {
    board.heights ??= new Float64Array(board.cells.length);
    board.heights.set(doubles(grid.heights, "grid.heights", count, number), first);
  }
}

/** @type {(board: Board, grid: Record<string, unknown>) => Board} */
function withShape(board, grid) {
  const cell = cellOn(board);
  return {
    ...board,
    layout: oneOf(grid.layout, "grid.layout", /** @type {Layout[]} */ (Object.keys(LAYOUTS))),
    wrapRows: grid.wrapRows === true,
    wrapCols: grid.wrapCols === true,
    links: list(grid.links, "grid.links", (json, path) => {
      const { from, to, cost } = record(json, path, ["from", "to", "cost"]);
      return { from: cell(from, path), to: cell(to, path), cost: optional(cost, path, number) };
    }),
    frame: optional(grid.frame, "grid.frame", (json, path) => {
      const { projection, ...place } = record(json, path, ["cellSize", "x", "y", "yaw", "projection"]);
      return { ...numbers(place, path, { cellSize: 0, x: 0, y: 0, yaw: 0 }), projection: projection ? String(projection) : undefined };
    }),
  };
}

/** @type {(board: Board, json: unknown, path: string) => void} */
function applyEdit(board, json, path) {
  const edit = record(json, path, ["at", "height", "width", "value", "cells", "weight", "weights"]);
  const { row, col } = cellOn(board)(edit.at, path);
  const [height, width] = [edit.height ?? 1, edit.width ?? 1].map((side) => integer(side, path));
  if (height < 1 || width < 1 || !contains(board, { row: row + height - 1, col: col + width - 1 })) throw invalid(path);
  const count = height * width;
  let values;
  if (hasRealWeights(board)) {
    values = isFilled(edit.weights) ? doubles(edit.weights, path, count, weight) : new Float64Array(count).fill(weight(edit.weight, path));
  } else {
    values = isFilled(edit.cells) ? bytes(edit.cells, path, count) : new Uint8Array(count).fill(byte(edit.value ?? -1, path));
  }
  for (let i = 0; i < height; i++) board.cells.set(values.subarray(i * width, (i + 1) * width), indexOf(board, { row: row + i, col }));
}

/** @type {(json: unknown, path: string, count: number) => Uint8Array} */
function bytes(json, path, count) {
  const values = typeof json === "string" && !/[^\w+/=-]/.test(json) && fromBase64(json);
  if (!values || values.length !== count) throw invalid(path);
  return values;
}

/** @type {(json: unknown, path: string, count: number, read: (json: unknown, path: string) => number) => Float64Array} */
function doubles(json, path, count, read) {
  if (!Array.isArray(json) || json.length !== count) throw invalid(path);
  return Float64Array.from(json, (item) => read(item, path));
}

/** @type {(json: unknown, path: string) => number} */
const weight = (json, path) => (json === "Infinity" || json === "NaN" ? Infinity : number(json, path));
