import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startServer } from "./rig.js";

test("the manual's curl commands print what it says", async () => {
  const { url } = await startServer();
  const manual = readFileSync(new URL("../../../../../docs/playground.md", import.meta.url), "utf8");
  const examples = [...manual.matchAll(/```sh\n([^`]*curl -s[^`]*)\n# (.*)…\n```/g)];
  assert.equal(examples.length, 3);
  for (const [, command, beginning] of examples) {
    const output = execFileSync("sh", ["-c", command.replace("http://localhost:8080/", url)], { encoding: "utf8" });
    // The JSON encoder varies its spaces from build to build.
    assert.ok(output.replaceAll(" ", "").startsWith(beginning.replaceAll(" ", "")), output);
  }
});
