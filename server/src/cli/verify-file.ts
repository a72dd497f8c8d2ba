// From a file's name to its report.
import type { Diagnostic } from "../core/diagnostics";
import { extname, resolve } from "node:path";
import type { Assumption } from "../core/assumptions";
import { remember } from "../core/maps";
import { isDirectory, readInput } from "../host/directories";
import { analyzeSafely, refusal } from "../host/analysis";
import { type FileText, normalizeLineEnds } from "../host/files";
import { canonical } from "../host/paths";
import { openInProject } from "../host/project";
import { PROJECT_ERROR } from "../host/project-file";
import { type Finding, findingsOf } from "../ide/findings";
import { SourceLines } from "../ide/lines";
import { languageOf, languages } from "../languages";
import type { Analysis, CompilerOptions, Host, Language, MemberOutline } from "../frontend/language";
import { MEMBER_TIMEOUT_S } from "../service/defaults";
import { jobOf } from "../service/inspector";
import { assumedBy, fileVerdict, isError, type MemberReport } from "../service/results";
import type { Run } from "../service/run";
import { openEnded, type Trusted, trustedIn, countsOf } from "../service/trust";
import type { Verifier } from "../service/verifier";
import type { FileVerdict, Trust } from "../protocol";
import { audit, type Conditions } from "./audit";
import { explain, type ExplainOptions, type Explanation } from "./explain";
import { isNamed } from "./selection";

export interface FileReport {
  /** As the user gave it, and absolute. */
  readonly name: string;
  readonly path: string;
  readonly verdict: FileVerdict;
  /** False if it could not be read as a program at all. */
  readonly readable: boolean;
  readonly ms: number;
  readonly findings: readonly Finding[];
  /** Empty unless they were asked for. */
  readonly explanations: ReadonlyMap<Finding, Explanation>;
  /** None if the file is invalid. */
  readonly members: readonly MemberReport[];
  /** The members that `--member` left out. The verdict says nothing of them. */
  readonly skipped: readonly MemberOutline[];
  /** What came of reading each file that was asked for, missing ones too. */
  readonly inputs: ReadonlyMap<string, FileText>;
  /** The texts of the file and of all that it imports. */
  readonly sources: ReadonlyMap<string, string>;
  /** Only if an audit was asked for. The conditions go by their members' names. */
  readonly conditions?: ReadonlyMap<string, Conditions>;
  readonly trusted?: readonly Trusted[];
  readonly trust: Trust;
  readonly lines: SourceLines;
  /** Set if the report is on a repaired text. */
  readonly repair?: { readonly diff: string; readonly written: boolean };
}

export interface FileOptions {
  readonly root: string;
  readonly verifier: Verifier;
  /** In place of what the file holds. */
  readonly text?: string;
  /** The files that form one program with it. */
  readonly together?: readonly string[];
  readonly timeoutMs?: number;
  readonly assume?: readonly Assumption[];
  readonly compiler?: CompilerOptions;
  readonly explain?: ExplainOptions["extent"];
  readonly audit?: boolean;
  /** The names of the members to verify, if not all. */
  readonly only?: readonly string[];
  /** Until this is fulfilled, the file waits for workers that others hold, and its time does not run. */
  readonly turn?: Promise<void>;
  /** Fulfilled when the files before it have their reports. */
  readonly predecessor?: Promise<unknown>;
  readonly signal?: AbortSignal;
  readonly onProgress?: (run: Run) => void;
}

export interface LoadedFile {
  readonly name: string;
  readonly path: string;
  readonly inputs: FileReport["inputs"];
  readonly analysis: Analysis;
  readonly readable: boolean;
  /** Absent if the file is invalid. */
  readonly language?: Language;
}

export function hostOf({ root, compiler }: Pick<FileOptions, "root" | "compiler">, read = readInput): Host {
  return { root, read, compilerOptions: compiler && (() => compiler) };
}

export async function loadFile(
  name: string,
  options: Pick<FileOptions, "root" | "text" | "together" | "assume" | "compiler"> & Pick<Host, "entries">,
  mayBePartial = false,
): Promise<LoadedFile> {
  const path = canonical(resolve(name));
  const inputs = new Map<string, FileText>();
  const read = (file: string) => remember(inputs, file, () => readInput(file));
  const refused = (code: string, message: string, text = "", readable = false) => ({
    name,
    path,
    inputs,
    analysis: refusal(path, text, code, message),
    readable,
  });
  const source = options.text === undefined ? read(path) : { text: normalizeLineEnds(options.text) };
  if ("problem" in source)
    return refused(
      "parser.error",
      isDirectory(path)
        ? `Found no program in this directory. ${knownExtensions()}`
        : `Cannot read this file: ${source.problem}.`,
    );
  const language = languageOf(path);
  if (!language) return refused("unsupported", unknownExtension(path), source.text);
  if (source.text.trim() === "")
    return refused("parser.error", "The file is empty: there is nothing to verify.", source.text, true);

  const others = options.together?.map((each) => canonical(resolve(each))) ?? [];
  const host = { ...hostOf(options, read), together: () => others, entries: options.entries };
  const document = await openInProject(language, path, host, () => options.assume);
  const analysis = analyzeSafely(document, path, source.text);
  document.dispose();
  const isFatal = (each: Diagnostic) =>
    isError(each) && !(mayBePartial && language.verifiesPartly && each.code === "unsupported");
  if (!analysis.diagnostics.some(isFatal)) return { name, path, inputs, analysis, readable: true, language };
  const isProjectFaulty = analysis.diagnostics.some(({ code }) => code === PROJECT_ERROR);
  return { name, path, inputs, analysis, readable: isProjectFaulty || others.every((each) => analysis.sources.has(each)) };
}

export function reportOn(
  { name, path, inputs, analysis, readable }: LoadedFile,
  members: readonly MemberReport[],
  ms: number,
): FileReport {
  const { sources, diagnostics } = analysis;
  const lines = new SourceLines(sources);
  const findings = findingsOf([...diagnostics, ...members.flatMap((each) => each.diagnostics)], lines, path);
  const verdict = fileVerdict(analysis, members);
  return {
    name,
    path,
    inputs,
    verdict,
    readable,
    ms: Math.round(ms),
    findings,
    explanations: new Map(),
    members,
    skipped: [],
    trust: { assumed: assumedBy(members), trusted: verdict === "invalid" ? undefined : countsOf(trustedIn(analysis.program)) },
    sources,
    lines,
  };
}

export async function verifyFile(name: string, options: FileOptions): Promise<FileReport> {
  const started = performance.now();
  const loaded = await loadFile(name, options, true);
  const { analysis, language } = loaded;
  const loadMs = performance.now() - started;
  if (!language) return reportOn(loaded, [], loadMs);

  const { timeoutMs, onProgress, only, turn, signal } = options;
  const isWanted = (member: MemberOutline) => only?.some((each) => isNamed(member, each)) ?? true;
  let ownSince: number | undefined;
  void (turn ?? Promise.resolve()).then(() => (ownSince = performance.now()));
  const usedMs = () => loadMs + performance.now() - (ownSince ?? started + loadMs);
  const run: Run = options.verifier.verify({ ...analysis, members: analysis.members.filter(isWanted) }, language.id, {
    timeoutMs: timeoutMs === undefined ? undefined : Math.max(1, timeoutMs - loadMs),
    memberTimeoutMs: timeoutMs === undefined ? MEMBER_TIMEOUT_S * 1000 : Math.max(1, timeoutMs),
    turn,
    onProgress: () => onProgress?.(run),
  });
  const stop = () => run.stop();
  if (signal?.aborted) stop();
  signal?.addEventListener("abort", stop);
  await run.done;
  signal?.removeEventListener("abort", stop);
  const members = run.members();
  const ms = members.reduce((longest, each) => Math.max(longest, loadMs + each.ms), usedMs());
  const report = { ...reportOn(loaded, members, ms), skipped: analysis.members.filter((each) => !isWanted(each)) };
  if (!options.explain && !options.audit) return report;

  // All files put their questions to one worker, so each waits until those before it are done.
  await options.predecessor;
  const deadline = performance.now() + (timeoutMs ?? Infinity) - ms;
  const asking = { inspector: options.verifier.inspector, job: jobOf(analysis, language.id) };
  const limitMs = () => (timeoutMs === undefined ? MEMBER_TIMEOUT_S * 1000 : deadline - performance.now());
  const leans = (name: string) => members.some(({ outline, assumed }) => outline.name === name && assumed.length > 0);
  return {
    ...report,
    ...(options.explain && { explanations: await explain(report, { ...asking, limitMs, extent: options.explain }) }),
    ...(options.audit && {
      conditions: await audit(members, { ...asking, limitMs }),
      trusted: [...trustedIn(analysis.program), ...openEnded(analysis.program, leans)],
    }),
  };
}

function knownExtensions(): string {
  return `Krait picks the language by extension, and knows ${languages.flatMap((language) => language.extensions).join(", ")}.`;
}

function unknownExtension(path: string): string {
  const problem = extname(path) ? `Unknown extension ${extname(path)}` : "The file's name has no extension";
  return `${problem}. ${knownExtensions()}`;
}
