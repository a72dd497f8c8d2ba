// What the file's heap functions say at a loop's head, and what the postcondition says about them.
import { add, and, collection, conditional, eq, integer, not, NULL, or, sub, truth, use } from "../../trees/build";
import type { Application, Expr, PredicateInstance, Variable } from "../../core/expressions";
import type { FunctionDeclaration, Method, Program, While } from "../../core/program";
import { replaceVariables, rewrite } from "../../core/rewriting";
import { freeNames, shapeOf } from "../../trees/shapes";
import { allExpressions, assignedIn, conjuncts, isPure, subexpressions } from "../../core/traversal";
import { type Type, typeKey } from "../../core/types";
import { newSpan } from "../blocks";
import { distinct } from "./cursors";
import { type Cursor, type Invariant, ownedBy } from "./invariants";
import { instancesIn, nodeOf } from "./state";

/** Of the ways to put the cursors into one expression of the postcondition. */
const MOST_LIFTINGS = 24;

export const sameType = (a: { readonly type: Type }, b: { readonly type: Type }): boolean => typeKey(a.type) === typeKey(b.type);
export const old = (body: Expr): Expr => ({ kind: "old", type: body.type, span: newSpan(), body });

export function product<Item>(options: readonly (readonly Item[])[], most: number): Item[][] {
  return options.reduce<Item[][]>(
    (starts, items) => starts.flatMap((start) => items.map((each) => [...start, each])).slice(0, most),
    [[]],
  );
}

/** The ways to join two values of a type. */
export function joined(a: Expr, b: Expr): Expr[] {
  const { type } = a;
  if (type.kind === "int") return [add(a, b)];
  if (type.kind === "bool") return [or(a, b), and(a, b), or(not(a), b), and(not(a), b)];
  if (type.kind === "seq") return [collection("append", type, a, b), collection("append", type, b, a)];
  return type.kind === "set" || type.kind === "multiset" ? [collection("union", type, a, b)] : [];
}

/** The applications that are evaluated in the current state. */
export function currentApplications(expr: Expr): Application[] {
  if (expr.kind === "old") return [];
  return [...(expr.kind === "application" ? [expr] : []), ...subexpressions(expr).flatMap(currentApplications)];
}

export class HeapTerms {
  /** Those that need one instance, with that. */
  readonly functions: ReadonlyMap<FunctionDeclaration, PredicateInstance>;
  readonly promises: readonly Expr[];

  constructor(
    readonly program: Program,
    readonly method: Method,
  ) {
    this.functions = new Map(
      program.functions.flatMap((each) => {
        const instances = instancesIn(each.requires);
        return instances.length === 1 && instances[0].args.every(({ kind }) => kind === "variable") ? [[each, instances[0]]] : [];
      }),
    );
    this.promises = method.ensures.flatMap(conjuncts).filter(isPure);
  }

  declaration(name: string): FunctionDeclaration | undefined {
    return [...this.functions.keys()].find((each) => each.name === name);
  }

  /** The function at an instance, with some of the variables for its other parameters. */
  applications(declaration: FunctionDeclaration, at: PredicateInstance, variables: readonly Variable[]): Application[] {
    const needed = this.functions.get(declaration);
    if (needed?.predicate !== at.predicate) return [];
    const options = declaration.parameters.map((parameter) => {
      const index = needed.args.findIndex((each) => each.kind === "variable" && each.name === parameter.name);
      return index >= 0 ? [at.args[index]] : variables.filter((each) => sameType(each, parameter)).map(use);
    });
    const { name, type } = declaration;
    return product(options, MOST_LIFTINGS).map((args) => ({ kind: "application", type, span: newSpan(), name, args }));
  }

  /** The function at the one instance that an assertion holds. Where that is under a condition, it is empty otherwise. */
  at(declaration: FunctionDeclaration, holder: Expr, variables: readonly Variable[]): Expr[] {
    const under = (part: Expr, term: Expr): Expr =>
      part.kind === "binary" && part.operator === "implies"
        ? conditional(not(part.left), empty(term.type), under(part.right, term))
        : term;
    return instancesIn([holder])
      .flatMap((each) => this.applications(declaration, each, variables))
      .map((each) => under(holder, each));
  }

  /** Every function at every instance of the invariant. */
  of({ cursors, children }: Invariant, variables: readonly Variable[]): Expr[] {
    const holders = [...cursors.filter(({ fields }) => !fields).map(ownedBy), ...children];
    return [...this.functions.keys()].flatMap((each) => holders.flatMap((holder) => this.at(each, holder, variables)));
  }

  /** The numbers in the node of a closed cursor. They can be read where it is not null. */
  dataAt({ variable, instance, fields }: Cursor): Expr[] {
    const predicate = this.program.predicates.find(({ name }) => name === instance?.location.predicate);
    if (!instance || !predicate || fields) return [];
    return nodeOf(predicate).fields.flatMap((each): Expr[] => {
      if (each.kind !== "acc" || each.location.kind !== "field" || each.location.type.kind !== "int") return [];
      return [
        {
          kind: "unfolding",
          type: each.location.type,
          span: newSpan(),
          access: instance,
          body: { ...each.location, receiver: use(variable) },
        },
      ];
    });
  }

  /** The function's body at a node that is open, where the test for the end of the structure has failed. */
  unfolded({ name, args }: Application): Expr | undefined {
    const declaration = this.declaration(name);
    const unfolding = allExpressions(declaration?.body ? [declaration.body] : []).find((each) => each.kind === "unfolding");
    return (
      unfolding &&
      replaceVariables(unfolding.body, new Map(declaration?.parameters.map((each, index) => [each.name, args[index]])))
    );
  }

  /** A loop that counts up to a parameter k has k - i steps to go, and one that counts down has i. Those first, then as it is. */
  shifted(expr: Expr, { condition, body }: While): Expr[] {
    const modified = assignedIn(body);
    const tested = allExpressions([condition]).flatMap((each) =>
      each.kind === "variable" && each.type.kind === "int" ? [each] : [],
    );
    const counter = tested.find(({ name }) => modified.has(name));
    const limits = this.method.parameters.filter(({ name, type }) => type.kind === "int" && freeNames(expr).has(name));
    const limit = limits.find(({ name }) => freeNames(condition).has(name));
    if (!counter || limits.length === 0) return [expr];
    const swaps = limit ? [[limit.name, sub(use(limit), counter)] as const] : limits.map(({ name }) => [name, counter] as const);
    return [...swaps.map((swap) => replaceVariables(expr, new Map([swap]))), expr];
  }

  /** Whether it has one value throughout the method. */
  isFixed(expr: Expr): boolean {
    const { parameters } = this.method;
    const readsHeap = (each: Expr): boolean =>
      each.kind !== "old" &&
      (each.kind === "field" ||
        (each.kind === "application" && this.declaration(each.name) !== undefined) ||
        subexpressions(each).some(readsHeap));
    return !readsHeap(expr) && [...freeNames(expr)].every((name) => parameters.some((each) => each.name === name));
  }

  /** The expression with what the rest of the loop will see in place of what the method saw at its start, in each way. */
  lifted(whole: Expr, termsFor: (application: Application) => readonly Expr[]): Expr[] {
    const olds = allExpressions([whole]).filter((each) => each.kind === "old");
    const applications = distinct(
      olds.flatMap(({ body }) => currentApplications(body)).filter(({ name }) => this.declaration(name)),
    );
    const options = applications.map((each) => [...termsFor(each), old(each)]);
    return product(options, MOST_LIFTINGS)
      .filter((terms) => terms.some(({ kind }) => kind !== "old") && distinct(terms).length === terms.length)
      .map((terms) => {
        const swap = (each: Expr): Expr | undefined => terms.find((_, index) => shapeOf(applications[index]) === shapeOf(each));
        return rewrite(whole, (each) => (each.kind === "old" ? rewrite(each.body, swap) : undefined));
      });
  }
}

/** Of the terms, those of the same function; or if there are none, those of the same type. */
export function likeTerms(application: Application, terms: readonly Expr[]): Expr[] {
  const same = terms.filter((each) => currentApplications(each).some(({ name }) => name === application.name));
  return same.length > 0 ? same : terms.filter((each) => sameType(each, application));
}

export function empty(type: Type): Expr {
  if (type.kind === "int") return integer(0);
  if (type.kind === "ref") return NULL;
  return type.kind === "bool" ? truth(true) : collection("literal", type);
}

export const equated = (term: Expr, value: Expr): Expr => (value.kind === "boolean" && value.value ? term : eq(term, value));
