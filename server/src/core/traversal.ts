// Generic walks over core trees.
import type { Expr, Variable, VariableUse } from "./expressions";
import type { Block, Decreases, Member, Statement } from "./program";

export function subexpressions(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "integer":
    case "boolean":
    case "null":
    case "amount":
    case "variable":
    case "result":
      return [];
    case "unary":
      return [expr.operand];
    case "binary":
    case "wand":
      return [expr.left, expr.right];
    case "collection":
    case "application":
    case "domainApplication":
    case "predicate":
      return expr.args;
    case "conditional":
      return [expr.condition, expr.then, expr.otherwise];
    case "let":
      return [expr.value, expr.body];
    case "quantifier":
      return [...expr.triggers.flat(), expr.body];
    case "field":
      return [expr.receiver];
    case "acc":
      return expr.amount ? [expr.location, expr.amount] : [expr.location];
    case "old":
      return [expr.body];
    case "unfolding":
      return [expr.access, expr.body];
    case "applying":
      return [expr.wand, expr.body];
    case "asserting":
      return [expr.assertion, expr.body];
    case "perm":
      return [expr.resource];
    case "forperm":
      return [expr.resource, expr.body];
    case "inhaleExhale":
      return [expr.inhaled, expr.exhaled];
  }
}

/** The expressions and all that lies below them, parents first and from left to right. */
export function allExpressions(roots: readonly Expr[]): Expr[] {
  const found: Expr[] = [];
  const pending = roots.toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    found.push(next);
    const children = subexpressions(next);
    for (let i = children.length - 1; i >= 0; i--) pending.push(children[i]);
  }
  return found;
}

export function substatements(statement: Statement): Block {
  switch (statement.kind) {
    case "block":
    case "isolated":
    case "cut":
    case "while":
      return statement.body;
    case "if":
      return [...statement.then, ...statement.otherwise];
    case "package":
      return statement.script;
    default:
      return [];
  }
}

/** The statements and all that are nested in them, in the order of the text. */
export function allStatements(block: Block): Statement[] {
  const found: Statement[] = [];
  const pending = block.toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    found.push(next);
    const children = substatements(next);
    for (let i = children.length - 1; i >= 0; i--) pending.push(children[i]);
  }
  return found;
}

/** The variables that the statement itself assigns. */
export function targetsOf(statement: Statement): readonly VariableUse[] {
  if (statement.kind === "assign" || statement.kind === "new") return [statement.target];
  return statement.kind === "call" ? statement.targets : [];
}

/** The variables that these statements, or those nested in them, assign or declare. */
export function assignedIn(block: Block): Set<string> {
  const variables = allStatements(block).flatMap((each): readonly Variable[] =>
    each.kind === "declare" ? [each.variable] : targetsOf(each),
  );
  return new Set(variables.map(({ name }) => name));
}

/** Whether a `goto` leads backwards, or into a `while` from outside it. */
export function hasLoopOfJumps(body: Block): boolean {
  const [passed, awaited] = [new Set<string>(), new Set<string>()];
  return allStatements(body).some((each) => {
    if (each.kind === "label") passed.add(each.name);
    if (each.kind === "while")
      for (const inner of allStatements(each.body)) if (inner.kind === "label" && awaited.has(inner.name)) return true;
    if (each.kind === "goto") awaited.add(each.label);
    return each.kind === "goto" && passed.has(each.label);
  });
}

export function decreasesExpressions(clauses: readonly Decreases[]): Expr[] {
  return clauses.flatMap(({ measure, condition }) => (condition ? [...measure, condition] : measure));
}

/** The expressions of the statement itself, not those of the statements nested in it. */
export function statementExpressions(statement: Statement): readonly Expr[] {
  switch (statement.kind) {
    case "declare":
    case "block":
    case "isolated":
    case "goto":
      return [];
    case "assign":
    case "write":
      return [statement.target, statement.value];
    case "new":
      return [statement.target];
    case "call":
      return [...statement.targets, ...statement.args];
    case "inhale":
    case "exhale":
    case "assert":
    case "assume":
    case "refute":
    case "cut":
      return [statement.assertion];
    case "fold":
    case "unfold":
      return [statement.access];
    case "package":
    case "apply":
      return [statement.wand];
    case "havoc":
      return statement.condition ? [statement.condition, statement.resource] : [statement.resource];
    case "if":
      return [statement.condition];
    case "while":
      return [statement.condition, ...statement.invariants, ...decreasesExpressions(statement.decreases)];
    case "label":
      return statement.invariants;
  }
}

export function contractExpressions(member: Member): Expr[] {
  return member.kind === "predicate" ? [] : [...member.requires, ...member.ensures, ...decreasesExpressions(member.decreases)];
}

export function bodyExpressions(member: Member): Expr[] {
  if (!member.body) return [];
  return member.kind === "method" ? allStatements(member.body).flatMap(statementExpressions) : [member.body];
}

/** Whether it asks what is held. The answer changes where a call or a loop sets a frame aside. */
export function asksPermissions(expr: Expr): boolean {
  return allExpressions([expr]).some(({ kind }) => kind === "perm" || kind === "forperm");
}

const purity = new WeakMap<Expr, boolean>();

/** Whether an assertion is a plain Boolean expression, with no resource to give or take. */
export function isPure(expr: Expr): boolean {
  let pure = purity.get(expr);
  if (pure === undefined) {
    pure = expr.kind !== "acc" && expr.kind !== "wand" && assertionParts(expr).every(isPure);
    purity.set(expr, pure);
  }
  return pure;
}

/** The children of an assertion that may be assertions themselves. */
export function assertionParts(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "binary":
      return expr.operator === "and" ? conjuncts(expr) : expr.operator === "implies" ? [expr.right] : [];
    case "conditional":
      return [expr.then, expr.otherwise];
    case "let":
    case "quantifier":
      return [expr.body];
    case "inhaleExhale":
      return [expr.inhaled, expr.exhaled];
    default:
      return [];
  }
}

/** The operands of a chain of `and`s, from left to right. One with its own wording stays whole. */
export function conjuncts(expr: Expr): Expr[] {
  const found: Expr[] = [];
  const pending = [expr];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.kind === "binary" && next.operator === "and" && (next === expr || !next.reason)) pending.push(next.right, next.left);
    else found.push(next);
  }
  return found;
}
