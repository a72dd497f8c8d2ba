// A wand is a resource named by its shape. Its arguments are the parts whose values are fixed when it is made.
import type { Expr, Wand } from "../../core/expressions";
import { allExpressions, isPure, subexpressions } from "../../core/traversal";
import { PERM, typeKey } from "../../core/types";
import type { Term } from "../../logic/term";
import type { Declarations } from "../declarations";
import { evaluate } from "../expressions/evaluate";
import type { Run } from "../run";
import { type Env, LHS, OLD } from "../state";

/** A value; or the whole heap at a label, where `old` is applied to something that varies inside the wand. */
export type Hole = { readonly kind: "value"; readonly expr: Expr } | { readonly kind: "heap"; readonly label: string };

export interface Shape {
  readonly key: string;
  readonly holes: readonly Hole[];
}

function boundBy(expr: Expr): readonly { readonly name: string }[] {
  return expr.kind === "let" ? [expr.variable] : expr.kind === "quantifier" || expr.kind === "forperm" ? expr.variables : [];
}

/**
 * Whether an expression has one value in all states; labels other than `lhs` name a state that is already fixed. A quantifier
 * stays part of the shape, since the solver is poor at finding two of them equal.
 */
function isFixed(declarations: Declarations, expr: Expr, bound: readonly string[], onRight: boolean): boolean {
  const all = allExpressions([expr]);
  if (
    !isPure(expr) ||
    all.some(
      (each) =>
        (each.kind === "variable" && bound.includes(each.name)) ||
        (onRight && each.kind === "old" && each.label === LHS) ||
        each.kind === "wand",
    )
  )
    return false;
  const heapFree = (each: Expr): boolean => {
    if (each.kind === "old") return true;
    if (each.kind === "amount") return each.amount !== "wildcard";
    if (each.kind === "application" && !declarations.function(each.name).requires.every(isPure)) return false;
    return (
      !["field", "predicate", "acc", "wand", "perm", "forperm", "inhaleExhale", "quantifier"].includes(each.kind) &&
      subexpressions(each).every(heapFree)
    );
  };
  return heapFree(expr);
}

function head(expr: Expr, bound: readonly string[]): string {
  switch (expr.kind) {
    case "variable":
      return `#${bound.lastIndexOf(expr.name)}`;
    case "unary":
    case "binary":
    case "collection":
      return `${expr.operator}:${typeKey(expr.type)}`;
    case "quantifier":
      return `${expr.quantifier}:${expr.variables.map(({ type }) => typeKey(type)).join()}`;
    case "application":
      return `@${expr.name}`;
    case "domainApplication":
      return `@${expr.name}:${expr.typeArgs.map(typeKey).join()}`;
    case "field":
      return `.${expr.field}`;
    case "predicate":
      return `@${expr.predicate}`;
    case "old":
      return expr.label === LHS ? LHS : "old";
    default:
      return expr.kind;
  }
}

export function wandShape(declarations: Declarations, wand: Wand): Shape {
  const holes: Hole[] = [];
  // Outside every right side, `old[lhs]` names the state of an enclosing wand, and is a label like any other.
  const visit = (expr: Expr, bound: readonly string[], onRight: boolean): string => {
    if (isFixed(declarations, expr, bound, onRight)) {
      holes.push({ kind: "value", expr });
      return `_${typeKey(expr.type)}`;
    }
    if (expr.kind === "old" && !(onRight && expr.label === LHS)) holes.push({ kind: "heap", label: expr.label ?? OLD });
    const inner = [...bound, ...boundBy(expr).map(({ name }) => name)];
    const omitted: Expr[] =
      expr.kind === "acc" && !expr.amount ? [{ kind: "amount", amount: "write", type: PERM, span: expr.span }] : [];
    const children = expr.kind === "quantifier" ? [expr.body] : [...subexpressions(expr), ...omitted];
    return `${head(expr, bound)}(${children.map((each, index) => visit(each, inner, onRight || (expr.kind === "wand" && index === 1))).join()})`;
  };
  return { key: visit(wand, [], false), holes };
}

/** A hole may lie under a guard inside the wand, so nothing is checked or learnt of it here. */
export function wandArguments(run: Run, wand: Wand, env: Env): Term[] {
  return run.glance(() =>
    wandShape(run.declarations, wand).holes.map((hole) =>
      hole.kind === "value"
        ? evaluate(run, hole.expr, { ...env, blame: undefined })
        : run.vocabulary.token(env.labels.get(hole.label)?.heap ?? env.heap),
    ),
  );
}
