// The scan of contracts and statements.
import { expression, variables } from "./scan-expressions";
import { declarer, startsDeclaration } from "./scan-types";
import type { Declared, Scanner } from "./scanner";
import { CLAUSES, COMMANDS, GHOST_COMMANDS, MODIFIERS } from "./vocabulary";

/** Returns the clauses as they are written. Before a member, `invariant` is one too. */
export function clauses(scan: Scanner, place: "declaration" | "statement"): string[] {
  const found: string[] = [];
  for (;;) {
    scan.expect(place);
    const { position, next } = scan;
    if (!CLAUSES.includes(next) && !(place === "declaration" && next === "invariant")) return found;
    scan.ghost(() => {
      scan.skip();
      if (next === "given" || next === "yields") declarer(scan, "parameter", `${next} `)();
      else expressions(scan);
      scan.take(";");
    });
    found.push(scan.textSince(position));
  }
}

function expressions(scan: Scanner): void {
  do expression(scan);
  while (scan.take(",", "=", "+=", "-=", "*=", "--"));
}

export function block(scan: Scanner): void {
  if (scan.next !== "{") return;
  // A modifier shows that a closing brace is missing, and that the next member has begun.
  const isOver = () => scan.next === "class" || (MODIFIERS.includes(scan.next) && scan.next !== "ghost");
  scan.nested(() => {
    scan.scoped(() => scan.parts(() => statement(scan), isOver));
    scan.take("}");
  });
}

function statement(scan: Scanner): void {
  const start = scan.offset;
  clauses(scan, "statement");
  const { next } = scan;
  const isFollowedBy = (...texts: string[]) => texts.includes(scan.peek(1)?.text ?? "");
  const isName = scan.peek()?.kind === "name" && isFollowedBy("=", ".", "[", "++", "--");
  if (next === "{") block(scan);
  else if (next === "ghost") scan.ghost(() => scan.nested(() => statement(scan)));
  else if (GHOST_COMMANDS.includes(next)) scan.ghost(() => command(scan));
  else if (COMMANDS.includes(next)) command(scan);
  else if (isName) simple(scan);
  else if (["if", "while", "for"].includes(next)) scan.scoped(() => scan.nested(() => headed(scan)), start);
  else if (["else", "extract", "frame", "parallel", "sequential"].includes(next)) scan.nested(() => statement(scan));
  else if (["par", "vec", "and", "invariant"].includes(next)) scan.scoped(() => scan.nested(() => named(scan)));
  else if (next === "barrier" || next === "atomic") scan.nested(() => synchronised(scan));
  else if (scan.take("label", "send")) label(scan);
  else if (scan.take("goto", "recv")) scan.takeMention("label");
  else simple(scan);
}

function command(scan: Scanner): void {
  const hasScript = scan.next === "package";
  const known = scan.entities.length;
  scan.skip();
  expression(scan);
  if (hasScript) block(scan);
  if (scan.next === "by") argument(scan, scan.entities.slice(known));
  scan.take(";");
}

/** The quantified variables of the claim can be named in its argument too. */
function argument(scan: Scanner, bound: readonly Declared[]): void {
  while (scan.take("by", "so")) {
    if (scan.next === "{") block(scan);
    else expression(scan);
  }
  const isLeading = ({ scope }: Declared) => scope && /^[\s)]*by\b/.test(scan.source.slice(scope.end, scan.offset));
  for (const each of bound.filter(isLeading)) each.scope = each.scope && { start: each.scope.start, end: scan.offset };
}

function simple(scan: Scanner): void {
  if (startsDeclaration(scan)) variables(scan);
  else if (scan.next !== "}") expressions(scan);
  scan.take(";");
}

function header(scan: Scanner): void {
  if (!scan.take("(")) return;
  do {
    scan.expect("value");
    if (startsDeclaration(scan)) variables(scan);
    else expressions(scan);
  } while (scan.take(";"));
  scan.take(")");
}

/** The variable of a loop is known in the contract above it too. */
function headed(scan: Scanner): void {
  header(scan);
  statement(scan);
}

function named(scan: Scanner): void {
  label(scan);
  headed(scan);
}

function synchronised(scan: Scanner): void {
  while (scan.take("(", ",", ";")) scan.takeMention("label");
  scan.take(")");
  statement(scan);
}

function label(scan: Scanner): void {
  const keyword = scan.peek(-1);
  const name = scan.takeName("newName");
  if (name && keyword) scan.declare(name, "label", `${keyword.text} ${name.text}`, keyword);
}
