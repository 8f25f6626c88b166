// Draws a scene and its answers, once a frame at most.

import { find } from "./dom.js";
import { inspect } from "./inspector.js";
import { GroundLayer } from "./layers.js";
import { Pane } from "./pane.js";
import { darkScheme, readTheme } from "./theme.js";

/**
 * @import { Answers } from "./answers.js"
 * @import { Camera } from "./camera.js"
 * @import { Editor } from "./editor.js"
 * @import { Player } from "./player.js"
 * @import { Sheet } from "./undo.js"
 */

export class Stage {
  #theme = readTheme();
  #ground = new GroundLayer();
  #groundIsStale = true;
  #frameRequested = false;
  #parts;
  #panes;

  /** @param {{sheet: () => Sheet, camera: Camera, editor: Editor, answers: Answers, player: Player}} parts */
  constructor(parts) {
    this.#parts = parts;
    this.#panes = [this.#addPane(), this.#addPane()];
    darkScheme.addEventListener("change", () => {
      this.#theme = readTheme();
      this.repaint();
    });
  }

  #addPane() {
    const template = find("#pane", HTMLTemplateElement);
    const pane = new Pane(find(".pane", HTMLElement, document.importNode(template.content, true)));
    template.before(pane.element);
    this.#parts.editor.attach(pane.canvas);
    new ResizeObserver(() => this.redraw()).observe(pane.canvas);
    return pane;
  }

  /** Redraws after a change to the board itself. */
  repaint() {
    this.#groundIsStale = true;
    this.redraw();
  }

  redraw() {
    if (this.#frameRequested) return;
    this.#frameRequested = true;
    requestAnimationFrame(() => {
      this.#frameRequested = false;
      this.#draw();
    });
  }

  #draw() {
    const { sheet, camera, editor, answers, player } = this.#parts;
    const { scene, story } = sheet();
    const { shown, stale, refusal } = answers;
    const [theme, ground, panes] = [this.#theme, this.#ground, this.#panes];
    player.advance();
    if (this.#groundIsStale) ground.paint(scene, theme);
    this.#groundIsStale = false;
    if (document.body.dataset.view !== scene.view) document.body.dataset.view = scene.view;
    panes.forEach((pane, i) => (pane.element.hidden = i >= Math.max(shown.length, 1)));
    camera.resize(panes[0].canvas.clientWidth, panes[0].canvas.clientHeight);

    const frame = { scene, ground, camera, theme, stale, refusal, step: player.step, pointed: editor.pointed ?? story?.spotlight, linkFrom: editor.linkFrom };
    shown.forEach((answer, i) => panes[i].render(frame, answer));
    player.render(theme);
    find("#inspector", HTMLElement).classList.toggle("floating", editor.pointed !== undefined);
    inspect(frame, shown, player.playing);
  }
}
