import type { Cell, Offset } from "./grid.js";

/** A diagonal costs √2 in "octile", and 1 in "king". "any-angle" gives the shortest line, in a result's `points`. */
export type MoveSet = "orthogonal" | "octile" | "king" | "knight" | "death-knight" | "any-angle";

/** A move of your own. It leaps over walls, other than those at `clear`. */
export interface Move {
  offset: Offset;
  /** Default 1. */
  cost?: number;
  /** Offsets from the cell that the move leaves, which must all be open. */
  clear?: readonly Offset[];
}

/** A new meaning for one of the grid's values. */
export interface Terrain {
  value: number;
  /** 0 is free to enter. */
  weight?: number;
  wall?: boolean;
  /** Only these moves leave a cell of this value. */
  exits?: readonly Offset[];
}

/** A turn costs `cost + costPer90 × degrees / 90`. */
export interface Turns {
  cost?: number;
  costPer90?: number;
  /** Forbids sharper turns. In degrees; default 180. */
  maxAngle?: number;
  /** The fewest moves in a straight run. */
  minRun?: number;
  /** The most moves in a straight run. */
  maxRun?: number;
}

/** Limits and prices on the difference in height between a move's ends. */
export interface Climb {
  maxUp?: number;
  maxDown?: number;
  /** Added for each unit that a move rises. */
  costUp?: number;
  /** Added for each unit that a move falls. */
  costDown?: number;
}

/** What may move where. A move costs `stepCost` × its cost × a cell's weight, plus its turn and its climb. */
export interface Rules {
  /** Default "orthogonal", or on hexes the six neighbours. */
  moves?: MoveSet | readonly (Offset | Move)[];
  /** What a diagonal of "octile" or "king" needs of the two cells beside it. Default "both-open". */
  corners?: "both-open" | "one-open" | "any";
  /** Default 1. */
  stepCost?: number;
  terrain?: readonly Terrain[];
  turns?: Turns;
  /** Walls for this call alone. */
  blocked?: readonly Cell[];
  /** Cells that no move enters, though a path may start on one. Corners and bodies ignore them. */
  occupied?: readonly Cell[];
  /** The agent is a disc, in cells: 0.5 fits a gap of one, and 1.5 needs three. */
  agentRadius?: number;
  /** The agent is a square of this many cells a side, placed by its top left cell. */
  agentSize?: number;
  /** Makes cells within `distance` of a wall up to `weight` heavier. */
  margin?: { distance: number; weight: number };
  /** Which weight a move pays: that of the cell entered (the default), or the mean of its two ends. */
  charge?: "entered" | "mean";
  /** Needs a grid with `heights`. */
  climb?: Climb;
}
