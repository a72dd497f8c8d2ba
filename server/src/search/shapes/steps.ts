// The kinds of ghost step, and how each is written once its operands have names.
import { access, and, eq, NULL, use } from "../../trees/build";
import type { Expr, FieldAccess, VariableUse, Wand } from "../../core/expressions";
import { rewrite } from "../../core/rewriting";
import { freeNames, shapeOf } from "../../trees/shapes";
import { BOOL, REF } from "../../core/types";
import { newSpan } from "../blocks";
import { type Amount, amountKey, type FieldChunk, type GhostStep, type InstanceChunk, type State, type WandChunk } from "./state";

export function instanceStep(
  kind: "fold" | "unfold",
  { predicate, args, amount, contents }: InstanceChunk,
  before: State,
  hints: readonly Expr[],
): GhostStep {
  const write: GhostStep["write"] = (operands) => ({
    kind,
    span: newSpan(),
    access: access({ kind: "predicate", type: BOOL, span: newSpan(), predicate: predicate.name, args: operands }, amount),
  });
  const isFree = kind === "fold" && contents?.length === 0 && args.every((each) => before.facts.same(each, "null"));
  return { key: `${kind} ${predicate.name} ${amountKey(amount)}`, operands: args, hints, isFree, before, write };
}

export function wandStep(kind: "package" | "apply", { wand, env }: WandChunk, before: State): GhostStep {
  const free = freeNames(wand);
  const filled = (fill: (variable: VariableUse) => Expr): Wand => {
    const [left, right] = [wand.left, wand.right].map((side) =>
      rewrite(side, (each) => (each.kind === "variable" && free.has(each.name) ? fill(each) : undefined)),
    );
    return { ...wand, span: newSpan(), left, right };
  };
  const hints: VariableUse[] = [];
  const key = shapeOf(
    filled((variable) => {
      hints.push(use(variable));
      return NULL;
    }),
  );
  const write: GhostStep["write"] = (operands) => {
    let next = 0;
    const named = filled(() => operands[next++]);
    return kind === "apply" ? { kind, span: newSpan(), wand: named } : { kind, span: newSpan(), wand: named, script: [] };
  };
  return {
    key: `${kind} ${key}`,
    operands: hints.map(({ name }) => env.get(name) ?? name),
    hints,
    isOfWand: true,
    before,
    write,
  };
}

/** In a proof script, this draws a part of the field into the wand, so that it cannot change until the wand is applied. */
export function pinStep({ receiver, field, value }: FieldChunk, amount: Amount, before: State): GhostStep {
  const write: GhostStep["write"] = ([owner, target]) => {
    const location: FieldAccess = { kind: "field", type: REF, span: newSpan(), receiver: owner, field };
    return { kind: "assert", span: newSpan(), assertion: and(access(location, amount), eq(location, target)) };
  };
  return { key: `assert ${field} ${amountKey(amount)}`, operands: [receiver, value], hints: [], isOfWand: true, before, write };
}
