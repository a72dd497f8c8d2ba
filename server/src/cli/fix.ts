// `krait fix`.
import type { Installation } from "../host/installation";
import { harmless } from "../ide/harmless";
import { Cache } from "../service/cache";
import type { Search } from "../service/repair-all";
import type { FixCommand } from "./arguments";
import { fixFile, type FixReport } from "./fix-file";
import { select } from "./selection";
import { colorsFor, print, reporterFor, startSession, statusOf } from "./verify";

/** Returns the exit status. */
export async function fixCommand(command: FixCommand, installation: Installation): Promise<number> {
  const { write, contracts, partial, format } = command;
  const ownCache = new Cache();
  const { optionsFor, progress } = await startSession(command, installation, { ownCache });
  // Where there may be a diff, it is all that goes to standard output, which `patch` can then read.
  const stream = format === "text" && !write ? process.stderr : process.stdout;
  const reporter = reporterFor(command, installation, stream);
  let status = 0;
  for (const name of select(command.files).files) {
    ownCache.clear();
    const fixed = await fixFile(name, { ...optionsFor(name), write, contracts, partial });
    const { report, diff, written, problem } = fixed;
    progress?.clear();
    if (format === "text") {
      if (diff && !written) await print(process.stdout.isTTY ? forTerminal(diff) : diff);
      for (const remark of remarks(fixed, command)) await print(`${harmless(`${name}: ${remark}`)}\n`, stream);
    }
    if (problem) await print(`krait: ${harmless(`Cannot write ${name}: ${problem}.`)}\n`, process.stderr);
    await print(reporter.file({ ...report, repair: diff === undefined ? undefined : { diff, written } }), stream);
    status = Math.max(status, problem ? 2 : statusOf(report));
  }
  await print(reporter.end(), stream);
  return status;
}

function forTerminal(diff: string): string {
  const colors = colorsFor(process.stdout);
  const shown = (line: string) => line.split("\t").map(harmless).join("\t");
  const paint = (line: string) => (line.startsWith("+") ? colors.green(line) : line.startsWith("-") ? colors.red(line) : line);
  return diff.split(/\r?\n/).map(shown).map(paint).join("\n");
}

function remarks(
  { report, searches, unrepaired = [], diff, written }: FixReport,
  { write, contracts, partial }: FixCommand,
): string[] {
  const names = (which: (search: Search) => boolean) => [...new Set(searches.filter(which).map(({ member }) => member))];
  const failing = new Set(report.members.flatMap(({ state, outline }) => (state === "failed" ? [outline.name] : [])));
  const last = new Map(searches.map((search) => [search.member, search]));
  const changed = [...new Set(searches.flatMap(({ fix }) => fix?.repair.changedContracts ?? []))];
  const hopeless = names(({ member }) => failing.has(member) && !last.get(member)?.excuse);
  const isPreventable = report.members.some(({ diagnostics }) => diagnostics.some((each) => each.isPreventable));
  const hint = isPreventable
    ? " To write preconditions, try --contracts."
    : " If permission clauses are missing, try --contracts.";
  const repaired = names(({ fix }) => fix !== undefined).join(", ");
  return [
    diff &&
      repaired &&
      (written ? `Repaired ${repaired}.` : `The diff repairs ${repaired}.${write ? "" : " Apply it with --write."}`),
    changed.length > 0 && `This changes the contract of ${changed.join(", ")}.`,
    hopeless.length > 0 && `No fix was found for ${hopeless.join(", ")}.${contracts ? "" : hint}`,
    ...unrepaired.map(({ member, proof }) => {
      if (!proof) return undefined;
      if (partial) return written ? `Added the proof so far to ${member}.` : `The diff has the proof so far of ${member}.`;
      const phrases = [...new Set(proof.phrases)].map((each) => `\`${each}\``);
      return `The proof so far of ${member}, which --partial adds, is not enough: ${phrases.join(", ")}.`;
    }),
    ...[...last.values()].map(({ member, excuse }) => excuse && `The search for a fix for ${member} did not finish. ${excuse}`),
    report.verdict === "invalid" && report.readable && "Only a program with no static errors can be repaired.",
    !diff && report.readable && (report.verdict === "verified" ? "There is nothing to fix." : "Nothing was changed."),
  ].filter((remark): remark is string => typeof remark === "string");
}
