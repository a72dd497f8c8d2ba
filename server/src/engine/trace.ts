// The record of a member's symbolic execution, for whatever shows or searches a proof.
import type { Statement } from "../core/program";
import type { Span } from "../core/span";
import type { Path } from "../logic/path";
import type { Obligation } from "./obligations";
import type { State } from "./state";

export type StepKind =
  Statement["kind"] | "precondition" | "postcondition" | "body" | "then" | "else" | "establish" | "invariant" | "preserve";

export interface Step {
  readonly kind: StepKind;
  readonly span: Span;
  /** The state after the step, and what is known before and after it. */
  readonly state: State;
  readonly before: Path;
  readonly after: Path;
  readonly checks: readonly Obligation[];
}

export class Trace {
  readonly steps: Step[] = [];
  private checks: Obligation[] = [];

  check(obligation: Obligation): void {
    this.checks.push(obligation);
  }

  /** Ends a step, which owns the checks made since the one before. */
  step(step: Omit<Step, "checks">): void {
    this.steps.push({ ...step, checks: this.checks });
    this.checks = [];
  }
}
