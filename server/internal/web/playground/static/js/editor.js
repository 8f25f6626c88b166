// Painting, dragging the ends and moving the view, by pointer or keyboard.

import { ground, link } from "./brushes.js";
import { contains, nearestOn, sameCell } from "./geometry.js";
import { endRadius } from "./marks.js";
import { watchPointers } from "./pointers.js";
import { OPEN, endsOf, weightAt } from "./scene.js";

/**
 * @import { Brush } from "./brushes.js"
 * @import { Camera } from "./camera.js"
 * @import { Cell, Point } from "./geometry.js"
 * @import { Drag } from "./pointers.js"
 * @import { Scene } from "./scene.js"
 * @import { Tools } from "./tools.js"
 * @import { Change } from "./undo.js"
 */

/**
 * @typedef {object} Host
 * @property {() => Scene} scene
 * @property {(change: Change, gesture: object) => void} stroke makes part of a gesture's change
 * @property {() => void} finish the gesture is complete
 * @property {(gesture: object) => void} abandon
 * @property {() => void} onLook only the camera or the pointed cell has changed
 */

const ZOOM_STEP = 1.5;
// A brush is at least this many pixels from centre to edge, so that it shows on a large map.
const BRUSH_PIXELS = 3;
// A press that strays less than this is a tap.
const TAP_PIXELS = 8;

/** @type {Record<string, [number, number]>} */
const ARROW_KEYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Editor {
  /** @type {Cell | undefined} under the mouse */
  #hovered;
  /** @type {Cell | undefined} where the arrow keys, a click or a tap left off */
  #cursor;
  #cursorShows = false;
  /** @type {Cell | undefined} */
  #linkFrom;
  #camera;
  #tools;
  #host;

  /**
   * @param {Camera} camera
   * @param {Tools} tools
   * @param {Host} host
   */
  constructor(camera, tools, host) {
    this.#camera = camera;
    this.#tools = tools;
    this.#host = host;
    for (const button of document.querySelectorAll(".zoom button, #close-inspector")) {
      button.addEventListener("click", () => this.#press(button.ariaKeyShortcuts ?? "", 1));
    }
  }

  get pointed() {
    return this.#ifOnBoard(this.#hovered ?? (this.#cursorShows ? this.#cursor : undefined));
  }

  /** Where a link that is being drawn begins. */
  get linkFrom() {
    return this.#tools.current === "link" ? this.#ifOnBoard(this.#linkFrom) : undefined;
  }

  reset() {
    this.#hovered = this.#cursor = this.#linkFrom = undefined;
  }

  /** @param {HTMLCanvasElement} canvas */
  attach(canvas) {
    watchPointers(canvas, {
      begin: (at, event) => this.#begin(at, event),
      hover: (at) => {
        this.#hovered = at && this.#ifOnBoard(this.#cellUnder(at));
        canvas.dataset.grab = String(this.#tools.current === "pan" || (at !== undefined && this.#endUnder(at) >= 0));
        this.#host.onLook();
      },
      zoom: (factor, about, by) => {
        this.#camera.zoom(factor, about.x, about.y);
        this.#camera.pan(by.x, by.y);
        this.#host.onLook();
      },
    });
    canvas.addEventListener("focus", () => {
      if (canvas.matches(":focus-visible")) this.#placeCursor(this.#cursor ?? this.#host.scene().query.start, true);
    });
    canvas.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#press(event.key, event.shiftKey ? 10 : 1)) event.preventDefault();
    });
  }

  /** @param {Cell | undefined} cell */
  #ifOnBoard(cell) {
    return cell && contains(this.#host.scene().board, cell) ? cell : undefined;
  }

  /** @param {Point} at */
  #cellUnder({ x, y }) {
    return this.#camera.cellUnder(x, y);
  }

  /** @type {(cell: Cell, shows: boolean) => void} */
  #placeCursor(cell, shows) {
    this.#cursor = this.#ifOnBoard({ ...cell });
    this.#cursorShows = shows;
    this.#host.onLook();
  }

  /**
   * The index among the scene's ends of the one at a point, or -1.
   * @param {Point} at
   */
  #endUnder(at) {
    return endsOf(this.#host.scene()).findIndex(({ cell }) => {
      const { x, y } = this.#camera.centreOf(cell);
      return sameCell(cell, this.#cellUnder(at)) || Math.hypot(x - at.x, y - at.y) <= endRadius(this.#camera.scale);
    });
  }

  /** @type {(at: Point, event: PointerEvent) => Drag} */
  #begin(at, { button, pointerType }) {
    const byTouch = pointerType === "touch";
    if (byTouch) this.#tools.noticeTouch();
    const first = this.#cellUnder(at);
    const end = this.#tools.current === "link" ? -1 : this.#endUnder(at);
    const looks = this.#tools.current === "pan";
    const gesture = {};
    /** @type {Drag} */
    let drag;
    if (button !== 0 || (end < 0 && looks)) drag = { move: (_, by) => this.#pan(by, byTouch) };
    else if (end >= 0) drag = { move: (to) => this.#moveEnd(end, nearestOn(this.#host.scene().board, this.#cellUnder(to)), gesture) };
    else if (this.#tools.current === "link") drag = this.#linkDrag(first);
    else drag = this.#paintDrag(first, gesture, Math.floor(BRUSH_PIXELS / this.#camera.scale));

    let strayed = false;
    let waiting = { x: 0, y: 0 };
    return {
      move: (to, by) => {
        waiting = { x: waiting.x + by.x, y: waiting.y + by.y };
        strayed ||= Math.hypot(waiting.x, waiting.y) >= (byTouch ? TAP_PIXELS : 1);
        if (!strayed) return;
        drag.move(to, waiting);
        waiting = { x: 0, y: 0 };
      },
      finish: () => {
        drag.finish?.();
        if (!strayed) this.#placeCursor(first, byTouch && (looks || this.linkFrom !== undefined));
        this.#host.finish();
      },
      abandon: () => {
        this.#linkFrom = undefined;
        this.#host.abandon(gesture);
      },
    };
  }

  /** @type {(by: Point, byTouch: boolean) => void} */
  #pan({ x, y }, byTouch) {
    const { top } = this.#camera;
    this.#camera.pan(x, y);
    // What the board cannot use of a swipe scrolls the page, which the board may all but fill.
    if (byTouch) scrollBy(0, this.#camera.top - top - y);
    this.#host.onLook();
  }

  /** @type {(index: number, to: Cell, gesture: object) => void} */
  #moveEnd(index, to, gesture) {
    if (index < 0 || sameCell(endsOf(this.#host.scene())[index].cell, to)) return;
    this.#host.stroke((scene) => Object.assign(endsOf(scene)[index].cell, to), gesture);
  }

  /**
   * A stroke always paints. Only a click that stays on what it would paint rubs that out.
   * @type {(first: Cell, gesture: object, radius: number) => Drag}
   */
  #paintDrag(first, gesture, radius) {
    const brush = this.#tools.brush();
    if (!brush) return { move() {} };
    const scene = this.#host.scene();
    /** @type {(chosen: Brush, from: Cell, to: Cell) => void} */
    const paint = (chosen, from, to) => {
      const cells = [...stroke(from, to, radius)].filter((cell) => contains(scene.board, cell));
      if (cells.length) this.#host.stroke((draft) => chosen(draft, cells), gesture);
    };
    let rubsOut = contains(scene.board, first) && weightAt(scene, first) === this.#tools.weight();
    let last = first;
    if (!rubsOut) paint(brush, first, first);
    return {
      move: (to) => {
        const cell = this.#cellUnder(to);
        if (sameCell(cell, last)) return;
        rubsOut = false;
        paint(brush, last, cell);
        last = cell;
      },
      finish: () => rubsOut && paint(ground(OPEN), first, first),
    };
  }

  /**
   * A link is dragged out, or made by choosing one end and then the other.
   * @type {(first: Cell) => Drag}
   */
  #linkDrag(first) {
    const begins = !this.linkFrom;
    if (begins) this.#linkFrom = first;
    let last = first;
    return {
      move: (to) => {
        last = this.#hovered = this.#cellUnder(to); // a finger does not hover, and the arc must follow it
        this.#host.onLook();
      },
      finish: () => {
        const [from, cost] = [this.linkFrom, this.#tools.linkCost()];
        if (begins && sameCell(first, last)) return;
        this.#linkFrom = undefined;
        if (from && this.#ifOnBoard(last) && !sameCell(from, last) && cost !== undefined) this.#host.stroke((scene) => link(scene, from, last, cost), {});
      },
    };
  }

  /**
   * @param {string} key
   * @param {number} stride how many cells an arrow key moves
   * @returns {boolean} whether the key means anything
   */
  #press(key, stride) {
    const camera = this.#camera;
    const scene = this.#host.scene();
    const cell = this.pointed ?? this.#ifOnBoard(this.#cursor) ?? { ...scene.query.start };
    if (Object.hasOwn(ARROW_KEYS, key)) {
      const [dRow, dCol] = ARROW_KEYS[key];
      const from = (this.#cursorShows && this.#cursor) || cell;
      const to = nearestOn(scene.board, { row: from.row + dRow * stride, col: from.col + dCol * stride });
      this.#hovered = undefined;
      this.#placeCursor(to, true);
      camera.reveal(to);
    } else if (key === "Enter") {
      (this.#tools.current === "link" ? this.#linkDrag(cell) : this.#paintDrag(cell, {}, 0)).finish?.();
      this.#host.finish();
    } else if (/^[sg]$/i.test(key)) {
      this.#moveEnd(endsOf(scene).findIndex(({ letter }) => letter === key.toUpperCase()), cell, {});
      this.#host.finish();
    } else if (/^[-+=]$/.test(key)) {
      camera.zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
      if (this.pointed) camera.reveal(this.pointed);
    } else if (key === "0") {
      camera.fit();
    } else if (key === "Escape") {
      this.#linkFrom = this.#hovered = undefined;
      this.#cursorShows = false;
    } else {
      return false;
    }
    this.#host.onLook();
    return true;
  }
}

/**
 * The cells within a radius of a line, joined edge to edge so that no diagonal move slips through a painted wall.
 * @param {Cell} from
 * @param {Cell} to
 * @param {number} radius
 */
function* stroke(from, to, radius) {
  const [rows, cols] = [to.row - from.row, to.col - from.col];
  const length = Math.abs(rows) + Math.abs(cols);
  for (let i = 0; i <= length; i += Math.max(1, Math.min(radius, length - i))) {
    const down = Math.round((Math.abs(rows) * i) / (length || 1));
    const centre = { row: from.row + Math.sign(rows) * down, col: from.col + Math.sign(cols) * (i - down) };
    for (let row = centre.row - radius; row <= centre.row + radius; row++) {
      for (let col = centre.col - radius; col <= centre.col + radius; col++) yield { row, col };
    }
  }
}
