// The entry point of a worker thread: one solver, and the engine beside it.
import { parentPort, workerData } from "node:worker_threads";
import { Dependencies } from "../trees/dependencies";
import type { Printer } from "../core/printer";
import { adviser } from "../explain/lacks";
import { isStackOverflow } from "../host/analysis";
import { messageOf } from "../host/files";
import { prover } from "../search/quantifiers";
import { decideMember } from "../search/verify";
import { cPrinter } from "../languages/c/printer";
import { javaPrinter, pvlPrinter } from "../vercors/printer";
import { qfisPrinter } from "../languages/qfis/printer";
import { viperPrinter } from "../languages/viper/printer";
import { loadEmbedded } from "./solvers/embedded";
import { startNative } from "./solvers/native";
import { seeded } from "./solvers/seed";
import { type Solver, SolverFailure } from "../solver/solver";
import { Answerer } from "./answers";
import { solverSeed } from "./defaults";
import { EMBEDDED, type Interruption, type Job, type Reply, type Request, type WorkerSetup } from "./messages";
import { unpack } from "./packing";

/** By language id. Taking them from the languages would load the parsers into every worker. */
const PRINTERS: ReadonlyMap<string, Printer> = new Map<string, Printer>([
  ["viper", viperPrinter],
  ["pvl", pvlPrinter],
  ["java", javaPrinter],
  ["qfis", qfisPrinter],
  ["c", cPrinter],
]);

/** WebAssembly never returns memory, so a Z3 that once needed this much is replaced. */
const SPENT_BYTES = 256 * 2 ** 20;

interface Backend {
  readonly solver: Solver;
  readonly module?: WebAssembly.Module;
  isBroken(): boolean;
  isSwollen(): boolean;
}

/** The job of the latest request. */
interface Work {
  readonly job: Job;
  readonly dependencies: Dependencies;
  readonly printer?: Printer;
}

function reply(message: Reply): void {
  parentPort?.postMessage(message);
}

function startBackend(setup: WorkerSetup): Backend {
  if (setup.solver !== EMBEDDED) {
    return {
      solver: startNative(setup.solver, (id) => Atomics.store(setup.childId, 0, id ?? 0)),
      isBroken: () => false,
      isSwollen: () => false,
    };
  }
  const solver = loadEmbedded(setup.z3Directory, setup);
  return {
    solver,
    module: solver.module,
    isBroken: () => solver.broken,
    isSwollen: () => solver.memoryUsed() > SPENT_BYTES,
  };
}

function interruptionOf(error: unknown): Interruption {
  const detail = messageOf(error);
  if (error instanceof SolverFailure) return { why: /out of memory|\bOOM\b/i.test(detail) ? "memory" : "solver", detail };
  if (isStackOverflow(error)) return { why: "stack" };
  const tooLarge = error instanceof RangeError && /Invalid string length|maximum size exceeded|allocation failed/.test(detail);
  return { why: tooLarge ? "memory" : "bug", detail };
}

/** The engine sees only what the cache key covers, so a cached result is the one that it would give again. */
function perform(backend: Backend, answerer: Answerer, work: Work | undefined, { member: name, question }: Request): void {
  try {
    const member = work?.dependencies.declaration(name);
    if (!member || !work?.printer) throw new Error("the worker lacks the member, or its language's printer");
    const [slice, options] = [
      work.dependencies.slice(member),
      {
        solver: seeded(backend.solver, solverSeed(process.env)),
        printer: work.printer,
        adviser,
        prover,
        assume: work.job.assume,
      },
    ];
    if (question) {
      const { text } = work.job;
      if (!text) throw new Error("the worker lacks the program's text");
      const answers = answerer.answer(question, { job: { ...work.job, text }, member: name, slice, options });
      reply({ kind: "answer", answers, spent: backend.isBroken(), swollen: backend.isSwollen() });
      return;
    }
    const result = decideMember(slice, name, {
      ...options,
      onDiagnostic: (diagnostic) => reply({ kind: "diagnostic", diagnostic }),
    });
    reply({ kind: "result", result, spent: backend.isBroken() || backend.isSwollen() });
  } catch (error) {
    if (process.env.KRAIT_DEBUG) console.error(error);
    reply({ kind: "failure", interruption: interruptionOf(error) });
  }
}

function serve(setup: WorkerSetup): void {
  const backend = startBackend(setup);
  const answerer = new Answerer();
  let work: Work | undefined;
  parentPort?.on("message", (request: Request) => {
    const job = request.job && { ...request.job, program: unpack(request.job.program) };
    if (job) work = { job, dependencies: new Dependencies(job.program), printer: PRINTERS.get(job.language) };
    perform(backend, answerer, work, request);
  });
  reply({ kind: "ready", identity: backend.solver.identity, module: backend.module });
}

try {
  // eslint-disable-next-line @typescript-eslint/no-unsafe-argument -- Node leaves `workerData` untyped; `Thread` fills it.
  serve(workerData);
} catch (error) {
  reply({ kind: "failure", interruption: { why: "solver", detail: messageOf(error) } });
}
