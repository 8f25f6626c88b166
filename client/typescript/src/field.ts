// Reads a field by the grid's own rows and columns, cropped or not.

import { asPair } from "./checks.js";
import { invalid } from "./errors.js";
import type { Cell } from "./types/grid.js";
import type { Field } from "./types/results.js";

/** A cell's place in `costs` and `moves`, or -1 outside the field. */
function indexOf({ firstRow, firstCol, width, height }: Field, cell: Cell): number {
  const [row, col] = asPair(cell, "cell", "[row, col]");
  const inside = row >= firstRow && row < firstRow + height && col >= firstCol && col < firstCol + width;
  return inside ? (row - firstRow) * width + col - firstCol : -1;
}

/** A cell's cost. Infinity where no path counts, and outside the field. */
export function costAt(field: Field, cell: Cell): number {
  return field.costs[indexOf(field, cell)] ?? Infinity;
}

/** A cell's entry in `moves`, or -1 if it has none. The field needs `includeMoves`. */
export function moveAt(field: Field, cell: Cell): number {
  if (field.moves.length < field.costs.length) throw invalid("includeMoves", "was not set, so the field has no moves");
  return field.moves[indexOf(field, cell)] ?? -1;
}

/** Yields each cell that has a finite cost, row after row. */
export function* reached({ firstRow, firstCol, width, costs }: Field): Generator<{ cell: Cell; cost: number }, void> {
  for (let index = 0; index < costs.length; index++) {
    if (costs[index] === Infinity) continue;
    yield { cell: [firstRow + Math.floor(index / width), firstCol + (index % width)], cost: costs[index] };
  }
}
