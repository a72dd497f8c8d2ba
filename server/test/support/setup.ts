// What the tests of the pool, the command line and the server share. They need a build, which `npm test` makes first.
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const ROOT = resolve(__dirname, "../../..");
export const KRAIT = join(ROOT, "dist", "krait.js");

/** A folder that is new for each test of the enclosing `describe`. */
export class Scratch {
  path = "";

  constructor() {
    const made: string[] = [];
    beforeEach(() => {
      this.path = realpathSync(mkdtempSync(join(tmpdir(), "krait-test-")));
      made.push(this.path);
    });
    // An `afterEach` here would run before the one that ends the test's server, which may still be writing its cache.
    after(() => Promise.all(made.map((path) => rm(path, { recursive: true, force: true, maxRetries: 3 }))));
  }

  /** Keeps the user's own settings and cache out of a child process. */
  get environment(): NodeJS.ProcessEnv {
    return { PATH: process.env.PATH, KRAIT_CACHE_DIR: join(this.path, "cache") };
  }

  write(name: string, content: string | Buffer): string {
    const path = join(this.path, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /**
   * A program that passes for Z3 until the first query, at which it notes its process id, and then hangs, dies, or runs out
   * of memory. With `once` that happens only to the first query in the folder, and all others are proved.
   */
  fakeSolver(behaviour: "hang" | "die" | "exhaust", once = false): string {
    const path = this.write(
      "solver.cjs",
      `#!${process.execPath}
      if (process.argv.includes("--version")) return console.log("Z3 version 0.0");
      require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
        if (line.includes("(check-sat")) {
          const spared = ${String(once)} && require("node:fs").existsSync(__dirname + "/queried");
          require("node:fs").appendFileSync(__dirname + "/queried", process.pid + "\\n");
          if (spared) return require("node:fs").writeSync(1, "unsat\\n");
          if (${behaviour === "exhaust"}) require("node:fs").writeSync(2, '(error "out of memory")\\n');
          if (${behaviour === "hang"}) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300000);
          process.exit(3);
        }
        for (const [, text] of line.matchAll(/\\(echo "(.*?)"\\)/g)) require("node:fs").writeSync(1, text + "\\n");
      });`,
    );
    chmodSync(path, 0o755);
    return path;
  }

  /** Waits until a fake solver has had a query, and returns the process id of the latest. */
  async queriedSolver(): Promise<number> {
    const path = join(this.path, "queried");
    await until(() => existsSync(path) && readFileSync(path, "utf8").includes("\n"));
    return Number(readFileSync(path, "utf8").trim().split("\n").at(-1));
  }
}

/** A method that no engine can decide without its solver. */
export const NEEDS_SOLVER = "method square(x: Int, y: Int)\n  requires x > y && y > 3\n{\n  assert x * x > 9\n}\n";

export async function until(condition: () => boolean): Promise<void> {
  for (let tries = 0; !condition(); tries++) {
    if (tries > 6000) throw new Error(`never came true: ${condition.toString()}`);
    await sleep(10);
  }
}

/** A process that is dead but not yet reaped does not count as running. */
export function isRunning(id: number): boolean {
  try {
    process.kill(id, 0);
    return process.platform !== "linux" || !/\) [ZX] /.test(readFileSync(`/proc/${id}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** How many random cases a test tries: few, unless the environment variable asks for more. */
export function sizeFrom(variable: string, usual: number): number {
  return Number(process.env[variable] ?? usual);
}

export const SEED = sizeFrom("KRAIT_TEST_SEED", 1);
