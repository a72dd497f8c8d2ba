import type { Diagnostic } from "../core/diagnostics";
import type { Printer } from "../core/printer";
import type { Solver } from "../solver/solver";

export interface EngineOptions {
  readonly solver: Solver;
  readonly printer: Printer;
  /** A check that exhausts the solver gets one more try, not several. */
  readonly impatient?: boolean;
  /** Only the trace is wanted, so no check is proved. */
  readonly traceOnly?: boolean;
  /** Called with each error as soon as it is certain, so that it survives if the member is cut short. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}
