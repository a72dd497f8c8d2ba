import type { Expr, ForPerm, Quantifier } from "../../core/expressions";
import { subterms, type Sym, type Term, type Trigger } from "../../logic/term";
import { locationArguments } from "../assertions/claims";
import { amountAt, storeOf } from "../heap/heap";
import { tableOf } from "../heap/table";
import type { Run } from "../run";
import type { Env } from "../state";
import { atLabel, evaluate, keepForTriggers } from "./evaluate";

/** `evaluateBody` is `evaluate`, or something that also demands the body. */
export function evaluateQuantifier(run: Run, expr: Quantifier, env: Env, evaluateBody: (body: Expr, env: Env) => Term): Term {
  const { variables: declared, triggers: written, body } = flatten(expr);
  const bound = run.bind(run.vocabulary.sorts(declared, env.types), (variables) => {
    const inner = { ...env, store: env.store.bind(declared, variables), quantified: [...env.quantified, ...variables] };
    const each = evaluateTriggers(run, written, inner).map((trigger) => run.triggers.legal(variables, [trigger]));
    return {
      given: each.flat(),
      usable: written.filter((_, index) => each[index].length > 0),
      inner,
      body: evaluateBody(body, inner),
    };
  });
  const { variables, value } = bound;
  const { shift } = run.triggers.reindex(value.given.length > 0 ? [] : variables, [value.body]);
  const shifted = shift(value.body);
  const occurring = variables.filter((each) => shifted.free.includes(each));
  const triggers = value.given.length > 0 ? value.given : run.triggers.infer(occurring, [shifted]);
  run.trace.triggering({
    variables: declared,
    written: value.usable,
    triggers,
    matters: occurring.length > 0,
    state: value.inner,
  });
  run.generalise({ ...bound, facts: shift(bound.facts) }, triggers);
  const term = run.t[expr.quantifier](variables, triggers, shifted);
  const { t, axioms, vocabulary } = run;
  const isFunction = (symbol: Sym) => [...vocabulary.functions.values()].some(({ full }) => full === symbol);
  const isOpen = value.given.length === 0 && term.kind === "forall" && term.free.length === 0 && vocabulary.functions.size > 0;
  for (const risky of isOpen ? run.triggers.fedBy(isFunction, occurring, shifted) : [])
    axioms.addToReserve(risky.symbol, () =>
      t.implies(term, t.forall(variables, run.triggers.legal(variables, [[risky]]), shifted)),
    );
  if (expr.weightless) run.axioms.weights.set(term, 0);
  // A witness is often a term that only the body itself mentions.
  if (expr.quantifier === "exists")
    for (const each of subterms([shifted], ({ free }) => free.length > 0))
      if (each.free.length === 0) keepForTriggers(run, each, env);
  run.trace.quantifiers.set((expr.quantifier === "exists" ? run.t.not(term) : term).id, expr);
  return term;
}

/** A quantifier with no triggers, directly around another of its kind, is one with it. */
function flatten(expr: Quantifier): Quantifier {
  const { body } = expr;
  if (body.kind !== "quantifier" || body.quantifier !== expr.quantifier || expr.triggers.length + body.triggers.length > 0)
    return expr;
  return flatten({ ...body, variables: [...expr.variables, ...body.variables] });
}

export function evaluateTriggers(run: Run, triggers: readonly (readonly Expr[])[], env: Env): Trigger[] {
  if (triggers.length === 0) return [];
  return run.glance(() =>
    triggers.map((trigger) => trigger.map((each) => triggerTerm(run, each, { ...env, blame: undefined, measure: undefined }))),
  );
}

/** A field as a trigger matches where its value is used; a predicate or wand, wherever the program names it. */
function triggerTerm(run: Run, expr: Expr, env: Env): Term {
  if (expr.kind === "old") return triggerTerm(run, expr.body, atLabel(run, expr, env));
  const resource = expr.kind === "acc" ? expr.location : expr.kind === "perm" ? expr.resource : expr;
  if (resource.kind !== "field" && resource.kind !== "predicate" && resource.kind !== "wand") return evaluate(run, expr, env);
  const family = run.vocabulary.family(resource);
  const args = locationArguments(run, resource, env);
  return family.kind === "field" ? family.stores.get(storeOf(run, env.heap, family), args) : run.vocabulary.touched(family, args);
}

/** The body holds of every location of the pattern to which some permission is held. */
export function evaluateForPerm(run: Run, expr: ForPerm, outside: Env): Term {
  const { t } = run;
  const env = { ...outside, heap: outside.remaining ?? outside.heap };
  const family = run.vocabulary.family(expr.resource);
  const table = tableOf(env.heap, family);
  const sorts = run.vocabulary.sorts(expr.variables, env.types);
  const withValues = (values: readonly Term[]): Env => ({ ...env, store: env.store.bind(expr.variables, values) });
  const instance = (held: Term, inner: Env): Term =>
    held === t.false
      ? t.true
      : t.implies(
          held,
          run.under(held, () => evaluate(run, expr.body, inner)),
        );
  const pattern = run.bind(sorts, (variables) =>
    run.glance(() => locationArguments(run, expr.resource, { ...withValues(variables), blame: undefined })),
  );
  const places = pattern.variables.map((each) => pattern.value.indexOf(each));
  if (table.kind === "chunks" && !places.includes(-1)) {
    return t.all(
      table.chunks.map(({ args, amount }) => {
        const inner = withValues(places.map((place) => args[place]));
        return instance(
          t.and(t.positive(amount), run.theories.allEqual(locationArguments(run, expr.resource, inner), args)),
          inner,
        );
      }),
    );
  }
  const bound = run.bind(sorts, (variables) => {
    const inner = { ...withValues(variables), quantified: [...env.quantified, ...variables] };
    const body = instance(t.positive(amountAt(run, env.heap, family, locationArguments(run, expr.resource, inner))), inner);
    const triggers = [
      ...run.triggers.legal(variables, evaluateTriggers(run, [[expr.resource]], inner)),
      ...run.triggers.infer(variables, [body]),
    ];
    return { body, triggers };
  });
  run.generalise(bound, bound.value.triggers);
  return t.forall(bound.variables, bound.value.triggers, bound.value.body);
}
