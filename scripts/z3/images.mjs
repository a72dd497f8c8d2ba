// Starts Z3 with Emscripten's own loader, and copies its memory, so that Krait need do neither.
import { createRequire } from "node:module";
import { encodeModule, EXPORT, indexOf } from "./wasm-binary.mjs";

const loader = createRequire(import.meta.url)("z3-solver/build/z3-built.js");
const BOOT_PAGES = 1024;

/**
 * For each script, returns the static data and the heap after a new context has run it. `globals` has the values of the mutable
 * globals, which are the same between any two calls.
 */
export async function takeImages(module, scripts) {
  const mutable = module.globals.filter((global) => global.mutable);
  const exports = [
    ...module.exports,
    { name: "sbrk", kind: EXPORT.function, index: indexOf(module.functions, "sbrk") },
    ...mutable.map((global) => ({ name: global.name, kind: EXPORT.global, index: module.globals.indexOf(global) })),
  ];
  const imports = module.imports.map((each) => (each.limits ? { ...each, limits: [BOOT_PAGES, BOOT_PAGES] } : each));
  let instance;
  const z3 = await loader({
    wasmMemory: new WebAssembly.Memory({ initial: BOOT_PAGES, maximum: BOOT_PAGES, shared: true }),
    instantiateWasm(given, receive) {
      WebAssembly.instantiate(encodeModule({ ...module, exports, imports }), given).then((made) =>
        receive((instance = made.instance), made.module),
      );
      return {};
    },
  });

  // The stack lies below all else.
  const start = instance.exports.__stack_pointer.value;
  const copy = () => Buffer.from(z3.HEAPU8.slice(start, instance.exports.sbrk(0)));
  const version = z3.ccall("Z3_get_full_version", "string");
  const context = z3._Z3_mk_context_rc(0);
  z3._set_noop_error_handler(context);
  const untouched = copy();
  const imageOf = (script) => {
    z3.HEAPU8.set(untouched, start);
    const output = z3.ccall("Z3_eval_smtlib2_string", "string", ["number", "string"], [context, script]);
    if (output !== "") throw new Error(`Z3 answered a preamble with: ${output}`);
    return copy();
  };
  const images = Object.fromEntries(Object.entries(scripts).map(([name, script]) => [name, imageOf(script)]));
  const globals = new Map(mutable.map(({ name }) => [name, instance.exports[name].value]));
  return { layout: { version, start, context }, globals, images };
}
