// An example of each further thing that the service can do.

import { drawn, generated, tabulate } from "./sketch.js";

/** @import { Example } from "./examples.js" */

const OCTILE = { moveSet: "MOVE_SET_OCTILE" };

const COUNTRY = `
......33.....##...
.....333.....#....
..#..33......#..G.
..##....##...#....
...#....##..333...
........#..33333..
....S...#..3333...
........#...33....
.33.....##........
.333.....#...##...
..33.........##...
......##..........
......##.....33...`;

const GLOBE = `
..........##..........
.###......##.....##...
.####.....##....####..
..###.....##....####..
...#......##.....##...
...#..S...##..........
..###.....##...G..#...
..####....##......##..
..###.....##.....###..
...#......##......#...
..........##..........
..........##..........`;

const FLOORS = `
.........#.........
.S..#....#..#####..
....#....#......#..
....#....#......#..
.####....#..##..#..
.........#...#..#..
.........#...#.....
..####...#...######
.....#...#.........
.....#...#.......G.
.....#...#.........`;

const AISLES = `
v<<<.<<<.<<<.<<<<
v###v###^###v###^
v###v###^###v###^
v###G###^###v###^
v###v###^###v###^
v###S###^###v###^
v###v###^###v###^
>>>>.>>>.>>>.>>>^`;

const DOORS = `
............#...............
............#...............
............#...............
...S........................
............#...........G...
............#...............
............#.....####......
............#.....####......
............#.....####......
............#...............
............................
............................
............................
............................
............#...............
............#...............`;

const ROCKS = `
..............................
....................###.......
.......####.........###....G..
.......####.........###.......
.......####...##..............
.......####...##..............
..............##....######....
..............##....######....
...###........##..............
...###........##..............
...###...###..........##......
.........###..........##......
.........###....###...##......
.........###....###...........
..S.............###...........
..............................`;

/** @type {(row: number, col: number) => number} */
function hills(row, col) {
  const hill = (/** @type {number[]} */ [atRow, atCol, height, spread]) => height * Math.exp(-((row - atRow) ** 2 + (col - atCol) ** 2) / spread);
  return Math.round([[7, 11, 9, 26], [17, 22, 10, 30], [3, 26, 5, 16]].map(hill).reduce((a, b) => a + b));
}

/** @type {(row: number, col: number) => boolean} */
const isBuilding = (row, col) => row % 9 >= 3 && row % 9 <= 7 && col % 12 >= 3 && col % 12 <= 9 && (Math.floor(row / 9) * 5 + Math.floor(col / 12)) % 4 !== 3;

/** @type {Example[]} */
export const MORE_EXAMPLES = [
  {
    name: "Crowd",
    title: "Three hundred units, live",
    paragraphs: [
      "Each unit walks to G, then turns green and goes to some other cell, then comes back. The bluer a street, the more paths use it.",
      "Build a wall across a street, or drag G. All the units get new paths from one call to the server. Any that are cut off turn orange and wait.",
    ],
    request: () => ({ grid: generated(49, 38, isBuilding), query: { goal: { row: 23, col: 18 } }, rules: OCTILE, view: "crowd" }),
  },
  {
    name: "Movement range",
    title: "How far can it go this turn?",
    paragraphs: [
      "One call gives the cost of every cell that S can reach for 6 or less. The hatched forest costs 3 a step, so the range is shorter there.",
      "Point at a cell to see the way to it. Drag S, or change Max cost.",
    ],
    request() {
      const { grid, query } = drawn(COUNTRY, { layout: "LAYOUT_HEX_ODD_ROWS" });
      return { grid, query: { ...query, maxCost: 6 }, view: "range" };
    },
  },
  {
    name: "Flow field",
    title: "Every cell knows the way",
    paragraphs: [
      "One search outwards from G gives every cell its first move. Any number of units can follow the arrows, with no search of their own.",
      "Point at a cell to follow them. Draw a wall, and watch them turn.",
    ],
    request: () => ({ ...drawn(ROCKS), rules: OCTILE, view: "flow" }),
  },
  {
    name: "Hexes",
    title: "Six neighbours, all as near",
    paragraphs: [
      "A hex keeps its row and column, and every other row is shifted by half a cell. There are no diagonals, and so no corners to cut.",
      "Under World, any board can be turned into hexes.",
    ],
    request: () => drawn(COUNTRY, { layout: "LAYOUT_HEX_ODD_ROWS" }),
  },
  {
    name: "Wrap-around",
    title: "The long way is the short way",
    paragraphs: [
      "The dashed edges are joined, as on a map of the world. The wall runs from pole to pole, so the path leaves on the left and comes in on the right.",
      "Under World, stop the wrapping or join the top and bottom too.",
    ],
    request: () => ({ ...drawn(GLOBE, { wrapCols: true }), rules: OCTILE }),
  },
  {
    name: "Links",
    title: "Stairs between two floors",
    paragraphs: [
      "Two floors lie side by side, with a wall between. Each green arc is a one-way link: stairs that cost 3, and a slow lift that costs 20.",
      "Choose Link among the tools under More, and drag from one cell to another. Erase either end to remove one.",
    ],
    request: () => drawn(FLOORS, {
      links: [{ from: { row: 9, col: 7 }, to: { row: 3, col: 14 }, cost: 3 }, { from: { row: 1, col: 7 }, to: { row: 1, col: 18 }, cost: 20 }],
    }),
  },
  {
    name: "One-way",
    title: "One-way aisles",
    paragraphs: [
      "A cell with an arrow can be left only that way. G is two cells from S, but against the traffic, so the path goes round the racks.",
      "Choose One-way among the tools under More, pick a direction, and paint the aisle to turn it round.",
    ],
    request: () => ({
      ...drawn(AISLES, {}, { ">": 255, "<": 254, "^": 253, v: 252 }),
      rules: { terrain: [[255, 0, 1], [254, 0, -1], [253, -1, 0], [252, 1, 0]].map(([value, dRow, dCol]) => ({ value, weight: 1, exits: [{ dRow, dCol }] })) },
    }),
  },
  {
    name: "Heights",
    title: "Over the hill, or round it?",
    paragraphs: [
      "Greener ground is higher. Each unit of rise costs 3 more, and no move may rise by more than 1, so the path looks for the pass.",
      "Reshape the hills with Raise and Lower, among the tools under More. The prices are under World.",
    ],
    request: () => ({
      grid: { width: 34, height: 24, heights: tabulate(34, 24, hills) },
      query: { start: { row: 6, col: 2 }, goal: { row: 17, col: 31 } },
      rules: { ...OCTILE, climb: { costUp: 3, maxUp: 1 } },
    }),
  },
  {
    name: "Bodies",
    title: "Too wide for the near door",
    paragraphs: [
      "This agent is a disc of radius 1.4. It does not fit the narrow door, so it takes the wide one, and the shaded band never touches a wall.",
      "Under Limits, set the radius to 0.5, or try a square agent or a margin.",
    ],
    request: () => ({ ...drawn(DOORS), rules: { ...OCTILE, agentRadius: 1.4 } }),
  },
  {
    name: "Run limits",
    title: "Three to five moves between turns",
    paragraphs: [
      "This cart must go at least 3 cells before it turns, and must turn after 5. So the search keeps a cost for each heading and each length of run.",
      "Point at a cell to see them all. The limits are under Limits.",
    ],
    request: () => ({ ...drawn(ROCKS), rules: { turns: { minRun: 3, maxRun: 5 } } }),
  },
  {
    name: "Any angle",
    title: "The shortest line of all",
    paragraphs: [
      "With no moves to keep to, the shortest line is like a taut string, and bends only at the corners of walls. So the search hops between corners that can see each other.",
      "Choose octile moves to see what eight directions cost.",
    ],
    request: () => ({ ...drawn(ROCKS), rules: { moveSet: "MOVE_SET_ANY_ANGLE" } }),
  },
  {
    name: "Smoothing",
    title: "Straightening a path afterwards",
    paragraphs: [
      "The thin line is the cheapest path of octile moves. The thick one skips every cell that it can without touching a wall or costing more.",
      "Unlike an any-angle line, it works on terrain. Paint some across it.",
    ],
    request: () => ({ ...drawn(ROCKS), rules: OCTILE, options: { smooth: true } }),
  },
];
