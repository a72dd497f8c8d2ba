// Renders the hovers of every program under the given directories, and the path, states and counterexample of each failure.
// Fails on a crash, or on a name that is Krait's own rather than the program's.
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { require } from "tsx/cjs/api";

const { Dependencies } = require("../server/src/core/dependencies.ts", import.meta.url);
const { inspectMember } = require("../server/src/explain/index.ts", import.meta.url);
const { readSource } = require("../server/src/host/files.ts", import.meta.url);
const { languageOf } = require("../server/src/languages/index.ts", import.meta.url);
const { loadEmbedded } = require("../server/src/service/solvers/embedded.ts", import.meta.url);

const LAST_STEPS = 25;
const NOT_SHOWN = ["file", "id", "object", "code", "macro"];
const INTERNAL = /[\w$']*[#@$][\w$']+|\w+!val!\d+|\b(?:undefined|NaN|filler|Snap)\b|\[object Object/g;
const host = { root: fileURLToPath(new URL("..", import.meta.url)), read: readSource };
const counts = { files: 0, failures: 0, states: 0, confirmed: 0, problems: 0 };

function texts(value) {
  if (typeof value === "string") return [value];
  return Object.entries(value ?? {}).flatMap(([key, part]) => (NOT_SHOWN.includes(key) ? [] : texts(part)));
}

function* answers(inspection) {
  yield inspection.notes();
  const conditions = inspection.conditions();
  yield conditions;
  for (const { id } of conditions.filter(({ outcome }) => outcome === "failed")) {
    const through = { condition: id };
    const flatten = (steps) => steps.flatMap((step) => [step, ...flatten(step.parts)]);
    const { steps, target } = inspection.path(through);
    if (!flatten(steps).some((step) => step.id === target)) throw new Error("a failing path misses its failure");
    const states = flatten(steps)
      .slice(-LAST_STEPS)
      .map((step) => inspection.state(through, step.id));
    const counterexample = inspection.counterexample(id);
    counts.failures++;
    counts.states += states.length;
    counts.confirmed += Number(counterexample?.status === "confirmed");
    yield [steps, states, counterexample];
  }
}

function problemIn(inspection, source) {
  try {
    for (const answer of answers(inspection)) {
      const odd = texts(answer).find((text) => text.match(INTERNAL)?.some((name) => !source.includes(name)));
      if (odd) return `an internal name in "${odd.slice(0, 200)}"`;
    }
    return undefined;
  } catch (error) {
    return error.stack;
  }
}

const directories = process.argv.slice(2);
if (directories.length === 0) {
  console.error("Usage: node scripts/check-traces.mjs DIRECTORY...");
  process.exit(2);
}
const solver = await loadEmbedded(join(host.root, "dist/z3"));
for (const file of directories.flatMap((each) => readdirSync(each, { recursive: true }).map((name) => join(each, name))).sort()) {
  const language = languageOf(file);
  const text = language && readSource(file).text;
  if (text === undefined) continue;
  const document = await language.open(resolve(file), host);
  const { program, members, sources } = document.analyze(text);
  document.dispose();
  counts.files++;
  const dependencies = new Dependencies(program);
  for (const { name } of members.filter(({ valid }) => valid)) {
    const options = { solver, printer: language.printer, lineOf: () => 1, impatient: true };
    const inspection = inspectMember(dependencies.slice(dependencies.declaration(name)), name, options);
    const problem = problemIn(inspection, [...sources.values()].join("\n"));
    if (problem) console.log(`${file}, ${name}: ${problem}`);
    counts.problems += Number(problem !== undefined);
  }
}
const { files, failures, states, confirmed, problems } = counts;
console.log(`${files} files, ${failures} failures (${confirmed} confirmed), ${states} states rendered, ${problems} problems`);
process.exitCode = problems > 0 || files === 0 ? 1 : 0;
