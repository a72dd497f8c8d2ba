// The names of a qfis program, as the editor features ask for them.
import {
  type Entity,
  type FileSurvey,
  type Lexeme,
  type Occurrence,
  type Snippet,
  type Suggestions,
  type Survey,
  touches,
} from "../../../frontend/editing";
import type { Token } from "../../../frontend/tokens";
import { DECLARATIONS, formOf, KEYWORDS, LABEL, NAME, typeName, typeOfName, TYPES } from "../tokens";
import { isCallable, type ScannedFile } from "./scan";

const DECLARATION_SNIPPETS: readonly Snippet[] = [
  { label: "routine", body: "routine ${1:name} (${2:A}): (${3:B})\nrequire\n\t${4:true}\ndo\n\t$0\nensure\n\t${5:true}\nend" },
  { label: "predicate", body: "predicate ${1:name}? (${2:A})\naxiom\n\tforall $2 :: $1?($2) iff $0" },
];
const STATEMENT_SNIPPETS: readonly Snippet[] = [
  { label: "from", body: "from\n\t${1:i := 1}\ninvariant\n\t${2:true}\nuntil\n\t${3:i > n}\nloop\n\t$0\nend" },
  { label: "if", body: "if ${1:condition} then\n\t$0\nend" },
];

function isLabel({ kind }: Entity): boolean {
  return kind === "label" || kind === "axiom";
}

export class QfisSurvey implements Survey {
  readonly files: ReadonlyMap<string, FileSurvey>;

  constructor(
    file: string,
    private readonly scanned: ScannedFile,
  ) {
    const { text, entities, regions } = scanned;
    this.files = new Map([[file, { text, entities, regions, imports: [], isLibrary: false }]]);
  }

  occurrences(): readonly Occurrence[] {
    return this.scanned.occurrences;
  }

  lexemes(): Lexeme[] {
    return this.scanned.tokens.flatMap((token): Lexeme[] => {
      const { kind, text, start, end } = token;
      if (kind === "path" || /^[()[\]{},;:]$/.test(text)) return [];
      return [
        {
          start,
          end,
          kind: kind === "symbol" ? "operator" : TYPES.includes(text) ? "type" : kind,
          ghost: this.scanned.ghosts.has(token),
        },
      ];
    });
  }

  suggestions(_file: string, offset: number): Suggestions {
    const { tokens, comments, entities, ghosts } = this.scanned;
    const typing = tokens.find((each) => (each.kind === "name" || each.kind === "keyword") && touches(each, offset));
    const word = { start: typing?.start ?? offset, end: typing?.end ?? offset };
    const only = (keywords: readonly string[], snippets: readonly Snippet[] = []) => ({ word, entities: [], keywords, snippets });
    if (comments.some(({ start, end }) => start < offset && offset <= end)) return only([]);
    const before = this.tokensBefore(word.start);
    const count = (...words: string[]) => before.filter(({ text }) => words.includes(text)).length;
    const [keyword, last] = [before.at(0)?.text, before.at(-1)];
    const inRoutine = keyword === "routine" && count("end") <= count("if", "from");
    const isHeader = inRoutine
      ? count("require", "modify", "do") === 0 || (count("local") > 0 && count("do") === 0)
      : keyword !== "axiom";
    if (isHeader && last?.text === ":") return only(TYPES);
    if (isHeader) return inRoutine ? only(["require", "modify", "local", "do"]) : only(DECLARATIONS, DECLARATION_SNIPPETS);
    const inBody = inRoutine && count("do") > count("ensure");
    const isVisible = (each: Entity) => {
      if (each.scope) return touches(each.scope, offset) && each.nameSpan.start !== word.start;
      return isCallable(each) ? (each.kind === "method" ? inBody : last && ghosts.has(last)) : inRoutine;
    };
    const keywords = [...KEYWORDS].filter((each) => !TYPES.includes(each) && !(inRoutine && DECLARATIONS.includes(each)));
    const snippets = !inRoutine ? DECLARATION_SNIPPETS : inBody ? STATEMENT_SNIPPETS : [];
    return { word, entities: entities.filter((each) => !isLabel(each) && isVisible(each)), keywords, snippets };
  }

  callAt(_file: string, offset: number): ReturnType<Survey["callAt"]> {
    const open: { readonly name?: Token; argument: number }[] = [];
    const before = this.tokensBefore(offset);
    for (const [i, { text }] of before.entries()) {
      if (["(", "[", "{"].includes(text)) open.push({ name: text === "(" && i > 0 ? before[i - 1] : undefined, argument: 0 });
      else if ([")", "]", "}"].includes(text)) open.pop();
      else if (text === "," && open.length > 0) open[open.length - 1].argument++;
    }
    const calls = new Map(
      this.scanned.occurrences.filter(({ declares }) => !declares).map(({ span, entities }) => [span.start, entities[0]]),
    );
    for (const { name, argument } of open.reverse()) {
      const callee = name && calls.get(name.start);
      if (callee && isCallable(callee)) return { callee, argument };
    }
    return undefined;
  }

  objection(entity: Entity, name: string): string | undefined {
    if (isLabel(entity))
      return new RegExp(`^${LABEL}$`).test(name) ? undefined : "A label starts with _, and goes on with letters, digits and _.";
    if (!new RegExp(`^${NAME}$`).test(name))
      return `"${name}" is not a name. A name starts with a letter, and goes on with letters, digits and _.`;
    if (KEYWORDS.has(name)) return `${name} is a keyword of qfis.`;
    const type = typeName(typeOfName(entity.name));
    if (entity.kind !== "method" && typeName(typeOfName(name)) !== type) return `A name of the type ${type} ${formOf(type)}.`;
    const meets = ({ scope }: Entity) =>
      !scope || !entity.scope || (scope.start < entity.scope.end && entity.scope.start < scope.end);
    const other = this.scanned.entities.find(
      (each) => each !== entity && each.name === name && isCallable(each) === isCallable(entity) && meets(each),
    );
    return other && `The name ${name} would clash with \`${other.signature}\`.`;
  }

  /** Of the declaration that the offset is in or after. */
  private tokensBefore(offset: number): Token[] {
    return this.scanned.pieces.findLast(({ tokens }) => tokens[0].end <= offset)?.tokens.filter(({ end }) => end <= offset) ?? [];
  }
}
