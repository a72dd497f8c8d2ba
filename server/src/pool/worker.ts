// The entry point of a worker thread: one solver, and the engine beside it.
import { parentPort, workerData } from "node:worker_threads";
import type { Printer } from "../core/printer";
import { verifyMember } from "../engine/verify";
import { isStackOverflow } from "../host/analysis";
import { messageOf } from "../host/files";
import { viperPrinter } from "../languages/viper/printer";
import { compileEmbedded, loadEmbedded } from "../solver/embedded";
import { startNative } from "../solver/native";
import { type Solver, SolverFailure } from "../solver/solver";
import { EMBEDDED, type Interruption, type Job, type Reply, type Request, type WorkerSetup } from "./messages";

/** By language id. Taking them from the languages would load the parsers into every worker. */
const PRINTERS: ReadonlyMap<string, Printer> = new Map([["viper", viperPrinter]]);

/** WebAssembly never returns memory, so a Z3 that once needed this much is replaced. */
const SPENT_BYTES = 256 * 2 ** 20;

interface Backend {
  readonly solver: Solver;
  readonly module?: WebAssembly.Module;
  isSpent(): boolean;
}

function reply(message: Reply): void {
  parentPort?.postMessage(message);
}

async function startBackend(setup: WorkerSetup): Promise<Backend> {
  if (setup.solver !== EMBEDDED) {
    return { solver: startNative(setup.solver, (id) => Atomics.store(setup.childId, 0, id ?? 0)), isSpent: () => false };
  }
  const module = setup.module ?? (await compileEmbedded(setup.z3Directory));
  const solver = await loadEmbedded(setup.z3Directory, module);
  return { solver, module, isSpent: () => solver.broken || solver.memoryUsed() > SPENT_BYTES };
}

function interruptionOf(error: unknown): Interruption {
  const detail = messageOf(error);
  if (error instanceof SolverFailure) return { why: /out of memory|\bOOM\b/i.test(detail) ? "memory" : "solver", detail };
  if (isStackOverflow(error)) return { why: "stack" };
  const tooLarge = error instanceof RangeError && /Invalid string length|maximum size exceeded|allocation failed/.test(detail);
  return { why: tooLarge ? "memory" : "bug", detail };
}

function verify(backend: Backend, job: Job | undefined, member: string): void {
  try {
    const printer = job && PRINTERS.get(job.language);
    if (!printer) throw new Error("the worker has no program in a language that it knows");
    const result = verifyMember(job.program, member, {
      solver: backend.solver,
      printer,
      onDiagnostic: (diagnostic) => reply({ kind: "diagnostic", diagnostic }),
    });
    reply({ kind: "result", result, spent: backend.isSpent() });
  } catch (error) {
    if (process.env.KRAIT_DEBUG) console.error(error);
    reply({ kind: "failure", interruption: interruptionOf(error) });
  }
}

async function serve(setup: WorkerSetup): Promise<void> {
  const backend = await startBackend(setup);
  let job: Job | undefined;
  parentPort?.on("message", (request: Request) => {
    job = request.job ?? job;
    verify(backend, job, request.member);
  });
  reply({ kind: "ready", identity: backend.solver.identity, module: backend.module });
}

// eslint-disable-next-line @typescript-eslint/no-unsafe-argument -- Node leaves `workerData` untyped; `Thread` fills it.
serve(workerData).catch((error: unknown) =>
  reply({ kind: "failure", interruption: { why: "solver", detail: messageOf(error) } }),
);
