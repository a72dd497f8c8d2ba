// The `unfolding` expressions that might make an expression well defined, where no statement can.
import { access } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import type { Member } from "../../core/program";
import { bodyExpressions, contractExpressions, isPure, subexpressions } from "../../core/traversal";
import { REF } from "../../core/types";
import type { Lack } from "../../engine";
import { branchesOf } from "../../explain/context";
import { type Candidate, type Draft, replaceExpression, withMember } from "../draft";
import { heldAmount } from "./statements";
import { containers, quantifiedContainers } from "./sources";
import { servedStep } from "./points";
import type { Failure } from "../trial";
import { ScopedReifier } from "./reifier";

/** The expressions from a root of the member down to the one that reads the resource, or applies the function that needs it. */
export function wayToFailure({ check }: Failure, { resource }: Lack, member: Member): Expr[] {
  const isTarget = (expr: Expr): boolean => expr === resource || (expr.kind === "application" && expr.span === check.blame.span);
  const search = (expr: Expr): Expr[] | undefined => {
    if (isTarget(expr)) return [expr];
    for (const child of subexpressions(expr)) {
      const rest = search(child);
      if (rest) return [expr, ...rest];
    }
    return undefined;
  };
  // The body comes first: a function's own precondition may be what one of its recursive applications lacks.
  return (
    [...bodyExpressions(member), ...contractExpressions(member)]
      .map(search)
      .find((each) => each && (each.at(-1) !== resource || !check.blame.arguments)) ?? []
  );
}

/** Whether the child is evaluated just when, and just where, its parent is. */
function isPlainPart(parent: Expr, child: Expr): boolean {
  if (parent.kind === "binary" && ["and", "or", "implies"].includes(parent.operator)) return false;
  if (parent.kind === "conditional") return child === parent.condition;
  return ["unary", "binary", "collection", "application", "domainApplication", "field"].includes(parent.kind);
}

export function unfoldingCandidates(failure: Failure, draft: Draft, member: Member): Candidate[] {
  const { run, check } = failure;
  const { lack } = check.reason;
  const way = lack ? wayToFailure(failure, lack, member) : [];
  if (!lack || way.length === 0 || failure.inAddition) return [];
  const served = servedStep(failure)?.action;
  const hasPosition =
    member.kind === "method" &&
    served !== undefined &&
    served.kind !== "precondition" &&
    !(served.kind === "test" && served.statement.kind === "while");
  const store = check.blame.arguments ? lack.env.scope : lack.env.store;
  const variables = store
    .entries()
    .map(([name, { sort }]) => ({ name, type: run.vocabulary.types.get(sort) ?? REF, span: member.span }));
  const scope = new ScopedReifier(run, { ...lack.env, store }, variables, branchesOf(run, lack.path), lack.path);
  const sources = [...containers(run, lack.heap, lack.path, lack.share), ...quantifiedContainers(run, lack.heap, lack.share)];
  return sources.flatMap(({ family, chunk, doubt }) => {
    const location = scope.location({ family, args: chunk.args });
    if (location?.kind !== "predicate") return [];
    const amount = member.kind === "function" ? undefined : scope.amount(heldAmount(scope, chunk.amount));
    return scopesOf(way).map((body, index) => ({
      draft: withMember(
        draft,
        replaceExpression(member, body, {
          kind: "unfolding",
          type: body.type,
          span: body.span,
          access: access(location, amount),
          body,
        }),
      ),
      cost: doubt + 0.2 * index + (hasPosition ? 5 : 0),
      topic: `${run.options.printer.expression(location)} ${body.span.start}`,
    }));
  });
}

/** What to put the `unfolding` around: as much as is evaluated together, or else only the access. */
function scopesOf(way: readonly Expr[]): Expr[] {
  const isValue = (expr: Expr, index: number): boolean => {
    const parent = way.at(index - 1);
    return (
      isPure(expr) &&
      !expr.span.use &&
      expr.kind !== "predicate" &&
      !(index > 0 && parent?.kind === "acc" && parent.location === expr)
    );
  };
  let top = way.length - 1;
  while (top > 0 && isPlainPart(way[top - 1], way[top]) && isValue(way[top - 1], top - 1)) top--;
  return [...new Set([top, way.length - 1])].filter((index) => isValue(way[index], index)).map((index) => way[index]);
}
