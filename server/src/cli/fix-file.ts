// From a file's name to its repaired text, and the report on that.
import { resolve } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { readOriginal } from "../host/files";
import { canonical } from "../host/paths";
import { openInProject, withProject } from "../host/project";
import { addToSource } from "../host/rewriting";
import { composeAdditions } from "../ide/edits";
import { findingsOf } from "../ide/findings";
import { languageOf } from "../languages";
import { MEMBER_TIMEOUT_S } from "../service/defaults";
import { repairAll, type Search } from "../service/repair-all";
import { examineRest, type Unrepaired } from "../service/repair-partial";
import { RepairChecker } from "../service/repairs";
import { isError } from "../service/results";
import { type FileOptions, type FileReport, hostOf, verifyFile } from "./verify-file";

export interface FixOptions extends FileOptions {
  readonly write: boolean;
  readonly contracts: boolean;
  /** Also add the proof so far to members that cannot be repaired. */
  readonly partial?: boolean;
}

export interface FixReport {
  /** On the repaired text. */
  readonly report: FileReport;
  readonly searches: readonly Search[];
  readonly unrepaired?: readonly Unrepaired[];
  /** Absent if nothing was repaired. */
  readonly diff?: string;
  readonly written: boolean;
  /** Why the file was to be written, and is not. */
  readonly problem?: string;
}

/** The verifier needs a cache, or each member would be verified once more for the report. */
export async function fixFile(name: string, options: FixOptions): Promise<FixReport> {
  const started = performance.now();
  const { verifier, timeoutMs, contracts, partial = false } = options;
  const leftMs = () => (timeoutMs === undefined ? undefined : started + timeoutMs - performance.now());
  const path = canonical(resolve(name));
  const [original, language] = [readOriginal(path), languageOf(path)];
  if ("problem" in original || !language) return { report: await verifyFile(name, options), searches: [], written: false };

  const first = await verifyFile(name, { ...options, text: original.text, explain: undefined });
  if (first.verdict !== "failed" && first.verdict !== "inconclusive") return { report: first, searches: [], written: false };
  const host = hostOf(options);
  const document = await openInProject(language, path, host, () => options.assume);
  const assistant = await language.assist(withProject(host));
  const checker = new RepairChecker(path, language.id, document, assistant, verifier);
  const limitMs = () => leftMs() ?? MEMBER_TIMEOUT_S * 1000;
  const start = checker.revise(original.text);
  const searches = await repairAll(checker, start, first.members, { contracts, limitMs });
  const { revision, unrepaired } = await examineRest(checker, start, searches, { limitMs }, partial);
  document.dispose();
  assistant.dispose();

  const { text } = revision;
  const changed = text !== original.text;
  const additions = [...searches.map(({ fix }) => fix), ...(partial ? unrepaired.map(({ proof }) => proof) : [])]
    .map((fix) => fix?.additions ?? [])
    .reduce(composeAdditions, []);
  const problem = changed && options.write ? addToSource(path, original, additions) : undefined;
  const last = changed || options.explain ? await verifyFile(name, { ...options, text, timeoutMs: leftMs() }) : first;
  const wasCached = new Set(first.members.flatMap(({ cached, outline }) => (cached ? [outline.name] : [])));
  // An explanation is of a check in the text as it stands.
  const remaining = new Map(options.explain ? [] : unrepaired.map(({ member, errors }) => [member, errors]));
  const members = last.members.map((member) => {
    const errors = member.state === "failed" ? remaining.get(member.outline.name) : undefined;
    const diagnostics = errors ? [...member.diagnostics.filter((each) => !isError(each)), ...errors] : member.diagnostics;
    return { ...member, diagnostics, cached: wasCached.has(member.outline.name) };
  });
  const findings =
    unrepaired.length > 0 && !options.explain
      ? findingsOf([...revision.analysis.diagnostics, ...members.flatMap((each) => each.diagnostics)], last.lines, path)
      : last.findings;
  return {
    report: { ...last, members, findings, ms: Math.round(performance.now() - started) },
    searches,
    unrepaired,
    diff: changed ? unifiedDiff(name, original.text, text) : undefined,
    written: changed && options.write && !problem,
    problem,
  };
}

function unifiedDiff(name: string, before: string, after: string): string {
  return createTwoFilesPatch(name, name, before, after, undefined, undefined, { context: 3, headerOptions: FILE_HEADERS_ONLY });
}
