// Candidates from Spacer, Z3's solver for Horn clauses (Komuravelli, Gurfinkel and Chaki, CAV 2014). An array is abstracted to the
// element at one arbitrary index (Monniaux and Gonnord, "Cell Morphing", SAS 2016).
//
//     x := -50; while (x < 0) { x := x + y; y := y + 1 }; assert y > 0
//
// has the clauses R(-50, y); R(x, y) && x < 0 ==> R(x + y, y + 1); and R(x, y) && x >= 0 ==> y > 0. Spacer solves them with
// x < 0 || y > 0. Neither the clauses nor the solution are trusted: its conjuncts are candidates like any others.
import { binary, conditional, forall, given, integer, le, lt, not, size, truth } from "../../../trees/build";
import type { BinaryOperator, Expr } from "../../../core/expressions";
import type { Method, Program, While } from "../../../core/program";
import { rewrite } from "../../../core/rewriting";
import { freeNames } from "../../../trees/shapes";
import { allExpressions } from "../../../core/traversal";
import type { EngineOptions } from "../../../engine";
import { limit } from "../../../solver/preamble";
import { SolverFailure } from "../../../solver/solver";
import { readTrees, type Tree } from "../../../explain/model-values";
import { Inapplicable } from "../../transform/rename";
import { distinct, factsOf, isComparison, mentions } from "../formulas";
import { Polynomial } from "../polynomial";
import { HornSystem, type Relation } from "./clauses";
import { sortOf } from "./terms";

export interface Solution {
  readonly invariants: ReadonlyMap<While, readonly Expr[]>;
  readonly contracts: ReadonlyMap<string, Pick<Method, "requires" | "ensures">>;
}

/** Without these Z3 solves a simpler system, and its solution of ours has quantifiers. */
const AS_WRITTEN = ["fp.xform.inline_linear false", "fp.xform.inline_eager false", "fp.xform.slice false", "model true"];
/** Spacer answers soon or never, and which depends on its settings. The budgets are in its resource units. */
const ATTEMPTS = [
  { budget: 600_000, settings: ["fp.spacer.global true"] },
  { budget: 600_000, settings: [] },
];

const OPERATORS: Partial<Record<string, BinaryOperator>> = {
  ...{ and: "and", or: "or", "=>": "implies", "=": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge" },
  ...{ "+": "add", "-": "sub", "*": "mul", div: "div", mod: "mod" },
};

/** `known` are invariants that have been proved. The `callees` get contracts. */
export function solveHorn(
  program: Program,
  method: Method,
  options: EngineOptions,
  { known = new Map(), callees = [] }: { known?: Solution["invariants"]; callees?: readonly Method[] },
): Solution | undefined {
  try {
    const system = new HornSystem(program, method, options.assume, known, callees);
    const definitions = modelOf(system, options);
    if (!definitions) return undefined;
    const read = (relation: Relation): Expr[] =>
      factsOf(meaning(relation, definitions)).flatMap((each) => closed(each, relation, method));
    return {
      invariants: new Map([...system.heads].map(([loop, relation]) => [loop, read(relation)])),
      contracts: new Map(
        [...system.contracts].map(([name, each]) => [name, { requires: read(each.requires), ensures: read(each.ensures) }]),
      ),
    };
  } catch (error) {
    if (error instanceof Inapplicable) return undefined;
    throw error;
  }
}

function modelOf({ relations, clauses }: HornSystem, { solver }: EngineOptions): readonly Tree[] | undefined {
  const declarations = relations.map(
    ({ name, terms }) => `(declare-fun ${name} (${terms.map(({ type }) => sortOf(type)).join(" ")}) Bool)`,
  );
  for (const { budget, settings } of ATTEMPTS) {
    const context = solver.open();
    const options = [...AS_WRITTEN, ...settings].map((each) => `(set-option :${each})`);
    try {
      context.run([...options, "(set-logic HORN)", ...declarations, ...clauses].join("\n"));
      const answer = context.run(`${limit(budget)}(check-sat)${limit(0)}\n`).trim();
      if (answer === "unsat") return undefined;
      if (answer === "sat") return readTrees(context.run("(get-model)\n")).flat();
    } catch (error) {
      // Spacer reports some of its limits as errors, and an old Z3 lacks some of the settings.
      if (!(error instanceof SolverFailure)) throw error;
    } finally {
      context.close();
    }
  }
  return undefined;
}

const listOf = (tree: Tree): readonly Tree[] => (typeof tree === "string" ? [] : tree);

function meaning({ name, terms }: Relation, definitions: readonly Tree[]): Expr {
  const definition = definitions.find((each) => each[1] === name);
  if (!definition) return truth(true);
  return expressionOf(definition[4], new Map(listOf(definition[2]).map((parameter, place) => [parameter[0], terms[place]])));
}

function expressionOf(tree: Tree, names: ReadonlyMap<Tree, Expr>): Expr {
  if (typeof tree === "string") return names.get(tree) ?? (/^\d+$/.test(tree) ? integer(BigInt(tree)) : truth(tree !== "false"));
  const [head, ...rest] = tree;
  if (head === "!") return expressionOf(rest[0], names);
  if (head === "let")
    return expressionOf(
      rest[1],
      new Map([...names, ...listOf(rest[0]).map((binding) => [binding[0], expressionOf(binding[1], names)] as const)]),
    );
  const operator = typeof head === "string" ? OPERATORS[head] : undefined;
  if (!operator && head !== "not" && head !== "ite") throw new Inapplicable("the solution is no formula of the core language");
  const args = rest.map((each) => expressionOf(each, names));
  if (!operator) return head === "not" ? not(args[0]) : conditional(args[0], args[1], args[2]);
  if (operator === "sub" && args.length === 1) return binary("sub", integer(0), args[0]);
  return balanced(args.reduce((left, right) => binary(operator, left, right)));
}

/** `x <= y + 1` for `x + -1 * y <= 1`. */
function balanced(fact: Expr): Expr {
  if (!isComparison(fact)) return fact.type.kind === "int" ? Polynomial.of(fact).expr : fact;
  const { monomials } = Polynomial.of(fact.left).minus(fact.right);
  const side = (sign: number): Expr =>
    new Polynomial(monomials.filter(({ coefficient }) => sign * coefficient > 0)).times(sign).expr;
  return binary(fact.operator, side(1), side(-1));
}

/** The fact for all of the relation's indices. In C a specification may read anywhere, and has no word for an array's size. */
function closed(fact: Expr, { indices }: Relation, { sequencesAreArrays }: Method): Expr[] {
  const cells = allExpressions([fact])
    .filter((each) => each.kind === "collection")
    .filter(({ total }) => total);
  const bound = indices.filter(({ name }) => freeNames(fact).has(name));
  // With no element in it, the solver would have no trigger.
  if (!bound.every(({ name }) => cells.some((each) => mentions(each, new Set([name]))))) return [];
  if (sequencesAreArrays) return [forall(bound, fact)];
  const checked = (root: Expr): Expr =>
    rewrite(root, (each) => (each.total ? checked({ ...each, total: undefined }) : undefined));
  const ranges = cells.toReversed().flatMap(({ args: [array, index] }) => [le(integer(0), index), lt(index, size(array))]);
  return [checked(forall(bound, given(distinct(ranges), fact)))];
}
