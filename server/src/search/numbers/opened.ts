// A loop whose condition reads inside a predicate is best proved with the predicate open: unfolded before it, and folded after it.
import type { Expr } from "../../core/expressions";
import type { Method, Program, Statement } from "../../core/program";
import { conjuncts } from "../../core/traversal";
import { newSpan } from "../blocks";
import { isInstance } from "./candidates/framing";

export interface Opened {
  /** It starts by unfolding the instances of its precondition. */
  readonly method: Method;
  /** The same with the postcondition's folded at its end. That may be no place to write them, so it serves only to find invariants. */
  readonly closed: Method;
}

export function withOpenPredicates({ predicates }: Program, method: Method): Opened | undefined {
  const each = (kind: "fold" | "unfold", clauses: readonly Expr[]): Statement[] =>
    clauses
      .flatMap(conjuncts)
      .filter(isInstance)
      .filter(({ location }) => predicates.some(({ name, body }) => name === location.predicate && body))
      .map((access) => ({ kind, span: newSpan(), access }));
  const unfolds = each("unfold", method.requires);
  const body = [...unfolds, ...(method.body ?? [])];
  return unfolds.length > 0
    ? { method: { ...method, body }, closed: { ...method, body: [...body, ...each("fold", method.ensures)] } }
    : undefined;
}
