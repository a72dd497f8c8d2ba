// What is known at a place in a member while it is checked and lowered.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Expr, Variable } from "../../../core/expressions";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import type { Globals, Home, Instance, TypeScope } from "../check/globals";
import { type PvlType, same, type Value } from "../check/types";
import type { Expansion } from "../../../frontend/problems";
import type { Callable, Expression, Name, TypeSyntax } from "../syntax/tree";
import { assign, declare, use } from "./build";
import type { Library } from "./library";

/** What the members of a program share. */
export interface World {
  /** By file. */
  readonly texts: ReadonlyMap<string, string>;
  readonly globals: Globals;
  readonly library: Library;
  /** Those that have been named. Each is lowered in its turn. */
  readonly instances: Map<string, Instance>;
  /** For each call in a generic declaration, by its place: the overload that it means. */
  readonly overloads: Map<string, Callable>;
}

/** The work on one member. */
export class Work {
  readonly diagnostics: Diagnostic[] = [];
  private readonly taken = new Set<string>();
  private counter = 0;

  constructor(private readonly expansion: Expansion) {}

  readonly report = (diagnostic: Diagnostic): void => {
    this.diagnostics.push(diagnostic);
  };

  /** The name itself, the first time that it is asked for. */
  name(wanted: string): string {
    if (this.taken.has(wanted)) return this.invent(wanted);
    this.taken.add(wanted);
    return wanted;
  }

  invent(hint: string): string {
    return `${hint}#${++this.counter}`;
  }

  /** Inline definitions can double a member's size at each level. */
  spend(nodes: number, span: Span): void {
    this.expansion.grow(nodes, span);
  }
}

export interface Local extends Value {
  /** For a parameter that the body assigns to: its value at the call. */
  readonly entry?: Expr;
}

export interface Scope {
  readonly world: World;
  readonly work: Work;
  readonly home?: Home;
  readonly types: TypeScope;
  readonly self?: Value;
  readonly result?: Value;
  /** A block adds its declarations to a copy of its own. */
  readonly locals: Map<string, Local>;
  /** In code: where the calls and allocations inside an expression go. A specification may have none. */
  readonly effects?: Statement[];
  /** A variable that is being declared, which the call or `new` at this place may fill directly. */
  readonly destination?: { readonly span: Span; readonly variable: Variable; readonly type: PvlType };
  /** The variables that must keep their values here, each with the reason. */
  readonly frozen: ReadonlyMap<string, string>;
  /** In the body of a constructor: the statements that assign to its final fields. */
  readonly initialisations?: Map<Statement, { readonly field: string; readonly value: Expr }>;
  /** The labels so far. Absent where there is no earlier state to speak of. */
  readonly labels?: ReadonlySet<string>;
  /** `perm` has a meaning only in a statement, which is checked in the one state where it stands. */
  readonly mayInspect?: boolean;
  /** The amount that `AutoValue` stands for, in a method that borrows one. */
  readonly loan?: Expr;
  /** For each quantifier around, from the inside out, its triggers by group. */
  readonly triggers: readonly Map<string, Expr[]>[];
  readonly inlining: readonly Callable[];
  /** In the claim of a cut: the quantifiers whose variables its argument may name. Each notes here what it has in scope. */
  readonly opened?: ReadonlyMap<Expression, Map<string, Local>>;
}

export function emptyScope(world: World, work: Work, home: Home | undefined, types: TypeScope = home?.types ?? new Map()): Scope {
  return { world, work, home, types, locals: new Map(), frozen: new Map(), triggers: [], inlining: [] };
}

export const nested = <Outer extends Scope>(scope: Outer): Outer => ({ ...scope, locals: new Map(scope.locals) });
export const specifying = <Outer extends Scope>(scope: Outer): Outer => ({ ...scope, effects: undefined });
export const resolve = ({ world, types }: Scope, syntax: TypeSyntax): PvlType => world.globals.type(syntax, types);

export function textAt({ world }: Scope, { file, start }: Span, length: number): string {
  return world.texts.get(file)?.slice(start, start + length) ?? "";
}

export function quote(scope: Scope, span: Span): string {
  const text = textAt(scope, span, Math.min(span.end - span.start, 200)).replace(/\s+/g, " ");
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

/** Declares a variable of the user's. */
export function bind(scope: Scope, { text, span }: Name, type: PvlType): Variable {
  const variable = { name: scope.work.name(text), type: scope.world.library.type(type), span };
  scope.locals.set(text, { expr: use(variable), type });
  return variable;
}

export function invent(scope: Scope, hint: string, type: PvlType, span: Span): Variable {
  return { name: scope.work.invent(hint), type: scope.world.library.type(type), span };
}

/** The variable for the value of a call or a `new`. */
export function outcome(scope: Scope, type: PvlType, span: Span): Variable {
  const { destination } = scope;
  return destination?.span === span && same(destination.type, type)
    ? destination.variable
    : invent(scope, quote(scope, span), type, span);
}

/** Keeps the present value of an expression in a variable, which goes by the expression's text. */
export function remember(scope: Scope, expr: Expr): { readonly statements: Statement[]; readonly expr: Expr } {
  const variable = { name: scope.work.invent(quote(scope, expr.span)), type: expr.type, span: expr.span };
  return { statements: [declare(variable), assign(variable, expr)], expr: use(variable) };
}

export function freezing<Outer extends Scope>(scope: Outer, names: Iterable<string>, reason: string): Outer {
  return { ...scope, frozen: new Map([...scope.frozen, ...[...names].map((name) => [name, reason] as const)]) };
}

export function visibleVariables({ locals }: Scope): string[] {
  return [...locals.values()].flatMap(({ expr }) => (expr.kind === "variable" ? [expr.name] : []));
}
