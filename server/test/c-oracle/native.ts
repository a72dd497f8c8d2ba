// Compiles many programs at once with gcc's sanitizers, and runs them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Driver, type Input, wordsOf } from "./generator/drivers";
import type { Program } from "./generator/programs";
import { forGcc } from "./generator/text";

const FLAGS = [
  ...["-std=gnu11", "-O0", "-w", "-fsigned-char", "-fno-pie", "-no-pie", `-I${__dirname}`],
  ...["-fsanitize=address,undefined", "-fno-sanitize=alignment,pointer-overflow", "-fsanitize-undefined-trap-on-error"],
];

/** `observed` is empty unless the run came to the claim. `member` counts the program's drivers. */
export type Run = { readonly input: Input } & (
  | { readonly kind: "ok"; readonly observed: readonly bigint[] }
  | { readonly kind: "wrong"; readonly member: number; readonly why: string }
);

export interface Job {
  readonly driver: Driver;
  readonly inputs: readonly Input[];
}

function execute(command: string, args: readonly string[], input?: string): string {
  const { status, stdout, stderr, error } = spawnSync(command, args, { input, encoding: "utf8", maxBuffer: 2 ** 28 });
  assert.equal(status, 0, `${command} failed: ${error?.message ?? stderr.slice(0, 4000)}`);
  return stdout;
}

export class Native {
  private readonly folder = mkdtempSync(join(tmpdir(), "krait-c-oracle-"));
  private readonly harness = join(this.folder, "harness.o");
  private readonly executable = join(this.folder, "programs");
  private drivers: readonly Driver[] = [];

  constructor() {
    execute("gcc", ["-O1", "-c", join(__dirname, "harness.c"), "-o", this.harness]);
  }

  /** They take the place of those that were compiled before. */
  compile(programs: readonly Program[]): void {
    this.drivers = programs.flatMap(({ drivers }) => drivers);
    const names = programs.flatMap(({ drivers, number }) => drivers.map(({ name }) => `drive_${name}_${number}`));
    const source = join(this.folder, "programs.c");
    const parts = programs.map(({ text, number }) => forGcc(text, number));
    writeFileSync(source, ['#include "harness.h"', ...parts, `void (*const drivers[])(void) = {${names.join()}};\n`].join("\n"));
    execute("gcc", [...FLAGS, source, this.harness, "-o", this.executable]);
  }

  /** For each job, its runs up to the first that goes wrong. */
  run(jobs: readonly Job[]): Run[][] {
    const request = jobs.map(({ driver, inputs }) => {
      const words = inputs.map((each) => wordsOf(driver, each).map((word) => BigInt.asIntN(64, word)));
      return `${this.drivers.indexOf(driver)} ${inputs.length} ${words[0].length} ${words.flat().join(" ")}\n`;
    });
    const answers = execute(this.executable, [], request.join("")).split("end\n");
    return jobs.map(({ inputs }, job) =>
      answers[job]
        .trimEnd()
        .split("\n")
        .map((line, i): Run => {
          const [kind, ...rest] = line.split(" ");
          return kind === "ok"
            ? { input: inputs[i], kind, observed: rest.map(BigInt) }
            : { input: inputs[i], kind: "wrong", member: Number(rest[0]), why: rest[1] };
        }),
    );
  }

  dispose(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
