// How a run ends.
import type { Span } from "../core/span";

/** The part of an error's code after the colon. */
export type Reason =
  | "assertion.false"
  | "insufficient.permission"
  | "negative.permission"
  | "permission.not.positive"
  | "division.by.zero"
  | "integer.overflow"
  | "seq.index.negative"
  | "seq.index.length"
  | "map.key.contains"
  | "qp.not.injective"
  | "wand.not.found";

export interface WentWrong {
  readonly kind: "wrong";
  /** The member whose duty it was: the caller for a precondition, the callee for its body and postcondition. */
  readonly member: string;
  readonly reason: Reason;
  /** The statement or clause. */
  readonly span: Span;
  /** The conjunct or access that failed. */
  readonly focus: Span;
  /** What the assertion says of itself. It tells apart the checks that a front end has put at one place. */
  readonly wording?: string;
}

export type Obstacle =
  | "fuel"
  | "unbounded quantifier"
  /** A domain's value or function, or a function with no body. */
  | "uninterpreted"
  /** A value that is unknown but fixed, such as that of a `total` read out of range. */
  | "unspecified"
  /** The answer depends on exactly which footprint a wand has, or on which frame a loop of `goto`s sets aside. */
  | "footprint"
  | "unsupported";

export type Interruption =
  | WentWrong
  /** An assumption is false, so this is not a run of the program at all. */
  | { readonly kind: "discarded"; readonly span: Span }
  | { readonly kind: "undecided"; readonly obstacle: Obstacle; readonly span: Span };

export type Outcome = Interruption | { readonly kind: "finished" };

/** Carries an interruption up to whoever started the run. */
export class Stop extends Error {
  constructor(readonly outcome: Interruption) {
    super(outcome.kind);
  }
}

/** The result of the action, or the `Stop` that ended it. */
export function catchStop<Result>(action: () => Result): Result | Stop {
  try {
    return action();
  } catch (error) {
    if (error instanceof Stop) return error;
    throw error;
  }
}
