// Bitmaps of one pixel a cell, which a pane scales onto the screen.

import { contextOf } from "./dom.js";
import { indexOf, weights } from "./scene.js";
import { pixel } from "./theme.js";

/**
 * @import { Recording } from "./recording.js"
 * @import { Scene } from "./scene.js"
 * @import { Theme } from "./theme.js"
 */

const SHADES = 64;
// Terrain shows through expanded cells.
const EXPANDED_ALPHA = 175;

class Bitmap {
  canvas = document.createElement("canvas");
  #image = new ImageData(1, 1);
  pixels = new Uint32Array(this.#image.data.buffer);

  /** @param {{width: number, height: number}} size */
  resize({ width, height }) {
    if (this.canvas.width === width && this.canvas.height === height && this.pixels.length === width * height) return;
    Object.assign(this.canvas, { width, height });
    this.#image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.#image.data.buffer);
  }

  /** Shows the changes made to `pixels` between two rows. */
  commit(top = 0, bottom = this.canvas.height - 1) {
    contextOf(this.canvas).putImageData(this.#image, 0, 0, 0, top, this.canvas.width, bottom - top + 1);
  }
}

/** Walls and terrain. */
export class GroundLayer extends Bitmap {
  /**
   * @param {Scene} scene
   * @param {Theme} theme
   */
  paint({ board, rules }, theme) {
    this.resize(board);
    const palette = Uint32Array.from(weights(rules), (weight) => {
      if (weight === Infinity) return pixel(theme.wall);
      if (weight <= 1) return pixel(theme.ground);
      return pixel(theme.lightTerrain, theme.heavyTerrain, 1 - 1 / Math.sqrt(weight));
    });
    for (let i = 0; i < board.cells.length; i++) this.pixels[i] = palette[board.cells[i]];
    const occupied = pixel(theme.ground, theme.wall, 0.5);
    for (const cell of rules.occupied) this.pixels[indexOf(board, cell)] = occupied;
    const wall = pixel(theme.wall);
    for (const cell of rules.blocked) this.pixels[indexOf(board, cell)] = wall;
    this.commit();
  }
}

/** The frontier, and expanded cells shaded by when their turn came. */
export class SearchLayer extends Bitmap {
  /** @type {{recording: Recording, theme: Theme, span: number} | undefined} */
  #painted;
  #step = 0;
  #shades = new Uint32Array();
  #frontier = 0;

  /**
   * Repaints only the cells that differ from the step last shown, in either direction.
   * @param {Recording} recording
   * @param {number} step
   * @param {Theme} theme
   */
  paint(recording, step, theme) {
    // Shades spread over the whole search, whose length is known only at its end.
    const span = recording.finished ? recording.length : 2 ** Math.ceil(Math.log2(recording.length + 1));
    const painted = this.#painted;
    if (painted?.recording !== recording || painted.theme !== theme || painted.span !== span) {
      this.#painted = { recording, theme, span };
      this.#clear(recording, theme);
    }

    const { firstSeen, firstExpanded, width } = recording;
    const touched = recording.cellsTouched(Math.min(this.#step, step), Math.max(this.#step, step));
    let first = Infinity;
    let last = -1;
    for (const cell of touched) {
      const expanded = firstExpanded[cell];
      if (expanded > 0 && expanded <= step) this.pixels[cell] = this.#shades[Math.floor(((expanded - 1) * SHADES) / span)];
      else this.pixels[cell] = firstSeen[cell] <= step ? this.#frontier : 0;
      first = Math.min(first, cell);
      last = Math.max(last, cell);
    }
    if (touched.length) this.commit(Math.floor(first / width), Math.floor(last / width));
    this.#step = step;
  }

  /**
   * @param {Recording} recording
   * @param {Theme} theme
   */
  #clear(recording, theme) {
    this.resize(recording);
    this.pixels.fill(0);
    this.commit();
    this.#step = 0;
    this.#frontier = pixel(theme.frontier);
    this.#shades = Uint32Array.from({ length: SHADES }, (_, i) => pixel(theme.early, theme.late, i / (SHADES - 1), EXPANDED_ALPHA));
  }
}
