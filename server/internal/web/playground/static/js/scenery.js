// What the board has besides its colours: ruled lines, hatching, contours, one-way arrows, links and wrapped edges.

import { clamp, indexOf, isHex } from "./geometry.js";
import { LINES_FROM } from "./pen.js";
import { exitsByValue, weigher } from "./scene.js";

/**
 * @import { Point } from "./geometry.js"
 * @import { Pen } from "./pen.js"
 * @import { Link } from "./scene.js"
 */

// With more links than this, only their ends are drawn.
const MAX_ARCS = 500;
const CONTOURS = 12;

/** @param {Pen} pen */
export function drawScenery(pen) {
  const { board, rules } = pen.scene;
  if (pen.camera.scale >= LINES_FROM) {
    rule(pen);
    hatch(pen);
    if (board.heights && !isHex(board)) contour(pen, board.heights);
  }
  edges(pen);
  const exits = exitsByValue(rules);
  if (exits.size) pen.arrows((cell) => exits.get(board.cells[indexOf(board, cell)]) ?? [], "exits");
  drawLinks(pen, board.links);
}

/** @param {Pen} pen */
function rule(pen) {
  const { camera, context, theme } = pen;
  if (isHex(pen.scene.board)) {
    const shape = new Path2D();
    for (const cell of camera.visibleCells()) pen.traceCell(shape, cell);
    return pen.stroke(shape, theme.ink, 1, { alpha: 0.12 });
  }
  const { scale, left, top, span } = camera;
  const { first, last } = camera.visible();
  Object.assign(context, { fillStyle: theme.ink, globalAlpha: 0.08 });
  for (let row = first.row + 1; row <= last.row; row++) context.fillRect(left, Math.round(top + row * scale), span.x, 1);
  for (let col = first.col + 1; col <= last.col; col++) context.fillRect(Math.round(left + col * scale), top, 1, span.y);
  context.globalAlpha = 1;
}

/**
 * Terrain must not rely on colour alone.
 * @param {Pen} pen
 */
function hatch(pen) {
  const { camera, scene: { board } } = pen;
  const weigh = weigher(pen.scene);
  const reach = camera.scale * (isHex(board) ? 0.35 : 0.5);
  const shape = new Path2D();
  for (const cell of camera.visibleCells()) {
    const weight = weigh(board.cells[indexOf(board, cell)]);
    if (weight === 1 || weight === Infinity) continue;
    const { x, y } = camera.centreOf(cell);
    shape.moveTo(x - reach, y + reach);
    shape.lineTo(x + reach, y - reach);
  }
  pen.stroke(shape, pen.theme.ink, 1, { alpha: 0.2 });
}

/**
 * Keeps the relief visible under a search.
 * @type {(pen: Pen, heights: Float64Array) => void}
 */
function contour(pen, heights) {
  const { camera, scene: { board } } = pen;
  const cells = [...camera.visibleCells()];
  const levels = cells.map((cell) => heights[indexOf(board, cell)]);
  const interval = 2 ** Math.ceil(Math.log2((levels.reduce((a, b) => Math.max(a, b)) - levels.reduce((a, b) => Math.min(a, b))) / CONTOURS || 1));
  /** @type {(a: number, b: number) => boolean} */
  const differ = (a, b) => Math.floor(heights[a] / interval) !== Math.floor(heights[b] / interval);
  const half = camera.scale / 2;
  const shape = new Path2D();
  for (const cell of cells) {
    const index = indexOf(board, cell);
    const { x, y } = camera.centreOf(cell);
    if (cell.col > 0 && differ(index, index - 1)) shape.rect(x - half - 0.5, y - half, 1, camera.scale);
    if (cell.row > 0 && differ(index, index - board.width)) shape.rect(x - half, y - half - 0.5, camera.scale, 1);
  }
  pen.fill(shape, pen.theme.ink, 0.3);
}

/**
 * An edge that wraps is dashed, in the colour of links.
 * @param {Pen} pen
 */
function edges(pen) {
  const { camera: { left, top, span }, scene: { board }, theme } = pen;
  for (const wraps of [false, true]) {
    const gap = wraps ? 3 : 0;
    const shape = new Path2D();
    if (board.wrapRows === wraps) for (const y of [top - gap, top + span.y + gap]) shape.addPath(new Path2D(`M${left} ${y}h${span.x}`));
    if (board.wrapCols === wraps) for (const x of [left - gap, left + span.x + gap]) shape.addPath(new Path2D(`M${x} ${top}v${span.y}`));
    if (wraps) pen.stroke(shape, theme.link, 2, { dash: [6, 7] });
    else if (!isHex(board)) pen.stroke(shape, theme.ink, 1, { alpha: 0.2 });
  }
}

/**
 * The control point of a link's arc. Arcs bend to the left, so a pair of opposite links stays apart.
 * @type {(from: Point, to: Point) => Point}
 */
export const bendOf = (from, to) => ({ x: (from.x + to.x) / 2 + (to.y - from.y) / 4, y: (from.y + to.y) / 2 - (to.x - from.x) / 4 });

/** @type {(pen: Pen, links: Link[]) => void} */
export function drawLinks(pen, links) {
  const { camera, theme } = pen;
  const radius = clamp(camera.scale * 0.36, 3, 22);
  const [ends, arcs] = [new Path2D(), new Path2D()];
  for (const link of links) {
    const [from, to] = [camera.centreOf(link.from), camera.centreOf(link.to)];
    pen.traceDisc(ends, from, radius);
    if (links.length > MAX_ARCS) continue;
    const bend = bendOf(from, to);
    arcs.moveTo(from.x, from.y);
    arcs.quadraticCurveTo(bend.x, bend.y, to.x, to.y);
    pen.traceArrowhead(ends, to, Math.atan2(to.y - bend.y, to.x - bend.x), radius * 1.4);
  }
  pen.stroke(arcs, theme.link, 2, { dash: [2, 5] });
  pen.stroke(ends, theme.link, 2.5);
}
