// From a file's name to its report.
import { extname, resolve } from "node:path";
import { analyzeSafely, refusal } from "../host/analysis";
import { normalizeLineEnds, readSource } from "../host/files";
import { type Finding, findingsOf } from "../ide/findings";
import { SourceLines } from "../ide/lines";
import { languageOf, languages } from "../languages";
import type { Analysis } from "../languages/language";
import { together } from "../languages/together";
import { MEMBER_TIMEOUT_S } from "../pool/defaults";
import { jobOf } from "../pool/inspector";
import { fileVerdict, isError, type MemberReport } from "../pool/results";
import type { Run } from "../pool/run";
import type { Verifier } from "../pool/verifier";
import type { FileVerdict } from "../protocol";
import { explain, type ExplainOptions, type Explanation } from "./explain";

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
  /** The file and all that it imports. */
  readonly files: readonly string[];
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
  readonly explain?: ExplainOptions["extent"];
  readonly onProgress?: (run: Run) => void;
}

export async function verifyFile(name: string, options: FileOptions): Promise<FileReport> {
  const started = performance.now();
  const path = resolve(name);
  const report = (analysis: Analysis, members: readonly MemberReport[] = [], readable = true): FileReport => {
    const lines = new SourceLines(analysis.sources);
    const findings = findingsOf([...analysis.diagnostics, ...members.flatMap((each) => each.diagnostics)], lines, path);
    const ms = Math.round(performance.now() - started);
    return {
      name,
      path,
      verdict: fileVerdict(analysis, members),
      readable,
      ms,
      findings,
      explanations: new Map(),
      members,
      files: [...analysis.sources.keys()],
      lines,
    };
  };

  const source = options.text === undefined ? readSource(path) : { text: normalizeLineEnds(options.text) };
  if ("problem" in source)
    return report(refusal(path, "", "parser.error", `Cannot read this file: ${source.problem}.`), [], false);
  const language = languageOf(path);
  if (!language) return report(refusal(path, "", "unsupported", unknownExtension(path)), [], false);
  if (source.text.trim() === "")
    return report(refusal(path, "", "parser.error", "The file is empty: there is nothing to verify."));

  const others = options.together?.map((each) => resolve(each)) ?? [];
  const document = await together(language, () => others).open(path, { root: options.root, read: readSource });
  const analysis = analyzeSafely(document, path, source.text);
  document.dispose();
  if (analysis.diagnostics.some(isError))
    return report(
      analysis,
      [],
      others.every((each) => analysis.sources.has(each)),
    );

  const { timeoutMs, onProgress } = options;
  const run: Run = options.verifier.verify(analysis, language.id, {
    ...(timeoutMs === undefined
      ? { memberTimeoutMs: MEMBER_TIMEOUT_S * 1000 }
      : { timeoutMs: Math.max(1, started + timeoutMs - performance.now()) }),
    onProgress: () => onProgress?.(run),
  });
  await run.done;
  const result = report(analysis, run.members());
  if (!options.explain) return result;
  const explanations = await explain(result, {
    inspector: options.verifier.inspector,
    job: jobOf(analysis, language.id),
    limitMs: () => (timeoutMs === undefined ? MEMBER_TIMEOUT_S * 1000 : started + timeoutMs - performance.now()),
    extent: options.explain,
  });
  return { ...result, explanations };
}

function unknownExtension(path: string): string {
  const known = languages.flatMap((language) => language.extensions).join(", ");
  const problem = extname(path) ? `Unknown extension ${extname(path)}` : "The file's name has no extension";
  return `${problem}. Krait picks the language by extension, and knows ${known}.`;
}
