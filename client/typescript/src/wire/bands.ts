// Cuts a grid into the bands of an upload.

import { create } from "@bufbuild/protobuf";
import { GridpathError, invalid } from "../errors.js";
import { type Grid, GridSchema } from "../gen/gridpath/v1/grid_pb.js";
import { doubleBytes } from "./packed.js";

const bandBytes = 1 << 20;

/** About how many bytes a grid's cells take in a message. */
export function bulkOf({ rows, cells, weights, heights }: Grid): number {
  const rowBytes = rows.length > 0 ? new TextEncoder().encode(rows[0]).length : 0;
  return rows.length * rowBytes + cells.length + weights.length + heights.length;
}

/** The bands share the grid's memory. A grid that is small, or has edits, stays whole. */
export function bandsOf(grid: Grid): Grid[] {
  const bulk = bulkOf(grid);
  const width = grid.width || [...(grid.rows[0] ?? "")].length;
  const height = grid.height || grid.rows.length;
  if (bulk <= bandBytes || grid.edits.length > 0 || width <= 0 || height <= 0) return [grid];

  // The server sees only the bands, so it cannot tell whether they add up.
  const checkLength = (list: string, length: number, needed: number) => {
    if (length === 0 || length === needed) return;
    throw invalid(`grid.${list}`, `has ${length} entries, but width ${width} and height ${height} need ${needed}`);
  };
  checkLength("rows", grid.rows.length, height);
  checkLength("cells", grid.cells.length, width * height);
  checkLength("weights", grid.weights.length / doubleBytes, width * height);
  checkLength("heights", grid.heights.length / doubleBytes, width * height);

  const rowsPerBand = Math.max(1, Math.floor((bandBytes * height) / bulk));
  return Array.from({ length: Math.ceil(height / rowsPerBand) }, (_, index) => {
    const first = index * rowsPerBand;
    const end = Math.min(first + rowsPerBand, height);
    const part = (list: Uint8Array, bytes: number) => list.subarray(first * width * bytes, end * width * bytes);
    return {
      ...(index === 0 ? grid : create(GridSchema, { legend: grid.legend })),
      width,
      height: end - first,
      rows: grid.rows.slice(first, end),
      cells: part(grid.cells, 1),
      weights: part(grid.weights, doubleBytes),
      heights: part(grid.heights, doubleBytes),
    };
  });
}

/** Counts the rows and entries in the server's complaint about one band from the top of the whole grid. */
export function placeInWhole(error: unknown, bands: Grid[]): unknown {
  if (!(error instanceof GridpathError) || !error.field) return error;
  const [suffix, number] = error.message.match(/ \(in message (\d+) of the upload\)$/) ?? [];
  if (!suffix) return error;
  const rowsAbove = (Number(number) - 1) * bands[0].height;
  const entriesAbove = /weights|heights/.test(error.field) ? rowsAbove * bands[0].width : rowsAbove;
  const problem = error.message.slice(`${error.field}: `.length, -suffix.length);
  if (error.field === "grid.width") return invalid(`grid.rows[${rowsAbove}]`, "must be as long as the first row");
  return invalid(
    error.field.replace(/\[(\d+)\]$/, (_, index) => `[${Number(index) + entriesAbove}]`),
    problem.replace(/in row (\d+)/, (_, row) => `in row ${Number(row) + rowsAbove}`),
  );
}
