// Prints the cold time and the peak memory of `krait verify`, for the examples or for the files given.
// With no files it also times generated programs, the language server and the fixes.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { dirname, relative, resolve } from "node:path";
import { benchEditor } from "./bench-editor.mjs";
import { benchFixes } from "./bench-fixes.mjs";
import { inRoot, measure } from "./bench-process.mjs";
import { benchSave } from "./bench-save.mjs";
import { benchScaling } from "./bench-scaling.mjs";

const RUNS = 7;
const SOLUTIONS = "examples/verifythis-2017";
const examples = [
  "linked-list.vpr",
  "tree-delete-min.vpr",
  "gap-buffer.pvl",
  "coloured-tiles.pvl",
  ...readdirSync(inRoot("examples/qfis")).map((name) => `qfis/${name}`),
  ...readdirSync(inRoot("examples/c")).flatMap((name) => (name.endsWith(".c") ? `c/${name}` : [])),
  ...readdirSync(inRoot(SOLUTIONS))
    .filter((name) => /\.(vpr|pvl)$/.test(name))
    .map((name) => `verifythis-2017/${name}`),
];
const files = process.argv.length > 2 ? process.argv.slice(2) : examples.map((name) => relative(".", inRoot(`examples/${name}`)));
/** One of its postconditions is wrong on purpose. */
const FAILING = inRoot("examples/qfis/tail.qfis");

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model ?? "an unknown processor"}`);
for (const file of files) {
  // The examples in the subfolders are many, so they get one run each unless they are named.
  const runs = process.argv.length > 2 || dirname(resolve(file)) === inRoot("examples") ? RUNS : 1;
  const { seconds, least, most, megabytes } = measure(file, runs, resolve(file) === FAILING ? 1 : 0);
  console.log(file);
  const method = runs === 1 ? "one run" : `median of ${runs} runs, from ${least.toFixed(2)} to ${most.toFixed(2)}`;
  console.log(`  cold time    ${seconds.toFixed(2)} s (${method})`);
  console.log(`  peak memory  ${megabytes.toFixed(0)} MB (largest resident set)`);
}
if (process.argv.length <= 2) {
  benchScaling();
  await benchSave(inRoot("dist/krait.js"));
  await benchEditor(inRoot("dist/krait.js"));
  await benchFixes(inRoot("dist/krait.js"), inRoot("examples"), inRoot("test-fixtures/repair"));
}
