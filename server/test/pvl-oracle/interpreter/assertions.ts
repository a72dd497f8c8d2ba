// What an assertion claims in the state at hand. Nothing is ever assumed: each fact is checked, and each amount comes from a holder.
import type { Contract, Expr, Instance, Statement } from "../../../src/ir/tree";
import { atOnce, instancesOf, locate, specified } from "./expressions";
import { Fault, uncovered } from "./faults";
import { Fraction } from "./fraction";
import type { Claim, Holdings, Resource } from "./holdings";
import { activate, actualType, type Frame, within } from "./machine";
import { asArray, asBoolean, asFraction, asObject } from "./values";

type Amount = Claim["amount"];

export const before = ({ everywhere, requires }: Contract): Expr[] => [...everywhere, ...requires];
export const after = ({ everywhere, ensures }: Contract): Expr[] => [...everywhere, ...ensures];

/** Goes wrong if a fact is false. Whether the frame holds what is claimed is not looked at. */
export function claimsOf(frame: Frame, assertions: readonly Expr[], factor: Amount = Fraction.WRITE): Claim[] {
  return assertions.flatMap((each) => claimsOfOne(frame, each, factor));
}

/** Moves the resources of the assertions from the frame to the receiver. */
export function transfer(frame: Frame, assertions: readonly Expr[], receiver: Holdings): void {
  frame.holdings.give(claimsOf(frame, assertions), receiver);
}

function claimsOfOne(frame: Frame, expr: Expr, factor: Amount): Claim[] {
  const { span } = expr;
  const claim = (resource: Resource, amount?: Expr): Claim => ({ resource, amount: scale(frame, amount, factor), span });
  const isTrue = (condition: Expr) => asBoolean(specified(frame, condition));
  if (expr.kind === "binary" && expr.operator === "and") return claimsOf(frame, [expr.left, expr.right], factor);
  if (expr.type.kind !== "resource") {
    if (!isTrue(expr)) throw new Fault("assertion", span, "this is false");
    return [];
  }
  frame.machine.seen.add(expr.kind);
  switch (expr.kind) {
    case "binary":
      return isTrue(expr.left) ? claimsOfOne(frame, expr.right, factor) : [];
    case "conditional":
      return claimsOfOne(frame, isTrue(expr.condition) ? expr.then : expr.otherwise, factor);
    case "let":
      return claimsOfOne(within(frame, [[expr.variable.name, specified(frame, expr.value)]]), expr.body, factor);
    case "quantifier":
      return instancesOf(frame, expr).flatMap((each) => claimsOfOne(each, expr.body, factor));
    case "scaled":
      return claimsOfOne(frame, expr.body, scale(frame, expr.amount, factor));
    case "permission":
      return [claim(atOnce(frame, (ghost) => locate(ghost, expr.location)).cell, expr.amount)];
    case "elements":
      return asArray(specified(frame, expr.array), span).cells.map((cell) => claim(cell, expr.amount));
    case "token":
      return [claim(asObject(specified(frame, expr.object), span).tokens[expr.token])];
    case "predicate": {
      const { folded, inside, definition } = resolve(frame, expr);
      return inside.routine.inline ? claimsOfOne(inside, definition, factor) : [claim(folded)];
    }
    default:
      return uncovered(expr.kind);
  }
}

function scale(frame: Frame, amount: Expr | undefined, factor: Amount): Amount {
  if (!amount) return factor;
  const value: Amount = amount.kind === "amount" && amount.amount === "read" ? "read" : asFraction(specified(frame, amount));
  if (value !== "read" && value.isBelow(Fraction.NONE)) throw new Fault("undefined", amount.span, "the amount is negative");
  if (value !== "read" && factor !== "read") return value.times(factor);
  const isPositive = (each: Amount) => each === "read" || each.isPositive;
  return isPositive(value) && isPositive(factor) ? "read" : Fraction.NONE;
}

function resolve(frame: Frame, { callee, args }: Instance) {
  const routine = frame.machine.routine(callee.routine);
  const values = args.map((each) => specified(frame, each));
  const typeArgs = callee.typeArgs.map((each) => actualType(frame, each));
  return {
    folded: frame.machine.instance(routine.id, values),
    inside: activate(frame, routine, typeArgs, values),
    definition: routine.definition ?? uncovered("a predicate with no body"),
  };
}

export function foldOrUnfold(frame: Frame, node: Extract<Statement, { kind: "fold" | "unfold" }>): void {
  const { folded, inside, definition } = resolve(frame, node.instance);
  const amount = scale(frame, node.amount, Fraction.WRITE);
  if (amount === "read") return uncovered(`${node.kind} [read]`);
  if (node.kind === "fold") {
    frame.holdings.give(claimsOf(inside, [definition], amount), folded.contents);
    frame.holdings.add(folded, amount);
  } else {
    frame.holdings.give([{ resource: folded, amount, span: node.span }]);
    folded.contents.give(claimsOf({ ...inside, holdings: folded.contents }, [definition], amount), frame.holdings);
  }
}

/** The frame in which the body of an `\unfolding` is read. */
export function opened(frame: Frame, instance: Instance): Frame {
  if (frame.past !== undefined) return frame;
  const { folded } = resolve(frame, instance);
  frame.holdings.require({ resource: folded, amount: "read", span: instance.span });
  const holdings = frame.holdings.copy();
  folded.contents.copy().giveAll(holdings);
  return { ...frame, holdings };
}
