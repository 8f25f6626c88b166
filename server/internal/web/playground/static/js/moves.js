// The moves that a scene allows, and the custom sets made from them.

import { isHex, lengthOf, sameOffset } from "./geometry.js";
import { hasCorners } from "./scene.js";

/**
 * @import { Offset, Shape } from "./geometry.js"
 * @import { Move, MoveSet, Scene } from "./scene.js"
 */

export const REACH = 3;
const SIDE = 2 * REACH + 1;
/** Every offset within reach, row by row. */
export const OFFSETS = Array.from({ length: SIDE * SIDE }, (_, i) => ({ dRow: Math.floor(i / SIDE) - REACH, dCol: (i % SIDE) - REACH }));

/**
 * Whether a move set has a move of so many rows and columns, either way.
 * @type {Record<MoveSet, (rows: number, cols: number) => boolean>}
 */
const MEMBERS = {
  MOVE_SET_ORTHOGONAL: (rows, cols) => rows + cols === 1,
  MOVE_SET_OCTILE: (rows, cols) => Math.max(rows, cols) === 1,
  MOVE_SET_KING: (rows, cols) => Math.max(rows, cols) === 1,
  MOVE_SET_KNIGHT: (rows, cols) => rows * cols === 2,
  MOVE_SET_DEATH_KNIGHT: (rows, cols) => (rows === 2 && cols === 1) || (rows === 0 && cols === 2),
  MOVE_SET_ANY_ANGLE: () => false,
};

/**
 * The offsets to the cells that touch a cell.
 * @param {Shape} shape
 */
export const neighbours = (shape) => OFFSETS.filter((offset) => lengthOf(shape, offset) > 0 && lengthOf(shape, offset) <= Math.SQRT2);

/** @type {(shape: Shape, offset: Offset) => boolean} */
export const isDiagonal = (shape, { dRow, dCol }) => !isHex(shape) && Math.abs(dRow * dCol) === 1;

/** @type {(shape: Shape, move: Move, byLength: boolean) => Move} */
export const priced = (shape, move, byLength) => ({ ...move, cost: byLength ? lengthOf(shape, move) : undefined });

/**
 * A move that, if it is a diagonal, does or does not need the two cells beside it open.
 * @type {(shape: Shape, move: Move, needsSides: boolean) => Move}
 */
export function guarded(shape, move, needsSides) {
  if (!isDiagonal(shape, move)) return move;
  return { ...move, clear: needsSides ? [{ dRow: move.dRow, dCol: 0 }, { dRow: 0, dCol: move.dCol }] : undefined };
}

/**
 * The moves in use, whether listed or named. A list cannot ask for just one open side, so it asks for both.
 * @type {(scene: Scene) => Move[]}
 */
export function movesOf({ board, rules }) {
  const { moveSet } = rules;
  if (!moveSet) return rules.moves;
  if (isHex(board)) return neighbours(board);
  return OFFSETS
    .filter(({ dRow, dCol }) => MEMBERS[moveSet](Math.abs(dRow), Math.abs(dCol)))
    .map((offset) => guarded(board, priced(board, offset, moveSet === "MOVE_SET_OCTILE"), rules.corners !== "CORNERS_ANY"));
}

/** @type {(scene: Scene) => boolean} */
export const isPricedByLength = (scene) => movesOf(scene).every((move) => move.cost === lengthOf(scene.board, move));

/** @type {(scene: Scene) => boolean} */
export const guardsDiagonals = (scene) => movesOf(scene).every((move) => !isDiagonal(scene.board, move) || Boolean(move.clear?.length));

/** @type {(scene: Scene) => boolean} */
export const cutsOneCorner = ({ rules }) => hasCorners(rules) && rules.corners === "CORNERS_ONE_OPEN";

/**
 * The moves with one added or taken away. One that is added follows the habits of the rest.
 * @type {(scene: Scene, offset: Offset) => Move[]}
 */
export function toggled(scene, offset) {
  const moves = movesOf(scene);
  const others = moves.filter((move) => !sameOffset(move, offset));
  if (others.length < moves.length) return others;
  return [...moves, guarded(scene.board, priced(scene.board, offset, isPricedByLength(scene)), guardsDiagonals(scene))];
}
