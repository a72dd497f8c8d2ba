// `--format json`: one line for each file.
import type { Span } from "../core/span";
import { isConfirmed, jsonLine, type Reporter, shownName } from "./reporter";
import type { FileReport } from "./verify-file";

export const jsonReporter: Reporter = {
  file(report) {
    const diagnostics = report.findings.map((finding) => {
      const { severity, code, message, span, related } = finding;
      return {
        severity,
        code,
        message,
        ...location(report, span),
        related:
          related.length > 0 ? related.map((each) => ({ message: each.message, ...location(report, each.span) })) : undefined,
        confirmed: isConfirmed(report, finding) || undefined,
      };
    });
    return jsonLine({
      file: report.name,
      verdict: report.verdict,
      partial: partOf(report),
      ...report.trust,
      ms: report.ms,
      diagnostics,
      ...report.repair,
    });
  },
  end: () => "",
};

/** Nothing if the verdict is about all members. */
export function partOf({ members, skipped }: FileReport) {
  return skipped.length > 0
    ? { checked: members.map(({ outline }) => outline.name), skipped: skipped.map(({ name }) => name) }
    : undefined;
}

export function location(report: FileReport, span: Span) {
  const { start, end } = report.lines.rangeOf(span);
  return {
    file: span.file === report.path ? undefined : shownName(report, span.file),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}
