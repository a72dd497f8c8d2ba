// The scan of a file, member by member.
import type { Extent, Region, SymbolKind } from "../../../frontend/editing";
import { type Token, tokenizeBy, type Tokens } from "../../../frontend/tokens";
import { expression } from "./scan-expressions";
import { block, clauses } from "./scan-statements";
import { declarer, type, typeParameters } from "./scan-types";
import { type Declared, type Mention, type Place, Scanner } from "./scanner";
import { LEXICON, MODIFIERS } from "./vocabulary";

export interface ScannedFile extends Tokens {
  readonly file: string;
  readonly text: string;
  readonly entities: readonly Declared[];
  readonly mentions: readonly Mention[];
  readonly places: ReadonlyMap<number, Place>;
  readonly ghosts: readonly Extent[];
  readonly regions: readonly Region[];
  readonly imports: Scanner["imports"];
}

/** What stands before the type of a member. */
interface Heading {
  readonly first: Token;
  /** Of the first token after the contract. */
  readonly position: number;
  readonly contract: string[];
  readonly isPure: boolean;
}

export function scanFile(file: string, text: string): ScannedFile {
  const lexed = tokenizeBy(LEXICON, text);
  const scan = new Scanner(file, text, lexed.tokens, { start: 0, end: text.length });
  // What is left follows a misplaced brace, and its names still count.
  do scan.parts(() => declaration(scan));
  while (scan.take("}"));
  const { mentions, places, ghosts, imports } = scan;
  const entities = scan.entities.sort((a, b) => a.nameSpan.start - b.nameSpan.start);
  const regions = [...lexed.paragraphs.map((each): Region => ({ kind: "comment", ...each })), ...scan.regions];
  return { ...lexed, file, text, entities, mentions, places, ghosts, regions, imports };
}

function declaration(scan: Scanner): void {
  const [outer, first, known] = [scan.context, scan.peek(), scan.entities.length];
  const start = scan.peek(-1)?.end ?? 0;
  scan.context = { type: outer.type };
  const contract = clauses(scan, "declaration");
  const { position } = scan;
  while (scan.take(...MODIFIERS)) scan.expect("declaration");
  const heading = first && { first, position, contract, isPure: /\bpure\b/.test(scan.textSince(position)) };
  const read = () => heading && afterHeading(scan, heading);
  if (["adt", "axiom", "resource"].includes(scan.next)) scan.ghost(read);
  else read();

  const { member } = scan.context;
  for (const each of scan.entities.slice(known)) {
    if (each === member || !["parameter", "typeParameter", "label"].includes(each.kind)) continue;
    each.scope ??= { start, end: scan.offset };
  }
  // The names of a contract are read before that of its member.
  for (const each of member ? scan.entities.slice(known, scan.entities.lastIndexOf(member)) : []) each.container = member;
  if (member) member.span = scan.spanFrom(member.span.start);
  scan.context = outer;
}

function afterHeading(scan: Scanner, heading: Heading): void {
  const token = scan.peek();
  if (!token || token.text === "}") return;
  const following = scan.peek(1)?.text;
  if (token.text === "import" && following === "<") importLine(scan);
  else if (scan.take("class", "adt", "enum")) typeDeclaration(scan, heading, token.text === "enum");
  else if (scan.take("axiom")) axiom(scan, heading);
  else if (token.text === "run" && (following === "{" || following === ";")) {
    scan.skip();
    scan.context.member = scan.declare(token, "method", "run", heading.first);
    block(scan);
  } else if (token.text === "constructor" || (token.text === scan.context.type?.name && following === "(")) {
    scan.skip();
    if (token.kind === "name") scan.mention(token, "type");
    routine(scan, heading, token, "constructor");
  } else typedMember(scan, heading);
}

function importLine(scan: Scanner): void {
  scan.skip();
  const start = scan.offset;
  while (!scan.done && scan.continuesLine() && !scan.take(">")) scan.skip();
  const span = scan.spanFrom(start);
  scan.imports.push({ path: scan.source.slice(start + 1, span.end - 1), span });
  scan.take(";");
}

function typedMember(scan: Scanner, heading: Heading): void {
  const shape = type(scan);
  const written = scan.textSince(heading.position);
  let name = shape && scan.takeName("newName");
  if (name && ["(", "<"].includes(scan.next)) {
    const kind = shape?.name === "resource" ? "predicate" : heading.isPure ? "function" : "method";
    routine(scan, heading, name, kind).type = shape;
    return;
  }
  for (let first: Token | undefined = heading.first; name; first = undefined) {
    scan.declare(name, "field", `${written} ${name.text}`, first).type = shape;
    name = scan.take(",") ? scan.takeName("newName") : undefined;
  }
  scan.take(";");
}

function routine(scan: Scanner, { first, position, contract }: Heading, name: Token, kind: SymbolKind): Declared {
  const entity = Object.assign(scan.declare(name, kind, "", first), { contract });
  scan.context.member = entity;
  typeParameters(scan);
  const head = scan.textSince(position);
  const parameters: string[] = [];
  while (scan.take("(", ",")) {
    const parameter = declarer(scan, "parameter")();
    if (parameter) parameters.push(parameter.signature);
  }
  scan.take(")");
  entity.parameters = parameters;
  entity.signature = `${head}(${parameters.join(", ")})`;
  if (scan.take("=")) expression(scan);
  else block(scan);
  scan.take(";");
  return entity;
}

function axiom(scan: Scanner, { first }: Heading): void {
  const name = scan.peek(1)?.text === "{" ? scan.takeName("newName") : undefined;
  if (name) scan.context.member = scan.declare(name, "axiom", `axiom ${name.text}`, first);
  expression(scan);
  scan.take(";");
}

function typeDeclaration(scan: Scanner, { first, position, contract }: Heading, isEnum: boolean): void {
  const name = scan.takeName("newName");
  if (!name) return;
  const entity = Object.assign(scan.declare(name, "type", "", first), { contract });
  // A lock invariant speaks of the fields of its class.
  Object.assign(scan.context, { type: entity, member: entity });
  typeParameters(scan);
  entity.signature = scan.textSince(position);
  if (scan.next !== "{") return;
  const constant = () => {
    const each = scan.takeName("newName");
    if (each) scan.declare(each, "field", `${name.text} ${each.text}`).type = { name: name.text, args: [] };
  };
  scan.nested(() => {
    scan.parts(isEnum ? constant : () => declaration(scan), () => scan.next === "class");
    scan.take("}");
  });
}
