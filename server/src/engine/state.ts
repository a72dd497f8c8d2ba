import type { Expr } from "../core/expressions";
import { withEntry } from "../core/paged-map";
import { replaceVariables } from "../core/rewriting";
import type { TypeArguments } from "../core/types";
import type { Term } from "../logic/term";
import type { Blame } from "./blame";
import { EMPTY_HEAP, type Heap } from "./heap/table";
import { Store } from "./store";
import type { Measure } from "./termination";

/** The heap at a label, which only some paths may have passed. */
export interface Labelled {
  readonly heap: Heap;
  readonly reached?: Term;
}

export type Labels = ReadonlyMap<string, Labelled>;

/** The labels of a method's start and of a wand's left side. */
export const OLD = "";
export const LHS = "lhs";

export function withLabel(labels: Labels, name: string, heap: Heap): Labels {
  return withEntry(labels, name, { heap });
}

/** Where a method stands between two statements. What is known there is the run's path. */
export interface State {
  readonly store: Store;
  readonly heap: Heap;
  readonly labels: Labels;
  /** Inside `package`: the heaps from which the footprint is drawn, the nearest first. */
  readonly outer: readonly Heap[];
  /** What the method has promised to decrease. */
  readonly measure?: Measure;
}

/** Where and how an expression is evaluated. */
export interface Env {
  readonly store: Store;
  readonly heap: Heap;
  readonly labels: Labels;
  /** In the middle of an exhale: what is left, which is what `perm` and `forperm` see. */
  readonly remaining?: Heap;
  readonly result?: Term;
  readonly types: TypeArguments;
  /** Absent where the expression is known to be well defined, as a callee's contract is. */
  readonly blame?: Blame;
  /** Who is blamed for a negative amount even then. */
  readonly amountBlame?: Blame;
  /** The wording that the enclosing assertion asks for. */
  readonly reason?: Expr["reason"];
  /** The side of an inhale-exhale pair that counts. */
  readonly side: "inhale" | "exhale";
  /** As in a function: an amount matters only as zero or positive, and nothing is ever given up. */
  readonly reading: boolean;
  /** The predicates whose bodies are being unfolded by an enclosing `unfolding`. */
  readonly unfolding: readonly string[];
  /** The function that is being turned into an axiom. Only values matter then, not the facts about the heap. */
  readonly axiomOf?: string;
  /** The measure of the function whose own text this is. */
  readonly measure?: Measure;
  /** In a function's own text: when the postconditions of its recursive group may be assumed of an application. */
  readonly hypothesis?: Term;
  /** The variables of the user's enclosing quantifiers. */
  readonly quantified: readonly Term[];
  /** The variables of the member, by which messages name values. */
  readonly scope: Store;
  /** In the text of a callee or a predicate: what the member passes for each parameter. */
  readonly arguments?: ReadonlyMap<string, Expr>;
}

export const BLANK: Env = {
  store: Store.EMPTY,
  heap: EMPTY_HEAP,
  labels: new Map(),
  types: new Map(),
  side: "inhale",
  reading: false,
  unfolding: [],
  quantified: [],
  scope: Store.EMPTY,
};

export function envOf({ store, heap, labels }: State, blame?: Blame): Env {
  return { ...BLANK, store, heap, labels, blame, scope: store };
}

/** For the text of another declaration, whose own verification shows that it is well defined. */
export function enter(
  env: Env,
  parameters: readonly { readonly name: string }[],
  args: readonly Term[],
  written?: readonly Expr[],
): Env {
  return {
    ...env,
    store: Store.EMPTY.bind(parameters, args),
    arguments:
      written &&
      new Map(
        parameters.map(({ name }, index) => [
          name,
          env.arguments ? replaceVariables(written[index], env.arguments) : written[index],
        ]),
      ),
    blame: undefined,
    amountBlame: undefined,
    reason: undefined,
    measure: undefined,
    hypothesis: undefined,
    result: undefined,
    remaining: undefined,
  };
}
