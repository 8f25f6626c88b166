import type { Cell, Edit, Grid, NamedMap, Offset, StoredGrid } from "./grid.js";
import type { Rules } from "./rules.js";

/** Where a path starts and ends. */
export interface Query {
  start: Cell;
  /** Give this or `goals`. */
  goal?: Cell;
  /** The path ends at the cheapest of these to reach. */
  goals?: readonly Cell[];
  /** The direction faced at the start. Without it, the first move is never a turn. */
  startHeading?: Offset;
  /** The direction to face at the goal. */
  goalHeading?: Offset;
  /** Dearer paths do not count. */
  maxCost?: number;
  /** If no path counts, give a partial one to the cell nearest a goal. */
  closest?: boolean;
  /** If the start counts as a wall, begin at the nearest open cell within this distance. */
  snap?: number;
}

export type Algorithm = "a-star" | "dijkstra" | "bfs";

/** How to search, and what to send back. */
export interface SearchOptions {
  /** All find the same cost. Default: the fastest exact engine, or A* in a trace. */
  algorithm?: Algorithm;
  /** Which cells a result's `path` lists. Default "cells". */
  pathFormat?: "cells" | "waypoints" | "none";
  /** Fill in the result's `drawing`, for a grid of up to 256 cells a side. */
  draw?: boolean;
  /** Also give, in `points`, a line that is no dearer than the path. */
  smooth?: boolean;
}

export interface SolveRequest extends Rules, Query, SearchOptions {
  grid: Grid;
}

export interface TraceRequest extends SolveRequest {
  /** The most expansions that the server gathers before it sends them. */
  batchSize?: number;
}

export interface BatchRequest extends Rules, SearchOptions {
  grid: Grid;
  queries: readonly Query[];
}

export interface MatrixRequest extends Rules {
  grid: Grid;
  sources: readonly Cell[];
  targets: readonly Cell[];
  maxCost?: number;
}

export interface FieldRequest extends Rules {
  grid: Grid;
  origins: readonly Cell[];
  /** "from-origins" (the default) is a movement range, and "to-origins" a flow field. */
  direction?: "from-origins" | "to-origins";
  maxCost?: number;
  /** Also give a move for each cell. An error when turns matter. */
  includeMoves?: boolean;
  /** Cover only the smallest rectangle that holds every finite cost. */
  crop?: boolean;
  /** The direction faced at the origins. */
  originHeading?: Offset;
}

export interface FieldsByHeadingRequest extends FieldRequest {
  /** Each gets a field, for an agent that faces that way on each cell. */
  headings: readonly Offset[];
}

export interface PrepareRequest extends Rules {
  grid: StoredGrid | NamedMap;
}

export interface MapWrite {
  /** From 1 to 128 of a-z 0-9 . _ - */
  name: string;
  /** Fail with "aborted" unless this is the current revision. 0 means that there is no such map yet. */
  ifRevision?: number;
  /** Writes with the same id apply once. Default: a new one. Give your own to repeat a call that has failed. */
  requestId?: string;
}

export interface PutMapRequest extends MapWrite {
  grid: Grid;
}

export interface EditMapRequest extends MapWrite {
  /** They apply in order, and all or none do. */
  edits: readonly Edit[];
}

/** The last argument of every call. */
export interface CallOptions {
  /** Stops the call, and the server's work on it. The call then throws the signal's reason. */
  signal?: AbortSignal;
  /** For the whole call, retries included. Without it, the server's default deadline applies. */
  timeoutMs?: number;
}

export interface PrepareOptions extends CallOptions {
  /** Is told a few times a second what share is done, from 0 to 1. */
  onProgress?: (done: number) => void;
}
