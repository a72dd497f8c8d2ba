// Collects the checks of a member, proves them in batches, and turns those that fail into diagnostics.
import type { Diagnostic, MemberResult } from "../core/diagnostics";
import { append } from "../core/maps";
import { replaceVariables } from "../core/rewriting";
import type { Span } from "../core/span";
import type { Axioms } from "../logic/axioms";
import { convexHulls } from "../logic/convex-hulls";
import { Path } from "../logic/path";
import type { Term } from "../logic/term";
import type { Terms } from "../logic/terms";
import type { Answer, Session } from "../solver/session";
import type { Blame, Reason, Show } from "./blame";
import type { EngineOptions, Prover } from "./options";

export interface Obligation {
  readonly path: Path;
  readonly goal: Term;
  readonly blame: Blame;
  readonly reason: Reason;
  /** Absent until the solver has been asked. */
  answer?: Answer;
  ms?: number;
}

/** In the solver's resource units, so that verdicts repeat. */
const BUDGET = { batch: 150_000, first: 800_000, further: [2_000_000, 5_000_000], retry: 200_000, deep: 5_000_000 };
/** A chain of updates or unfoldings grows with the path. A matching loop does not, and may take cubic time in this limit. */
const DEEP = { generations: 128, perFact: 2 };
const LARGEST_BATCH = 24;
/** In facts. */
const LONG_PATH = 600;
const KEPT_AT_EACH_END = 60;
const MOST_ERRORS = 5;
const MOST_UNDECIDED = 2;
const LONGEST_QUOTE = 160;

/** Ends the work on a member that has all the diagnostics that it may have. */
export class Enough extends Error {}

export class Obligations {
  readonly diagnostics: Diagnostic[] = [];
  prover?: Prover;
  private pending: Obligation[] = [];
  private batchSize = LARGEST_BATCH;
  private doubting = false;
  private longPath = LONG_PATH;
  private readonly reported = new Map<Span, string[]>();
  private errors = 0;
  private undecided = 0;

  constructor(
    private readonly t: Terms,
    private readonly axioms: Axioms,
    private readonly session: Session,
    private readonly options: EngineOptions,
  ) {}

  get result(): MemberResult {
    return {
      verdict: this.errors > 0 ? "failed" : this.undecided > 0 ? "inconclusive" : "verified",
      diagnostics: this.diagnostics,
    };
  }

  add(obligation: Obligation): void {
    if (this.options.traceOnly) return;
    // A search ends at its first failure, so a check that is likely to fail is asked at once, and alone.
    const isAlone =
      this.options.impatient && (this.doubting || (obligation.goal === this.t.false && obligation.reason.lack !== undefined));
    this.doubting = false;
    if (isAlone) this.settle();
    this.pending.push(obligation);
    if (isAlone || this.pending.length >= this.batchSize) this.settle();
  }

  /** Tells that the next check is likely to fail. */
  doubt(): void {
    this.doubting = true;
  }

  /** Decides every check made so far. */
  settle(): void {
    const batch = this.pending;
    this.pending = [];
    if (batch.length > 1) {
      const started = performance.now();
      const answer = this.proveTogether(batch);
      for (const each of batch) each.ms = (performance.now() - started) / batch.length;
      if (answer === "exhausted") this.batchSize = Math.ceil(batch.length / 4);
      if (answer === "proved") for (const each of batch) each.answer = answer;
    }
    for (const each of batch) if (!each.answer) this.decide(each);
  }

  fail(diagnostic: Omit<Diagnostic, "severity">): void {
    if (this.reported.get(diagnostic.span)?.includes(diagnostic.code)) return;
    append(this.reported, diagnostic.span, diagnostic.code);
    const error: Diagnostic = { severity: "error", ...diagnostic };
    this.diagnostics.push(error);
    this.options.onDiagnostic?.(error);
    if (++this.errors >= MOST_ERRORS || this.options.stopsAt?.(error)) throw new Enough();
  }

  giveUp(why: string, diagnostic: Omit<Diagnostic, "severity" | "code">): void {
    if (this.undecided++ === 0) this.diagnostics.push({ severity: "error", code: `inconclusive:${why}`, ...diagnostic });
  }

  /** Writes the expressions of a check in the member's own terms. */
  shower({ blame }: Obligation): Show {
    return (expr) => abridge(this.options.printer.expression(blame.arguments ? replaceVariables(expr, blame.arguments) : expr));
  }

  /** What to say of a check that was not proved. */
  complaint(obligation: Obligation): Omit<Diagnostic, "severity" | "code"> {
    const { blame, reason, answer } = obligation;
    const text = reason.text(this.shower(obligation));
    const advice = "Assert a smaller step first, or give the quantifiers narrower triggers.";
    const lead = blame.lead((expr) => abridge(this.options.printer.expression(expr)));
    const message = answer === "exhausted" ? `The solver reached its limit here, so ${text} ${advice}` : `${lead}: ${text}`;
    const related = reason.lack?.whereabouts() ?? [];
    return { span: blame.span, focus: { span: reason.span, message: text }, message, ...(related.length > 0 && { related }) };
  }

  private decide(obligation: Obligation): void {
    const { path, goal, blame, reason } = obligation;
    const started = performance.now();
    const byEngine = () => this.prove(path, goal, isPlainPermission(obligation));
    const answer = (obligation.answer = this.prover?.(path, goal, byEngine) ?? byEngine());
    obligation.ms = performance.now() - started;
    if (answer === "proved") return;
    if (blame.intercept) blame.intercept(answer);
    else if (answer === "failed") this.fail({ ...this.complaint(obligation), code: `${blame.error}:${reason.code}` });
    else this.giveUp("resource.limit", this.complaint(obligation));
    if (this.undecided >= MOST_UNDECIDED) throw new Enough();
  }

  /** A goal that fails gets a second try, with the axioms that are too costly for the first. */
  private prove(path: Path, goal: Term, isPermission: boolean): Answer {
    const answer = this.persist(path, goal);
    const reserves = answer === "failed" && !(this.options.impatient && isPermission) ? this.axioms.reserves() : [];
    if (this.proveWith(reserves, path, goal, BUDGET.retry) === "proved") return "proved";
    // Where nothing that is held could be the permission, that is worth more to the user than how the search ended.
    const isPlain = isPermission && goal === this.t.false;
    const stoppedShort = answer === "failed" && !this.options.impatient && !isPlain && this.session.reachedDepthLimit();
    return stoppedShort ? this.proveDeeply(path, goal) : answer;
  }

  /** A search that its depth limit has ended shows nothing, so it is made again with a far higher one. That stays if it works. */
  private proveDeeply(path: Path, goal: Term): Answer {
    const { session, t } = this;
    session.limitDepth(DEEP.generations + DEEP.perFact * path.depth);
    // The solver works on a path's facts as it takes them in, which no budget stops. So here they are part of the question.
    const root = path.ancestorAt(0);
    const question = t.implies(t.all(path.since(root).map(({ fact }) => fact)), goal);
    // A matching loop spends all of the budget, which is too much for a member that has failed already.
    const answer = session.prove(root, question, this.errors > 0 ? BUDGET.first : BUDGET.deep);
    if (answer === "proved") return answer;
    const stoppedShort = session.reachedDepthLimit();
    if (answer === "failed" && session.prove(root, t.implies(t.all(this.axioms.reserves()), question), BUDGET.retry) === "proved")
      return "proved";
    session.limitDepth();
    return stoppedShort ? "exhausted" : answer;
  }

  /** Undefined if there are no lemmas. */
  private proveWith(lemmas: readonly Term[], path: Path, goal: Term, budget: number): Answer | undefined {
    return lemmas.length > 0 ? this.session.prove(new Path(this.t.all(lemmas), "branch", path), goal, budget) : undefined;
  }

  /** While the solver runs out, it is started afresh with its other settings and a larger budget. What works is kept. */
  private persist(path: Path, goal: Term): Answer {
    const { session } = this;
    let answer = session.prove(path, goal, BUDGET.first);
    if (answer !== "proved" && this.axioms.admitRemote()) answer = session.prove(path, goal, BUDGET.first);
    if (answer === "exhausted") answer = this.proveWith(convexHulls(this.t, path, goal), path, goal, BUDGET.first) ?? answer;
    for (const budget of this.options.impatient ? BUDGET.further.slice(0, 1) : BUDGET.further) {
      if (answer !== "exhausted") break;
      session.restart();
      answer = session.prove(path, goal, budget);
    }
    if (answer !== "failed" || !session.nonlinear) return answer;
    // The two settings fail on different nonlinear problems.
    session.restart();
    return session.prove(path, goal, BUDGET.retry) === "proved" ? "proved" : answer;
  }

  /** One formula in the shape of the tree of paths, so that each goal sees just the facts of its own path. */
  private proveTogether(batch: readonly Obligation[]): Answer {
    const { t } = this;
    const base = batch.map((each) => each.path).reduce((a, b) => a.commonAncestor(b));
    const goals = new Map<Path, Term[]>();
    const children = new Map<Path, Path[]>();
    const linked = new Set([base]);
    for (const { path, goal } of batch) {
      append(goals, path, goal);
      for (let step = path; step.parent && !linked.has(step); step = step.parent) {
        linked.add(step);
        append(children, step.parent, step);
      }
    }
    const below = (place: Path): Term => t.all([...(goals.get(place) ?? []), ...(children.get(place) ?? []).map(stretch)]);
    const stretch = (first: Path): Term => {
      const facts = [first.fact];
      let last = first;
      for (let next = children.get(last); next?.length === 1 && !goals.has(last); next = children.get(last))
        facts.push((last = next[0]).fact);
      return t.implies(t.all(facts), below(last));
    };
    const goal = below(base);
    return this.followsFromEnds(base, goal) ? "proved" : this.session.prove(base, goal, BUDGET.batch);
  }

  /**
   * Each query costs more as the path grows, so a very long one is first tried without its middle. After a miss, which makes
   * the solver take in the whole path again, the path must double before the next try.
   */
  private followsFromEnds(path: Path, goal: Term): boolean {
    if (path.depth < this.longPath) return false;
    const recent = path.since(path.ancestorAt(path.depth - KEPT_AT_EACH_END)).map(({ fact }) => fact);
    if (this.proveWith(recent, path.ancestorAt(KEPT_AT_EACH_END), goal, BUDGET.batch) === "proved") return true;
    this.longPath = 2 * path.depth;
    return false;
  }
}

/** The reserve seldom helps with these. */
function isPlainPermission({ goal, reason: { lack } }: Obligation): boolean {
  return (
    lack !== undefined && (goal.free.length === 0 || (!lack.share.range && lack.heap.get(lack.share.family)?.kind !== "total"))
  );
}

function abridge(text: string): string {
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1)}…` : text;
}
