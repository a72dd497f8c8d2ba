// Prints how time and memory grow with the size of generated programs.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measure } from "./bench-process.mjs";
import { FORTY_IFS, HARD, SCALING, TRIVIAL } from "./bench-programs.mjs";

const RUNS = 3;
const show = ({ seconds, cpu, megabytes }) =>
  `${seconds.toFixed(2)} s (${cpu.toFixed(2)} of processor), ${megabytes.toFixed(0)} MB`;

export function benchScaling() {
  const folder = mkdtempSync(join(tmpdir(), "krait-bench-"));
  const run = (text, status) => {
    const file = join(folder, "generated.vpr");
    writeFileSync(file, text);
    return measure(file, RUNS, status);
  };
  try {
    const start = run(TRIVIAL);
    console.log(`generated programs, from process start to exit (medians of ${RUNS} runs)`);
    console.log(`  ${"one assertion".padEnd(38)} ${show(start)}`);
    for (const [what, { size, program }] of Object.entries(SCALING)) {
      const [small, large] = [run(program(size)), run(program(10 * size))];
      const growth = (key, less = 0) => `${((large[key] - less) / (small[key] - less)).toFixed(1)}x`;
      console.log(`  ${`${size} to ${10 * size} ${what}`.padEnd(38)} ${show(small)} to ${show(large)}`);
      console.log(
        `    ${growth("seconds")} the time (${growth("seconds", start.seconds)} less start-up), ` +
          `${growth("cpu")} the processor time (${growth("cpu", start.cpu)}), ${growth("megabytes")} the memory`,
      );
    }
    console.log(`  ${"forty ifs that write to the heap".padEnd(38)} ${show(run(FORTY_IFS))}`);
    for (const [what, { text, status }] of Object.entries(HARD)) console.log(`  ${what.padEnd(38)} ${show(run(text, status))}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
