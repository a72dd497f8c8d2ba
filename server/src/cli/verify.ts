// `krait verify`.
import { createColors } from "picocolors";
import type { Colors } from "picocolors/types";
import type { Installation } from "../host/installation";
import { Cache } from "../pool/cache";
import { defaultCacheDirectory } from "../pool/defaults";
import { EMBEDDED } from "../pool/messages";
import { Verifier } from "../pool/verifier";
import { type FilesCommand, UsageError, type VerifyCommand } from "./arguments";
import { jsonReporter } from "./json";
import { Progress } from "./progress";
import type { Reporter } from "./reporter";
import { sarifReporter } from "./sarif";
import { textReporter } from "./text";
import { type FileOptions, type FileReport, verifyFile } from "./verify-file";

/** Returns the exit status. */
export async function verifyCommand(command: VerifyCommand, installation: Installation): Promise<number> {
  const { optionsFor, progress } = await startSession(command, installation);
  const reporter = reporterFor(command, installation, process.stdout);
  let status = 0;
  for (const name of command.together ? command.files.slice(0, 1) : command.files) {
    const report = await verifyFile(name, { ...optionsFor(name), together: command.together ? command.files : [] });
    progress?.clear();
    await print(reporter.file(report));
    status = Math.max(status, statusOf(report));
  }
  await print(reporter.end());
  return status;
}

/** Starts the workers, which last until the process exits. `ownCache` serves if the command is to use no earlier results. */
export async function startSession(command: FilesCommand, installation: Installation, ownCache?: Cache) {
  const cache = command.cache ? new Cache(defaultCacheDirectory(process.env)) : ownCache;
  const verifier = new Verifier({ installation, solver: command.solver, cache, sharesWorkers: true });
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
    explain: command.explain ? (command.format === "text" ? "whole" : "confirmation") : undefined,
    onProgress: (run) => progress?.follow(name, run),
  });
  return { optionsFor, progress };
}

export function statusOf({ readable, verdict }: FileReport): number {
  return !readable ? 2 : verdict === "verified" ? 0 : 1;
}

/** Waits until the text is out, since a long analysis or the exit may follow. */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): Promise<void> {
  return new Promise((resolve) => stream.write(text, () => resolve()));
}

export function reporterFor({ format }: FilesCommand, { version }: Installation, stream: NodeJS.WriteStream): Reporter {
  if (format === "json") return jsonReporter;
  if (format === "sarif") return sarifReporter(version);
  return textReporter(colorsFor(stream));
}

export function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { FORCE_COLOR, NO_COLOR } = process.env;
  return createColors(FORCE_COLOR ? FORCE_COLOR !== "0" : !NO_COLOR && isTerminal(stream));
}

function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && process.env.TERM !== "dumb";
}
