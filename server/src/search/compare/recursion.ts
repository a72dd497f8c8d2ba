// Induction for two functions: a lemma that recurses as the first one does, and promises that the two are equal.
import { all, eq, integer, le, lt, size, sub, add, truth, UNPLACED, use } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import { uniqueName } from "../../core/origin";
import type { Decreases, FunctionDeclaration, Program } from "../../core/program";
import { replaceVariables, rewrite } from "../../core/rewriting";
import { shapeOf } from "../../trees/shapes";
import { allExpressions, conjuncts } from "../../core/traversal";
import { INSTANCE } from "../../core/types";
import { Inapplicable, NameSupply, rename, unchanged } from "../transform/rename";
import { Datatypes } from "./datatypes";
import { factsOf, loosened, sameResources } from "./footprints";
import { applicationOf, type Two } from "./product";

export const LEMMA = uniqueName("the induction", 0);

/**
 * What shows that a call's arguments are smaller: an integer that decreases, a clause that the function is verified with, or that
 * the call takes a part of a parameter of an algebraic data type.
 */
export type Order =
  | { readonly kind: "integer"; readonly measure: Expr }
  | { readonly kind: "clause"; readonly clause: Decreases }
  | { readonly kind: "parts"; readonly whole: string };

const MOST_GUESSES = 8;

/** The function's own measure, or else the likely ones. */
export function ordersFor({ decreases, requires, parameters }: FunctionDeclaration): Order[] {
  const own = decreases.find(({ kind, condition }) => kind === "measure" && !condition);
  if (own) return [{ kind: "clause", clause: own }];
  const instances = conjuncts(all(requires)).flatMap((each): Order[] => {
    if (each.kind !== "acc" || each.location.kind !== "predicate") return [];
    return [{ kind: "clause", clause: { kind: "measure", measure: [{ ...each.location, type: INSTANCE }], span: UNPLACED } }];
  });
  const numbers = parameters.map(use).flatMap((each) => {
    const { kind } = each.type;
    return kind === "int" ? [each] : kind === "seq" || kind === "set" || kind === "multiset" ? [size(each)] : [];
  });
  const gaps = numbers.flatMap((a) =>
    numbers.filter((b) => b !== a && b.kind === "variable").map((b) => add(sub(a, b), integer(1))),
  );
  const data = parameters
    .filter(({ type }) => type.kind === "domain")
    .map((each): Order => ({ kind: "parts", whole: each.name }));
  return [...instances, ...data, ...[...numbers, ...gaps].map((measure): Order => ({ kind: "integer", measure }))].slice(
    0,
    MOST_GUESSES,
  );
}

export function appliesItself({ name, body }: FunctionDeclaration): boolean {
  return allExpressions(body ? [body] : []).some((each) => each.kind === "application" && each.name === name);
}

/** The program with the lemma. For a `clause`, the caller must have verified that the first function terminates by it. */
export function withLemma(program: Program, [leader, other]: Two<FunctionDeclaration>, order: Order): Program {
  const { name, parameters, body, type } = leader;
  const supply = new NameSupply();
  const names = parameters.map((each) => each.name);
  const renaming = {
    variable: supply.renamer(other.parameters.map((each, index) => [each.name, names[index]])),
    label: unchanged,
  };
  const accepted = other.requires.map((each) => rename(each, renaming));
  if (!body || !sameResources(leader.requires.map(loosened), accepted.map(loosened), names))
    throw new Inapplicable("the preconditions name different resources");
  const result: Expr = { kind: "result", type, span: UNPLACED };
  const facts = accepted.map(factsOf);
  const lemma: FunctionDeclaration = {
    ...leader,
    name: LEMMA,
    requires: [...leader.requires, ...facts],
    ensures: [leader, other].map((each) => eq(result, applicationOf(each, parameters.map(use)))),
    decreases: [],
  };
  const mirror = (root: Expr): Expr =>
    rewrite(root, (expr) => {
      if (expr.kind !== "application" || expr.name !== name) return undefined;
      const there = (each: Expr) =>
        replaceVariables(each, new Map(names.map((parameter, index) => [parameter, expr.args[index]])));
      const smaller = isSmaller(program, order, there, parameters);
      const condition = all([...smaller, ...facts.map(there)]);
      return {
        kind: "conditional",
        type,
        span: expr.span,
        condition,
        then: applicationOf(lemma, expr.args.map(mirror)),
        otherwise: expr,
      };
    });
  return { ...program, functions: [...program.functions, { ...lemma, body: mirror(body) }] };
}

/** `there` puts a call's arguments for the parameters. */
function isSmaller(program: Program, order: Order, there: (expr: Expr) => Expr, parameters: readonly Variable[]): Expr[] {
  if (order.kind === "clause") return [];
  if (order.kind === "integer") return [le(integer(0), order.measure), lt(there(order.measure), order.measure)];
  const whole = parameters.filter(({ name }) => name === order.whole).map(use)[0];
  const part = there(whole);
  const isDirect = part.kind === "domainApplication" && part.args.length === 1 && shapeOf(part.args[0]) === shapeOf(whole);
  const test = isDirect ? new Datatypes(program).testFor(part) : undefined;
  return [test ?? truth(false)];
}
