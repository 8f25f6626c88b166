// The form of rules, kept in step with the scene. What is typed reaches the scene only if it is valid.

import { BINDINGS, offsetValue } from "./bindings.js";
import { find, make, setText } from "./dom.js";
import { isAtFault, labelOf, markFault, readNumber } from "./fields.js";
import { angleOf, isHex, sameOffset } from "./geometry.js";
import { MovePad } from "./move-pad.js";
import { movesOf, neighbours } from "./moves.js";
import { OPEN, isAnyAngle } from "./scene.js";
import { formatHeading, plural } from "./words.js";

/**
 * @import { Control } from "./fields.js"
 * @import { Offset, Shape } from "./geometry.js"
 * @import { Scene } from "./scene.js"
 * @import { Change } from "./undo.js"
 */

/**
 * @typedef {object} Host
 * @property {() => Scene} scene
 * @property {(change: Change, gesture?: unknown) => void} edit
 */

/**
 * Options for directions, clockwise from up.
 * @type {(shape: Shape, offsets: Offset[]) => HTMLOptionElement[]}
 */
export function directionOptions(shape, offsets) {
  const bearing = (/** @type {Offset} */ offset) => (angleOf(shape, offset) + 2.5 * Math.PI + 1e-9) % (2 * Math.PI);
  return offsets.toSorted((a, b) => bearing(a) - bearing(b)).map((offset) => make("option", { value: offsetValue(offset) }, formatHeading(shape, offset)));
}

export class RulesForm {
  #form = find("#rules", HTMLFormElement);
  #pad;
  #plain;

  /**
   * @param {Host & {retract: (typing: object) => void}} host
   * @param {Scene} plain a scene with nothing set, to tell which folded sections are in use
   */
  constructor(host, plain) {
    this.#plain = plain;
    this.#pad = new MovePad(host);
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    find("#overrides button", HTMLButtonElement).addEventListener("click", () => host.edit(clearExtras));
    for (const [name, { set, range }] of Object.entries(BINDINGS)) {
      const control = this.#control(name);
      let typing = {}; // all that is typed in one visit to a field is undone together
      control.addEventListener("blur", () => (typing = {}));
      control.addEventListener("input", () => {
        if (name === "moveSet" && !control.value && !isAnyAngle(host.scene().rules)) return this.#pad.customise(movesOf(host.scene()));
        if (!range) return host.edit((scene) => void set(scene, isCheckbox(control) ? control.checked : control.value));
        const value = readNumber(control, range);
        if (isAtFault(control)) host.retract(typing); // or the 20 of a refused 200 would stay in the scene
        else host.edit((scene) => void set(scene, value), typing);
      });
    }
  }

  /** @param {string} name */
  #control(name) {
    return /** @type {Control} */ (this.#form.elements.namedItem(name));
  }

  fold() {
    for (const section of this.#form.querySelectorAll("details")) section.open = false;
  }

  /**
   * Shows another scene in place of whatever was typed, and unfolds the sections that it uses.
   * @param {Scene} scene
   */
  show(scene) {
    for (const [name, { get, range }] of Object.entries(BINDINGS)) {
      if (range) this.#control(name).value = String(get(scene) ?? "");
    }
    this.follow(scene);
    for (const section of this.#form.querySelectorAll("details")) {
      section.open ||= Object.entries(BINDINGS).some(([name, { get }]) => section.contains(this.#control(name)) && (get(scene) || 0) !== (get(this.#plain) || 0));
    }
  }

  /**
   * Updates all but the typed fields.
   * @param {Scene} scene
   */
  follow(scene) {
    this.#offerChoices(scene);
    for (const [name, { get, range, applies }] of Object.entries(BINDINGS)) {
      const control = this.#control(name);
      (control.closest("label") ?? control).hidden = applies?.(scene) === false;
      if (isCheckbox(control)) control.checked = Boolean(get(scene));
      else if (!range) control.value = String(get(scene) ?? "");
    }
    this.#pad.show(scene);
    for (const element of [find("#move-pad", HTMLElement), find("#pad-hint", HTMLElement)]) element.hidden = isAnyAngle(scene.rules);
    find("#search", HTMLElement).hidden = scene.view !== "search";
    const extras = describeExtras(scene);
    find("#overrides", HTMLElement).hidden = extras === "";
    setText(find("#overrides span", HTMLElement), extras);
  }

  /** @param {Scene} scene */
  #offerChoices({ board, query }) {
    for (const name of /** @type {const} */ (["startHeading", "goalHeading"])) {
      const [given, usual] = [query[name], neighbours(board)];
      const offsets = given && !usual.some((offset) => sameOffset(offset, given)) ? [...usual, given] : usual;
      const options = [make("option", { value: "" }, "Any"), ...directionOptions(board, offsets)];
      if (options.map(({ textContent }) => textContent).join("") !== this.#control(name).textContent) this.#control(name).replaceChildren(...options);
    }
    const [plain, ...named] = find("[name=moveSet]", HTMLSelectElement).options;
    setText(plain, isHex(board) ? "Six neighbours" : "Orthogonal");
    for (const option of named) option.hidden = option.disabled = isHex(board) && option.value !== "";
  }

  /**
   * Marks the fields at fault, and no others.
   * @param {Scene} scene
   * @returns {Control | undefined} the first of them
   */
  check(scene) {
    for (const [name, { range, applies }] of Object.entries(BINDINGS)) {
      if (range && applies?.(scene) !== false) readNumber(this.#control(name), range);
      else markFault(this.#control(name), "");
    }
    if (scene.view === "crowd" && isAnyAngle(scene.rules)) markFault(this.#control("moveSet"), "Units walk from cell to cell. Choose other moves.");
    return Object.keys(BINDINGS).map((name) => this.#control(name)).find(isAtFault);
  }

  /**
   * The first field whose text the scene does not hold.
   * @param {Scene} scene
   */
  mistyped(scene) {
    const found = Object.entries(BINDINGS).find(([name, { get, range }]) => {
      const control = this.#control(name);
      return range && isAtFault(control) && control.value !== String(get(scene) ?? "") && readNumber(control, range) === undefined;
    });
    return found && this.#control(found[0]);
  }

  /**
   * Puts the server's objection in the page's words, and marks the field if it has one.
   * @param {string} message such as "rules.turns.min_run: is 3, but cannot be more than max_run"
   * @returns {{text: string, control?: Control}}
   */
  blame(message) {
    const [, field, problem] = message.match(/^([\w.[\]]+): (.*)$/s) ?? [];
    if (!field) return { text: message };
    if (/\.exits\b/.test(field)) return { text: "A one-way cell points where no move goes. Erase it, or change the moves." };
    const controlFor = (/** @type {(path: string) => boolean} */ matches) => {
      const name = Object.keys(BINDINGS).find((key) => matches(BINDINGS[key].field ?? ""));
      return name ? this.#control(name) : undefined;
    };
    const control = controlFor((path) => path === field) ?? controlFor((path) => path.startsWith(`${field}.`));
    const subject = control ? labelOf(control) : `The ${field.replace(/^\w+\.|\[\d+\]/g, "").replace(/[._]/g, " ")} setting`;
    const text = `${subject} ${problem}.`.replace(/(?:\w+\.)*(\w+_\w+)/g, (_, name) => {
      const other = controlFor((path) => path.endsWith(`.${name}`));
      return other ? labelOf(other) : name.replaceAll("_", " ");
    });
    if (control) markFault(control, text);
    return { text, control };
  }
}

/**
 * @param {Control} control
 * @returns {control is HTMLInputElement & {type: "checkbox"}}
 */
const isCheckbox = (control) => control.type === "checkbox";

/**
 * Lists what a scene has that no field shows.
 * @param {Scene} scene
 */
function describeExtras({ board, rules }) {
  /** @type {[number, string][]} */
  const counts = [
    [rules.terrain.filter(({ exits }) => !exits).length, "repriced value"],
    [rules.terrain.filter(({ exits }) => exits).length, "one-way direction"],
    [rules.blocked.length, "blocked cell"],
    [rules.occupied.length, "occupied cell"],
    [board.links.length, "link"],
  ];
  return [...counts.filter(([count]) => count).map(([count, noun]) => plural(count, noun)), ...(board.heights ? ["heights"] : [])].join(", ");
}

/** @param {Scene} scene */
function clearExtras({ board, rules }) {
  // A one-way cell's value only stands for its direction, so it goes back to the weight that it had.
  for (const { value, weight, exits } of rules.terrain) {
    if (exits && weight !== undefined) board.cells = board.cells.map((cell) => (cell === value ? Math.min(Math.round(weight), 255) || OPEN : cell));
  }
  Object.assign(rules, { terrain: [], blocked: [], occupied: [] });
  Object.assign(board, { links: [], heights: undefined });
}
