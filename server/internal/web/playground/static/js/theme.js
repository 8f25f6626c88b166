// The board's colours. They live in the style sheet, beside the legend that explains them.

/** @typedef {ReturnType<typeof readTheme>} Theme */

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export function readTheme() {
  const style = getComputedStyle(document.documentElement);
  const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
  return {
    font: style.fontFamily,
    ink: colour("ink"),
    faint: colour("faint"),
    ground: colour("ground"),
    wall: colour("wall"),
    lightTerrain: colour("light-terrain"),
    heavyTerrain: colour("heavy-terrain"),
    early: colour("expanded-early"),
    late: colour("expanded-late"),
    frontier: colour("frontier"),
    onFrontier: colour("on-frontier"),
    path: colour("path"),
    peak: colour("peak"),
    link: colour("link"),
    unplayed: colour("line-strong"),
  };
}

// Image data is red, green, blue and alpha, which a little-endian Uint32Array reads in reverse.

/**
 * A colour as one element of a Uint32Array over image data.
 * @param {string} colour as #rrggbb
 */
export function pixel(colour, alpha = 255) {
  const rgb = parseInt(colour.slice(1), 16);
  return ((alpha << 24) | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16)) >>> 0;
}

/** @type {(from: number, to: number, share: number) => number} */
export function blend(from, to, share) {
  let mixed = 0;
  for (let shift = 0; shift < 32; shift += 8) mixed |= (((from >>> shift) & 0xff) * (1 - share) + ((to >>> shift) & 0xff) * share + 0.5) << shift;
  return mixed >>> 0;
}

/** @type {(value: number) => string} */
export const cssColour = (value) => `rgb(${value & 0xff} ${(value >>> 8) & 0xff} ${(value >>> 16) & 0xff} / ${(value >>> 24) / 255})`;
