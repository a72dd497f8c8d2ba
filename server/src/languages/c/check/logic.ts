// Predicates, logic functions, lemmas and axioms.
import { isDeepStrictEqual } from "node:util";
import { append, remember } from "../../../core/maps";
import { Abandoned } from "../../../frontend/problems";
import { NO_CONTRACT, old } from "../../../ir/build";
import { allExpressions } from "../../../ir/traversal";
import { type Expr, HERE, type Lemma, PRE, type Routine } from "../../../ir/tree";
import { illTyped, unsupported } from "../problems";
import type * as syntax from "../syntax/tree";
import { logicId, overloadOf, resultOf, widened } from "./applications";
import { NOW, placesOf } from "./contracts";
import { conditionOf, integerOf, valueAs } from "./expressions";
import { checkCase } from "./inductive";
import { bindLocal, type Moment, nested, outcome, type Scope, Task } from "./scope";
import type { Callable, LemmaSymbol, LogicSymbol } from "./symbols";
import { logicType } from "./terms";
import { TRUTH } from "./types";

export interface CheckedLogic {
  readonly routine: Routine;
  /** Of an inductive predicate. */
  readonly cases: readonly Lemma[];
  readonly uses: ReadonlySet<Callable>;
}

/** A header that two files include declares the same thing in both. */
export function declareLogic(
  scope: Scope,
  node: syntax.LogicDefinition | syntax.Inductive,
  axioms: readonly LemmaSymbol[],
): void {
  const { symbols, unit } = scope;
  const parameters = node.parameters.map(({ name, nameSpan, type }) => ({ name, nameSpan, type: logicType(scope, type) }));
  const result = node.kind === "logic" && node.result ? logicType(scope, node.result) : TRUTH;
  const overload = overloadOf({ parameters });
  if (unit.logic.get(node.name)?.some((each) => overloadOf(each) === overload))
    illTyped(node.nameSpan, `${node.name} is defined twice.`);
  const isSame = (each: LogicSymbol) =>
    each.node.name === node.name && overloadOf(each) === overload && isDeepStrictEqual(each.node, node);
  const known = symbols.logic.find(isSame);
  const symbol: LogicSymbol = known ?? { kind: "logic", node, scopes: [], parameters, result, axioms };
  if (!known) symbols.logic.push(symbol);
  symbol.scopes.push(scope);
  append(unit.logic, node.name, symbol);
}

/** With no label it has one all the same. With just one, that is when memory is read. */
function withLabels(outer: Scope, written: readonly syntax.Named[]): { readonly scope: Scope; readonly labels: string[] } {
  const scope = { ...nested(outer), task: new Task(outer.symbols) };
  const { moments } = scope.level;
  const made = (name: string): Moment => ({ label: name === PRE || name === HERE ? `${name}'` : name, clock: Infinity });
  for (const { name, nameSpan } of written) {
    if (moments.has(name)) illTyped(nameSpan, `The label ${name} stands twice.`);
    moments.set(name, made(name));
  }
  const all = written.length === 0 ? [made("L")] : [...moments.values()];
  const moment = all.length === 1 ? all[0] : undefined;
  if (moment) moments.set("Here", moment);
  const logic = { moment, timeless: "there are several labels. Say at which, with \\at or a label in braces" };
  return { scope: { ...scope, logic }, labels: all.map(({ label }) => label) };
}

const timed = ({ logic }: Scope, expr: Expr): Expr => (logic?.moment ? old(expr, logic.moment.label) : expr);

const results = new WeakMap<LogicSymbol, CheckedLogic | Abandoned>();
const underWay = new WeakSet<LogicSymbol>();

export function checkLogic(symbol: LogicSymbol): CheckedLogic | Abandoned {
  return remember(results, symbol, () => {
    underWay.add(symbol);
    const result = outcome(() => {
      const [first, ...others] = symbol.scopes.map((each) => definitionIn(each, symbol));
      if (others.some(({ routine, cases }) => !isDeepStrictEqual([routine, cases], [first.routine, first.cases])))
        unsupported(symbol.node.nameSpan, `a ${symbol.node.name} that means something else in another file of the program`);
      return first;
    });
    underWay.delete(symbol);
    return result;
  });
}

/** Whether its value may depend on the moment. */
export function readsState(start: LogicSymbol): boolean {
  const reached = new Set([start]);
  for (const symbol of reached) {
    const { node, scopes } = symbol;
    if (node.labels.length > 0 || underWay.has(symbol)) return true;
    const checked = checkLogic(symbol);
    if (checked instanceof Abandoned) throw checked;
    const { definition, reads, parameters } = checked.routine;
    const isRead = (each: Expr) =>
      each.kind === "pointee" ||
      (each.kind === "variable" && scopes[0].symbols.globals.has(each.name)) ||
      (each.kind === "builtin" && ["valid", "readable", "freeable"].includes(each.operator));
    const mayRead = reads ? reads.length > 0 : parameters.some(({ type }) => type.kind === "pointer" || type.kind === "struct");
    if (definition ? allExpressions([definition]).some(isRead) : mayRead) return true;
    for (const each of checked.uses) if (each.kind === "logic") reached.add(each);
  }
  return false;
}

function definitionIn(outer: Scope, symbol: LogicSymbol): CheckedLogic {
  const { node, result } = symbol;
  const { name, nameSpan, span } = node;
  const { scope, labels } = withLabels(outer, node.labels);
  const parameters = symbol.parameters.map((each) => {
    const variable = scope.task.variable(each, widened(each.type, each.nameSpan));
    bindLocal(scope, each, variable, each.type, "value");
    return variable;
  });
  const body = node.kind === "logic" ? node.body : undefined;
  const definition = body && timed(scope, result.kind === "integer" ? integerOf(scope, body) : valueAs(scope, body, result));
  const listed = node.kind === "logic" ? node.reads : undefined;
  const places = listed && placesOf({ ...scope, logic: { moment: NOW } }, listed.map(withoutLabel));
  const reads = body ? undefined : places;
  const uses = new Set(scope.task.uses);
  const cases = (node.kind === "inductive" ? node.cases : []).map((each): Lemma => {
    const checked = propositionOf(outer, each, "axiom");
    checkCase(symbol, checked.lemma);
    for (const used of checked.uses) uses.add(used);
    return checked.lemma;
  });
  const routine: Routine = {
    ...{ kind: "function", id: logicId(symbol), name, nameSpan, span, overload: "", typeParameters: [], hasReceiver: false },
    ...{ parameters, result: scope.task.variable({ name: "\\result", nameSpan }, resultOf(symbol)), yields: [] },
    ...{ contract: NO_CONTRACT, decreases: [], definition, labels, reads, inline: false, opaque: false, damaged: false },
  };
  return { routine, cases, uses };
}

/** It is taken to read the place at all its labels. */
const withoutLabel = (place: syntax.Expression): syntax.Expression => (place.kind === "at" ? place.operand : place);

export function propositionOf(
  outer: Scope,
  { name, nameSpan, span, labels: written, term }: syntax.Proposition<string>,
  kind: Lemma["kind"],
): { readonly lemma: Lemma; readonly uses: ReadonlySet<Callable> } {
  const { scope, labels } = withLabels(outer, written);
  return { lemma: { kind, name, nameSpan, span, labels, claim: timed(scope, conditionOf(scope, term)) }, uses: scope.task.uses };
}
