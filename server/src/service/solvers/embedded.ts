// Z3 as WebAssembly, called synchronously on the thread that loads it. It has no timers: `:timeout` has no effect.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { requireCached } from "../../host/code-cache";
import { guardedContext } from "./context";
import { type Solver, type SolverContext, SolverFailure } from "../../solver/solver";

export interface EmbeddedSolver extends Solver {
  /** Hand it to the solvers of other workers: they then share its machine code. */
  readonly module: WebAssembly.Module;
  /** Does now what the next `open` would have to. It is for a thread that waits anyway. */
  prepare(): void;
  /** How many bytes Z3's heap has grown by. WebAssembly never gives them back, so only a new instance frees them. */
  memoryUsed(): number;
  /** True once Z3 has aborted or run out of memory. Every `open` then throws: load another. */
  readonly broken: boolean;
}

/** The part of Emscripten's module that is used. Pointers are offsets into `HEAPU8`. */
interface Z3 {
  readonly HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(pointer: number): void;
  _set_noop_error_handler(context: number): void;
  _Z3_get_full_version(): number;
  _Z3_global_param_reset_all(): void;
  _Z3_mk_context_rc(config: number): number;
  _Z3_del_context(context: number): void;
  _Z3_eval_smtlib2_string(context: number, commands: number): number;
}

type Z3Factory = (settings: {
  wasmMemory: WebAssembly.Memory;
  print(line: string): void;
  printErr(line: string): void;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): object;
}) => Promise<Z3>;

// That they are functions is all that can be checked of what comes from outside TypeScript.
const isFactory = (value: unknown): value is Z3Factory => typeof value === "function";
const isSbrk = (value: unknown): value is (increment: number) => number => typeof value === "function";

/**
 * Most of Z3 never runs, so each function is validated only when it is first called. And by default V8 optimises
 * thousands of lukewarm functions in the first second, which takes more processor time than it saves.
 */
const QUICK_START = ["--wasm-lazy-validation", "--wasm-tiering-budget=100000000"];

/** In pages of 64 KiB. The start holds Z3's data and its stack of 20 MiB. */
const MEMORY = { initial: 512, maximum: 32_768, shared: true };

function compile(file: string): WebAssembly.Module {
  // An embedder may freeze V8's flags, and setting one then ends the process.
  if (!process.versions.electron) for (const flag of QUICK_START) setFlagsFromString(flag);
  return new WebAssembly.Module(readFileSync(file));
}

/** `directory` is the one that `buildZ3` wrote. */
export async function loadEmbedded(directory: string, module?: WebAssembly.Module): Promise<EmbeddedSolver> {
  // This goes first, since V8 takes no code cache once its flags have changed.
  const factory = requireCached(resolve(directory, "z3-built.js"));
  const compiled = module ?? compile(resolve(directory, "z3-built.wasm"));
  const notOurs = new SolverFailure(`${directory} does not hold Krait's build of Z3.`);
  if (!isFactory(factory)) throw notOurs;
  let exports: WebAssembly.Exports = {};
  const z3 = await new Promise<Z3>((loaded, failed) => {
    factory({
      wasmMemory: new WebAssembly.Memory(MEMORY),
      print() {},
      printErr() {},
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(compiled, imports)
          .then((instance) => {
            exports = instance.exports;
            receive(instance, compiled);
          })
          .catch(failed);
        return {};
      },
    }).then(loaded, failed);
  });
  const { sbrk } = exports;
  if (!isSbrk(sbrk)) throw notOurs;
  return new Embedded(z3, compiled, () => sbrk(0));
}

class Embedded implements EmbeddedSolver {
  readonly identity: string;
  broken = false;
  private current?: SolverContext;
  /** A context that has been closed and not yet deleted, and one that has not yet been used. */
  private closed?: number;
  private spare?: number;
  private readonly heapStart: number;

  constructor(
    private readonly z3: Z3,
    readonly module: WebAssembly.Module,
    private readonly heapEnd: () => number,
  ) {
    this.heapStart = heapEnd();
    this.identity = `embedded ${this.text(z3._Z3_get_full_version())}`;
  }

  open(): SolverContext {
    this.current?.close();
    const context = this.spare ?? this.make();
    this.spare = undefined;
    this.current = guardedContext(
      (commands) => this.guarded(() => this.evaluate(context, commands)),
      () => void ([this.closed, this.current] = [context, undefined]),
    );
    return this.current;
  }

  prepare(): void {
    if (!this.current && !this.broken) this.spare ??= this.make();
  }

  private make(): number {
    return this.guarded(() => {
      if (this.closed !== undefined) this.z3._Z3_del_context(this.closed);
      this.closed = undefined;
      // Options belong to the instance, and would otherwise carry over from the last context.
      this.z3._Z3_global_param_reset_all();
      const made = this.z3._Z3_mk_context_rc(0);
      if (made === 0) throw new Error("out of memory");
      this.z3._set_noop_error_handler(made);
      return made;
    });
  }

  memoryUsed(): number {
    return this.heapEnd() - this.heapStart;
  }

  /** It holds until the next call of Z3, which may make the memory grow. */
  private get heap(): Buffer {
    return Buffer.from(this.z3.HEAPU8.buffer);
  }

  private evaluate(context: number, commands: string): string {
    const size = Buffer.byteLength(commands);
    const input = this.z3._malloc(size + 1);
    if (input === 0) throw new Error("out of memory");
    this.heap.write(commands, input, size);
    this.heap[input + size] = 0;
    const output = this.text(this.z3._Z3_eval_smtlib2_string(context, input));
    this.z3._free(input);
    return output;
  }

  private text(pointer: number): string {
    return this.heap.toString("utf8", pointer, this.heap.indexOf(0, pointer));
  }

  /** An exception that escapes from Z3 has skipped its destructors and left its stack pointer astray, so nothing may call it again. */
  private guarded<Result>(call: () => Result): Result {
    if (this.broken) throw new SolverFailure("The embedded Z3 has crashed earlier.");
    try {
      return call();
    } catch (cause) {
      this.broken = true;
      throw new SolverFailure(
        `The embedded Z3 crashed: ${cause instanceof Error ? cause.message : "an uncaught C++ exception"}`,
        { cause },
      );
    }
  }
}
