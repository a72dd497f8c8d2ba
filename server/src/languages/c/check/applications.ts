// Uses of predicates and logic functions: which overload is meant, and at which labels.
import type { Span } from "../../../core/span";
import { Abandoned, counted } from "../../../frontend/problems";
import { type Expr, HERE } from "../../../ir/tree";
import { INT, type Type } from "../../../ir/types";
import { illTyped } from "../problems";
import type { Expression, Name } from "../syntax/tree";
import { valueOf } from "./expressions";
import { readsState } from "./logic";
import type { Scope } from "./scope";
import type { LogicSymbol } from "./symbols";
import { momentOf } from "./terms";
import { compatible, type CType, holds, includes, irType, spell } from "./types";
import { asInteger, checkMoment, converted, isNullConstant, type Value } from "./values";

/**
 * In the IR a parameter takes any integer, and a definition gives the integer that it computes. That changes nothing for a term that
 * ACSL accepts, and spares casts: `sorted(a, n - 1)` may have an `int n`.
 */
export const widened = (type: CType, span: Span): Type => (type.kind === "integer" ? INT : irType(type, span));

export function resultOf({ node, result }: LogicSymbol): Type {
  return node.kind === "logic" && node.body ? widened(result, node.span) : irType(result, node.span);
}

export const overloadOf = ({ parameters }: Pick<LogicSymbol, "parameters">): string =>
  `(${parameters.map(({ type }) => spell(type)).join(", ")})`;

export function logicId(symbol: LogicSymbol): string {
  const [{ symbols, unit }] = symbol.scopes;
  const { name } = symbol.node;
  const full = name + overloadOf(symbol);
  const isAlone = unit.logic.get(name)?.length === 1 && !symbols.library.has(name);
  return (symbol.id ??= symbols.memberNames.claim(isAlone ? name : full, full));
}

/** Lower is better, and Infinity does not fit. */
function distance(value: Value, type: CType): number {
  const { expr, type: own } = value;
  if (compatible(own, type)) return 0;
  if (type.kind === "pointer") return isNullConstant(value) ? 3 : Infinity;
  if (type.kind === "boolean") return expr.type.kind === "boolean" ? 0 : own.kind === "integer" ? 3 : Infinity;
  if (type.kind !== "integer" || (own.kind !== "integer" && own.kind !== "boolean")) return Infinity;
  if (own.kind !== "integer") return 3;
  if (!type.ir.bounds) return 2;
  return includes(type.ir, own.ir) || (expr.kind === "integer" && holds(type.ir, expr.value)) ? 1 : 4;
}

function chosen(scope: Scope, { name, span }: Name, values: readonly Value[]): LogicSymbol {
  const all = scope.unit.logic.get(name) ?? scope.symbols.implicit.logic.get(name);
  const problem = scope.unit.brokenLogic.get(name);
  if (problem) throw new Abandoned(problem);
  if (!all) illTyped(span, `${name} is not an ACSL predicate or logic function. A C function cannot be called in ACSL.`);
  const fitting = all
    .filter(({ parameters }) => parameters.length === values.length)
    .map((symbol) => ({ symbol, distances: symbol.parameters.map(({ type }, i) => distance(values[i], type)) }))
    .filter(({ distances }) => !distances.includes(Infinity));
  const best = fitting.filter((one) => fitting.every((other) => one.distances.every((each, i) => each <= other.distances[i])));
  if (best.length === 1) return best[0].symbol;
  const given = `(${values.map(({ type }) => spell(type)).join(", ")})`;
  if (fitting.length > 0) illTyped(span, `More than one ${name} fits ${given}. Add a cast.`);
  if (all.length === 1 && all[0].parameters.length !== values.length)
    illTyped(span, `${name} takes ${counted(all[0].parameters.length, "argument")}, not ${values.length}.`);
  return illTyped(span, `${name} takes ${all.map(overloadOf).join(" or ")}, not ${given}.`);
}

function labelsFor(scope: Scope, { name, labels, span }: Name, symbol: LogicSymbol): string[] {
  const count = Math.max(1, symbol.node.labels.length);
  if (labels?.length === count) return labels.map((each) => momentOf(scope, each).label);
  if (labels ?? count > 1) illTyped(span, `${name} takes ${counted(count, "label")}, not ${labels?.length ?? 0}.`);
  const moment = scope.logic?.moment;
  if (moment) return [moment.label];
  if (readsState(symbol)) checkMoment(scope, span);
  // Any moment will do.
  return [scope.level.find(({ moments }) => [...moments.values()].at(0))?.label ?? HERE];
}

function applied({ task }: Scope, symbol: LogicSymbol, args: readonly Expr[], labels: readonly string[], span: Span): Expr {
  task.uses.add(symbol);
  return { kind: "application", callee: { routine: logicId(symbol), typeArgs: [] }, args, labels, type: resultOf(symbol), span };
}

export function application(scope: Scope, callee: Name, written: readonly Expression[], span: Span): Value {
  const values = written.map((each) => valueOf(scope, each));
  const symbol = chosen(scope, callee, values);
  const args = symbol.parameters.map(({ type }, i) =>
    type.kind === "integer" ? asInteger(values[i]) : converted(scope, values[i], type),
  );
  return { expr: applied(scope, symbol, args, labelsFor(scope, callee, symbol), span), type: symbol.result };
}

/** One of library/c/bits/, in the present state. */
export function libraryPredicate(scope: Scope, name: string, args: readonly Expr[], span: Span): Expr {
  const symbol = scope.symbols.implicit.logic.get(name)?.at(0);
  if (!symbol) throw new Error(`Krait's headers lack the predicate ${name}.`);
  return applied(scope, symbol, args, [HERE], span);
}
