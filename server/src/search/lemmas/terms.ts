// The terms that a proof of a lemma meets when it unfolds a definition once, and matching against them.
import { not } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import type { Printer } from "../../core/printer";
import type { Program } from "../../core/program";
import { replaceVariables, rewrite } from "../../core/rewriting";
import { allExpressions, conjuncts, subexpressions } from "../../core/traversal";

/** Something that is well defined where its guards hold, each of which may need those before it. */
export interface Guarded<Value> {
  readonly guards: readonly Expr[];
  readonly value: Value;
}

export type Applied = Extract<Expr, { kind: "application" | "domainApplication" }>;

/** Values for the parameters of a lemma. */
export type Binding = ReadonlyMap<string, Expr>;

export const isApplied = (expr: Expr): expr is Applied => expr.kind === "application" || expr.kind === "domainApplication";

/** The applications in an expression, the outermost first. Those that name a quantified variable are among them. */
export function applicationsOf(expr: Expr, guards: readonly Expr[] = []): Guarded<Applied>[] {
  const under = (guard: Expr, inner: Expr) => applicationsOf(inner, [...guards, ...conjuncts(guard)]);
  if (expr.kind === "let") return applicationsOf(inlined(expr), guards);
  if (expr.kind === "conditional")
    return [
      ...applicationsOf(expr.condition, guards),
      ...under(expr.condition, expr.then),
      ...under(not(expr.condition), expr.otherwise),
    ];
  if (expr.kind === "binary" && (expr.operator === "implies" || expr.operator === "or"))
    return [...applicationsOf(expr.left, guards), ...under(expr.operator === "or" ? not(expr.left) : expr.left, expr.right)];
  if (
    expr.kind === "binary" &&
    expr.operator === "and" &&
    !allExpressions([expr.left]).some(({ kind }) => kind === "application")
  )
    return [...applicationsOf(expr.left, guards), ...under(expr.left, expr.right)];
  const inner = subexpressions(expr).flatMap((each) => applicationsOf(each, guards));
  return isApplied(expr) ? [{ guards, value: expr }, ...inner] : inner;
}

function inlined(expr: Expr): Expr {
  return expr.kind === "let" ? inlined(replaceVariables(expr.body, new Map([[expr.variable.name, expr.value]]))) : expr;
}

/** What an application is equal to, case by case. */
export function casesOf(program: Program, { guards, value }: Guarded<Applied>): Guarded<Expr>[] {
  const definition = program.functions.find(({ name }) => name === value.name);
  if (!definition?.body) return [];
  const split = (whole: Expr, guards: readonly Expr[]): Guarded<Expr>[] => {
    const expr = inlined(whole);
    if (expr.kind !== "conditional") return [{ guards, value: expr }];
    const { condition, then, otherwise } = expr;
    return [...split(then, [...guards, ...conjuncts(condition)]), ...split(otherwise, [...guards, ...negated(condition)])];
  };
  const args = new Map(definition.parameters.map(({ name }, at) => [name, value.args[at]]));
  return split(replaceVariables(definition.body, args), guards);
}

function negated(condition: Expr): Expr[] {
  const isOr = condition.kind === "binary" && condition.operator === "or";
  return isOr ? [condition.left, condition.right].flatMap(negated) : [not(condition)];
}

export function replaced(root: Expr, part: Expr, by: Expr): Expr {
  return rewrite(root, (each) => (each === part ? by : undefined));
}

export class Matcher {
  constructor(
    private readonly printer: Printer,
    private readonly parameters: ReadonlySet<string>,
  ) {}

  /** The values that make the pattern the term. */
  exactly(pattern: Expr, term: Expr): Binding | undefined {
    if (pattern.kind === "variable" && this.parameters.has(pattern.name)) return new Map([[pattern.name, term]]);
    const [mine, theirs] = [subexpressions(pattern), subexpressions(term)];
    if (mine.length === 0) return this.same(pattern, term) ? new Map() : undefined;
    if (headOf(pattern) !== headOf(term) || mine.length !== theirs.length) return undefined;
    return mine.reduce<Binding | undefined>((sum, each, at) => this.joined(sum, this.exactly(each, theirs[at])), new Map());
  }

  /** The same, but an argument that does not match is passed over. */
  loosely(pattern: Applied, term: Applied): Binding | undefined {
    if (pattern.name !== term.name) return undefined;
    return pattern.args.reduce<Binding>((sum, each, at) => this.joined(sum, this.exactly(each, term.args[at])) ?? sum, new Map());
  }

  /** Undefined if they disagree. */
  joined(a: Binding | undefined, b: Binding | undefined): Binding | undefined {
    const agree = a && b && [...b].every(([name, value]) => this.same(a.get(name) ?? value, value));
    return agree ? new Map([...a, ...b]) : undefined;
  }

  same(a: Expr, b: Expr): boolean {
    return a === b || this.printer.expression(a) === this.printer.expression(b);
  }
}

function headOf(expr: Expr): string {
  return `${expr.kind} ${"operator" in expr ? expr.operator : "name" in expr ? expr.name : "field" in expr ? expr.field : ""}`;
}
