// Prints the cold time and the peak memory of `krait verify`, for the README's example or for the files given.
// With no files it also times the language server and the fixes.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { benchEditor } from "./bench-editor.mjs";
import { benchFixes } from "./bench-fixes.mjs";

const RUNS = 7;
const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const examples = [
  "linked-list.vpr",
  "gap-buffer.pvl",
  "coloured-tiles.pvl",
  ...readdirSync(inRoot("examples/qfis")).map((name) => `qfis/${name}`),
];
const files = process.argv.length > 2 ? process.argv.slice(2) : examples.map((name) => relative(".", inRoot(`examples/${name}`)));
/** One of its postconditions is wrong on purpose. */
const FAILING = inRoot("examples/qfis/tail.qfis");

/** From the start of a new process to its exit, with no cache. */
function measure(file) {
  const args = ["--require", inRoot("scripts/report-peak.cjs"), inRoot("dist/krait.js"), "verify", "--no-cache", file];
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit", "pipe"],
  });
  if (status !== (resolve(file) === FAILING ? 1 : 0)) {
    console.error(`${output[1]}${file} does not get its verdict, so its time would mean nothing.`);
    process.exit(1);
  }
  return { seconds: (performance.now() - started) / 1000, megabytes: Number(output[3]) / 1024 };
}

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model ?? "an unknown processor"}`);
for (const file of files) {
  const runs = Array.from({ length: RUNS }, () => measure(file));
  const times = runs
    .map((run) => run.seconds)
    .sort((a, b) => a - b)
    .map((seconds) => seconds.toFixed(2));
  console.log(file);
  console.log(`  cold time    ${times[RUNS >> 1]} s (median of ${RUNS} runs, from ${times[0]} to ${times.at(-1)})`);
  console.log(`  peak memory  ${Math.max(...runs.map((run) => run.megabytes)).toFixed(0)} MB (largest resident set)`);
}
if (process.argv.length <= 2) {
  await benchEditor(inRoot("dist/krait.js"));
  await benchFixes(inRoot("dist/krait.js"), inRoot("examples"));
}
