// Keeps the scene in the browser's history entry, where reloading, Back and Forward find it.
// The entry's state is written at once. Its address follows as a link, which takes a moment to make.

import { fromLink, toLink } from "./link.js";
import { bytesIn } from "./scene.js";

/** @import { Sheet } from "./undo.js" */

// Raise this when Scene changes shape. An entry of another version is read from its link.
const VERSION = 1;
// Firefox keeps 16 MiB in an entry.
const MAX_STATE_BYTES = 12 << 20;
const MAX_ADDRESS_BYTES = 1 << 20;
const ADDRESS_DELAY_MS = 300;
const RETRY_MS = 1000;

let timer = 0;
let stamp = 0;
let isUnwritten = false;
let needsEntry = false;
/** Whether Undo may hold the only copy of a board, even if another is on show. */
let hasOverflowed = false;

/**
 * Makes a sheet the one that this entry holds.
 * @param {Sheet} sheet
 */
export function keep(sheet) {
  clearTimeout(timer);
  stamp = Math.random();
  const bytes = bytesIn(sheet.scene);
  const state = { version: VERSION, stamp, sheet: bytes <= MAX_STATE_BYTES ? sheet : undefined };
  const isLinked = !sheet.story && bytes <= MAX_ADDRESS_BYTES;
  const written = write(state, isLinked && !needsEntry ? location.href : location.pathname);
  isUnwritten = !written;
  hasOverflowed ||= !state.sheet;
  if (!written) timer = setTimeout(keep, RETRY_MS, sheet);
  else if (isLinked) timer = setTimeout(showLink, ADDRESS_DELAY_MS, state, sheet);
}

/**
 * Keeps the sheet that this entry has just given. A large one is left to its link, which must go on serving.
 * @param {Sheet} sheet
 */
export function keepRecalled(sheet) {
  if (bytesIn(sheet.scene) <= MAX_ADDRESS_BYTES) keep(sheet);
}

/**
 * Gives a sheet an entry of its own, so that Back returns to the present one.
 * @param {Sheet} sheet
 */
export function visit(sheet) {
  needsEntry = true;
  keep(sheet);
}

/**
 * What the present entry holds, if anything.
 * @returns {Promise<Sheet | undefined>}
 */
export async function recall() {
  clearTimeout(timer);
  stamp = 0;
  needsEntry = false;
  const { state } = history;
  if (state?.version === VERSION && state.sheet) return state.sheet;
  if (location.hash.length > 1) return { scene: await fromLink(location.hash.slice(1)) };
  if (state) throw new Error("The board that was here was too large for the browser to keep. Unless the page was reloaded, Undo brings it back.");
  return undefined;
}

/** @type {(state: {stamp: number}, sheet: Sheet) => Promise<void>} */
async function showLink(state, { scene }) {
  const link = await toLink(scene).catch(() => location.pathname);
  if (state.stamp === stamp) write(state, link);
}

/**
 * Browsers ration writes to the history: some throw, and some ignore them.
 * @type {(state: {stamp: number, [field: string]: unknown}, url: string) => boolean}
 */
function write(state, url) {
  try {
    history[needsEntry ? "pushState" : "replaceState"](state, "", url);
  } catch {
    return false;
  }
  const written = history.state?.stamp === state.stamp;
  if (written) needsEntry = false;
  return written;
}

addEventListener("beforeunload", (event) => {
  if (isUnwritten || hasOverflowed) event.preventDefault();
});
