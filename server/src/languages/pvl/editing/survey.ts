// The names of a PVL program, as the editor features ask for them.
import { basename } from "node:path";
import { remember } from "../../../core/maps";
import type { Entity, FileSurvey, Lexeme, Occurrence, Suggestions, Survey } from "../../../frontend/editing";
import type { Host } from "../../../frontend/language";
import { isInLibrary, libraryFile } from "../../../frontend/library";
import { lexemesOf, type Token } from "../../../frontend/tokens";
import { Names } from "./names";
import type { ScannedFile } from "./scan-declarations";
import { placeAt, suggest } from "./suggestions";
import { BINDERS, BUILT_IN, INFIX, NAME, RESERVED, TYPES } from "./vocabulary";

export class PvlSurvey implements Survey {
  readonly files = new Map<string, FileSurvey>();
  private readonly parts = new Map<string, { readonly scanned: ScannedFile; readonly names: Names }>();
  private readonly known = new Map<string, readonly Occurrence[]>();

  constructor(
    readonly main: ScannedFile,
    library: readonly ScannedFile[],
    host: Host,
  ) {
    const all = [main, ...library];
    for (const scanned of all) {
      const { file, text, entities, regions } = scanned;
      const targets = scanned.imports.map(({ path, span }) => ({ span, file: libraryFile(path, ".pvl", host) }));
      const imports = targets.filter((target) => all.some((each) => each.file === target.file));
      const imported = library.flatMap((each) => (each === scanned ? [] : each.entities.filter(({ scope }) => !scope)));
      this.files.set(file, { text, entities, regions, imports, isLibrary: isInLibrary(file, host) });
      this.parts.set(file, { scanned, names: new Names(scanned, imported) });
    }
  }

  occurrences(file: string): readonly Occurrence[] {
    return remember(this.known, file, () => this.part(file).names.occurrences());
  }

  lexemes(file: string): Lexeme[] {
    const { tokens, ghosts } = this.part(file).scanned;
    return lexemesOf(tokens, ghosts, lexemeKind);
  }

  suggestions(file: string, offset: number): Suggestions {
    const { names, scanned } = this.part(file);
    return suggest(names, scanned, offset);
  }

  callAt(file: string, offset: number): ReturnType<Survey["callAt"]> {
    const { names, scanned } = this.part(file);
    const call = placeAt(scanned, offset)?.call;
    const callee = call && names.callee(call.callee);
    return callee?.parameters && call && { callee, argument: call.argument };
  }

  objection(entity: Entity, name: string): string | undefined {
    if (!new RegExp(`^(?:${NAME})$`).test(name))
      return `"${name}" is not a name. A name starts with a letter or _, and goes on with these and digits.`;
    if (RESERVED.has(name) || BUILT_IN.includes(name)) return `${name} is a keyword of PVL.`;
    const other = this.part(this.main.file).names.visible.find((each) => each.name === name && wouldClash(entity, each));
    if (!other) return undefined;
    const { file, start } = other.nameSpan;
    const line = this.part(file)
      .scanned.text.slice(0, start)
      .split(/\r\n?|\n/).length;
    return `The name ${name} would clash with \`${other.signature}\` (${file === this.main.file ? "" : `${basename(file)}, `}line ${line}).`;
  }

  private part(file: string) {
    const part = this.parts.get(file);
    if (!part) throw new Error(`${file} is not part of this program`);
    return part;
  }
}

function lexemeKind({ kind, text }: Token): Lexeme["kind"] | undefined {
  if (kind === "path") return undefined;
  if (kind !== "symbol") return TYPES.includes(text) ? "type" : BUILT_IN.includes(text) ? "keyword" : kind;
  if (/^\\\w/.test(text) || BINDERS.includes(text)) return "keyword";
  return INFIX.has(text) || text === "!" ? "operator" : undefined;
}

/** A local may hide a field, and routines may share a name if their parameters differ. */
function wouldClash(a: Entity, b: Entity): boolean {
  if (a.scope && b.scope) return a.scope.start < b.scope.end && b.scope.start < a.scope.end;
  return !a.scope && !b.scope && a.container === b.container && a.parameters?.length === b.parameters?.length;
}
