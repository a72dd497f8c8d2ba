// The scan of statements, clauses and macros.
import { bindings, expression } from "./scan-expressions";
import type { Draft, Expectation, Scanner } from "./scanner";
import { BOUNDARIES, CLAUSES, GHOST_STATEMENTS, INFIX } from "./vocabulary";

/** Returns the text of each. */
export function clauses(scan: Scanner, expectation: Expectation): string[] {
  const found: string[] = [];
  for (;;) {
    while (scan.take(";"));
    scan.expect(expectation);
    if (!CLAUSES.includes(scan.next)) return found;
    const { position, next } = scan;
    scan.ghost(() => {
      scan.skip();
      if (next !== "decreases" || !scan.take("*", "_")) {
        do expression(scan);
        while (scan.take(","));
      }
      if (next === "decreases" && scan.take("if")) expression(scan);
    });
    found.push(scan.textSince(position));
  }
}

/** Does nothing unless a brace comes next. */
export function block(scan: Scanner): void {
  if (scan.next !== "{") return;
  scan.nested(() => {
    statements(scan, "statement");
    scan.take("}");
  });
}

/** Up to a closing brace. */
export function statements(scan: Scanner, expectation: Expectation): void {
  const locals: Draft[] = [];
  for (;;) {
    scan.expect(expectation);
    if (scan.done || scan.next === "}") break;
    const { position } = scan;
    statement(scan, locals);
    if (scan.position === position) scan.skip();
  }
  scan.closeScopes(locals);
}

/** An assignment is read as several statements: each target, and the value with its `:=`. */
function statement(scan: Scanner, locals: Draft[]): void {
  const first = scan.peek();
  if (GHOST_STATEMENTS.includes(scan.next)) scan.ghost(() => ghostStatement(scan));
  else if (scan.next === "{") block(scan);
  else if (scan.next === "define") macro(scan);
  else if (scan.take("var")) for (const each of bindings(scan, "variable", first)) locals.push(each);
  else if (scan.take("goto")) scan.takeMention("label", "label");
  else if (scan.take("if", "elseif")) {
    expression(scan);
    scan.expect("brace");
    block(scan);
    scan.expect("else");
  } else if (scan.take("while")) {
    expression(scan);
    clauses(scan, "loopClause");
    scan.expect("brace");
  } else if (scan.take("label")) {
    const name = scan.takeName("newName");
    const scope = { start: scan.owner?.span.start ?? scan.extent.start, end: scan.extent.end };
    if (name) scan.declare(name, "label", `label ${name.text}`, first).scope = scope;
    if (scan.next === "invariant") clauses(scan, "loopClause");
  } else if (scan.next === "wand" && scan.peek(1)?.kind === "name" && scan.peek(2)?.text === ":=") {
    scan.ghost(() => {
      const { position } = scan;
      scan.skip();
      const name = scan.takeName("newName");
      scan.skip();
      expression(scan);
      if (name) locals.push(scan.declare(name, "variable", scan.textSince(position), first));
    });
  } else if (CLAUSES.includes(scan.next)) clauses(scan, "loopClause");
  else {
    scan.take(":=");
    expression(scan);
  }
}

function ghostStatement(scan: Scanner): void {
  const keyword = scan.next;
  scan.skip();
  if (keyword === "fold" || keyword === "unfold") scan.expect("predicate");
  const bound = keyword === "quasihavocall" ? bindings(scan, "variable") : [];
  scan.take("::");
  expression(scan, bound);
  if (keyword === "package") block(scan);
}

export function macro(scan: Scanner): void {
  const first = scan.peek();
  const { position, owner } = scan;
  scan.skip();
  const name = scan.takeName("newName");
  // One inside another is an error, and is read as loose statements.
  if (!name || owner?.kind === "macro") return;
  const entity = scan.declare(name, "macro", "", first);
  entity.scope = owner && scan.extent;
  const before = scan.entities.length;
  scan.inside(entity, () => {
    if (hasParameters(scan)) {
      const formals: Draft[] = [];
      while (scan.take("(", ",")) {
        const formal = scan.takeName("newName");
        if (formal) formals.push(scan.declare(formal, "parameter", formal.text));
        if (scan.take(")")) break;
      }
      entity.formals = formals;
      entity.parameters = formals.map((each) => each.name);
    }
    const body = scan.position;
    entity.signature = scan.textSince(position).replace(/ ?, ?/g, ", ");
    entity.isStatement = scan.next === "{";
    if (entity.isStatement) block(scan);
    else {
      expression(scan);
      entity.contract = [scan.textSince(body)];
    }
    scan.closeScopes(scan.entities.slice(before).filter(({ kind }) => kind === "parameter"));
    for (const each of scan.entities.slice(before)) {
      if (each.kind === "label") each.scope = { start: entity.span.start, end: scan.offset };
    }
  });
}

/** The parenthesis after a macro's name may also start its body. */
function hasParameters(scan: Scanner): boolean {
  if (scan.next !== "(") return false;
  let ahead = 1;
  while (scan.peek(ahead)?.kind === "name" || scan.peek(ahead)?.text === ",") ahead++;
  const [closer, after] = [scan.peek(ahead), scan.peek(ahead + 1)?.text];
  if (closer && closer.text !== ")") return false;
  if (after === undefined) return scan.peek(-1)?.end === scan.offset;
  return after === "-" || !(INFIX.has(after) || BOUNDARIES.has(after) || [".", ";", "}"].includes(after));
}
