// `\length(p)` is Krait's own: how many elements are valid from p on.
import type { Span } from "../../../core/span";
import { and, at, binary, integer, not } from "../../../ir/build";
import type { Expr } from "../../../ir/tree";
import { BOOLEAN, INT } from "../../../ir/types";
import type { Binary, Expression } from "../syntax/tree";
import { sharing } from "./builtins";
import { integerOf, operand, valueOf } from "./expressions";
import { predecessor, shifted, targetOf } from "./operators";
import type { Scope } from "./scope";
import { isConst, MATHEMATICAL } from "./types";
import { checkMoment, choice, operation, tested, type Value } from "./values";

const validity = (set: Value, span: Span): Expr =>
  operation(isConst(targetOf(set)) ? "readable" : "valid", BOOLEAN, span, [set.expr]);

export function lengthOf(scope: Scope, argument: Expression, span: Span): Value {
  const { type, isSet } = operand(scope, argument);
  if (type.kind === "array" && type.length && !isSet) return { expr: at(span, type.length), type: MATHEMATICAL };
  checkMoment(scope, span);
  return sharing(scope, valueOf(scope, argument), (start) => {
    const rest = operation("remaining", INT, span, [start.expr]);
    return { expr: choice(validity(start, span), rest, integer(0, span), INT, span), type: MATHEMATICAL };
  });
}

function measured(term: Expression): Expression | undefined {
  const isLength = term.kind === "call" && term.callee.kind === "name" && term.callee.name === "\\length" && !term.callee.labels;
  return isLength && term.args.length === 1 ? term.args[0] : undefined;
}

/** `\length(p) >= n` and the like in terms of `\valid`, which is what the passes and the searches read a size from. */
export function boundOnLength(scope: Scope, { operator, left, right, span }: Binary): Value | undefined {
  const isFirst = operator === ">=" || operator === ">" || (operator === "==" && !!measured(left));
  const [argument, bound] = isFirst ? [measured(left), right] : [measured(right), left];
  if (!argument || !["<", "<=", "==", ">=", ">"].includes(operator) || operand(scope, argument).type.kind === "array")
    return undefined;
  checkMoment(scope, span);
  const validUpTo = (isIncluded: boolean): Expr => {
    const last = integerOf(scope, bound);
    const range = operation("interval", INT, span, [integer(0, span), isIncluded ? last : predecessor(last)]);
    return validity(shifted(valueOf(scope, argument), range, span), span);
  };
  const reaches = validUpTo(operator === "<" || operator === ">");
  if (operator !== "==") return tested(reaches);
  return tested(and(span, [binary("le", integer(0, span), integerOf(scope, bound)), reaches, not(validUpTo(true))]));
}
