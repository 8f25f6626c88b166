// New boards: blank, or loaded from files that are chosen or dropped.

import { ServiceError } from "./api.js";
import { find } from "./dom.js";
import { isHex } from "./geometry.js";
import { readMap } from "./map-file.js";
import { ask, showNote, showProblem } from "./notices.js";
import { readScene } from "./read-scene.js";
import { forgetOffsets } from "./scene.js";

/** @import { Scene } from "./scene.js" */

/** @param {number} other the number that could be the wall, in place of 0 */
function askForWall(other) {
  Object.assign(find("#other-wall", HTMLButtonElement), { value: String(other), textContent: `${other} is the wall` });
  return ask("#wall-dialog");
}

/** @param {{scene: () => Scene, open: (scene: Scene) => void}} host */
export function offerBoards(host) {
  /**
   * Swaps the board, and keeps the rules that are not about particular cells.
   * @param {{grid: object, query?: object}} map
   */
  async function openMap({ grid, query: ends }) {
    const { board, query } = await readScene({ grid, query: ends });
    const old = host.scene();
    const scene = { ...old, ...structuredClone({ rules: old.rules, algorithms: old.algorithms }), board, query };
    Object.assign(scene.rules, { terrain: [], blocked: [], occupied: [] });
    if (isHex(board) !== isHex(old.board)) forgetOffsets(scene);
    host.open(scene);
  }

  /** @param {File[]} files */
  async function openFiles(files) {
    try {
      const map = await readMap(files, askForWall);
      if (!map) return;
      await openMap(map);
      if (map.notes?.length) showNote(map.notes.join(" "));
    } catch (error) {
      showProblem(error, error instanceof ServiceError ? () => openFiles(files) : undefined);
    }
  }

  const fileInput = find("#file", HTMLInputElement);
  find("#load", HTMLButtonElement).addEventListener("click", () => fileInput.click());
  fileInput.addEventListener("change", () => {
    openFiles([...(fileInput.files ?? [])]);
    fileInput.value = ""; // so that the same file can be chosen again
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    openFiles([...(event.dataTransfer?.files ?? [])]);
  });
  find("#new", HTMLButtonElement).addEventListener("click", async () => {
    if (!(await ask("#new-dialog"))) return;
    const [width, height] = ["#new-width", "#new-height"].map((selector) => find(selector, HTMLInputElement).valueAsNumber);
    await openMap({ grid: { width, height } });
  });
}
