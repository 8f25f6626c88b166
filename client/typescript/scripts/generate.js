// Generates src/gen from the service's protos, with each packed list of numbers declared as bytes.
// The two are the same on the wire, and bytes reach a typed array in one copy.

import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const service = "../../proto/gridpath/v1";
const staged = "build/proto";

for (const stale of [staged, "dist"]) rmSync(stale, { recursive: true, force: true });
cpSync("proto", staged, { recursive: true });
mkdirSync(`${staged}/gridpath/v1`, { recursive: true });
for (const file of readdirSync(service)) {
  const source = readFileSync(`${service}/${file}`, "utf8");
  writeFileSync(`${staged}/gridpath/v1/${file}`, source.replace(/^( +)repeated (double|sint32) /gm, "$1bytes "));
}
execSync(`buf generate ${staged}`, { stdio: "inherit" });
