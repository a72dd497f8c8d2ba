// Finds the files that a Java file uses, as `javac` does: a class lies in a file of its name, in the folder of its package.
import { dirname, join, resolve, sep } from "node:path";
import type { Diagnostic } from "../../core/diagnostics";
import type { Span } from "../../core/span";
import { remember } from "../../core/maps";
import type { Host } from "../../frontend/language";
import { MAX_FILES, staticError } from "../../frontend/problems";
import { type Grammars, readUnit, type Unit } from "./syntax/read-declarations";

export interface JavaSources {
  /** The main file first, and then those that are verified together with it. */
  readonly units: readonly Unit[];
  /** The files whose methods are verified. Of the others, only the contracts count. */
  readonly own: ReadonlySet<string>;
  /** See `Analysis.entrances`. */
  readonly entrances: ReadonlyMap<string, Span>;
  readonly diagnostics: readonly Diagnostic[];
}

interface Mention {
  /** A class, with the package before it if that is written. */
  readonly path: string;
  readonly span: Span;
}

const mentioned = new WeakMap<Unit, readonly Mention[]>();

/** By convention, which is enough to find a class: one with another kind of name can be imported. */
const CLASS_NAME =
  /\/\*(?!\s*@)[^]*?\*\/|\/\/(?![ \t]*@).*|"(?:[^"\\\r\n]|\\.)*"|'(?:[^'\\\r\n]|\\.)*'|(?<![\w$.])((?:[a-z_]\w*\.)*\p{Lu}[\p{L}\w$]*)/gu;

function mentionsIn(unit: Unit): readonly Mention[] {
  return remember(mentioned, unit, () => {
    const { file, text, declarations = [], imports } = unit;
    const known = new Set([
      ...declarations.flatMap((each) => ("callables" in each ? each.name.text : [])),
      ...imports.flatMap(({ path, isOnDemand }) => (isOnDemand ? [] : path.slice(path.lastIndexOf(".") + 1))),
    ]);
    const all = [...text.matchAll(CLASS_NAME)].filter(({ 1: path }) => path && !known.has(path) && known.add(path));
    return all.map(({ 1: path, index: start }) => ({ path, span: { file, start, end: start + path.length } }));
  });
}

/** It remembers the files of the last program, and reads only those whose text has changed. */
export class JavaLoader {
  private known = new Map<string, Unit>();

  constructor(
    private readonly grammars: Grammars,
    private readonly host: Host,
  ) {}

  load(main: string, text: string): JavaSources {
    const [units, entrances, diagnostics] = [new Map<string, Unit>(), new Map<string, Span>(), new Array<Diagnostic>()];
    const start = { file: main, start: 0, end: 0 };
    const tried = new Set<string>();
    const add = (file: string, from: Span, content?: string): void => {
      if (tried.has(file)) return;
      tried.add(file);
      const source = content === undefined ? this.host.read(file) : { text: content };
      if (!("text" in source)) return;
      if (units.size >= MAX_FILES)
        return void diagnostics.push(
          staticError("unsupported", start, `This file uses more than ${MAX_FILES} others, which is the limit.`),
        );
      const earlier = this.known.get(file);
      units.set(file, earlier?.text === source.text ? earlier : readUnit(this.grammars, file, source.text, earlier?.kept));
      if (file !== main && !file.startsWith(this.library())) entrances.set(file, entrances.get(from.file) ?? from);
    };
    add(main, start, text);
    for (const file of this.host.together?.(main) ?? []) {
      if (file.toLowerCase().endsWith(".java")) add(file, start);
      if (!units.has(file))
        diagnostics.push(
          staticError(
            "parser.error",
            start,
            `Cannot verify ${file} together with this file: it is no Java file that can be read.`,
          ),
        );
    }
    const own = new Set(units.keys());
    for (const file of own) entrances.delete(file);
    add(this.stubsOf("java.lang"), start);
    // A map's iterator also visits what is added on the way.
    for (const unit of units.values()) for (const { file, span } of this.filesUsedBy(unit)) add(file, span);
    this.known = units;
    return { units: [...units.values()], own, entrances, diagnostics };
  }

  private library(): string {
    return resolve(this.host.root, "library", "java") + sep;
  }

  /** The classes of one package of the JDK stand in one file. */
  private stubsOf(name: string): string {
    return `${this.library()}${name}.java`;
  }

  /** Most of these do not exist. */
  private filesUsedBy(unit: Unit): { file: string; span: Span }[] {
    const folder = dirname(unit.file);
    const own = unit.package.split(".").filter(Boolean);
    const root = own.length === 0 || folder.endsWith(sep + own.join(sep)) ? resolve(folder, ...own.map(() => "..")) : undefined;
    const isStub = unit.file.startsWith(this.library());
    // Any start of a path may be the class, and the rest its members.
    const filesOf = (path: string): string[] => {
      const parts = path.split(".");
      const starts = parts.map((_, i) => parts.slice(0, i + 1)).slice(1);
      if (parts[0] === "java") return starts.map((each) => this.stubsOf(each.join(".")));
      return root === undefined || isStub ? [] : starts.map((each) => `${join(root, ...each)}.java`);
    };
    const packages = unit.imports.filter(({ isOnDemand, isStatic }) => isOnDemand && !isStatic);
    const candidates = ({ path }: Mention) =>
      path.includes(".")
        ? filesOf(path)
        : isStub
          ? []
          : [join(folder, `${path}.java`), ...packages.flatMap((each) => filesOf(`${each.path}.${path}`))];
    return [...unit.imports, ...mentionsIn(unit)].flatMap((each) => candidates(each).map((file) => ({ file, span: each.span })));
  }
}
