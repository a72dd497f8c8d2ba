// Reads what stands in a file outside functions. An error in a function's body or contract spoils only that function.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Span } from "../../../core/span";
import { attempt } from "../../../frontend/problems";
import { malformed } from "../problems";
import { type Attribute, firstForeign } from "./attributes";
import type { Cursor } from "./cursor";
import { expectedClause, readContract, startsContract, takeAnnotation } from "./read-clauses";
import {
  finishDeclaration,
  type Heading,
  isNoreturn,
  readAssembly,
  readHeading,
  readStaticAssertion,
  startsAssembly,
  startsStaticAssertion,
} from "./read-declarations";
import { readLogicDeclaration, startsLogic } from "./read-logic";
import { ghostCursor, readBlock } from "./read-statements";
import { OLD_STYLE, readSpecifiers, type Specifiers } from "./read-types";
import { covering, isGhost, type Token } from "./tokens";
import type { Declaration, Foreign, FunctionDefinition, TopLevel } from "./tree";

/** Reads one comment of ACSL's declarations, or one declaration of C with its contract. */
export function readTopLevel(cursor: Cursor): TopLevel[] {
  const found: TopLevel[] = [];
  const contract: Cursor[] = [];
  for (let comment = takeAnnotation(cursor); comment; comment = takeAnnotation(cursor)) {
    while (startsLogic(comment)) found.push(readLogicDeclaration(comment));
    if (!comment.atEnd) contract.push(comment);
    if (contract.length === 0) return found;
  }
  const token = cursor.token();
  const isOther = !token || isGhost(token) || token.text === ";" || startsStaticAssertion(cursor) || startsAssembly(cursor);
  if (!isOther) return [...found, ...readExternal(cursor, contract)];
  if (contract.length > 0) strayContract(contract[0]);
  if (token && isGhost(token)) return readGhost(cursor);
  if (cursor.take(";")) return [];
  return [startsAssembly(cursor) ? readAssembly(cursor) : readStaticAssertion(cursor)];
}

function strayContract(comment: Cursor): never {
  if (!startsContract(comment)) expectedClause(comment, "`requires`, `predicate` or `lemma`");
  return malformed(comment.here, "A contract must stand right before one function.");
}

function readGhost(cursor: Cursor): TopLevel[] {
  const comment = cursor.next();
  const inside = ghostCursor(comment, cursor);
  const declarations: (Declaration | FunctionDefinition)[] = [];
  while (!inside.atEnd) {
    for (const each of readTopLevel(inside)) {
      if (each.kind !== "declaration" && each.kind !== "function")
        malformed(each.span, "Ghost code declares only variables, types and functions.");
      declarations.push(each);
    }
  }
  return [{ kind: "ghost", span: comment.span, declarations }];
}

function readExternal(cursor: Cursor, comments: readonly Cursor[]): TopLevel[] {
  const [start, first] = [cursor.here, cursor.position];
  const specifiers = readSpecifiers(cursor);
  const heading = cursor.peek() === ";" ? undefined : readHeading(cursor, specifiers);
  const isOldStyle = heading?.type.kind === "foreign" && heading.type.what === OLD_STYLE;
  if (isOldStyle && cursor.token()?.kind === "name") while (!cursor.atEnd && cursor.peek() !== "{") cursor.next();
  if (heading && cursor.peek() === "{") {
    const definition = readFunction(cursor, start, specifiers, heading, comments);
    const written = [...comments.flatMap(({ tokens }) => tokens), ...cursor.tokens.slice(first, cursor.position)];
    return [{ ...definition, mentions: namesIn(written) }, ...runUncalled(heading.attributes)];
  }
  const { declaration, attributes } = finishDeclaration(cursor, start, specifiers, heading);
  if (comments.length === 0) return [declaration, ...runUncalled(attributes)];
  const mayBeFunction = heading && ["function", "named", "foreign"].includes(heading.type.kind);
  if (!mayBeFunction || declaration.declarators.length > 1 || specifiers.storage === "typedef") strayContract(comments[0]);
  const contract = contractOf(cursor, heading, comments);
  return [
    { ...declaration, span: covering(declaration.span, contract.contract?.span ?? start), ...contract },
    ...runUncalled(attributes),
  ];
}

/** Such code runs before or after `main`, so it bears on functions that never call it. */
function runUncalled(attributes: readonly Attribute[]): Foreign[] {
  return attributes.filter(({ name }) => ["constructor", "destructor", "section"].includes(name)).map(({ foreign }) => foreign);
}

function contractOf({ names }: Cursor, { type, nameSpan }: Heading, comments: readonly Cursor[]) {
  let contractProblem: Diagnostic | undefined;
  const read = () => names.scoped(() => readContract(comments), type.kind === "function" ? type.parameters : []);
  const contract = comments.length > 0 ? attempt(nameSpan, (problem) => (contractProblem = problem), read) : undefined;
  return { contract, contractProblem };
}

function readFunction(
  cursor: Cursor,
  start: Span,
  { storage, inline }: Specifiers,
  heading: Heading,
  comments: readonly Cursor[],
): Omit<FunctionDefinition, "mentions"> {
  const { name, nameSpan, type } = heading;
  if ((type.kind !== "function" && type.kind !== "foreign") || storage === "typedef") cursor.expected("`;` or `=`");
  const [open, end] = [cursor.here, cursor.afterPartner()];
  const first = comments.at(0)?.here ?? start;
  const contract = contractOf(cursor, heading, comments);
  let problem: Diagnostic | undefined;
  cursor.names.currentFunction = name;
  const read = () => cursor.names.scoped(() => readBlock(cursor), type.kind === "function" ? type.parameters : []);
  const body = attempt(nameSpan, (each) => (problem = each), read);
  cursor.names.currentFunction = "";
  if (body && cursor.position !== end) malformed(open, "The brackets of this function do not match.");
  cursor.position = end;
  return {
    kind: "function",
    span: covering(cursor.since(start), first),
    name,
    nameSpan,
    storage,
    inline,
    noreturn: isNoreturn(heading),
    type: firstForeign(heading.attributes, "object") ?? type,
    ...contract,
    body: body ?? { kind: "block", span: cursor.since(open), body: [] },
    problem,
  };
}

function namesIn(tokens: readonly Token[], names = new Set<string>()): Set<string> {
  for (const { kind, text, inner } of tokens) {
    if (kind === "name") names.add(text);
    else if (inner) namesIn(inner, names);
  }
  return names;
}
