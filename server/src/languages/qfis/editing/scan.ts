// Finds the declarations and uses of names from the tokens alone, so that it works on text that does not parse.
import type { Entity, Extent, Occurrence, Region, SymbolKind } from "../../../frontend/editing";
import type { Token } from "../../../frontend/tokens";
import { cutIntoPieces, type Piece, tokenize, typeName, typeOfName } from "../tokens";

export interface ScannedFile {
  readonly text: string;
  readonly tokens: readonly Token[];
  readonly comments: readonly Extent[];
  readonly pieces: readonly Piece[];
  readonly entities: readonly Entity[];
  readonly occurrences: readonly Occurrence[];
  readonly regions: readonly Region[];
  /** The tokens that serve only the proof. */
  readonly ghosts: ReadonlySet<Token>;
}

const CALLABLES: Readonly<Record<string, SymbolKind | undefined>> = {
  routine: "method",
  function: "function",
  predicate: "predicate",
};
const SECTIONS = ["require", "modify", "local", "do", "ensure"];
const GHOST_STARTS = ["require", "modify", "ensure", "invariant", "assert", "assume", "axiom", "predicate", "function"];
const OPERAND_ENDS = [")", "]", ">>", "≫", "end", "true", "false"];
const OPERAND_STARTS = ["not", "old", "forall", "exist", "true", "false", "if"];
const INSIDE_EXPRESSIONS = [...OPERAND_STARTS, "and", "or", "implies", "iff", "INTEGER", "SEQUENCE", "BOOLEAN"];

export function isCallable({ parameters }: Entity): boolean {
  return parameters !== undefined;
}

export function scanFile(file: string, text: string): ScannedFile {
  const { tokens, trivia, paragraphs } = tokenize(text);
  const pieces = cutIntoPieces(text, tokens).filter((piece) => piece.tokens.length > 0);
  const scans = pieces.map((piece) => new PieceScan(file, text, piece));
  const entities = scans.flatMap(({ declared }) => [...declared.values()].sort((a, b) => a.nameSpan.start - b.nameSpan.start));
  const key = (name: string, callable: boolean) => (callable ? `${name}(` : name);
  const everywhere = new Map(
    entities
      .filter(({ scope }) => !scope)
      .reverse()
      .map((each) => [key(each.name, isCallable(each)), each]),
  );
  const occurrences = scans.flatMap(({ tokens, declared }) => {
    const own = [...declared.values()];
    return tokens.flatMap((token, i): Occurrence[] => {
      const { kind, text: name, start, end } = token;
      if (kind !== "name") return [];
      const variable = () =>
        own.findLast((each) => each.name === name && each.scope && each.scope.start <= start && end <= each.scope.end) ??
        everywhere.get(name);
      const entity =
        declared.get(token) ?? (tokens.at(i + 1)?.text === "(" ? everywhere.get(key(name, true)) : undefined) ?? variable();
      return entity ? [{ span: { file, start, end }, entities: [entity], declares: declared.has(token) }] : [];
    });
  });
  const regions = [
    ...scans.flatMap((each) => each.regions),
    ...paragraphs.map(({ start, end }): Region => ({ start, end, kind: "comment" })),
  ];
  const ghosts = new Set(scans.flatMap((each) => each.ghosts));
  return {
    text,
    tokens,
    comments: trivia,
    pieces,
    entities,
    occurrences,
    regions: regions.sort((a, b) => a.start - b.start),
    ghosts,
  };
}

/** Where the expression that starts at each quantifier, `assert` or `assume` ends: the index of its last token, by that of the keyword. */
function expressionEnds(tokens: readonly Token[]): Map<number, number> {
  const ends = new Map<number, number>();
  const open: { readonly index: number; readonly depth: number }[] = [];
  const brackets: string[] = [];
  let afterOperand = false;
  const close = (before: number) => {
    while ((open.at(-1)?.depth ?? -1) >= brackets.length) ends.set(open.pop()?.index ?? 0, before - 1);
  };
  for (const [i, { kind, text }] of tokens.entries()) {
    const isWord = kind === "name" || kind === "number";
    const inside = brackets.at(-1);
    const closes: boolean =
      text === "|"
        ? afterOperand && inside === "|"
        : text === "end"
          ? inside === "if"
          : [")", "]", "}", ">>", "≫"].includes(text);
    const startsAnother = afterOperand && (isWord || OPERAND_STARTS.includes(text) || text === "|");
    const isStructure = kind === "keyword" && !INSIDE_EXPRESSIONS.includes(text) && inside !== "if";
    if (isStructure) brackets.length = 0;
    if (closes || startsAnother || isStructure || text === ";" || text === "then" || text === "else") close(i);
    if (closes) brackets.pop();
    else if (["(", "[", "{", "<<", "≪", "|"].includes(text) || (text === "if" && open.length > 0)) brackets.push(text);
    if (["forall", "exist", "assert", "assume"].includes(text)) open.push({ index: i, depth: brackets.length });
    afterOperand = isWord || OPERAND_ENDS.includes(text) || (text === "|" && closes);
  }
  for (const { index } of open) ends.set(index, tokens.length - 1);
  return ends;
}

class PieceScan {
  readonly tokens: readonly Token[];
  readonly declared = new Map<Token, Entity>();
  readonly regions: Region[] = [];
  readonly ghosts: Token[] = [];
  private readonly whole: Extent;
  private readonly reach: Extent;
  private owner?: Entity;

  constructor(
    private readonly file: string,
    private readonly text: string,
    piece: Piece,
  ) {
    this.tokens = piece.tokens;
    this.whole = { start: this.tokens[0].start, end: this.tokens[this.tokens.length - 1].end };
    this.reach = { start: this.whole.start, end: piece.start + piece.text.length };
    this.regions.push({ ...this.whole, kind: "code" });
    this.header();
    this.walk();
  }

  private header(): void {
    const { tokens } = this;
    const [kind, name] = [CALLABLES[tokens[0].text], tokens.at(1)];
    if (tokens[0].kind !== "keyword" || !kind || name?.kind !== "name") return;
    const indexOf = (words: readonly string[]) =>
      (tokens.findIndex(({ text }) => words.includes(text)) + tokens.length + 1) % (tokens.length + 1);
    const head = tokens.slice(2, indexOf(SECTIONS));
    const split = head.at(0)?.text === "(" ? head.findIndex(({ text }) => text === ")") : 0;
    const names = (part: readonly Token[]) => part.filter((each) => each.kind === "name");
    const [inputs, outputs] = split < 0 ? [names(head), []] : [names(head.slice(0, split)), names(head.slice(split))];
    const [parameters, results] = [inputs.map(typed), outputs.map(typed)];
    const yields =
      kind === "function" ? `: ${typeName(typeOfName(name.text))}` : results.length > 0 ? `: (${results.join("; ")})` : "";
    const signature = `${tokens[0].text} ${name.text} (${parameters.join("; ")})${yields}`;
    this.owner = this.declare(
      name,
      { kind, signature, parameters, contract: this.contract(), comment: this.comment() },
      this.whole,
    );
    for (const each of [...inputs, ...outputs])
      this.declare(each, { kind: "parameter", signature: typed(each), scope: this.reach });
  }

  private contract(): string[] {
    const starts = this.tokens.filter(({ text }) => SECTIONS.includes(text));
    const last = this.tokens[this.tokens.length - 1];
    return starts.flatMap(({ text, start }, i) => {
      const end = starts.at(i + 1)?.start ?? (last.text === "end" ? last.start : last.end);
      return text === "local" || text === "do"
        ? []
        : this.text
            .slice(start, end)
            .trimEnd()
            .split(/[\r\n]+/);
    });
  }

  private comment(): string | undefined {
    const { above } = this.tokens[0];
    return (
      above &&
      this.text
        .slice(above.start, above.end)
        .replace(/^[ \t]*-+ ?/gm, "")
        .replace(/\r\n?/g, "\n")
        .trim()
    );
  }

  private walk(): void {
    const { tokens } = this;
    const ends = expressionEnds(tokens);
    const bodyEnd = tokens.find(({ text }) => text === "ensure")?.start ?? this.reach.end;
    const blocks: Token[] = [];
    let declaring: Pick<Entity, "kind" | "scope" | "comment"> | undefined;
    let [isSpecification, ghostUntil] = [false, -1];
    for (const [i, token] of tokens.entries()) {
      const { kind, text, start, end } = token;
      const last = ends.get(i);
      if (text === "global") declaring = { kind: "field", comment: this.comment() };
      else if (text === "local") declaring = { kind: "variable", scope: { start, end: bodyEnd } };
      else if (last !== undefined && (text === "forall" || text === "exist"))
        declaring = { kind: "variable", scope: { start, end: tokens.at(last + 1)?.start ?? this.reach.end } };
      else if (text === "::" || (kind === "keyword" && !/^[A-Z]/.test(text))) declaring = undefined;
      else if (kind === "name" && text.startsWith("_")) {
        const isAxiom = tokens[0].text === "axiom";
        this.declare(token, { kind: isAxiom ? "axiom" : "label", signature: text, scope: isAxiom ? undefined : { start, end } });
      } else if (kind === "name" && declaring) this.declare(token, { ...declaring, signature: typed(token) });

      if (text === "assert" || text === "assume") ghostUntil = last ?? i;
      else if (GHOST_STARTS.includes(text)) isSpecification = true;
      else if (["local", "do", "until", "loop"].includes(text) || (text === "end" && blocks.length === 0))
        isSpecification = false;
      if (isSpecification || i <= ghostUntil) this.ghosts.push(token);

      if (text === "if" || text === "from") blocks.push(token);
      const opener = text === "end" ? blocks.pop() : undefined;
      if (opener) this.regions.push({ start: opener.start, end, kind: "code" });
    }
  }

  private declare(token: Token, details: Omit<Entity, "name" | "nameSpan" | "span">, whole: Extent = token): Entity {
    const span = ({ start, end }: Extent) => ({ file: this.file, start, end });
    const entity = { ...details, name: token.text, nameSpan: span(token), span: span(whole), container: this.owner };
    this.declared.set(token, entity);
    return entity;
  }
}

function typed({ text }: Token): string {
  return `${text}: ${typeName(typeOfName(text))}`;
}
