// Termination: each recursive call and each loop iteration makes a measure smaller, and all else that is called terminates.
import type { Decreases, FunctionDeclaration, Method } from "../core/program";
import type { Span } from "../core/span";
import { sameType, type Type } from "../core/types";
import type { Term } from "../logic/term";
import { blame, type Blame } from "./blame";
import { evaluate } from "./expressions/evaluate";
import type { Run } from "./run";
import type { Env } from "./state";

/** A `decreases` tuple as it was at the start of a call or an iteration. */
export interface Measure {
  /** Where this does not hold, nothing is promised. */
  readonly condition: Term;
  readonly values: readonly { readonly term: Term; readonly type: Type }[];
  readonly span: Span;
  /** In the argument of a cut, which must end in any case: where the method's own measure applies. */
  readonly applies?: Term;
  readonly inferred?: true;
}

const ORDER = "WellFoundedOrder";

export function evaluateMeasure(run: Run, clauses: readonly Decreases[], env: Env): Measure | undefined {
  const clause = clauses.find(({ kind }) => kind === "measure");
  for (const { kind, condition, span } of env.blame ? clauses : []) {
    if (kind !== "measure" && condition)
      evaluate(run, condition, { ...env, blame: blame("not.wellformed", span, "The condition is not well defined") });
  }
  if (!clause) return undefined;
  const inner = {
    ...env,
    measure: undefined,
    blame: env.blame && blame(env.blame.error, clause.span, "The termination measure is not well defined"),
  };
  const condition = clause.condition ? evaluate(run, clause.condition, inner) : run.t.true;
  const values = run.under(condition, () =>
    clause.measure.map((each) => ({ term: evaluate(run, each, inner), type: each.type })),
  );
  return { condition, values, span: clause.span, inferred: clause.inferred };
}

/** The measure for code that must end, whatever the method around it promises. */
export function unconditional({ t }: Run, own: Measure | undefined, span: Span): Measure {
  return {
    condition: t.true,
    values: own?.values ?? [],
    span: own?.span ?? span,
    applies: own?.applies ?? own?.condition ?? t.false,
  };
}

/** When the clauses promise termination. */
function promised(run: Run, clauses: readonly Decreases[], env: Env): Term {
  const conditions = clauses
    .filter(({ kind }) => kind !== "never")
    .map(({ condition }) => (condition ? evaluate(run, condition, env) : run.t.true));
  return run.t.any(conditions);
}

function smaller(run: Run, type: Type, now: Term, before: Term): Term {
  const { t, vocabulary } = run;
  if (type.kind === "instance") return t.lt(now, before);
  if (!run.declarations.hasDomain(ORDER)) return t.false;
  vocabulary.domains.noteTypeArguments([type]);
  const [decreasing, bounded] = ["decreasing", "bounded"].map((name) => vocabulary.domainFunction(ORDER, name, [type]));
  return t.and(t.apply(decreasing, now, before), t.apply(bounded, before));
}

/** The lexicographic order, in which a tuple is above its extensions. Tuples are compared as far as their types agree. */
function decreased(run: Run, now: Measure, before: Measure, index = 0): Term {
  const { t } = run;
  const [a, b] = [now.values.at(index), before.values.at(index)];
  if (!a || !b) return t.boolean(a !== undefined);
  if (!sameType(a.type, b.type)) return t.false;
  return t.or(
    now.inferred ? t.and(t.lt(a.term, b.term), t.le(t.int(0), b.term)) : smaller(run, a.type, a.term, b.term),
    t.and(run.theories.equal(a.term, b.term), decreased(run, now, before, index + 1)),
  );
}

function failure(span: Span): Blame {
  return blame("termination.failed", span, "This might not terminate");
}

/** Under the old measure's condition, the new one applies too and is smaller. */
export function checkDecrease(run: Run, before: Measure, clauses: readonly Decreases[], env: Env, span: Span): void {
  run.apart(() => {
    if (before.applies)
      run.require(before.applies, failure(span), {
        code: "tuple.condition.false",
        span,
        text: () => `the argument of a cut must end, so to recurse in it ${run.member.name} needs a measure that applies here.`,
        goal: () => "the method's measure applies",
      });
    const now = evaluateMeasure(run, clauses, env);
    const place = now?.span ?? span;
    const text = now
      ? "the condition of the measure might not hold again."
      : "the callee is part of this recursion, and has no measure.";
    run.require(now?.condition ?? run.t.false, failure(span), {
      code: "tuple.condition.false",
      span: place,
      text: () => text,
      goal: () => "the measure applies again",
    });
    if (!now) return;
    run.require(decreased(run, now, before), failure(span), {
      code: "tuple.false",
      span: place,
      text: () => "the measure might not decrease, or might not be bounded.",
      goal: () => "the measure decreases and is bounded",
    });
  }, before.condition);
}

/** Under the measure's condition, a callee or a loop with these clauses promises to terminate. */
export function checkPromise(
  run: Run,
  measure: Measure,
  what: string,
  clauses: readonly Decreases[],
  env: Env,
  span: Span,
): void {
  if (measure.inferred) return;
  const text =
    clauses.length === 0 ? `${what} has no decreases clause.` : `the decreases clause of ${what} might not apply here.`;
  run.apart(() => {
    run.require(promised(run, clauses, env), failure(span), {
      code: "termination.condition.false",
      span: clauses.at(0)?.span ?? span,
      text: () => text,
      goal: () => `${what} terminates`,
    });
  }, measure.condition);
}

/** `env` is the callee's, at the call. */
export function checkCall(run: Run, measure: Measure, callee: FunctionDeclaration | Method, env: Env, span: Span): void {
  if (run.declarations.recursive(run.member.name, callee.name)) checkDecrease(run, measure, callee.decreases, env, span);
  else checkPromise(run, measure, callee.name, callee.decreases, env, span);
}
