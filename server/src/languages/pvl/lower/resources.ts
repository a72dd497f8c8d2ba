// Permissions and predicates, and the ways in which an assertion is scaled and taken apart.
import { mapAssertion } from "../../../core/assertions";
import type { Access, Expr, FieldAccess, PredicateInstance } from "../../../core/expressions";
import { conjuncts, isPure } from "../../../core/traversal";
import { BOOL, REF } from "../../../core/types";
import { RATIONAL, type Value } from "../check/types";
import { illTyped, unsupported } from "../problems";
import type { Expression } from "../syntax/tree";
import { elementType, everyElement } from "./arrays";
import { access, amount, and, at, binary, evaluating, implies, not, truth, variablesIn } from "./build";
import { coerce, lower, lowerAssertion } from "./expressions";
import { finalIn } from "./finals";
import { rangeOfLocation } from "./ranges";
import { type Scope, specifying } from "./scope";

/** Where a permission is expected, `1/3` is a third. */
export function lowerAmount(scope: Scope, node: Expression): Expr {
  if (node.kind === "constant" && node.word === "read") return amount("wildcard", node.span);
  const isDivision = node.kind === "binary" && node.operator === "/";
  return coerce(scope, lower(specifying(scope), isDivision ? { ...node, operator: "\\" } : node), RATIONAL);
}

export function locationOf({ expr }: Value): FieldAccess {
  if (expr.kind === "field") return expr;
  const why = finalIn(expr)
    ? " A final field has no permission."
    : expr.kind === "collection"
      ? " Sequences and maps are values: they never change, and need no permission."
      : "";
  throw illTyped(expr.span, `A field or an array element is needed here.${why}`);
}

/** A final field needs no permission, so one to it says only that its object is there. */
export function accessTo(scope: Scope, value: Value, share: Expr): Expr {
  const { expr, type } = value;
  if (finalIn(expr)) return evaluating([share], expr.kind === "asserting" ? expr.assertion : truth(true, expr.span));
  const location = locationOf(value);
  return and(expr.span, [access(location, share), ...rangeOfLocation(scope, location, type, share)]);
}

export function permission(outer: Scope, node: Expression, share: Expr): Expr {
  const scope = specifying(outer);
  if (node.kind === "every") {
    const array = lower(scope, node.target);
    return everyElement(scope, array, (cell) => accessTo(scope, { expr: cell, type: elementType(array) }, share));
  }
  const value = lower(scope, node);
  if (node.kind !== "call") return accessTo(scope, value, share);
  if (value.type.kind !== "resource") throw illTyped(node.span, "A field, an array element or a predicate is needed here.");
  return multiple(value.expr, share);
}

/** `held`, `idle` and `running`. */
export function token({ world: { library } }: Scope, name: string, object: Expr): PredicateInstance {
  const parameters = [{ name: "object", type: REF, span: library.span }];
  const predicate = library.once(name, (heading) => ({ kind: "predicate", ...heading, parameters }));
  return { kind: "predicate", predicate, args: [object], type: BOOL, span: object.span };
}

/** What `fold`, `unfold` and `\unfolding` work on. An inline predicate has no access: it is its body. */
export function predicateAccess(
  scope: Scope,
  node: Expression,
): { access?: Access<PredicateInstance>; guard?: Expr; assertion: Expr } {
  const call = node.kind === "scaled" ? node.body : node;
  if (call.kind !== "call") throw illTyped(node.span, "A predicate with its arguments is needed here.");
  const assertion = lowerAssertion(scope, node);
  const [guard, inner] =
    call.nullSafe && assertion.kind === "binary" ? [assertion.left, assertion.right] : [undefined, assertion];
  const parts = conjuncts(inner).filter(({ reason }) => reason?.code !== "receiver.null");
  const [only] = parts;
  const instance = parts.length === 1 && only.kind === "acc" && only.location.kind === "predicate" ? only.location : undefined;
  const callee = scope.world.instances.get(instance?.predicate ?? "")?.callable;
  if (!instance || only.kind !== "acc" || callee?.name.text !== call.name.text) {
    const { callables, owners } = scope.world.globals;
    const declared = [...callables, ...[...owners.values()].flatMap((each) => each.callables)];
    if (
      declared.some(
        ({ kind, name, modifiers }) => kind === "predicate" && name.text === call.name.text && modifiers.includes("inline"),
      )
    )
      return { assertion };
    throw illTyped(node.span, `${call.name.text} is not a predicate with a body.`);
  }
  if (!callee.definition) throw illTyped(node.span, `The predicate ${call.name.text} has no body.`);
  return { access: { ...only, location: instance }, guard, assertion };
}

/** Rebuilds an assertion with other facts and resources in the same places. */
export function mapLeaves(assertion: Expr, leaf: (expr: Expr) => Expr, guard = (expr: Expr) => expr): Expr {
  return mapAssertion(assertion, { leaf, guard, join: (parts, { span }) => and(span, parts) });
}

/** Assertions that together say the same, each with one fact or resource under its conditions. */
export function splitLeaves(assertion: Expr): Expr[] {
  if (assertion.kind === "binary" && assertion.operator === "and" && !assertion.reason)
    return conjuncts(assertion).flatMap(splitLeaves);
  if (isPure(assertion)) return [assertion];
  const under = (condition: Expr, part: Expr) => splitLeaves(part).map((each) => implies(condition, each));
  switch (assertion.kind) {
    case "binary":
      return assertion.operator === "implies"
        ? under(assertion.left, assertion.right)
        : conjuncts(assertion).flatMap(splitLeaves);
    case "conditional":
      return [...under(assertion.condition, assertion.then), ...under(not(assertion.condition), assertion.otherwise)];
    case "let":
    case "quantifier":
      return splitLeaves(assertion.body).map((body) => ({ ...assertion, body }));
    default:
      return [assertion];
  }
}

/** `[p]A` as it is written: p must be well defined, even if A has no amount to multiply. */
export function multiple(assertion: Expr, factor: Expr): Expr {
  return isPure(assertion) ? evaluating([factor], assertion) : scale(assertion, factor);
}

/** [p]A multiplies each amount in A. */
export function scale(assertion: Expr, factor: Expr): Expr {
  return mapLeaves(assertion, (leaf) => {
    if (leaf.kind === "wand") throw unsupported(leaf.span, "Taking a multiple of a magic wand");
    return leaf.kind === "acc"
      ? { ...leaf, amount: leaf.amount ? at(factor.span, binary("mul", factor, leaf.amount)) : factor }
      : leaf;
  });
}

/** The resources of an assertion that have the given variable as their amount, each put through `claim`. */
export function loansIn(
  assertion: Expr,
  loan: string,
  claim: (leaf: Access<FieldAccess>) => Expr,
  guard?: (expr: Expr) => Expr,
): Expr {
  const keep = (leaf: Expr): Expr => {
    const isLoan = leaf.kind === "acc" && leaf.amount?.kind === "variable" && leaf.amount.name === loan;
    return isLoan && leaf.location.kind === "field" ? claim({ ...leaf, location: leaf.location }) : truth(true, leaf.span);
  };
  const kept = splitLeaves(assertion).filter((each) => lends(each, loan));
  return and(
    assertion.span,
    kept.map((each) => mapLeaves(each, keep, guard)),
  );
}

export function lends(assertion: Expr, loan: string): boolean {
  return variablesIn([assertion]).has(loan);
}
