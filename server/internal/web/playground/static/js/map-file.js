// Maps in text: drawn with characters, in Moving AI's format, or as a table of numbers.

import { OPEN, WALL, openBoard } from "./scene.js";

/** @import { Board, Cell } from "./scene.js" */

/**
 * @typedef {{board: Board, start?: Cell, goals?: Cell[]}} MapFile
 * @typedef {{line: number, text: string}} Line
 */

const MAX_FILE_BYTES = 64 << 20;
// A first line that opens JSON, is all 0s and 1s, or has a number and then a separator.
const NUMBERS = /^(\[|[01]+$|"?\d[\d.e+]*"?[,\t ])/;
const OTHER_FORMATS = "For other formats or a legend, run: gridpath view FILE";

/** @type {(symbols: string, value: number) => [string, number][]} */
const meaning = (symbols, value) => [...symbols].map((symbol) => [symbol, value]);

const TEXT_LEGEND = new Map([
  ...meaning(".SGE", OPEN),
  ...meaning("#@", WALL),
  ...[..."23456789"].flatMap((digit) => meaning(digit, Number(digit))),
]);
const MOVING_AI_LEGEND = new Map([...meaning(".GS", OPEN), ...meaning("@OTW", WALL)]);

/**
 * @param {File} file
 * @param {(other: number) => Promise<string>} askForWall resolves to "0" or the other number, or to "" to give up
 * @returns {Promise<MapFile | undefined>}
 */
export async function readMap(file, askForWall) {
  try {
    if (file.size > MAX_FILE_BYTES) throw new Error("it is too large for the playground.");
    const text = await file.text();
    if (/^\s*type\s/.test(text)) return parseMovingAI(text);
    if (!NUMBERS.test(linesOf(text)[0].text)) return parseText(text);

    const board = parseNumbers(text);
    const other = otherPossibleWall(board);
    if (other === undefined) return { board };
    const wall = await askForWall(other);
    return wall ? { board: { ...board, cells: board.cells.map((value) => (value === Number(wall) ? WALL : value || OPEN)) } } : undefined;
  } catch (cause) {
    throw new Error(`Cannot load ${file.name}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/**
 * Among weights 0 is the wall, but in a mask or a maze it is as often the open ground.
 * This tells them apart as client/mapfile/wall.go does.
 * @type {(board: Board) => number | undefined}
 */
function otherPossibleWall({ cells }) {
  const counts = new Uint32Array(256);
  for (const value of cells) counts[value]++;
  const zeros = counts[0];
  const commonest = counts.indexOf(Math.max(...counts.subarray(1)), 1);
  const rest = cells.length - zeros - counts[commonest];
  const isMask = rest === 0 && (zeros > 0 || commonest === 1);
  const isMazeWithMarks = 5 * zeros >= cells.length && rest <= Math.max(3, cells.length / 10);
  const isMostlyZeros = 2 * zeros >= cells.length;
  return isMask || isMazeWithMarks || isMostlyZeros ? commonest : undefined;
}

/** @type {(text: string) => MapFile} */
export function parseText(text) {
  const lines = linesOf(text);
  const board = boardOf(lines, (row) => [...row], lookUp(TEXT_LEGEND));
  /** @type {(marks: RegExp) => Cell[]} */
  const marked = (marks) => lines.flatMap((line, row) => [...line.text.matchAll(marks)].map(({ index }) => ({ row, col: index })));
  const starts = marked(/S/g);
  if (starts.length > 1) throw new Error(`line ${lines[starts[1].row].line} has a second start.`);
  return { board, start: starts[0], goals: marked(/[GE]/g) };
}

/** @type {(text: string) => MapFile} */
function parseMovingAI(text) {
  const lines = linesOf(text);
  const header = Object.fromEntries(lines.slice(0, 3).map((line) => line.text.split(/\s+/)));
  if (lines[3]?.text !== "map" || lines.length === 4) throw new Error('a Moving AI map has "map" on its fourth line, and then rows.');
  const board = boardOf(lines.slice(4), (row) => [...row], lookUp(MOVING_AI_LEGEND));
  if (board.width !== Number(header.width) || board.height !== Number(header.height)) {
    throw new Error(`its rows make ${board.width} × ${board.height} cells, which is not what its header says.`);
  }
  return { board };
}

/** @type {(text: string) => Board} */
function parseNumbers(text) {
  /** @type {(row: string) => string[]} */
  const split = (row) => (/^[01]+$/.test(row) ? [...row] : row.split(/ *[,\t] *| +/).map((field) => field.replace(/^"(.*)"$/, "$1")));
  const isJSON = text.trimStart().startsWith("[");
  const board = boardOf(isJSON ? jsonRows(text) : linesOf(text), split, (field, line) => {
    const value = Number(field);
    if (field !== "" && Number.isInteger(value) && value >= 0 && value <= 255) return value;
    throw new Error(`${isJSON ? "row" : "line"} ${line} has ${JSON.stringify(field.slice(0, 20))}, which is not a whole number from 0 to 255.`);
  });
  const firstRow = board.cells.subarray(0, board.width);
  const firstColumn = Array.from({ length: board.height }, (_, row) => board.cells[row * board.width]);
  if (!isJSON && (countsFromZero([...firstRow]) || countsFromZero(firstColumn))) {
    throw new Error("its first row or column counts 0, 1, 2, so it could be labels or cells. To say which, run: gridpath view FILE --labels CHOICE");
  }
  return board;
}

/** @type {(values: number[]) => boolean} */
const countsFromZero = (values) => values.length >= 3 && values.every((value, i) => value === i);

/** @type {(text: string) => Line[]} */
function jsonRows(text) {
  const rows = JSON.parse(text);
  if (!Array.isArray(rows) || rows.length === 0 || !rows.every(Array.isArray)) throw new Error("the JSON is not an array of rows.");
  return rows.map((row, i) => ({ line: i + 1, text: row.join(",") }));
}

/**
 * The lines without stray spaces, and without the blank ones at either end.
 * @type {(text: string) => Line[]}
 */
function linesOf(text) {
  const lines = text.trimEnd().split(/\r\n|\r|\n/).map((raw, i) => ({ line: i + 1, text: raw.trim() }));
  const first = lines.findIndex((line) => line.text !== "");
  if (first < 0) throw new Error("it is empty.");
  return lines.slice(first);
}

/** @type {(legend: Map<string, number>) => (symbol: string, line: number) => number} */
const lookUp = (legend) => (symbol, line) => {
  const value = legend.get(symbol);
  if (value === undefined) throw new Error(`line ${line} has the unknown character ${JSON.stringify(symbol)}. ${OTHER_FORMATS}`);
  return value;
};

/** @type {(lines: Line[], split: (row: string) => string[], valueOf: (field: string, line: number) => number) => Board} */
function boardOf(lines, split, valueOf) {
  const valuesOf = (/** @type {Line} */ { line, text }) => split(text).map((field) => valueOf(field, line));
  const board = openBoard(valuesOf(lines[0]).length, lines.length);
  lines.forEach((line, row) => {
    const values = valuesOf(line);
    if (values.length !== board.width) throw new Error(`line ${line.line} has ${values.length} cells, but the first row has ${board.width}.`);
    board.cells.set(values, row * board.width);
  });
  return board;
}
