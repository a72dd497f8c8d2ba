// What C's types say of the sequences that stand for arrays: their lengths. Outside a declaration these facts are checked like any others.
import { encoding, spelled } from "../../core/origin";
import type { Span } from "../../core/span";
import { and, at, between, binary, collection, forall, implies, integer, isTrue, use } from "../build";
import type { Expr, Variable } from "../tree";
import { INT } from "../types";
import type { Names } from "../work";
import { element } from "./places";

export const lengthOf = (sequence: Expr): Expr => collection("size", INT, sequence);

/** A clause that no user wrote. `goal` is what the panel calls it. */
export const implied = (claim: Expr, goal: string, text: string, code?: string): Expr => ({
  ...claim,
  reason: { code, text, goal },
  origin: encoding(),
});

/** Each conjunct gets the reason, so that the panel can show them as one. */
export function asOne(claim: Expr, reason: NonNullable<Expr["reason"]>): Expr {
  if (claim.kind !== "binary" || claim.operator !== "and") return isTrue(claim) ? claim : { ...claim, reason };
  return { ...claim, left: asOne(claim.left, reason), right: asOne(claim.right, reason), reason };
}

/** That the claim holds of each part of the sequence which takes `depth` indices to reach. */
export function everywhere(
  names: Names,
  whole: Expr,
  depth: number,
  claim: (part: Expr, indices: readonly Expr[]) => Expr,
): Expr {
  const { span } = whole;
  const variables = Array.from({ length: depth }, (_, level) =>
    names.temporary(level === depth - 1 ? "k" : "r".repeat(level + 1), INT, span),
  );
  const indices = variables.map((each) => use(each));
  const parts = [whole];
  for (const index of indices) parts.push(element(parts[parts.length - 1], index, span, false));
  const bounds = indices.map((index, level) => between(integer(0, span), index, lengthOf(parts[level])));
  return at(span, forall(variables, implies(and(span, bounds), claim(parts[depth], indices)), [parts[depth]]));
}

export function shapeFacts(names: Names, variable: Variable, lengths: readonly Expr[], span: Span): Expr[] {
  return lengths.map((length, depth) => {
    const fact = everywhere(names, use(variable, span), depth, (row) => binary("eq", lengthOf(row), length));
    return implied(
      fact,
      `${spelled(variable)} keeps its size`,
      `${spelled(variable)} might not have the size that it is declared with.`,
    );
  });
}
