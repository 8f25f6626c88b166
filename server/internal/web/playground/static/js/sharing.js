// The buttons that copy a scene, as a link or as a command.

import { find } from "./dom.js";
import { toGrpcurl } from "./grpcurl.js";
import { toLink } from "./link.js";
import { ask, copy, showProblem } from "./notices.js";
import { fieldJson, searchJson } from "./request.js";

/** @import { Scene } from "./scene.js" */

/**
 * @param {() => Scene | undefined} sceneToCopy gives none if the scene is not what the form shows
 * @param {() => object[] | undefined} crowdQueries
 */
export function offerCopies(sceneToCopy, crowdQueries) {
  find("#copy-link", HTMLButtonElement).addEventListener("click", () => {
    const scene = sceneToCopy();
    if (scene) toLink(scene).then((link) => copy("Link", link), showProblem);
  });
  find("#copy-grpcurl", HTMLButtonElement).addEventListener("click", async () => {
    const scene = sceneToCopy();
    const method = scene && (await ask("#grpcurl-dialog"));
    if (!scene || !method) return;
    const question = { SolveField: fieldJson(scene), SolveBatch: { queries: crowdQueries() } }[method] ?? searchJson(scene);
    await copy("Command", toGrpcurl(scene, method, question));
  });
}
