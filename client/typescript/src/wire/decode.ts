// Turns the server's messages into plain objects.

import { create } from "@bufbuild/protobuf";
import { type Duration, durationMs } from "@bufbuild/protobuf/wkt";
import { GridpathError } from "../errors.js";
import * as grid from "../gen/gridpath/v1/grid_pb.js";
import * as query from "../gen/gridpath/v1/query_pb.js";
import * as service from "../gen/gridpath/v1/service_pb.js";
import type * as trace from "../gen/gridpath/v1/trace_pb.js";
import type { Cell, Layout, Offset } from "../types/grid.js";
import type { Algorithm } from "../types/requests.js";
import type { Expansion, FetchedGrid, Field, Limits, Matrix, Outcome, Result, TraceEvent } from "../types/results.js";
import { doubleBytes, unpackDoubles, unpackIntegers } from "./packed.js";
import { enumWords } from "./spelling.js";

const outcomes = enumWords<Outcome>(query.OutcomeSchema);
const algorithms = enumWords<Algorithm>(query.AlgorithmSchema);
const layouts = enumWords<Layout>(grid.LayoutSchema);

const cellOf = ({ row, col }: { row: number; col: number }): Cell => [row, col];
const offsetOf = ({ dRow, dCol }: grid.Offset): Offset => [dRow, dCol];
const revisionOf = ({ revision }: { revision?: bigint }) => (revision === undefined ? undefined : Number(revision));

export function present<Part>(part: Part | undefined): Part {
  if (part === undefined) throw new GridpathError("internal", "the server's reply is incomplete");
  return part;
}

export function resultOf(result: query.Result): Result {
  const { expanded = 0, engine = "", duration } = result.stats ?? {};
  return {
    outcome: outcomes[result.outcome],
    cost: result.cost,
    path: result.path.map(cellOf),
    points: result.points.map(cellOf),
    steps: result.steps,
    turns: result.turns,
    partial: result.partial,
    noRoom: result.noRoom,
    drawing: result.drawing,
    // Many searches take less than the millisecond that durationMs rounds to.
    stats: { expanded, engine, durationMs: duration ? Number(duration.seconds) * 1e3 + duration.nanos / 1e6 : 0 },
    revision: revisionOf(result),
  };
}

export function eventsOf({ event }: service.TraceResponse): TraceEvent[] {
  switch (event.case) {
    case "started": {
      const { width, height, algorithm, moves } = event.value;
      return [{ type: "started", width, height, algorithm: algorithms[algorithm], moveList: moves.map(offsetOf) }];
    }
    case "batch":
      return event.value.expansions.map(expansionOf);
    case "result":
      return [{ type: "result", ...resultOf(event.value) }];
    default:
      return [];
  }
}

function expansionOf(expansion: trace.Expansion): Expansion {
  return {
    type: "expansion",
    step: expansion.step,
    parentStep: expansion.parentStep,
    cell: cellOf(expansion),
    move: expansion.move,
    cost: expansion.cost,
    estimate: expansion.estimate,
    run: expansion.run,
    corner: expansion.corner,
    frontierSize: expansion.frontierSize,
    discovered: expansion.discovered.map((found) => ({
      cell: cellOf(found),
      move: found.move,
      cost: found.cost,
      run: found.run,
      corner: found.corner,
    })),
  };
}

export function matrixOf(reply: service.SolveMatrixResponse, sources: number): Matrix {
  const all = new Float64Array(reply.costs.length / doubleBytes);
  unpackDoubles(reply.costs, all, 0);
  const targets = all.length / sources;
  return {
    costs: Array.from({ length: sources }, (_, source) => all.slice(source * targets, (source + 1) * targets)),
    revision: revisionOf(reply),
  };
}

function blankField(first: service.SolveFieldResponse): Field {
  const { firstRow, firstCol, width, totalHeight: height } = first;
  return {
    firstRow,
    firstCol,
    width,
    height,
    costs: new Float64Array(width * height),
    moves: new Int32Array(first.moves.length > 0 ? width * height : 0),
    moveList: first.moveList.map(offsetOf),
    revision: revisionOf(first),
  };
}

/** Joins bands into `count` fields, which arrive one after another. */
export async function fieldsOf(bands: AsyncIterable<service.SolveFieldResponse>, count: number): Promise<Field[]> {
  const fields: Field[] = [];
  for await (const band of bands) {
    if (fields.length === 0 || band.firstRow === fields[0].firstRow) fields.push(blankField(band));
    const field = fields[fields.length - 1];
    const from = (band.firstRow - field.firstRow) * field.width;
    unpackDoubles(band.costs, field.costs, from);
    unpackIntegers(band.moves, field.moves, from);
  }
  // A crop with nothing in range has no bands.
  while (fields.length < count) fields.push(blankField(create(service.SolveFieldResponseSchema)));
  return fields;
}

function blankGrid(first: grid.Grid, height: number): FetchedGrid {
  const { width, layout, wrapRows, wrapCols, links, frame } = first;
  const blank: FetchedGrid = { width, height };
  if (first.cells.length > 0) blank.cells = new Uint8Array(width * height);
  if (first.weights.length > 0) blank.weights = new Float64Array(width * height);
  if (first.heights.length > 0) blank.heights = new Float64Array(width * height);
  if (layout) blank.layout = layouts[layout];
  if (wrapRows) blank.wrapRows = true;
  if (wrapCols) blank.wrapCols = true;
  if (links.length > 0) {
    blank.links = links.map(({ from, to, cost }) => ({ from: cellOf(present(from)), to: cellOf(present(to)), cost }));
  }
  if (frame) {
    const { cellSize, x, y, yaw, projection } = frame;
    blank.frame = { cellSize, x, y, yaw, projection };
  }
  return blank;
}

export async function gridOf(
  bands: AsyncIterable<service.GetGridResponse>,
): Promise<{ grid: FetchedGrid; revision: number }> {
  let whole: FetchedGrid | undefined;
  let revision = 0;
  for await (const band of bands) {
    const part = present(band.grid);
    whole ??= blankGrid(part, band.totalHeight);
    revision = revisionOf(band) ?? 0;
    const from = band.firstRow * whole.width;
    whole.cells?.set(part.cells, from);
    if (whole.weights) unpackDoubles(part.weights, whole.weights, from);
    if (whole.heights) unpackDoubles(part.heights, whole.heights, from);
  }
  return { grid: present(whole), revision };
}

export function limitsOf(reply: service.GetLimitsResponse): Limits {
  const values = reply as unknown as Record<string, Duration | undefined>;
  return Object.fromEntries(
    service.GetLimitsResponseSchema.fields.map(({ localName, message }) => {
      const value = values[localName];
      return message ? [`${localName}Ms`, value ? durationMs(value) : 0] : [localName, value];
    }),
  );
}
