// `krait verify`.
import { createColors } from "picocolors";
import type { Installation } from "../host/installation";
import { Cache } from "../pool/cache";
import { defaultCacheDirectory } from "../pool/defaults";
import { EMBEDDED } from "../pool/messages";
import { Verifier } from "../pool/verifier";
import { UsageError, type VerifyCommand } from "./arguments";
import { jsonReporter } from "./json";
import { Progress } from "./progress";
import type { Reporter } from "./reporter";
import { sarifReporter } from "./sarif";
import { textReporter } from "./text";
import { verifyFile } from "./verify-file";

/** Returns the exit status. */
export async function verifyCommand(command: VerifyCommand, installation: Installation): Promise<number> {
  const cache = command.cache ? new Cache(defaultCacheDirectory(process.env)) : undefined;
  const verifier = new Verifier({ installation, solver: command.solver, cache });
  const progress = command.format === "text" && isTerminal(process.stderr) ? new Progress(process.stderr) : undefined;
  process.once("exit", () => {
    progress?.clear();
    void verifier.dispose();
  });
  const problem = command.solver === EMBEDDED ? undefined : await verifier.solverProblem();
  if (problem) throw new UsageError(problem);

  const reporter = reporterFor(command, installation);
  let status = 0;
  for (const name of command.files) {
    const report = await verifyFile(name, {
      root: installation.root,
      verifier,
      timeoutMs: command.timeoutMs,
      explain: command.explain ? (command.format === "text" ? "whole" : "confirmation") : undefined,
      onProgress: (run) => progress?.follow(name, run),
    });
    progress?.clear();
    await print(reporter.file(report));
    status = Math.max(status, !report.readable ? 2 : report.verdict === "verified" ? 0 : 1);
  }
  await print(reporter.end());
  return status;
}

/** Waits until the text is out, since a long analysis or the exit may follow. */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): Promise<void> {
  return new Promise((resolve) => stream.write(text, () => resolve()));
}

function reporterFor({ format }: VerifyCommand, { version }: Installation): Reporter {
  if (format === "json") return jsonReporter;
  if (format === "sarif") return sarifReporter(version);
  const { FORCE_COLOR, NO_COLOR } = process.env;
  return textReporter(createColors(FORCE_COLOR ? FORCE_COLOR !== "0" : !NO_COLOR && isTerminal(process.stdout)));
}

function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && process.env.TERM !== "dumb";
}
