// What Z3's WebAssembly imports: Emscripten's bookkeeping of C++ exceptions, and a system with no files, clock or threads.

/** The exports that are used. A pointer is an offset into the memory. */
export interface Z3 {
  readonly memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(pointer: number): void;
  Z3_eval_smtlib2_string(context: number, commands: number): number;
  __cxa_can_catch(handled: number, thrown: number, adjusted: number): number;
  __cxa_get_exception_ptr(exception: number): number;
  __cxa_increment_exception_refcount(exception: number): void;
  __cxa_decrement_exception_refcount(exception: number): void;
  _emscripten_tempret_set(value: number): void;
}

const PAGE_BYTES = 2 ** 16;
const GROWTH_PAGES = 256;

/** Where the fields of an exception's header lie, relative to the exception. */
const HEADER = { type: -20, destructor: -16, caught: -12, rethrown: -11, adjusted: -8 };

type Imports = Record<string, (...parameters: number[]) => unknown>;

const isZ3 = (exports: object): exports is Z3 => "Z3_eval_smtlib2_string" in exports;

/** `scripts/z3/detach.mjs` has made the module trap wherever it would call any other import. */
export function instantiate(module: WebAssembly.Module): Z3 {
  const env = { ...exceptions(() => z3), ...system(() => z3) };
  const { exports } = new WebAssembly.Instance(module, { env });
  if (!isZ3(exports)) throw new Error("it is not Krait's build of Z3");
  const z3: Z3 = exports;
  return z3;
}

/** The module throws by itself, once it has told these functions. */
function exceptions(z3: () => Z3): Imports {
  const view = () => new DataView(z3().memory.buffer);
  const handling: number[] = [];
  let [latest, uncaught] = [0, 0];

  /** The first of the types that the latest exception has, or else its own, is the second result. */
  function findMatchingCatch(...types: number[]): number {
    const thrown = latest === 0 ? 0 : view().getUint32(latest + HEADER.type, true);
    if (latest !== 0) view().setUint32(latest + HEADER.adjusted, latest, true);
    const fits = (type: number) => type === 0 || type === thrown || z3().__cxa_can_catch(type, thrown, latest + HEADER.adjusted);
    const found = thrown === 0 ? undefined : types.find(fits);
    z3()._emscripten_tempret_set(found === undefined || found === 0 ? thrown : found);
    return latest;
  }

  return {
    ...Object.fromEntries([2, 3, 4, 5, 7, 8].map((arity) => [`__cxa_find_matching_catch_${arity}`, findMatchingCatch])),
    __cxa_throw(exception, type, destructor) {
      view().setUint32(exception + HEADER.adjusted, 0, true);
      view().setUint32(exception + HEADER.type, type, true);
      view().setUint32(exception + HEADER.destructor, destructor, true);
      latest = exception;
      uncaught++;
    },
    __resumeException: (exception) => (latest ||= exception),
    __cxa_rethrow() {
      latest = handling.pop() ?? 0;
      if (view().getUint8(latest + HEADER.rethrown)) return;
      handling.push(latest);
      view().setUint8(latest + HEADER.rethrown, 1);
      view().setUint8(latest + HEADER.caught, 0);
      uncaught++;
    },
    __cxa_begin_catch(exception) {
      if (!view().getUint8(exception + HEADER.caught)) uncaught--;
      view().setUint8(exception + HEADER.caught, 1);
      view().setUint8(exception + HEADER.rethrown, 0);
      handling.push(exception);
      z3().__cxa_increment_exception_refcount(exception);
      return z3().__cxa_get_exception_ptr(exception);
    },
    __cxa_end_catch() {
      z3().__cxa_decrement_exception_refcount(handling.pop() ?? 0);
      latest = 0;
    },
    llvm_eh_typeid_for: (type) => type,
    __cxa_uncaught_exceptions: () => uncaught,
  };
}

function system(z3: () => Z3): Imports {
  return {
    absent() {
      throw new Error("it has called a function that it lacks");
    },
    emscripten_resize_heap(bytes) {
      const { memory } = z3();
      try {
        return memory.grow(Math.ceil(((bytes >>> 0) - memory.buffer.byteLength) / PAGE_BYTES / GROWTH_PAGES) * GROWTH_PAGES);
      } catch (cause) {
        throw new Error("out of memory", { cause });
      }
    },
    /** Drops what Z3 prints, and says that all of it was written. */
    fd_write(_descriptor, vectors, count, written) {
      const words = new Uint32Array(z3().memory.buffer);
      const lengths = Array.from({ length: count }, (_, index) => words[vectors / 4 + 2 * index + 1]);
      words[written / 4] = lengths.reduce((a, b) => a + b, 0);
      return 0;
    },
  };
}
