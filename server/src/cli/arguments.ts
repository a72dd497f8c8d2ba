// The command line's grammar.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Assumption, ASSUMPTIONS, isAssumption } from "../core/assumptions";
import { type CompilerOptions, NO_COMPILER_OPTIONS } from "../frontend/language";
import { DEFINITION_FORM, macroFrom } from "../host/compiler-flags";
import { messageOf } from "../host/files";
import { canonical } from "../host/paths";
import { defaultSolver, MEMBER_TIMEOUT_S, solverSeed } from "../service/defaults";
import type { Shard } from "./selection";

const DEFAULT_BOUND = 4;
const MOST = { bound: 1000, jobs: 64, shards: 100_000 };

export const HELP = `Krait proves programs correct against their contracts.

Usage:
  krait verify [OPTIONS] PATH...       Verify each file, or each one under a directory, as a program of its own
  krait fix [OPTIONS] PATH...          Find the ghost code that each file lacks, and print it as a diff
  krait compare [OPTIONS] FILE A B     Check that the functions or methods A and B give the same results
  krait lsp --stdio                    Run the language server

Options of verify, fix and compare:
  --format text|json|sarif|html   How to print the results (default: text); compare has text and json
  --timeout SECONDS               Time limit for each file (default: none, but ${MEMBER_TIMEOUT_S} for each member)
  --no-cache                      Neither use nor store earlier results
  --solver embedded|PATH          The Z3 inside Krait (default), or a native one
  -I, --include-dir DIRECTORY     Look for C's headers there; may be given several times
  -D, --define NAME[=VALUE]       Define a macro of C; may be given several times
  --assume NAME,...               Take these on trust; a result that leans on one says so
${Object.entries(ASSUMPTIONS)
  .map(([name, meaning]) => `      ${name.padEnd(28)}${meaning}`)
  .join("\n")}

Options of verify and fix:
  --explain                       For each failure, print its path, its state and a counterexample
  --jobs N                        How many members to verify at once (default: one for each core, up to 4)

Options of verify:
  --member NAME                   Verify only this member; may be given several times
  --shard I/N                     Verify only the I-th of N parts of the files, counting from 1
  --watch                         Verify again whenever a file or one of its imports changes
  --together                      Verify all the files as one program
  --dump ir|core|smt              Print the typed tree, the core program or the solver's queries, instead of the results
  --after PASS                    With --dump ir: the tree after this pass

Options of fix:
  --write                         Change the files, instead of printing a diff
  --contracts                     Also add requires, ensures and invariant clauses for missing permissions
  --partial                       Also add the proof so far to members that still fail

Options of compare:
  --bound N                       With no proof, cover up to N iterations and recursive calls (default: ${DEFAULT_BOUND})

  -h, --help                      Print this help
  -V, --version                   Print the version

Environment:
  KRAIT_SOLVER                    The default of --solver, for the language server too
  KRAIT_SEED                      The solver's random seed (default: 0), to see if a proof holds by luck
  KRAIT_CACHE_DIR                 Where results are cached
  NO_COLOR, FORCE_COLOR           Turn colour off or on

Exit status:
  0  everything is verified (for fix: once it is repaired; for compare: proved equal)
  1  something failed, differs, is invalid or is inconclusive
  2  wrong usage, or a file or the solver cannot be used
  3  compare found no difference up to the bound, and no proof
`;

const FORMATS = ["text", "json", "sarif", "html"] as const;
const STAGES = ["ir", "core", "smt"] as const;

/** What the commands that work on files have in common. */
export interface FilesCommand {
  readonly files: readonly string[];
  readonly format: (typeof FORMATS)[number];
  readonly timeoutMs?: number;
  readonly explain: boolean;
  readonly cache: boolean;
  readonly solver: string;
  readonly assume: readonly Assumption[];
  readonly compiler: CompilerOptions;
  readonly jobs?: number;
}

export type VerifyCommand = FilesCommand & {
  readonly kind: "verify";
  readonly together: boolean;
  readonly watch: boolean;
  readonly members?: readonly string[];
  readonly shard?: Shard;
};
export type DumpCommand = FilesCommand & {
  readonly kind: "dump";
  readonly stage: (typeof STAGES)[number];
  readonly after?: string;
  readonly together: boolean;
  readonly members?: readonly string[];
};
export type CompareCommand = FilesCommand & {
  readonly kind: "compare";
  readonly members: readonly string[];
  readonly bound: number;
};
export type FixCommand = FilesCommand & {
  readonly kind: "fix";
  readonly write: boolean;
  readonly contracts: boolean;
  readonly partial: boolean;
};

export type Command =
  | VerifyCommand
  | DumpCommand
  | FixCommand
  | CompareCommand
  | { readonly kind: "lsp" }
  | { readonly kind: "help" }
  | { readonly kind: "version" };

export class UsageError extends Error {}

const OPTIONS = {
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "V" },
  format: { type: "string" },
  explain: { type: "boolean" },
  timeout: { type: "string" },
  "no-cache": { type: "boolean" },
  solver: { type: "string" },
  assume: { type: "string", multiple: true },
  "include-dir": { type: "string", short: "I", multiple: true },
  define: { type: "string", short: "D", multiple: true },
  together: { type: "boolean" },
  member: { type: "string", multiple: true },
  shard: { type: "string" },
  jobs: { type: "string" },
  watch: { type: "boolean" },
  dump: { type: "string" },
  after: { type: "string" },
  bound: { type: "string" },
  write: { type: "boolean" },
  contracts: { type: "boolean" },
  partial: { type: "boolean" },
  stdio: { type: "boolean" },
  // Language clients add this one, and the protocol's library reads it.
  clientProcessId: { type: "string" },
} as const;

const SHARED = ["format", "timeout", "no-cache", "solver", "assume", "include-dir", "define"];
const OPTIONS_OF = {
  verify: [...SHARED, "explain", "jobs", "together", "member", "shard", "watch", "dump", "after"],
  fix: [...SHARED, "explain", "jobs", "write", "contracts", "partial"],
  compare: [...SHARED, "bound"],
  lsp: ["stdio", "clientProcessId"],
};

export function parseCommand(args: readonly string[], environment: NodeJS.ProcessEnv): Command {
  const { values, positionals } = parse(args);
  const [name, files] = [positionals.at(0), positionals.slice(1)];
  if (values.help || name === "help") return { kind: "help" };
  if (values.version) return { kind: "version" };
  if (solverSeed(environment) === undefined)
    throw new UsageError(`KRAIT_SEED needs a whole number of up to nine digits, not "${environment.KRAIT_SEED ?? ""}".`);
  if (name === undefined) throw new UsageError("Name a command, as in: krait verify FILE");
  if (name !== "verify" && name !== "fix" && name !== "compare" && name !== "lsp")
    throw new UsageError(`Unknown command ${name}. The commands are verify, fix, compare and lsp.`);
  const stray = Object.keys(values).find((option) => !OPTIONS_OF[name].includes(option));
  if (stray) throw new UsageError(`The command ${name} has no option --${stray}.`);
  if (name === "lsp") {
    if (!values.stdio || files.length > 0) throw new UsageError("Start the language server with: krait lsp --stdio");
    return { kind: "lsp" };
  }
  if (name === "compare" && files.length !== 3)
    throw new UsageError("Name a file and two of its members, as in: krait compare FILE A B");
  if (files.length === 0) throw new UsageError(`Name at least one file to ${name}.`);
  const format = FORMATS.find((each) => each === (values.format ?? "text"));
  if (!format) throw new UsageError(`Unknown format ${values.format ?? ""}. The formats are text, json, sarif and html.`);
  if ((format === "sarif" || format === "html") && (name === "compare" || values.watch))
    throw new UsageError(`${values.watch ? "--watch" : "compare"} has only the formats text and json.`);
  if (values.together && values.shard !== undefined)
    throw new UsageError("--together makes one program, which --shard cannot divide.");
  if (values.solver === "") throw new UsageError("--solver needs the word embedded, or the path of a native Z3.");
  const timeoutMs = values.timeout === undefined ? undefined : milliseconds(values.timeout);
  const shared = {
    files,
    format,
    timeoutMs,
    explain: values.explain ?? false,
    cache: !values["no-cache"],
    solver: values.solver ?? defaultSolver(environment),
    assume: assumptionsFrom(values.assume ?? []),
    compiler: compilerOptionsFrom(values["include-dir"] ?? [], values.define ?? []),
    jobs: values.jobs === undefined ? undefined : whole("--jobs", values.jobs, MOST.jobs),
  };
  if (name === "compare") {
    const bound = values.bound === undefined ? DEFAULT_BOUND : whole("--bound", values.bound, MOST.bound);
    return { kind: name, ...shared, files: files.slice(0, 1), members: files.slice(1), bound };
  }
  if (name === "verify") {
    const { together = false, watch = false, member: members, dump, after } = values;
    if (after !== undefined && dump !== "ir") throw new UsageError("--after names a pass of the IR, so it needs --dump ir.");
    if (dump !== undefined)
      return { kind: "dump", ...shared, stage: stageFrom(dump, Object.keys(values)), after, together, members };
    return {
      kind: name,
      ...shared,
      together,
      watch,
      members,
      shard: values.shard === undefined ? undefined : shardFrom(values.shard),
    };
  }
  return {
    kind: name,
    ...shared,
    write: values.write ?? false,
    contracts: values.contracts ?? false,
    partial: values.partial ?? false,
  };
}

function parse(args: readonly string[]) {
  try {
    return parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true });
  } catch (error) {
    // Node goes on to advise on arguments that start with a dash, which is rarely the mistake.
    throw new UsageError(`${messageOf(error).split(/\.\s/)[0]}.`);
  }
}

/** `given` are the names of all the options. */
function stageFrom(text: string, given: readonly string[]): DumpCommand["stage"] {
  const stage = STAGES.find((each) => each === text);
  if (!stage) throw new UsageError(`Unknown stage ${text}. --dump takes ir, core or smt.`);
  const stray = given.find((option) =>
    ["format", "explain", "shard", "watch", ...(stage === "smt" ? [] : ["member"])].includes(option),
  );
  if (stray) throw new UsageError(`--dump ${stage} does not go with --${stray}.`);
  return stage;
}

function assumptionsFrom(lists: readonly string[]): Assumption[] {
  return lists
    .flatMap((list) => list.split(","))
    .map((written) => {
      const name = written.trim();
      if (isAssumption(name)) return name;
      throw new UsageError(`Unknown assumption "${name}". --assume takes: ${Object.keys(ASSUMPTIONS).join(", ")}.`);
    });
}

function compilerOptionsFrom(directories: readonly string[], definitions: readonly string[]): CompilerOptions {
  if (directories.includes("")) throw new UsageError("-I needs a directory.");
  const macros = definitions.map((text) => {
    const macro = macroFrom(text);
    if (macro) return macro;
    throw new UsageError(`-D needs ${DEFINITION_FORM}, not "${text}".`);
  });
  return { ...NO_COMPILER_OPTIONS, includePaths: directories.map((each) => canonical(resolve(each))), macros };
}

function milliseconds(seconds: string): number {
  const value = Number(seconds);
  if (!(value > 0 && Number.isFinite(value)))
    throw new UsageError(`--timeout needs a positive number of seconds, not "${seconds}".`);
  return value * 1000;
}

function whole(option: string, text: string, most: number): number {
  const value = /^\d+$/.test(text) ? Number(text) : 0;
  if (value < 1 || value > most) throw new UsageError(`${option} needs a whole number from 1 to ${most}, not "${text}".`);
  return value;
}

function shardFrom(text: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split("/").map(Number) : [];
  if (index < 1 || index > count || count > MOST.shards)
    throw new UsageError(`--shard needs I/N with I from 1 to N, such as 2/4, not "${text}".`);
  return { index, count };
}
