// Evaluates, assumes and produces in symbolic heaps, with no solver. A condition that is not decided splits the state in two.
import type { Expr, Unfolding } from "../../core/expressions";
import { remember } from "../../core/maps";
import type { Predicate, Program } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import { allExpressions, isPure } from "../../core/traversal";
import type { Value } from "./facts";
import {
  type Amount,
  bound,
  type Env,
  fieldAt,
  instanceAt,
  type InstanceChunk,
  nodeOf,
  scaled,
  type State,
  Stuck,
  without,
} from "./state";

/** In assumptions, so that the result does not depend on the machine. It is used up in a few seconds. */
const MOST_WORK = 300_000;

export class Evaluator {
  private symbols = 0;
  private work = 0;
  private readonly roots = new Map<Predicate, number>();

  constructor(readonly program: Program) {}

  get isExhausted(): boolean {
    return this.work > MOST_WORK;
  }

  fresh(): Value {
    return `v${this.symbols++}`;
  }

  predicate(name: string): Predicate {
    const found = this.program.predicates.find((each) => each.name === name);
    if (!found) throw new Error(`there is no predicate ${name}`);
    return found;
  }

  /** The arguments that an instance may start at. */
  rootsOf(predicate: Predicate, args: readonly Value[]): readonly Value[] {
    const root = remember(this.roots, predicate, () => nodeOf(predicate).root);
    return root < 0 ? args : [args[root]];
  }

  /** What it cannot follow has a value of which nothing is known. */
  value(state: State, expr: Expr, env: Env): Value {
    const of = (part: Expr): Value => state.facts.leader(this.value(state, part, env));
    if (expr.kind === "variable") return env.get(expr.name) ?? this.fresh();
    if (expr.kind === "null") return "null";
    if (expr.kind === "integer" || expr.kind === "boolean") return String(expr.value);
    if (expr.kind === "field") {
      const receiver = of(expr.receiver);
      const chunk = fieldAt(state, state.heap, receiver, expr.field) ?? fieldAt(state, state.taken, receiver, expr.field);
      return chunk?.value ?? this.fresh();
    }
    if (expr.kind === "binary") return `${expr.operator}(${of(expr.left)},${of(expr.right)})`;
    if (expr.kind === "asserting") return of(expr.body);
    if (expr.kind === "conditional") {
      const holds = this.decide(state, expr.condition, env);
      if (holds !== undefined) return of(holds ? expr.then : expr.otherwise);
    }
    const inside = expr.kind === "unfolding" ? this.inside(state, expr, env) : [];
    return expr.kind === "unfolding" && inside.length === 1 ? this.value(inside[0], expr.body, env) : this.fresh();
  }

  decide(state: State, condition: Expr, env: Env): boolean | undefined {
    if (this.assume(state, condition, env, false).length === 0) return true;
    return this.assume(state, condition, env, true).length === 0 ? false : undefined;
  }

  /** The cases of the state in which the condition has that truth value. */
  assume(state: State, condition: Expr, env: Env, truth: boolean): State[] {
    if (++this.work > MOST_WORK) throw new Stuck();
    const cases = (test: Expr, then: (state: State) => State[], otherwise: (state: State) => State[]): State[] => [
      ...this.assume(state, test, env, true).flatMap(then),
      ...this.assume(state, test, env, false).flatMap(otherwise),
    ];
    const next = (part: Expr) => (each: State) => this.assume(each, part, env, truth);
    const constant = (value: boolean) => (each: State) => (value === truth ? [each] : []);
    const learn = (a: Value, b: Value, equal: boolean): State[] => {
      const facts = state.facts.with(a, b, equal);
      return facts ? [{ ...state, facts }] : [];
    };
    if (condition.kind === "unary") return this.assume(state, condition.operand, env, !truth);
    if (condition.kind === "conditional") return cases(condition.condition, next(condition.then), next(condition.otherwise));
    if (condition.kind === "unfolding") {
      const inside = this.inside(state, condition, env).flatMap(next(condition.body));
      return inside.map(({ facts }) => ({ ...state, facts }));
    }
    if (condition.kind !== "binary") return learn(this.value(state, condition, env), String(truth), true);
    const { operator, left, right } = condition;
    if (operator === "and") return cases(left, next(right), constant(false));
    if (operator === "or") return cases(left, constant(true), next(right));
    if (operator === "implies") return cases(left, next(right), constant(true));
    const [a, b] = [left, right].map((each) => state.facts.leader(this.value(state, each, env)));
    if (operator === "eq" || operator === "ne") return learn(a, b, truth === (operator === "eq"));
    const less = operator === "lt" || operator === "ge" ? `lt(${a},${b})` : `lt(${b},${a})`;
    return learn(less, String(truth === (operator === "lt" || operator === "gt")), true);
  }

  /** Goes through the parts of an assertion from left to right, in each case of its conditions. */
  parts(state: State, assertion: Expr, env: Env, visit: (state: State, part: Expr, env: Env) => State[]): State[] {
    const next = (part: Expr) => (each: State) => this.parts(each, part, env, visit);
    const when = (condition: Expr, truth: boolean): State[] => this.assume(state, condition, env, truth);
    if (assertion.kind === "binary" && assertion.operator === "and")
      return next(assertion.left)(state).flatMap(next(assertion.right));
    if (assertion.kind === "acc" || assertion.kind === "wand" || isPure(assertion)) return visit(state, assertion, env);
    if (assertion.kind === "binary")
      return [...when(assertion.left, true).flatMap(next(assertion.right)), ...when(assertion.left, false)];
    if (assertion.kind === "conditional")
      return [
        ...when(assertion.condition, true).flatMap(next(assertion.then)),
        ...when(assertion.condition, false).flatMap(next(assertion.otherwise)),
      ];
    if (assertion.kind !== "let") throw new Stuck();
    return this.parts(
      state,
      assertion.body,
      new Map(env).set(assertion.variable.name, this.value(state, assertion.value, env)),
      visit,
    );
  }

  produce(start: State, assertion: Expr, outer: Env, scale?: Amount, id = this.fresh()): State[] {
    return this.parts(start, assertion, outer, (state, part, env) => {
      if (part.kind === "wand") return [{ ...state, heap: [{ kind: "wand", wand: part, env }, ...state.heap] }];
      if (part.kind !== "acc") return isAboutShape(part) ? this.assume(state, part, env, true) : [state];
      const { location } = part;
      const [amount, name] = [scaled(part.amount, scale), `${id}.${shapeOf(location)}`];
      if (location.kind === "field")
        return this.withField(state, this.value(state, location.receiver, env), location.field, name, amount);
      const args = location.args.map((each) => this.value(state, each, env));
      const held = instanceAt(state, state.heap, location.predicate, args);
      // What was lent comes back.
      if (amount && held) return [state];
      return [
        {
          ...state,
          heap: [{ kind: "instance", predicate: this.predicate(location.predicate), args, amount, id: name }, ...state.heap],
        },
      ];
    });
  }

  withField(state: State, receiver: Value, field: string, value: Value, amount: Amount): State[] {
    if (amount && fieldAt(state, state.heap, receiver, field)) return [state];
    let facts = state.facts.with(receiver, "null", false);
    for (const other of state.heap)
      if (other.kind === "field" && other.field === field && !(amount && other.amount))
        facts = facts?.with(receiver, other.receiver, false);
    return facts ? [{ ...state, facts, heap: [...state.heap, { kind: "field", receiver, field, value, amount }] }] : [];
  }

  /** With the body of the instance in its place. */
  opened(state: State, chunk: InstanceChunk): State[] {
    const { predicate, args, amount, id, contents } = chunk;
    if (!predicate.body) throw new Stuck();
    const rest = without(state, chunk);
    if (contents) return [{ ...rest, heap: [...rest.heap, ...contents] }];
    return this.produce(rest, predicate.body, bound(predicate.parameters, args), amount, id);
  }

  private inside(state: State, { access: { location } }: Unfolding, env: Env): State[] {
    const whole = { ...state, heap: [...state.heap, ...state.taken], taken: [] };
    const args = location.args.map((each) => this.value(state, each, env));
    const chunk = instanceAt(state, whole.heap, location.predicate, args);
    return chunk ? this.opened(whole, chunk) : [state];
  }
}

const aboutShape = new WeakMap<Expr, boolean>();

/** Any other fact would only split the state to no purpose. */
export function isAboutShape(fact: Expr): boolean {
  return remember(aboutShape, fact, () =>
    allExpressions([fact]).every(
      ({ kind }) => !["application", "quantifier", "old", "collection", "domainApplication"].includes(kind),
    ),
  );
}
