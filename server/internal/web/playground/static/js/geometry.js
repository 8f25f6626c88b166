// Where cells lie, on squares and on hexes. Points are in units of the distance between neighbours.

/**
 * @typedef {{row: number, col: number}} Cell
 * @typedef {{dRow: number, dCol: number}} Offset
 * @typedef {{x: number, y: number}} Point
 * @typedef {keyof typeof LAYOUTS} Layout
 * @typedef {{width: number, height: number, layout: Layout, wrapRows: boolean, wrapCols: boolean}} Shape
 */

/** Which lines of hexes are shifted by half a cell: rows or columns, and odd (1) or even (0). */
export const LAYOUTS = {
  LAYOUT_SQUARE: undefined,
  LAYOUT_HEX_ODD_ROWS: { rows: true, parity: 1 },
  LAYOUT_HEX_EVEN_ROWS: { rows: true, parity: 0 },
  LAYOUT_HEX_ODD_COLS: { rows: false, parity: 1 },
  LAYOUT_HEX_EVEN_COLS: { rows: false, parity: 0 },
};

const HEX_PITCH = Math.sqrt(3) / 2;
const HEX_RADIUS = 1 / Math.sqrt(3);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(shape: Shape) => boolean} */
export const isHex = ({ layout }) => layout !== "LAYOUT_SQUARE";

/** @type {(shape: {width: number}, cell: Cell) => number} */
export const indexOf = ({ width }, { row, col }) => row * width + col;

/** @type {(shape: {width: number}, index: number) => Cell} */
export const cellAt = ({ width }, index) => ({ row: Math.floor(index / width), col: index % width });

/** @type {(shape: Shape, cell: Cell) => boolean} */
export const contains = ({ width, height }, { row, col }) => row >= 0 && row < height && col >= 0 && col < width;

/** @type {(shape: Shape, cell: Cell) => Cell} */
export const nearestOn = ({ width, height }, { row, col }) => ({ row: clamp(row, 0, height - 1), col: clamp(col, 0, width - 1) });

/** @type {(a: Cell, b: Cell) => boolean} */
export const sameCell = (a, b) => a.row === b.row && a.col === b.col;

/** @type {(a: Offset, b: Offset) => boolean} */
export const sameOffset = (a, b) => a.dRow === b.dRow && a.dCol === b.dCol;

/** @type {(cell: Cell) => string} */
export const keyOf = ({ row, col }) => `${row},${col}`;

/** @type {(line: number, parity: number) => number} */
const shiftOf = (line, parity) => ((line & 1) === parity ? 0.5 : 0);

/** @type {(shape: Shape, cell: Cell) => Point} */
export function centreOf({ layout }, { row, col }) {
  const hex = LAYOUTS[layout];
  if (!hex) return { x: col + 0.5, y: row + 0.5 };
  if (hex.rows) return { x: col + 0.5 + shiftOf(row, hex.parity), y: HEX_RADIUS + row * HEX_PITCH };
  return { x: HEX_RADIUS + col * HEX_PITCH, y: row + 0.5 + shiftOf(col, hex.parity) };
}

/**
 * The board's lower right corner.
 * @type {(shape: Shape) => Point}
 */
export function extentOf({ width, height, layout }) {
  const hex = LAYOUTS[layout];
  if (!hex) return { x: width, y: height };
  const across = (/** @type {number} */ lines) => 2 * HEX_RADIUS + (lines - 1) * HEX_PITCH;
  return hex.rows ? { x: width + 0.5, y: across(height) } : { x: across(width), y: height + 0.5 };
}

/**
 * The cell that holds a point, which may be off the board.
 * @type {(shape: Shape, point: Point) => Cell}
 */
export function cellUnder(shape, { x, y }) {
  const hex = LAYOUTS[shape.layout];
  if (!hex) return { row: Math.floor(y), col: Math.floor(x) };
  const [along, across] = hex.rows ? [x, y] : [y, x];
  const before = Math.floor((across - HEX_RADIUS) / HEX_PITCH);
  const [a, b] = [before, before + 1].map((line) => {
    const place = Math.floor(along - shiftOf(line, hex.parity));
    const cell = hex.rows ? { row: line, col: place } : { row: place, col: line };
    const centre = centreOf(shape, cell);
    return { cell, distance: Math.hypot(centre.x - x, centre.y - y) };
  });
  return a.distance <= b.distance ? a.cell : b.cell;
}

/**
 * A cell's corners, from its centre.
 * @type {(shape: Shape) => Point[]}
 */
export function cornersOf({ layout }) {
  const hex = LAYOUTS[layout];
  const [count, radius, first] = hex ? [6, HEX_RADIUS, hex.rows ? 0.5 : 0] : [4, Math.SQRT1_2, 0.5];
  return Array.from({ length: count }, (_, i) => {
    const angle = ((i + first) * 2 * Math.PI) / count;
    return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
  });
}

/**
 * How far an offset goes. On hexes, offsets are axial.
 * @type {(shape: Shape, offset: Offset) => Point}
 */
export function vectorOf({ layout }, { dRow, dCol }) {
  const hex = LAYOUTS[layout];
  if (!hex) return { x: dCol, y: dRow };
  return hex.rows ? { x: dCol + dRow / 2, y: dRow * HEX_PITCH } : { x: dCol * HEX_PITCH, y: dRow + dCol / 2 };
}

/** @type {(shape: Shape, offset: Offset) => number} */
export function lengthOf(shape, { dRow, dCol }) {
  return Math.sqrt(dRow * dRow + dCol * dCol + (isHex(shape) ? dRow * dCol : 0));
}

/**
 * Clockwise from the right, in radians.
 * @type {(shape: Shape, offset: Offset) => number}
 */
export function angleOf(shape, offset) {
  const { x, y } = vectorOf(shape, offset);
  return Math.atan2(y, x);
}

/**
 * Where a move leads, or with a sign of -1, where it came from.
 * @type {(shape: Shape, cell: Cell, offset: Offset, sign: number) => Cell}
 */
export function moved(shape, cell, offset, sign) {
  const [from, by] = [centreOf(shape, cell), vectorOf(shape, offset)];
  const { row, col } = cellUnder(shape, { x: from.x + sign * by.x, y: from.y + sign * by.y });
  return { row: shape.wrapRows ? (row + shape.height) % shape.height : row, col: shape.wrapCols ? (col + shape.width) % shape.width : col };
}

/**
 * A cell as seen from another the short way round, which on a wrapped board may be past the edge.
 * @type {(shape: Shape, from: Cell, to: Cell) => Cell}
 */
export function unwrapped({ width, height, wrapRows, wrapCols }, from, to) {
  return {
    row: wrapRows ? to.row - height * Math.round((to.row - from.row) / height) : to.row,
    col: wrapCols ? to.col - width * Math.round((to.col - from.col) / width) : to.col,
  };
}
