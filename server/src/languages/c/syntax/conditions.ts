// The value of the condition of an #if, in intmax_t and uintmax_t (C11 6.10.1).
import type { Span } from "../../../core/span";
import { malformed, unsupported } from "../problems";
import { Cursor } from "./cursor";
import { Names } from "./names";
import { readExpression } from "./read-expressions";
import type { Token } from "./tokens";
import type { Binary, Expression, Name } from "./tree";

interface Value {
  readonly value: bigint;
  readonly unsigned: boolean;
}

const truth = (holds: boolean): Value => ({ value: holds ? 1n : 0n, unsigned: false });

/** The tokens have their macros expanded. A name that is left has a value that Krait does not know, and is refused if it matters. */
export function evaluateCondition(tokens: readonly Token[], whole: Span, refuseName: (name: Name) => never): boolean {
  const cursor = new Cursor(tokens, whole, new Names());
  const condition = readExpression(cursor);
  if (!cursor.atEnd) cursor.expected("an operator");
  return new Evaluator(refuseName).evaluate(condition, true).value !== 0n;
}

/** An operand that is not `live` is not evaluated, and gives only its type. */
class Evaluator {
  constructor(private readonly refuseName: (name: Name) => never) {}

  evaluate(node: Expression, live: boolean): Value {
    switch (node.kind) {
      case "integer":
        return { value: node.value, unsigned: node.unsigned || node.value >= 2n ** 63n };
      case "character":
        return { value: node.value, unsigned: false };
      case "name":
        return this.refuseName(node);
      case "unary": {
        if (node.operator === "*" || node.operator === "&") break;
        const { value, unsigned } = this.evaluate(node.operand, live);
        if (node.operator === "!") return truth(value === 0n);
        return fitted(node.operator === "-" ? -value : node.operator === "~" ? ~value : value, unsigned, live, node.span);
      }
      case "conditional": {
        const holds = this.evaluate(node.condition, live).value !== 0n;
        const [then, otherwise] = [this.evaluate(node.then, live && holds), this.evaluate(node.otherwise, live && !holds)];
        return fitted((holds ? then : otherwise).value, then.unsigned || otherwise.unsigned, live, node.span);
      }
      case "binary":
        return this.binary(node, live);
      case "foreign":
        return unsupported(node.span, node.what);
      default:
    }
    return malformed(node.span, "This cannot stand in the condition of a directive.");
  }

  private binary({ operator, left, right, span }: Binary, live: boolean): Value {
    const first = this.evaluate(left, live);
    if (operator === "&&" || operator === "||") {
      const isDecided = (first.value !== 0n) === (operator === "||");
      return truth(isDecided ? operator === "||" : this.evaluate(right, live).value !== 0n);
    }
    const second = this.evaluate(right, live);
    if (operator === "<<" || operator === ">>") {
      if (!live) return first;
      if (second.value < 0n || second.value > 63n) malformed(span, "This shift is by less than 0 or by more than 63 bits.");
      return fitted(operator === "<<" ? first.value << second.value : first.value >> second.value, first.unsigned, live, span);
    }
    const unsigned = first.unsigned || second.unsigned;
    const [a, b] = [first, second].map(({ value }) => (unsigned ? BigInt.asUintN(64, value) : value));
    const number = (value: bigint) => fitted(value, unsigned, live, span);
    switch (operator) {
      case "+":
        return number(a + b);
      case "-":
        return number(a - b);
      case "*":
        return number(a * b);
      case "/":
      case "%":
        if (b === 0n) return live ? malformed(span, "This condition divides by zero.") : number(0n);
        return number(operator === "/" ? a / b : a % b);
      case "&":
        return number(a & b);
      case "|":
        return number(a | b);
      case "^":
        return number(a ^ b);
      case "<":
      case ">=":
        return truth(a < b === (operator === "<"));
      case ">":
      case "<=":
        return truth(a > b === (operator === ">"));
      case "==":
      case "!=":
        return truth((a === b) === (operator === "=="));
      default:
        return malformed(span, `\`${operator}\` cannot stand in the condition of a directive.`);
    }
  }
}

function fitted(exact: bigint, unsigned: boolean, live: boolean, span: Span): Value {
  const value = unsigned ? BigInt.asUintN(64, exact) : BigInt.asIntN(64, exact);
  if (live && !unsigned && value !== exact) malformed(span, "This condition overflows intmax_t.");
  return { value, unsigned };
}
