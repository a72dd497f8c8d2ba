// The finitely many instances that decide a quantifier, read off its guard.
import type { Expr, Variable } from "../core/expressions";
import { freeNames } from "../trees/shapes";
import { conjuncts } from "../core/traversal";
import { evaluate } from "./evaluate";
import { membersOf } from "./operators";
import { catchStop, Stop } from "./outcome";
import { bind, giveUp, type State } from "./state";
import { asInteger, bool, collection, int, type Value } from "./values";

const WIDEST = 1n << 24n;

/** What holds of every instance that a `forall` with this body says something about. */
export function premises(body: Expr): Expr[] {
  return body.kind === "binary" && body.operator === "implies" ? [...conjuncts(body.left), ...premises(body.right)] : [];
}

/** A state for each binding of the variables that may satisfy the guards, and perhaps for some others. */
export function instances(state: State, variables: readonly Variable[], guards: readonly Expr[]): State[] {
  if (variables.length === 0) return [state];
  const unbound = new Set(variables.map(({ name }) => name));
  for (const variable of variables) {
    const values = new Guards(state, guards, unbound).candidates(variable);
    const others = variables.filter((each) => each !== variable);
    if (values) return values.flatMap((value) => instances(bind(state, variable.name, value), others, guards));
  }
  return giveUp("unbounded quantifier", variables[0].span);
}

const isVariable = (expr: Expr, name: string) => expr.kind === "variable" && expr.name === name;

/** A constant, plus multiples of the variables that have no value yet. */
interface Linear {
  readonly constant: bigint;
  readonly factors: ReadonlyMap<string, bigint>;
}

function combined(a: Linear, sign: bigint, b: Linear): Linear {
  const factors = new Map(a.factors);
  for (const [name, factor] of b.factors) factors.set(name, (factors.get(name) ?? 0n) + sign * factor);
  return { constant: a.constant + sign * b.constant, factors: new Map([...factors].filter(([, factor]) => factor !== 0n)) };
}

class Guards {
  private slacks?: readonly Linear[];

  constructor(
    private readonly state: State,
    private readonly guards: readonly Expr[],
    private readonly unbound: ReadonlySet<string>,
  ) {}

  candidates({ name, type, span }: Variable): readonly Value[] | undefined {
    if (type.kind === "bool") return [bool(false), bool(true)];
    for (const guard of this.guards) {
      const listed = this.listed(guard, name);
      if (listed) return listed;
    }
    const [low, high] = [this.bound(name, -1n, []), this.bound(name, 1n, [])];
    // The range of a type of the machine is no bound to go by, and another variable may have a better one.
    if (low === undefined || high === undefined || high - low > WIDEST) return undefined;
    const length = Math.max(0, Number(high - low) + 1);
    this.state.machine.spend(span, length);
    return Array.from({ length }, (_, i) => int(low + BigInt(i)));
  }

  /** The values that `name in c` or `name == e` allows. */
  private listed(guard: Expr, name: string): readonly Value[] | undefined {
    if (guard.kind === "collection" && guard.operator === "contains" && isVariable(guard.args[0], name)) {
      const container = this.known(guard.args[1]);
      return container && collection("set", membersOf(container)).elements;
    }
    if (guard.kind !== "binary" || guard.operator !== "eq") return undefined;
    const other = isVariable(guard.left, name) ? guard.right : isVariable(guard.right, name) ? guard.left : undefined;
    const value = other && this.known(other);
    return value && [value];
  }

  /** The tightest inclusive bound, which may come by way of other variables, as in `i < j && j < n`. `side` is 1 for the upper. */
  private bound(name: string, side: bigint, visited: readonly string[]): bigint | undefined {
    this.slacks ??= this.guards.flatMap((each) => this.slack(each) ?? []);
    const limits = this.slacks.flatMap(({ constant, factors }) => {
      if (factors.get(name) !== -side) return [];
      let most = constant;
      for (const [other, factor] of factors) {
        if (other === name) continue;
        const edge = visited.includes(other) ? undefined : this.bound(other, factor > 0n ? 1n : -1n, [...visited, name]);
        if (edge === undefined) return [];
        most += factor * edge;
      }
      return [most];
    });
    return limits.length > 0 ? side * limits.reduce((a, b) => (a < b ? a : b)) : undefined;
  }

  /** What is at least zero if the guard holds. */
  private slack(guard: Expr): Linear | undefined {
    if (guard.kind !== "binary" || guard.left.type.kind !== "int" || guard.right.type.kind !== "int") return undefined;
    const { operator, left, right } = guard;
    if (!["lt", "le", "gt", "ge"].includes(operator)) return undefined;
    const [low, high] = (operator === "lt" || operator === "le" ? [left, right] : [right, left]).map((each) => this.linear(each));
    return (
      low && high && combined({ ...high, constant: high.constant - (operator === "lt" || operator === "gt" ? 1n : 0n) }, -1n, low)
    );
  }

  private linear(expr: Expr): Linear | undefined {
    if (expr.kind === "variable" && this.unbound.has(expr.name)) return { constant: 0n, factors: new Map([[expr.name, 1n]]) };
    const value = this.known(expr);
    if (value) return { constant: asInteger(value), factors: new Map() };
    if (expr.kind !== "binary" || expr.machine || (expr.operator !== "add" && expr.operator !== "sub")) return undefined;
    const [a, b] = [this.linear(expr.left), this.linear(expr.right)];
    return a && b && combined(a, expr.operator === "add" ? 1n : -1n, b);
  }

  /** An earlier guard may be what makes the expression well-defined, so a failure here is not an error. */
  private known(expr: Expr): Value | undefined {
    if ([...freeNames(expr)].some((name) => this.unbound.has(name))) return undefined;
    const value = catchStop(() => evaluate(this.state, expr));
    return value instanceof Stop ? undefined : value;
  }
}
