// What is drawn over the board: routes, bodies, units, costs and the ends.

import { angleOf, clamp, indexOf, keyOf, sameCell, unwrapped } from "./geometry.js";
import { Pen } from "./pen.js";
import { endsOf, exitsByValue } from "./scene.js";
import { bendOf, drawScenery } from "./scenery.js";

/** @import { Cell, Offset } from "./geometry.js" */

/** @typedef {{lines: {text: string, faint?: boolean}[], small?: boolean, onFrontier?: boolean}} Label */

// The size of cell, in pixels, from which a cost is legible.
const COSTS_FROM = 34;

/** @type {(scale: number) => number} */
export const endRadius = (scale) => clamp(scale * 0.42, 9, 20);

/** @type {(from: Cell, to: Cell) => string} */
const hopKey = (from, to) => `${keyOf(from)} ${keyOf(to)}`;

export class Marks extends Pen {
  /** @type {Map<string, string>} the colour of the route through each cell */
  #crossed = new Map();
  /** @type {Set<string>} the moves of those routes */
  #taken = new Set();
  /** @type {Set<string> | undefined} */
  #links;

  scenery() {
    drawScenery(this);
  }

  /** @type {(from: Cell, to: Cell) => boolean} */
  #isLink(from, to) {
    this.#links ??= new Set(this.scene.board.links.map((link) => hopKey(link.from, link.to)));
    return this.#links.size > 0 && this.#links.has(hopKey(from, to));
  }

  /**
   * A line through cells, which arcs along links and leaves by one wrapped edge to come in at the other.
   * @param {Cell[]} cells
   */
  #line(cells, arcs = true) {
    const { camera, scene: { board } } = this;
    const line = new Path2D();
    cells.forEach((cell, i) => {
      const to = camera.centreOf(cell);
      if (i === 0) return line.moveTo(to.x, to.y);
      const previous = cells[i - 1];
      const from = camera.centreOf(previous);
      if (this.#isLink(previous, cell)) {
        const bend = bendOf(from, to);
        return arcs ? line.quadraticCurveTo(bend.x, bend.y, to.x, to.y) : line.moveTo(to.x, to.y);
      }
      const beyond = unwrapped(board, previous, cell);
      if (!sameCell(beyond, cell)) {
        const out = camera.centreOf(beyond);
        const [dx, dy] = [(out.x - from.x) * 0.6, (out.y - from.y) * 0.6];
        line.lineTo(from.x + dx, from.y + dy);
        line.moveTo(to.x - dx, to.y - dy);
      }
      line.lineTo(to.x, to.y);
    });
    return line;
  }

  /**
   * @param {Cell[]} cells
   * @param {"path" | "trail" | "dashed"} style
   */
  route(cells, style) {
    const { camera, theme } = this;
    const colour = style === "path" ? theme.path : theme.ink;
    const width = clamp(camera.scale * 0.2, 2.5, 5) * (style === "path" ? 1 : 0.5);
    const line = this.#line(cells);
    if (style === "path") this.stroke(line, theme.ground, width + 3);
    this.stroke(line, colour, width, { dash: style === "dashed" ? [width * 2, width * 2.5] : [] });
    if (camera.scale < COSTS_FROM) return;
    cells.forEach((cell, i) => {
      if (!this.#crossed.has(keyOf(cell))) this.#crossed.set(keyOf(cell), colour);
      if (i > 0) this.#taken.add(hopKey(cells[i - 1], cell));
    });
  }

  /** @type {(from: Cell, to: Cell) => boolean} */
  routeTakes(from, to) {
    return this.#taken.has(hopKey(from, to));
  }

  /**
   * The ground that the agent's body sweeps along a route, and the body itself at the beginning.
   * @param {Cell[]} cells
   */
  body(cells) {
    const { camera, theme, scene: { rules: { agentRadius, agentSize } } } = this;
    if (cells.length === 0) return;
    if (agentRadius > 0) {
      this.stroke(this.#line(cells, false), theme.path, 2 * agentRadius * camera.scale, { alpha: 0.16 });
      this.stroke(this.traceDisc(new Path2D(), camera.centreOf(cells[0]), agentRadius * camera.scale), theme.path, 1.5);
    } else if (agentSize > 1) {
      const squares = (/** @type {Cell[]} */ places) => {
        const shape = new Path2D();
        for (const { x, y } of places.map((cell) => camera.centreOf(cell))) {
          shape.rect(x - camera.scale / 2, y - camera.scale / 2, agentSize * camera.scale, agentSize * camera.scale);
        }
        return shape;
      };
      this.fill(squares(cells), theme.path, 0.16);
      this.stroke(squares([cells[0]]), theme.path, 1.5);
    }
  }

  /** @type {(walkers: {route: Cell[], progress: number}[], colour: string) => void} */
  walkers(walkers, colour) {
    const { camera, scene: { board } } = this;
    this.discs(walkers.map(({ route: [cell, next = cell], progress }) => {
      const [from, to] = [cell, this.#isLink(cell, next) ? next : unwrapped(board, cell, next)].map((end) => camera.centreOf(end));
      return { x: from.x + (to.x - from.x) * progress, y: from.y + (to.y - from.y) * progress };
    }), colour, 0.28);
  }

  /**
   * Writes in each cell but the ends, if there is room.
   * @param {(cell: Cell) => Label} labelOf
   */
  labels(labelOf) {
    if (this.camera.scale < COSTS_FROM) return;
    const ends = new Set(endsOf(this.scene).map(({ cell }) => keyOf(cell)));
    const { board, rules } = this.scene;
    const oneWay = exitsByValue(rules); // their arrows need the room
    let size = 0;
    for (const cell of this.camera.visibleCells()) {
      const label = labelOf(cell);
      if (label.lines.length === 0 || ends.has(keyOf(cell)) || oneWay.has(board.cells[indexOf(board, cell)])) continue;
      if (!size) {
        size = Math.min(this.camera.scale * (label.small ? 0.16 : 0.28), 15);
        this.context.font = `500 ${size}px ${this.theme.font}`;
      }
      this.#label(cell, label, size * 1.2);
    }
  }

  /**
   * Writes in a cell, on a plate if a route runs through it, where other headings are fainter.
   * @type {(cell: Cell, label: Label, lineHeight: number) => void}
   */
  #label(cell, { lines, onFrontier }, lineHeight) {
    const { context, camera, theme } = this;
    const { x, y } = camera.centreOf(cell);
    const routeColour = this.#crossed.get(keyOf(cell));
    if (routeColour) {
      const height = (lines.length + 0.5) * lineHeight;
      const width = Math.max(...lines.map(({ text }) => context.measureText(text).width)) + lineHeight * 0.9;
      const plate = new Path2D();
      plate.roundRect(x - width / 2, y - height / 2, width, height, lineHeight * 0.6);
      this.fill(plate, theme.ground);
      this.stroke(plate, routeColour, 2);
    }
    lines.forEach(({ text, faint }, i) => {
      if (routeColour) context.fillStyle = faint ? theme.faint : theme.ink;
      else context.fillStyle = onFrontier ? theme.onFrontier : theme.ink;
      context.fillText(text, x, y + 0.5 + (i - (lines.length - 1) / 2) * lineHeight, camera.scale - 4);
    });
  }

  /** @param {Cell} cell */
  outline(cell) {
    const shape = this.traceCell(new Path2D(), cell, Math.max(this.camera.scale, 7));
    this.stroke(shape, this.theme.ground, 4.5);
    this.stroke(shape, this.theme.ink, 2);
  }

  /** @param {{cell: Cell, letter: "S" | "G", heading?: Offset}} end */
  end({ cell, letter, heading }) {
    const { context, camera, theme } = this;
    const { x, y } = camera.centreOf(cell);
    const radius = endRadius(camera.scale);
    const shape = this.traceDisc(new Path2D(), { x, y }, radius);
    if (heading) {
      const angle = angleOf(this.scene.board, heading);
      shape.moveTo(x + radius * Math.cos(angle - 0.8), y + radius * Math.sin(angle - 0.8));
      shape.lineTo(x + radius * 1.8 * Math.cos(angle), y + radius * 1.8 * Math.sin(angle));
      shape.lineTo(x + radius * Math.cos(angle + 0.8), y + radius * Math.sin(angle + 0.8));
    }
    this.stroke(shape, theme.ground, 4);
    this.fill(shape, letter === "S" ? theme.ink : theme.path);
    Object.assign(context, { fillStyle: theme.ground, font: `700 ${radius * 1.15}px ${theme.font}` });
    context.fillText(letter, x, y + radius * 0.07);
  }
}
