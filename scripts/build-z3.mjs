// Prepares the WebAssembly build of Z3 that Krait ships.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { patchWasm } from "./z3/patch-wasm.mjs";

/** A debugging aid that Emscripten runs on every call from JavaScript through the function table. */
const TABLE_CHECK = /^.*assert\(wasmTable\.get\(funcPtr\) == func.*$/m;
/** Where Emscripten gives up because the memory is full. */
const REFUSAL = /^( *)abortOnCannotGrowMemory\(requestedSize\);$/m;
/** Lets the memory, which `patchWasm` has made able to grow, do so in steps of 16 MiB. */
const GROWTH = `$1try {
$1  wasmMemory.grow(Math.ceil((requestedSize - oldSize) / 2 ** 24) * 256);
$1  updateMemoryViews();
$1  return true;
$1} catch {}
$&`;

/** Writes `z3-built.js` and `z3-built.wasm` into the directory, which is `dist/z3` in a build. */
export async function buildZ3(outDirectory) {
  const stock = (name) => readFile(createRequire(import.meta.url).resolve(`z3-solver/build/${name}`));
  const glue = (await stock("z3-built.js")).toString();
  if (!TABLE_CHECK.test(glue)) throw new Error("z3-built.js has changed: its function table check was not found");
  if (!REFUSAL.test(glue)) throw new Error("z3-built.js has changed: its limit on memory was not found");
  await mkdir(outDirectory, { recursive: true });
  await writeFile(join(outDirectory, "z3-built.js"), glue.replace(TABLE_CHECK, "").replace(REFUSAL, GROWTH));
  await writeFile(join(outDirectory, "z3-built.wasm"), patchWasm(await stock("z3-built.wasm")));
}
