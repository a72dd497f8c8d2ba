// Evaluates a resource of an assertion to the locations and the amounts that it claims.
import type { Expr, Resource } from "../../core/expressions";
import { allExpressions } from "../../core/traversal";
import { substitute } from "../../logic/substitution";
import type { Term } from "../../logic/term";
import { distinctTriggers } from "../../logic/triggers";
import { because, type Blame } from "../blame";
import { evaluate } from "../expressions/evaluate";
import { evaluateTriggers } from "../expressions/quantifiers";
import { demandInjective, rangeVariables, wildcardFor } from "../heap/ranges";
import type { Share } from "../heap/table";
import type { Run } from "../run";
import type { Env } from "../state";
import { wandArguments } from "../wands/shapes";
import { checkWand } from "../wands/well-formed";
import { type Guard, type Leaf, resourceOf } from "./leaves";

/** An exact amount, and where `wild` holds some positive amount besides. */
export interface Amount {
  readonly exact: Term;
  readonly wild: Term;
}

/** The share has the exact amount. */
export interface Claim {
  readonly share: Share;
  readonly wild: Term;
}

export function whole({ t }: Run): Amount {
  return { exact: t.one, wild: t.false };
}

export function isSome({ t }: Run, { exact, wild }: Amount): Term {
  return t.or(wild, t.positive(exact));
}

export function locationArguments(run: Run, resource: Resource, env: Env): Term[] {
  if (resource.kind === "wand") return wandArguments(run, resource, env);
  return (resource.kind === "field" ? [resource.receiver] : resource.args).map((each) => evaluate(run, each, env));
}

function product(run: Run, a: Amount, b: Amount): Amount {
  const { t } = run;
  return { exact: t.mul(a.exact, b.exact), wild: t.or(t.and(a.wild, isSome(run, b)), t.and(b.wild, isSome(run, a))) };
}

export function evaluateAmount(run: Run, expr: Expr | undefined, env: Env): Amount {
  const { t } = run;
  if (!expr) return whole(run);
  const isWildcard = (each: Expr): boolean => each.kind === "amount" && each.amount === "wildcard";
  if (isWildcard(expr)) return { exact: t.zero, wild: t.true };
  const hasWildcard = allExpressions([expr]).some(isWildcard);
  if (hasWildcard && expr.kind === "conditional") {
    const condition = run.simplify(evaluate(run, expr.condition, env));
    const a = run.under(condition, () => evaluateAmount(run, expr.then, env));
    const b = run.under(t.not(condition), () => evaluateAmount(run, expr.otherwise, env));
    return { exact: t.ite(condition, a.exact, b.exact), wild: t.ite(condition, a.wild, b.wild) };
  }
  if (hasWildcard && expr.kind === "binary" && (expr.operator === "add" || expr.operator === "mul")) {
    const [a, b] = [expr.left, expr.right].map((each) => {
      const amount = evaluateAmount(run, each, env);
      checkNotNegative(run, amount, each, env);
      return amount;
    });
    return expr.operator === "mul" ? product(run, a, b) : { exact: t.add(a.exact, b.exact), wild: t.or(a.wild, b.wild) };
  }
  return { exact: run.simplify(t.toReal(evaluate(run, expr, env))), wild: t.false };
}

function checkNotNegative(run: Run, amount: Amount, expr: Expr, env: Env): void {
  run.require(
    run.t.le(run.t.zero, amount.exact),
    env.blame ?? env.amountBlame,
    because(
      "negative.permission",
      expr,
      (shown) => `the amount ${shown} might be negative.`,
      (shown) => `${shown} >= none`,
    ),
  );
}

function plainClaim(run: Run, body: Expr, env: Env, scale: Amount): Claim {
  const resource = resourceOf(body);
  if (resource.kind === "wand") checkWand(run, resource, env);
  const args = locationArguments(run, resource, env);
  const written = body.kind === "acc" ? body.amount : undefined;
  const amount = evaluateAmount(run, written, env);
  if (written) checkNotNegative(run, amount, written, env);
  const { exact, wild } = product(run, amount, scale);
  return { share: { family: run.vocabulary.family(resource), args, amount: exact }, wild };
}

/** Evaluates under the guards, and returns their conjunction too. */
export function underGuards<Value>(run: Run, guards: readonly Guard[], env: Env, work: (env: Env) => Value): [Term, Value, Env] {
  if (guards.length === 0) return [run.t.true, work(env), env];
  const [guard, ...rest] = guards;
  if (guard.kind === "let")
    return underGuards(run, rest, { ...env, store: env.store.set(guard.variable.name, evaluate(run, guard.value, env)) }, work);
  const value = evaluate(run, guard.condition, env);
  const condition = guard.holds ? value : run.t.not(value);
  const [inner, ...result] = run.under(condition, () => underGuards(run, rest, env, work));
  return [run.t.and(condition, inner), ...result];
}

export function evaluateClaim(run: Run, leaf: Leaf, env: Env, scale: Amount): Claim {
  if (leaf.variables.length === 0) return plainClaim(run, leaf.body, env, scale);
  return quantifiedClaim(run, leaf, env, (inner) => plainClaim(run, leaf.body, inner, scale));
}

export function quantifiedClaim(run: Run, leaf: Omit<Leaf, "position" | "body">, env: Env, claimOf: (env: Env) => Claim): Claim {
  const { t, triggers } = run;
  const sorts = run.vocabulary.sorts(leaf.variables, env.types);
  const bound = run.bind(sorts, (variables) => {
    const start = { ...env, store: env.store.bind(leaf.variables, variables), quantified: [...env.quantified, ...variables] };
    const [guard, claim, inner] = underGuards(run, leaf.guards, start, claimOf);
    const condition = t.and(guard, isSome(run, { exact: claim.share.amount, wild: claim.wild }));
    return { claim, condition, inner, written: evaluateTriggers(run, leaf.triggers, inner) };
  });
  const { claim, written } = bound.value;
  const { shift, guard } = triggers.reindex(bound.variables, [...claim.share.args, ...written.flat()], true);
  const [condition, facts] = [t.and(guard, shift(bound.value.condition)), t.implies(guard, shift(bound.facts))];
  const args = claim.share.args.map(shift);
  const legal = written.map((each) => triggers.legal(bound.variables, [each.map(shift)]));
  const found = distinctTriggers([...legal.flat(), ...triggers.infer(bound.variables, args)]);
  const patterns = found.length > 0 ? found : triggers.infer(bound.variables, [condition, ...args]);
  const usable = leaf.triggers.filter((_, index) => legal[index].length > 0);
  const matters = !bound.variables.every((each) => args.includes(each));
  run.trace.triggering({ variables: leaf.variables, written: usable, triggers: patterns, matters, state: bound.value.inner });
  run.generalise({ ...bound, facts }, patterns);
  const variables = rangeVariables(run, sorts);
  const own = (term: Term): Term => substitute(t, term, bound.variables, variables);
  const range = { variables, condition: own(condition), facts: own(facts), triggers: patterns.map((each) => each.map(own)) };
  return {
    share: { family: claim.share.family, args: args.map(own), amount: own(shift(claim.share.amount)), range },
    wild: own(shift(claim.wild)),
  };
}

export function checkInjective(
  run: Run,
  share: Share,
  resource: Resource,
  blame: Blame | undefined,
  code = "qp.not.injective",
): void {
  if (!blame) return;
  const reason = because(
    code,
    resource,
    (shown) => `${shown} might be one location for two values of the quantified variables.`,
    (shown) => `${shown} is a different location for each value of the variables`,
  );
  demandInjective(run, share, (goal) => {
    run.require(goal, blame, reason);
  });
}

/** The claim's whole amount, with an unknown for its wildcard. */
export function concreteAmount(run: Run, { share, wild }: Claim): Term {
  const { t } = run;
  return wild === t.false ? share.amount : t.add(share.amount, t.when(wild, wildcardFor(run, share)));
}
