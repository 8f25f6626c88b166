// Bitmaps of one pixel a cell, which a pane scales onto the screen.

import { contextOf } from "./dom.js";
import { indexOf } from "./geometry.js";
import { hasRealWeights, weigher } from "./scene.js";
import { blend, pixel } from "./theme.js";

/**
 * @import { Recording } from "./recording.js"
 * @import { Scene } from "./scene.js"
 * @import { Theme } from "./theme.js"
 */

const SHADES = 64;
// Terrain shows through expanded cells.
const EXPANDED_ALPHA = 175;
// So that one raised cell does not look like a mountain.
const MIN_RELIEF = 4;

/** @param {Theme} theme */
function shadesOf({ early, late }) {
  return Uint32Array.from({ length: SHADES }, (_, i) => blend(pixel(early, EXPANDED_ALPHA), pixel(late, EXPANDED_ALPHA), i / (SHADES - 1)));
}

export class Bitmap {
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

/** Walls, terrain and heights. */
export class GroundLayer extends Bitmap {
  /**
   * @param {Scene} scene
   * @param {Theme} theme
   */
  paint(scene, theme) {
    const { board, rules } = scene;
    const { cells } = board;
    const [wall, ground, light, heavy] = [theme.wall, theme.ground, theme.lightTerrain, theme.heavyTerrain].map((colour) => pixel(colour));
    const weigh = weigher(scene);
    /** @param {number} value */
    const colourOf = (value) => {
      const weight = weigh(value);
      if (weight === Infinity) return wall;
      return weight <= 1 ? ground : blend(light, heavy, 1 - 1 / Math.sqrt(weight));
    };
    this.resize(board);
    if (hasRealWeights(board)) {
      for (let i = 0; i < cells.length; i++) this.pixels[i] = colourOf(cells[i]);
    } else {
      const palette = Uint32Array.from({ length: 256 }, (_, value) => colourOf(value));
      for (let i = 0; i < cells.length; i++) this.pixels[i] = palette[cells[i]];
    }
    if (board.heights) this.#tint(board.heights, pixel(theme.peak), wall);
    for (const cell of rules.occupied) this.pixels[indexOf(board, cell)] = blend(ground, wall, 0.5);
    for (const cell of rules.blocked) this.pixels[indexOf(board, cell)] = wall;
    this.commit();
  }

  /** @type {(heights: Float64Array, peak: number, wall: number) => void} */
  #tint(heights, peak, wall) {
    const lowest = heights.reduce((a, b) => Math.min(a, b));
    const relief = Math.max(heights.reduce((a, b) => Math.max(a, b)) - lowest, MIN_RELIEF);
    heights.forEach((height, i) => {
      if (this.pixels[i] !== wall) this.pixels[i] = blend(this.pixels[i], peak, (0.9 * (height - lowest)) / relief);
    });
  }
}

/** A number for each cell, as a shade of blue. */
export class ShadeLayer extends Bitmap {
  /** @type {{values: Float64Array, theme: Theme} | undefined} */
  #painted;

  /**
   * @param {Float64Array} values Infinity leaves a cell bare. The same array is painted only once.
   * @param {{width: number, height: number}} size
   * @param {Theme} theme
   * @param {(value: number) => number} strength from 0 to 1
   */
  paint(values, size, theme, strength) {
    if (this.#painted?.values === values && this.#painted.theme === theme) return this;
    this.#painted = { values, theme };
    const shades = shadesOf(theme);
    this.resize(size);
    values.forEach((value, i) => (this.pixels[i] = value === Infinity ? 0 : shades[Math.round(strength(value) * (SHADES - 1))]));
    this.commit();
    return this;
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
   * @param {boolean} finished
   * @param {number} step
   * @param {Theme} theme
   */
  paint(recording, finished, step, theme) {
    // Shades spread over the whole search, whose length is known only at its end.
    const span = finished ? recording.length : 2 ** Math.ceil(Math.log2(recording.length + 1));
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
    return this;
  }

  /**
   * @param {Recording} recording
   * @param {Theme} theme
   */
  #clear(recording, theme) {
    this.resize(recording);
    this.pixels.fill(0);
    this.commit();
    this.#step = -1;
    this.#frontier = pixel(theme.frontier);
    this.#shades = shadesOf(theme);
  }
}
