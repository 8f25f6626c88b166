// The form of rules, kept in step with the scene.

import { find, make, setText } from "./dom.js";
import { MovePad, isPricedByLength, movesOf, priced, toggled } from "./move-pad.js";
import { hasCorners } from "./scene.js";
import { formatHeading, plural } from "./words.js";

/** @import { Algorithm, MoveSet, Offset, Scene } from "./scene.js" */

/**
 * How a control is read from a scene, and written to it. A checkbox is "on" or "".
 * @typedef {{get: (scene: Scene) => string | number | undefined, set: (scene: Scene, value: string) => void}} Binding
 */

const COMPASS = [[-1, 0], [-1, 1], [0, 1], [1, 1], [1, 0], [1, -1], [0, -1], [-1, -1]].map(([dRow, dCol]) => ({ dRow, dCol }));
const HEADINGS = /** @type {const} */ (["startHeading", "goalHeading"]);

/** @type {(offset: Offset | undefined) => string} */
const headingValue = (offset) => (offset ? `${offset.dRow},${offset.dCol}` : "");

/** @type {(name: (typeof HEADINGS)[number]) => Binding} */
const heading = (name) => ({
  get: ({ query }) => headingValue(query[name]),
  set({ query }, value) {
    const [dRow, dCol] = value.split(",").map(Number);
    query[name] = value ? { dRow, dCol } : undefined;
  },
});

/** @type {(name: "cost" | "costPer90" | "maxAngle", whenEmpty: number) => Binding} */
const turn = (name, whenEmpty) => ({
  get: ({ rules }) => rules.turns[name],
  set: ({ rules }, value) => (rules.turns[name] = Number(value || whenEmpty)),
});

/** @type {(name: "distance" | "weight") => Binding} */
const margin = (name) => ({
  get: ({ rules }) => rules.margin[name],
  set: ({ rules }, value) => (rules.margin = { ...rules.margin, [name]: Number(value) }),
});

/** @type {Record<string, Binding>} */
const BINDINGS = {
  algorithm: {
    get: ({ algorithms }) => algorithms[0],
    set: ({ algorithms }, value) => (algorithms[0] = /** @type {Algorithm} */ (value)),
  },
  compareWith: {
    get: ({ algorithms }) => algorithms[1],
    set: ({ algorithms }, value) => algorithms.splice(1, 1, ...(value ? [/** @type {Algorithm} */ (value)] : [])),
  },
  moveSet: {
    get: ({ rules }) => rules.moveSet,
    set({ rules }, value) {
      rules.moves = value ? [] : movesOf(rules);
      rules.moveSet = value ? /** @type {MoveSet} */ (value) : undefined;
    },
  },
  byLength: {
    get: ({ rules }) => (isPricedByLength(rules) ? "on" : ""),
    set: ({ rules }, value) => (rules.moves = rules.moves.map((move) => priced(move, value === "on"))),
  },
  corners: { get: ({ rules }) => rules.corners, set: ({ rules }, value) => (rules.corners = value) },
  stepCost: { get: ({ rules }) => rules.stepCost, set: ({ rules }, value) => (rules.stepCost = Number(value || 1)) },
  agentRadius: { get: ({ rules }) => rules.agentRadius, set: ({ rules }, value) => (rules.agentRadius = Number(value)) },
  agentSize: { get: ({ rules }) => rules.agentSize, set: ({ rules }, value) => (rules.agentSize = Number(value)) },
  marginDistance: margin("distance"),
  marginWeight: margin("weight"),
  snap: { get: ({ query }) => query.snap, set: ({ query }, value) => (query.snap = value ? Number(value) : undefined) },
  turnCost: turn("cost", 0),
  costPer90: turn("costPer90", 0),
  maxAngle: turn("maxAngle", 180),
  startHeading: heading("startHeading"),
  goalHeading: heading("goalHeading"),
  maxCost: { get: ({ query }) => query.maxCost, set: ({ query }, value) => (query.maxCost = value ? Number(value) : undefined) },
  closest: { get: ({ query }) => (query.closest ? "on" : ""), set: ({ query }, value) => (query.closest = value === "on") },
};

export class RulesForm {
  #form = find("#rules", HTMLFormElement);
  #pad;

  /** @param {{scene: () => Scene, onEdit: () => void}} host */
  constructor(host) {
    /** @param {(scene: Scene) => void} change */
    const edit = (change) => {
      change(host.scene());
      this.#showDependents(host.scene());
      host.onEdit();
    };
    this.#pad = new MovePad((offset) => edit(({ rules }) => Object.assign(rules, { moves: toggled(rules, offset), moveSet: undefined })));
    find("#overrides button", HTMLButtonElement).addEventListener("click", () => {
      edit(({ rules }) => Object.assign(rules, { terrain: [], blocked: [], occupied: [] }));
    });
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    for (const [name, { set }] of Object.entries(BINDINGS)) {
      const control = this.#control(name);
      // The server judges the values, so its limits are stated in one place.
      control.addEventListener("input", () => {
        const value = control.matches("[type=checkbox]:not(:checked)") ? "" : control.value;
        edit((scene) => set(scene, value));
      });
    }
  }

  /** @param {string} name */
  #control(name) {
    return /** @type {HTMLInputElement | HTMLSelectElement} */ (this.#form.elements.namedItem(name));
  }

  /** @param {Scene} scene */
  show(scene) {
    for (const name of HEADINGS) {
      const given = scene.query[name];
      const unusual = given && !COMPASS.map(headingValue).includes(headingValue(given)) ? [given] : [];
      const options = [...COMPASS, ...unusual].map((offset) => make("option", { value: headingValue(offset) }, formatHeading(offset)));
      this.#control(name).replaceChildren(make("option", { value: "" }, "Any"), ...options);
    }
    for (const name of Object.keys(BINDINGS)) this.#fill(name, scene);
    this.#showDependents(scene);
    const { query, rules } = scene;
    const limits = [query.maxCost !== undefined, query.closest, query.snap, rules.agentRadius, rules.agentSize, rules.margin.distance];
    if (limits.some(Boolean)) find("details", HTMLDetailsElement, this.#form).open = true;
  }

  /**
   * @param {string} name
   * @param {Scene} scene
   */
  #fill(name, scene) {
    const control = this.#control(name);
    const value = String(BINDINGS[name].get(scene) ?? "");
    if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = value === "on";
    else control.value = value;
  }

  /**
   * Updates what follows from other controls, and leaves alone any being typed in.
   * @param {Scene} scene
   */
  #showDependents(scene) {
    const { rules } = scene;
    this.#fill("moveSet", scene);
    this.#fill("byLength", scene);
    this.#pad.show(rules);
    find("#corners", HTMLElement).hidden = !hasCorners(rules);
    find("#custom", HTMLElement).hidden = rules.moveSet !== undefined;
    find("#overrides", HTMLElement).hidden = rules.terrain.length + rules.blocked.length + rules.occupied.length === 0;
    const overrides = [plural(rules.terrain.length, "repriced value"), plural(rules.blocked.length, "blocked cell")];
    if (rules.occupied.length) overrides.push(plural(rules.occupied.length, "occupied cell"));
    setText(find("#overrides span", HTMLElement), overrides.join(", "));
  }
}
