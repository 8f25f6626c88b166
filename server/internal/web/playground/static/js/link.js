// Scenes as links. The fragment is a Trace request in JSON, deflated, in base64url;
// `gridpath view` writes the same. A link is a stranger's input, so a scene is
// built afresh from checked numbers and known names, and holds none of its strings.

import { getGrid } from "./api.js";
import { ALGORITHMS, CORNERS, MOVE_SETS, contains, defaultRules, openBoard, queryBetween, toRequest } from "./scene.js";

/** @import { Algorithm, Board, Cell, MoveSet, Offset, Query, Rules, Scene } from "./scene.js" */

const MAX_JSON_BYTES = 32 << 20;
// Chromium opens no address of over 2 MiB.
const MAX_FRAGMENT_LENGTH = 2_000_000;
const MAX_LIST_ITEMS = 100_000;

/**
 * What the page calls the API's fields that it cannot show.
 * @type {Record<string, string>}
 */
const UNSHOWN = Object.assign(Object.create(null), {
  weights: "real-valued weights", heights: "heights", layout: "hexes", wrapRows: "wrapping", wrapCols: "wrapping", links: "links",
  charge: "charging the mean", exits: "exits", climb: "climbing", minRun: "limits on runs", maxRun: "limits on runs",
  smooth: "smoothing", MOVE_SET_ANY_ANGLE: "any-angle lines",
});

/** @type {(value: unknown) => boolean} */
const isSet = (value) => (Array.isArray(value) ? value.length > 0 : Boolean(value) && !/_(UNSPECIFIED|SQUARE|ENTERED)$/.test(String(value)));

/** @type {(field: string) => Error} */
const cannotShow = (field) => new Error(`The playground cannot show ${UNSHOWN[field]}. Use gridpath trace --out.`);

/** @param {Scene} scene */
export async function toLink(scene) {
  const json = JSON.stringify({ ...toRequest(scene), compareWith: scene.algorithms[1] });
  const deflated = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const fragment = (await new Response(deflated).bytes()).toBase64({ alphabet: "base64url", omitPadding: true });
  if (fragment.length > MAX_FRAGMENT_LENGTH) throw new Error("This board is too large for a link. Copy the grpcurl command instead.");
  return new URL(`#${fragment}`, location.href).href;
}

/** @type {(fragment: string) => Promise<Scene>} */
export async function fromLink(fragment) {
  const json = await inflate(fragment).catch((cause) => {
    throw new Error("This link is damaged. Was all of it copied?", { cause });
  });
  const request = record(json, "request", ["grid", "rules", "query", "options", "compareWith"]);
  const board = await readBoard(request.grid);
  const rules = readRules(request.rules, board);
  const names = /** @type {Algorithm[]} */ (Object.keys(ALGORITHMS));
  const { algorithm = names[0] } = record(request.options, "options", ["algorithm"]);
  const algorithms = request.compareWith === undefined ? [algorithm] : [algorithm, request.compareWith];
  return {
    board,
    rules,
    query: readQuery(request.query, board, rules),
    algorithms: algorithms.map((name) => oneOf(name, "algorithm", names)),
  };
}

/** @type {(fragment: string) => Promise<unknown>} */
async function inflate(fragment) {
  let size = 0;
  const bounded = new TransformStream({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_JSON_BYTES) throw new RangeError("too large");
      output.enqueue(chunk);
    },
  });
  const deflated = new Blob([Uint8Array.fromBase64(fragment, { alphabet: "base64url" })]).stream();
  return new Response(deflated.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded)).json();
}

/** @type {(json: unknown) => Promise<Board>} */
async function readBoard(json) {
  const { id, width, height, cells } = record(json, "grid", ["id", "width", "height", "cells"]);
  if (typeof id === "string") return storedBoard(id);
  const board = openBoard(number(width, "grid.width"), number(height, "grid.height"));
  if (cells === undefined) return board;
  if (typeof cells !== "string" || /[^A-Za-z0-9+/=]/.test(cells)) throw invalid("grid.cells");
  const values = Uint8Array.fromBase64(cells);
  if (values.length !== board.cells.length) throw invalid("grid.cells");
  return { ...board, cells: values };
}

/** @param {{cells: string}} grid as the server sent it */
export function cellsOf(grid) {
  const unshown = Object.entries(grid).find(([name, value]) => name in UNSHOWN && isSet(value));
  if (unshown) throw cannotShow(unshown[0]);
  return Uint8Array.fromBase64(grid.cells);
}

/** @type {(id: string) => Promise<Board>} */
async function storedBoard(id) {
  let board;
  for await (const { grid, firstRow, totalHeight } of getGrid(id)) {
    board ??= openBoard(grid.width, totalHeight);
    board.cells.set(cellsOf(grid), firstRow * grid.width);
  }
  if (!board) throw invalid("grid.id");
  return board;
}

/** @type {(json: unknown, board: Board) => Rules} */
function readRules(json, board) {
  const defaults = defaultRules();
  const given = { ...defaults, ...record(json, "rules", Object.keys(defaults)) };
  if (String(given.moveSet) === "MOVE_SET_ANY_ANGLE") throw cannotShow("MOVE_SET_ANY_ANGLE");
  const turns = { ...defaults.turns, ...record(given.turns, "rules.turns", Object.keys(defaults.turns)) };
  const margin = { ...defaults.margin, ...record(given.margin, "rules.margin", Object.keys(defaults.margin)) };
  const moves = list(given.moves, "rules.moves", (item, path) => {
    const { cost, clear, ...step } = record(item, path, ["dRow", "dCol", "cost", "clear"]);
    return { ...offset(step, path), cost: optional(cost, path, number), clear: list(clear, path, offset) };
  });
  return {
    moveSet: moves.length ? undefined : oneOf(given.moveSet, "rules.moveSet", /** @type {MoveSet[]} */ (Object.keys(MOVE_SETS))),
    moves,
    corners: oneOf(given.corners, "rules.corners", CORNERS),
    stepCost: number(given.stepCost, "rules.stepCost"),
    turns: {
      cost: number(turns.cost, "rules.turns.cost"),
      costPer90: number(turns.costPer90, "rules.turns.costPer90"),
      maxAngle: number(turns.maxAngle, "rules.turns.maxAngle"),
    },
    terrain: list(given.terrain, "rules.terrain", readTerrain),
    blocked: list(given.blocked, "rules.blocked", cellOn(board)),
    occupied: list(given.occupied, "rules.occupied", cellOn(board)),
    agentRadius: number(given.agentRadius, "rules.agentRadius"),
    agentSize: integer(given.agentSize, "rules.agentSize"),
    margin: { distance: number(margin.distance, "rules.margin.distance"), weight: number(margin.weight, "rules.margin.weight") },
  };
}

/** @type {(json: unknown, path: string) => Rules["terrain"][number]} */
function readTerrain(json, path) {
  const entry = record(json, path, ["value", "weight", "wall"]);
  const value = integer(entry.value, path);
  if (value < 0 || value > 255) throw invalid(path);
  return entry.wall === true ? { value, wall: true } : { value, weight: number(entry.weight, path) };
}

/** @type {(json: unknown, board: Board, rules: Rules) => Query} */
function readQuery(json, board, rules) {
  const query = record(json, "query", ["start", "goal", "goals", "startHeading", "goalHeading", "maxCost", "closest", "snap"]);
  const cell = cellOn(board);
  return {
    ...queryBetween(board, rules, {
      start: optional(query.start, "query.start", cell),
      goals: query.goal === undefined ? list(query.goals, "query.goals", cell) : [cell(query.goal, "query.goal")],
    }),
    startHeading: optional(query.startHeading, "query.startHeading", offset),
    goalHeading: optional(query.goalHeading, "query.goalHeading", offset),
    maxCost: optional(query.maxCost, "query.maxCost", number),
    closest: query.closest === true,
    snap: optional(query.snap, "query.snap", number),
  };
}

/** @type {(board: Board) => (json: unknown, path: string) => Cell} */
const cellOn = (board) => (json, path) => {
  const { row, col } = record(json, path, ["row", "col"]);
  const cell = { row: integer(row, path), col: integer(col, path) };
  if (!contains(board, cell)) throw invalid(path);
  return cell;
};

/** @type {(json: unknown, path: string) => Offset} */
function offset(json, path) {
  const { dRow, dCol } = record(json, path, ["dRow", "dCol"]);
  return { dRow: integer(dRow, path), dCol: integer(dCol, path) };
}

/** @type {(path: string) => Error} */
const invalid = (path) => new Error(`This link's ${path} is not valid.`);

/** @type {(json: unknown, path: string, fields: string[]) => Record<string, unknown>} */
function record(json = {}, path, fields) {
  if (typeof json !== "object" || json === null) throw invalid(path);
  for (const [name, value] of Object.entries(json)) {
    if (fields.includes(name)) continue;
    if (!(name in UNSHOWN)) throw invalid(path);
    if (isSet(value)) throw cannotShow(name);
  }
  return { ...json };
}

/** @type {<T>(json: unknown, path: string, read: (item: unknown, path: string) => T) => T[]} */
function list(json = [], path, read) {
  if (!Array.isArray(json) || json.length > MAX_LIST_ITEMS) throw invalid(path);
  return json.map((item, i) => read(item, `${path}[${i}]`));
}

/** @type {<T>(json: unknown, path: string, read: (json: unknown, path: string) => T) => T | undefined} */
const optional = (json, path, read) => (json === undefined ? undefined : read(json, path));

/** @type {<T>(json: unknown, path: string, names: T[]) => T} */
function oneOf(json, path, names) {
  const name = names.find((known) => known === json);
  if (name === undefined) throw invalid(path);
  return name;
}

/** @type {(json: unknown, path: string) => number} */
function number(json, path) {
  if (typeof json !== "number" || !Number.isFinite(json) || json < 0) throw invalid(path);
  return json;
}

/** @type {(json: unknown, path: string) => number} */
function integer(json = 0, path) {
  if (typeof json !== "number" || !Number.isInteger(json)) throw invalid(path);
  return json;
}
