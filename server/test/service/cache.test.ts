import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Cache, type Entry } from "../../src/service/cache";
import { sha256 } from "../../src/service/fingerprint";
import { ROOT, Scratch, until } from "../support/setup";

const NOBODY = 65534;
const KEY = sha256("key");
const ENTRY: Entry = {
  diagnostics: [{ severity: "error", code: "a:b", message: "two\nlines", span: [0, 3] }],
  assumed: ["termination"],
};
const GREEN: Entry = { diagnostics: [], assumed: [] };

describe("the cache's store", () => {
  const scratch = new Scratch();

  it("hands an entry to another process", () => {
    new Cache(scratch.path).set(KEY, ENTRY);
    assert.deepEqual(new Cache(scratch.path).get(KEY), ENTRY);
    assert.deepEqual(readdirSync(scratch.path), [KEY]);
  });

  it("ignores a damaged entry", () => {
    new Cache(scratch.path).set(KEY, ENTRY);
    const sound = readFileSync(join(scratch.path, KEY), "utf8");
    for (const damaged of ["", "[]", sound.slice(0, -5), sound.replace("error", "warning"), sound.replace(/\n.*/, "\n[]")]) {
      scratch.write(KEY, damaged);
      assert.equal(new Cache(scratch.path).get(KEY), undefined);
    }
  });

  it("ignores an entry that lies under another key", () => {
    new Cache(scratch.path).set(KEY, GREEN);
    copyFileSync(join(scratch.path, KEY), join(scratch.path, sha256("other")));
    assert.equal(new Cache(scratch.path).get(sha256("other")), undefined);
  });

  it("works from memory when its folder cannot be made", () => {
    const cache = new Cache(join(scratch.write("file", ""), "cache"));
    cache.set(KEY, ENTRY);
    assert.deepEqual(cache.get(KEY), ENTRY);
  });

  it("ignores an entry that is cut short anywhere, or has any byte changed", () => {
    new Cache(scratch.path).set(KEY, ENTRY);
    const sound = readFileSync(join(scratch.path, KEY));
    for (const at of sound.keys()) {
      for (const damaged of [sound.subarray(0, at), sound.map((byte, index) => (index === at ? byte ^ 1 : byte))]) {
        scratch.write(KEY, Buffer.from(damaged));
        assert.equal(new Cache(scratch.path).get(KEY), undefined);
      }
    }
  });

  it("is not stopped by a pipe or a folder in the place of an entry", () => {
    execFileSync("mkfifo", [join(scratch.path, KEY)]);
    mkdirSync(join(scratch.path, sha256("folder")));
    const cache = new Cache(scratch.path, 20);
    assert.deepEqual([cache.get(KEY), cache.get(sha256("folder"))], [undefined, undefined]);
    for (let i = 0; i < 100; i++) cache.set(sha256(`${i}`), GREEN);
    assert.ok(readdirSync(scratch.path).length <= 21);
  });

  it("reads a write-protected folder, and keeps new results in memory", () => {
    new Cache(scratch.path).set(KEY, ENTRY);
    chmodSync(scratch.path, 0o555);
    const isRoot = process.geteuid?.() === 0;
    try {
      // No mode stops root.
      if (isRoot) process.seteuid?.(NOBODY);
      assert.throws(() => scratch.write("probe", ""), /EACCES/);
      const cache = new Cache(scratch.path);
      cache.set(sha256("new"), ENTRY);
      assert.deepEqual([cache.get(KEY), cache.get(sha256("new")), readdirSync(scratch.path)], [ENTRY, ENTRY, [KEY]]);
    } finally {
      if (isRoot) process.seteuid?.(0);
      chmodSync(scratch.path, 0o700);
    }
  });

  it("gives the whole entry or none while other processes write, prune and are killed", async () => {
    const entry = { ...ENTRY, diagnostics: ENTRY.diagnostics.map((each) => ({ ...each, message: "long ".repeat(2000) })) };
    const script = `const { Cache } = require("./server/src/service/cache"), { sha256 } = require("./server/src/service/fingerprint");
      const cache = new Cache(process.argv[1], 20), entry = JSON.parse(process.argv[2]);
      for (let i = 0; i < 1e6; i++) cache.set(sha256(String(i % 50)), entry);`;
    const args = ["--require", "tsx/cjs", "--eval", script, scratch.path, JSON.stringify(entry)];
    const writers = [0, 1].map(() => spawn(process.execPath, args, { cwd: ROOT, stdio: "ignore" }));
    const ended = writers.map((each) => once(each, "exit"));
    let hits = 0;
    const readAll = () => {
      const found = Array.from({ length: 50 }, (_, i) => new Cache(scratch.path).get(sha256(String(i)))).filter((each) => each);
      for (const each of found) assert.deepEqual(each, entry);
      return found.length;
    };
    try {
      await until(() => (hits += readAll()) > 500);
    } finally {
      for (const each of writers) each.kill("SIGKILL");
    }
    assert.deepEqual(
      (await Promise.all(ended)).map(([, signal]) => signal === "SIGKILL"),
      [true, true],
    );
    assert.ok(readAll() > 0 && readdirSync(scratch.path).length <= 30);
  });

  it("stays within its bound, and deletes only its own files", () => {
    scratch.write("notes.txt", "");
    const cache = new Cache(scratch.path, 20);
    for (let i = 0; i < 100; i++) cache.set(sha256(`${i}`), GREEN);
    const files = readdirSync(scratch.path);
    assert.ok(files.length <= 21 && files.includes("notes.txt") && files.includes(sha256("99")));
  });

  it("drops from memory what was used least recently", () => {
    const cache = new Cache(undefined, 2);
    cache.set("a", GREEN);
    cache.set("b", GREEN);
    cache.get("a");
    cache.set("c", GREEN);
    assert.deepEqual(
      ["a", "b", "c"].filter((key) => cache.get(key)),
      ["a", "c"],
    );
  });
});
