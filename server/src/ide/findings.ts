// Diagnostics as the user sees them, in the editor and on the command line alike.
import type { Diagnostic, Related } from "../core/diagnostics";
import { outermost, type Span } from "../core/span";
import type { MemberOutline } from "../frontend/language";
import type { SourceLines } from "./lines";

/** A diagnostic whose places are settled: no span has a macro use, and the focus is the span or a related place. */
export interface Finding extends Pick<Diagnostic, "severity" | "code" | "message" | "span" | "confirmed"> {
  readonly related: readonly Related[];
}

/** Merges duplicates and sorts by position, with those of the main file first. */
export function findingsOf(diagnostics: readonly Diagnostic[], lines: SourceLines, mainFile: string): Finding[] {
  const merged = new Map<string, Finding>();
  for (const diagnostic of diagnostics) {
    const finding = place(diagnostic, lines);
    const key = `${finding.severity} ${finding.code} ${placeKey(finding)}`;
    merged.set(key, { ...finding, related: distinct([...(merged.get(key)?.related ?? []), ...finding.related]) });
  }
  const fileOf = ({ span }: Finding) => (span.file === mainFile ? "" : span.file);
  return [...merged.values()].sort(
    (a, b) => compare(fileOf(a), fileOf(b)) || a.span.start - b.span.start || a.span.end - b.span.end,
  );
}

/** A check in the body of a function or predicate blames the member's name. The editor marks the faulty text instead. */
export function onFaultyText(diagnostic: Diagnostic, members: readonly MemberOutline[]): Diagnostic {
  const { focus, ...rest } = diagnostic;
  if (!focus) return diagnostic;
  const [blamed, fault] = [outermost(diagnostic.span), outermost(focus.span)];
  const isInBody = members.some(({ nameSpan, span }) => {
    const [name, whole] = [outermost(nameSpan), outermost(span)];
    const isBlamed = name.file === blamed.file && name.start === blamed.start;
    return isBlamed && fault.file === whole.file && whole.start <= fault.start && fault.end <= whole.end;
  });
  return isInBody ? { ...rest, span: focus.span } : diagnostic;
}

function place({ severity, code, message, span, focus, related = [], confirmed }: Diagnostic, lines: SourceLines): Finding {
  const verdict = { severity, code, message, ...(confirmed && { confirmed }) };
  if (focus && startOnOneLine(outermost(span), outermost(focus.span), lines)) {
    const trail = focus.span.use ? macroTrail(focus.span) : macroTrail(span);
    return { ...verdict, span: outermost(focus.span), related: [...trail, ...related.flatMap(expand)] };
  }
  const others = focus ? [focus, ...related] : related;
  return { ...verdict, span: outermost(span), related: [...macroTrail(span), ...others.flatMap(expand)] };
}

function startOnOneLine(a: Span, b: Span, lines: SourceLines): boolean {
  return a.file === b.file && lines.rangeOf(a).start.line === lines.rangeOf(b).start.line;
}

function expand({ span, message }: Related): Related[] {
  return [{ span: outermost(span), message }, ...macroTrail(span)];
}

/** The text in the macro's body, then each use that it came through. */
function macroTrail(span: Span): Related[] {
  if (!span.use) return [];
  const trail = [{ span: bare(span), message: `In the body of the macro ${span.use.macro}.` }];
  for (let use: Span["use"] = span.use; use; use = use.span.use) {
    trail.push({ span: bare(use.span), message: `The macro ${use.macro} is used here.` });
  }
  return trail;
}

function bare({ file, start, end }: Span): Span {
  return { file, start, end };
}

function placeKey({ span, message }: Related): string {
  return `${span.start}-${span.end}:${span.file}\0${message}`;
}

function distinct(places: readonly Related[]): Related[] {
  return [...new Map(places.map((each) => [placeKey(each), each])).values()];
}

function compare(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
