// Errors, the request for a token, and copying.

import { hasCode, hasToken, useToken } from "./api.js";
import { find, setText } from "./dom.js";

const problem = find("#problem", HTMLElement);
const tokenForm = find("#token-form", HTMLFormElement);
const tokenInput = find("#token", HTMLInputElement);
const toast = find("#toast", HTMLElement);

export function clearProblem() {
  problem.hidden = true;
}

find("#dismiss", HTMLButtonElement).addEventListener("click", clearProblem);

/**
 * @param {unknown} error
 * @param {() => void} [retry] offered as a button, or called once the user gives a token
 */
export function showProblem(error, retry) {
  const message = error instanceof Error ? error.message : String(error);
  const needsToken = hasCode(error, "unauthenticated");
  const tokenMessage = hasToken() ? "The server refused that token." : "This server needs a token.";
  setText(find("p", HTMLElement, problem), needsToken ? tokenMessage : message);
  problem.hidden = false;
  problem.classList.remove("note");

  const retryButton = find("#retry", HTMLButtonElement);
  retryButton.hidden = !retry || needsToken || hasCode(error, "invalid_argument");
  retryButton.onclick = () => {
    clearProblem();
    retry?.();
  };
  tokenForm.hidden = !needsToken;
  tokenForm.onsubmit = (event) => {
    event.preventDefault();
    useToken(tokenInput.value.trim());
    clearProblem();
    tokenForm.reset();
    retry?.();
  };
  if (needsToken) tokenInput.focus();
}

/** @param {string} text worth knowing, though nothing is wrong */
export function showNote(text) {
  showProblem(text);
  problem.classList.add("note");
}

/**
 * Copies text or, where the browser forbids that, as on plain HTTP, shows it selected.
 * @param {string} what
 * @param {string} text
 */
export async function copy(what, text) {
  try {
    await navigator.clipboard.writeText(text);
    toast.textContent = `${what} copied`;
    toast.animate({ opacity: [1, 1, 0], offset: [0, 0.8, 1] }, 2200);
  } catch {
    const area = find("#copy-dialog textarea", HTMLTextAreaElement);
    area.value = text;
    find("#copy-dialog", HTMLDialogElement).showModal();
    area.select();
  }
}

/**
 * @param {string} selector a dialog whose buttons have values
 * @returns {Promise<string>} the value of the one pressed, or "" if it was dismissed
 */
export function ask(selector) {
  const dialog = find(selector, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}
