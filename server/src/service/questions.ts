// What a worker can be asked about a member. A new question is an entry in each table here, and one in `answers.ts`.
import type { CompareRequest, Comparison } from "../results/comparison";
import type { Diagnostic } from "../core/diagnostics";
import type { ProofSource } from "../search/partial";
import type { Expr } from "../core/expressions";
import type {
  Balance,
  Condition,
  Counterexample,
  Note,
  PathView,
  Profile,
  StateView,
  StepScope,
  Through,
  Trial,
} from "../results/proof";
import type { Repair } from "../results/repair";
import type { Span } from "../core/span";

interface Arguments {
  notes: { readonly offset?: number };
  balances: object;
  conditions: object;
  /** All that its verification sends to the solver. */
  queries: object;
  path: { readonly through: Through };
  state: { readonly through: Through; readonly step: number };
  scope: { readonly step: number };
  /** `uses` names the declarations that the assertion depends on. */
  attempt: { readonly through: Through; readonly step: number; readonly assertion: Expr; readonly uses: readonly string[] };
  counterexample: { readonly condition: number };
  profile: { readonly condition: number };
  repairMember: { readonly contracts: boolean };
  failingRun: object;
  partialProof: { readonly source: ProofSource };
  repairError: { readonly error: { readonly code: string; readonly span: Span } };
  loopInvariants: { readonly error?: { readonly span: Span } };
  /** About the whole program, whichever member is named. */
  repairOrder: object;
  needlessGhosts: object;
  /** About the whole program too. */
  compare: CompareRequest;
}

/** Plain data, and never undefined. */
export interface Answers {
  notes: readonly Note[];
  balances: readonly Balance[];
  conditions: readonly Condition[];
  queries: string;
  path: PathView;
  state: StateView;
  scope: StepScope;
  attempt: Trial;
  counterexample: Counterexample | null;
  profile: Profile;
  repairMember: Repair | null;
  failingRun: Diagnostic | null;
  partialProof: Repair | null;
  repairError: readonly Repair[];
  loopInvariants: Repair | null;
  repairOrder: readonly string[];
  needlessGhosts: readonly Span[];
  compare: Comparison;
}

export type QuestionKind = keyof Answers;

export type Question<Kind extends QuestionKind = QuestionKind> = {
  [Each in Kind]: { readonly kind: Each } & Arguments[Each];
}[Kind];
