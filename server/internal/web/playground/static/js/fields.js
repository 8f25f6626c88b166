// Numbers as people type them, and faults marked on the field that has them.
// The fields are text, since browsers differ in what a number field silently drops.

import { make, setText } from "./dom.js";
import { formatCount } from "./words.js";

/**
 * @typedef {HTMLInputElement | HTMLSelectElement} Control
 * @typedef {{min?: number, max?: number, whole?: boolean, required?: boolean}} Range
 */

const MAX_PRICE = 1e12;

/**
 * The number in a field, or undefined if it is empty or at fault, which is then marked.
 * @type {(control: Control, range: Range) => number | undefined}
 */
export function readNumber(control, { min = 0, max = MAX_PRICE, whole = false, required = false }) {
  // Some phones have only a decimal comma. Before three digits it could as well mark thousands.
  const text = control.value.trim().replace(/,(?!\d{3}$)/, ".");
  const value = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN;
  const fits = value >= min && value <= max && (!whole || Number.isInteger(value));
  const bounds = max === MAX_PRICE && !(value > max) ? `, ${min} or more` : ` from ${min} to ${formatCount(max)}`;
  const advice = text.includes(",") ? "written without commas" : `a ${whole ? "whole " : ""}number${bounds}`;
  markFault(control, fits || (text === "" && !required) ? "" : `${labelOf(control)} must be ${advice}.`);
  return fits ? value : undefined;
}

/**
 * @param {Control} control
 * @param {string} message or "" to remove the mark
 */
export function markFault(control, message) {
  const id = `${control.name || control.id}-fault`;
  const note = document.getElementById(id) ?? make("small", { id, className: "fault", role: "alert" });
  control.ariaInvalid = message ? "true" : null;
  if (!message) return note.remove();
  setText(note, message);
  control.setAttribute("aria-describedby", id);
  control.closest("details")?.setAttribute("open", "");
  if (note.isConnected) return;
  (control.closest("label") ?? control).after(note);
  if (control === document.activeElement) note.scrollIntoView({ block: "nearest" });
}

/** @type {(control: Control) => boolean} */
export const isAtFault = (control) => control.ariaInvalid === "true";

/**
 * What the page calls a control.
 * @param {Control} control
 */
export function labelOf(control) {
  const words = [...(control.closest("label")?.childNodes ?? [])].filter((node) => node instanceof Text).map((node) => node.data);
  return control.ariaLabel ?? words.join("").trim().replace(/, °$/, "");
}
