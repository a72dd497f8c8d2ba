// Answers questions about one member's proof, from its trace.
import type { Expr } from "../core/expressions";
import { remember } from "../core/maps";
import type { Program } from "../core/program";
import type {
  ConcreteView,
  Condition,
  Counterexample,
  Inspection,
  Outcome,
  PathView,
  Profile,
  StateView,
  StepScope,
  Through,
  Trial,
} from "../results/proof";
import { type EngineOptions, type FinishedRun, type Obligation, runMember, type Step } from "../engine";
import { valuesIn } from "./concrete-views";
import { type Failure, failureAt } from "./counterexample";
import { cameByThen, statesAlong } from "./moments";
import { Hovers } from "./notes";
import { Executions, type Execution } from "./executions";
import { positionAt, stateView, stepViews, type Position } from "./states";
import { scopeAt, variablesOf } from "./variables";
import type { Claim } from "./claims";

export interface InspectOptions extends EngineOptions {
  /** Is told each claim that a note or a state is rendered from. */
  readonly onClaim?: (claim: Claim) => void;
  /** The program of which a slice is inspected. A counterexample is confirmed only with the callees' bodies. */
  readonly whole?: Program;
}

const PROFILE = { budget: 300_000, shown: 8, looping: 300 };
const OUTCOMES = { proved: "proved", failed: "failed", exhausted: "inconclusive" } as const;

export function inspectMember(program: Program, name: string, options: InspectOptions): Inspection {
  let hovers: Hovers | undefined;
  let proof: Proof | undefined;
  const ask = <Answer>(question: (proof: Proof) => Answer): Answer => {
    proof ??= new Proof(runMember(program, name, options), options);
    try {
      return question(proof);
    } finally {
      proof.run.session.close();
    }
  };
  const glance = <Answer>(question: (hovers: Hovers) => Answer): Answer => {
    hovers ??= new Hovers(runMember(program, name, { ...options, traceOnly: true }), options.onClaim);
    try {
      return question(hovers);
    } finally {
      hovers.run.session.close();
    }
  };
  return {
    notes: (offset) => glance((each) => each.notes(offset)),
    balances: () => glance((each) => each.balances()),
    conditions: () => ask((each) => each.conditions()),
    path: (through) => ask((each) => each.path(through)),
    state: (through, step) => ask((each) => each.state(through, step)),
    scope: (step) => ask((each) => each.scope(step)),
    attempt: (through, step, assertion) => ask((each) => each.attempt(through, step, assertion)),
    counterexample: (condition) => ask((each) => each.counterexample(condition)),
    profile: (condition) => ask((each) => each.profile(condition)),
  };
}

interface Check {
  readonly check: Obligation;
  readonly step: Step;
}

/** The way that the panel goes. */
interface Route {
  readonly execution: Execution;
  readonly target?: Check;
  /** What the run that takes it has after a step. */
  readonly valuesAt?: (step: Step) => ConcreteView | undefined;
}

/** The checks of a statement or clause that a front end has given one goal are one condition. The first that is not proved stands for it. */
function distinct(run: FinishedRun, checks: readonly Check[]): Check[] {
  const kept: Check[] = [];
  const goalOf = ({ check }: Check) => check.reason.goal(run.shower(check));
  let start = 0;
  for (const each of checks) {
    const { blame, reason, path, answer } = each.check;
    if (kept.at(-1)?.check.blame.span !== blame.span) start = kept.length;
    const isSame = (other: Check, at: number) =>
      at >= start &&
      (other.step === each.step || (at === kept.length - 1 && other.step.action.kind === "conjunct")) &&
      path.extends(other.check.path) &&
      goalOf(other) === goalOf(each);
    const twin = reason.hasOwnGoal ? kept.findLastIndex(isSame) : -1;
    if (twin >= 0 && (answer === "proved" || kept[twin].check.answer !== "proved")) continue;
    if (twin >= 0) kept.splice(twin, 1);
    kept.push(each);
  }
  return kept;
}

class Proof {
  private readonly executions: Executions;
  private readonly checks: readonly Check[];
  private readonly ids: ReadonlyMap<Obligation, number>;
  private readonly routes = new Map<string, Route>();
  private readonly failures = new Map<Check, Failure | undefined>();

  constructor(
    readonly run: FinishedRun,
    private readonly options: InspectOptions,
  ) {
    this.executions = new Executions(run);
    this.checks = distinct(
      run,
      run.trace.steps.flatMap((step) => step.checks.filter(({ blame }) => !blame.intercept).map((check) => ({ check, step }))),
    );
    this.ids = new Map(this.checks.map(({ check }, id) => [check, id]));
  }

  conditions(): Condition[] {
    const { run } = this;
    const unproved = this.checks.filter(({ check }) => check.answer !== "proved");
    const joins = run.trace.steps.filter(({ action }) => action.kind === "join");
    // What comes after a check takes it for granted, so after one that may be false a proof shows nothing.
    const follows = (later: Check, earlier: Check): boolean =>
      later.check.path.extends(earlier.check.path) || joins.some(({ id }) => earlier.step.id < id && id < later.step.id);
    return this.checks.map((each, id) => {
      const { check } = each;
      const { blame, reason, answer, ms = 0 } = check;
      const isUnfounded =
        answer === "proved" && unproved.some((other) => (this.ids.get(other.check) ?? id) < id && follows(each, other));
      const outcome: Outcome = answer && !isUnfounded ? OUTCOMES[answer] : "skipped";
      const message = answer && answer !== "proved" ? run.complaint(check).message : undefined;
      const goal = reason.goal(run.shower(check));
      return { id, outcome, code: `${blame.error}:${reason.code}`, span: blame.span, focus: reason.span, goal, message, ms };
    });
  }

  path(through: Through): PathView {
    const { execution, target } = this.route(through);
    const idOf = (check: Obligation): number[] => [this.ids.get(check)].filter((each) => each !== undefined);
    return { steps: stepViews(this.run, execution, execution.trees, target?.step, idOf), target: target?.step.id };
  }

  state(through: Through, id: number): StateView {
    const [{ execution, valuesAt }, step] = [this.route(through), this.step(id)];
    // The state at a failing check is that from before its whole assertion, and is compared with what came before that.
    const enclosing = this.executions
      .enclosing(step)
      .filter(({ action }) => action.kind !== "conjunct" || !this.failsIn(through, step));
    const previous = enclosing.map((each) => each.previous).find((each) => each);
    const view = stateView(
      this.run,
      this.position(through, step),
      previous && positionAt(this.run, execution, previous),
      this.options.onClaim,
    );
    const values = valuesAt?.(step);
    return values ? { ...view, run: valuesIn(values, previous && valuesAt?.(previous)) } : view;
  }

  scope(id: number): StepScope {
    const { state, span } = this.step(id);
    return scopeAt(this.run, state, span);
  }

  attempt(through: Through, id: number, assertion: Expr): Trial {
    const { state, path } = this.position(through, this.step(id));
    const { verdict, diagnostics } = this.run.attempt(assertion, state, path);
    return { outcome: verdict === "verified" ? "proved" : verdict, message: diagnostics.at(0)?.message };
  }

  counterexample(condition: number): Counterexample | undefined {
    const target = this.target({ condition });
    return target && this.failure(target)?.counterexample;
  }

  profile(condition: number): Profile {
    const { session, trace } = this.run;
    const check = this.target({ condition })?.check;
    const counts = check ? [...session.instances(check.path, check.goal, PROFILE.budget)].sort(([, a], [, b]) => b - a) : [];
    const own = counts.filter(([id]) => !trace.quantifiers.has(id)).reduce((sum, [, instances]) => sum + instances, 0);
    const written = counts.flatMap(([id, instances]) => {
      const source = trace.quantifiers.get(id);
      return source && instances > 0 ? [{ label: this.options.printer.expression(source), span: source.span, instances }] : [];
    });
    const builtIn = own > 0 ? [{ label: "built-in facts about collections, permissions and functions", instances: own }] : [];
    const quantifiers = [...written, ...builtIn].sort((a, b) => b.instances - a.instances).slice(0, PROFILE.shown);
    const top = written.at(0);
    if (check?.answer === "proved" || !top || top.instances < PROFILE.looping) return { quantifiers };
    const hint = `This looks like a matching loop: instances of \`${top.label}\` seem to yield terms that match its trigger again. Give it a narrower trigger.`;
    return { quantifiers, hint };
  }

  private step(id: number): Step {
    const step = this.run.trace.steps.at(id);
    if (!step) throw new RangeError(`there is no step ${id}`);
    return step;
  }

  private target({ condition }: Through): Check | undefined {
    return condition === undefined ? undefined : this.checks.at(condition);
  }

  private failure(target: Check): Failure | undefined {
    const { step, check } = target;
    if (check.answer !== "failed") return undefined;
    return remember(this.failures, target, () => {
      const position = positionAt(this.run, this.executions.toCheck(step, check), step, check);
      return failureAt(this.run, check, position, [...position.earlier, ...this.executions.enclosing(step)], this.options.whole);
    });
  }

  private route(through: Through): Route {
    const target = this.target(through);
    return remember(this.routes, `${through.condition ?? ""} ${through.offset ?? ""}`, () =>
      target
        ? (this.routeOfRun(target) ?? { target, execution: this.executions.toCheck(target.step, target.check) })
        : { execution: this.executions.through(through.offset) },
    );
  }

  /** The way that the confirming run takes. A postcondition is checked once for each way to it, so it may end at a twin. */
  private routeOfRun(chosen: Check): Route | undefined {
    const { run, executions } = this;
    // There the search for invariants has a failing run of its own, and puts it in place of the body.
    if (run.member.kind !== "method" || run.member.infersInvariants) return undefined;
    const ran = this.failure(chosen)?.ran;
    if (!ran) return undefined;
    const { start, last, moments, view } = ran;
    const { blame, reason } = chosen.check;
    const twins = this.checks.filter(
      ({ check }) => check.answer === "failed" && check.blame.span === blame.span && check.reason.code === reason.code,
    );
    for (const target of new Set([chosen, ...twins])) {
      const execution = executions.toCheck(target.step, target.check, (join) => cameByThen(join, moments));
      const states = statesAlong(execution, start, moments);
      if (!states) continue;
      for (const step of executions.enclosing(target.step)) states.set(step, last);
      const valuesAt = (step: Step): ConcreteView | undefined => {
        const state = states.get(step);
        return (
          state &&
          view(
            state,
            variablesOf(run).filter(({ name }) => step.state.store.get(name)),
          )
        );
      };
      return { execution, target, valuesAt };
    }
    return undefined;
  }

  private failsIn(through: Through, step: Step): Check | undefined {
    const { target } = this.route(through);
    return target && target.check.answer !== "proved" && this.executions.enclosing(target.step).includes(step)
      ? target
      : undefined;
  }

  /** In and around the step of a check that was not proved, the state is that at the check: what comes after only assumes it. */
  private position(through: Through, step: Step): Position {
    const target = this.failsIn(through, step);
    const { execution } = this.route(through);
    return target ? positionAt(this.run, execution, target.step, target.check) : positionAt(this.run, execution, step);
  }
}
