// One verification of one program: from the cache where possible, else through the pool.
import { Dependencies } from "../trees/dependencies";
import { remember } from "../core/maps";
import type { Analysis, MemberOutline } from "../frontend/language";
import type { TrustCounts } from "../protocol";
import type { Cache } from "./cache";
import { CacheKeys } from "./cache-keys";
import type { Interruption, Job } from "./messages";
import type { Outcome, Pool, Task } from "./pool";
import { assumedBy, diagnosticsOf, isGivingUp, type MemberReport, memberVerdict } from "./results";
import { countsOf, type Trusted, trustedIn } from "./trust";

export interface RunOptions {
  /** For the whole program, and for each member. */
  readonly timeoutMs?: number;
  readonly memberTimeoutMs?: number;
  /** Until this is fulfilled the run only uses workers that are free, and `timeoutMs` does not count. */
  readonly turn?: Promise<void>;
  /** Members that go before all others. */
  readonly first?: ReadonlySet<string>;
  /** Called whenever a member starts or ends, but never before the run has been returned. */
  readonly onProgress?: () => void;
}

/** A cache, and what its keys must cover besides the program. */
export interface CacheAccess {
  readonly cache: Cache;
  readonly context: string;
}

/** Longer delays overflow in `setTimeout`. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export class Run {
  /** Fulfilled when every member has its verdict, also after a stop. Never rejected. */
  readonly done: Promise<void>;
  private finish: () => void = () => undefined;
  private job: Job;
  private readonly dependencies: Dependencies;
  private readonly reports: MemberReport[];
  private readonly used = new Map<string, ReadonlySet<string>>();
  private trustedItems?: readonly Trusted[];
  private unsettled: number;
  private submitted = false;
  private suspended = false;
  private hasTurn = false;
  private timer?: NodeJS.Timeout;

  constructor(
    readonly analysis: Analysis,
    language: string,
    private readonly pool: Pool,
    access: Promise<CacheAccess | undefined>,
    private readonly options: RunOptions,
  ) {
    this.job = { program: analysis.program, language, assume: analysis.assume };
    this.dependencies = new Dependencies(analysis.program);
    this.reports = analysis.members.map((outline) => {
      return {
        outline,
        state: outline.valid ? "waiting" : "invalid",
        diagnostics: [],
        cached: false,
        ms: 0,
        reliesOn: [],
        assumed: [],
      };
    });
    this.unsettled = this.waiting().length;
    this.done = new Promise((resolve) => (this.finish = resolve));
    if (this.unsettled === 0) {
      this.finish();
      return;
    }
    if (options.turn) void options.turn.then(() => this.startClock());
    else this.startClock();
    access.then((found) => this.submit(found)).catch((error: unknown) => this.interrupt({ why: "bug", detail: String(error) }));
  }

  get finished(): boolean {
    return this.unsettled === 0;
  }

  /** The members as they stand now, in the order of the analysis. */
  members(): MemberReport[] {
    const shaky = this.reports.filter(
      ({ state, outline }) =>
        (state === "failed" || state === "inconclusive") && (outline.kind !== "method" || this.isLemma(outline.name)),
    );
    const leaning = this.reports.filter(({ assumed }) => assumed.length > 0);
    if (shaky.length + leaning.length === 0) return [...this.reports];
    return this.reports.map((report) => {
      if (report.state !== "verified") return report;
      const used = this.usedBy(report.outline.name);
      const isUsed = ({ outline }: MemberReport) => used.has(outline.name);
      const reliesOn = shaky.filter(isUsed).map(({ outline }) => outline.name);
      return { ...report, reliesOn, assumed: assumedBy(leaning.filter(isUsed)) ?? [] };
    });
  }

  /** How much the program's proofs take on the user's word. */
  get trusted(): TrustCounts | undefined {
    return countsOf((this.trustedItems ??= trustedIn(this.analysis.program)));
  }

  /** Leaves every undecided member inconclusive, at once. */
  stop(): void {
    this.interrupt({ why: "cancelled" });
  }

  /** Ends the work at once, but leaves the undecided members waiting. Only `stop` then finishes the run. */
  suspend(): void {
    this.suspended = true;
    if (this.submitted) this.pool.cancel(this.job, { why: "cancelled" });
    this.submitted = false;
  }

  count(state: MemberReport["state"]): number {
    return this.reports.filter((each) => each.state === state).length;
  }

  private startClock(): void {
    const { timeoutMs = Infinity } = this.options;
    this.hasTurn = true;
    if (!this.finished && timeoutMs <= LONGEST_DELAY_MS)
      this.timer = setTimeout(() => this.interrupt({ why: "timeout" }), timeoutMs);
  }

  private interrupt(cause: Interruption): void {
    if (this.submitted) this.pool.cancel(this.job, cause);
    else for (const index of this.waiting()) this.conclude(index, { kind: "interrupted", cause, found: [], ms: 0 });
  }

  private waiting(): number[] {
    return this.reports.flatMap((report, index) => (report.state === "waiting" ? [index] : []));
  }

  private submit(access: CacheAccess | undefined): void {
    if (this.suspended) return;
    const keys =
      access && new CacheKeys(this.dependencies, `${access.context} ${this.job.language} ${this.job.assume?.join() ?? ""}`);
    const tasks = this.waiting()
      .sort((a, b) => this.urgency(this.reports[b].outline) - this.urgency(this.reports[a].outline))
      .flatMap((index) => (access && keys ? this.lookUp(index, access.cache, keys) : [this.task(index)]));
    // Copying a large program to a worker takes longer than verifying one edited member of it.
    const job = (this.job = { ...this.job, program: this.dependencies.closure(tasks.map(({ member }) => member)) });
    this.submitted = true;
    this.pool.submit(tasks.map((task) => ({ ...task, job })));
  }

  /** Short members go first: they tend to be quick, so a timeout leaves the fewest undecided. */
  private urgency({ name, span }: MemberOutline): number {
    return this.options.first?.has(name) ? 1 : span.start - span.end;
  }

  private lookUp(index: number, cache: Cache, keys: CacheKeys): Omit<Task, "job">[] {
    const member = this.dependencies.declaration(this.reports[index].outline.name);
    if (!member) return [this.task(index)];
    const key = keys.keyOf(member);
    const known = cache.get(key);
    if (known) {
      this.settle(index, { diagnostics: keys.placed(member, known.diagnostics), assumed: known.assumed, cached: true, ms: 0 });
      return [];
    }
    const store = ({ diagnostics, assumed }: MemberReport) => {
      const anchored = diagnostics.some(isGivingUp) ? undefined : keys.anchored(member, diagnostics);
      if (anchored) cache.set(key, { diagnostics: anchored, assumed: [...assumed] });
    };
    return [this.task(index, store)];
  }

  private task(index: number, store?: (report: MemberReport) => void): Omit<Task, "job"> {
    return {
      member: this.reports[index].outline.name,
      limitMs: this.options.memberTimeoutMs ?? Infinity,
      isUrgent: this.options.first?.has(this.reports[index].outline.name),
      isPatient: () => !this.hasTurn,
      onStart: () => {
        this.reports[index] = { ...this.reports[index], state: "running" };
        this.options.onProgress?.();
      },
      onOutcome: (outcome) => {
        if (this.suspended) this.reports[index] = { ...this.reports[index], state: "waiting" };
        else {
          this.conclude(index, outcome);
          store?.(this.reports[index]);
        }
      },
    };
  }

  private conclude(index: number, outcome: Outcome): void {
    const diagnostics = diagnosticsOf(this.reports[index].outline, outcome);
    const assumed = (outcome.kind === "decided" ? outcome.result.assumed : undefined) ?? [];
    this.settle(index, { diagnostics, assumed, cached: false, ms: Math.round(outcome.ms) });
  }

  private settle(index: number, result: Pick<MemberReport, "diagnostics" | "assumed" | "cached" | "ms">): void {
    this.reports[index] = { ...this.reports[index], ...result, state: memberVerdict(result.diagnostics) };
    if (--this.unsettled === 0) {
      clearTimeout(this.timer);
      this.finish();
    }
    this.options.onProgress?.();
  }

  private isLemma(name: string): boolean {
    const member = this.dependencies.declaration(name);
    return member?.kind === "method" && member.lemma === true;
  }

  /** The member, and all that its proof takes for granted. */
  private usedBy(name: string): ReadonlySet<string> {
    return remember(this.used, name, () => {
      const member = this.dependencies.declaration(name);
      return new Set(member ? this.dependencies.assumedBy(member) : []);
    });
  }
}
