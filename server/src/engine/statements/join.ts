// Makes one state of several that reach the same place.
import type { Path } from "../../logic/path";
import { Bool, type Term } from "../../logic/term";
import { Choice, either, eitherOuter } from "../heap/combine";
import type { Run } from "../run";
import type { Labelled, Labels, State } from "../state";
import type { Step } from "../trace";

export interface Point {
  readonly state: State;
  readonly path: Path;
  /** The step that led here. */
  readonly last?: Step;
}

export function here(run: Run, state: State): Point {
  return { state, path: run.path, last: run.trace.last };
}

export function resume(run: Run, { path, last }: Point): void {
  run.path = path;
  run.trace.last = last;
}

/** Those whose paths parted last are joined first, which undoes the forks in the order that they were made. */
export function joinAll<Joined extends Point>(run: Run, points: readonly Joined[]): Joined {
  const rest = [...points];
  const shared = (index: number): number => rest[index].path.commonAncestor(rest[index + 1].path).depth;
  while (rest.length > 1) {
    const depths = rest.slice(1).map((_, index) => shared(index));
    const at = depths.indexOf(Math.max(...depths));
    rest.splice(at, 2, { ...rest[at], ...join(run, rest[at], rest[at + 1]) });
  }
  return rest[0];
}

function join(run: Run, a: Point, b: Point): Point {
  const { t } = run;
  const fork = a.path.commonAncestor(b.path);
  const [left, right] = [a.path.since(fork), b.path.since(fork)];
  const opposed = left.length > 0 && right.length > 0 && left[0].fact === t.not(right[0].fact);
  const condition = opposed ? left[0].fact : run.fresh("way", Bool);
  const learnt = (steps: readonly Path[]): Term =>
    t.all(
      steps
        .slice(opposed ? 1 : 0)
        .filter((step) => step.kind !== "checked" || step.dead)
        .map((step) => step.fact),
    );
  const path = run.knowledge.extend(fork, t.and(t.implies(condition, learnt(left)), t.or(condition, learnt(right))), "assumed");
  run.path = path;
  const choice = new Choice(run, condition, [a.path, b.path]);
  const state: State = {
    ...a.state,
    store: a.state.store.merge(b.state.store, choice.value),
    heap: either(choice, a.state.heap, b.state.heap),
    outer: eitherOuter(choice, a.state.outer, b.state.outer),
    labels: eitherLabels(choice, a.state.labels, b.state.labels),
  };
  const span = (a.last ?? b.last)?.span ?? run.member.nameSpan;
  run.trace.stay({ kind: "join", term: condition, then: a.last, otherwise: b.last }, span, state, () => undefined);
  return here(run, state);
}

function eitherLabels(choice: Choice, then: Labels, otherwise: Labels): Labels {
  if (then === otherwise) return then;
  const { t } = choice.run;
  const reached = (each: Labelled | undefined): Term => (each ? (each.reached ?? t.true) : t.false);
  const labels = new Map<string, Labelled>();
  for (const [name, one] of [...otherwise, ...then]) {
    const [a, b] = [then.get(name), otherwise.get(name)];
    if (a === b) labels.set(name, one);
    else if (!labels.has(name)) {
      labels.set(name, {
        heap: a && b ? either(choice, a.heap, b.heap) : one.heap,
        reached: t.ite(choice.condition, reached(a), reached(b)),
      });
    }
  }
  return labels;
}
