// From a file's name to its repaired text, and the report on that.
import { resolve } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { readInput } from "../host/directories";
import { readOriginal } from "../host/files";
import { canonical } from "../host/paths";
import { openInProject, withProject } from "../host/project";
import { addToSource } from "../host/rewriting";
import { composeAdditions } from "../ide/edits";
import { languageOf } from "../languages";
import { MEMBER_TIMEOUT_S } from "../service/defaults";
import { repairAll, type Search } from "../service/repair-all";
import { RepairChecker } from "../service/repairs";
import { type FileOptions, type FileReport, verifyFile } from "./verify-file";

export interface FixOptions extends FileOptions {
  readonly write: boolean;
  readonly contracts: boolean;
}

export interface FixReport {
  /** On the repaired text. */
  readonly report: FileReport;
  readonly searches: readonly Search[];
  /** Absent if nothing was repaired. */
  readonly diff?: string;
  readonly written: boolean;
  /** Why the file was to be written, and is not. */
  readonly problem?: string;
}

/** The verifier needs a cache, or each member would be verified once more for the report. */
export async function fixFile(name: string, options: FixOptions): Promise<FixReport> {
  const started = performance.now();
  const { verifier, timeoutMs, contracts } = options;
  const leftMs = () => (timeoutMs === undefined ? undefined : started + timeoutMs - performance.now());
  const path = canonical(resolve(name));
  const [original, language] = [readOriginal(path), languageOf(path)];
  if ("problem" in original || !language) return { report: await verifyFile(name, options), searches: [], written: false };

  const first = await verifyFile(name, { ...options, text: original.text, explain: undefined });
  if (first.verdict !== "failed" && first.verdict !== "inconclusive") return { report: first, searches: [], written: false };
  const host = { root: options.root, read: readInput };
  const document = await openInProject(language, path, host, () => options.assume);
  const assistant = await language.assist(withProject(host));
  const checker = new RepairChecker(path, language.id, document, assistant, verifier);
  const limitMs = () => leftMs() ?? MEMBER_TIMEOUT_S * 1000;
  const searches = await repairAll(checker, checker.revise(original.text), first.members, { contracts, limitMs });
  document.dispose();
  assistant.dispose();

  const text = searches.findLast(({ fix }) => fix)?.fix?.result.text ?? original.text;
  const changed = text !== original.text;
  const additions = searches.map(({ fix }) => fix?.additions ?? []).reduce(composeAdditions, []);
  const problem = changed && options.write ? addToSource(path, original, additions) : undefined;
  const last = changed || options.explain ? await verifyFile(name, { ...options, text, timeoutMs: leftMs() }) : first;
  const wasCached = new Set(first.members.flatMap(({ cached, outline }) => (cached ? [outline.name] : [])));
  const members = last.members.map((member) => ({ ...member, cached: wasCached.has(member.outline.name) }));
  return {
    report: { ...last, members, ms: Math.round(performance.now() - started) },
    searches,
    diff: changed ? unifiedDiff(name, original.text, text) : undefined,
    written: changed && options.write && !problem,
    problem,
  };
}

function unifiedDiff(name: string, before: string, after: string): string {
  return createTwoFilesPatch(name, name, before, after, undefined, undefined, { context: 3, headerOptions: FILE_HEADERS_ONLY });
}
