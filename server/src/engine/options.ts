import type { Assumption } from "../core/assumptions";
import type { Diagnostic, Related } from "../core/diagnostics";
import type { Printer } from "../core/printer";
import type { Span } from "../core/span";
import type { Path } from "../logic/path";
import type { Term } from "../logic/term";
import type { Answer } from "../solver/session";
import type { Solver } from "../solver/solver";
import type { Lack } from "./blame";
import type { FinishedRun, OpenRun, RunFacts } from "./finished";

/** Says more than the verdict, which it cannot change: of a permission that is lacking, and of a proof that is empty. */
export interface Adviser {
  /** The rest of a sentence that starts "this needs all of acc(x.f), ". */
  holding(run: RunFacts, lack: Lack): string;
  whereabouts(run: RunFacts, lack: Lack): readonly Related[];
  warnings(run: FinishedRun): readonly Diagnostic[];
}

/** Answers a check that is asked alone, and may call on the engine's own attempt. This is trusted: see docs/soundness.md. */
export type Prover = (path: Path, goal: Term, byEngine: () => Answer) => Answer;

export interface EngineOptions {
  readonly solver: Solver;
  readonly printer: Printer;
  readonly adviser?: Adviser;
  readonly prover?: (run: OpenRun) => Prover | undefined;
  readonly assume?: readonly Assumption[];
  /** For a search: a check that exhausts the solver gets one more try, not several, and contradictions are not looked for. */
  readonly impatient?: boolean;
  /** For a search: checks are taken as proved for this many steps, or until a step with this span, as an earlier run proved them. */
  readonly presumed?: number | Span;
  /** Only the trace is wanted, so no check is proved. */
  readonly traceOnly?: boolean;
  /** For a search: checks are neither proved nor assumed, so the trace goes wherever a run could that needed no permission. */
  readonly unchecked?: boolean;
  /** For a search: only checks of permissions are proved, and the others are assumed. */
  readonly onlyPermissions?: boolean;
  /** For a search: whether the run ends with this error. */
  readonly stopsAt?: (error: Diagnostic) => boolean;
  /** Called with each error as soon as it is certain, so that it survives if the member is cut short. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}
