// The names of a PVL program, as the editor features ask for them.
import type { Entity, FileSurvey, Lexeme, Occurrence, Suggestions, Survey } from "../../editing";
import { lexemesOf, type Token } from "../../tokens";
import { Names } from "./names";
import type { ScannedFile } from "./scan-declarations";
import { placeAt, suggest } from "./suggestions";
import { BINDERS, BUILT_IN, INFIX, NAME, RESERVED, TYPES } from "./vocabulary";

/** PVL has no imports, so a survey is of one file. */
export class PvlSurvey implements Survey {
  readonly files: ReadonlyMap<string, FileSurvey>;
  private readonly names: Names;
  private known?: readonly Occurrence[];

  constructor(readonly scanned: ScannedFile) {
    const { file, text, entities, regions } = scanned;
    this.files = new Map([[file, { text, entities, regions, imports: [], isLibrary: false }]]);
    this.names = new Names(scanned);
  }

  occurrences(): readonly Occurrence[] {
    return (this.known ??= this.names.occurrences());
  }

  lexemes(): Lexeme[] {
    return lexemesOf(this.scanned.tokens, this.scanned.ghosts, lexemeKind);
  }

  suggestions(_file: string, offset: number): Suggestions {
    return suggest(this.names, this.scanned, offset);
  }

  callAt(_file: string, offset: number): ReturnType<Survey["callAt"]> {
    const call = placeAt(this.scanned, offset)?.call;
    const callee = call && this.names.callee(call.callee);
    return callee?.parameters && call && { callee, argument: call.argument };
  }

  objection(entity: Entity, name: string): string | undefined {
    if (!new RegExp(`^(?:${NAME})$`).test(name))
      return `"${name}" is not a name. A name starts with a letter or _, and goes on with these and digits.`;
    if (RESERVED.has(name) || BUILT_IN.includes(name)) return `${name} is a keyword of PVL.`;
    const other = this.scanned.entities.find((each) => each.name === name && wouldClash(entity, each));
    const line = other && this.scanned.text.slice(0, other.nameSpan.start).split(/\r\n?|\n/).length;
    return other && `The name ${name} would clash with \`${other.signature}\` (line ${line ?? 1}).`;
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
