// The command line's grammar.
import { parseArgs } from "node:util";
import { messageOf } from "../host/files";
import { defaultSolver, MEMBER_TIMEOUT_S, solverSeed } from "../pool/defaults";

export const HELP = `Krait proves programs correct against their contracts.

Usage:
  krait verify [OPTIONS] FILE...   Verify each FILE as a program of its own
  krait fix [OPTIONS] FILE...      Find the ghost code that each FILE lacks, and print it as a diff
  krait lsp --stdio                Run the language server

Options of verify and fix:
  --format text|json|sarif   How to print the results (default: text)
  --explain                  For each failure, print its path, its state and a counterexample
  --timeout SECONDS          Time limit for each file (default: none, but ${MEMBER_TIMEOUT_S} for each member)
  --no-cache                 Neither use nor store earlier results
  --solver embedded|PATH     The Z3 inside Krait (default), or a native one

Options of verify:
  --together                 Verify all the files as one program

Options of fix:
  --write                    Change the files, instead of printing a diff
  --contracts                Also add requires, ensures and invariant clauses for missing permissions

  -h, --help                 Print this help
  -V, --version              Print the version

Environment:
  KRAIT_SOLVER               The default of --solver, for the language server too
  KRAIT_SEED                 The solver's random seed (default: 0), to see if a proof holds by luck
  KRAIT_CACHE_DIR            Where results are cached
  NO_COLOR, FORCE_COLOR      Turn colour off or on

Exit status:
  0  everything is verified (for fix: once it is repaired)
  1  something failed, is invalid or is inconclusive
  2  wrong usage, or a file or the solver cannot be used
`;

const FORMATS = ["text", "json", "sarif"] as const;

/** What the commands that work on files have in common. */
export interface FilesCommand {
  readonly files: readonly string[];
  readonly format: (typeof FORMATS)[number];
  readonly timeoutMs?: number;
  readonly explain: boolean;
  readonly cache: boolean;
  readonly solver: string;
}

export type VerifyCommand = FilesCommand & { readonly kind: "verify"; readonly together: boolean };
export type FixCommand = FilesCommand & { readonly kind: "fix"; readonly write: boolean; readonly contracts: boolean };

export type Command =
  VerifyCommand | FixCommand | { readonly kind: "lsp" } | { readonly kind: "help" } | { readonly kind: "version" };

export class UsageError extends Error {}

const OPTIONS = {
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "V" },
  format: { type: "string" },
  explain: { type: "boolean" },
  timeout: { type: "string" },
  "no-cache": { type: "boolean" },
  solver: { type: "string" },
  together: { type: "boolean" },
  write: { type: "boolean" },
  contracts: { type: "boolean" },
  stdio: { type: "boolean" },
  // Language clients add this one, and the protocol's library reads it.
  clientProcessId: { type: "string" },
} as const;

const SHARED = ["format", "explain", "timeout", "no-cache", "solver"];
const OPTIONS_OF = { verify: [...SHARED, "together"], fix: [...SHARED, "write", "contracts"], lsp: ["stdio", "clientProcessId"] };

export function parseCommand(args: readonly string[], environment: NodeJS.ProcessEnv): Command {
  const { values, positionals } = parse(args);
  const [name, files] = [positionals.at(0), positionals.slice(1)];
  if (values.help || name === "help") return { kind: "help" };
  if (values.version) return { kind: "version" };
  if (solverSeed(environment) === undefined)
    throw new UsageError(`KRAIT_SEED needs a whole number of up to nine digits, not "${environment.KRAIT_SEED ?? ""}".`);
  if (name === undefined) throw new UsageError("Name a command, as in: krait verify FILE");
  if (name !== "verify" && name !== "fix" && name !== "lsp")
    throw new UsageError(`Unknown command ${name}. The commands are verify, fix and lsp.`);
  const stray = Object.keys(values).find((option) => !OPTIONS_OF[name].includes(option));
  if (stray) throw new UsageError(`The command ${name} has no option --${stray}.`);
  if (name === "lsp") {
    if (!values.stdio || files.length > 0) throw new UsageError("Start the language server with: krait lsp --stdio");
    return { kind: "lsp" };
  }
  if (files.length === 0) throw new UsageError(`Name at least one file to ${name}.`);
  const format = FORMATS.find((each) => each === (values.format ?? "text"));
  if (!format) throw new UsageError(`Unknown format ${values.format ?? ""}. The formats are text, json and sarif.`);
  if (values.solver === "") throw new UsageError("--solver needs the word embedded, or the path of a native Z3.");
  const timeoutMs = values.timeout === undefined ? undefined : milliseconds(values.timeout);
  const shared = {
    files,
    format,
    timeoutMs,
    explain: values.explain ?? false,
    cache: !values["no-cache"],
    solver: values.solver ?? defaultSolver(environment),
  };
  if (name === "verify") return { kind: name, ...shared, together: values.together ?? false };
  return { kind: name, ...shared, write: values.write ?? false, contracts: values.contracts ?? false };
}

function parse(args: readonly string[]) {
  try {
    return parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true });
  } catch (error) {
    // Node goes on to advise on arguments that start with a dash, which is rarely the mistake.
    throw new UsageError(`${messageOf(error).split(/\.\s/)[0]}.`);
  }
}

function milliseconds(seconds: string): number {
  const value = Number(seconds);
  if (!(value > 0 && Number.isFinite(value)))
    throw new UsageError(`--timeout needs a positive number of seconds, not "${seconds}".`);
  return value * 1000;
}
