// Joins the parts: an edit changes the scene, the scene starts searches, and frames draw them.

import { Camera } from "./camera.js";
import { find, make, setText } from "./dom.js";
import { Editor } from "./editor.js";
import { EXAMPLES, OWN_STORY, blankScene } from "./examples.js";
import { toGrpcurl } from "./grpcurl.js";
import { inspect } from "./inspector.js";
import { GroundLayer } from "./layers.js";
import { cellsOf, fromLink, toLink } from "./link.js";
import { readMap } from "./map-file.js";
import { ask, clearProblem, copy, showProblem } from "./notices.js";
import { Pane } from "./pane.js";
import { Player } from "./player.js";
import { RulesForm } from "./rules-form.js";
import { openBoard, queryBetween } from "./scene.js";
import { Searches } from "./searches.js";
import { darkScheme, readTheme } from "./theme.js";

/**
 * @import { Story } from "./examples.js"
 * @import { MapFile } from "./map-file.js"
 * @import { Scene } from "./scene.js"
 */

let scene = blankScene();
let story = OWN_STORY;
let theme = readTheme();
let groundIsStale = true;
let frameRequested = false;

const camera = new Camera();
const ground = new GroundLayer();
const searches = new Searches({ onProgress: redraw, onError: (error) => showProblem(error, () => open(scene, story)) });
const player = new Player(searches, redraw);
const editor = new Editor(camera, { scene: () => scene, onEdit: edited, onLook: redraw });
const form = new RulesForm({ scene: () => scene, onEdit: edited });
const panes = [addPane(), addPane()];
const exampleButtons = EXAMPLES.map((example) => make("button", { onclick: () => leaveFor(example.scene(), example) }, example.name));

function addPane() {
  const template = find("#pane", HTMLTemplateElement);
  const pane = new Pane(find(".pane", HTMLElement, document.importNode(template.content, true)));
  template.before(pane.element);
  editor.attach(pane.canvas);
  new ResizeObserver(redraw).observe(pane.canvas);
  return pane;
}

function redraw() {
  if (frameRequested) return;
  frameRequested = true;
  requestAnimationFrame(() => {
    frameRequested = false;
    drawFrame();
  });
}

function drawFrame() {
  player.advance();
  if (groundIsStale) ground.paint(scene, theme);
  groundIsStale = false;
  panes.forEach((pane, i) => (pane.element.hidden = i >= Math.max(searches.shown.length, 1)));
  camera.resize(panes[0].canvas.clientWidth, panes[0].canvas.clientHeight);

  const frame = { scene, ground, camera, theme, step: player.step, pointed: editor.pointed ?? story.spotlight };
  searches.shown.forEach((recording, i) => panes[i].render(frame, recording));
  player.render(theme);
  inspect(frame, searches.shown, player.playing);
}

/** @param {Story} next */
function tell(next) {
  story = next;
  setText(find("#story h2", HTMLElement), story.title);
  find("#story div", HTMLElement).replaceChildren(...story.paragraphs.map((text) => make("p", {}, text)));
  exampleButtons.forEach((button, i) => (button.ariaCurrent = String(EXAMPLES[i] === story)));
}

/** @type {(next: Scene, nextStory: Story) => void} */
function show(next, nextStory) {
  scene = next;
  groundIsStale = true;
  editor.pointed = undefined;
  tell(nextStory);
  clearProblem();
  form.show(scene);
  camera.fit(scene.board);
  redraw();
}

/**
 * Shows a scene and plays its search from the beginning.
 * @type {typeof show}
 */
function open(next, nextStory) {
  show(next, nextStory);
  searches.start(scene);
  player.seek(Infinity);
  if (!matchMedia("(prefers-reduced-motion)").matches) player.toggle();
}

/**
 * Opens another scene, and leaves the user's own where the Back button finds it.
 * @type {typeof show}
 */
async function leaveFor(next, nextStory) {
  const link = story === OWN_STORY && toLink(scene).catch(() => location.href);
  open(next, nextStory);
  if (!link) return;
  history.replaceState(null, "", await link);
  history.pushState(null, "", location.pathname);
}

/** After an edit the answer matters more than the search, so this goes straight to the end. */
function edited() {
  groundIsStale = true;
  if (story !== OWN_STORY) tell(OWN_STORY);
  clearProblem();
  searches.update(scene);
  player.seek(Infinity);
}

/**
 * Swaps the board, and keeps the rules that are not about particular cells.
 * @param {Scene["board"]} board
 * @param {MapFile["query"]} [query]
 */
function openOwnBoard(board, query) {
  const rules = { ...scene.rules, terrain: [], blocked: [], occupied: [] };
  leaveFor({ ...scene, board, rules, query: queryBetween(board, rules, query ?? {}) }, OWN_STORY);
}

/** @param {number} other the number that could be the wall, in place of 0 */
function askForWall(other) {
  Object.assign(find("#other-wall", HTMLButtonElement), { value: String(other), textContent: `${other} is the wall` });
  return ask("#wall-dialog");
}

/** @param {FileList | null | undefined} files */
async function openFiles(files) {
  try {
    const map = await readMap([...(files ?? [])], askForWall);
    if (map) openOwnBoard({ width: map.grid.width, height: map.grid.height, cells: cellsOf(map.grid) }, map.query);
  } catch (error) {
    showProblem(error);
  }
}

async function openBlank() {
  if (!(await ask("#new-dialog"))) return;
  const [width, height] = ["#new-width", "#new-height"].map((selector) => find(selector, HTMLInputElement).valueAsNumber);
  openOwnBoard(openBoard(width, height));
}

async function openAddress() {
  const fragment = location.hash.slice(1);
  if (!fragment) return open(EXAMPLES[0].scene(), EXAMPLES[0]);
  try {
    const linked = await fromLink(fragment);
    if (location.hash.slice(1) === fragment) open(linked, OWN_STORY);
  } catch (error) {
    // An example must not pass for the link's scene, so the error stands over an empty board.
    show(blankScene(), OWN_STORY);
    searches.clear(scene);
    showProblem(error, openAddress);
  }
}

const fileInput = find("#file", HTMLInputElement);
fileInput.addEventListener("change", () => {
  openFiles(fileInput.files);
  fileInput.value = ""; // so that the same file can be chosen again
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  openFiles(event.dataTransfer?.files);
});

for (const [selector, action] of Object.entries({
  "#load": () => fileInput.click(),
  "#new": openBlank,
  "#help": () => ask("#help-dialog"),
  "#copy-link": () => toLink(scene).then((link) => copy("Link", link), showProblem),
  "#copy-grpcurl": () => copy("Command", toGrpcurl(scene)),
})) {
  find(selector, HTMLButtonElement).addEventListener("click", action);
}
find("#examples", HTMLElement).append(...exampleButtons);

darkScheme.addEventListener("change", () => {
  theme = readTheme();
  groundIsStale = true;
  redraw();
});
addEventListener("hashchange", openAddress);
openAddress();
