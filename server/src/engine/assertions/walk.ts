// The structure that all assertions share: conjunctions, cases, lets and quantifiers, down to facts and resources.
import type { Expr } from "../../core/expressions";
import { withEntry } from "../../core/paged-map";
import { conjuncts, isPure } from "../../core/traversal";
import type { Term } from "../../logic/term";
import { evaluate } from "../expressions/evaluate";
import { Choice, either, eitherOuter } from "../heap/combine";
import type { Heap } from "../heap/table";
import type { Run } from "../run";
import type { Env } from "../state";
import type { Snapshot } from "../trace";
import { asQuantifier, countResources, type Leaf, splitQuantifier } from "./leaves";

/** What changes from one conjunct to the next. */
export interface Flow {
  readonly heap: Heap;
  /** In an exhale, the heap from before it, in which expressions are read. */
  readonly view?: Heap;
  readonly outer: readonly Heap[];
  /** A term for each resource met so far, by its position. */
  readonly record: ReadonlyMap<number, Term>;
}

export interface Visitor {
  fact(expr: Expr, env: Env): void;
  resource(leaf: Leaf, env: Env, flow: Flow): Flow;
}

export function startFlow(heap: Heap, outer: readonly Heap[] = [], view?: Heap): Flow {
  return { heap, view, outer, record: new Map() };
}

export function recording(flow: Flow, position: number, term: Term): Flow {
  return { ...flow, record: withEntry(flow.record, position, term) };
}

/** Inside `package`, a case that cannot arise must not claim a footprint, so the solver is asked which cases can. */
export function decide(run: Run, condition: Term, packaging: boolean): Term {
  const { t } = run;
  const simple = run.simplify(condition);
  if (!packaging || simple.kind === "boolean") return simple;
  return run.proves(simple) ? t.true : run.proves(t.not(simple)) ? t.false : simple;
}

function during(env: Env, { heap, view }: Flow): Env {
  return view ? { ...env, heap: view, remaining: heap } : { ...env, heap };
}

export function walk(run: Run, assertion: Expr, outside: Env, flow: Flow, position: number, visitor: Visitor): Flow {
  const env = during(assertion.reason ? { ...outside, reason: assertion.reason } : outside, flow);
  const into = (part: Expr, skipped?: Expr): Flow =>
    walk(run, part, env, flow, position + (skipped ? countResources(skipped) : 0), visitor);
  const cases = (test: Expr, then: () => Flow, otherwise: () => Flow): Flow =>
    inCases(run, decide(run, evaluate(run, test, env), flow.outer.length > 0), then, otherwise);
  const conjunct = (work: () => Flow): Flow => {
    const stateAt = ({ heap }: Flow): Snapshot => ({ store: env.scope, heap, labels: env.labels });
    return run.trace.step(
      { kind: "conjunct", expr: assertion, arguments: env.arguments },
      assertion.span,
      stateAt(flow),
      work,
      stateAt,
    );
  };
  if (isPure(assertion) && !(assertion.kind === "binary" && assertion.operator === "and")) {
    return conjunct(() => {
      visitor.fact(assertion, env);
      return flow;
    });
  }
  switch (assertion.kind) {
    case "binary":
      if (assertion.operator === "implies")
        return cases(
          assertion.left,
          () => into(assertion.right),
          () => flow,
        );
      return walkAll(
        run,
        conjuncts(assertion),
        () => env,
        flow,
        position,
        () => visitor,
      );
    case "conditional":
      return cases(
        assertion.condition,
        () => into(assertion.then),
        () => into(assertion.otherwise, assertion.then),
      );
    case "let": {
      const store = env.store.set(assertion.variable.name, evaluate(run, assertion.value, env));
      return walk(run, assertion.body, { ...env, store }, flow, position, visitor);
    }
    case "inhaleExhale":
      return env.side === "inhale" ? into(assertion.inhaled) : into(assertion.exhaled, assertion.inhaled);
    case "quantifier":
      return conjunct(() =>
        splitQuantifier(assertion, env.side, position).reduce((sofar, leaf) => {
          if (!isPure(leaf.body)) return visitor.resource(leaf, during(env, sofar), sofar);
          visitor.fact(asQuantifier(leaf), during(env, sofar));
          return sofar;
        }, flow),
      );
    default:
      return conjunct(() => visitor.resource({ variables: [], triggers: [], guards: [], body: assertion, position }, env, flow));
  }
}

/** Walks clauses one after the other, each of which may have its own blame. */
export function walkAll(
  run: Run,
  clauses: readonly Expr[],
  env: (clause: Expr) => Env,
  start: Flow,
  first: number,
  visitor: (clause: Expr) => Visitor,
): Flow {
  let [flow, position] = [start, first];
  for (const clause of clauses) {
    flow = walk(run, clause, env(clause), flow, position, visitor(clause));
    position += countResources(clause);
  }
  return flow;
}

function inCases(run: Run, condition: Term, then: () => Flow, otherwise: () => Flow): Flow {
  if (condition.kind === "boolean") return condition.value ? then() : otherwise();
  const { t } = run;
  const a = run.apart(then, condition);
  const b = run.apart(otherwise, t.not(condition));
  run.assume(t.and(t.implies(condition, a.facts), t.or(condition, b.facts)));
  const choice = new Choice(run, condition, [a.path, b.path]);
  const record = new Map<number, Term>();
  for (const [position, term] of [...a.value.record, ...b.value.record]) {
    const [x, y] = [a, b].map(({ value }) => value.record.get(position) ?? run.vocabulary.filler(term.sort));
    record.set(position, t.ite(condition, x, y));
  }
  return {
    heap: either(choice, a.value.heap, b.value.heap),
    view: a.value.view && b.value.view && either(choice, a.value.view, b.value.view),
    outer: eitherOuter(choice, a.value.outer, b.value.outer),
    record,
  };
}
