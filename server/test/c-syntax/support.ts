// Reads C from texts that are given, and runs gcc as an oracle.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import fc from "fast-check";
import type { Diagnostic } from "../../src/core/diagnostics";
import { type CompilerOptions, type Host, NO_COMPILER_OPTIONS } from "../../src/frontend/language";
import { readSource } from "../../src/host/files";
import { type ParsedProgram, ProgramReader } from "../../src/languages/c/syntax";
import { Files } from "../../src/languages/c/syntax/files";
import { Preprocessor } from "../../src/languages/c/syntax/preprocess";
import { StandardMacros } from "../../src/languages/c/syntax/standard-macros";
import type { Token } from "../../src/languages/c/syntax/tokens";
import { Dice } from "../soundness/dice";
import { ROOT, SEED } from "../support/setup";

export const pathOf = (name: string): string => resolve("/project", name);
export const MAIN = pathOf("main.c");

export function hostOf(headers: Readonly<Record<string, string>> = {}, options: Partial<CompilerOptions> = {}): Host {
  const texts = new Map(Object.entries(headers).map(([name, text]) => [pathOf(name), { text }]));
  return {
    root: ROOT,
    read: (path) => texts.get(path) ?? readSource(path),
    compilerOptions: () => ({ ...NO_COMPILER_OPTIONS, ...options }),
  };
}

export const parse = (text: string, host = hostOf()): ParsedProgram => new ProgramReader(MAIN, host).read(text);

/** Those of single functions too. */
export function problemsOf({ diagnostics, units }: ParsedProgram): Diagnostic[] {
  const own = units[0].declarations.flatMap((each) => [
    ...("contractProblem" in each && each.contractProblem ? [each.contractProblem] : []),
    ...("problem" in each && each.problem ? [each.problem] : []),
  ]);
  return [...diagnostics, ...own];
}

const standard = new StandardMacros(hostOf());

export function preprocess(text: string, host = hostOf()): readonly Token[] {
  const files = new Files(host, standard, new Map());
  return new Preprocessor(files, host.compilerOptions?.(MAIN) ?? NO_COMPILER_OPTIONS).run(files.add(MAIN, text)).tokens;
}

export function gcc(args: readonly string[], input: string) {
  return spawnSync("gcc", [...args, "-w", "-xc", "-"], { input, encoding: "utf8", timeout: 60_000, maxBuffer: 2 ** 26 });
}

const version = spawnSync("gcc", ["--version"], { encoding: "utf8" });

/** `it`, where gcc is installed. */
export const withGcc = !version.error && version.stdout.includes("Free Software") ? it : it.skip;

export const seededDice = (): Dice => new Dice(fc.sample(fc.noBias(fc.nat()), { seed: SEED, numRuns: 100_003 }));
