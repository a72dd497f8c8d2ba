// Z3 as WebAssembly, called synchronously on the thread that loads it. It has no timers: `:timeout` has no effect.
//
// A context starts as a copy of an image of Z3's memory that the build has made. That is far quicker than to make one and delete
// it, and nothing of one context reaches the next: the same commands always get the same answers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { preamble, USUAL } from "../../solver/preamble";
import { type Solver, type SolverContext, SolverFailure } from "../../solver/solver";
import type { WorkerSetup } from "../messages";
import { guardedContext } from "./context";
import { instantiate, type Z3 } from "./emscripten";
import { tuneV8 } from "./v8-flags";

export interface EmbeddedSolver extends Solver {
  /** Hand it to the solvers of other workers: they then share its machine code. */
  readonly module: WebAssembly.Module;
  /** How many bytes Z3's memory has grown by. WebAssembly never gives them back, so only a new instance frees them. */
  memoryUsed(): number;
  /** True once Z3 has aborted or run out of memory. Every `open` then throws: load another. */
  readonly broken: boolean;
}

/** The build's images: of a new context, and of one that has run the usual preamble. */
type Image = "blank" | "usual";

/** Where an image belongs in the memory, and where its context is. */
interface Layout {
  readonly version: string;
  readonly start: number;
  readonly context: number;
}

const USUAL_PREAMBLE = preamble(USUAL);

const isLayout = (value: unknown): value is Layout => typeof value === "object" && value !== null && "context" in value;

/** `directory` is the one that `buildZ3` wrote. */
export function loadEmbedded(
  directory: string,
  { module, lasting }: Pick<WorkerSetup, "module" | "lasting"> = {},
): EmbeddedSolver {
  const read = (name: string) => readFileSync(join(directory, name));
  const layout: unknown = JSON.parse(read("layout.json").toString());
  if (!isLayout(layout)) throw new SolverFailure(`${directory} does not hold Krait's build of Z3.`);
  if (!module) tuneV8(lasting);
  return new Embedded(module ?? new WebAssembly.Module(read("z3.wasm")), layout, (image) => read(`${image}.image`));
}

class Embedded implements EmbeddedSolver {
  readonly identity: string;
  broken = false;
  private current?: SolverContext;
  private readonly z3: Z3;
  private readonly images: Partial<Record<Image, Buffer>> = {};
  private readonly initialBytes: number;

  constructor(
    readonly module: WebAssembly.Module,
    private readonly layout: Layout,
    private readonly read: (image: Image) => Buffer,
  ) {
    this.z3 = instantiate(module);
    this.initialBytes = this.heap.length;
    this.identity = `embedded ${layout.version}`;
  }

  open(): SolverContext {
    if (this.broken) throw new SolverFailure("The embedded Z3 has crashed earlier.");
    this.current?.close();
    let isNew = true;
    this.current = guardedContext(
      (commands) => {
        const rest = isNew ? this.restore(commands) : commands;
        isNew = false;
        return this.guarded(() => this.evaluate(rest));
      },
      () => undefined,
    );
    return this.current;
  }

  memoryUsed(): number {
    return this.heap.length - this.initialBytes;
  }

  /** It holds until the next call of Z3, which may make the memory grow. */
  private get heap(): Buffer {
    return Buffer.from(this.z3.memory.buffer);
  }

  /** Returns those of a context's first commands that its image has not run. */
  private restore(commands: string): string {
    const image = commands.startsWith(USUAL_PREAMBLE) ? "usual" : "blank";
    this.heap.set((this.images[image] ??= this.read(image)), this.layout.start);
    return image === "usual" ? commands.slice(USUAL_PREAMBLE.length) : commands;
  }

  private evaluate(commands: string): string {
    const size = Buffer.byteLength(commands);
    const input = this.z3.malloc(size + 1);
    if (input === 0) throw new Error("out of memory");
    this.heap.fill(0, input + this.heap.write(commands, input, size), input + size + 1);
    const output = this.z3.Z3_eval_smtlib2_string(this.layout.context, input);
    this.z3.free(input);
    const { heap } = this;
    return heap.toString("utf8", output, heap.indexOf(0, output));
  }

  /** An exception that escapes from Z3 has left its stack pointer astray, so nothing may call it again. */
  private guarded(call: () => string): string {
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
