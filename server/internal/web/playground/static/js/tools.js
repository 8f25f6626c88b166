// The toolbar: which tool is in hand, and its setting.

import { parseOffset } from "./bindings.js";
import { erase, ground, lift, oneWay } from "./brushes.js";
import { find } from "./dom.js";
import { markFault, readNumber } from "./fields.js";
import { movesOf } from "./moves.js";
import { directionOptions } from "./rules-form.js";
import { hasRealWeights } from "./scene.js";

/**
 * @import { Brush } from "./brushes.js"
 * @import { Scene } from "./scene.js"
 */

export class Tools {
  current = "wall";
  /** Until the user picks a tool, a finger only looks. */
  #picked = false;
  #realWeights = false;
  #more = find("#more-tools", HTMLSelectElement);
  #weight = find("#weight", HTMLInputElement);
  #linkCost = find("#link-cost", HTMLInputElement);
  #direction = find("#direction", HTMLSelectElement);

  constructor() {
    for (const radio of this.#radios) radio.addEventListener("click", () => this.#pick(radio.value));
    this.#more.addEventListener("input", () => this.#pick(this.#more.value));
    this.#weight.addEventListener("input", () => this.#pick("terrain"));
    this.#linkCost.addEventListener("input", () => this.linkCost());
    this.#take(matchMedia("(pointer: coarse)").matches ? "pan" : "wall");
  }

  get #radios() {
    return [...document.getElementsByName("tool")].filter((radio) => radio instanceof HTMLInputElement);
  }

  /** @param {string} tool */
  #pick(tool) {
    this.#picked = true;
    this.#take(tool);
  }

  /** @param {string} tool */
  #take(tool) {
    this.current = tool;
    for (const radio of this.#radios) radio.checked = radio.value === tool;
    this.#more.value = this.#radios.some(({ checked }) => checked) ? "" : tool;
    this.#more.classList.toggle("chosen", this.#more.value !== "");
    for (const setting of document.querySelectorAll("[data-for-tools]")) {
      if (setting instanceof HTMLElement) setting.hidden = !setting.dataset.forTools?.split(" ").includes(tool);
    }
    if (tool === "terrain") this.#readWeight();
  }

  noticeTouch() {
    if (!this.#picked) this.#take("pan");
  }

  /** @param {Scene} scene */
  follow(scene) {
    this.#realWeights = hasRealWeights(scene.board);
    const chosen = this.#direction.value || "0,1";
    this.#direction.replaceChildren(...directionOptions(scene.board, movesOf(scene)));
    if ([...this.#direction.options].some(({ value }) => value === chosen)) this.#direction.value = chosen;
    markFault(this.#direction, this.#direction.length ? "" : "Any-angle lines have no moves to limit.");
  }

  #readWeight() {
    return readNumber(this.#weight, this.#realWeights ? { required: true } : { min: 1, max: 255, whole: true, required: true });
  }

  /** Undefined while its field is at fault. */
  linkCost() {
    return readNumber(this.#linkCost, { required: true });
  }

  /** The weight that the tool in hand paints, if it is one that does and its field is in order. */
  weight() {
    if (this.current === "wall") return Infinity;
    return this.current === "terrain" ? this.#readWeight() : undefined;
  }

  /**
   * A brush for one stroke, unless the tool has none or its setting is at fault.
   * @returns {Brush | undefined}
   */
  brush() {
    const weight = this.weight();
    if (weight !== undefined) return ground(weight);
    const exit = parseOffset(this.#direction.value);
    return { erase, raise: lift(1), lower: lift(-1), "one-way": exit && oneWay(exit) }[this.current];
  }
}
