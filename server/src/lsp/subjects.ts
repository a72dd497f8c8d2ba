// The texts that workers are asked about. Each remembers the notes on its members.
import { setMaxListeners } from "node:events";
import { TextDocument } from "vscode-languageserver-textdocument";
import { Dependencies } from "../trees/dependencies";
import { remember } from "../core/maps";
import type { Balance, Note } from "../results/proof";
import { outermost, type Span } from "../core/span";
import { SourceLines } from "../ide/lines";
import type { Analysis, Language } from "../frontend/language";
import { jobOf, Unanswered } from "../service/inspector";
import type { InspectedJob } from "../service/messages";
import type { Answers, Question, QuestionKind } from "../service/questions";
import type { Place, Position } from "../protocol";
import type { OpenDocument } from "./document";
import { fileOf, type Workspace } from "./workspace";

/** Nobody waits longer for a hover. */
const NOTES_LIMIT_MS = 10_000;

/** One text of a document and its imports. It never changes. */
export class Subject {
  readonly file: string;
  readonly language: Language;
  readonly lines: SourceLines;
  private readonly notes = new Map<string, Promise<readonly Note[]>>();
  private readonly balances = new Map<string, Promise<readonly Balance[]>>();
  private dependencies?: Dependencies;
  private readonly superseded = new AbortController();

  constructor(
    document: OpenDocument,
    readonly analysis: Analysis,
    readonly job: InspectedJob,
    private readonly workspace: Workspace,
  ) {
    // Each member that inlay hints wait for listens to it.
    setMaxListeners(0, this.superseded.signal);
    this.file = document.file;
    this.language = document.language;
    this.lines = new SourceLines(analysis.sources);
  }

  readonly placeOf = (span: Span): Place => {
    const place = outermost(span);
    return { uri: this.workspace.uriOf(place.file), range: this.lines.rangeOf(place) };
  };

  offsetAt(position: Position): number {
    return TextDocument.create("", "", 0, this.analysis.sources.get(this.file) ?? "").offsetAt(position);
  }

  /** Rejects with `Unanswered`. The member must be valid. */
  ask<Kind extends QuestionKind>(
    member: string,
    question: Question & { readonly kind: Kind },
    signal: AbortSignal,
  ): Promise<Answers[Kind]> {
    const limitMs = this.workspace.settings.memberTimeout * 1000;
    return this.workspace.inspector.ask<Kind>(this.job, member, question, { limitMs, signal });
  }

  notesAt(member: string, offset: number, abandoned?: AbortSignal): Promise<readonly Note[]> {
    return remembered(this.notes, `${offset} ${member}`, () =>
      this.askQuickly<"notes">(member, { kind: "notes", offset }, abandoned),
    );
  }

  balancesOf(member: string): Promise<readonly Balance[]> {
    return remembered(this.balances, member, () => this.askQuickly<"balances">(member, { kind: "balances" }));
  }

  /** Ends the work on notes, which are of use only for the present text. */
  supersede(): void {
    this.superseded.abort();
  }

  /** To copy the whole program to the worker would take longer than the answer. */
  private askQuickly<Kind extends QuestionKind>(
    member: string,
    question: Question & { readonly kind: Kind },
    abandoned?: AbortSignal,
  ): Promise<Answers[Kind]> {
    const signal = abandoned ? AbortSignal.any([abandoned, this.superseded.signal]) : this.superseded.signal;
    const dependencies = (this.dependencies ??= new Dependencies(this.job.program));
    const declaration = dependencies.declaration(member);
    // The contract that is shown on a name depends on the method's callers, and on predicates that it does not name yet.
    const asked: Question = question;
    const offset = asked.kind === "notes" ? (asked.offset ?? -1) : -1;
    const isOnName = declaration && declaration.nameSpan.start <= offset && offset < declaration.nameSpan.end;
    const job = declaration && !isOnName ? { ...this.job, program: dependencies.slice(declaration) } : this.job;
    return this.workspace.inspector.ask<Kind>(job, member, question, { limitMs: NOTES_LIMIT_MS, signal });
  }
}

/** Empty if the worker fails on the question. That is remembered too, so that it does not fail anew at each hover. */
function remembered<Item>(
  answers: Map<string, Promise<readonly Item[]>>,
  key: string,
  ask: () => Promise<readonly Item[]>,
): Promise<readonly Item[]> {
  return remember(answers, key, () =>
    ask().catch((error: unknown) => {
      if (!(error instanceof Unanswered)) throw error;
      if (["cancelled", "solver", "memory"].includes(error.interruption.why)) answers.delete(key);
      return [];
    }),
  );
}

export class Subjects {
  /** Whether the worker for hovers has been run once before anyone needed it. */
  isRehearsed = false;
  private readonly latest = new WeakMap<OpenDocument, { readonly analysis: Analysis; readonly subject: Subject }>();

  constructor(readonly workspace: Workspace) {}

  /** A document's present text. Undefined if it is not open. */
  async at(uri: string): Promise<Subject | undefined> {
    const document = this.workspace.openDocuments.get(fileOf(uri));
    const analysis = await document?.currentAnalysis();
    if (!document || !analysis) return undefined;
    const known = this.latest.get(document);
    if (known?.analysis === analysis) return known.subject;
    const job = jobOf(analysis, document.language.id);
    const subject =
      known?.subject.job.text.key === job.text.key ? known.subject : new Subject(document, analysis, job, this.workspace);
    if (subject !== known?.subject) known?.subject.supersede();
    this.latest.set(document, { analysis, subject });
    return subject;
  }
}
