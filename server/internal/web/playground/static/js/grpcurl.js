// A scene as a command for a POSIX shell.

import { hasToken } from "./api.js";
import { cellsJson, worldJson } from "./request.js";
import { OPEN, WALL, hasRealWeights } from "./scene.js";

/** @import { Board, Scene } from "./scene.js" */

/**
 * The body is a quoted here-document: the shell expands nothing in it, and unlike an
 * argument it can be of any size. No line of JSON can pass for its closing word.
 * @param {Scene} scene
 * @param {string} method
 * @param {object} question the request's fields besides the grid and rules
 */
export function toGrpcurl(scene, method, question) {
  const secure = location.protocol === "https:";
  const request = { ...worldJson(scene, readableCells), ...question };
  const { grid: { rows, ...grid }, ...rest } = JSON.parse(JSON.stringify(request));
  const picture = rows ? [`"rows": ${JSON.stringify(rows, null, 2).replaceAll("\n", "\n    ")}`] : [];
  const fields = [`"grid": {\n    ${[...picture, ...members(grid)].join(",\n    ")}\n  }`, ...members(rest)];
  const words = [
    "grpcurl",
    ...(secure ? [] : ["-plaintext"]),
    ...(hasToken() ? ["-H", '"authorization: Bearer $GRIDPATH_TOKEN"'] : []),
    "-emit-defaults -d @",
    quote(`${location.hostname}:${location.port || (secure ? 443 : 80)}`),
    `gridpath.v1.GridPathService/${method}`,
  ];
  return `${words.join(" ")} <<'JSON'\n{\n  ${fields.join(",\n  ")}\n}\nJSON\n`;
}

/** @type {(object: object) => string[]} */
const members = (object) => Object.entries(object).map(([name, value]) => `"${name}": ${JSON.stringify(value)}`);

/** @type {(word: string) => string} */
const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** @type {(value: number) => string} */
function symbol(value) {
  if (value === WALL) return "#";
  if (value === OPEN) return ".";
  return value <= 9 ? String(value) : String.fromCodePoint(0x100 + value); // Latin letters with accents
}

/** @param {Board} board */
function readableCells(board) {
  if (hasRealWeights(board)) return cellsJson(board);
  const { width, height, cells } = board;
  const rows = Array.from({ length: height }, (_, row) => Array.from(cells.subarray(row * width, (row + 1) * width), symbol).join(""));
  const terrain = [...new Set(cells)].filter((value) => value > OPEN);
  return { rows, legend: terrain.length ? Object.fromEntries(terrain.map((value) => [symbol(value), value])) : undefined };
}
