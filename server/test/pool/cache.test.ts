import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Cache, type Entry } from "../../src/pool/cache";
import { sha256 } from "../../src/pool/fingerprint";
import { Scratch } from "../support/setup";

const KEY = sha256("key");
const ENTRY: Entry = [{ severity: "error", code: "a:b", message: "two\nlines", span: [0, 3] }];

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
    new Cache(scratch.path).set(KEY, []);
    copyFileSync(join(scratch.path, KEY), join(scratch.path, sha256("other")));
    assert.equal(new Cache(scratch.path).get(sha256("other")), undefined);
  });

  it("works from memory when its folder cannot be made", () => {
    const cache = new Cache(join(scratch.write("file", ""), "cache"));
    cache.set(KEY, ENTRY);
    assert.deepEqual(cache.get(KEY), ENTRY);
  });

  it("stays within its bound, and deletes only its own files", () => {
    scratch.write("notes.txt", "");
    const cache = new Cache(scratch.path, 20);
    for (let i = 0; i < 100; i++) cache.set(sha256(`${i}`), []);
    const files = readdirSync(scratch.path);
    assert.ok(files.length <= 21 && files.includes("notes.txt") && files.includes(sha256("99")));
  });

  it("drops from memory what was used least recently", () => {
    const cache = new Cache(undefined, 2);
    cache.set("a", []);
    cache.set("b", []);
    cache.get("a");
    cache.set("c", []);
    assert.deepEqual(
      ["a", "b", "c"].filter((key) => cache.get(key)),
      ["a", "c"],
    );
  });
});
