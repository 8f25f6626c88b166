// The worked examples of the first screen.

import { drawn, generated } from "./sketch.js";

/** @import { Cell } from "./geometry.js" */

/**
 * @typedef {{name?: string, title: string, paragraphs: string[], spotlight?: Cell}} Story
 * @typedef {Story & {name: string, request: () => object}} Example its request is as a link holds it
 */

/** @type {Story} */
export const OWN_STORY = {
  title: "Your board",
  paragraphs: [
    "Every edit asks the server again. Paint walls and terrain, drag S and G, or change the rules, then press play to watch the search.",
    "Scroll or pinch to zoom. Close up, each cell shows its cost.",
  ],
};

const MARSH = `
....................................
....................................
....................................
....................................
..........................444.......
..........######.........44444......
...............#........4444444.....
...............#.......44444444.....
...............#......444444444.....
...............#......4444444444....
...............#.....44444444444....
...............#.....44444444444....
....S..........#.....4444444444..G..
...............#.....4444444444.....
...............#......444444444.....
...............#......4444444444....
...............#.......444444444....
...............#.......4444444444...
.........#######........444444444...
........................44444444....
.........................444444.....
..........................4444......
..........................444.......
....................................
....................................
....................................`;

const TRACK = `
S..........
..##.####..
#..#....##.
.#..##.#...
..#..#..##.
.#.#...G...
.....##.#.#
#.#........`;

const CHEAPER_LOSES = `
S....
.###.
..#..
#...#
.##.G`;

const RACE_RULES = { stepCost: 100, turns: { cost: 500 } };

/** @type {Example[]} */
export const EXAMPLES = [
  {
    name: "Marsh",
    title: "How A* finds a way",
    paragraphs: [
      "A* keeps a frontier of cells that it could try next, in orange. It always expands the one whose cost so far, plus an estimate of the rest, is lowest. That cell turns blue.",
      "The estimate knows nothing of walls, so the search fills the dead end first. Each step in the hatched marsh costs four times as much, so the path goes round.",
      "Drag G into the marsh, or draw a wall across the path.",
    ],
    request: () => ({ ...drawn(MARSH), rules: { moveSet: "MOVE_SET_OCTILE" } }),
  },
  {
    name: "Death knight",
    title: "The death knight",
    paragraphs: [
      "This piece has six leaps, shown on the pad. Each costs 1, so breadth-first search finds the fewest by trying everything one leap away, then two, and so on.",
      "It can only ever land on one cell in four. Drag G one cell aside: the server knows from the moves alone that there is no path.",
    ],
    request: () => ({
      grid: { width: 15, height: 13 },
      query: { start: { row: 12, col: 13 }, goal: { row: 2, col: 2 } },
      rules: { moveSet: "MOVE_SET_DEATH_KNIGHT" },
      options: { algorithm: "ALGORITHM_BFS" },
    }),
  },
  {
    name: "Race track",
    title: "The race track",
    paragraphs: [
      "Road costs 100 a cell, and 500 more at each corner. The shortest roads here have 12 steps, but the cheapest goes the long way round to save corners.",
      "What a cell is worth now depends on the heading, so the search keeps a cost for each. Set the turn cost to 0 and watch the road change.",
    ],
    request: () => ({ ...drawn(TRACK), rules: RACE_RULES }),
  },
  {
    name: "Cheaper loses",
    title: "The cheaper arrival loses",
    paragraphs: [
      "Two roads reach the outlined cell. The dashed one arrives heading right, for 2,100. The other arrives heading down, for 2,300.",
      "The way on is down. The cheaper road must pay 500 to turn, so a step later it costs 2,700 against 2,400.",
      "A search that kept one cost for each cell would drop the winner and answer 3,300. Keeping one for each heading finds 3,000.",
    ],
    spotlight: { row: 3, col: 3 },
    request: () => ({ ...drawn(CHEAPER_LOSES), rules: RACE_RULES, options: { algorithm: "ALGORITHM_DIJKSTRA" } }),
  },
  {
    name: "A* vs Dijkstra",
    title: "What an estimate saves",
    paragraphs: [
      "Two searches cross the same 512 × 512 islands, one expansion at a time. Dijkstra spreads evenly in all directions. A* leans towards the goal, and is done sooner.",
      "Both are exact, so their costs agree. Scroll to zoom in on the frontier.",
    ],
    request: () => ({ ...islands(), rules: { moveSet: "MOVE_SET_OCTILE" }, compareWith: "ALGORITHM_DIJKSTRA" }),
  },
];

/** Land where a sum of crossing waves is high, and open water around both ends. */
function islands() {
  const start = { row: 390, col: 70 };
  const goal = { row: 195, col: 450 };
  const waves = Array.from({ length: 14 }, (_, i) => {
    const frequency = 0.035 * 1.17 ** i;
    return { down: frequency * Math.sin(i * 2.4), across: frequency * Math.cos(i * 2.4), phase: i * i, height: 0.88 ** i };
  });
  const grid = generated(512, 512, (row, col) => {
    let level = 0;
    for (const { down, across, phase, height } of waves) level += height * Math.sin(row * down + col * across + phase);
    const nearestEnd = Math.min(Math.hypot(row - start.row, col - start.col), Math.hypot(row - goal.row, col - goal.col));
    return level > 0.55 + Math.max(0, 30 - nearestEnd) / 5;
  });
  return { grid, query: { start, goal } };
}
