// Prepares the WebAssembly build of Z3 that Krait ships.
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const TABLE_CHECK = /^.*assert\(wasmTable\.get\(funcPtr\) == func.*$/m;

/** Writes `z3-built.js` and `z3-built.wasm` into the directory, which is `dist/z3` in a build. */
export async function buildZ3(outDirectory) {
  const source = dirname(createRequire(import.meta.url).resolve("z3-solver/build/z3-built.js"));
  const glue = await readFile(join(source, "z3-built.js"), "utf8");
  if (!TABLE_CHECK.test(glue)) throw new Error("z3-built.js has changed: its function table check was not found");
  await mkdir(outDirectory, { recursive: true });
  await writeFile(join(outDirectory, "z3-built.js"), glue.replace(TABLE_CHECK, ""));
  await copyFile(join(source, "z3-built.wasm"), join(outDirectory, "z3-built.wasm"));
}
