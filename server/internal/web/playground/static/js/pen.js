// Shapes on a pane's canvas, placed by cell.

import { angleOf, clamp, cornersOf, indexOf, isHex } from "./geometry.js";
import { cssColour } from "./theme.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Cell, Offset, Point } from "./geometry.js"
 * @import { Bitmap } from "./layers.js"
 * @import { Scene } from "./scene.js"
 * @import { Theme } from "./theme.js"
 */

// The size of cell, in pixels, from which each detail is legible.
const HEXES_FROM = 7;
export const LINES_FROM = 9;

export class Pen {
  #corners;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {{scene: Scene, camera: Camera, theme: Theme}} frame
   */
  constructor(context, { scene, camera, theme }) {
    this.context = Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    this.scene = scene;
    this.camera = camera;
    this.theme = theme;
    this.#corners = cornersOf(scene.board);
  }

  /** @type {(shape: Path2D, colour: string, width: number, style?: {alpha?: number, dash?: number[]}) => void} */
  stroke(shape, colour, width, { alpha = 1, dash = [] } = {}) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha }).setLineDash(dash);
    this.context.stroke(shape);
    Object.assign(this.context, { globalAlpha: 1 }).setLineDash([]);
  }

  /** @type {(shape: Path2D, colour: string, alpha?: number) => void} */
  fill(shape, colour, alpha = 1) {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha }).fill(shape);
    this.context.globalAlpha = 1;
  }

  /**
   * Adds a cell's edge to a shape.
   * @param {Path2D} shape
   * @param {Cell} cell
   */
  traceCell(shape, cell, size = this.camera.scale) {
    const { x, y } = this.camera.centreOf(cell);
    const last = this.#corners[this.#corners.length - 1];
    shape.moveTo(x + last.x * size, y + last.y * size);
    for (const corner of this.#corners) shape.lineTo(x + corner.x * size, y + corner.y * size);
    return shape;
  }

  /** @type {(shape: Path2D, centre: Point, radius: number) => Path2D} */
  traceDisc(shape, { x, y }, radius) {
    shape.moveTo(x + radius, y);
    shape.arc(x, y, radius, 0, 2 * Math.PI);
    return shape;
  }

  /** @type {(shape: Path2D, tip: Point, angle: number, size: number) => void} */
  traceArrowhead(shape, { x, y }, angle, size) {
    shape.moveTo(x - size * Math.cos(angle - 0.65), y - size * Math.sin(angle - 0.65));
    shape.lineTo(x, y);
    shape.lineTo(x - size * Math.cos(angle + 0.65), y - size * Math.sin(angle + 0.65));
  }

  /**
   * Lays a bitmap of one pixel a cell over the board.
   * @param {Bitmap} bitmap
   */
  cover({ canvas, pixels }) {
    const { context, camera, scene: { board } } = this;
    if (!isHex(board) || camera.scale < HEXES_FROM) {
      context.imageSmoothingEnabled = camera.scale * devicePixelRatio < 1;
      context.drawImage(canvas, camera.left, camera.top, camera.span.x, camera.span.y);
      return;
    }
    /** @type {Map<number, Path2D>} */
    const shapes = new Map();
    for (const cell of camera.visibleCells()) {
      const colour = pixels[indexOf(board, cell)];
      if (colour) shapes.set(colour, this.traceCell(shapes.get(colour) ?? new Path2D(), cell));
    }
    for (const [colour, shape] of shapes) this.fill(shape, cssColour(colour));
  }

  /** @type {(segments: Cell[][], colour: string) => void} */
  segments(segments, colour) {
    const shape = new Path2D();
    for (const ends of segments) {
      const [from, to] = ends.map((end) => this.camera.centreOf(end));
      shape.moveTo(from.x, from.y);
      shape.lineTo(to.x, to.y);
    }
    this.stroke(shape, colour, 1.25, { alpha: 0.7 });
  }

  /** @type {(points: Cell[], colour: string, radius: number) => void} */
  dots(points, colour, radius) {
    this.discs(points.map((point) => this.camera.centreOf(point)), colour, radius);
  }

  /** @type {(centres: Point[], colour: string, radius: number) => void} */
  discs(centres, colour, radius) {
    // One at a time: a single shape of hundreds of discs is far slower to fill.
    for (const centre of centres) this.fill(this.traceDisc(new Path2D(), centre, clamp(this.camera.scale * radius, 2, 9)), colour);
  }

  /** @type {(offsetsAt: (cell: Cell) => Offset[], style: "flow" | "exits") => void} */
  arrows(offsetsAt, style) {
    const { camera, scene, theme } = this;
    if (camera.scale < LINES_FROM) return;
    const shape = new Path2D();
    const reach = camera.scale * 0.3;
    for (const cell of camera.visibleCells()) {
      const offsets = offsetsAt(cell);
      for (const offset of offsets) {
        const { x, y } = camera.centreOf(cell);
        const angle = angleOf(scene.board, offset);
        const [dx, dy] = [reach * Math.cos(angle), reach * Math.sin(angle)];
        const tail = offsets.length > 1 ? 0 : 1;
        shape.moveTo(x - dx * tail, y - dy * tail);
        shape.lineTo(x + dx, y + dy);
        this.traceArrowhead(shape, { x: x + dx, y: y + dy }, angle, reach * (0.45 + 0.3 * tail));
      }
    }
    if (style === "flow") this.stroke(shape, theme.ink, clamp(camera.scale / 20, 1, 2), { alpha: 0.6 });
    else this.stroke(shape, theme.link, clamp(camera.scale / 11, 1.25, 3.5));
  }
}
