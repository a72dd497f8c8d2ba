// `--format sarif`: one SARIF 2.1.0 log for all files.
import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Log, PhysicalLocation, Result } from "sarif";
import type { Span } from "../core/span";
import { isConfirmed, jsonLine, type Reporter, shownName } from "./reporter";
import type { FileReport } from "./verify-file";

export function sarifReporter(version: string): Reporter {
  const results: Result[] = [];
  return {
    file(report) {
      for (const finding of report.findings) {
        const { severity, code, message, span, related } = finding;
        results.push({
          ruleId: code,
          level: severity,
          message: { text: message },
          locations: [{ physicalLocation: location(report, span) }],
          relatedLocations: related.map((each, id) => ({
            id,
            message: { text: each.message },
            physicalLocation: location(report, each.span),
          })),
          properties: isConfirmed(report, finding) ? { confirmed: true } : undefined,
        });
      }
      return "";
    },
    end() {
      const rules = [...new Set(results.flatMap((result) => result.ruleId ?? []))].map((id) => ({ id }));
      const log: Log = {
        $schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [{ tool: { driver: { name: "Krait", version, rules } }, columnKind: "utf16CodeUnits", results }],
      };
      return jsonLine(log);
    },
  };
}

function location(report: FileReport, span: Span): PhysicalLocation {
  const name = shownName(report, span.file);
  const { start, end } = report.lines.rangeOf(span);
  return {
    artifactLocation: { uri: isAbsolute(name) ? pathToFileURL(name).href : name.split(sep).map(encodeURIComponent).join("/") },
    region: { startLine: start.line + 1, startColumn: start.character + 1, endLine: end.line + 1, endColumn: end.character + 1 },
  };
}
