// The code actions on one text of a document.
import { type CodeAction, CodeActionKind, type CodeActionParams, type Range, type WorkspaceEdit } from "vscode-languageserver";
import type { Diagnostic } from "../core/diagnostics";
import { composeAdditions } from "../ide/edits";
import { findingsOf, onFaultyText } from "../ide/findings";
import { consequences, fixTitle, isGhostOnly } from "../ide/fix-titles";
import { SourceLines } from "../ide/lines";
import { respellings } from "../ide/spelling";
import { applyReplacements, type Assistant, type Replacement } from "../frontend/editing";
import type { Analysis } from "../frontend/language";
import { isError, type MemberReport } from "../service/results";
import { textEdits } from "./conversions";
import type { OpenDocument } from "./document";
import { failuresOf, type FixSearch, patiently } from "./fix-search";

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.krait`;
/** The server's command that follows a fix, with the document's URI. */
export const AFTER_FIX = "krait.verifyAfterFix";

/** Each costs an analysis of the program. */
const MOST_RESPELLED = 3;

export class CodeActions {
  private readonly lines: SourceLines;
  private readonly version: number;

  /** `versioned` tells whether the client takes edits that name the version they are for. */
  constructor(
    private readonly document: OpenDocument,
    readonly search: FixSearch,
    private readonly versioned: boolean,
  ) {
    this.lines = new SourceLines(search.revision.analysis.sources);
    this.version = document.text.version;
  }

  /** For the failures on the lines that are asked about. */
  async repairs(params: CodeActionParams, reports: readonly MemberReport[]): Promise<CodeAction[]> {
    const failed = reports.filter((report) => this.search.checker.canRepair(report));
    const proved = reports.filter((report) => report.state === "verified" && this.search.methodOf(report)?.infersInvariants);
    const searches = [
      ...failed.map((report) => this.repairsOf(report, params)),
      ...proved.map((report) => this.writeDown(report, params)),
    ];
    return (await Promise.all(searches)).flat();
  }

  /** For the static errors on those lines. A name is offered if the program has fewer errors with it. */
  spellings(params: CodeActionParams, assistant: Assistant): CodeAction[] {
    const { checker, revision } = this.search;
    const errorsOf = ({ diagnostics }: Analysis) => diagnostics.filter(isError);
    const errors = errorsOf(revision.analysis);
    const helps = (guess: Replacement) =>
      errorsOf(checker.revise(applyReplacements(revision.text, [guess])).analysis).length < errors.length;
    const asked = errors.filter((each) => each.span.file === this.document.file && this.isAsked(each, params));
    return asked.slice(0, MOST_RESPELLED).flatMap((error) => {
      const guess = respellings(assistant, revision.text, error.span).find(helps);
      if (!guess) return [];
      const title = `Change \`${revision.text.slice(guess.start, guess.end)}\` to \`${guess.text}\``;
      return { ...this.quickFix(title, [guess], [error], params), isPreferred: true };
    });
  }

  async fixAll(cancellation: AbortSignal): Promise<CodeAction[]> {
    const fixes = await this.search.forAll(cancellation);
    const additions = fixes.reduce<readonly Replacement[]>((sum, fix) => composeAdditions(sum, fix.additions), []);
    return fixes.length > 0 ? [this.action("Insert all missing ghost code", FIX_ALL, additions)] : [];
  }

  textEdits(replacements: readonly Replacement[]) {
    return textEdits(this.lines.of(this.document.file), replacements);
  }

  private async repairsOf(report: MemberReport, params: CodeActionParams): Promise<CodeAction[]> {
    const { search } = this;
    const errors = failuresOf(report).filter((error) => this.isAsked(error, params));
    if (errors.length === 0) return [];
    const searches = errors.map(async (error) =>
      (await search.forError(report, error)).map(({ repair, phrases, additions }) => ({
        ...this.quickFix(fixTitle(repair, phrases), additions, [error], params),
        isPreferred: isGhostOnly(repair),
      })),
    );
    const inferred = search
      .invariants(report, errors[0])
      .then((fix) => (fix ? [this.quickFix("Infer loop invariants", fix.additions, errors, params)] : []));
    const quickFixes: Promise<CodeAction[]>[] = [...searches, inferred];
    // Once there is something to show, the rest has little time.
    const all = Promise.all(quickFixes);
    const found = await Promise.race(quickFixes.map(async (each) => ((await each).length > 0 ? undefined : all)));
    // With nothing else to show, the whole proof, or failing that a part of it, is worth the wait.
    if (found?.flat().length === 0) await search.partial(report);
    const [single, ghosts, clauses, partial] = await Promise.all([
      Promise.all(quickFixes.map(patiently)),
      patiently(search.forMember(report)),
      patiently(search.allClauses(report)),
      patiently(search.partial(report)),
    ]);
    const { name } = report.outline;
    const actions = [
      ...single.flat(),
      ghosts && this.quickFix(`Write the proof of ${name}`, ghosts.additions, errors, params),
      clauses && this.quickFix(`Add all permission clauses${consequences(clauses.repair)}`, clauses.additions, errors, params),
      partial && this.quickFix(`Write the proof so far (${name} still fails)`, partial.additions, errors, params),
    ].filter((action) => action !== undefined);
    return [...new Map(actions.map((action) => [JSON.stringify([action.title, action.edit]), action])).values()];
  }

  /** On the first line of a loop that Krait has proved by itself. */
  private async writeDown(report: MemberReport, { range }: CodeActionParams): Promise<CodeAction[]> {
    const isAsked = this.search.loopsOf(report).some(({ span }) => {
      const line = span.file === this.document.file && !span.use ? this.lines.rangeOf(span).start.line : -1;
      return range.start.line <= line && line <= range.end.line;
    });
    const fix = isAsked ? await this.search.invariants(report) : undefined;
    return fix ? [this.action("Write down the inferred loop invariants", CodeActionKind.QuickFix, fix.additions)] : [];
  }

  private quickFix(title: string, edits: readonly Replacement[], errors: readonly Diagnostic[], { context }: CodeActionParams) {
    const diagnostics = context.diagnostics.filter(({ code, range: { start } }) =>
      errors.some((error) => {
        const shown = this.rangeOf(error)?.start;
        return error.code === code && shown?.line === start.line && shown.character === start.character;
      }),
    );
    return { ...this.action(title, CodeActionKind.QuickFix, edits), diagnostics };
  }

  private action(title: string, kind: string, replacements: readonly Replacement[]): CodeAction {
    const { uri } = this.document.text;
    const edits = this.textEdits(replacements);
    const edit: WorkspaceEdit = this.versioned
      ? { documentChanges: [{ textDocument: { uri, version: this.version }, edits }] }
      : { changes: { [uri]: edits } };
    return { title, kind, edit, command: { title: "Verify again", command: AFTER_FIX, arguments: [uri] } };
  }

  private isAsked(error: Diagnostic, { range }: CodeActionParams): boolean {
    const shown = this.rangeOf(error);
    return shown !== undefined && shown.start.line <= range.end.line && range.start.line <= shown.end.line;
  }

  /** Where its squiggle is. Undefined if that is in another file. */
  private rangeOf(error: Diagnostic): Range | undefined {
    const [{ span }] = findingsOf([onFaultyText(error, this.search.revision.analysis.members)], this.lines, this.document.file);
    return span.file === this.document.file ? this.lines.rangeOf(span) : undefined;
  }
}
