// The project that a source file belongs to. All is read through the host, so whoever watches a program's inputs follows it too.
import { existsSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { minimatch } from "minimatch";
import type { Assumption } from "../core/assumptions";
import type { Diagnostic } from "../core/diagnostics";
import { type Host, type Language, NO_COMPILER_OPTIONS, type SourceDocument } from "../frontend/language";
import { languageOf } from "../languages";
import { emptyAnalysis } from "./analysis";
import { compilationOf } from "./compilation";
import { listingOf, readInput } from "./directories";
import { problemOf, readOriginal } from "./files";
import { canonical, partnersIn, samePath } from "./paths";
import { additionOf, type Entry, isPattern, parseProject, type Project, PROJECT_FILE, projectError } from "./project-file";
import { addToSource } from "./rewriting";

type Read = Host["read"];

/** From the nearest `krait.json` in the file's directory or above it. */
export function projectOf(source: string, read: Read): Project | undefined {
  const directory = dirname(source);
  if (!isAbsolute(source) || directory === source) return undefined;
  const file = join(directory, PROJECT_FILE);
  const found = read(file);
  if ("text" in found) return parseProject(file, found.text);
  if (!existsSync(file)) return projectOf(directory, read);
  const error = projectError({ file, start: 0, end: 0 }, `Cannot read this file: ${found.problem}.`);
  return { file, text: "", groups: [], assume: [], include: [], define: [], errors: [error] };
}

/** The host with the project's groups, for each file that has no group from the host itself, and with all options for C. */
export function withProject(host: Host): Required<Pick<Host, "together">> & Host {
  const together = (file: string) => {
    const given = host.together?.(file) ?? [];
    const project = given.length === 0 ? projectOf(file, (path) => host.read(path)) : undefined;
    return project?.errors.length === 0 ? partnersOf(file, project, (path) => host.read(path)) : given;
  };
  const compilerOptions = (file: string) => {
    const found = compilationIn(host, file);
    return "error" in found ? NO_COMPILER_OPTIONS : found;
  };
  return { ...host, together, compilerOptions };
}

function compilationIn(host: Host, file: string) {
  const read: Read = (path) => host.read(path);
  return compilationOf(file, projectOf(file, read), read, host.compilerOptions?.(file));
}

/** Of the file's project, and of how each unit of its program is compiled. A partner may have a project of its own. */
function faultsOf(language: Language, file: string, host: Host): { error: Diagnostic; text: string }[] {
  const read: Read = (path) => host.read(path);
  const units = language.headers ? new Set([file, ...withProject(host).together(file)]) : [file];
  for (const unit of units) {
    const project = projectOf(unit, read);
    const errors = !project || project.errors.length > 0 ? project?.errors : missingFiles(unit, project, read);
    if (project && errors?.length) return errors.map((error) => ({ error, text: project.text }));
    const compilation = language.headers && compilationIn(host, unit);
    if (compilation && "error" in compilation) return [compilation];
  }
  return [];
}

/** The file's program, with the groups and assumptions that are in force at each analysis. `given` adds to the project's. */
export async function openInProject(
  language: Language,
  file: string,
  host: Host,
  given: () => readonly Assumption[] | undefined,
): Promise<SourceDocument> {
  const assume = () => [...new Set([...(given() ?? []), ...(projectOf(file, (path) => host.read(path))?.assume ?? [])])];
  const document = await language.open(file, { ...withProject(host), assume });
  return {
    ir: document.ir,
    analyze(text) {
      const faults = faultsOf(language, file, host);
      const sources = new Map([[file, text], ...faults.map((each) => [each.error.span.file, each.text] as const)]);
      if (faults.length > 0) return { ...emptyAnalysis(file, text), diagnostics: faults.map(({ error }) => error), sources };
      return { ...document.analyze(text), assume: assume() };
    },
    dispose: () => document.dispose(),
  };
}

/** The project's file, or else the one to be made for these two. */
export function projectFileFor(file: string, other: string): string {
  let directory = dirname(file);
  while (relative(directory, other).startsWith(`..${sep}`)) directory = dirname(directory);
  return projectOf(file, readInput)?.file ?? join(directory, PROJECT_FILE);
}

/** Makes `other` part of the file's program. Returns a problem, which completes "Cannot write FILE: ...", or else nothing. */
export function addToGroup(file: string, other: string): string | undefined {
  const path = projectFileFor(file, other);
  const names = [file, other].map((each) => nameIn(path, each));
  if (!existsSync(path)) {
    try {
      writeFileSync(path, `{\n  "together": [[${names.map((each) => JSON.stringify(each)).join(", ")}]]\n}\n`, { flag: "wx" });
      return undefined;
    } catch (error) {
      return problemOf(error);
    }
  }
  const original = readOriginal(path);
  if ("problem" in original) return original.problem;
  const project = parseProject(path, original.text);
  if (project.errors.length > 0) return "it has an error";
  const group = groupsWith(file, project).at(0);
  return addToSource(path, original, [additionOf(original.text, group ? names.slice(1) : names, group)]);
}

function partnersOf(file: string, project: Project, read: Read): string[] {
  const filesOf = (group: readonly Entry[]) => [
    ...group.flatMap((entry) => (isPattern(entry) ? [] : pathOf(entry, project))),
    ...search(dirname(project.file), group, project, read).filter((each) => languageOf(each) === languageOf(file)),
    file,
  ];
  return partnersIn(groupsWith(file, project).map(filesOf), file);
}

function groupsWith(file: string, project: Project): (readonly Entry[])[] {
  const isNamed = (entry: Entry) => !isPattern(entry) && samePath(pathOf(entry, project), file);
  return project.groups.filter((group) => group.some(isNamed) || matches(group, nameIn(project.file, file)));
}

function missingFiles(file: string, project: Project, read: Read): Diagnostic[] {
  return groupsWith(file, project)
    .flat()
    .flatMap((entry) => {
      const path = pathOf(entry, project);
      const found = isPattern(entry) || samePath(path, file) ? undefined : read(path);
      return found && "problem" in found ? projectError(entry.span, `Cannot read "${entry.text}": ${found.problem}.`) : [];
    });
}

/** The files under the directory that the group's patterns match. It enters only directories in which some may lie. */
function search(directory: string, group: readonly Entry[], project: Project, read: Read): string[] {
  const listing = group.some(isPattern) ? read(listingOf(directory)) : undefined;
  const names = listing && "text" in listing ? listing.text.split("\0").filter((name) => name !== "") : [];
  return names.flatMap((name) => {
    const [path, isDirectory] = [resolve(directory, name), name.endsWith("/")];
    if (!matches(group, nameIn(project.file, path), isDirectory)) return [];
    return isDirectory ? search(path, group, project, read) : path;
  });
}

/** With `partial`, whether a path that starts with the name may match. */
function matches(group: readonly Entry[], name: string, partial = false): boolean {
  const patterns = group.filter(isPattern).map(({ text }) => text.replace(/^(!?)\.\//, "$1"));
  const options = { nocomment: true, nocase: process.platform === "win32" };
  return (
    patterns.some((each) => !each.startsWith("!") && minimatch(name, each, { ...options, partial })) &&
    (partial || patterns.every((each) => !each.startsWith("!") || minimatch(name, each, options)))
  );
}

const pathOf = ({ text }: Entry, project: Project): string => canonical(resolve(dirname(project.file), text));

const nameIn = (projectFile: string, file: string): string => relative(dirname(projectFile), file).replaceAll(sep, "/");
