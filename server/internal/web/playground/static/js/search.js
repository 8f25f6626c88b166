// One algorithm's search: recorded as it streams in, and drawn at any step.

import { Answer } from "./answer.js";
import { solve, trace } from "./api.js";
import { indexOf, moved } from "./geometry.js";
import { Recording } from "./recording.js";
import { searchJson, worldJson } from "./request.js";
import { narrate, stateNoun, stateTable } from "./search-words.js";
import { arrow, formatShort, verdict } from "./words.js";

/**
 * @import { Summary } from "./answer.js"
 * @import { Result } from "./api.js"
 * @import { Cell } from "./geometry.js"
 * @import { Drawing } from "./pane.js"
 * @import { Algorithm, Scene } from "./scene.js"
 */

// Small enough that parsing one batch never costs a frame.
const BATCH_SIZE = 500;
// The size of cell, in pixels, that has room for a cost for each heading.
const HEADINGS_FROM = 60;
const MAX_COSTS_IN_CELL = 4;
// Of an any-angle search, only so many of the latest steps are drawn.
const MAX_SIGHT_STEPS = 2000;

/**
 * Lets the browser draw between batches that have already arrived. A timer would
 * do, but is slowed to one a second in a hidden tab.
 */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

export class Search extends Answer {
  /** @type {Result | undefined} */
  result;

  /**
   * @param {Scene} scene
   * @param {string} title
   * @param {Algorithm} algorithm
   */
  constructor(scene, title, algorithm) {
    super(scene, title);
    this.algorithm = algorithm;
    this.recording = new Recording(scene);
  }

  get length() {
    return this.recording.length;
  }

  /**
   * Whether the search went on after this step, unrecorded.
   * @param {number} step
   */
  outran(step) {
    return step >= this.length && (this.result ? this.result.stats.expanded > this.length : this.recording.full);
  }

  /** @type {Answer["ask"]} */
  async ask(signal, onProgress) {
    const { recording, scene } = this;
    const request = { ...worldJson(scene), ...searchJson(scene, this.algorithm) };
    for await (const { started, batch, result } of trace({ ...request, batchSize: BATCH_SIZE }, signal)) {
      if (started) recording.moves = started.moves;
      for (const expansion of batch?.expansions ?? []) recording.add(expansion);
      this.result = result;
      onProgress();
      if (recording.full) break;
      if (batch) await nextTask();
    }
    // With a named algorithm, Solve gives the result that the rest of the trace would have.
    this.result ??= await solve(request, signal);
  }

  /** @param {number} step */
  resultAt(step) {
    return step >= this.length ? this.result : undefined;
  }

  /** @type {(step: number) => Summary} */
  summarise(step) {
    const result = this.resultAt(step);
    const noun = stateNoun(this.scene.rules);
    return {
      counts: [
        [result?.stats.expanded ?? step, `${noun === "cell" ? "" : `${noun}s `}expanded`],
        this.outran(step) ? [this.length, "recorded"] : [this.recording.frontierSize(step), "waiting"],
      ],
      verdict: result ? verdict(result) : "",
    };
  }

  /** @param {number} step */
  narrate(step) {
    return narrate(this, step);
  }

  /** @type {Answer["describe"]} */
  describe(cell, step) {
    return stateTable(this, cell, step);
  }

  /** @param {Drawing} drawing */
  draw({ marks, layers, theme, step, pointed }) {
    const { recording } = this;
    if (!recording.anyAngle) marks.cover(layers.search.paint(recording, this.status !== "asking", step, theme));
    marks.scenery();
    if (recording.anyAngle) this.#drawSightLines(marks, step);

    const result = this.resultAt(step);
    if (result) {
      const line = result.points.length ? result.points : result.path;
      marks.body(line);
      if (line !== result.path) marks.route(result.path, "trail");
      marks.route(line, "path");
    } else if (step > 0) {
      marks.route(recording.routeTo(step), "trail");
      if (!recording.anyAngle) marks.outline(recording.expansion(step).point);
    }
    const cheapest = pointed && recording.statesAt(pointed, step)[0];
    if (cheapest) marks.route([...recording.routeTo(cheapest.parentStep), cheapest.point], "dashed");
    if (!recording.anyAngle) marks.labels((cell) => this.#label(marks, cell, step));
  }

  /** @type {(marks: Drawing["marks"], step: number) => void} */
  #drawSightLines(marks, step) {
    const { recording } = this;
    const first = Math.max(1, step - MAX_SIGHT_STEPS);
    const steps = Array.from({ length: step - first + 1 }, (_, i) => first + i);
    const expansions = steps.map((at) => recording.expansion(at));
    marks.segments(expansions.filter(({ parentStep }) => parentStep).map(({ point, parentStep }) => [recording.expansion(parentStep).point, point]), marks.theme.late);
    if (step > 0 && !this.resultAt(step)) {
      marks.segments(recording.discoveredAt(step).map((seen) => [recording.expansion(step).point, seen]), marks.theme.frontier);
    }
    marks.dots(steps.flatMap((at) => recording.discoveredAt(at)), marks.theme.frontier, 0.2);
    marks.dots(expansions.map(({ point }) => point), marks.theme.late, 0.2);
  }

  /**
   * A cell's cost: for each heading if there is room, or else the lowest.
   * @param {Drawing["marks"]} marks
   * @param {Cell} cell
   * @param {number} step
   */
  #label(marks, cell, step) {
    const { recording, scene: { board } } = this;
    const byHeading = recording.hasHeadings && marks.camera.scale >= HEADINGS_FROM;
    const states = recording.statesAt(cell, step).slice(0, byHeading ? MAX_COSTS_IN_CELL : 1);
    const firstExpanded = recording.firstExpanded[indexOf(board, cell)];
    return {
      small: byHeading,
      onFrontier: firstExpanded === 0 || firstExpanded > step,
      lines: states.map(({ heading, cost }) => (byHeading && heading
        ? { text: `${arrow(board, heading)} ${formatShort(cost)}`, faint: !marks.routeTakes(moved(board, cell, heading, -1), cell) }
        : { text: formatShort(cost) })),
    };
  }
}
