// `--format text`: each finding with its source line, then a summary.
import { basename } from "node:path";
import type { Colors } from "picocolors/types";
import { outermost, type Span } from "../core/span";
import { harmless } from "../ide/harmless";
import type { Finding } from "../ide/findings";
import { trustPhrases } from "../protocol";
import { isGivingUp } from "../service/results";
import { explanationLines } from "./explanation-text";
import { count, type Reporter, type Scope, shardText, shownName, tally, verdictText } from "./reporter";
import type { FileReport } from "./verify-file";

type Paint = (text: string) => string;

/** How much of a long line is shown before, in and after the marked part. */
const CONTEXT = 70;

export function textReporter(colors: Colors, scope?: Scope): Reporter {
  const verdicts: string[] = [];
  return {
    file(report) {
      verdicts.push(verdictText(report));
      const lines = [...report.findings.flatMap((each) => findingLines(report, each, colors)), ...summaryLines(report, colors)];
      return `${lines.join("\n")}\n`;
    },
    end: () => (verdicts.length > 1 ? `\n${totalText(verdicts, colors)}\n` : "") + (scope?.shard ? `${shardText(scope)}\n` : ""),
  };
}

export function totalText(verdicts: readonly string[], colors: Colors): string {
  return colors.bold(count(verdicts.length, "file") + (verdicts.length > 0 ? `: ${tally(verdicts)}` : ""));
}

function findingLines(report: FileReport, finding: Finding, colors: Colors): string[] {
  const paint = finding.severity === "warning" || isGivingUp(finding) ? colors.yellow : colors.red;
  const heading = `${colors.bold(paint(`${finding.severity}:`))} ${harmless(finding.message)}`;
  if (!report.readable) return [`${colors.bold(`${harmless(report.name)}:`)} ${heading}`];
  const explanation = report.explanations.get(finding);
  const shown = [finding.span];
  const notes = finding.related.flatMap(({ span, message }) => {
    const repeated = shown.some((each) => each.file === span.file && each.start === span.start && each.end === span.end);
    shown.push(span);
    const note = `${position(report, span)}: ${colors.cyan("note:")} ${harmless(message)}`;
    return repeated ? [note] : [note, ...excerpt(report, span, colors.cyan, colors)];
  });
  return [
    `${colors.bold(`${position(report, finding.span)}:`)} ${heading} ${colors.dim(`[${finding.code}]`)}`,
    ...excerpt(report, finding.span, paint, colors),
    ...notes,
    ...(explanation ? explanationLines(explanation, { colors, lineOf: (span) => lineOf(report, outermost(span)) }) : []),
    "",
  ];
}

function lineOf(report: FileReport, span: Span): string {
  return `${span.file === report.path ? "" : `${basename(span.file)}:`}${report.lines.rangeOf(span).start.line + 1}`;
}

export function position(report: FileReport, span: Span): string {
  const { line, character } = report.lines.rangeOf(span).start;
  return `${harmless(shownName(report, span.file))}:${line + 1}:${character + 1}`;
}

/** The first line of the span, with carets under it. */
function excerpt(report: FileReport, span: Span, paint: Paint, colors: Colors): string[] {
  const { start, end } = report.lines.rangeOf(span);
  const text = report.lines.of(span.file).line(start.line);
  if (text.trim() === "") return [];
  const stop = Math.min(end.line === start.line ? end.character : text.length, start.character + 2 * CONTEXT);
  const from = Math.max(0, start.character - CONTEXT);
  const part = (first: number, last: number) => harmless(text.slice(first, last).replaceAll("\t", "    "));
  const before = (from > 0 ? "…" : "") + part(from, start.character);
  const marked = part(start.character, stop);
  const after = part(stop, stop + CONTEXT) + (stop + CONTEXT < text.length ? "…" : "");
  const number = String(start.line + 1).padStart(5);
  return [
    `${colors.dim(`${number} |`)} ${before}${marked}${after}`,
    `${colors.dim(`${" ".repeat(number.length)} |`)} ${" ".repeat(width(before))}${paint("^".repeat(Math.max(1, width(marked))))}`,
  ];
}

/** Terminal columns: none for a combining mark, two for East Asian characters and emoji. */
function width(text: string): number {
  const wide = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;
  return text.replace(/\p{M}/gu, "").replace(wide, "..").replace(/./gsu, ".").length;
}

function summaryLines(report: FileReport, colors: Colors): string[] {
  if (!report.readable) return [];
  const { verdict, members, skipped } = report;
  const conditional = members.filter((member) => member.reliesOn.length > 0);
  const cached = members.filter((member) => member.cached).length;
  const details =
    verdict === "invalid"
      ? count(report.findings.filter((each) => each.severity === "error").length, "error") +
        (members.length > 0 ? `; ${count(members.length, "member")}: ${tally(members.map((member) => member.state))}` : "")
      : count(members.length, "member") + (verdict === "verified" ? "" : `: ${tally(members.map((member) => member.state))}`);
  const paint =
    verdictText(report) === "verified"
      ? colors.green
      : verdict === "failed" || verdict === "invalid"
        ? colors.red
        : colors.yellow;
  const time = `${(report.ms / 1000).toFixed(2)} s`;
  const remarks = [
    details,
    skipped.length > 0 && `${skipped.length} not checked`,
    cached > 0 && `${cached} cached`,
    time,
    ...trustPhrases(verdict === "verified" ? report.trust : { assumed: report.trust.assumed }),
  ].filter((each) => typeof each === "string");
  return [
    ...conditional.map(({ outline, reliesOn }) => {
      const remark = `${outline.name} is verified, but relies on ${reliesOn.join(", ")}, which ${reliesOn.length > 1 ? "are" : "is"} not.`;
      return `${position(report, outline.nameSpan)}: ${colors.cyan("note:")} ${harmless(remark)}`;
    }),
    `${harmless(report.name)}: ${colors.bold(paint(verdictText(report)))} ${colors.dim(`(${remarks.join("; ")})`)}`,
  ];
}
