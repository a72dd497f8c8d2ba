// Lets the engine judge what hovers and the panel claim of each program in the given files and folders.
// See docs/testing-soundness.md.
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { require } from "tsx/cjs/api";

const { readSource } = require("../server/src/host/files.ts", import.meta.url);
const { languageOf } = require("../server/src/languages/index.ts", import.meta.url);
const { loadEmbedded } = require("../server/src/service/solvers/embedded.ts", import.meta.url);
const { SolverFailure } = require("../server/src/solver/solver.ts", import.meta.url);
const { judgeFile, newTally } = require("../server/test/claims/oracle.ts", import.meta.url);

const SLOW_SECONDS = 10;

const options = {
  every: { type: "string", default: "1" },
  from: { type: "string", default: "0" },
  states: { type: "string", default: "5" },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length === 0) {
  console.error("Usage: node scripts/check-claims.mjs [--every N] [--from N] [--states N] FILE-OR-FOLDER...");
  process.exit(2);
}
const filesIn = (path) =>
  statSync(path).isDirectory() ? readdirSync(path, { recursive: true }).map((name) => join(path, name)) : [path];
const files = positionals
  .flatMap(filesIn)
  .filter((file) => languageOf(file))
  .sort()
  .slice(Number(values.from))
  .filter((_, index) => index % Number(values.every) === 0);

const host = { root: fileURLToPath(new URL("..", import.meta.url)), read: readSource };
const load = () => loadEmbedded(join(host.root, "dist/z3"));
let solver = load();
const tally = newTally();
for (const [index, file] of files.entries()) {
  if (index > 0 && index % 50 === 0) console.log(`(${index} of ${files.length} files are done)`);
  const { text } = readSource(file);
  const [known, started] = [tally.faults.length, performance.now()];
  if (text === undefined) continue;
  try {
    await judgeFile({ language: languageOf(file), file: resolve(file), text }, host, solver, tally, {
      states: Number(values.states),
    });
  } catch (error) {
    if (!(error instanceof SolverFailure)) throw error;
    // Here no pool watches the solver's memory, and one that has run out of it is of no more use.
    console.log(`(${file} is not judged to its end. ${error.message.slice(0, 80)})`);
    solver = load();
  }
  for (const fault of new Set(tally.faults.slice(known))) console.log(fault);
  const seconds = (performance.now() - started) / 1000;
  if (seconds > SLOW_SECONDS) console.log(`(${file} took ${seconds.toFixed(0)} s)`);
}
const judged = [...tally.judged].map(([kind, count]) => `${count} ${kind}`).join(", ");
console.log(`${files.length} files. Judged: ${judged}; ${tally.undecided} undecided. ${tally.faults.length} faults`);
process.exitCode = tally.faults.length > 0 || tally.judged.size === 0 ? 1 : 0;
