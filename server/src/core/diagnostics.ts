import type { Assumption } from "./assumptions";
import type { Span } from "./span";

export interface Related {
  readonly span: Span;
  readonly message: string;
}

export interface Diagnostic {
  readonly severity: "error" | "warning";
  /** `error:reason` for a failed check; otherwise such as `parser.error`, `inconclusive:timeout` or `vacuous.axioms`. */
  readonly code: string;
  readonly message: string;
  /** The statement or clause that is to blame. */
  readonly span: Span;
  /** The very conjunct or access that failed. It is the range shown if it starts on the line of `span`, else a related place. */
  readonly focus?: Related;
  readonly related?: readonly Related[];
  /** The name that is called here, if nothing declares it. */
  readonly unknownCallee?: string;
  /** The name that stands for a type here, if nothing declares it. */
  readonly unknownType?: string;
  /** The interpreter has run the program into this failure. */
  readonly confirmed?: true;
  /** Its message names a precondition that prevents it. */
  readonly isPreventable?: true;
}

export type MemberVerdict = "verified" | "failed" | "inconclusive";

/** An undecided member has exactly one diagnostic whose code starts with `inconclusive:`, and may have failed besides. */
export interface MemberResult {
  readonly verdict: MemberVerdict;
  readonly diagnostics: readonly Diagnostic[];
  /** Those of the user's assumptions that it leans on. */
  readonly assumed?: readonly Assumption[];
}
