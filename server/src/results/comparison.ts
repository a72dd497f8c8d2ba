// What `krait compare` finds out about two members.
import type { Assumption } from "../core/assumptions";
import type { Span } from "../core/span";

export interface CompareRequest {
  readonly first: string;
  readonly second: string;
  /** The most iterations of each loop, and nested calls of each recursion, that are looked at where there is no proof. */
  readonly bound: number;
  /** Only searches for loop invariants that prove it. That can take long, so it is asked for last. */
  readonly invariants?: boolean;
}

export type Rule = "contracts" | "bodies" | "induction" | "lockstep" | "invariants" | "unrolling";

/** A variable or a location, such as `x` or `a[0]`, and its value. */
export interface NamedValue {
  readonly name: string;
  readonly value: string;
}

export interface Caveat {
  readonly message: string;
  readonly span?: Span;
}

/** How one of the two members ends on the input. */
export interface Behaviour {
  /** The results and locations on which the two disagree. */
  readonly outputs: readonly NamedValue[];
  /** The values that the run took for variables which the member reads before it assigns them. */
  readonly choices: readonly NamedValue[];
  readonly failure?: Caveat;
}

export interface Difference {
  readonly input: readonly NamedValue[];
  readonly first: Behaviour;
  readonly second: Behaviour;
}

export type Conclusion =
  | { readonly verdict: "proved"; readonly rule: Rule }
  | { readonly verdict: "different"; readonly difference: Difference }
  | { readonly verdict: "bounded"; readonly bound: number }
  | { readonly verdict: "inconclusive" | "invalid" };

export type Comparison = Conclusion & {
  /** Why there is no proof, or what the verdict leaves out. */
  readonly caveats: readonly Caveat[];
  readonly assumed?: readonly Assumption[];
};
