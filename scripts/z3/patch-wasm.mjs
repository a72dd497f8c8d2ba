// Makes Z3's WebAssembly faster, without changing what it computes.
//
// Emscripten compiles each call that has a destructor or a handler behind it as `invoke_*(pointer, arguments...)`: a
// JavaScript function that calls back through the table inside a `try`. Those round trips are slow. Here
// each becomes a call of a WebAssembly trampoline, which calls its target directly wherever the pointer is a constant.
import { decodeModule, encodeModule, OP, unsigned, VALUE_TYPE } from "./wasm-binary.mjs";
import { rewriteCode } from "./wasm-code.mjs";

const THROWERS = ["__cxa_throw", "__cxa_rethrow", "__resumeException"];
/** The tag of C++ exceptions. An abort or a stack overflow does not have it, so no trampoline stops those. */
const CPP_TAG = 0;
const NO_LOCALS = 0;
const ZERO = {
  [VALUE_TYPE.i32]: [OP.i32Const, 0],
  [VALUE_TYPE.i64]: [OP.i64Const, 0],
  [VALUE_TYPE.f32]: [OP.f32Const, ...Array(4).fill(0)],
  [VALUE_TYPE.f64]: [OP.f64Const, ...Array(8).fill(0)],
};

const call = (index) => [OP.call, ...unsigned(index)];
const localsFrom = (first, end) => Array.from({ length: end - first }, (_, i) => [OP.localGet, first + i]).flat();

function indexOf(items, name) {
  const index = items.findIndex((item) => item.name === name);
  if (index < 0) throw new Error(`z3-built.wasm has changed: ${name} was not found`);
  return index;
}

function typeIndex({ types }, type) {
  const found = types.findIndex(({ parameters, results }) => `${parameters}/${results}` === `${type.parameters}/${type.results}`);
  return found >= 0 ? found : types.push(type) - 1;
}

/** Maps each import that throws to a function that lets it do its bookkeeping, and then throws with the C++ tag. */
function tagThrowers(module) {
  module.tags.push(typeIndex(module, { parameters: [], results: [] }));
  return new Map(
    THROWERS.map((name) => {
      const index = indexOf(module.functions, name);
      const { type } = module.functions[index];
      const attempt = [...localsFrom(0, module.types[type].parameters.length), ...call(index)];
      const body = [NO_LOCALS, OP.try, OP.noResult, ...attempt, OP.catchAll, OP.end, OP.throw, CPP_TAG, OP.end];
      return [index, module.functions.push({ type, body }) - 1];
    }),
  );
}

/** Returns a maker of functions that run `attempt`, and on a C++ exception restore the stack and tell the caller. */
function trampolineMaker(module) {
  const stackPointer = unsigned(indexOf(module.globals, "__stack_pointer"));
  const setThrew = [OP.i32Const, 1, OP.i32Const, 0, ...call(indexOf(module.functions, "setThrew"))];
  return (type, attempt) => {
    const { parameters, results } = module.types[type];
    const saved = parameters.length;
    const body = [
      [1, 1, VALUE_TYPE.i32],
      [OP.globalGet, ...stackPointer, OP.localSet, saved],
      [OP.try, results[0] ?? OP.noResult, ...attempt],
      [OP.catch, CPP_TAG, OP.localGet, saved, OP.globalSet, ...stackPointer, ...setThrew, ...(ZERO[results[0]] ?? [])],
      [OP.end, OP.end],
    ].flat();
    return module.functions.push({ type, body }) - 1;
  };
}

function replaceInvokes(module) {
  const original = [...module.functions];
  const throwers = tagThrowers(module);
  module.table = module.table.map((index) => throwers.get(index) ?? index);
  const trampoline = trampolineMaker(module);

  const invokes = new Map();
  for (const [index, { name, type, body }] of original.entries()) {
    if (body || !name.startsWith("invoke_")) continue;
    const { parameters, results } = module.types[type];
    const targetType = typeIndex(module, { parameters: parameters.slice(1), results });
    const attempt = [...localsFrom(1, parameters.length), OP.localGet, 0, OP.callIndirect, ...unsigned(targetType), 0];
    invokes.set(index, { targetType, indirect: trampoline(type, attempt) });
  }

  const direct = new Map();
  const redirect = (callee, pointer) => {
    const invoke = invokes.get(callee);
    if (!invoke) return { index: throwers.get(callee) ?? callee };
    const target = module.table[pointer];
    if (module.functions[target]?.type !== invoke.targetType) return { index: invoke.indirect };
    if (!direct.has(target)) {
      const { parameters } = module.types[invoke.targetType];
      direct.set(target, trampoline(invoke.targetType, [...localsFrom(0, parameters.length), ...call(target)]));
    }
    return { index: direct.get(target), dropsConstant: true };
  };
  for (const each of original) if (each.body) each.body = rewriteCode(module, each.body, redirect);
}

/**
 * An instance runs on one thread, so its locks guard nothing. Timers would start more threads, and would make verdicts
 * depend on the machine: without them `:timeout` has no effect, and `:rlimit` is the only limit.
 */
function removeThreading(module) {
  const stub = (name, ...code) => (module.functions[indexOf(module.functions, name)].body = [NO_LOCALS, ...code, OP.end]);
  for (const name of ["__pthread_mutex_lock", "__pthread_mutex_trylock", "__pthread_mutex_unlock"]) stub(name, OP.i32Const, 0);
  for (const name of ["std::__2::mutex::lock()", "std::__2::mutex::unlock()"]) stub(name);
  // Constructors and destructors return `this`.
  for (const name of ["scoped_timer(unsigned int, event_handler*)", "~scoped_timer()"])
    stub(`scoped_timer::${name}`, OP.localGet, 0);
}

/** Throws if the file is not laid out as expected. */
export function patchWasm(file) {
  const module = decodeModule(file);
  replaceInvokes(module);
  removeThreading(module);
  // The stock build takes its 2 GiB at once. The loader now chooses the size to start with.
  module.imports.find(({ limits }) => limits).limits[0] = 0;
  // `sbrk(0)` tells how far the heap has grown.
  module.exports.push({ name: "sbrk", kind: 0, index: indexOf(module.functions, "sbrk") });
  return encodeModule(module);
}
