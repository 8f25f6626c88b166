// The menus of examples, and the story beside the board.

import { find, make, setText } from "./dom.js";
import { EXAMPLES, OWN_STORY } from "./examples.js";
import { MORE_EXAMPLES } from "./more-examples.js";
import { ask } from "./notices.js";

/** @import { Example, Story } from "./examples.js" */

const nav = find("#examples", HTMLElement);

/** @param {(example: Example) => void} onChoose */
export function offerExamples(onChoose) {
  find("#gallery", HTMLElement).append(...MORE_EXAMPLES.map(({ name, title }) => (
    make("button", { value: name, ariaLabel: name }, make("b", {}, name), make("span", {}, title))
  )));
  const chooseMore = async () => {
    const chosen = await ask("#examples-dialog");
    const example = MORE_EXAMPLES.find(({ name }) => name === chosen);
    if (example) onChoose(example);
  };
  nav.append(
    ...EXAMPLES.map((example) => make("button", { value: example.name, onclick: () => onChoose(example) }, example.name)),
    make("button", { onclick: chooseMore, ariaLabel: "More examples" }, "More…"),
  );
}

/** @param {Story} story */
export function tell({ name, title, paragraphs } = OWN_STORY) {
  const heading = find("#story h2", HTMLElement);
  if (heading.textContent === title) return;
  setText(heading, title);
  find("#story div", HTMLElement).replaceChildren(...paragraphs.map((text) => make("p", {}, text)));
  const current = MORE_EXAMPLES.some((example) => example.name === name) ? "" : name;
  for (const button of nav.querySelectorAll("button")) button.ariaCurrent = String(button.value === current);
}
