// Keys that work anywhere on the page, unless the control in focus has a use for them.

const TYPED_IN = "dialog, select, input:not([type=range], [type=radio], [type=checkbox])";
const PRESSED = "button, summary, [type=radio], [type=checkbox]";

/** @type {(event: Event, selector: string) => Element | null} */
const within = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @param {Record<string, () => void>} actions by key */
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey } = event;
    if (!Object.hasOwn(actions, key) || ctrlKey || metaKey || within(event, key === " " ? `${TYPED_IN}, ${PRESSED}` : TYPED_IN)) return;
    event.preventDefault();
    actions[key]();
  });
}

/**
 * The rules' fields are part of the scene, so these keys work there too.
 * @type {(undo: () => void, redo: () => void) => void}
 */
export function onUndoKeys(undo, redo) {
  document.addEventListener("keydown", (event) => {
    const action = { z: event.shiftKey ? redo : undo, y: event.ctrlKey && redo }[event.key.toLowerCase()];
    if (!action || !(event.ctrlKey || event.metaKey) || event.altKey || within(event, "dialog, #problem, .setting")) return;
    event.preventDefault();
    action();
  });
}

// A control that was clicked gives up the focus, or Space would press it again and not play.
document.addEventListener("click", (event) => {
  const control = within(event, PRESSED) ?? within(event, "label")?.querySelector(PRESSED);
  if (event.detail === 0 || !(control instanceof HTMLElement) || within(event, "dialog")) return;
  control.blur();
  setTimeout(() => control.blur()); // a label gives its control the focus after this event
}, { capture: true });
