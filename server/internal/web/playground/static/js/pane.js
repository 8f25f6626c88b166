// One answer's view of the board, with its counts.

import { clearedContext, find, setText } from "./dom.js";
import { SearchLayer, ShadeLayer } from "./layers.js";
import { Marks } from "./marks.js";
import { endsOf } from "./scene.js";
import { drawLinks } from "./scenery.js";
import { formatCount } from "./words.js";

/**
 * @import { Answer } from "./answer.js"
 * @import { Camera } from "./camera.js"
 * @import { Cell } from "./geometry.js"
 * @import { GroundLayer } from "./layers.js"
 * @import { Scene } from "./scene.js"
 * @import { Theme } from "./theme.js"
 */

/**
 * @typedef {object} Frame what every pane shows at one moment
 * @property {Scene} scene
 * @property {GroundLayer} ground
 * @property {Camera} camera
 * @property {Theme} theme
 * @property {number} step
 * @property {boolean} stale the answers are to the scene before the last edit
 * @property {string} refusal why there are no answers, if so
 * @property {Cell} [pointed]
 * @property {Cell} [linkFrom] where a link that is being drawn begins
 *
 * @typedef {Frame & {marks: Marks, layers: {search: SearchLayer, shade: ShadeLayer}}} Drawing
 */

export class Pane {
  #layers = { search: new SearchLayer(), shade: new ShadeLayer() };

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.canvas = find("canvas", HTMLCanvasElement, element);
  }

  /**
   * @param {Frame} frame
   * @param {Answer} answer
   */
  render(frame, answer) {
    const step = Math.min(frame.step, answer.length);
    this.#writeHeader(frame, answer, step);

    const { scene, ground, pointed, linkFrom, refusal } = frame;
    const marks = new Marks(clearedContext(this.canvas), frame);
    marks.cover(ground);
    if (refusal) marks.scenery();
    else answer.draw({ ...frame, step, marks, layers: this.#layers });
    if (linkFrom) drawLinks(marks, [{ from: linkFrom, to: pointed ?? linkFrom }]);
    if (pointed) marks.outline(pointed);
    for (const end of endsOf(scene).reverse()) marks.end(end);
  }

  /** @type {(frame: Frame, answer: Answer, step: number) => void} */
  #writeHeader({ stale, refusal }, answer, step) {
    const { counts, verdict } = answer.summarise(step);
    setText(find("h2", HTMLElement, this.element), answer.title);
    this.element.querySelectorAll(".count").forEach((element, i) => {
      setText(find("b", HTMLElement, element), counts[i] ? formatCount(counts[i][0]) : "");
      setText(find("span", HTMLElement, element), counts[i]?.[1] ?? "");
    });
    const failure = answer.length ? "Cut short" : "No answer";
    const trouble = refusal || (answer.status === "failed" ? failure : "");
    const element = find(".verdict", HTMLElement, this.element);
    element.classList.toggle("trouble", trouble !== "");
    setText(element, stale ? "" : trouble || verdict);
  }
}
