// `--format sarif`: one SARIF 2.1.0 log for all files.
import { isAbsolute, normalize, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Artifact, Log, Message, PhysicalLocation, ReportingDescriptor, Result } from "sarif";
import type { Span } from "../core/span";
import { partOf } from "./json";
import { isConfirmed, jsonLine, type Reporter, type Scope, shownName } from "./reporter";
import { ruleOf } from "./rules";
import type { FileReport } from "./verify-file";

export function sarifReporter(version: string, { shard }: Scope): Reporter {
  const artifacts = new Map<string, Artifact>();
  const results: Result[] = [];
  return {
    file(report) {
      const properties = { verdict: report.verdict, partial: partOf(report), ...report.trust };
      artifacts.set(report.name, { location: { uri: uriOf(report.name) }, roles: ["analysisTarget"], properties });
      for (const finding of report.findings) {
        const { severity, code, message, span, related } = finding;
        results.push({
          ruleId: code,
          level: severity,
          message: plain(message),
          locations: [{ physicalLocation: location(report, span) }],
          relatedLocations: related.map((each, id) => ({
            id,
            message: plain(each.message),
            physicalLocation: location(report, each.span),
          })),
          properties: isConfirmed(report, finding) ? { confirmed: true } : undefined,
        });
      }
      return "";
    },
    end() {
      const rules = [...new Set(results.flatMap((result) => result.ruleId ?? []))].map(descriptorOf);
      const log: Log = {
        $schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [
          {
            tool: { driver: { name: "Krait", version, rules } },
            // A service that merges uploads keeps those of different categories apart.
            automationDetails: shard && { id: `krait/shard-${shard.index}-of-${shard.count}/` },
            artifacts: [...artifacts.values()],
            columnKind: "utf16CodeUnits",
            results,
          },
        ],
      };
      return jsonLine(log);
    },
  };
}

/** In SARIF, `[text](target)` is a link even in plain text. */
function plain(text: string): Message {
  return { text: text.replace(/[[\]\\]/g, "\\$&") };
}

function descriptorOf(id: string): ReportingDescriptor {
  const { summary, help } = ruleOf(id);
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary}. ${help}` },
    help: { text: help, markdown: help },
  };
}

function uriOf(name: string): string {
  return isAbsolute(name) ? pathToFileURL(name).href : normalize(name).split(sep).map(encodeURIComponent).join("/");
}

function location(report: FileReport, span: Span): PhysicalLocation {
  const { start, end } = report.lines.rangeOf(span);
  return {
    artifactLocation: { uri: uriOf(shownName(report, span.file)) },
    region: { startLine: start.line + 1, startColumn: start.character + 1, endLine: end.line + 1, endColumn: end.character + 1 },
  };
}
