// Evaluates expressions from left to right, with their effects where they stand.
import assert from "node:assert/strict";
import type { Binary, Expr, Quantifier } from "../../../src/ir/tree";
import { claimsOf, opened } from "./assertions";
import { applyFunction, call } from "./calls";
import { Fault, uncovered } from "./faults";
import { Fraction } from "./fraction";
import { actualType, type Frame, within } from "./machine";
import { newArray, newObject, type Place, read } from "./memory";
import { applyBinary, applyUnary } from "./operators";
import type { Task } from "./threads";
import { asArray, asBoolean, asInteger, asObject, type Value } from "./values";

export function* evaluate(frame: Frame, expr: Expr): Task<Value> {
  frame.machine.seen.add(expr.kind);
  switch (expr.kind) {
    case "integer":
      return expr.type.kind === "int" ? expr.value : new Fraction(expr.value);
    case "boolean":
      return expr.value;
    case "null":
      return null;
    case "amount":
      return expr.amount === "write" ? Fraction.WRITE : expr.amount === "none" ? Fraction.NONE : uncovered(expr.amount);
    case "variable":
    case "field":
    case "element":
      return yield* read(frame, yield* locate(frame, expr));
    case "unary":
      return applyUnary(expr, yield* evaluate(frame, expr.operand));
    case "binary":
      return yield* evaluateBinary(frame, expr);
    case "conditional":
      return yield* evaluate(frame, asBoolean(yield* evaluate(frame, expr.condition)) ? expr.then : expr.otherwise);
    case "let":
      return yield* evaluate(within(frame, [[expr.variable.name, yield* evaluate(frame, expr.value)]]), expr.body);
    case "builtin": {
      const [first] = yield* evaluateAll(frame, expr.args);
      if (expr.operator === "length") return BigInt(asArray(first, expr.span).cells.length);
      if (expr.operator === "committed") return first !== null && asObject(first, expr.span).lock !== undefined;
      return uncovered(expr.operator);
    }
    case "application":
      return yield* applyFunction(frame, expr);
    case "call":
      return yield* call(frame, expr);
    case "new":
      return newObject(frame, actualType(frame, expr.type));
    case "newArray":
      return newArray(frame, actualType(frame, expr.type), (yield* evaluateAll(frame, expr.sizes)).map(asInteger), expr.span);
    case "quantifier":
      return instancesOf(frame, expr).every((each) => asBoolean(specified(each, expr.body)));
    case "old": {
      if (expr.label !== undefined) return uncovered("\\old with a label");
      const variables = new Map([...frame.variables, ...frame.entry.parameters]);
      return specified({ ...frame, variables, past: frame.entry.time }, expr.body);
    }
    case "unfolding":
      return yield* evaluate(opened(frame, expr.instance), expr.body);
    case "asserting":
      frame.holdings.copy().give(claimsOf(frame, [expr.assertion]));
      return yield* evaluate(frame, expr.body);
    default:
      return uncovered(expr.kind);
  }
}

export function* evaluateAll(frame: Frame, exprs: readonly Expr[]): Task<Value[]> {
  const values: Value[] = [];
  for (const each of exprs) values.push(yield* evaluate(frame, each));
  return values;
}

function* evaluateBinary(frame: Frame, expr: Binary): Task<Value> {
  const { operator, left, right } = expr;
  if (right.kind === "call") frame.machine.seen.add("call as an operand");
  const first = yield* evaluate(frame, left);
  if (operator === "and") return asBoolean(first) && (yield* evaluate(frame, right));
  if (operator === "or") return asBoolean(first) || (yield* evaluate(frame, right));
  if (operator === "implies") return !asBoolean(first) || (yield* evaluate(frame, right));
  return applyBinary(expr, first, yield* evaluate(frame, right));
}

export function* locate(frame: Frame, expr: Expr): Task<Place> {
  const { span } = expr;
  switch (expr.kind) {
    case "variable":
      return { cell: frame.variables.get(expr.name) ?? assert.fail(`${expr.name} is unbound.`), needsPermission: false, span };
    case "field": {
      if (expr.isStatic || !expr.receiver) return uncovered("static");
      const cell = asObject(yield* evaluate(frame, expr.receiver), span).fields.get(expr.field);
      return { cell: cell ?? assert.fail(`There is no field ${expr.field}.`), needsPermission: !expr.isFinal, span };
    }
    case "element": {
      const [array, position] = yield* evaluateAll(frame, [expr.array, expr.index]);
      const [{ cells }, index] = [asArray(array, span), Number(asInteger(position))];
      if (index < 0 || index >= cells.length) throw new Fault("undefined", span, `the index ${index} is out of bounds`);
      return { cell: cells[index], needsPermission: true, span };
    }
    default:
      return assert.fail(`A ${expr.kind} is no place.`);
  }
}

/** A specification is evaluated in one go. */
export function atOnce<Result>(frame: Frame, task: (ghost: Frame) => Task<Result>): Result {
  const next = task({ ...frame, isGhost: true }).next();
  assert.ok(next.done);
  return next.value;
}

export const specified = (frame: Frame, expr: Expr): Value => atOnce(frame, (ghost) => evaluate(ghost, expr));

/** A `forall` is tried on all that can be an index, and on one more integer at each end. */
export function instancesOf(frame: Frame, { quantifier, variables }: Quantifier): Frame[] {
  if (quantifier === "exists" || variables.some(({ type }) => type.kind !== "int")) return uncovered("this quantifier");
  const values = Array.from({ length: frame.machine.longestArray + 2 }, (_, i) => BigInt(i - 1));
  return variables.reduce(
    (frames, { name }) => frames.flatMap((each) => values.map((value) => within(each, [[name, value]]))),
    [frame],
  );
}
