// What the output formats have in common.
import { isAbsolute, relative } from "node:path";
import type { Finding } from "../ide/findings";
import { harmless } from "../ide/harmless";
import type { Shard } from "./selection";
import type { FileReport } from "./verify-file";

/** Each method returns the text to print. */
export interface Reporter {
  file(report: FileReport): string;
  end(): string;
}

/** What part of the named files a run is about. */
export interface Scope {
  readonly shard?: Shard;
  /** The files of this shard, and of all. */
  readonly files: number;
  readonly total: number;
}

const VERDICTS = ["verified", "partly verified", "failed", "inconclusive", "invalid"];

export function verdictText({ verdict, skipped }: FileReport): string {
  return verdict === "verified" && skipped.length > 0 ? "partly verified" : verdict;
}

export function tally(states: readonly string[]): string {
  const counts = VERDICTS.map((verdict) => ({ verdict, total: states.filter((state) => state === verdict).length }));
  return counts.flatMap(({ verdict, total }) => (total > 0 ? [`${total} ${verdict}`] : [])).join(", ");
}

export function count(total: number, noun: string): string {
  return `${total} ${noun}${total === 1 ? "" : "s"}`;
}

export function shardText({ shard, files, total }: Scope): string {
  return shard
    ? `Shard ${shard.index}/${shard.count} has ${files} of ${count(total, "file")}, and says nothing of the others.`
    : "";
}

/** The name to show for a file of the report: as given for its own, else relative to the working directory if it lies there. */
export function shownName(report: FileReport, file: string): string {
  if (file === report.path) return report.name;
  const near = relative(process.cwd(), file);
  return near.startsWith("..") || !isAbsolute(file) ? file : near;
}

export function isConfirmed({ explanations }: FileReport, finding: Finding): boolean {
  return finding.confirmed ?? explanations.get(finding)?.counterexample?.confirmed ?? false;
}

export function jsonLine(value: unknown): string {
  return `${harmless(JSON.stringify(value))}\n`;
}
