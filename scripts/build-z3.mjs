// Prepares the WebAssembly build of Z3 that Krait ships.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { require } from "tsx/cjs/api";
import { detach } from "./z3/detach.mjs";
import { replaceInvokes } from "./z3/exceptions.mjs";
import { takeImages } from "./z3/images.mjs";
import { removeIdleWork, removeThreading, shrinkTermTable } from "./z3/patches.mjs";
import { decodeModule, encodeModule } from "./z3/wasm-binary.mjs";

const { preamble, USUAL } = require("../server/src/solver/preamble.ts", import.meta.url);

/** Writes what `loadEmbedded` reads into the directory, which is `dist/z3` in a build. Throws if Z3 is not laid out as expected. */
export async function buildZ3(outDirectory) {
  const module = decodeModule(await readFile(new URL(import.meta.resolve("z3-solver/build/z3-built.wasm"))));
  removeThreading(module);
  removeIdleWork(module);
  shrinkTermTable(module);
  const { layout, globals, images } = await takeImages(module, { blank: "", usual: preamble(USUAL) });
  replaceInvokes(module);
  detach(module, globals);
  await mkdir(outDirectory, { recursive: true });
  await writeFile(join(outDirectory, "z3.wasm"), encodeModule(module));
  await writeFile(join(outDirectory, "layout.json"), JSON.stringify(layout));
  for (const [name, bytes] of Object.entries(images)) await writeFile(join(outDirectory, `${name}.image`), bytes);
}
