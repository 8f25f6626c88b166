// What each tool does to the cells that it is given.

import { indexOf, keyOf, sameCell } from "./geometry.js";
import { OPEN, WALL, exitsByValue, hasRealWeights, weigher } from "./scene.js";

/**
 * @import { Cell, Offset } from "./geometry.js"
 * @import { Scene } from "./scene.js"
 */

/** @typedef {(scene: Scene, cells: Cell[]) => boolean} Brush says whether it changed anything */

/** @type {(scene: Scene, cells: Cell[], valueOf: (old: number) => number) => boolean} */
function recolour({ board }, cells, valueOf) {
  let changed = false;
  for (const cell of cells) {
    const index = indexOf(board, cell);
    const value = valueOf(board.cells[index]);
    changed ||= value !== board.cells[index];
    board.cells[index] = value;
  }
  return changed;
}

/**
 * The cell value that means a weight and perhaps a way out. One that the board does not use is given that meaning if need be.
 * @type {(scene: Scene, weight: number, exits?: Offset[]) => number}
 */
function valueMeaning({ board, rules: { terrain } }, weight, exits) {
  const plain = weight === Infinity ? WALL : weight;
  if (hasRealWeights(board)) return weight;
  if (!exits && !terrain.some(({ value }) => value === plain)) return plain;
  const meaning = { weight: weight === Infinity ? undefined : weight, wall: weight === Infinity || undefined, exits };
  const known = terrain.find((entry) => entry.weight === meaning.weight && entry.wall === meaning.wall && JSON.stringify(entry.exits) === JSON.stringify(exits));
  if (known) return known.value;
  for (let value = 255; value > OPEN; value--) {
    if (terrain.some((entry) => entry.value === value) || board.cells.includes(value)) continue;
    terrain.push({ value, ...meaning });
    return value;
  }
  throw new Error("This board already uses all 256 kinds of cell.");
}

/**
 * An unused direction would still be checked against the moves.
 * @param {Scene} scene
 */
function dropUnusedExits({ board, rules }) {
  rules.terrain = rules.terrain.filter(({ value, exits }) => !exits || board.cells.includes(value));
}

/** @type {(weight: number) => Brush} */
export const ground = (weight) => (scene, cells) => {
  const value = valueMeaning(scene, weight);
  const changed = recolour(scene, cells, () => value);
  dropUnusedExits(scene);
  return changed;
};

/** @type {Brush} */
export function erase(scene, cells) {
  const { board, rules } = scene;
  const count = () => board.links.length + rules.blocked.length + rules.occupied.length;
  const before = count();
  const erased = new Set(cells.map(keyOf));
  const stays = (/** @type {Cell} */ cell) => !erased.has(keyOf(cell));
  board.links = board.links.filter(({ from, to }) => stays(from) && stays(to));
  rules.blocked = rules.blocked.filter(stays);
  rules.occupied = rules.occupied.filter(stays);
  const changed = recolour(scene, cells, () => OPEN);
  dropUnusedExits(scene);
  return changed || count() < before;
}

/** @type {(exit: Offset) => Brush} */
export const oneWay = (exit) => (scene, cells) => {
  if (hasRealWeights(scene.board)) throw new Error("A map of real-valued weights cannot have one-way cells.");
  const weigh = weigher(scene);
  const exits = exitsByValue(scene.rules);
  const changed = recolour(scene, cells, (old) => {
    const already = JSON.stringify(exits.get(old)) === JSON.stringify([exit]);
    return already ? old : valueMeaning(scene, weigh(old) === Infinity ? OPEN : weigh(old), [exit]);
  });
  dropUnusedExits(scene);
  return changed;
};

/**
 * A brush for one stroke, which changes each cell's height once.
 * @type {(rise: number) => Brush}
 */
export function lift(rise) {
  const done = new Set();
  return ({ board }, cells) => {
    const before = done.size;
    const heights = (board.heights ??= new Float64Array(board.cells.length));
    for (const index of cells.map((cell) => indexOf(board, cell))) {
      if (!done.has(index)) heights[index] += rise;
      done.add(index);
    }
    return done.size > before;
  };
}

/** @type {(scene: Scene, from: Cell, to: Cell, cost: number) => void} */
export function link({ board }, from, to, cost) {
  board.links = [...board.links.filter((other) => !sameCell(other.from, from) || !sameCell(other.to, to)), { from, to, cost }];
}
