import type { Duration } from "@bufbuild/protobuf/wkt";
import type { GetLimitsResponse } from "../gen/gridpath/v1/service_pb.js";
import type { ArrayGrid, Cell, Offset, Point } from "./grid.js";
import type { Algorithm } from "./requests.js";

/** How a search ended. None is an error. */
export type Outcome = "found" | "start-blocked" | "goal-blocked" | "none-within-max-cost" | "unreachable";

export interface Result {
  outcome: Outcome;
  /** Undefined exactly when there is no path, so 0 is a free one. */
  cost: number | undefined;
  /** From the start to the end, both included. Empty for "any-angle". */
  path: Cell[];
  /** The ends and bends of a line, for "any-angle" or with `smooth`. */
  points: Point[];
  steps: number;
  turns: number;
  /** The path stops short, as `closest` allows. */
  partial: boolean;
  /** The blocked start or goal is open ground where the agent's body does not fit. */
  noRoom: boolean;
  /** With `draw`, the grid as text with the path on it. */
  drawing: string;
  stats: { expanded: number; engine: string; durationMs: number };
  /** The revision that answered, for a named map. */
  revision: number | undefined;
}

export interface TraceStarted {
  type: "started";
  width: number;
  height: number;
  algorithm: Algorithm;
  /** What each `move` of the trace indexes. Numbers past its end are the grid's links. */
  moveList: Offset[];
}

/** A state that joined the frontier or got cheaper. */
export interface Discovery {
  cell: Cell;
  /** The move that arrives here. */
  move: number;
  /** From the start. */
  cost: number;
  /** With limits on runs, the moves in the current one. */
  run: number;
  /** For "any-angle": the state is at the cell's top left corner, and not its centre. */
  corner: boolean;
}

/** A state that left the frontier. */
export interface Expansion extends Omit<Discovery, "move"> {
  type: "expansion";
  /** Counts from 1. */
  step: number;
  /** The step that this state was reached from; 0 for the start. */
  parentStep: number;
  /** The move that arrived here. Undefined for the start, and for "any-angle". */
  move: number | undefined;
  /** A*'s lower bound on the remaining cost. */
  estimate: number;
  frontierSize: number;
  discovered: Discovery[];
}

export interface TraceResult extends Result {
  type: "result";
}

export type TraceEvent = TraceStarted | Expansion | TraceResult;

export interface Matrix {
  /** `costs[source][target]`. Infinity where no path counts. */
  costs: Float64Array[];
  revision: number | undefined;
}

/** Costs over a rectangle: the whole grid, unless the request has `crop`. `costAt` reads one. */
export interface Field {
  firstRow: number;
  firstCol: number;
  width: number;
  height: number;
  /** Row after row. Infinity at walls and where no path counts. */
  costs: Float64Array;
  /**
   * With `includeMoves`, an index into `moveList` for each cell: the last move of its path from the origins, or the
   * first of its path to them. It is -1 at origins and where the cost is Infinity. Numbers past the list are links.
   */
  moves: Int32Array;
  moveList: Offset[];
  revision: number | undefined;
}

/** A grid read back, with either `cells` or `weights`. Any call takes it as its `grid`. */
export interface FetchedGrid extends ArrayGrid {
  cells?: Uint8Array;
  weights?: Float64Array;
  heights?: Float64Array;
}

export interface GridListing {
  id: string;
  width: number;
  height: number;
}

export interface MapListing {
  name: string;
  revision: number;
  width: number;
  height: number;
}

export interface Prepared {
  /** The kind of index, for people. Empty if none helps. */
  index: string;
  sizeKib: number;
}

type WireLimits = Required<Omit<GetLimitsResponse, `$${string}`>>;

/** Every limit that a server enforces. The names of times end in "Ms". */
export type Limits = {
  [Name in keyof WireLimits as NonNullable<WireLimits[Name]> extends Duration ? `${Name}Ms` : Name]: number;
};
