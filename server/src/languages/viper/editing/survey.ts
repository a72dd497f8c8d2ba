// The names of a Viper program, as the editor features ask for them.
import { basename } from "node:path";
import { remember } from "../../../core/maps";
import type { Entity, Extent, FileSurvey, Lexeme, Occurrence, Suggestions, Survey } from "../../../frontend/editing";
import type { Host } from "../../../frontend/language";
import { lexemesOf, type Token } from "../../../frontend/tokens";
import { isInLibrary } from "../../../frontend/library";
import { importedFile } from "../imports";
import { DISCRIMINATOR, isDestructor, Names } from "./names";
import { type ScannedFile, scanUpTo } from "./scan-declarations";
import { suggest } from "./suggestions";
import { NAME } from "./tokens";
import { INFIX, RESERVED, TYPES } from "./vocabulary";

export class ViperSurvey implements Survey {
  readonly files = new Map<string, FileSurvey>();
  private readonly names: Names;
  private readonly known = new Map<string, readonly Occurrence[]>();

  constructor(
    readonly scanned: ReadonlyMap<string, ScannedFile>,
    host: Host,
  ) {
    this.names = new Names(scanned);
    for (const [file, { text, entities, regions, imports }] of scanned) {
      const targets = imports.map((each) => ({ span: each.span, file: importedFile(each, host) }));
      const found = targets.filter((each) => scanned.has(each.file));
      this.files.set(file, { text, entities, regions, imports: found, isLibrary: isInLibrary(file, host) });
    }
  }

  occurrences(file: string): readonly Occurrence[] {
    return remember(this.known, file, () => this.names.occurrences(file));
  }

  lexemes(file: string): Lexeme[] {
    const { tokens, entities } = this.scanOf(file);
    // A macro for an expression is ghost code if it is used, and only there.
    const macros = entities.filter((each) => {
      const uses = each.kind === "macro" && !each.isStatement ? this.names.usesOf(each) : [];
      return uses.length > 0 && uses.every(({ span }) => this.isGhost(span.file, span.start));
    });
    const written = this.scanOf(file).pieces.flatMap(({ ghosts }) => ghosts);
    const ghosts = [...written, ...macros.map(({ span }) => span)].sort((a, b) => a.start - b.start);
    return lexemesOf(tokens, ghosts, lexemeKind);
  }

  suggestions(file: string, offset: number): Suggestions {
    return suggest(this.names, this.scanOf(file), offset);
  }

  callAt(file: string, offset: number): ReturnType<Survey["callAt"]> {
    const { call } = scanUpTo(this.scanOf(file), offset);
    const callee = call && this.names.meaning(call.callee).at(0);
    return callee?.parameters && call && { callee, argument: call.argument };
  }

  objection(entity: Entity, name: string): string | undefined {
    if (!new RegExp(`^${NAME}$`).test(name) || name === "_")
      return `"${name}" is not a name. A name starts with a letter, _ or $, and goes on with these, digits and '.`;
    if (RESERVED.has(name) || (entity.kind === "label" && name === "lhs")) return `${name} is a keyword of Viper.`;
    for (const { entities, isLibrary } of this.files.values()) {
      // The variables of the library are exempt.
      const other = entities.find((each) => !(isLibrary && each.scope) && wouldClash(entity, name, each));
      if (!other) continue;
      const { file, start } = other.nameSpan;
      const before = this.scanOf(file).text.slice(0, start);
      return `The name ${name} would clash with \`${other.signature}\` (${basename(file)}, line ${before.split(/\r\n?|\n/).length}).`;
    }
    return undefined;
  }

  private isGhost(file: string, offset: number): boolean {
    const piece = this.names.pieceAt(file, offset);
    return piece?.ghosts.some(({ start, end }) => start <= offset && offset < end) ?? false;
  }

  private scanOf(file: string): ScannedFile {
    const scanned = this.scanned.get(file);
    if (!scanned) throw new Error(`${file} is not part of this program`);
    return scanned;
  }
}

function lexemeKind({ kind, text }: Token): Lexeme["kind"] | undefined {
  switch (kind) {
    case "name":
    case "number":
      return kind;
    case "keyword":
      return TYPES.includes(text) ? "type" : "keyword";
    case "symbol":
      return INFIX.has(text) || text === "!" ? "operator" : undefined;
    case "path":
      return undefined;
  }
}

/** Whether the entity, under the new name, could not stand beside the other one. Viper lets no name hide another. */
function wouldClash(entity: Entity, name: string, other: Entity): boolean {
  const spellings = (each: Entity, own: string) => (each.kind === "constructor" ? [own, DISCRIMINATOR + own] : [own]);
  if (!spellings(entity, name).some((each) => spellings(other, other.name).includes(each))) return false;
  const pair = [entity, other];
  if (pair.every(isDestructor)) return entity.container?.container === other.container?.container;
  if (pair.some(isDestructor)) return pair.every(({ kind }) => kind === "field") || name !== other.name;
  if (pair.some(({ kind }) => kind === "typeParameter") && pair.some(({ kind }) => kind !== "typeParameter" && kind !== "type"))
    return false;
  if (!entity.scope || !other.scope) return true;
  return entity.nameSpan.file === other.nameSpan.file && overlap(entity.scope, other.scope);
}

function overlap(a: Extent, b: Extent): boolean {
  return a.start < b.end && b.start < a.end;
}
