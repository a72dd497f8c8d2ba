// Reads ACSL's clauses: those of a contract, and those that stand among statements.
import type { Span } from "../../../core/span";
import { malformed } from "../problems";
import { Cursor } from "./cursor";
import { readRange, readTerm, takeTermName } from "./read-terms";
import { covering, isGhost, type Token, words } from "./tokens";
import type { Behavior, Claim, Contract, ContractClause, Coverage, Expression, Foreign, Locations, LoopClause } from "./tree";

const CLAIMS = ["requires", "ensures", "assumes", "terminates", "exits", "decreases"] as const;
const FRAMES = ["assigns", "allocates", "frees"] as const;
const ABRUPT = ["breaks", "continues", "returns"] as const;
const MODES = ["check", "admit"] as const;
const CONTRACT_WORDS = new Set([...CLAIMS, ...FRAMES, ...ABRUPT, "behavior", "complete", "disjoint"]);
const STATEMENT_WORDS = words("assert check admit loop invariant for");

/** A cursor in the ACSL comment here, if there is one that is not ghost code. `//@` comments that follow each other are one. */
export function takeAnnotation(cursor: Cursor): Cursor | undefined {
  const first = cursor.token();
  if (!first?.inner || isGhost(first)) return undefined;
  const comments = [cursor.next()];
  const isLine = (token?: Token) => token?.inner !== undefined && token.text.startsWith("//") && !isGhost(token);
  while (isLine(first) && isLine(cursor.token())) comments.push(cursor.next());
  return new Cursor(
    comments.flatMap(({ inner = [] }) => inner),
    first.span,
    cursor.names,
    true,
  );
}

export function startsContract(cursor: Cursor): boolean {
  const isModified = MODES.some((each) => each === cursor.peek());
  return isModified ? ["requires", "ensures", "exits"].includes(cursor.peek(1)) : CONTRACT_WORDS.has(cursor.peek());
}

export function expectedClause(cursor: Cursor, examples: string): never {
  if (STATEMENT_WORDS.has(cursor.peek())) malformed(cursor.here, `\`${cursor.peek()}\` must stand inside a function.`);
  return cursor.expected(`an ACSL clause, such as ${examples}`);
}

/** Of all the comments before one function. */
export function readContract(comments: readonly Cursor[]): Contract {
  const [clauses, behaviors, coverage]: [ContractClause[], Behavior[], Coverage[]] = [[], [], []];
  let span = comments[0].here;
  for (const cursor of comments) {
    while (!cursor.atEnd) {
      if (cursor.peek() === "behavior") behaviors.push(readBehavior(cursor, clauses));
      else if (cursor.peek() === "complete" || cursor.peek() === "disjoint") coverage.push(readCoverage(cursor));
      else if (cursor.peek() === "assumes") malformed(cursor.here, "`assumes` must stand in a behavior.");
      else clauses.push(readContractClause(cursor));
    }
    span = covering(span, cursor.here);
  }
  return { span, clauses, behaviors, coverage };
}

/** `terminates` and `decreases` speak of the whole function, so they go to its `general` clauses. */
function readBehavior(cursor: Cursor, general: ContractClause[]): Behavior {
  const { span: start } = cursor.next();
  const name = readBehaviorName(cursor);
  cursor.expect(":");
  const clauses: ContractClause[] = [];
  while (!cursor.atEnd && !["behavior", "complete", "disjoint"].includes(cursor.peek())) {
    const clause = readContractClause(cursor);
    (clause.kind === "terminates" || clause.kind === "decreases" ? general : clauses).push(clause);
  }
  return { kind: "behavior", span: cursor.since(start), ...name, clauses };
}

/** C's keywords may name a behavior. */
function readBehaviorName(cursor: Cursor) {
  const { text, span } = cursor.token()?.kind === "name" ? cursor.next() : cursor.expected("the name of a behavior");
  return { name: text, nameSpan: span };
}

function readCoverage(cursor: Cursor): Coverage {
  const { text, span: start } = cursor.next();
  cursor.expect("behaviors");
  const behaviors = cursor.peek() === ";" ? [] : cursor.separated(() => readBehaviorName(cursor));
  return ended(cursor, { kind: text === "complete" ? text : "disjoint", span: cursor.since(start), behaviors });
}

function readContractClause(cursor: Cursor): ContractClause {
  const start = cursor.here;
  if (!startsContract(cursor)) expectedClause(cursor, "`requires`, `ensures` or `assigns`");
  const mode = cursor.takeOneOf(MODES);
  const frame = cursor.takeOneOf(FRAMES);
  if (frame) return ended(cursor, readLocations(cursor, frame, start));
  const keyword = cursor.takeOneOf(CLAIMS);
  if (keyword) return ended(cursor, measured(cursor, readClaim(cursor, keyword, start, mode)));
  const { text } = cursor.next();
  readTerm(cursor);
  return ended(cursor, cursor.foreign(start, `ACSL's \`${text}\``));
}

/** A clause's span stops before its semicolon. */
export function ended<T>(cursor: Cursor, clause: T): T {
  cursor.expect(";");
  return clause;
}

function readNames(cursor: Cursor): string[] {
  const names: string[] = [];
  for (let name = takeTermName(cursor); name !== undefined; name = takeTermName(cursor)) names.push(name);
  return names;
}

function readClaim<Kind extends string>(cursor: Cursor, kind: Kind, start: Span, mode?: "check" | "admit"): Claim<Kind> {
  const names = readNames(cursor);
  const term = readTerm(cursor);
  return { kind, span: cursor.since(start), names, term, mode };
}

function measured<Kind extends string>(cursor: Cursor, claim: Claim<Kind>): Claim<Kind> | Foreign {
  if (!["decreases", "variant"].includes(claim.kind) || !cursor.take("for")) return claim;
  cursor.name("the name of a relation");
  return cursor.foreign(claim.span, "a measure with a relation of its own");
}

export function readLocationList(cursor: Cursor): Expression[] {
  return cursor.take("\\nothing") ? [] : cursor.separated(() => readRange(cursor));
}

function readLocations<Kind extends string>(cursor: Cursor, kind: Kind, start: Span): Locations<Kind> {
  const names = readNames(cursor);
  const locations = readLocationList(cursor);
  const from = kind === "assigns" && cursor.take("\\from") ? readLocationList(cursor) : undefined;
  return { kind, span: cursor.since(start), names, locations, from };
}

export type CodeClause = { readonly ofLoop: LoopClause } | { readonly statement: Claim<"assert"> | Foreign };

/** One clause of a comment inside a function. A statement contract takes the rest of the comment. */
export function readCodeClause(cursor: Cursor): CodeClause {
  const start = cursor.here;
  if (cursor.take("for")) {
    cursor.separated(() => readBehaviorName(cursor));
    cursor.expect(":");
    const clause = cursor.nested(() => readCodeClause(cursor));
    const foreign = cursor.foreign(start, "a clause that is only `for` some behaviors");
    return "ofLoop" in clause ? { ofLoop: foreign } : { statement: foreign };
  }
  if (startsContract(cursor)) {
    readContract([cursor]);
    return { statement: cursor.foreign(start, "a contract on a statement") };
  }
  const mode = cursor.takeOneOf(MODES);
  const startsLoopClause = cursor.peek() === "loop" && (!mode || cursor.peek(1) === "invariant");
  if (startsLoopClause) return { ofLoop: ended(cursor, readLoopClause(cursor, start, mode)) };
  if (mode ?? cursor.take("assert")) return { statement: ended(cursor, readClaim(cursor, "assert", start, mode)) };
  if (!cursor.take("invariant")) cursor.expected("an ACSL clause, such as `assert` or `loop invariant`");
  readClaim(cursor, "invariant", start);
  return { statement: ended(cursor, cursor.foreign(start, "`invariant` without `loop`")) };
}

function readLoopClause(cursor: Cursor, start: Span, mode?: "check" | "admit"): LoopClause {
  cursor.next();
  const keyword = cursor.takeOneOf(["invariant", "variant"]);
  if (keyword) return measured(cursor, readClaim(cursor, keyword, start, mode));
  if (cursor.take("assigns")) return readLocations(cursor, "assigns", start);
  const other =
    cursor.takeOneOf(["allocates", "frees", "pragma", "unroll"]) ?? cursor.expected("`invariant`, `assigns` or `variant`");
  while (!cursor.atEnd && cursor.peek() !== ";") cursor.next();
  return cursor.foreign(start, `ACSL's \`loop ${other}\``);
}
