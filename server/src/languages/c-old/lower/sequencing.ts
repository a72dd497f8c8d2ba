// C leaves open in which order operands are evaluated. Krait picks one, and refuses an expression where the choice could matter.
import type { Expr } from "../../../core/expressions";
import { spelled } from "../../../core/origin";
import type { Block } from "../../../core/program";
import type { Span } from "../../../core/span";
import { allExpressions, allStatements, statementExpressions, writtenIn } from "../../../core/traversal";
import { unsupported } from "../problems";
import type { Assignment, Expression } from "../syntax/tree";
import { mayFail, type Value } from "./build";
import { lookUp } from "./places";
import type { Binding, Place, Scope } from "./scope";

const ADVICE = "C does not say which comes first: split it into statements.";

type Operand = Expr | Value | Binding;

function expressionsOf(operand: Operand): readonly Expr[] {
  if ("expr" in operand) return [operand.expr];
  if ("span" in operand) return [operand];
  return operand.kind === "value" ? [operand.value.expr] : operand.place.indices;
}

/** Whether the statements change nothing, and only check. */
export function onlyChecks(block: Block): boolean {
  return allStatements(block).every(({ kind }) => kind === "assert" || kind === "if");
}

export function inAnyOrder<A extends Operand, B extends Operand>(
  scope: Scope,
  span: Span,
  first: () => A,
  second: () => B,
): [A, B] {
  const [a, b] = [scope.code.capture(first), scope.code.capture(second)];
  interleave(scope, span, [a, b]);
  return [a[1], b[1]];
}

export function allInAnyOrder<T extends Operand>(scope: Scope, span: Span, operands: readonly (() => T)[]): T[] {
  const lowered = operands.map((each) => scope.code.capture(each));
  interleave(scope, span, lowered);
  return lowered.map(([, operand]) => operand);
}

function interleave({ code, unit }: Scope, span: Span, operands: readonly (readonly [Block, Operand])[]): void {
  if (operands.every(([block]) => block.length === 0)) return;
  const parts = operands.map(([block, operand]) => {
    const statements = allStatements(block);
    const results = expressionsOf(operand);
    const evaluated = statements.flatMap(statementExpressions);
    const used = allExpressions([...evaluated, ...results]).flatMap((each) => (each.kind === "variable" ? [each.name] : []));
    unit.file.budget.spend(span, used.length / 16);
    const fails =
      statements.some(({ kind }) => kind === "assert" || kind === "call") ||
      statements.some((each) => each.kind !== "assume" && statementExpressions(each).some(mayFail));
    return {
      block,
      results,
      used: new Set(used),
      written: writtenIn(block),
      stops: statements.some((each) => code.stops.has(each)),
      mayNotEnd: statements.some(({ kind }) => kind === "while" || kind === "call" || kind === "label"),
      fails,
    };
  });
  for (const part of parts)
    for (const name of part.written)
      if (parts.some((other) => other !== part && other.used.has(name)))
        unsupported(span, `an expression that changes ${code.spelling(name)} in one operand and uses it in another`, ADVICE);
  // An operand that may end the run goes last, after those that may never end, so that it hides no failure of another.
  const stopping = parts.filter(({ stops }) => stops);
  if (stopping.length > 1 && stopping.some(({ fails, results }) => fails || results.some(mayFail)))
    unsupported(span, "an expression with two operands that may each end the run", ADVICE);
  const others = parts.filter(({ stops }) => !stops).sort((a, b) => Number(a.mayNotEnd) - Number(b.mayNotEnd));
  for (const [place, { block, results }] of others.entries()) {
    code.append(block);
    const isFollowed = stopping.length > 0 || (place < others.length - 1 && others[others.length - 1].mayNotEnd);
    if (isFollowed) for (const each of results) code.discard(each);
  }
  for (const { block } of stopping) code.append(block);
}

/** The assignments whose effects may still be pending when the value is ready. */
function pendingIn(value: Expression): Assignment[] {
  switch (value.kind) {
    case "assignment":
      return [value, ...pendingIn(value.target), ...pendingIn(value.value)];
    case "binary":
      return [...(/^(,|&&|\|\|)$/.test(value.operator) ? [] : pendingIn(value.left)), ...pendingIn(value.right)];
    case "conditional":
      return [...pendingIn(value.then), ...pendingIn(value.otherwise)];
    case "index":
      return [...pendingIn(value.array), ...pendingIn(value.index)];
    case "unary":
    case "cast":
      return pendingIn(value.operand);
    default:
      return [];
  }
}

/** Refuses `x = x++` and the like. In `a[i] = a[j] = 0` both stores are of one value, so their order does not matter. */
export function checkChangedOnce(scope: Scope, place: Place, value: Expression, span: Span): void {
  const { storage, indices } = place;
  if (indices.length > 0 && value.kind === "assignment" && !value.operator)
    return checkChangedOnce(scope, place, value.value, span);
  for (const { target } of pendingIn(value)) {
    let base = target;
    while (base.kind === "index" || base.kind === "unary") base = base.kind === "index" ? base.array : base.operand;
    const binding = base.kind === "name" ? lookUp(scope, base.name, base.span) : undefined;
    if (binding && binding.kind !== "value" && binding.place.storage === storage)
      unsupported(span, `an expression that changes ${spelled(storage.variable)} twice`, ADVICE);
  }
}
