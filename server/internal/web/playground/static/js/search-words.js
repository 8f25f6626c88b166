// Says what a search did, and why.

import { make } from "./dom.js";
import { keyOf } from "./geometry.js";
import { isAnyAngle, limitsRuns, turnsMatter } from "./scene.js";
import { arrow, formatCell, formatCost, formatCount, formatHeading, plural, verdict } from "./words.js";

/**
 * @import { Result } from "./api.js"
 * @import { Cell } from "./geometry.js"
 * @import { Arrival, State } from "./recording.js"
 * @import { Rules } from "./scene.js"
 * @import { Search } from "./search.js"
 */

/**
 * What the search's counters count.
 * @param {Rules} rules
 */
export function stateNoun(rules) {
  if (isAnyAngle(rules)) return "point";
  if (limitsRuns(rules)) return "state";
  return turnsMatter(rules) ? "heading" : "cell";
}

const COUNTING = {
  cell: "",
  point: " A point is an end, or a wall's corner.",
  heading: " A cell counts once for each heading.",
  state: " A cell counts once for each heading and length of run.",
};

/** @type {(search: Search, step: number) => string} */
export function narrate(search, step) {
  const { title, recording, scene } = search;
  const result = search.resultAt(step);
  if (result) return conclude(search, result);
  if (search.status === "failed" && step >= search.length) {
    return search.length ? `${title} was cut short after ${plural(search.length, "expansion")}, with no answer.` : `${title} did not run.`;
  }
  if (search.length === 0) return `${title} is waiting for the server…`;
  if (search.outran(step)) return `The recording is full after ${plural(search.length, "expansion")}. ${title} is going on to the answer…`;
  if (step === 0) return `${title} begins with only the start on its frontier.`;

  const { point, heading, run, cost, estimate, discovered } = recording.expansion(step);
  const reason = {
    ALGORITHM_A_STAR: `cost ${formatCost(cost)} plus estimate ${formatCost(estimate)} is the lowest on the frontier`,
    ALGORITHM_DIJKSTRA: `cost ${formatCost(cost)} is the lowest on the frontier`,
    ALGORITHM_BFS: `it has waited longest, at cost ${formatCost(cost)}`,
  }[search.algorithm];
  const facing = recording.hasHeadings && heading ? ` heading ${formatHeading(scene.board, heading)}${formatRun(run)}` : "";
  const gain = discovered ? `It finds a better way to ${plural(discovered, recording.anyAngle ? "point" : "neighbour")}.` : "It finds nothing new.";
  return `${title} expands ${formatCell(point)}${facing}: ${reason}. ${gain}`;
}

/** @type {(run: number) => string} */
const formatRun = (run) => (run ? `, run\u00a0${run}` : "");

/** @type {(search: Search, result: Result) => string} */
function conclude(search, result) {
  const { title, scene, length } = search;
  const { expanded } = result.stats;
  const shown = length < expanded ? ` Only the first ${formatCount(length)} are shown.` : "";
  const [stride, bend] = isAnyAngle(scene.rules) ? ["straight line", "bend"] : ["move", "turn"];
  const path = result.cost === undefined ? "" : `, in ${plural(result.steps, stride)} with ${plural(result.turns, bend)}`;
  const smoothed = result.path.length && result.points.length ? ` Smoothing makes that ${plural(result.points.length - 1, "straight line")}.` : "";
  return `${title} is done after ${plural(expanded, "expansion")}.${COUNTING[stateNoun(scene.rules)]}${shown}\n`
    + `${verdict(result)}${path}.${smoothed}${lastTurn(search, result)}`;
}

/**
 * Accounts for the turn to the goal's heading, which is in the result but in no state's cost.
 * @type {(search: Search, result: Result) => string}
 */
function lastTurn({ recording, scene: { board, query } }, { path, cost, partial }) {
  const end = path.at(-1);
  if (!query.goalHeading || !recording.hasHeadings || !end || cost === undefined || partial) return "";
  const wanted = path.slice(0, -1).map(keyOf).join(" ");
  const arrival = recording.statesAt(end, Infinity).find(({ parentStep }) => recording.routeTo(parentStep).map(keyOf).join(" ") === wanted);
  const facing = formatHeading(board, query.goalHeading);
  if (!arrival) return ` That includes any last turn, to face ${facing}.`;
  const price = cost - arrival.cost;
  return price > cost * 1e-9 ? ` It arrives for ${formatCost(arrival.cost)}, and the last turn, to face ${facing}, adds ${formatCost(price)}.` : "";
}

/** @type {(search: Search, cell: Cell, step: number) => HTMLElement[]} */
export function stateTable(search, cell, step) {
  const { title, recording } = search;
  const states = recording.statesAt(cell, step);
  const notes = [];
  if (search.outran(step)) {
    notes.push(`${states.length ? "As of" : "Unknown: not among"} the first ${plural(step, "step")}, which are all that were recorded.`);
  } else if (states.length === 0) {
    if (recording.anyAngle) notes.push("No line has reached this cell's top left corner.");
    else notes.push(`Not reached by ${title}${search.resultAt(step) ? "" : " so far"}.`);
  }
  const estimates = search.algorithm === "ALGORITHM_A_STAR";
  if (estimates && states.some(({ estimate }) => estimate === undefined)) notes.push("– The server sends an estimate only for what it expands.");
  const result = search.resultAt(step);
  const end = result?.path.at(-1);
  if (result && end && keyOf(end) === keyOf(cell)) notes.push(lastTurn(search, result).trim());

  const headings = [`${title} arrives`, "Cost", ...(estimates ? ["Estimate"] : []), "Expanded"];
  const table = make("table", {},
    make("tr", {}, ...headings.map((text) => make("th", {}, text))),
    ...states.map((state) => make("tr", {},
      make("td", {}, formatArrival(search, state), make("small", {}, formatParent(search, state))),
      make("td", {}, formatCost(state.cost)),
      ...(estimates ? [make("td", {}, state.estimate === undefined ? "–" : formatCost(state.estimate))] : []),
      make("td", {}, state.expandedAt ? `step ${formatCount(state.expandedAt)}` : "waiting"),
    )),
  );
  return [...(states.length ? [table] : []), ...notes.filter(Boolean).map((note) => make("p", {}, note))];
}

/** @type {(search: Search, state: State) => string} */
function formatArrival({ scene }, { point, heading, byLink, run, parentStep }) {
  if (parentStep === 0) return "at the start";
  if (heading) return formatHeading(scene.board, heading) + formatRun(run);
  return byLink ? "by a link" : `at ${formatCell(point)}`;
}

/** @type {(search: Search, state: State) => string} */
function formatParent({ recording, scene }, { parentStep }) {
  if (parentStep === 0) return "";
  /** @type {Arrival} */
  const { point, heading } = recording.expansion(parentStep);
  return `from ${formatCell(point)}${recording.hasHeadings && heading ? `\u00a0${arrow(scene.board, heading)}` : ""}`;
}
