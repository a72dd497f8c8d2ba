// What a worker can be asked about a member. A new question is an entry in each table here, and one in `answers.ts`.
import type { Expr } from "../core/expressions";
import type { Condition, Counterexample, Notes, PathView, Profile, StateView, StepScope, Through, Trial } from "../core/proof";

interface Arguments {
  notes: object;
  conditions: object;
  path: { readonly through: Through };
  state: { readonly through: Through; readonly step: number };
  scope: { readonly step: number };
  /** `uses` names the declarations that the assertion depends on. */
  attempt: { readonly through: Through; readonly step: number; readonly assertion: Expr; readonly uses: readonly string[] };
  counterexample: { readonly condition: number };
  profile: { readonly condition: number };
}

/** Plain data, and never undefined. */
export interface Answers {
  notes: Notes;
  conditions: readonly Condition[];
  path: PathView;
  state: StateView;
  scope: StepScope;
  attempt: Trial;
  counterexample: Counterexample | null;
  profile: Profile;
}

export type QuestionKind = keyof Answers;

export type Question<Kind extends QuestionKind = QuestionKind> = {
  [Each in Kind]: { readonly kind: Each } & Arguments[Each];
}[Kind];
