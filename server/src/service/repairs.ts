// From a repair to text that may be offered. The search is not trusted: its result is written, analysed and verified anew.
import type { Diagnostic } from "../core/diagnostics";
import type { Repair } from "../results/repair";
import { outermost } from "../core/span";
import { analyzeSafely } from "../host/analysis";
import { normalizeLineEnds } from "../host/files";
import { applyReplacements, type Assistant, type Writing } from "../frontend/editing";
import type { Analysis, SourceDocument } from "../frontend/language";
import { Unanswered } from "./inspector";
import type { InspectedJob } from "./messages";
import type { Answers, Question, QuestionKind } from "./questions";
import { type Goal, meetsGoal } from "./repair-goals";
import { isError, type MemberReport } from "./results";
import type { Verifier } from "./verifier";

/** What is inconclusive, and yet may be mended by adding proof. */
const OPEN = ["inconclusive:resource.limit", "inconclusive:termination"];

/** A text, with its own line endings, and its analysis. */
export interface Revision {
  readonly text: string;
  readonly analysis: Analysis;
}

/** A repair whose text has been checked. */
export interface Fix extends Writing {
  readonly repair: Repair;
  readonly result: Revision;
  /** Whether the member has no error left. */
  readonly verifies: boolean;
}

export interface Limits {
  /** The time that the next piece of work may take. */
  limitMs(): number;
  readonly signal?: AbortSignal;
}

/** Checks the repairs of one file. */
export class RepairChecker {
  /** `language` is a language's id. */
  constructor(
    readonly file: string,
    readonly language: string,
    private readonly document: SourceDocument,
    private readonly assistant: Assistant,
    private readonly verifier: Verifier,
  ) {}

  /** Rejects with `Unanswered`. */
  ask<Kind extends QuestionKind>(
    job: InspectedJob,
    member: string,
    question: Question & { readonly kind: Kind },
    limits: Limits,
  ): Promise<Answers[Kind]> {
    const limitMs = limits.limitMs();
    if (limitMs <= 0) return Promise.reject(new Unanswered({ why: "timeout" }));
    return this.verifier.inspector.ask<Kind>(job, member, question, { limitMs, signal: limits.signal });
  }

  revise(text: string): Revision {
    return { text, analysis: analyzeSafely(this.document, this.file, normalizeLineEnds(text)) };
  }

  /** The reports on these members. */
  async verify({ analysis }: Revision, names: readonly string[], limits: Limits): Promise<MemberReport[]> {
    const members = analysis.members.filter(({ name }) => names.includes(name));
    const run = this.verifier.verify({ ...analysis, members }, this.language, { timeoutMs: Math.max(1, limits.limitMs()) });
    const stop = () => run.stop();
    if (limits.signal?.aborted) stop();
    limits.signal?.addEventListener("abort", stop);
    await run.done;
    limits.signal?.removeEventListener("abort", stop);
    return run.members();
  }

  /** In the program's own words if that passes, else in the printer's. `known` is what the text as it is fails with. */
  async check(
    base: Revision,
    repair: Repair,
    goal: Goal,
    known: readonly Diagnostic[],
    limits: Limits,
  ): Promise<Fix | undefined> {
    const { program } = base.analysis;
    const names = [goal.member, ...repair.changedContracts];
    for (const { writing, result } of this.writings(base, repair)) {
      if (limits.signal?.aborted) break;
      const reports = await this.verify(result, names, limits);
      const change = { file: this.file, additions: writing.additions, program, known };
      if (names.every((name) => reports.some(({ outline }) => outline.name === name)) && meetsGoal(goal, reports, change))
        return { ...writing, repair, result, verifies: reports.every(({ state }) => state === "verified") };
    }
    return undefined;
  }

  /** The texts with the repair that have no new static error: in the program's own words, and then in the printer's. */
  *writings(base: Revision, repair: Repair): Generator<{ readonly writing: Writing; readonly result: Revision }> {
    const { program, sources, diagnostics } = base.analysis;
    const draft = { file: this.file, text: base.text, program, sources };
    let tried = base.text;
    for (const ownWords of [true, false]) {
      const writing = this.assistant.write(draft, repair, ownWords);
      const text = writing ? applyReplacements(base.text, writing.additions) : tried;
      if (!writing || text === tried) continue;
      tried = text;
      const result = this.revise(text);
      if (result.analysis.diagnostics.filter(isError).length <= diagnostics.filter(isError).length) yield { writing, result };
    }
  }

  /** Members of imported files are never edited. The solver may reach its limit just because a permission is missing. */
  canRepair({ outline, state, diagnostics }: MemberReport): boolean {
    const isOpen = state === "failed" || diagnostics.some(({ code, isPreventable }) => isPreventable ?? OPEN.includes(code));
    return isOpen && outermost(outline.span).file === this.file;
  }

  ownMembers({ analysis }: Revision): string[] {
    return analysis.members.flatMap(({ name, span }) => (outermost(span).file === this.file ? [name] : []));
  }
}
