// Painting, dragging the ends and moving the view, by pointer or keyboard.

import { clamp } from "./camera.js";
import { find } from "./dom.js";
import { endRadius } from "./marks.js";
import { OPEN, WALL, contains, indexOf, sameCell } from "./scene.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Cell, Scene } from "./scene.js"
 */

/**
 * @typedef {object} Host
 * @property {() => Scene} scene
 * @property {() => void} onEdit the scene has changed
 * @property {() => void} onLook only the camera or the pointed cell has
 */

const ZOOM_STEP = 1.5;
// A brush is at least this many pixels from centre to edge, so that it shows on a large map.
const BRUSH_PIXELS = 3;

/** @type {Record<string, [number, number]>} */
const ARROW_KEYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Editor {
  /** @type {Cell | undefined} the cell under the pointer, or the keyboard's cursor */
  pointed;
  /** @type {((event: PointerEvent) => void) | undefined} */
  #drag;
  #camera;
  #host;
  #weight = find("#weight", HTMLInputElement);

  /**
   * @param {Camera} camera
   * @param {Host} host
   */
  constructor(camera, host) {
    this.#camera = camera;
    this.#host = host;
    for (const button of document.querySelectorAll(".zoom button")) {
      button.addEventListener("click", () => this.#press(button.ariaKeyShortcuts ?? "", 1));
    }
    this.#weight.addEventListener("input", () => {
      find("[name=tool][value=terrain]", HTMLInputElement).checked = true;
    });
  }

  /** @param {HTMLCanvasElement} canvas */
  attach(canvas) {
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#drag = this.#beginDrag(event);
      this.#move(canvas, event);
    });
    canvas.addEventListener("pointermove", (event) => this.#move(canvas, event));
    canvas.addEventListener("lostpointercapture", () => (this.#drag = undefined));
    canvas.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.#point(undefined);
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#camera.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
      this.#point(this.#camera.cellUnder(event.offsetX, event.offsetY));
    }, { passive: false });
    canvas.addEventListener("focus", () => this.#point(this.pointed ?? this.#host.scene().query.start));
    canvas.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#press(event.key, event.shiftKey ? 10 : 1)) event.preventDefault();
    });
  }

  get #tool() {
    return find("[name=tool]:checked", HTMLInputElement).value;
  }

  /** @param {Cell | undefined} cell */
  #point(cell) {
    this.pointed = cell && contains(this.#host.scene().board, cell) ? { ...cell } : undefined;
    this.#host.onLook();
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {PointerEvent} event
   */
  #move(canvas, event) {
    this.#drag?.(event);
    canvas.dataset.grab = String(this.#tool === "pan" || this.#endUnder(event) !== undefined);
    this.#point(this.#camera.cellUnder(event.offsetX, event.offsetY));
  }

  /** @param {PointerEvent} event */
  #endUnder({ offsetX, offsetY }) {
    const { start, goals } = this.#host.scene().query;
    const under = this.#camera.cellUnder(offsetX, offsetY);
    return [start, ...goals].find((end) => {
      const { x, y } = this.#camera.centreOf(end);
      return sameCell(end, under) || Math.hypot(x - offsetX, y - offsetY) <= endRadius(this.#camera.scale);
    });
  }

  /** @type {(down: PointerEvent) => (event: PointerEvent) => void} */
  #beginDrag(down) {
    const camera = this.#camera;
    const cellOf = (/** @type {PointerEvent} */ event) => camera.cellUnder(event.offsetX, event.offsetY);
    const end = down.button === 0 && this.#endUnder(down);
    if (end) return (event) => this.#moveEnd(end, camera.nearestOnBoard(cellOf(event)));

    let previous = { x: down.offsetX, y: down.offsetY, cell: cellOf(down) };
    const pans = down.button !== 0 || this.#tool === "pan";
    const value = this.#brushValue(previous.cell);
    return (event) => {
      if (pans) camera.pan(event.offsetX - previous.x, event.offsetY - previous.y);
      else this.#paint(previous.cell, cellOf(event), value, Math.floor(BRUSH_PIXELS / camera.scale));
      previous = { x: event.offsetX, y: event.offsetY, cell: cellOf(event) };
    };
  }

  /**
   * @param {Cell} end the start or a goal, which is changed in place
   * @param {Cell} to
   */
  #moveEnd(end, to) {
    if (sameCell(end, to)) return;
    Object.assign(end, to);
    this.#host.onEdit();
  }

  /**
   * A stroke that begins on what it would paint rubs that out instead.
   * @param {Cell} cell
   */
  #brushValue(cell) {
    const { board } = this.#host.scene();
    const weight = clamp(Math.round(this.#weight.valueAsNumber) || OPEN, OPEN, 255);
    const value = { wall: WALL, terrain: weight }[this.#tool] ?? OPEN;
    return contains(board, cell) && board.cells[indexOf(board, cell)] === value ? OPEN : value;
  }

  /** @type {(from: Cell, to: Cell, value: number, radius: number) => void} */
  #paint(from, to, value, radius) {
    const { board } = this.#host.scene();
    let changed = false;
    for (const centre of stroke(from, to)) {
      for (let row = centre.row - radius; row <= centre.row + radius; row++) {
        for (let col = centre.col - radius; col <= centre.col + radius; col++) {
          const index = indexOf(board, { row, col });
          if (!contains(board, { row, col }) || board.cells[index] === value) continue;
          board.cells[index] = value;
          changed = true;
        }
      }
    }
    if (changed) this.#host.onEdit();
  }

  /**
   * @param {string} key
   * @param {number} stride how many cells an arrow key moves
   * @returns {boolean} whether the key means anything
   */
  #press(key, stride) {
    const camera = this.#camera;
    const { query } = this.#host.scene();
    const cursor = this.pointed ?? query.start;
    if (Object.hasOwn(ARROW_KEYS, key)) {
      const [dRow, dCol] = ARROW_KEYS[key];
      this.pointed = camera.nearestOnBoard({ row: cursor.row + dRow * stride, col: cursor.col + dCol * stride });
      camera.reveal(this.pointed);
    } else if (key === "Enter") {
      if (this.#tool !== "pan") this.#paint(cursor, cursor, this.#brushValue(cursor), 0);
    } else if (/^[sg]$/i.test(key)) {
      this.#moveEnd(/s/i.test(key) ? query.start : query.goals[0], cursor);
    } else if (/^[-+=]$/.test(key)) {
      camera.zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
      if (this.pointed) camera.reveal(this.pointed);
    } else if (key === "0") {
      camera.fit();
    } else {
      return false;
    }
    this.#host.onLook();
    return true;
  }
}

/**
 * The cells along a line, joined edge to edge so that no diagonal move slips through a painted wall.
 * @param {Cell} from
 * @param {Cell} to
 */
function* stroke(from, to) {
  const [rows, cols] = [to.row - from.row, to.col - from.col];
  const length = Math.abs(rows) + Math.abs(cols);
  for (let i = 0; i <= length; i++) {
    const down = Math.round((Math.abs(rows) * i) / (length || 1));
    yield { row: from.row + Math.sign(rows) * down, col: from.col + Math.sign(cols) * (i - down) };
  }
}
