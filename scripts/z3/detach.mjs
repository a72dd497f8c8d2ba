// Frees Z3 of Emscripten's loader, whose work an image has done. `service/solvers/emscripten.ts` gives what it still imports.
import { stub } from "./patches.mjs";
import { EXPORT, SECTION, typeIndex } from "./wasm-binary.mjs";
import { OP } from "./wasm-code.mjs";

const IMPORTED = /^(__cxa_\w+|__resumeException|llvm_eh_typeid_for|emscripten_resize_heap|fd_write)$/;
const EXPORTED = /^(malloc|free|Z3_eval_smtlib2_string|__cxa_\w+|_emscripten_tempret_set)$/;
/** In pages of 64 KiB. The start holds Z3's stack of 20 MiB and an image. */
const MEMORY = [512, 32_768];

/** Call it once no code calls an `invoke_*` or reads an immutable global. */
export function detach(module, globals) {
  const nothing = typeIndex(module, { parameters: [], results: [] });
  // An import that is left out keeps its place, since the places of all functions depend on it.
  module.imports = module.imports
    .filter(({ limits }) => !limits)
    .map(({ name, type }) =>
      IMPORTED.test(name) ? { from: "env", name, type } : { from: "env", name: "absent", type: nothing },
    );
  module.memory = MEMORY;
  module.exports = [
    ...module.exports.filter(({ name }) => EXPORTED.test(name)),
    { name: "memory", kind: EXPORT.memory, index: 0 },
  ];
  const used = module.globals.slice(0, module.globals.findLastIndex(({ mutable }) => mutable) + 1);
  module.globals = used.map((global) => ({ ...global, value: globals.get(global.name) ?? global.value }));
  for (const name of ["__wasm_init_memory", "__wasm_init_tls"]) stub(module, name, OP.unreachable);
  module.sections = module.sections.filter(({ id }) => ![SECTION.start, SECTION.dataCount, SECTION.data].includes(id));
}

/** Whether a call of this function is to become a trap. */
export const isAbsent = ({ name, body }) => !body && !IMPORTED.test(name);
