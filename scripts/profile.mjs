// Prints where the processor time goes when files are verified one after the other: node scripts/profile.mjs FILE...
// All runs on one thread, so a busy machine changes the times little, and the counts and sizes not at all.
import { resolve } from "node:path";
import { require } from "tsx/cjs/api";
import { inRoot } from "./bench-process.mjs";

const { Dependencies } = require("../server/src/trees/dependencies.ts", import.meta.url);
const { verifyMember } = require("../server/src/engine/verify.ts", import.meta.url);
const { adviser } = require("../server/src/explain/lacks.ts", import.meta.url);
const { readSource } = require("../server/src/host/files.ts", import.meta.url);
const { languageOf } = require("../server/src/languages/index.ts", import.meta.url);
const { loadEmbedded } = require("../server/src/service/solvers/embedded.ts", import.meta.url);

const phases = new Map();
let [accounted, sent] = [0, 0];

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Charges the work to a phase, less what the phases inside it have taken. */
function timed(nameOf, work) {
  const [started, before] = [cpuMs(), accounted];
  const result = work();
  const ms = cpuMs() - started - (accounted - before);
  const phase = phases.get(nameOf(result)) ?? { ms: 0, count: 0 };
  phases.set(nameOf(result), { ms: phase.ms + ms, count: phase.count + 1 });
  accounted += ms;
  return result;
}

/** The budget tells what a query is for. */
function queryName(commands, output) {
  const budget = /limit (\d+)\)\(check-sat/.exec(commands)?.[1];
  if (!budget) return "commands with no query";
  const answer = /^unsat/m.test(output) ? "proved" : /^sat|incomplete/m.test(output) ? "not proved" : "out of budget";
  return `queries of ${budget} units, ${answer}`;
}

const embedded = loadEmbedded(inRoot("dist/z3"));
const solver = {
  identity: embedded.identity,
  open() {
    const context = embedded.open();
    return {
      run(commands) {
        sent += commands.length;
        return timed(
          (output) => queryName(commands, output),
          () => context.run(commands),
        );
      },
      close: () => context.close(),
    };
  },
};

for (const path of process.argv.slice(2).map((name) => resolve(name))) {
  const [language, { text, problem }] = [languageOf(path), readSource(path)];
  if (!language || problem) {
    console.error(`${path}: ${problem ?? "its extension names no language"}`);
    process.exit(2);
  }
  const document = await language.open(path, { root: inRoot(""), read: readSource });
  const { program, members } = timed(
    () => "front end",
    () => document.analyze(text),
  );
  document.dispose();
  const dependencies = new Dependencies(program);
  for (const { name } of members.filter(({ valid }) => valid)) {
    timed(
      () => "engine",
      () =>
        verifyMember(dependencies.slice(dependencies.declaration(name)), name, { solver, printer: language.printer, adviser }),
    );
  }
}
for (const [name, { ms, count }] of [...phases].sort(([, a], [, b]) => b.ms - a.ms)) {
  const share = `${((100 * ms) / accounted).toFixed(0)}%`;
  console.log(`${ms.toFixed(0).padStart(7)} ms ${share.padStart(4)} ${String(count).padStart(6)}x  ${name}`);
}
console.log(`${accounted.toFixed(0).padStart(7)} ms in all, and ${(sent / 1000).toFixed(0)} kB of SMT-LIB`);
