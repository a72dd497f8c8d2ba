// An open document's results in the terms of the protocol, at their places in its present text.
import { basename } from "node:path";
import { type Diagnostic, DiagnosticSeverity, DiagnosticTag } from "vscode-languageserver";
import { outermost, type Span } from "../core/span";
import type { Edit } from "../frontend/edit";
import { moveSpan } from "../ide/edits";
import { type Finding, findingsOf, onFaultyText } from "../ide/findings";
import { SourceLines } from "../ide/lines";
import type { Analysis } from "../frontend/language";
import { assumedBy, fileVerdict } from "../service/results";
import type { Range, Status } from "../protocol";
import type { OpenDocument } from "./document";

export type UriOf = (file: string) => string;

const NEEDLESS: Omit<Diagnostic, "range"> = {
  severity: DiagnosticSeverity.Hint,
  tags: [DiagnosticTag.Unnecessary],
  code: "needless.ghost",
  source: "krait",
  message: "The proof goes through without the dimmed ghost statements.",
};

/** The places of one analysis, after the edits that followed it. */
class Places {
  readonly lines: SourceLines;

  constructor(
    private readonly document: OpenDocument,
    private readonly analysis: Analysis,
    private readonly edits: readonly Edit[],
  ) {
    this.lines = new SourceLines(analysis.sources);
  }

  isOwn(span: Span): boolean {
    return span.file === this.document.file;
  }

  isRewritten(span: Span): boolean {
    return this.isOwn(span) && moveSpan(span, this.edits).touched;
  }

  /** The import that leads to a file. One of the document's group or project has none, and gets the start of the text. */
  entranceTo(file: string): Range {
    return this.rangeOf(this.analysis.entrances?.get(file) ?? { file: this.document.file, start: 0, end: 0 });
  }

  rangeOf(span: Span): Range {
    return this.isOwn(span) ? rangeIn(this.document, moveSpan(span, this.edits).span) : this.lines.rangeOf(span);
  }
}

/** By file, the document's own first. Undefined while its text waits to be checked. */
export function diagnosticsOf(document: OpenDocument, uriOf: UriOf): Map<string, Diagnostic[]> | undefined {
  const { analysis, verification } = document;
  if (!analysis) return undefined;
  const own: Diagnostic[] = [];
  const byFile = new Map([[document.file, own]]);
  const add = (finding: Finding, places: Places) => {
    const diagnostic = convert(finding, places, uriOf);
    const { file } = finding.span;
    if (!byFile.has(file)) byFile.set(file, []);
    byFile.get(file)?.push(diagnostic);
    if (file !== document.file) own.push(mirror(finding, diagnostic, places, uriOf));
  };

  const current = new Places(document, analysis, []);
  for (const finding of findingsOf(analysis.diagnostics, current.lines, document.file)) add(finding, current);
  if (verification) {
    const { run, edits, stale } = verification;
    const places = new Places(document, run.analysis, edits);
    const note = `(Stale: the program has changed since.${document.verifiesOnType ? "" : " Save to verify it again."})`;
    const found = run
      .members()
      .flatMap((member) => member.diagnostics)
      .map((each) => onFaultyText(each, run.analysis.members));
    for (const finding of findingsOf(found, places.lines, document.file)) {
      if (!places.isRewritten(finding.span))
        add(stale ? { ...finding, message: `${finding.message}\n${note}` } : finding, places);
    }
  }
  for (const span of document.needless) own.push({ ...NEEDLESS, range: current.rangeOf(span) });
  own.sort(({ range: { start: a } }, { range: { start: b } }) => a.line - b.line || a.character - b.character);
  return byFile;
}

export function statusOf(document: OpenDocument, uriOf: UriOf): Status | undefined {
  if (!document.verification) return undefined;
  const { run, version, edits, stale, stopped } = document.verification;
  const places = new Places(document, run.analysis, edits);
  const members = run.members();
  return {
    uri: document.text.uri,
    version,
    state: run.finished ? "done" : "verifying",
    verdict: run.finished ? fileVerdict(run.analysis, members) : undefined,
    stale: stale || undefined,
    stopped,
    assumed: assumedBy(members),
    trusted: run.finished ? run.trusted : undefined,
    members: members.map(({ outline, state, cached, ms, reliesOn, assumed }) => {
      const nameSpan = outermost(outline.nameSpan);
      return {
        name: outline.name,
        uri: places.isOwn(nameSpan) ? undefined : uriOf(nameSpan.file),
        range: places.rangeOf(outermost(outline.span)),
        nameRange: places.rangeOf(nameSpan),
        verdict: state,
        cached,
        ms,
        reliesOn: reliesOn.length > 0 ? reliesOn : undefined,
        assumed: assumed.length > 0 ? assumed : undefined,
      };
    }),
  };
}

function convert({ severity, code, message, span, related }: Finding, places: Places, uriOf: UriOf): Diagnostic {
  return {
    range: places.rangeOf(span),
    severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    source: "krait",
    message,
    relatedInformation: related.map((each) => ({
      location: { uri: uriOf(each.span.file), range: places.rangeOf(each.span) },
      message: each.message,
    })),
  };
}

/** A diagnostic of another file, as the document shows it. */
function mirror({ span: { file }, message }: Finding, diagnostic: Diagnostic, places: Places, uriOf: UriOf): Diagnostic {
  return {
    ...diagnostic,
    range: places.entranceTo(file),
    message: `In ${basename(file)}, line ${diagnostic.range.start.line + 1}: ${message}`,
    relatedInformation: [
      { location: { uri: uriOf(file), range: diagnostic.range }, message: `Here, in ${basename(file)}.` },
      ...(diagnostic.relatedInformation ?? []),
    ],
  };
}

function rangeIn({ text }: OpenDocument, { start, end }: Pick<Span, "start" | "end">): Range {
  return { start: text.positionAt(start), end: text.positionAt(end) };
}
