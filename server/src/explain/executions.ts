// Picks one execution, a single way through the program, from a trace whose branches have been joined.
import { outermost, type Span } from "../core/span";
import { Path } from "../logic/path";
import type { Term } from "../logic/term";
import type { Action, FinishedRun, Obligation, Step } from "../engine";
import { predecessors } from "./provenance";

const BUDGET = 300_000;

/** A step, and those inside it that the execution takes. */
export interface StepTree {
  readonly step: Step;
  readonly parts: readonly StepTree[];
}

export type Join = Extract<Action, { kind: "join" }>;

export interface Execution {
  /** From the start on, joins included. */
  readonly trees: readonly StepTree[];
  /** For each join on the way, the case that was taken. */
  readonly decisions: ReadonlyMap<Step, Term>;
}

export function flatten(trees: readonly StepTree[]): Step[] {
  return trees.flatMap(({ step, parts }) => [...flatten(parts), step]);
}

/** The cases taken at the joins that a path has passed. A join inside one side of another is passed with that one. */
export function casesOn(path: Path, decisions: Execution["decisions"]): Term[] {
  const passed = new Set(ancestry([...decisions.keys()].filter((join) => path.extends(join.after))));
  return [...decisions].filter(([join]) => passed.has(join)).map(([, fact]) => fact);
}

/** The path, with the cases taken at the joins that it has passed. */
export function narrowed(run: FinishedRun, path: Path, decisions: Execution["decisions"]): Path {
  const taken = casesOn(path, decisions);
  return taken.length === 0 ? path : run.knowledge.extend(new Path(run.t.true, "branch", path), run.t.all(taken), "assumed");
}

export class Executions {
  private readonly parents = new Map<Step, Step>();

  constructor(private readonly run: FinishedRun) {
    const { steps } = run.trace;
    for (const step of steps)
      for (const inner of steps.slice(step.first, step.id)) if (!this.parents.has(inner)) this.parents.set(inner, step);
  }

  /** The step, and those that it lies in. */
  enclosing(step: Step): Step[] {
    const parent = this.parents.get(step);
    return parent ? [step, ...this.enclosing(parent)] : [step];
  }

  /** A way to a check, on which it fails if it does at all. `known` says which side of a join it must come by. */
  toCheck(step: Step, check: Obligation, known?: (join: Join) => boolean | undefined): Execution {
    const { run } = this;
    const enclosing = this.enclosing(step);
    const top = enclosing[enclosing.length - 1];
    const execution = this.build(check.answer === "proved" ? this.endAfter(top) : top, enclosing, (join, decisions) => {
      if (check.answer !== "failed") return true;
      const side = known?.(join);
      if (side !== undefined) return side;
      const path = run.knowledge.extend(narrowed(run, check.path, decisions), join.term, "branch");
      return !path.dead && run.session.prove(path, check.goal, BUDGET) !== "proved";
    });
    // What follows a failure only assumes that it did not happen.
    const cut = (trees: readonly StepTree[]): readonly StepTree[] => {
      const at = trees.findIndex((tree) => enclosing.includes(tree.step));
      return at < 0 ? trees : [...trees.slice(0, at), { ...trees[at], parts: cut(trees[at].parts) }];
    };
    return check.answer === "proved" ? execution : { ...execution, trees: cut(execution.trees) };
  }

  /** A way to an end, through the step at an offset if there is one. */
  through(offset: number | undefined): Execution {
    const { steps } = this.run.trace;
    const { file } = this.run.member.span;
    const size = ({ start, end }: Span): number => end - start;
    const covers = ({ span }: Step): boolean => {
      const place = outermost(span);
      return offset !== undefined && place.file === file && place.start <= offset && offset <= place.end;
    };
    const own = steps.filter(
      (step) => step.action.kind !== "join" && !this.enclosing(step).some(({ action }) => action.kind === "wellformed"),
    );
    const [nearest] = own.filter(covers).sort((a, b) => size(outermost(a.span)) - size(outermost(b.span)));
    const enclosing = own.some(covers) ? this.enclosing(nearest) : [];
    const top = enclosing.at(-1) ?? steps.find((step) => !this.parents.has(step));
    return top ? this.build(this.endAfter(top), enclosing, () => true) : { trees: [], decisions: new Map() };
  }

  /** An end that the step leads to: the member's own if it can be reached, and else that of an iteration. */
  private endAfter(start: Step): Step {
    const reached = new Set([start]);
    for (const step of this.run.trace.steps) if (predecessors(step).some((each) => reached.has(each))) reached.add(step);
    const ends = [...reached];
    return ends.find(({ action }) => action.kind === "postcondition") ?? ends[ends.length - 1];
  }

  private build(
    end: Step,
    wanted: readonly Step[],
    mayTake: (join: Join, decisions: Execution["decisions"]) => boolean,
  ): Execution {
    const decisions = new Map<Step, Term>();
    const leads = (side: Step | undefined): boolean => ancestry([side]).some((each) => wanted.includes(each));
    const back = (last: Step | undefined): StepTree[] => {
      const trees: StepTree[] = [];
      for (let step = last; step;) {
        trees.push({
          step,
          parts: back(
            wanted.find((each) => this.parents.get(each) === step && !ancestry([step?.inner]).includes(each)) ?? step.inner,
          ),
        });
        const { action }: Step = step;
        if (action.kind !== "join") {
          step = step.previous;
          continue;
        }
        const [viaThen, viaElse] = wanted.length > 0 ? [leads(action.then), leads(action.otherwise)] : [true, true];
        const then = viaThen === viaElse ? mayTake(action, decisions) : viaThen;
        decisions.set(step, then ? action.term : this.run.t.not(action.term));
        step = then ? action.then : action.otherwise;
      }
      return trees.reverse();
    };
    return { trees: back(end), decisions };
  }
}

/** The steps and all that can come before them on their level. */
export function ancestry(steps: readonly (Step | undefined)[]): Step[] {
  const found = new Set(steps.filter((each) => each !== undefined));
  for (const step of found) for (const each of predecessors(step)) found.add(each);
  return [...found];
}
