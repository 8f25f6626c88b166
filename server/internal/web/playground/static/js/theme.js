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
    unplayed: colour("line-strong"),
  };
}

/**
 * A colour as one element of a Uint32Array over image data.
 * @param {string} from as #rrggbb
 * @param {string} [to] a colour to blend towards
 * @param {number} [share] how far, from 0 to 1
 * @param {number} [alpha]
 */
export function pixel(from, to = from, share = 0, alpha = 255) {
  const [a, b] = [from, to].map((colour) => Uint8Array.fromHex(colour.slice(1)));
  const channels = Uint8Array.of(...a.map((value, i) => value + (b[i] - value) * share), alpha);
  return new Uint32Array(channels.buffer)[0];
}
