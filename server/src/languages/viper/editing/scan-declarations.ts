// The scan of a file, declaration by declaration.
import type { Extent, Region, SymbolKind } from "../../../frontend/editing";
import type { Tokens } from "../../../frontend/tokens";
import { cutIntoPieces } from "../syntax/pieces";
import type { Import } from "../syntax/tree";
import { binding, bindings, expression, type, typeArguments } from "./scan-expressions";
import { block, clauses, macro, statements } from "./scan-statements";
import { type Draft, type Ending, type Mention, Scanner } from "./scanner";
import { tokenize } from "./tokens";

export interface ScannedPiece extends Extent {
  readonly entities: readonly Draft[];
  readonly mentions: readonly Mention[];
  readonly ghosts: readonly Extent[];
}

export interface ScannedFile extends Tokens {
  readonly file: string;
  readonly text: string;
  readonly pieces: readonly ScannedPiece[];
  readonly entities: readonly Draft[];
  readonly imports: readonly Import[];
  readonly regions: readonly Region[];
}

export function scanFile(file: string, text: string): ScannedFile {
  const lexed = tokenize(text);
  const { tokens, paragraphs } = lexed;
  const imports: Import[] = [];
  const regions = paragraphs.map((each): Region => ({ kind: "comment", ...each }));
  let next = 0;
  let importsStart: number | undefined;
  const pieces = cutIntoPieces(text).map(({ start, text: { length } }): ScannedPiece => {
    const [from, end] = [next, start + length];
    while (next < tokens.length && tokens[next].start < end) next++;
    const scan = new Scanner(file, text, tokens.slice(from, next), { start, end });
    const path = scan.next === "import" ? scan.peek(1) : undefined;
    importsStart = path && (importsStart ?? scan.offset);
    if (path?.kind === "path") {
      const span = { file, start: path.start, end: path.end };
      imports.push({ kind: "import", path: path.text.slice(1, -1), library: path.text[0] === "<", span });
      regions.push({ kind: "imports", start: importsStart ?? start, end: path.end });
    }
    declaration(scan);
    for (const region of scan.regions) regions.push(region);
    const entities = scan.entities.sort((a, b) => a.nameSpan.start - b.nameSpan.start);
    return { start, end, entities, mentions: scan.mentions, ghosts: scan.ghosts };
  });
  return { ...lexed, file, text, pieces, entities: pieces.flatMap((each) => each.entities), imports, regions };
}

/** Scans the declaration around the offset as if the text ended there. */
export function scanUpTo({ file, text, tokens, pieces }: ScannedFile, offset: number): Ending {
  const start = pieces.findLast((each) => each.start < offset)?.start ?? 0;
  const before = tokens.filter((each) => start <= each.start && each.end <= offset);
  const scan = new Scanner(file, text, before, { start, end: offset });
  declaration(scan);
  return scan.ending;
}

function declaration(scan: Scanner): void {
  const first = scan.peek();
  if (scan.take("import")) {
    scan.expect("newName");
    scan.skip();
  } else if (scan.take("field")) bindings(scan, "field", first);
  else if (scan.next === "define") macro(scan);
  else if (scan.next === "method" || scan.next === "function") member(scan, scan.next);
  else if (scan.next === "predicate") scan.ghost(() => member(scan, "predicate"));
  else if (scan.next === "domain") scan.ghost(() => typeDeclaration(scan, domainMember));
  else if (scan.next === "adt") typeDeclaration(scan, constructor);
  // What is left follows a misplaced brace, and its names still count.
  do statements(scan, "declaration");
  while (scan.take("}"));
}

/** Reads the keywords and the name. A declaration that has no name yet still has its variables. */
function heading(scan: Scanner, kind: SymbolKind): Draft | undefined {
  const first = scan.peek();
  const { position } = scan;
  scan.take("unique");
  scan.skip();
  const name = scan.takeName("newName");
  return name && scan.declare(name, kind, scan.textSince(position), first);
}

/** A list in parentheses, if one comes next. */
function parameters(scan: Scanner, kind: SymbolKind): Draft[] {
  const found = scan.take("(") ? bindings(scan, kind) : [];
  scan.take(")");
  return found;
}

const signatures = (entities: readonly Draft[]) => entities.map(({ signature }) => signature);

/** Adds the parameters to the signature, and reads the type of the result if there is one. */
function completeSignature(scan: Scanner, entity: Draft | undefined, inputs: string[]): void {
  const isTyped = scan.take(":");
  const { position } = scan;
  const result = isTyped ? type(scan) : undefined;
  if (!entity) return;
  entity.parameters = inputs;
  entity.type = result;
  entity.signature += `(${inputs.join(", ")})${result ? `: ${scan.textSince(position)}` : ""}`;
}

function member(scan: Scanner, kind: "method" | "function" | "predicate"): void {
  const entity = heading(scan, kind);
  scan.inside(entity, () => {
    const inputs = parameters(scan, "parameter");
    completeSignature(scan, entity, signatures(inputs));
    if (kind === "method") scan.expect("returns");
    const outputs = scan.take("returns") ? parameters(scan, "variable") : [];
    for (const each of [...inputs, ...outputs]) each.scope = scan.extent;
    const contract = kind === "predicate" ? [] : clauses(scan, "contract");
    if (entity) entity.contract = contract;
    if (entity && outputs.length > 0) entity.signature += ` returns (${signatures(outputs).join(", ")})`;
    if (kind === "method") block(scan);
    else body(scan);
  });
}

function body(scan: Scanner): void {
  if (scan.next !== "{") return;
  scan.nested(() => {
    const bound = scan.entities.length;
    expression(scan);
    // After a gap in the expression, the variables that it had bound are still meant.
    const open = scan.entities.slice(bound).filter(({ scope }) => scope?.end === scan.offset);
    if (!["function", "axiom", "unique"].includes(scan.next)) statements(scan, "operator");
    scan.closeScopes(open);
    if (!scan.take("}")) scan.expect("brace");
  });
}

function typeDeclaration(scan: Scanner, part: (scan: Scanner) => void): void {
  const entity = heading(scan, "type");
  scan.inside(entity, () => {
    const { position } = scan;
    while (scan.take("[", ",")) {
      const name = scan.takeName("newName");
      if (name) scan.declare(name, "typeParameter", name.text).scope = scan.extent;
    }
    scan.take("]");
    if (entity) entity.signature += scan.textSince(position);
    while (!scan.done && scan.next !== "{") scan.skip();
    scan.expect("brace");
    parts(scan, part);
    if (part === constructor) scan.expect("derives");
    if (scan.take("derives")) parts(scan, derivation);
  });
}

function parts(scan: Scanner, part: (scan: Scanner) => void): void {
  scan.nested(() => {
    while (!scan.take("}")) {
      const { position, done } = scan;
      part(scan);
      if (done) return;
      if (scan.position === position) scan.skip();
    }
  });
}

function domainMember(scan: Scanner): void {
  scan.expect("domainMember");
  if (scan.next === "axiom") {
    scan.inside(heading(scan, "axiom"), () => body(scan));
  } else if (scan.next === "function" || scan.next === "unique") {
    const entity = heading(scan, "function");
    scan.inside(entity, () => {
      const before = scan.entities.length;
      completeSignature(scan, entity, scan.take("(") ? domainParameters(scan) : []);
      scan.closeScopes(scan.entities.slice(before));
    });
  }
}

/** They need no names. */
function domainParameters(scan: Scanner): string[] {
  const found: string[] = [];
  do {
    const { position } = scan;
    const named = scan.peek(1)?.text === ":" ? binding(scan, "parameter") : undefined;
    if (named) found.push(named.signature);
    else if (type(scan)) found.push(scan.textSince(position));
  } while (scan.take(","));
  scan.take(")");
  return found;
}

/** Its parameters are the destructors, which are written like fields. */
function constructor(scan: Scanner): void {
  const name = scan.takeName("newName");
  if (!name) return;
  const entity = scan.declare(name, "constructor", name.text);
  scan.inside(entity, () => completeSignature(scan, entity, signatures(parameters(scan, "field"))));
  entity.type = entity.container && { name: entity.container.name, args: [] };
}

function derivation(scan: Scanner): void {
  scan.takeMention("value", "newName");
  if (scan.next === "[") typeArguments(scan);
  while (scan.take("without", ",")) scan.takeMention("member", "member");
}
