// A scene from a request in the API's JSON, as links, examples and loaded maps hold it.

import { readBoard } from "./read-board.js";
import { byte, cellOn, list, number, numbers, offset, oneOf, optional, record } from "./read-json.js";
import { ALGORITHMS, CHARGES, CORNERS, DEFAULT_UNITS, MOVE_SETS, VIEWS, defaultRules, queryBetween } from "./scene.js";

/** @import { Algorithm, Board, Query, Rules, Scene, Terrain } from "./scene.js" */

/** @type {(json: unknown) => Promise<Scene>} */
export async function readScene(json) {
  const request = record(json, "request", ["grid", "rules", "query", "options", "batchSize", "compareWith", "view", "units"]);
  const board = await readBoard(request.grid);
  const rules = readRules(request.rules, board);
  const options = record(request.options, "options", ["algorithm", "smooth", "pathFormat", "draw"]);
  const algorithms = request.compareWith === undefined ? [options.algorithm] : [options.algorithm, request.compareWith];
  return {
    board,
    rules,
    query: readQuery(request.query, board, rules),
    view: oneOf(request.view, "view", VIEWS),
    algorithms: algorithms.map((name) => oneOf(name, "algorithm", /** @type {Algorithm[]} */ (Object.keys(ALGORITHMS)))),
    smooth: options.smooth === true,
    units: number(request.units ?? DEFAULT_UNITS, "units"),
  };
}

/** @type {(json: unknown, board: Board) => Rules} */
function readRules(json, board) {
  const defaults = defaultRules();
  const given = { ...defaults, ...record(json, "rules", Object.keys(defaults)) };
  const moves = list(given.moves, "rules.moves", (item, path) => {
    const { cost, clear, ...step } = record(item, path, ["dRow", "dCol", "cost", "clear"]);
    return { ...offset(step, path), cost: optional(cost, path, number), clear: list(clear, path, offset) };
  });
  return {
    moveSet: moves.length ? undefined : oneOf(given.moveSet, "rules.moveSet", MOVE_SETS),
    moves,
    corners: oneOf(given.corners, "rules.corners", CORNERS),
    stepCost: number(given.stepCost, "rules.stepCost"),
    turns: numbers(given.turns, "rules.turns", defaults.turns),
    terrain: list(given.terrain, "rules.terrain", readTerrain),
    blocked: list(given.blocked, "rules.blocked", cellOn(board)),
    occupied: list(given.occupied, "rules.occupied", cellOn(board)),
    agentRadius: number(given.agentRadius, "rules.agentRadius"),
    agentSize: number(given.agentSize, "rules.agentSize"),
    margin: numbers(given.margin, "rules.margin", defaults.margin),
    charge: oneOf(given.charge, "rules.charge", CHARGES),
    climb: numbers(given.climb, "rules.climb", defaults.climb),
  };
}

/** @type {(json: unknown, path: string) => Terrain} */
function readTerrain(json, path) {
  const entry = record(json, path, ["value", "weight", "wall", "exits"]);
  const exits = list(entry.exits, path, offset);
  return {
    value: byte(entry.value, path),
    weight: optional(entry.weight, path, number),
    wall: entry.wall === true || undefined,
    exits: exits.length ? exits : undefined,
  };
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
