// How a C file is compiled: by `compile_commands.json`, by the project, and by Krait's own command line.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import * as v from "valibot";
import type { Diagnostic } from "../core/diagnostics";
import { type CompilerOptions, type Host, NO_COMPILER_OPTIONS } from "../frontend/language";
import { optionsOfCommand, splitCommand } from "./compiler-flags";
import { messageOf } from "./files";
import { canonical, samePath } from "./paths";
import { type Project, PROJECT_FILE, projectError } from "./project-file";

const DATABASE_FILE = "compile_commands.json";
const WITHOUT = `To verify without this file, write "compileCommands": false in ${PROJECT_FILE}.`;
/** gcc ignores a request for these, and Krait's headers stand for theirs. */
const SYSTEM_PATHS = /^\/usr\/include(\/x86_64-linux-gnu)?$/;

const Place = { directory: v.string(), file: v.string() };
const Database = v.array(
  v.union([v.object({ ...Place, arguments: v.array(v.string()) }), v.object({ ...Place, command: v.string() })]),
);
type Entries = v.InferOutput<typeof Database>;

/** What is wrong, with the text of the file in which it lies. */
export interface Fault {
  readonly error: Diagnostic;
  readonly text: string;
}

/** The paths that are `given` are searched first, and those macros are defined last. */
export function compilationOf(
  file: string,
  project: Project | undefined,
  read: Host["read"],
  given = NO_COMPILER_OPTIONS,
): CompilerOptions | Fault {
  const recorded = recordedFor(file, project, read);
  if ("error" in recorded) return recorded;
  const own = project?.include.map((each) => canonical(resolve(dirname(project.file), each))) ?? [];
  return {
    ...recorded,
    includePaths: [...given.includePaths, ...own, ...recorded.includePaths].filter((each) => !SYSTEM_PATHS.test(each)),
    macros: [...recorded.macros, ...(project?.define ?? []), ...given.macros],
  };
}

function recordedFor(file: string, project: Project | undefined, read: Host["read"]): CompilerOptions | Fault {
  const named = project?.compileCommands;
  if (named === false || !isAbsolute(file)) return NO_COMPILER_OPTIONS;
  const database = named ? canonical(resolve(dirname(named.span.file), named.text)) : nearestDatabase(dirname(file), read);
  if (!database) return NO_COMPILER_OPTIONS;
  const source = read(database);
  const text = "text" in source ? source.text : "";
  const fault = (message: string, start = 0, length = 0): Fault => ({
    error: projectError({ file: database, start, end: start + length }, `${message} ${WITHOUT}`),
    text,
  });
  if ("problem" in source) {
    if (!named) return fault(`Cannot read this file: ${source.problem}.`);
    return { error: projectError(named.span, `Cannot read "${named.text}": ${source.problem}.`), text: project.text };
  }
  const entries = entriesIn(text);
  if (typeof entries === "string") return fault(entries);
  const directoryOf = ({ directory }: Entries[number]) => resolve(dirname(database), directory);
  const entry = entries.find((each) => isSameFile(resolve(directoryOf(each), each.file), file));
  if (!entry) return NO_COMPILER_OPTIONS;
  const options = optionsOfCommand("arguments" in entry ? entry.arguments : splitCommand(entry.command), directoryOf(entry));
  if (!("refused" in options)) return options;
  const { refused } = options;
  const message = `${basename(file)} is compiled with \`${refused}\`, which Krait cannot follow: it reads C as gcc does by default on 64-bit Linux.`;
  const [word] = refused.split(" ");
  const start = text.indexOf(word, text.lastIndexOf("{", text.indexOf(JSON.stringify(entry.file))));
  return start < 0 ? fault(message) : fault(message, start, word.length);
}

function nearestDatabase(directory: string, read: Host["read"]): string | undefined {
  const file = join(directory, DATABASE_FILE);
  if ("text" in read(file) || existsSync(file)) return file;
  return dirname(directory) === directory ? undefined : nearestDatabase(dirname(directory), read);
}

/** A build may know the file through a symbolic link. */
function isSameFile(a: string, b: string): boolean {
  if (!samePath(basename(a), basename(b))) return false;
  const real = (path: string) => canonical(existsSync(path) ? realpathSync(path) : path);
  return samePath(real(a), real(b));
}

/** A database can have megabytes, and is asked at each keystroke. */
let last: { readonly text: string; readonly entries: Entries | string } | undefined;

/** Or else what is wrong with the text. */
function entriesIn(text: string): Entries | string {
  if (last?.text !== text) last = { text, entries: parseDatabase(text) };
  return last.entries;
}

function parseDatabase(text: string): Entries | string {
  try {
    const parsed = v.safeParse(Database, JSON.parse(text));
    return parsed.success
      ? parsed.output
      : 'This must be a list of objects, each with "directory", "file", and "command" or "arguments".';
  } catch (error) {
    return `This is not valid JSON: ${messageOf(error)}.`;
  }
}
