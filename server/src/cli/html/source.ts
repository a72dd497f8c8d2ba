// A file's text, with a mark on each line that has a condition or is trusted, and each finding under its line.
import { append } from "../../core/maps";
import { outermost, type Span } from "../../core/span";
import type { Finding } from "../../ide/findings";
import { isError, isGivingUp } from "../../service/results";
import { isConfirmed, shownName } from "../reporter";
import { type Markup, markup } from "./markup";
import type { Places } from "./places";

/** Of several on one line, the first of these is shown. */
const MARKS = { failed: "✗", inconclusive: "?", skipped: "?", trusted: "!", proved: "✓" } as const;

export const toneOf = (finding: Finding): string =>
  !isError(finding) ? "warning" : isGivingUp(finding) ? "inconclusive" : "failed";

export function findingText(places: Places, finding: Finding): Markup {
  const confirmed = isConfirmed(places.report, finding) && " Running the program on a counterexample confirms it.";
  const related = finding.related.map(({ span, message }) => markup`<br>${places.link(span)}: ${message}`);
  return markup`<span class="text">${finding.message}</span>${confirmed} <code class="dim">${finding.code}</code>${related}`;
}

export function sourceOf(places: Places, file: string): Markup {
  const { report } = places;
  const tones = new Map<number, string[]>();
  const mark = (span: Span, tone: string) => {
    if (outermost(span).file === file) append(tones, places.lineOf(span), tone);
  };
  for (const conditions of report.conditions?.values() ?? [])
    for (const { span, outcome } of "problem" in conditions ? [] : conditions) mark(span, outcome);
  for (const { span } of report.trusted ?? []) mark(span, "trusted");
  const findings = new Map<number, Finding[]>();
  for (const finding of report.findings.filter(({ span }) => span.file === file)) {
    append(findings, places.lineOf(finding.span), finding);
    mark(finding.span, toneOf(finding));
  }
  const texts = (report.sources.get(file) ?? "").replace(/\r?\n$/, "").split(/\r\n?|\n/);
  const lines = texts.map((text, line) => {
    const [tone, sign] = Object.entries(MARKS).find(([each]) => tones.get(line)?.includes(each)) ?? [];
    const anchor = places.anchor(file, line);
    const notes = findings
      .get(line)
      ?.map((each) => markup`<div class="finding ${toneOf(each)}">${findingText(places, each)}</div>`);
    return markup`<div class="line ${tone}" id="${anchor}"><a href="#${anchor}">${line + 1}</a><span class="mark" title="${tone}">${sign}</span><span class="text">${text}</span></div>${notes}\n`;
  });
  const open = (file === report.path || findings.size > 0) && markup` open`;
  return markup`<details${open}><summary><code>${shownName(report, file)}</code></summary><div class="source">\n${lines}</div></details>\n`;
}
