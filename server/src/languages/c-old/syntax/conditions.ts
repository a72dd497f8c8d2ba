// The condition of an #if.
import type { Span } from "../../../core/span";
import { calculate } from "../arithmetic";
import { LIBRARY_CONSTANTS } from "../library";
import { refuse } from "../problems";
import { TermReader } from "./read-terms";
import type { Token } from "./tokens";
import type { Expression } from "./tree";

export function evaluateCondition(tokens: readonly Token[], span: Span): boolean {
  const reader = new TermReader(tokens, span, "C");
  const condition = reader.term();
  reader.expectEnd();
  // Where an operand is unsigned, a negative one would wrap around.
  const hasUnsigned = tokens.some(
    ({ kind, text }) => (kind === "number" && /u/i.test(text)) || LIBRARY_CONSTANTS.get(text)?.type.signed === false,
  );
  const valueOf = (expression: Expression): bigint => {
    const value = step(expression, valueOf);
    if (value !== undefined && !(hasUnsigned && value < 0n)) return value;
    const cause = expression.kind === "name" ? `: this file does not define ${expression.name}` : "";
    return refuse(expression.span, `Krait cannot evaluate this condition${cause}.`);
  };
  return valueOf(condition) !== 0n;
}

function step(expression: Expression, valueOf: (part: Expression) => bigint): bigint | undefined {
  switch (expression.kind) {
    case "number":
      return expression.value;
    case "name":
      return LIBRARY_CONSTANTS.get(expression.name)?.value;
    case "unary":
      return calculate(
        expression.operator === "!" ? "==" : expression.operator === "~" ? "^" : expression.operator,
        expression.operator === "~" ? -1n : 0n,
        valueOf(expression.operand),
      );
    case "binary": {
      const left = valueOf(expression.left);
      if (expression.operator === (left === 0n ? "&&" : "||")) return left === 0n ? 0n : 1n;
      return calculate(expression.operator, left, valueOf(expression.right));
    }
    case "conditional":
      return valueOf(valueOf(expression.condition) === 0n ? expression.otherwise : expression.then);
    default:
      return undefined;
  }
}
