// The searches for fixes to one text of a document. Each runs once, in the background, and ends when the text is outdated.
import { setTimeout as sleep } from "node:timers/promises";
import type { Diagnostic } from "../core/diagnostics";
import { remember } from "../core/maps";
import type { Method, While } from "../core/program";
import type { Span } from "../core/span";
import { allStatements, contractExpressions, isPure } from "../core/traversal";
import { isGhostOnly } from "../ide/fix-titles";
import type { Repair } from "../results/repair";
import { jobOf, Unanswered } from "../service/inspector";
import type { InspectedJob } from "../service/messages";
import type { Answers, Question, QuestionKind } from "../service/questions";
import { repairAll } from "../service/repair-all";
import type { Goal } from "../service/repair-goals";
import { findPartialProof } from "../service/repair-partial";
import type { Fix, Limits, Revision, RepairChecker } from "../service/repairs";
import { isError, isGivingUp, type MemberReport } from "../service/results";

/** A light bulb that comes later than this helps nobody. */
const SEARCH_LIMIT_MS = 20_000;
/** Further members are searched when the cursor comes to their errors. */
const MOST_UNASKED = 10;

/** How long one search is waited for when there is other work to do or to show. */
const PATIENCE_MS = 2000;

/** Undefined if the search takes too long. It goes on, and its result serves a later request. */
export function patiently<Result>(search: Promise<Result>): Promise<Result | undefined> {
  return Promise.race([search, sleep(PATIENCE_MS, undefined, { ref: false })]);
}

export function failuresOf({ diagnostics }: MemberReport): Diagnostic[] {
  return diagnostics.filter(
    (each) => isError(each) && (!isGivingUp(each) || !!each.isPreventable || each.code === "inconclusive:termination"),
  );
}

export class FixSearch {
  private readonly job: InspectedJob;
  readonly limits: Limits;
  private readonly byError = new Map<Diagnostic, Promise<Fix[]>>();
  private readonly byMember = new Map<string, Promise<Fix | undefined>>();
  /** By member: ghost code that was found for one error, and leaves no other. */
  private readonly complete = new Map<string, Fix>();

  constructor(
    readonly checker: RepairChecker,
    readonly revision: Revision,
    readonly signal: AbortSignal,
    private readonly brokenElsewhere: (search: FixSearch, fix: Fix) => Promise<string[]>,
  ) {
    this.job = jobOf(revision.analysis, checker.language);
    this.limits = { limitMs: () => SEARCH_LIMIT_MS, signal };
  }

  /** One search at a time, so that one that is asked for has little to wait for. */
  async prepare(reports: readonly MemberReport[]): Promise<void> {
    const failed = reports.filter((each) => this.checker.canRepair(each)).slice(0, MOST_UNASKED);
    for (const report of failed) for (const error of failuresOf(report)) await this.forError(report, error);
    for (const report of failed) await Promise.all([this.forMember(report), this.allClauses(report)]);
  }

  forError(report: MemberReport, error: Diagnostic): Promise<Fix[]> {
    return remember(this.byError, error, async () => {
      // Later errors often only follow from the first, and are then the harder ones to start from.
      const [first] = failuresOf(report);
      if (error !== first) await patiently(this.forError(report, first));
      // One statement that makes the member verify is a least fix for each of its errors.
      const complete = this.complete.get(report.outline.name);
      if (complete?.phrases.length === 1) return [complete];
      const goal = { member: report.outline.name, error: { code: error.code, span: error.span } };
      const fixes: Fix[] = [];
      for (const repair of (await this.ask(goal.member, { kind: "repairError", error: goal.error })) ?? []) {
        const fix = await this.check(repair, goal, report);
        if (fix) fixes.push(fix);
        if (fix?.verifies && isGhostOnly(repair)) this.complete.set(goal.member, fix);
      }
      return fixes;
    });
  }

  /** The ghost code that makes the whole member verify. */
  forMember(report: MemberReport): Promise<Fix | undefined> {
    return this.whole(report, false);
  }

  /** The proof so far of a member that no search repairs. */
  partial(report: MemberReport): Promise<Fix | undefined> {
    const member = report.outline.name;
    return remember(this.byMember, `partial ${member}`, async () =>
      (await this.forMember(report))
        ? undefined
        : (await findPartialProof(this.checker, this.revision, member, this.limits))?.fix,
    );
  }

  /** The whole set of permission clauses, for a method that has none. */
  async allClauses(report: MemberReport): Promise<Fix | undefined> {
    const method = this.methodOf(report);
    const invariants = allStatements(method?.body ?? []).flatMap((each) => ("invariants" in each ? each.invariants : []));
    const fix =
      method && !method.sequencesAreArrays && [...contractExpressions(method), ...invariants].every(isPure)
        ? await this.whole(report, true)
        : undefined;
    return fix && !isGhostOnly(fix.repair) ? fix : undefined;
  }

  /** Invariants for a method's loops: that make its error go, or with which Krait has proved it by itself. */
  invariants(report: MemberReport, error?: Diagnostic): Promise<Fix | undefined> {
    const member = report.outline.name;
    return remember(this.byMember, `invariants ${member} ${error?.span.start ?? ""}`, async () => {
      const repair =
        this.loopsOf(report).length > 0 &&
        (await this.ask(member, { kind: "loopInvariants", error: error && { span: error.span } }));
      return repair ? this.check(repair, { member, error }, report) : undefined;
    });
  }

  loopsOf(report: MemberReport): While[] {
    return allStatements(this.methodOf(report)?.body ?? []).filter((each) => each.kind === "while");
  }

  methodOf({ outline }: MemberReport): Method | undefined {
    return this.job.program.methods.find(({ name }) => name === outline.name);
  }

  /** The ghost code for every member that it makes verify. Each fix is to the result of the one before. */
  async forAll(cancellation: AbortSignal): Promise<Fix[]> {
    const limits = { ...this.limits, signal: AbortSignal.any([this.signal, cancellation]) };
    const reports = await this.checker.verify(this.revision, this.checker.ownMembers(this.revision), limits);
    const searches = await repairAll(this.checker, this.revision, reports, { ...limits, contracts: false });
    return searches.flatMap(({ fix }) => fix ?? []);
  }

  /** Verifies the text as it is, saved or not. */
  reportsOn(names: readonly string[]): Promise<MemberReport[]> {
    return this.checker.verify(this.revision, names, this.limits);
  }

  /** The ghost statements that verified methods can do without. */
  async needlessGhosts(): Promise<Span[]> {
    const found: Span[] = [];
    for (const { outline, state } of await this.reportsOn(this.checker.ownMembers(this.revision))) {
      if (outline.kind === "method" && state === "verified")
        found.push(...((await this.ask(outline.name, { kind: "needlessGhosts" })) ?? []));
    }
    return found;
  }

  private whole(report: MemberReport, contracts: boolean): Promise<Fix | undefined> {
    const member = report.outline.name;
    return remember(this.byMember, `${contracts} ${member}`, async () => {
      const complete = this.complete.get(member);
      if (complete) return complete;
      const repair = await this.ask(member, { kind: "repairMember", contracts });
      return repair ? this.check(repair, { member }, report) : undefined;
    });
  }

  private async check(repair: Repair, goal: Goal, { diagnostics }: MemberReport): Promise<Fix | undefined> {
    const fix = await this.checker.check(this.revision, repair, goal, diagnostics, this.limits);
    if (!fix || repair.changedContracts.length === 0) return fix;
    const brokenCallers = [...repair.brokenCallers, ...(await this.brokenElsewhere(this, fix))];
    return { ...fix, repair: { ...repair, brokenCallers } };
  }

  /** Undefined if the search was cut short. */
  private async ask<Kind extends QuestionKind>(
    member: string,
    question: Question & { readonly kind: Kind },
  ): Promise<Answers[Kind] | undefined> {
    try {
      return await this.checker.ask<Kind>(this.job, member, question, this.limits);
    } catch (error) {
      if (error instanceof Unanswered) return undefined;
      throw error;
    }
  }
}
