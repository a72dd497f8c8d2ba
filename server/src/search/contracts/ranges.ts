// Guesses, for each operation that may overflow, the precondition that prevents it: by symbolic execution over the parameters, in which a
// loop's counter is a bound variable and what it adds up is a sum. It ignores writes to arrays, so each guess must be verified.
//
//     for (i = 0; i < n; i++) if (a[i] > 0) b[i] = 2 * a[i];        \forall k; 0 <= k < n && a[k] > 0 ==> INT_MIN <= 2 * a[k] <= INT_MAX
import {
  add,
  all,
  and,
  conditional,
  forall,
  given,
  integer,
  le,
  lt,
  mul,
  ne,
  not,
  or,
  rebuild,
  sub,
  use,
  variable,
} from "../../trees/build";
import type { Binary, Expr, Machine, Unary, Variable } from "../../core/expressions";
import { encoding, uniqueName } from "../../core/origin";
import type { Block, Method, Statement, While } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { freeNames, shapeOf } from "../../trees/shapes";
import type { Span } from "../../core/span";
import {
  allExpressions,
  allStatements,
  assignedIn,
  conjuncts,
  statementExpressions,
  subexpressions,
  substatements,
} from "../../core/traversal";
import { sumOf } from "../../trees/sums";
import { countingOf } from "../numbers/counters";
import { Polynomial, shifted } from "../numbers/polynomial";

/** No one would write a longer term. */
const MOST_NODES = 40;

export interface RangeGuess {
  /** Of the operation. */
  readonly span: Span;
  readonly clause: Expr;
  /** Some input that meets the clause must meet this too, or the clause would only rule the operation out. */
  readonly reached: Expr;
}

interface Iteration {
  readonly index: Variable;
  readonly first: Expr;
  readonly end: Expr;
  readonly rises: boolean;
}

interface State {
  /** A variable that is absent has no known value. */
  readonly values: Map<string, Expr>;
  readonly conditions: readonly Expr[];
  readonly loops: readonly Iteration[];
}

export function rangeGuesses(method: Method): RangeGuess[] {
  const execution = new Execution(method);
  execution.block(method.body ?? [], {
    values: new Map(method.parameters.map((each) => [each.name, use(each)])),
    conditions: [],
    loops: [],
  });
  return execution.guesses;
}

const isScalar = ({ type }: Pick<Variable, "type">): boolean => type.kind === "int" || type.kind === "bool";
const jumps = (block: Block): boolean =>
  block.some((each) => each.kind === "goto" || (each.kind === "block" && jumps(each.body)));
const mentions = (expr: Expr, { name }: Variable): boolean => freeNames(expr).has(name);

/** Without its checks. Undefined unless the values of all its variables are known. */
function valueOf(expr: Expr, values: ReadonlyMap<string, Expr>): Expr | undefined {
  if (![...freeNames(expr)].every((name) => values.has(name) || !freeNames(exact(expr)).has(name))) return undefined;
  const value = replaceVariables(exact(expr), values);
  return allExpressions([value]).length <= MOST_NODES ? value : undefined;
}

function exact(root: Expr): Expr {
  return rebuild(root, (expr) => {
    if (expr.kind === "asserting") return expr.body;
    if (expr.kind === "let") return replaceVariables(expr.body, new Map([[expr.variable.name, expr.value]]));
    const plain = { ...expr, reason: undefined, ...("operator" in expr && { total: true as const }) };
    return "machine" in plain && plain.machine?.overflow === "fails" ? { ...plain, machine: undefined } : plain;
  });
}

class Execution {
  readonly guesses: RangeGuess[] = [];
  private readonly variables: readonly Variable[];
  private indices = 0;

  constructor({ parameters, results, body = [] }: Method) {
    this.variables = [
      ...parameters,
      ...results,
      ...allStatements(body).flatMap((each) => (each.kind === "declare" ? each.variable : [])),
    ];
  }

  block(block: Block, start: State): State {
    // Other paths join at a label.
    return block.reduce(
      (state, each) => (each.kind === "label" ? { ...state, conditions: start.conditions } : this.statement(each, state)),
      start,
    );
  }

  private statement(statement: Statement, state: State): State {
    const { values, conditions } = state;
    if (statement.kind === "while") return this.loop(statement, state);
    for (const each of statementExpressions(statement)) this.visit(each, state);
    if (statement.kind === "block") return this.block(substatements(statement), state);
    if (statement.kind === "if") {
      const test = valueOf(statement.condition, values);
      const [then, otherwise] = [statement.then, statement.otherwise].map((block, i) =>
        this.block(block, {
          ...state,
          values: new Map(values),
          conditions: test ? [...conditions, ...conjuncts(i === 0 ? test : not(test))] : conditions,
        }),
      );
      if (jumps(statement.then) || jumps(statement.otherwise)) return jumps(statement.then) ? otherwise : then;
      for (const name of assignedIn([statement])) {
        const [a, b] = [then.values.get(name), otherwise.values.get(name)];
        if (a && b && (a === b || test)) values.set(name, a === b || !test ? a : conditional(test, a, b));
        else values.delete(name);
      }
      return state;
    }
    const isCopy = statement.kind === "assign" && (isScalar(statement.target) || statement.value.kind === "variable");
    const value = isCopy ? valueOf(statement.value, values) : undefined;
    if (isCopy && value) values.set(statement.target.name, value);
    else this.forget([statement], values);
    return state;
  }

  private forget(block: Block, values: Map<string, Expr>): void {
    const assigned = assignedIn(block);
    for (const each of this.variables) if (assigned.has(each.name) && isScalar(each)) values.delete(each.name);
  }

  private loop(loop: While, state: State): State {
    const before = new Map(state.values);
    this.forget(loop.body, state.values);
    const inner = new Map(state.values);
    const { counter } = countingOf(loop, this.variables, before);
    const [first, end] = [counter?.start, counter?.end && valueOf(counter.end, inner)];
    if (!counter || !first || !end || Math.abs(counter.step) !== 1) {
      this.visit(loop.condition, state);
      this.block(loop.body, { ...state, values: inner });
      return state;
    }
    const iteration = {
      index: variable(uniqueName("k", this.indices++), undefined, encoding("k")),
      first,
      end,
      rises: counter.step > 0,
    };
    const index = use(iteration.index);
    inner.set(counter.variable.name, index);
    const sums = allStatements(loop.body).flatMap((each) => {
      if (
        each.kind !== "assign" ||
        each.value.type.kind !== "int" ||
        each.target.name === counter.variable.name ||
        !iteration.rises
      )
        return [];
      const [start, term] = [
        before.get(each.target.name),
        valueOf(Polynomial.of(exact(each.value)).minus(each.target).expr, inner),
      ];
      if (!start || !term) return [];
      const upTo = (to: Expr): Expr => {
        const added = mentions(term, iteration.index)
          ? sumOf({ variable: iteration.index, from: first, to, term })
          : mul(sub(to, first), term);
        return Polynomial.of(add(start, added)).expr;
      };
      return [{ name: each.target.name, upTo }];
    });
    for (const { name, upTo } of sums) {
      inner.set(name, upTo(index));
      state.values.set(name, upTo(end));
    }
    const inside = { ...state, values: inner, loops: [...state.loops, iteration] };
    this.visit(loop.condition, inside);
    this.block(loop.body, inside);
    return state;
  }

  private visit(expr: Expr, state: State): void {
    const under = (condition: Expr, holds: boolean): State => {
      const test = valueOf(condition, state.values);
      return test ? { ...state, conditions: [...state.conditions, ...conjuncts(holds ? test : not(test))] } : state;
    };
    const isLazy = expr.kind === "conditional" || (expr.kind === "binary" && ["and", "or", "implies"].includes(expr.operator));
    const parts = subexpressions(expr);
    for (const [i, part] of parts.entries())
      this.visit(part, isLazy && i > 0 ? under(parts[0], i === 1 && !(expr.kind === "binary" && expr.operator === "or")) : state);
    if ((expr.kind !== "binary" && expr.kind !== "unary") || expr.machine?.overflow !== "fails") return;
    const value = valueOf(expr, state.values);
    if (value?.kind === "binary" || value?.kind === "unary") this.note(expr.span, value, expr.machine, state);
  }

  private note(span: Span, operation: Binary | Unary, machine: Machine, { conditions, loops }: State): void {
    const isLinearIn = (value: Expr, index: Variable) =>
      Polynomial.of(value).atoms.every((each) => each.kind === "variable" || !mentions(each, index));
    // What only grows is largest in the last iteration.
    const last = new Map(
      loops
        .filter(({ index }) => isLinearIn(operation, index))
        .map(({ index, end, rises }) => [index.name, shifted(end, rises ? -1 : 1)]),
    );
    const open = loops.filter(({ index }) => !last.has(index.name));
    const value = replaceVariables(operation, last);
    if (value.kind !== "binary" && value.kind !== "unary") return;
    const { claim, isSlight } = fitting(value, machine, value !== operation && shapeOf(value) !== shapeOf(operation));
    const isAbout = (each: Expr) => ![...freeNames(each)].some((name) => last.has(name));
    const ranges = open.map(({ index, first, end, rises }) =>
      rises ? and(le(first, use(index)), lt(use(index), end)) : and(lt(end, use(index)), le(use(index), first)),
    );
    const clause = forall(
      open.map(({ index }) => index),
      given([...ranges, ...(isSlight ? [] : conditions.filter(isAbout))], claim),
    );
    if (freeNames(clause).size > 0)
      this.guesses.push({
        span,
        clause,
        reached: all(conditions.filter((each) => !loops.some(({ index }) => mentions(each, index)))),
      });
  }
}

/** A claim that `isSlight` rules out so few values that it needs no condition. */
function fitting(
  operation: Binary | Unary,
  { least, most }: Machine,
  isRewritten: boolean,
): { readonly claim: Expr; readonly isSlight?: true } {
  const [low, high] = [integer(least), integer(most)];
  if (operation.kind === "unary") return { claim: lt(low, operation.operand), isSlight: true };
  const { operator, left, right } = operation;
  if (operator === "quotient" || operator === "remainder")
    return { claim: or(ne(left, low), ne(right, integer(-1))), isSlight: true };
  const value = isRewritten ? Polynomial.of(operation).expr : operation;
  const step =
    operator !== "add" && operator !== "sub" ? 0n : right.kind === "integer" ? right.value * (operator === "add" ? 1n : -1n) : 0n;
  if (step === 0n) return { claim: and(le(low, value), le(value, high)) };
  const previous = isRewritten ? Polynomial.of(left).expr : left;
  if (step === 1n || step === -1n) return { claim: step > 0n ? lt(previous, high) : lt(low, previous), isSlight: true };
  return { claim: step > 0n ? le(value, high) : le(low, value) };
}
