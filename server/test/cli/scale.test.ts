import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parseCommand } from "../../src/cli/arguments";
import { select } from "../../src/cli/selection";
import { KRAIT, NEEDS_SOLVER, Scratch, until } from "../support/setup";
import { krait, verifyJson } from "./run";

const NOBODY = 65534;
const GOOD = "method good() {}\n";
const BAD = "method bad() { assert false }\n";

describe("many files", () => {
  const scratch = new Scratch();

  it("finds the programs under a directory, each once and in order", () => {
    for (const name of ["z.vpr", "src/b.vpr", "src/a/c.VPR", "src/.git/d.vpr", "src/node_modules/e.vpr", "src/notes.txt"])
      scratch.write(name, GOOD);
    scratch.write("src/f.pvl", "void m() { assert false; }");
    symlinkSync(scratch.path, join(scratch.path, "src", "circle"));
    const { status, results } = verifyJson(scratch, ["z.vpr", "src/", "src/a"]);
    assert.deepEqual(
      [status, ...results.map(({ file, verdict }) => `${file} ${verdict}`)],
      [1, "z.vpr verified", "src/a/c.VPR verified", "src/b.vpr verified", "src/f.pvl failed"],
    );
  });

  it("keeps a directory that it cannot list, so that it is reported", () => {
    const [open, locked] = [scratch.write("src/a.vpr", GOOD), join(scratch.write("src/locked/b.vpr", BAD), "..")];
    const isRoot = process.geteuid?.() === 0;
    chmodSync(scratch.path, 0o755);
    chmodSync(locked, 0);
    try {
      // No mode stops root.
      if (isRoot) process.seteuid?.(NOBODY);
      assert.deepEqual(select([join(scratch.path, "src")]).files, [open, locked]);
    } finally {
      if (isRoot) process.seteuid?.(0);
      chmodSync(locked, 0o700);
    }
  });

  it("puts each file in just one shard, where it stays when others come", () => {
    const names = Array.from({ length: 200 }, (_, i) => `lib/f${i}.vpr`);
    const shards = (files: string[]) => [1, 2, 3].map((index) => select(files, { index, count: 3 }).files);
    assert.deepEqual(shards(names).flat().sort(), names.toSorted());
    assert.ok(shards(names).every(({ length }) => length > 40));
    const fewer = names.slice(7).toReversed();
    assert.deepEqual(
      shards(fewer.map((each) => `./${each}`)).map((each) => each.map((name) => name.slice(2)).toReversed()),
      shards(names).map((each) => each.filter((name) => fewer.includes(name))),
    );
  });

  it("says that a shard is only a part", () => {
    scratch.write("src/bad.vpr", BAD);
    const runs = ["1/2", "2/2"].map((shard) => krait(scratch, ["verify", "--shard", shard, "src"]));
    assert.deepEqual(runs.map(({ status }) => status).sort(), [0, 1]);
    for (const { stdout, status } of runs)
      assert.match(stdout, new RegExp(`Shard \\d/2 has ${status ?? ""} of 1 file, and says nothing`));
  });

  it("verifies only the named members, and does not call the file verified", () => {
    scratch.write("a.vpr", GOOD + BAD);
    scratch.write("b.vpr", BAD);
    scratch.write("c.pvl", "class C { static void good() {} }");
    const { status, results } = verifyJson(scratch, ["--member", "good", "."]);
    assert.deepEqual(
      [status, ...results.map(({ file, verdict, partial }) => [file, verdict, partial])],
      [0, ["a.vpr", "verified", { checked: ["good"], skipped: ["bad"] }], ["c.pvl", "verified", undefined]],
    );
    const mistaken = krait(scratch, ["verify", "--member", "good", "--member", "bat", "a.vpr"]);
    assert.match(mistaken.stdout, /a\.vpr: partly verified \(1 member; 1 not checked/);
    assert.match(mistaken.stderr, /No member is named bat\. Did you mean bad\?/);
    assert.equal(mistaken.status, 2);
  });

  it("works on files side by side, reports them in order, and does not charge one for its wait", async () => {
    const [first, second] = ["a.vpr", "b.vpr"].map((name) => scratch.write(name, NEEDS_SOLVER));
    const args = ["verify", "--format", "json", "--jobs", "2", "--solver", scratch.fakeSolver("hang")];
    const child = spawn(process.execPath, [KRAIT, ...args, first, second], { env: scratch.environment, stdio: "ignore" });
    try {
      await scratch.queriedSolver();
      await until(() => readFileSync(join(scratch.path, "queried"), "utf8").trim().includes("\n"));
    } finally {
      child.kill();
      await once(child, "exit");
    }
    scratch.write("c.vpr", "method empty() {}");
    const { results } = verifyJson(scratch, [...args.slice(3), "--timeout", "3", "a.vpr", "b.vpr", "c.vpr"]);
    assert.deepEqual(
      results.map(({ file, verdict }) => `${file} ${verdict}`),
      ["a.vpr inconclusive", "b.vpr inconclusive", "c.vpr verified"],
    );
    assert.ok(results[1].ms >= 2900);
  });

  type Step = (change: () => unknown, tally: string, verdicts: string[]) => Promise<void>;
  const save = (name: string, text: string) => () => renameSync(scratch.write("draft.tmp", text), join(scratch.path, name));
  const link = (name: string, target: string) => () => {
    symlinkSync(join(scratch.path, target), join(scratch.path, "link.tmp"));
    renameSync(join(scratch.path, "link.tmp"), join(scratch.path, name));
  };

  async function watching(args: string[], steps: (step: Step) => Promise<void>): Promise<void> {
    const child = spawn(process.execPath, [KRAIT, "verify", "--watch", ...args], { cwd: scratch.path, env: scratch.environment });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text: Buffer) => (output += text.toString()));
    const step: Step = async (change, tally, verdicts) => {
      output = "";
      change();
      const shown = () => Array.from(output.matchAll(/^(\S+): (\w+) \(/gm), ([, file, verdict]) => `${file} ${verdict}`);
      await until(() => output.includes(`${tally}. Waiting`) && shown().length >= verdicts.length);
      assert.deepEqual([...new Set(shown())], verdicts);
    };
    try {
      await steps(step);
    } finally {
      child.kill("SIGINT");
    }
    assert.deepEqual(await once(child, "exit"), [130, null]);
  }

  it("watches files, their imports and their directory", async () => {
    scratch.write("src/main.vpr", 'import "../lib/part.vpr"\n');
    scratch.write("src/other.vpr", GOOD);
    scratch.write("lib/part.vpr", GOOD);
    await watching(["src"], async (step) => {
      await step(() => undefined, "2 verified", ["src/main.vpr verified", "src/other.vpr verified"]);
      await step(save("lib/part.vpr", BAD), "1 verified, 1 failed", ["src/main.vpr failed"]);
      await step(() => rmSync(join(scratch.path, "lib/part.vpr")), "1 verified, 1 invalid", ["src/main.vpr invalid"]);
      await step(save("lib/part.vpr", GOOD), "2 verified", ["src/main.vpr verified"]);
      await step(() => scratch.write("src/new/more.vpr", BAD), "2 verified, 1 failed", ["src/new/more.vpr failed"]);
      await step(() => rmSync(join(scratch.path, "src/new"), { recursive: true }), "2 files: 2 verified", []);
      await step(() => scratch.write("src/v1.2/more.vpr", BAD), "2 verified, 1 failed", ["src/v1.2/more.vpr failed"]);
    });
  });

  it("watches through symbolic links, wherever they are pointed", async () => {
    scratch.write("src/main.vpr", 'import "../current/part.vpr"\n');
    scratch.write("old/part.vpr", BAD);
    scratch.write("new/part.vpr", GOOD);
    scratch.write("elsewhere/real.txt", GOOD);
    link("current", "new")();
    link("src/linked.vpr", "elsewhere/real.txt")();
    await watching(["src"], async (step) => {
      await step(() => undefined, "2 verified", ["src/linked.vpr verified", "src/main.vpr verified"]);
      await step(save("elsewhere/real.txt", BAD), "1 verified, 1 failed", ["src/linked.vpr failed"]);
      await step(link("current", "old"), "2 failed", ["src/main.vpr failed"]);
    });
  });

  it("watches for a file that joins a program of several", async () => {
    scratch.write("src/a.vpr", GOOD);
    await watching(["--together", "src"], async (step) => {
      await step(() => undefined, "1 verified", ["src/a.vpr verified"]);
      await step(save("src/b.vpr", BAD), "1 failed", ["src/a.vpr failed"]);
    });
  });

  it("refuses options that make no sense", () => {
    const mistakes = {
      "verify --shard 0/2 a": /I from 1 to N/,
      "verify --shard 3/2 a": /I from 1 to N/,
      "verify --shard 2 a": /I from 1 to N/,
      "verify --shard 1/2 --together a": /cannot divide/,
      "verify --jobs 0 a": /whole number/,
      "verify --jobs 1.5 a": /whole number/,
      "verify --watch --format html a": /only the formats/,
      "compare a b": /two of its members/,
      "compare --bound x a b c": /whole number/,
      "compare --format sarif a b c": /only the formats/,
    };
    for (const [line, message] of Object.entries(mistakes)) assert.throws(() => parseCommand(line.split(" "), {}), message);
  });
});
