// Names the terms of a failure by expressions that may be written at some place of the program.
import { WILDCARD } from "../../trees/build";
import type { Expr, FieldAccess, PredicateInstance, Variable } from "../../core/expressions";
import { isNameable } from "../../core/origin";
import { replaceVariables } from "../../core/rewriting";
import { allExpressions } from "../../core/traversal";
import { type FinishedRun, type Lack, LHS, OLD, type Snapshot } from "../../engine";
import type { Location } from "../../explain/history";
import { contextAt, type StateContext } from "../../explain/context";
import type { Path } from "../../logic/path";
import { Real, subterms, type Term } from "../../logic/term";
import { newSpan } from "../blocks";
import type { Failure } from "../trial";

export class ScopedReifier {
  readonly context: StateContext;

  constructor(
    readonly run: FinishedRun,
    readonly state: Snapshot,
    private readonly variables: readonly Variable[],
    decided: readonly Term[],
    path: Path,
  ) {
    const own = variables.filter(isNameable);
    this.context = contextAt(run, state, decided, path, own);
  }

  /** Whether an expression may stand here, with these variables bound around it. */
  admits(expr: Expr, bound: readonly Variable[] = []): boolean {
    const all = allExpressions([expr]);
    const inner = all.flatMap((each) =>
      each.kind === "quantifier" ? each.variables : each.kind === "let" ? [each.variable] : [],
    );
    const names = [...this.variables, ...bound, ...inner].map(({ name }) => name);
    return all.every((each) => {
      if (each.kind === "variable") return names.includes(each.name) && isNameable(each);
      if (each.kind === "old") return this.state.labels.has(each.label ?? OLD) || (each.label === LHS && expr.kind === "wand");
      // What is only reached through a folded predicate makes for a clause that nobody would write.
      return each.kind !== "result" && (each.kind !== "unfolding" || expr.kind === "wand");
    });
  }

  say(term: Term, bound?: readonly Variable[]): Expr | undefined {
    const expr = this.context.reifier.reify(term);
    return expr && this.admits(expr, bound) ? expr : undefined;
  }

  location(location: Location, bound?: readonly Variable[]): FieldAccess | PredicateInstance | undefined {
    const expr = this.context.reifier.resource(location);
    return (expr?.kind === "field" || expr?.kind === "predicate") && this.admits(expr, bound) ? expr : undefined;
  }

  /** Nothing for all of it. An amount that cannot be named is some wildcard. */
  amount(term: Term): Expr | undefined {
    const amount = this.context.history.resolve(term);
    if (amount === this.run.t.one) return undefined;
    const vague = subterms([amount]).some((each) => each.sort === Real && each.kind === "application" && each.symbol.positive);
    return (vague ? undefined : this.say(amount)) ?? WILDCARD;
  }
}

/** The missing resource as the failing text has it, in the member's own terms. */
export function asWritten({ check }: Failure, { resource, env }: Lack): Expr {
  const values = env.arguments ?? check.blame.arguments;
  return values ? { ...replaceVariables(resource, values), span: newSpan() } : resource;
}

/** The conditions under which the failing part of its step was reached. */
export function guardOf({ run, steps }: Failure, { path }: Lack): Term {
  const start = (steps.find(({ action }) => action.kind !== "conjunct") ?? steps[0]).before;
  return run.t.all(path.branchesSince(start));
}
