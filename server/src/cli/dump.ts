// `krait verify --dump`: prints one stage of the way from the text to the solver, in place of the results.
import { resolve } from "node:path";
import type { Language } from "../frontend/language";
import type { Installation } from "../host/installation";
import { canonical } from "../host/paths";
import { withProject } from "../host/project";
import { harmless } from "../ide/harmless";
import { MEMBER_TIMEOUT_S } from "../service/defaults";
import { type Inspector, jobOf, Unanswered } from "../service/inspector";
import { type DumpCommand, UsageError } from "./arguments";
import { coreText } from "./core-text";
import { isNamed, select, suggestion } from "./selection";
import { print, reporterFor, startSession, statusOf } from "./verify";
import { hostOf, type LoadedFile, loadFile, reportOn } from "./verify-file";

type Valid = LoadedFile & { readonly language: Language };

/** Returns the exit status. It says whether each file could be printed, and nothing of whether it verifies. */
export async function dumpCommand(command: DumpCommand, installation: Installation): Promise<number> {
  const { files } = select(command.files, undefined);
  const together = command.together ? files : [];
  const session = command.stage === "smt" ? await startSession(command, installation) : undefined;
  let status = 0;
  for (const name of command.together ? files.slice(0, 1) : files) {
    const loaded = await loadFile(name, {
      root: installation.root,
      together,
      assume: command.assume,
      compiler: command.compiler,
    });
    const { language } = loaded;
    if (!language) {
      const report = reportOn(loaded, [], 0);
      await print(reporterFor(command, installation, process.stderr).file(report), process.stderr);
      status = Math.max(status, statusOf(report));
    } else if (session) {
      const { inspector } = session.optionsFor(name).verifier;
      status = Math.max(status, await printQueries({ ...loaded, language }, command, inspector));
    } else {
      const text =
        command.stage === "core"
          ? coreText(loaded.analysis.program)
          : await irText({ ...loaded, language }, command, installation, together);
      await print(`${text}\n`);
    }
  }
  return status;
}

async function irText(
  { name, path, language, analysis }: Valid,
  { after, compiler }: DumpCommand,
  { root }: Installation,
  together: readonly string[],
) {
  const others = together.map((each) => canonical(resolve(each)));
  const document = await language.open(path, withProject({ ...hostOf({ root, compiler }), together: () => others }));
  try {
    const { ir } = document;
    if (!ir) throw new UsageError(`${name} is lowered straight to core, so it has no IR. Use --dump core.`);
    if (after !== undefined && !ir.passes.includes(after))
      throw new UsageError(`Unknown pass ${after}. The passes are ${ir.passes.join(", ")}.`);
    return ir.print(analysis.sources.get(path) ?? "", after);
  } finally {
    document.dispose();
  }
}

async function printQueries(
  { analysis, language }: Valid,
  { members, timeoutMs }: DumpCommand,
  inspector: Inspector,
): Promise<number> {
  const missing = members?.find((each) => !analysis.members.some((member) => isNamed(member, each)));
  if (missing !== undefined)
    throw new UsageError(
      `No member is named ${missing}.${suggestion(
        missing,
        analysis.members.map(({ name }) => name),
      )}`,
    );
  const job = jobOf(analysis, language.id);
  let status = 0;
  for (const { name } of analysis.members.filter((member) => members?.some((each) => isNamed(member, each)) ?? true)) {
    try {
      const queries = await inspector.ask(job, name, { kind: "queries" }, { limitMs: timeoutMs ?? MEMBER_TIMEOUT_S * 1000 });
      await print(`; ${harmless(name)}\n${queries}\n`);
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      await print(`krait: ${harmless(name)}: ${error.message}\n`, process.stderr);
      status = 1;
    }
  }
  return status;
}
