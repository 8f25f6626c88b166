// The controls under the board, and the step that they have reached.

import { clearedContext, find, setText } from "./dom.js";
import { Search } from "./search.js";
import { onKeys } from "./shortcuts.js";
import { formatCount } from "./words.js";

/**
 * @import { Answers } from "./answers.js"
 * @import { Theme } from "./theme.js"
 */

// At normal speed any search plays in about this long, unless that would be too slow to bear.
const PLAY_SECONDS = 9;
const MIN_STEPS_PER_SECOND = 4;

export class Player {
  playing = false;
  /** A fractional step. Infinity stays at the end as more of a search arrives. */
  #position = 0;
  #lastFrame = 0;
  #answers;
  #onChange;

  #button = find("#play", HTMLButtonElement);
  #scrubber = find("#scrubber", HTMLInputElement);
  #speed = find("#speed", HTMLSelectElement);
  #counter = find("#counter", HTMLElement);
  #chart = find("#chart", HTMLCanvasElement);

  /**
   * @param {Answers} answers
   * @param {() => void} onChange
   */
  constructor(answers, onChange) {
    this.#answers = answers;
    this.#onChange = onChange;
    this.#button.addEventListener("click", () => this.toggle());
    this.#scrubber.addEventListener("input", () => this.seek(this.#scrubber.valueAsNumber));

    /** @type {Record<string, () => void>} */
    const actions = {
      "[": () => this.seek(0),
      ",": () => this.seek(this.step - 1),
      ".": () => this.seek(this.step + 1),
      "]": () => this.seek(Infinity),
      " ": () => this.toggle(),
    };
    for (const button of document.querySelectorAll(".transport [aria-keyshortcuts]")) {
      button.addEventListener("click", actions[button.ariaKeyShortcuts ?? ""]);
    }
    onKeys(actions);
  }

  get step() {
    return Math.min(Math.floor(this.#position), this.#answers.length);
  }

  /** @param {number} step */
  seek(step) {
    this.playing = false;
    this.#position = step > 0 && step >= this.#answers.length ? Infinity : Math.max(step, 0);
    this.#onChange();
  }

  toggle() {
    this.playing = !this.playing;
    if (this.playing && this.#position === Infinity) this.#position = 0;
    this.#lastFrame = performance.now();
    this.#onChange();
  }

  /** Moves on by the time since the last frame. */
  advance() {
    if (!this.playing) return;
    const { length, finished, crowd } = this.#answers;
    const now = performance.now();
    const seconds = Math.min((now - this.#lastFrame) / 1000, 0.25); // a hidden tab gets no frames
    const rate = Math.max(length / PLAY_SECONDS, MIN_STEPS_PER_SECOND) * Number(this.#speed.value);
    this.#lastFrame = now;
    if (crowd) {
      crowd.walk(seconds * Number(this.#speed.value));
      return this.#onChange();
    }
    this.#position = Math.min(this.#position + rate * seconds, length);
    if (finished && this.#position === length) this.seek(Infinity);
    else this.#onChange();
  }

  /** @param {Theme} theme */
  render(theme) {
    const { length, finished, shown } = this.#answers;
    let rest = finished ? "" : "…";
    if (shown.some((answer) => answer instanceof Search && answer.outran(length))) rest = " recorded";
    if (length && shown.some(({ status }) => status === "failed")) rest = ", cut short";
    this.#button.ariaLabel = this.playing ? "Pause" : "Play";
    this.#scrubber.max = String(length);
    this.#scrubber.valueAsNumber = this.step;
    setText(this.#counter, `${formatCount(this.step)} / ${formatCount(length)}${rest}`);
    this.#drawChart(theme);
  }

  /**
   * Plots the size of each frontier behind the scrubber.
   * @param {Theme} theme
   */
  #drawChart(theme) {
    const context = clearedContext(this.#chart);
    const { clientWidth: width, clientHeight: height } = this.#chart;
    const { shown, length } = this.#answers;
    const curves = shown.filter((answer) => answer instanceof Search).map(({ recording }) => Array.from({ length: width }, (_, x) => {
      const step = Math.ceil(((x + 1) / width) * length);
      return step <= recording.length ? recording.frontierSize(step) : 0;
    }));
    const peak = Math.max(1, ...curves.flat());
    const played = (this.step / length) * width;
    context.globalAlpha = curves.length > 1 ? 0.6 : 0.85;
    for (const curve of curves) {
      curve.forEach((size, x) => {
        context.fillStyle = x < played ? theme.frontier : theme.unplayed;
        context.fillRect(x, height, 1, (-size / peak) * height);
      });
    }
  }
}
