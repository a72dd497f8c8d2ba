// Puts the definitions of inline functions and predicates in the place of their uses.
import { spelled } from "../../core/origin";
import { mayReadHeap } from "../assertions";
import { asserting, evaluating, present, unchecked, use } from "../build";
import { inconsistent } from "../problems";
import { allExpressions, boundBy, mapChildren, mapRoutine, mentions } from "../traversal";
import type { Expr, Routine, Variable } from "../tree";
import type { Work } from "../work";
import { gatherTriggers } from "./triggers";

export function lowerInline(routine: Routine, work: Work): Routine {
  const open = routine.inline ? [routine.id] : [];
  return mapRoutine(routine, (root) => {
    const gathered = gatherTriggers(root);
    const expanded = expand(work, gathered, open);
    return expanded === gathered ? gathered : gatherTriggers(expanded);
  });
}

/** A clause or the definition of another routine, said of these arguments and with nothing inline left in it. */
export function transplant(work: Work, from: Routine, clause: Expr, args: readonly Expr[]): Expr {
  return gatherTriggers(expand(work, copy(work, from, clause, args), []));
}

/** The bound variables are renamed where the member has their names, so that none captures an argument. */
function copy(work: Work, { parameters }: Routine, root: Expr, args: readonly Expr[]): Expr {
  const values = new Map(parameters.map(({ name }, i) => [name, args[i]]));
  const rename = (variable: Variable): Variable => {
    const { type, span, origin } = variable;
    const renamed = origin?.kind === "generated" ? work.names.twin(variable) : work.names.named(spelled(variable), type, span);
    values.set(variable.name, use(renamed));
    return renamed;
  };
  const visit = (expr: Expr): Expr => {
    const value = expr.kind === "variable" ? values.get(expr.name) : undefined;
    if (value) return { ...value, span: expr.span, marks: expr.marks };
    const read = expr.kind === "wand" ? parameters.find((each) => readsThrough(expr, each)) : undefined;
    if (read) return outsideWand(expr, read);
    const variables = boundBy(expr).map(rename);
    const copied = mapChildren(expr, visit);
    if (copied.kind === "quantifier") return { ...copied, variables };
    return "variable" in copied ? { ...copied, variable: variables[0] } : copied;
  };
  const readsThrough = (wand: Expr, parameter: Variable) => mentions(wand, [parameter]) && mayReadHeap(visit(use(parameter)));
  // The sides of a wand have heaps of their own, in which an argument would mean something else.
  const outsideWand = (wand: Expr, parameter: Variable): Expr => {
    const [value, variable] = [visit(use(parameter, wand.span)), work.names.twin(parameter)];
    values.set(parameter.name, use(variable));
    const body = visit(wand);
    values.set(parameter.name, value);
    return { kind: "let", variable, value, body, type: body.type, span: body.span };
  };
  return visit(gatherTriggers(root));
}

/** `open` has the routines whose definitions the expression lies in. */
function expand(work: Work, root: Expr, open: readonly string[]): Expr {
  const expr = mapChildren(root, (child) => expand(work, child, open));
  if ((expr.kind !== "application" && expr.kind !== "predicate") || !work.routine(expr.callee.routine).inline) return expr;
  const { args, span, marks } = expr;
  const callee = work.instance(expr.callee);
  if (!callee.definition) return expr;
  if (open.includes(callee.id)) throw inconsistent(span, `${callee.name} is inline, so it cannot be recursive.`);
  const isFunction = expr.kind === "application";
  const body = expand(work, copy(work, callee, callee.definition, isFunction ? args.map(unchecked) : args), [...open, callee.id]);
  // Each argument of a function is evaluated, even one that the body does not use.
  const mayBeNull = isFunction && callee.hasReceiver && !work.isSelf(args[0]);
  const guarded = mayBeNull ? asserting(present(unchecked(args[0]), work.quote(args[0].span)), body) : body;
  const whole = evaluating(isFunction ? args : [], guarded);
  // Inline definitions can double a member's size at each level.
  work.expansion.grow(allExpressions([whole]).length, span);
  return { ...whole, span, ...(marks && { marks }) };
}
