// Measures how smoothly the 512 × 512 example streams in and plays. Not part of `npm test`.

import { test } from "node:test";
import { expectText, openPage, press, startServer } from "./rig.js";

test("frames of two searches on 512 × 512 cells", async (t) => {
  const page = await openPage(t, (await startServer()).url, { reducedMotion: "no-preference" });
  const devtools = await page.context().newCDPSession(page);
  await press(page, "A* vs Dijkstra");
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const gaps = await page.evaluate(async () => {
    const times = [];
    while (!document.querySelector(".pane:nth-of-type(2) .verdict").textContent) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, i) => time - times[i]).sort((a, b) => a - b);
  });
  const { metrics } = await devtools.send("Performance.getMetrics");
  const cpu = metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  const gap = (share) => gaps[Math.floor(share * (gaps.length - 1))].toFixed(0);
  t.diagnostic(`${await expectText(page, "#counter", /\d/)} steps in ${gaps.length} frames`);
  t.diagnostic(`between frames: median ${gap(0.5)} ms, p95 ${gap(0.95)} ms, longest ${gap(1)} ms`);
  t.diagnostic(`main thread: ${(cpu / gaps.length).toFixed(1)} ms of CPU a frame`);
});
