// Joins the parts: a change makes a scene, the scene is kept and asked about, and the stage draws the answers.

import { keep, keepRecalled, recall, visit } from "./address.js";
import { Answers } from "./answers.js";
import { hasCode } from "./api.js";
import { offerBoards } from "./boards.js";
import { Camera } from "./camera.js";
import { find } from "./dom.js";
import { Editor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { labelOf } from "./fields.js";
import { ask, clearProblem, showProblem } from "./notices.js";
import { Player } from "./player.js";
import { readScene } from "./read-scene.js";
import { RulesForm } from "./rules-form.js";
import { blankScene } from "./scene.js";
import { offerCopies } from "./sharing.js";
import { onUndoKeys } from "./shortcuts.js";
import { Stage } from "./stage.js";
import { offerExamples, tell } from "./stories.js";
import { Tools } from "./tools.js";
import { UndoStack } from "./undo.js";

/**
 * @import { Example } from "./examples.js"
 * @import { Change, Sheet } from "./undo.js"
 */

const NOTHING = { scene: blankScene() };

const stack = new UndoStack(NOTHING);
const scene = () => stack.current.scene;
const redraw = () => stage.redraw();
/** Counts the sheets asked for, so that a slow link cannot replace a later one. */
let openings = 0;
let strokeIsUnkept = false;
/** @type {WeakSet<Sheet>} those that were opened, and are no edit of the one before */
const opened = new WeakSet();

const undoButton = find("#undo", HTMLButtonElement);
const redoButton = find("#redo", HTMLButtonElement);
const camera = new Camera();
const tools = new Tools();
const answers = new Answers({ onProgress: redraw, onError: report, onReconnect: () => refresh() });
const player = new Player(answers, redraw);
const form = new RulesForm({ scene, edit, retract }, NOTHING.scene);
const editor = new Editor(camera, tools, { scene, stroke, finish: keepStroke, abandon, onLook: redraw });
const stage = new Stage({ sheet: () => stack.current, camera, editor, answers, player });

/** Brings all but the answers into line with the scene. */
function follow() {
  tell(stack.current.story);
  form.follow(scene());
  tools.follow(scene());
  camera.follow(scene().board);
  undoButton.disabled = !stack.canUndo;
  redoButton.disabled = !stack.canRedo;
  clearProblem();
  stage.repaint();
}

/** Shows the scene and asks about it, unless a field is at fault. */
function refresh(midStroke = false) {
  const hadCrowd = answers.crowd !== undefined;
  follow();
  const fault = form.check(scene());
  if (fault) answers.refuse(scene(), `Check “${labelOf(fault)}”`);
  else if (midStroke) answers.askSoon(scene());
  else answers.ask(scene());
  // After an edit the answer matters more than the search, so that goes straight to the end.
  if (!answers.crowd) player.seek(Infinity);
  else if (!hadCrowd) play();
}

function play() {
  player.seek(Infinity);
  if (!matchMedia("(prefers-reduced-motion)").matches) player.toggle();
}

/** @param {unknown} error */
function report(error) {
  if (hasCode(error, "invalid_argument")) {
    const { text, control } = form.blame(error.message);
    answers.refuse(scene(), control ? `Check “${labelOf(control)}”` : "No answer");
    if (!control || !control.closest("fieldset")?.contains(document.activeElement)) showProblem(text);
  } else {
    showProblem(hasCode(error, "unavailable") ? `${error.message} Trying to reconnect…` : error, () => refresh());
  }
}

/** @type {(change: Change, gesture?: unknown) => void} */
function edit(change, gesture) {
  if (!stack.edit(change, gesture)) return;
  keep(stack.current);
  refresh();
}

/** @type {(change: Change, gesture: object) => void} */
function stroke(change, gesture) {
  try {
    if (!stack.edit(change, gesture)) return;
  } catch (error) {
    return showProblem(error); // a brush that cannot paint this board
  }
  strokeIsUnkept = true;
  refresh(true);
}

function keepStroke() {
  if (strokeIsUnkept) keep(stack.current);
  strokeIsUnkept = false;
}

/** @param {object} gesture */
function abandon(gesture) {
  strokeIsUnkept = false;
  if (stack.abandon(gesture)) refresh();
}

/** @param {object} typing what has been typed in a field that is now at fault */
function retract(typing) {
  if (stack.abandon(typing)) keep(stack.current);
  refresh();
}

/** @param {"undo" | "redo"} direction */
function travel(direction) {
  // Text that the scene never took is the latest thing to undo.
  const dropsTypo = direction === "undo" && form.mistyped(scene());
  if (!dropsTypo) {
    const left = stack.current;
    if (!stack[direction]()) return;
    // Another board must not take this one's entry, which is its only copy after a reload.
    if (opened.has(direction === "undo" ? left : stack.current)) visit(stack.current);
    else keep(stack.current);
  }
  form.show(scene());
  refresh();
}

/** @param {Sheet} sheet */
function put(sheet) {
  openings++;
  opened.add(sheet);
  stack.push(sheet);
  editor.reset();
  answers.disperse();
  form.fold();
  form.show(scene());
  camera.follow(scene().board);
  camera.fit();
}

/**
 * Shows a sheet and plays its search from the beginning.
 * @param {Sheet} sheet
 */
function open(sheet) {
  put(sheet);
  refresh();
  play();
}

/** @param {Sheet} sheet */
function leaveFor(sheet) {
  visit(sheet);
  open(sheet);
}

/** @type {(example: Example) => Promise<Sheet>} */
const sheetOf = async ({ request, ...story }) => ({ scene: await readScene(request()), story });

async function openEntry() {
  const opening = ++openings;
  try {
    const sheet = (await recall()) ?? (await sheetOf(EXAMPLES[0]));
    if (opening !== openings) return;
    keepRecalled(sheet);
    open(sheet);
  } catch (error) {
    if (opening !== openings) return;
    // Another scene must not pass for the link's, so the error stands over an empty board.
    put(NOTHING);
    follow();
    answers.refuse(scene(), "No board");
    showProblem(error, openEntry);
  }
}

function sceneToCopy() {
  const typo = form.mistyped(scene());
  if (!typo) return scene();
  typo.focus();
  showProblem(`Nothing was copied. Correct “${labelOf(typo)}” first.`);
  return undefined;
}

offerExamples(async (example) => leaveFor(await sheetOf(example)));
offerBoards({ scene, open: (next) => leaveFor({ scene: next }) });
offerCopies(sceneToCopy, () => answers.crowd?.queries);
onUndoKeys(() => travel("undo"), () => travel("redo"));
undoButton.addEventListener("click", () => travel("undo"));
redoButton.addEventListener("click", () => travel("redo"));
find("#help", HTMLButtonElement).addEventListener("click", () => ask("#help-dialog"));
addEventListener("popstate", openEntry);
openEntry();
