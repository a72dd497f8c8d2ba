// Writes a missing permission as an assertion.
import { access, and, at, binary, forall, given, integer, le, use, variable } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import type { While } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { allExpressions, conjuncts } from "../../core/traversal";
import type { Share } from "../../engine";
import { freeVariables, mentions, type Term } from "../../logic/term";
import { newSpan } from "../blocks";
import type { ScopedReifier } from "../ghosts/reifier";

/** An assertion for any amount; no amount is all of it. */
export type ClauseTemplate = (amount: Expr | undefined) => Expr;

export const half = (): Expr => binary("fraction", integer(1), integer(2));

function guarded(variables: readonly Variable[], condition: Expr | undefined, body: Expr): Expr {
  return at(newSpan(), forall(variables, given(condition ? [condition] : [], body)));
}

/** The location, for all values of the variables that it depends on; first with as few of the guard's conjuncts as will do. */
export function templatesFor(scope: ScopedReifier, share: Share, guard: Term): ClauseTemplate[] {
  const { t } = scope.run;
  const all = t.and(guard, share.range?.condition ?? t.true);
  const varying = freeVariables(share.args);
  const parts = all.kind === "operation" && all.operator === "and" ? all.args : [all];
  const needed = t.all(parts.filter((each) => mentions(each, varying)));
  return scope.context.names.binding(varying, (variables) => {
    const location = scope.location(share, variables);
    // A clause such as `acc((b ? null : x).f)` would rule out the case that goes wrong.
    if (location?.kind === "field" && mayBeNull(location.receiver)) return [];
    return [...new Set([needed, all])].flatMap((each): ClauseTemplate[] => {
      const condition = each === t.true ? undefined : scope.say(each, variables);
      return location && (condition ?? each === t.true)
        ? [(amount) => guarded(variables, condition, access(location, amount))]
        : [];
    });
  });
}

function mayBeNull(receiver: Expr): boolean {
  return receiver.kind === "conditional" ? [receiver.then, receiver.otherwise].some(mayBeNull) : receiver.kind === "null";
}

/** The one `acc` of an assertion that has just one. */
export function soleAccess(assertion: Expr): Extract<Expr, { kind: "acc" }> | undefined {
  if (assertion.kind === "acc") return assertion;
  if (assertion.kind === "quantifier") return soleAccess(assertion.body);
  return assertion.kind === "binary" && assertion.operator === "implies" ? soleAccess(assertion.right) : undefined;
}

/** The same assertion as a new one, for any amount. */
export function templateOf(assertion: Expr): ClauseTemplate {
  return (amount) => {
    if (assertion.kind === "acc") return access(assertion.location, amount);
    if (assertion.kind === "quantifier") return { ...assertion, span: newSpan(), body: templateOf(assertion.body)(amount) };
    return assertion.kind === "binary"
      ? { ...assertion, span: newSpan(), right: templateOf(assertion.right)(amount) }
      : assertion;
  };
}

/**
 * A claim about a loop's counter, made over all that the counter runs through. `start` tells its value before the loop, and the
 * loop's condition its bound.
 */
export function overCounter(
  template: ClauseTemplate,
  loop: While,
  start: (counter: string) => Expr | undefined,
  taken: readonly string[],
): ClauseTemplate[] {
  const assertion = template(undefined);
  const names = allExpressions([assertion]).flatMap((each) => (each.kind === "variable" ? [each.name] : []));
  return conjuncts(loop.condition).flatMap((test): ClauseTemplate[] => {
    if (
      test.kind !== "binary" ||
      !["lt", "le", "ne"].includes(test.operator) ||
      test.left.kind !== "variable" ||
      test.left.type.kind !== "int" ||
      !names.includes(test.left.name)
    )
      return [];
    const counter = test.left.name;
    // A range that ends at the counter only grows, and is wanted up to the bound.
    if (assertion.kind === "quantifier") return [templateOf(replaceVariables(assertion, new Map([[counter, test.right]])))];
    const first = start(counter);
    if (!first) return [];
    const index = variable(["i", "j", "k", "index"].find((each) => !taken.includes(each)) ?? `${counter}_`);
    const range = and(le(first, use(index)), binary(test.operator === "le" ? "le" : "lt", use(index), test.right));
    return [templateOf(guarded([index], range, replaceVariables(assertion, new Map([[counter, use(index)]]))))];
  });
}
