import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { Module } from "node:module";
import { Script } from "node:vm";
import { requireCached } from "../../src/host/code-cache";
import { Scratch } from "../support/setup";

describe("a script with a code cache", () => {
  const scratch = new Scratch();
  const source = (value: number) => `module.exports = ${value};\n// stamp ${value}`;
  const cacheOf = (value: number) =>
    Buffer.concat([Buffer.from(`// stamp ${value}`), new Script(Module.wrap(source(value))).createCachedData()]);

  const CACHES = {
    "its own": cacheOf(1),
    "that of another script of the same length": cacheOf(2),
    "a damaged one": "// stamp 1 ?",
  };
  for (const [what, cache] of Object.entries(CACHES)) {
    it(`runs as it is written, given ${what}`, () => {
      const file = scratch.write(`${what}.js`, source(1));
      writeFileSync(`${file}.cache`, cache);
      assert.equal(requireCached(file), 1);
    });
  }
});
