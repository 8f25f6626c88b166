// Map files, which the server reads as the command does.

import { ServiceError, post } from "./api.js";

/**
 * @typedef {{row: number, col: number}} Cell
 * @typedef {object} MapFile
 * @property {{width: number, height: number, cells: string, weights: (number | "Infinity")[], layout: string}} grid in the API's JSON
 * @property {{start?: Cell, goals: Cell[]}} [query] if the map marks any ends
 * @property {string[]} [notes] what a user might not expect of the way that it was read
 */

// The server hangs up on a larger upload, which a browser may take for a broken network.
const MAX_MEBIBYTES = 20;

/**
 * @param {File[]} files a map, and any that it names
 * @param {(other: number) => Promise<string>} askForWall resolves to "0" or the other number, or to "" to give up
 * @returns {Promise<MapFile | undefined>}
 */
export async function readMap(files, askForWall) {
  if (files.length === 0) return undefined;
  const form = await formOf(files);
  const reply = await upload(form, "");
  if (reply.grid) return reply;
  const wall = await askForWall(reply.wallIsZeroOr);
  return wall ? upload(form, `?${new URLSearchParams({ wall })}`) : undefined;
}

/** @param {File[]} files */
async function formOf(files) {
  if (files.reduce((sum, file) => sum + file.size, 0) > MAX_MEBIBYTES << 20) {
    throw cannotLoad(`the playground takes up to ${MAX_MEBIBYTES} MiB of files`);
  }
  const form = new FormData();
  for (const file of files) {
    // Read here, so that a folder or a deleted file is not blamed on the server.
    const content = await file.arrayBuffer().catch((cause) => {
      throw cannotLoad(`${file.name} is a folder, or cannot be opened`, cause);
    });
    form.append("file", new Blob([content]), file.name);
  }
  const encoded = new Response(form);
  return { contentType: encoded.headers.get("Content-Type") ?? "", body: await encoded.blob() };
}

/**
 * @param {{contentType: string, body: Blob}} form
 * @param {string} parameters
 */
async function upload({ contentType, body }, parameters) {
  try {
    return await (await post(`read-map${parameters}`, body, { contentType })).json();
  } catch (error) {
    throw error instanceof ServiceError && error.code === "invalid_argument" ? cannotLoad(error.message, error) : error;
  }
}

/** @type {(why: string, cause?: unknown) => Error} */
const cannotLoad = (why, cause) => new Error(`Cannot load the map: ${why.replace(/\.?$/, ".")}`, { cause });
