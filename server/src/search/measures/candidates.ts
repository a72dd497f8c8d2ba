// Integers that may go down at each recursive call or iteration, the likeliest first.
import { add, conditional, integer, lt, not, size, sub, use } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import type { Printer } from "../../core/printer";
import type { Program, While } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import {
  allExpressions,
  allStatements,
  asksPermissions,
  assignedIn,
  bodyExpressions,
  conjuncts,
  statementExpressions,
} from "../../core/traversal";
import { INSTANCE, type Type } from "../../core/types";
import { callsIn, type Routine } from "./routines";

export interface Candidate {
  readonly kind: "instance" | "size" | "integer" | "flag";
  readonly value: Expr;
  /** As it is printed, by which the candidates of several routines are matched. */
  readonly text: string;
}

/** What a recursive call or an assignment puts in the place of variables. Undefined stands for an unknown value. */
type Step = ReadonlyMap<string, Expr | undefined>;

/** A recursion or a loop, as far as its measure goes. */
interface Repetition {
  /** What a measure may speak of. */
  readonly variables: readonly Variable[];
  /** What holds at each start. */
  readonly assertions: readonly Expr[];
  /** The parts of a loop's condition. */
  readonly guards: readonly Expr[];
  readonly expressions: readonly Expr[];
  readonly steps: readonly Step[];
}

export class Candidates {
  constructor(
    private readonly program: Program,
    private readonly printer: Printer,
  ) {}

  /** `group` names the routines of its recursion. */
  ofRoutine(routine: Routine, group: readonly string[]): Candidate[] {
    const { parameters, requires } = routine;
    const steps = callsIn(routine)
      .filter(({ callee }) => group.includes(callee))
      .map(
        ({ callee, args }) => new Map(parameters.map(({ name }, at) => [name, callee === routine.name ? args[at] : undefined])),
      );
    const written = routine.decreases.flatMap(({ measure }) => measure);
    const expressions = [...written, ...bodyExpressions(routine)];
    return this.of({ variables: parameters, assertions: requires, guards: [], expressions, steps }, group);
  }

  ofLoop({ condition, invariants, body }: While): Candidate[] {
    const statements = allStatements(body);
    const own = new Set(statements.flatMap((each) => (each.kind === "declare" ? [each.variable.name] : [])));
    const expressions = [condition, ...statements.flatMap(statementExpressions)];
    const outer = allExpressions([...invariants, ...expressions]).filter((each) => each.kind === "variable");
    const bound = boundIn([...invariants, ...expressions]);
    const variables = [...new Map(outer.map((each) => [each.name, each])).values()].filter(
      ({ name }) => !own.has(name) && !bound.has(name),
    );
    const steps = statements.flatMap((each): Step[] =>
      each.kind === "assign"
        ? [new Map([[each.target.name, each.value]])]
        : [new Map([...assignedIn([each])].map((name) => [name, undefined]))],
    );
    return this.of({ variables, assertions: invariants, guards: conjuncts(condition), expressions, steps }, []);
  }

  private of({ variables, assertions, guards, expressions, steps }: Repetition, group: readonly string[]): Candidate[] {
    const known = new Set(variables.map(({ name }) => name));
    const isUsable = (value: Expr) =>
      !asksPermissions(value) &&
      allExpressions([value]).every((each) =>
        each.kind === "variable" ? known.has(each.name) : each.kind !== "application" || !group.includes(each.name),
      );
    const parts = allExpressions([...expressions.flatMap(withoutLets), ...assertions]);
    const tests = parts.flatMap((each) =>
      each.kind === "binary" && COMPARISONS.includes(each.operator) && each.left.type.kind === "int" ? [each] : [],
    );
    const instances = assertions.flatMap(instancesIn);
    const sizes = variables.filter(({ type }) => this.hasSize(type)).map((each) => size(use(each)));
    const integers = variables.filter(({ type }) => type.kind === "int").map(use);
    const distances = tests.flatMap(({ left, right }) => [minus(left, right), minus(right, left)]);
    const moving = integers.filter((each) => steps.some((step) => trend(each, step) !== 0));
    const magnitudes = [
      ...tests.filter(({ operator }) => operator === "eq" || operator === "ne").map(({ left, right }) => apart(left, right)),
      ...integers.map((each) => apart(each, integer(0))),
    ];
    const applications = allExpressions(assertions).filter(({ kind, type }) => kind === "application" && type.kind === "int");
    const flags = [...variables.filter(({ type }) => type.kind === "bool").map(use), ...tests].flatMap((each) =>
      [each, not(each)].map((test) => conditional(test, integer(1), integer(0))),
    );
    const kinds = [
      ["instance", withSum(instances)],
      ["size", withSum(sizes)],
      ["integer", [...withSum(guards.flatMap(slack)), ...distances, ...withSum(moving), ...magnitudes, ...applications]],
      ["flag", flags],
    ] as const;
    const found = kinds.flatMap(([kind, values]) =>
      values.filter(isUsable).map((value) => ({ kind, value, text: this.printer.expression(value) })),
    );
    return [...new Map(found.map((each) => [each.text, each])).values()]
      .map((candidate) => ({ candidate, trends: steps.map((step) => trend(candidate.value, step)) }))
      .filter(({ trends }) => trends.some((each) => each === undefined || each < 0))
      .map(({ candidate, trends }) => ({ candidate, odds: oddsOf(candidate, trends) }))
      .sort((a, b) => b.odds - a.odds)
      .map(({ candidate }) => candidate);
  }

  private hasSize(type: Type): boolean {
    if (type.kind !== "domain") return ["seq", "set", "multiset", "map"].includes(type.kind);
    return this.program.domains.some(({ name, functions }) => name === type.name && functions.some((each) => each.constructs));
  }
}

const COMPARISONS: readonly string[] = ["eq", "ne", "lt", "le", "gt", "ge"];

export const minus = (a: Expr, b: Expr): Expr => (b.kind === "integer" && b.value === 0n ? a : sub(a, b));

const apart = (a: Expr, b: Expr): Expr => conditional(lt(a, b), sub(b, a), minus(a, b));

/** How far a comparison is from failing. */
function slack(test: Expr): Expr[] {
  if (test.kind !== "binary") return [];
  const { operator, left, right } = test;
  if (operator === "or") return [left, right].flatMap(slack);
  if (left.type.kind !== "int") return [];
  return operator === "lt" || operator === "le"
    ? [minus(right, left)]
    : operator === "gt" || operator === "ge"
      ? [minus(left, right)]
      : [];
}

const withSum = (values: readonly Expr[]): readonly Expr[] => (values.length > 1 ? [...values, values.reduce(add)] : values);

function boundIn(roots: readonly Expr[]): Set<string> {
  const variables = allExpressions(roots).flatMap((each) =>
    each.kind === "let" ? [each.variable] : each.kind === "quantifier" || each.kind === "forperm" ? each.variables : [],
  );
  return new Set(variables.map(({ name }) => name));
}

/** The expression, and the bodies of its `let`s with their values put in. */
function withoutLets(root: Expr): Expr[] {
  const lets = allExpressions([root]).filter((each) => each.kind === "let");
  return [root, ...lets.map(({ variable, value, body }) => replaceVariables(body, new Map([[variable.name, value]])))];
}

/** The depth of each predicate instance that the assertion holds, or -1 where it does not hold it. */
function instancesIn(assertion: Expr): Expr[] {
  const under = (guard: Expr, inner: Expr) => instancesIn(inner).map((each) => conditional(guard, each, integer(-1)));
  if (assertion.kind === "acc") return assertion.location.kind === "predicate" ? [{ ...assertion.location, type: INSTANCE }] : [];
  if (assertion.kind === "let") return withoutLets(assertion).slice(1, 2).flatMap(instancesIn);
  if (assertion.kind === "conditional")
    return [...under(assertion.condition, assertion.then), ...under(not(assertion.condition), assertion.otherwise)];
  if (assertion.kind !== "binary") return [];
  if (assertion.operator === "implies") return under(assertion.left, assertion.right);
  return assertion.operator === "and" ? [assertion.left, assertion.right].flatMap(instancesIn) : [];
}

/** By how much a step changes the value, if its text tells. */
function trend(value: Expr, step: Step): number | undefined {
  if (value.kind === "binary" && (value.operator === "add" || value.operator === "sub")) {
    const [left, right] = [trend(value.left, step), trend(value.right, step)];
    return left === undefined || right === undefined ? undefined : value.operator === "add" ? left + right : left - right;
  }
  if (value.kind === "variable") return step.has(value.name) ? offset(step.get(value.name), value.name) : 0;
  const stays = (each: Expr) =>
    each.kind !== "predicate" && each.kind !== "field" && (each.kind !== "variable" || trend(each, step) === 0);
  return allExpressions([value]).every(stays) ? 0 : undefined;
}

/** The `k` of `name + k`. */
function offset(value: Expr | undefined, name: string): number | undefined {
  if (value?.kind === "variable") return value.name === name ? 0 : undefined;
  if (value?.kind !== "binary" || value.right.kind !== "integer") return undefined;
  const [base, amount] = [offset(value.left, name), Number(value.right.value)];
  if (base === undefined) return undefined;
  return value.operator === "add" ? base + amount : value.operator === "sub" ? base - amount : undefined;
}

const PRIOR = { instance: 0.3, size: 0.2, integer: 0.1, flag: -1 };

/** A step that surely lowers it counts for it, one that may does so by half, and one that raises it counts against it. */
function oddsOf({ kind }: Candidate, trends: readonly (number | undefined)[]): number {
  const points = trends.map((each) => (each === undefined ? 0.5 : -Math.sign(each)));
  return PRIOR[kind] + points.reduce((a, b) => a + b, 0) / points.length;
}
