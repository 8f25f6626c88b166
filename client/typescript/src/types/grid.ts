/** A position, counted from 0 at the top left. */
export type Cell = readonly [row: number, col: number];

/** A displacement. Positive is down and to the right. On hexes it is axial. */
export type Offset = readonly [dRow: number, dCol: number];

/** A place on the grid. A cell's centre has its whole row and column, so its corners are at halves. */
export type Point = readonly [row: number, col: number];

/** Values from 0 to 255, row after row. 0 is a wall, and any other is the cell's weight. */
export type Bytes = Uint8Array | Uint8ClampedArray | readonly number[];

/** Real numbers, row after row. */
export type Reals = Float64Array | Float32Array | readonly number[];

/** The shape of the cells. Hexes shift the rows named half a cell right, or the columns half a cell down. */
export type Layout = "square" | "hex-odd-rows" | "hex-even-rows" | "hex-odd-cols" | "hex-even-cols";

/** A one-way stair or portal. In traces and fields, links are numbered after the moves. */
export interface Link {
  from: Cell;
  to: Cell;
  /** Default 1. */
  cost?: number;
}

/** Where a grid lies in the world. The service only keeps it. */
export interface Frame {
  /** The side of a cell, in the world's units. */
  cellSize: number;
  /** The grid's lower left corner. */
  x?: number;
  y?: number;
  /** Anticlockwise about that corner, in radians. */
  yaw?: number;
  /** WKT, or a code such as "EPSG:32633". */
  projection?: string;
}

/** New contents for a rectangle: `value` or `cells`, or on a grid of weights, `weight` or `weights`. */
export interface Edit {
  /** The top left cell. */
  at: Cell;
  /** Default 1. */
  height?: number;
  /** Default 1. */
  width?: number;
  value?: number;
  cells?: Bytes;
  weight?: number;
  weights?: Reals;
}

interface Editable {
  /** Changes for this call alone, made in order. */
  edits?: readonly Edit[];
}

interface World extends Editable {
  /** A finite height for each cell, for the rule `climb`. */
  heights?: Reals;
  layout?: Layout;
  /** The last row is next to the first. */
  wrapRows?: boolean;
  /** The last column is next to the first. */
  wrapCols?: boolean;
  links?: readonly Link[];
  frame?: Frame;
}

export interface TextGrid extends World {
  /** One character a cell. "." is 1, and "#" and "@" are walls. */
  rows: readonly string[];
  /** The value of any other character, digits too. */
  legend?: Readonly<Record<string, number>>;
}

/** With neither `cells` nor `weights`, an open board. */
export interface ArrayGrid extends World {
  width: number;
  height: number;
  cells?: Bytes;
  /** In place of `cells`. Here 0 is free ground, and NaN and Infinity are walls. */
  weights?: Reals;
}

export interface StoredGrid extends Editable {
  /** What `putGrid` returned. */
  id: string;
}

export interface NamedMap extends Editable {
  name: string;
  /** Use this revision or a later one. Give what a write returned, and any replica sees that write. */
  revision?: number;
}

/** A grid given in full. A list of strings is short for `{ rows }`. */
export type InlineGrid = readonly string[] | TextGrid | ArrayGrid;

export type Grid = InlineGrid | StoredGrid | NamedMap;
