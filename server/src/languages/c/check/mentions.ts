// A string literal, or a variable of the library, is in the program only if the IR names it.
import { remember } from "../../../core/maps";
import { integer } from "../../../ir/build";
import { rootsOf } from "../../../ir/pointers/order";
import { allExpressions } from "../../../ir/traversal";
import type { Expr, Global, Lemma, Routine, VariableUse } from "../../../ir/tree";
import type { Symbols } from "./symbols";
import { C_CHAR, wrapped } from "./types";

type Part = Routine | Lemma | Expr;

const uses = new WeakMap<Part, readonly VariableUse[]>();
const constants = new WeakMap<VariableUse, Global>();

function rootsIn(part: Part): readonly Expr[] {
  return "claim" in part ? [part.claim] : "contract" in part ? [...rootsOf(part), ...(part.reads ?? [])] : [part];
}

/** The first use of each global and each string literal, by its name. */
export function mentionedBy({ globals, strings }: Symbols, parts: readonly Part[]): Map<string, VariableUse> {
  const first = new Map<string, VariableUse>();
  const isShared = (each: Expr): each is VariableUse =>
    each.kind === "variable" && (globals.has(each.name) || strings.has(each.name));
  for (const part of parts)
    for (const each of remember(uses, part, () => allExpressions(rootsIn(part)).filter(isShared)))
      if (!first.has(each.name)) first.set(each.name, each);
  return first;
}

/** None, if the use is that of a variable. */
export function stringConstant({ strings }: Symbols, use: VariableUse): Global[] {
  const [literal, { span }] = [strings.get(use.name), use];
  if (!literal) return [];
  const { variable, bytes } = literal;
  const make = (): Global => {
    const args = bytes.map((each) => integer(wrapped(BigInt(each), C_CHAR.ir), span, C_CHAR.ir));
    const value: Expr = { kind: "builtin", operator: "aggregate", args, type: variable.type, span };
    return { variable: { ...variable, span }, value, isExported: false };
  };
  return [remember(constants, use, make)];
}
