// Prints the time from a squiggle to its fix, what it costs to infer the wands of tree-delete-min, and the time to write a whole proof.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Session, uri } from "./bench-editor.mjs";
import { median } from "./bench-process.mjs";

const RUNS = 7;
const GHOST = /^ *(?:fold|unfold|apply) .*\n/gm;
const WANDS = /^( *)(?:package .*\{\n[^]*?^\1\}|apply .*)\n/gm;
/** Fixtures with no proof at all: loops over lists, trees and numbers, measures, inductions and parallel blocks. */
const PROVABLE = [
  "shapes/early-exit.pvl",
  "shapes/parent.vpr",
  "shapes/remove-all.vpr",
  "array-in-a-predicate.vpr",
  "bisection.vpr",
  "induction-with-cases.vpr",
  "par-blocks.pvl",
];
/** Wrong programs, for which no search can succeed. */
const UNPROVABLE = ["false-lemmas.vpr", "no-measure.vpr", "par-race.pvl", "bugs/loop-that-miscounts.vpr"];

export async function benchFixes(krait, examples, fixtures) {
  await benchLightBulb(krait, [
    readFileSync(join(examples, "linked-list.vpr"), "utf8"),
    readFileSync(join(examples, "tree-delete-min.vpr"), "utf8"),
  ]);
  benchWands(krait, join(examples, "tree-delete-min.vpr"));
  benchProofs(krait, fixtures);
}

/** Takes out each ghost statement in turn. The first search also starts its worker. */
async function benchLightBulb(krait, programs) {
  const session = new Session(krait);
  let onSquiggle;
  session.connection.onNotification("textDocument/publishDiagnostics", ({ version, diagnostics }) => {
    const fresh = diagnostics.find(({ message }) => !message.includes("(Stale"));
    if (fresh && version === session.version) onSquiggle?.(fresh);
  });
  const times = [];
  let cases = 0;
  try {
    await session.open(programs[0], "memory");
    for (const program of programs) {
      for (const { 0: line, index } of program.matchAll(GHOST)) {
        await session.until(() => !session.isVerifying);
        // With a variable of its own, the repaired method is never one that the cache knows.
        const body = program.lastIndexOf("\n{\n", index) + "\n{\n".length;
        const text = `${program.slice(0, body)}  var edit${cases}: Int\n${program.slice(body, index)}${program.slice(index + line.length)}`;
        const squiggle = new Promise((resolve) => (onSquiggle = resolve));
        await session.connection.sendNotification("textDocument/didChange", {
          textDocument: { uri, version: ++session.version },
          contentChanges: [{ text }],
        });
        await session.connection.sendNotification("textDocument/didSave", { textDocument: { uri } });
        const diagnostic = await squiggle;
        const started = performance.now();
        const request = { textDocument: { uri }, range: diagnostic.range, context: { diagnostics: [diagnostic] } };
        const actions = await session.connection.sendRequest("textDocument/codeAction", request);
        if (actions.some(({ title }) => title.startsWith("Insert"))) times.push(performance.now() - started);
        cases++;
      }
    }
  } finally {
    await session.close();
  }
  // One that gets no fix counts as taking for ever.
  const typical = median([...times, ...Array(cases - times.length).fill(Infinity)]);
  console.log(`the examples, less one fold, unfold or apply: ${times.length} of ${cases} get a fix`);
  console.log(
    `  squiggle to fix  ${typical.toFixed(0)} ms (median; the first ${times[0]?.toFixed(0)}, the slowest ${Math.max(...times).toFixed(0)})`,
  );
}

/** Both from the start of a new process to its exit, with no cache, and in turns so that they share the machine's moods. */
function benchWands(krait, example) {
  const folder = mkdtempSync(join(tmpdir(), "krait-bench-"));
  const stripped = join(folder, "stripped.vpr");
  const seconds = (...args) => {
    const started = performance.now();
    const { status } = spawnSync(process.execPath, [krait, ...args, "--no-cache"]);
    if (status !== 0) throw new Error(`krait ${args.join(" ")} fails, so its time would mean nothing.`);
    return (performance.now() - started) / 1000;
  };
  try {
    writeFileSync(stripped, readFileSync(example, "utf8").replace(WANDS, ""));
    const runs = Array.from({ length: RUNS }, () => [seconds("verify", example), seconds("fix", stripped)]);
    const [verify, fix] = [0, 1].map((which) => median(runs.map((run) => run[which])));
    console.log("tree-delete-min.vpr, less its package and apply statements");
    console.log(
      `  fix over verify  ${(fix - verify).toFixed(2)} s (${fix.toFixed(2)} against ${verify.toFixed(2)}; medians of ${RUNS} runs)`,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** One run of each file, from the start of a new process to its exit, with no cache. */
export function benchProofs(krait, fixtures) {
  const seconds = (name, expected) => {
    const started = performance.now();
    const { status } = spawnSync(process.execPath, [krait, "fix", join(fixtures, name), "--no-cache"]);
    if (status !== expected) throw new Error(`krait fix ${name} exits with ${status}, so its time would mean nothing.`);
    return (performance.now() - started) / 1000;
  };
  const proofs = PROVABLE.map((name) => seconds(name, 0));
  const failures = UNPROVABLE.map((name) => seconds(name, 1));
  const longest = Math.max(...failures);
  console.log("krait fix on programs with no proof");
  console.log(
    `  whole proof      ${median(proofs).toFixed(2)} s (median of ${proofs.length} files; the slowest ${Math.max(...proofs).toFixed(2)})`,
  );
  console.log(
    `  giving up        ${longest.toFixed(2)} s (the longest of ${failures.length} wrong files, ${UNPROVABLE[failures.indexOf(longest)]})`,
  );
}
