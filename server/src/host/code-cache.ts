// Loads the large scripts of `dist/` with V8's code cache, which the build leaves beside each, so that they are not parsed again.
import { readFileSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

const isFunction = (value: unknown): value is (...parameters: unknown[]) => unknown => typeof value === "function";

/** Runs a CommonJS file and returns its exports. V8 ignores a cache that another version of it has made. */
export function requireCached(filename: string): unknown {
  const source = readFileSync(filename, "utf8");
  const script = new Script(Module.wrap(source), { filename, cachedData: cacheOf(filename, source) });
  const run: unknown = script.runInThisContext();
  const module = { exports: {} };
  if (isFunction(run)) run(module.exports, createRequire(filename), module, filename, dirname(filename));
  return module.exports;
}

/** V8 compares only the length of the source. So the script's last line holds its hash, and the cache starts with that line. */
function cacheOf(filename: string, source: string): Buffer | undefined {
  const stamp = source.slice(source.lastIndexOf("\n") + 1);
  try {
    const cache = readFileSync(`${filename}.cache`);
    return stamp !== "" && cache.toString("latin1", 0, stamp.length) === stamp ? cache.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}
