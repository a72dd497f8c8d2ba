// `krait verify`.
import { createColors } from "picocolors";
import type { Colors } from "picocolors/types";
import type { Installation } from "../host/installation";
import { PROJECT_ERROR } from "../host/project-file";
import { harmless } from "../ide/harmless";
import { Cache } from "../service/cache";
import { defaultCacheDirectory, defaultWorkers } from "../service/defaults";
import { EMBEDDED } from "../service/messages";
import { Verifier } from "../service/verifier";
import { type FilesCommand, UsageError, type VerifyCommand } from "./arguments";
import { verifyAll } from "./batch";
import { htmlReporter } from "./html";
import { jsonReporter } from "./json";
import { Progress } from "./progress";
import { type Reporter, type Scope, shardText, verdictText } from "./reporter";
import { sarifReporter } from "./sarif";
import { isNamed, onePerProgram, select, suggestion } from "./selection";
import { textReporter, totalText } from "./text";
import type { FileOptions, FileReport } from "./verify-file";
import { watchFiles } from "./watch";

/** So many take long enough for a thorough compilation of Z3 to pay. */
const MANY_FILES = 10;

/** Returns the exit status. With `--watch` it does not return. */
export async function verifyCommand(command: VerifyCommand, installation: Installation): Promise<number> {
  const { members: only, shard, together, format, jobs: workers = defaultWorkers() } = command;
  const { files, total } = select(command.files, shard);
  const session = await startSession(command, installation, { lasting: command.watch || files.length >= MANY_FILES });
  const scope = { shard, files: files.length, total };
  const reporter = reporterFor(command, installation, process.stdout, scope);
  let group = files;
  const programsOf = (names: readonly string[]) => (together ? names.slice(0, 1) : onePerProgram(names, installation.root));
  const choose = () => {
    const selection = select(command.files, shard);
    group = selection.files;
    return { ...selection, files: programsOf(group), group: together ? group : undefined };
  };
  const optionsFor = (name: string) => ({ ...session.optionsFor(name), only, together: together ? group : [] });
  /** A file that has none of the members is not spoken of. */
  const isRelevant = ({ members, verdict }: FileReport) => !only || members.length > 0 || verdict === "invalid";
  async function* verify(names: readonly string[], signal?: AbortSignal) {
    for await (const report of verifyAll(names, { optionsFor, workers, signal })) {
      session.progress?.clear();
      if (isRelevant(report)) await print(reporter.file(report));
      yield report;
    }
  }

  if (command.watch) {
    const onSettled = async (reports: readonly FileReport[]) => {
      const tally = totalText(reports.filter(isRelevant).map(verdictText), colorsFor(process.stderr));
      const missing = harmless(missingMember(only ?? [], reports.flatMap(namesIn)) ?? "");
      await print(`${`${missing} ${tally}`.trim()}. Waiting for changes; Ctrl+C ends.\n\n`, process.stderr);
    };
    return watchFiles({ select: choose, verify, onSettled });
  }
  let [status, allRead] = [0, !shard];
  const names: string[][] = [];
  for await (const report of verify(programsOf(files))) {
    status = Math.max(status, statusOf(report));
    allRead &&= report.verdict !== "invalid";
    if (only) names.push(namesIn(report));
  }
  // The member may lie in another shard, or in a file that does not parse.
  const missing = allRead ? missingMember(only ?? [], names.flat()) : undefined;
  if (missing) throw new UsageError(missing);
  await print(reporter.end());
  if (shard && format !== "text") await print(`${shardText(scope)}\n`, process.stderr);
  return status;
}

function namesIn({ members, skipped }: FileReport): string[] {
  return [...members.map(({ outline }) => outline), ...skipped].map(({ name }) => name);
}

function missingMember(wanted: readonly string[], names: readonly string[]): string | undefined {
  const missing = wanted.find((each) => !names.some((name) => isNamed({ name }, each)));
  return missing === undefined ? undefined : `No member is named ${missing}.${suggestion(missing, names)}`;
}

/** Starts the workers, which last until the process exits. `ownCache` serves if the command is to use no earlier results. */
export async function startSession(
  command: FilesCommand,
  installation: Installation,
  { ownCache, lasting }: { ownCache?: Cache; lasting?: boolean } = {},
) {
  const cache = command.cache ? new Cache(defaultCacheDirectory(process.env)) : ownCache;
  const workers = command.jobs === undefined ? {} : { size: command.jobs, spares: 0 };
  const verifier = new Verifier({ installation, solver: command.solver, cache, lasting, ...workers, sharesWorkers: true });
  const progress = command.format === "text" && isTerminal(process.stderr) ? new Progress(process.stderr) : undefined;
  process.once("exit", () => {
    progress?.clear();
    void verifier.dispose();
  });
  const problem = command.solver === EMBEDDED ? undefined : await verifier.solverProblem();
  if (problem) throw new UsageError(problem);
  const optionsFor = (name: string): FileOptions => ({
    root: installation.root,
    verifier,
    timeoutMs: command.timeoutMs,
    assume: command.assume,
    compiler: command.compiler,
    explain: command.explain ? (command.format === "text" ? "whole" : "confirmation") : undefined,
    audit: command.format === "html",
    onProgress: (run) => progress?.follow(name, run),
  });
  return { optionsFor, progress };
}

export function statusOf({ readable, verdict, findings }: FileReport): number {
  if (!readable || findings.some(({ code }) => code === PROJECT_ERROR)) return 2;
  return verdict === "verified" ? 0 : 1;
}

/** Waits until the text is out, since a long analysis or the exit may follow. */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): Promise<void> {
  return new Promise((resolve) => stream.write(text, () => resolve()));
}

export function reporterFor(
  { format, solver, files }: FilesCommand,
  { version }: Installation,
  stream: NodeJS.WriteStream,
  scope: Scope = { files: files.length, total: files.length },
): Reporter {
  if (format === "json") return jsonReporter;
  if (format === "sarif") return sarifReporter(version, scope);
  if (format === "html") return htmlReporter({ version, solver }, scope);
  return textReporter(colorsFor(stream), scope);
}

export function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { FORCE_COLOR, NO_COLOR } = process.env;
  return createColors(FORCE_COLOR ? FORCE_COLOR !== "0" : !NO_COLOR && isTerminal(stream));
}

function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && process.env.TERM !== "dumb";
}
