// Which files and members a command is about: directories, shards and names.
import { opendirSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import leven from "leven";
import type { MemberOutline } from "../frontend/language";
import { isDirectory, readInput, walk } from "../host/directories";
import { canonical } from "../host/paths";
import { withProject } from "../host/project";
import { languageOf } from "../languages";
import { sha256 } from "../service/fingerprint";

/** The index counts from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export interface Selection {
  /** In the order given, and within a directory by name. */
  readonly files: readonly string[];
  /** Those that were searched. */
  readonly directories: readonly string[];
  /** How many files all shards have together. */
  readonly total: number;
}

const MOST_EDITS = 3;

/** A directory that cannot be listed, or that was named and has no program, stays in the list, so that it is reported. */
export function select(names: readonly string[], shard?: Shard): Selection {
  const directories: string[] = [];
  const listed = new Set(names.map((each) => resolve(each)));
  const all = names.flatMap((name) => {
    const found = isDirectory(name) ? programsIn(name, directories) : [];
    if (found.length === 0) return [name];
    return found.filter((each) => each === name || (!listed.has(resolve(each)) && listed.add(resolve(each))));
  });
  return {
    files: shard ? all.filter((each) => shardOf(each, shard.count) === shard.index) : all,
    directories,
    total: all.length,
  };
}

/** Of the files that their project makes the same program, only the first. */
export function onePerProgram(names: readonly string[], root: string): string[] {
  const { together } = withProject({ root, read: readInput });
  const seen = new Set<string>();
  return names.filter((name) => {
    const file = canonical(resolve(name));
    const partners = languageOf(file) ? together(file) : [];
    const program = [file, ...partners].sort().join("\0");
    return partners.length === 0 || (!seen.has(program) && seen.add(program));
  });
}

function programsIn(directory: string, searched: string[]): string[] {
  // With the least character for the separator, a directory's entries stay together.
  const key = (path: string) => path.replaceAll(sep, "\0");
  const paths = walk(resolve(directory))
    .sync()
    .map((path) => (path === "." ? directory : join(directory, path.endsWith(sep) ? path.slice(0, -1) : path)))
    .sort((a, b) => (key(a) < key(b) ? -1 : 1));
  return paths.filter((path) => {
    if (!isDirectory(path)) return true;
    searched.push(path);
    return !canList(path);
  });
}

function canList(directory: string): boolean {
  try {
    opendirSync(directory).closeSync();
    return true;
  } catch {
    return false;
  }
}

/** It depends on the file's path from the working directory alone, so no other file's coming or going moves it. */
function shardOf(file: string, count: number): number {
  const path = relative(process.cwd(), file).split(sep).join("/").normalize("NFC");
  return (parseInt(sha256(path).slice(0, 12), 16) % count) + 1;
}

/** A member's full name, or that without its class, its modifier and its parameter types. */
export function isNamed({ name }: Pick<MemberOutline, "name">, wanted: string): boolean {
  const plain = name.replace(/^static /, "");
  const bare = plain.replace(/\(.*$/, "");
  return [name, plain, bare, bare.slice(bare.lastIndexOf(".") + 1)].includes(wanted);
}

/** Nothing, or a sentence with a space before it. */
export function suggestion(wanted: string, names: Iterable<string>): string {
  const near = [...names].filter((each) => leven(wanted, each) <= Math.min(MOST_EDITS, wanted.length / 2));
  const nearest = near.sort((a, b) => leven(wanted, a) - leven(wanted, b)).at(0);
  return nearest === undefined ? "" : ` Did you mean ${nearest}?`;
}
