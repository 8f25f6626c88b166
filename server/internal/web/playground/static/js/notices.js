// Errors, the request for a token, and copying.

import { ServiceError, hasToken, useToken } from "./api.js";
import { find, setText } from "./dom.js";

const problem = find("#problem", HTMLElement);
const tokenForm = find("#token-form", HTMLFormElement);
const tokenInput = find("#token", HTMLInputElement);
const toast = find("#toast", HTMLElement);

export function clearProblem() {
  problem.hidden = true;
}

/**
 * @param {unknown} error
 * @param {() => void} [retry] offered as a button, or called once the user gives a token
 */
export function showProblem(error, retry) {
  const code = error instanceof ServiceError ? error.code : "";
  const message = error instanceof Error ? error.message : String(error);
  const needsToken = code === "unauthenticated";
  const tokenMessage = hasToken() ? "The server refused that token." : "This server needs a token.";
  setText(find("p", HTMLElement, problem), needsToken ? tokenMessage : message);
  problem.hidden = false;

  const retryButton = find("#retry", HTMLButtonElement);
  retryButton.hidden = !retry || needsToken || code === "invalid_argument";
  retryButton.onclick = () => retry?.();
  tokenForm.hidden = !needsToken;
  tokenForm.onsubmit = (event) => {
    event.preventDefault();
    useToken(tokenInput.value.trim());
    tokenForm.reset();
    retry?.();
  };
  if (needsToken) tokenInput.focus();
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
