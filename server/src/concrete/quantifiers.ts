// The finitely many instances that decide a quantifier, read off its guard.
import type { Expr, Variable } from "../core/expressions";
import { allExpressions, conjuncts } from "../core/traversal";
import { evaluate } from "./evaluate";
import { membersOf } from "./operators";
import { catchStop, Stop } from "./outcome";
import { bind, giveUp, type State } from "./state";
import { asInteger, bool, collection, int, type Value } from "./values";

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

/** The guard as `low + gap <= high`, if it compares integers. */
function comparison(guard: Expr): { low: Expr; high: Expr; gap: bigint } | undefined {
  if (guard.kind !== "binary" || guard.left.type.kind !== "int" || guard.right.type.kind !== "int") return undefined;
  const { operator, left, right } = guard;
  if (!["lt", "le", "gt", "ge"].includes(operator)) return undefined;
  const [[low, below], [high, above]] = (operator === "lt" || operator === "le" ? [left, right] : [right, left]).map(
    withoutConstant,
  );
  return { low, high, gap: (operator === "lt" || operator === "gt" ? 1n : 0n) + below - above };
}

/** The `e` and the `k` of `e + k`. */
function withoutConstant(expr: Expr): [Expr, bigint] {
  if (expr.kind !== "binary" || expr.right.kind !== "integer" || !["add", "sub"].includes(expr.operator)) return [expr, 0n];
  return [expr.left, expr.operator === "add" ? expr.right.value : -expr.right.value];
}

class Guards {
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
    const [low, high] = [this.bound(name, "low", []), this.bound(name, "high", [])];
    if (low === undefined || high === undefined) return undefined;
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

  /** An inclusive bound, which may come by way of other variables, as in `i < j && j < n`. */
  private bound(name: string, side: "low" | "high", visited: readonly string[]): bigint | undefined {
    for (const guard of this.guards) {
      const compared = comparison(guard);
      if (!compared || !isVariable(compared[side === "low" ? "high" : "low"], name)) continue;
      const other = compared[side];
      const value = this.known(other);
      const chained = !value && other.kind === "variable" && !visited.includes(other.name);
      const limit = chained ? this.bound(other.name, side, [...visited, name]) : value && asInteger(value);
      if (limit !== undefined) return side === "low" ? limit + compared.gap : limit - compared.gap;
    }
    return undefined;
  }

  /** An earlier guard may be what makes the expression well-defined, so a failure here is not an error. */
  private known(expr: Expr): Value | undefined {
    if (allExpressions([expr]).some((each) => each.kind === "variable" && this.unbound.has(each.name))) return undefined;
    const value = catchStop(() => evaluate(this.state, expr));
    return value instanceof Stop ? undefined : value;
  }
}
