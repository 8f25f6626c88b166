// One algorithm's view of the board, with its counts.

import { clearedContext, find, setText } from "./dom.js";
import { SearchLayer } from "./layers.js";
import { Marks } from "./marks.js";
import { ALGORITHMS } from "./scene.js";
import { formatCount, verdict } from "./words.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { GroundLayer } from "./layers.js"
 * @import { Recording } from "./recording.js"
 * @import { Cell, Scene } from "./scene.js"
 * @import { Theme } from "./theme.js"
 */

/**
 * What every pane shows in one frame.
 * @typedef {{scene: Scene, ground: GroundLayer, camera: Camera, theme: Theme, step: number, pointed?: Cell}} Frame
 */

export class Pane {
  #layer = new SearchLayer();

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.canvas = find("canvas", HTMLCanvasElement, element);
  }

  /**
   * @param {Frame} frame
   * @param {Recording} recording
   */
  render(frame, recording) {
    const step = Math.min(frame.step, recording.length);
    const result = step === recording.length ? recording.result : undefined;
    this.#write("h2", ALGORITHMS[recording.algorithm]);
    this.#write(".expanded", formatCount(result?.stats.expanded ?? step));
    this.#write(".frontier", formatCount(recording.frontierSize(step)));
    this.#write(".verdict", result ? verdict(result) : "");

    const { scene, ground, camera, theme, pointed } = frame;
    const context = clearedContext(this.canvas);
    this.#layer.paint(recording, step, theme);
    context.imageSmoothingEnabled = camera.scale * devicePixelRatio < 1;
    for (const { canvas } of [ground, this.#layer]) {
      context.drawImage(canvas, camera.left, camera.top, canvas.width * camera.scale, canvas.height * camera.scale);
    }

    const marks = new Marks(context, camera, theme);
    marks.lines(scene);
    if (result) {
      marks.route(result.path, "path");
    } else if (step > 0) {
      marks.route(recording.routeTo(step), "trail");
      marks.outline(recording.expansion(step).cell);
    }
    if (pointed) {
      const [cheapest] = recording.statesAt(pointed, step);
      if (cheapest) marks.route([...recording.routeTo(cheapest.parentStep), pointed], "dashed");
      marks.outline(pointed);
    }
    marks.costs(recording, step, scene.query);
    for (const goal of scene.query.goals) marks.end(goal, "G", scene.query.goalHeading);
    marks.end(scene.query.start, "S", scene.query.startHeading);
  }

  /**
   * @param {string} selector
   * @param {string} text
   */
  #write(selector, text) {
    setText(find(selector, HTMLElement, this.element), text);
  }
}
