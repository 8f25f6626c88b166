// Fingers on a page that was opened with PHONE. A point is [x, y] in the window.

import { browserName } from "./browser.js";

const STEPS = 6;

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true };

export const tap = (page, point) => touch(page, [[point]]);
export const swipe = (page, from, to) => touch(page, [line(from, to)]);

/** Moves two fingers either side of a point, from one distance apart to another. */
export function pinch(page, [x, y], fromGap, toGap) {
  return touch(page, [-0.5, 0.5].map((side) => line([x + side * fromGap, y], [x + side * toGap, y])));
}

const line = (from, to) => Array.from({ length: STEPS + 1 }, (_, step) => from.map((start, axis) => start + ((to[axis] - start) * step) / STEPS));

/** Puts a finger down on each track, moves them along together, and lifts them. Playwright itself can only tap. */
export const touch = { chromium: touchByDevTools, firefox: touchByBiDi }[browserName];

async function touchByDevTools(page, tracks) {
  const session = await page.context().newCDPSession(page);
  for (const step of tracks[0].keys()) {
    const touchPoints = tracks.map((track, id) => ({ id, x: track[step][0], y: track[step][1] }));
    await session.send("Input.dispatchTouchEvent", { type: step === 0 ? "touchStart" : "touchMove", touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await session.detach();
}

async function touchByBiDi(page, tracks) {
  const session = page._connection.toImpl(page).delegate._session; // there is no public way to it
  const actions = tracks.map((track, finger) => {
    const [first, ...rest] = track.map(([x, y]) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) }));
    return {
      type: "pointer",
      id: `finger ${finger}`,
      parameters: { pointerType: "touch" },
      actions: [first, { type: "pointerDown", button: 0 }, ...rest, { type: "pointerUp", button: 0 }],
    };
  });
  await session.send("input.performActions", { context: session.sessionId, actions });
}
