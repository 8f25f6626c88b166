// Turns a canvas's mouse, pen and touch events into hovering, drags and pinches.

/** @import { Point } from "./geometry.js" */

/**
 * @typedef {object} Drag
 * @property {(at: Point, by: Point) => void} move to a place on the canvas, by a distance in the window
 * @property {() => void} [finish]
 * @property {() => void} [abandon] a second finger or the browser has taken over
 *
 * @typedef {object} Listener
 * @property {(at: Point, event: PointerEvent) => Drag} begin
 * @property {(at: Point | undefined) => void} hover
 * @property {(factor: number, about: Point, by: Point) => void} zoom
 */

const LINE_PIXELS = 33;

/** @type {(a: Point, b: Point) => Point} */
const minus = (a, b) => ({ x: a.x - b.x, y: a.y - b.y });

/** @type {(points: Point[]) => {middle: Point, spread: number}} */
const pinchOf = ([a, b]) => ({ middle: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }, spread: Math.hypot(a.x - b.x, a.y - b.y) || 1 });

/** @type {(canvas: HTMLCanvasElement, listener: Listener) => void} */
export function watchPointers(canvas, listener) {
  /** @type {Map<number, Point>} where in the window each pressed pointer is */
  const pressed = new Map();
  /** @type {Drag | undefined} */
  let drag;
  const inWindow = (/** @type {MouseEvent} */ event) => ({ x: event.clientX, y: event.clientY });
  const onCanvas = (/** @type {Point} */ point) => minus(point, canvas.getBoundingClientRect());
  const end = (/** @type {"finish" | "abandon"} */ how) => {
    drag?.[how]?.();
    drag = undefined;
  };

  // A second finger need not land on this canvas.
  document.addEventListener("pointerdown", (event) => event.isPrimary || end("abandon"));
  canvas.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pressed.clear();
    if (event.pointerType !== "touch") canvas.setPointerCapture(event.pointerId); // a touch is captured already
    pressed.set(event.pointerId, inWindow(event));
    if (event.isPrimary) drag = listener.begin(onCanvas(inWindow(event)), event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [now, before] = [inWindow(event), pressed.get(event.pointerId)];
    if (before) {
      const was = pressed.size > 1 && pinchOf([...pressed.values()]);
      pressed.set(event.pointerId, now);
      drag?.move(onCanvas(now), minus(now, before));
      if (was) {
        const { middle, spread } = pinchOf([...pressed.values()]);
        listener.zoom(spread / was.spread, onCanvas(was.middle), minus(middle, was.middle));
      }
    }
    if (event.pointerType !== "touch") listener.hover(onCanvas(now));
  });
  canvas.addEventListener("pointerup", (event) => pressed.delete(event.pointerId) && end("finish"));
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId) && end("abandon"));
  canvas.addEventListener("pointerleave", () => listener.hover(undefined));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS);
    listener.zoom(Math.exp(-pixels / 400), onCanvas(inWindow(event)), { x: 0, y: 0 });
    listener.hover(onCanvas(inWindow(event)));
  }, { passive: false });
}
