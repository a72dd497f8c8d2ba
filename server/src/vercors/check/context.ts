// What is known at a place in a member while it is checked.
import type { Diagnostic } from "../../core/diagnostics";
import type { Span } from "../../core/span";
import type { SymbolKind } from "../../frontend/editing";
import { attempt, type Expansion } from "../../frontend/problems";
import type { Declared, Name, Scope, Wanted } from "../../frontend/scopes";
import type { Expr, Field, Variable } from "../../ir/tree";
import type { Type } from "../../ir/types";
import { Names, quote } from "../../ir/work";
import type { Binding, Expression, Field as WrittenField } from "../syntax/tree";
import { describeVariable } from "./descriptions";
import type { Globals, Home, Signature } from "./globals";

export type Meaning =
  | { readonly kind: "variable"; readonly variable: Variable }
  | { readonly kind: "field"; readonly field: Field; readonly owner: Type; readonly written: WrittenField }
  | { readonly kind: "routine"; readonly signature: Signature }
  /** A class or an ADT, with its own type parameters as arguments. */
  | { readonly kind: "owner" | "typeParameter"; readonly type: Type }
  /** As a caller names them: the `index`th of a routine's `given` or `yields` parameters. */
  | { readonly kind: "given" | "yields"; readonly index: number }
  | { readonly kind: "label" | "threads" | "invariant" };

/** The work on one declaration. After an error it goes on, so that the editor learns of every name. */
export class Work {
  readonly diagnostics: Diagnostic[] = [];
  readonly names = new Names();
  /** Where each of the user's variables is declared, by its name in the IR. */
  readonly declared = new Map<string, Span>();
  /** The names of those that are declared `final`. */
  readonly finals = new Set<string>();
  /** How many statements and clauses have an error, or use something that has one. */
  failures = 0;
  private hasFailed = false;

  constructor(readonly expansion: Expansion) {}

  /** Only the first error of a statement or clause is reported, since the others may follow from it. */
  fail(diagnostic?: Diagnostic): void {
    if (this.hasFailed) return;
    if (diagnostic) this.diagnostics.push(diagnostic);
    this.hasFailed = true;
    this.failures++;
  }

  /** Checks a statement or clause, and gives nothing if that has an error. */
  unit<Result>(span: Span, check: () => Result): Result | undefined {
    const outer = this.hasFailed;
    const [result, hasFailed] = this.afresh(span, check);
    this.hasFailed = outer;
    return hasFailed ? undefined : result;
  }

  private afresh<Result>(span: Span, check: () => Result): [Result | undefined, boolean] {
    this.hasFailed = false;
    return [attempt(span, (each) => this.fail(each), check), this.hasFailed];
  }
}

export interface Context {
  readonly globals: Globals;
  readonly work: Work;
  readonly scope: Scope<Meaning>;
  readonly home?: Home;
  readonly self?: Variable;
  /** What `\result` means. */
  readonly result?: Variable;
  /** Only code may call methods and make objects. */
  readonly isCode?: boolean;
  /** The labels so far. Absent where there is no earlier state to speak of. */
  readonly labels?: ReadonlySet<string>;
  /** `perm` has a meaning only in a statement, which is checked in the one state where it stands. */
  readonly mayInspect?: boolean;
  /** In a method or its contract, where an assertion is both inhaled and exhaled. */
  readonly inMethod?: boolean;
  /** The values of expressions that have been evaluated once and for all. */
  readonly evaluated?: ReadonlyMap<Expression, Expr>;
  /** The type that this `new` must have. */
  readonly expected?: { readonly node: Expression; readonly type: Type };
  /** A contract above this place may name the variables that are declared here. */
  readonly hoists?: boolean;
  /** In the claim of a cut: the quantifiers whose variables its argument may name. They declare them in the cut's scope. */
  readonly opened?: ReadonlySet<Expression>;
}

/** What is known at a statement, besides what an expression needs. */
export interface Code extends Context {
  readonly labels: Set<string>;
  readonly method: {
    /** Where its labels are declared. */
    readonly scope: Scope<Meaning>;
    /** A jump may name a label that is still to come. */
    readonly jumps: Name[];
    readonly signature: Signature;
    readonly parameters: readonly Variable[];
    readonly result?: Variable;
  };
  /** The method has a `decreases` clause. */
  readonly mustEnd: boolean;
}

export const nested = <Outer extends Context>(context: Outer, extent: Span): Outer => ({
  ...context,
  scope: context.scope.nested(extent),
});
export const specifying = <Outer extends Context>(context: Outer): Outer =>
  context.isCode ? { ...context, isCode: false } : context;
export const expecting = (context: Context, node: Expression, type: Type | undefined): Context =>
  node.kind === "new" && type ? { ...context, expected: { node, type } } : context;
export const textOf = ({ globals }: Context, span: Span): string => quote(globals.texts, span);

/** Declares a variable of the user's. */
export function bind(context: Context, binding: Binding, type: Type, kind: SymbolKind = "variable"): Variable {
  const variable = context.work.names.named(binding.name.text, type, binding.name.span);
  context.work.declared.set(variable.name, binding.name.span);
  if (binding.isFinal) context.work.finals.add(variable.name);
  context.scope.declare(binding.name, { kind: "variable", variable }, describeVariable(binding, kind, context.hoists));
  return variable;
}

/** What the name can mean at its place. Failing that, it means something that the compiler hides there, and gets a warning. */
export function visible(
  { globals, work }: Context,
  { text, span }: Name,
  find: (isVisible: Wanted<Meaning>) => readonly Declared<Meaning>[],
): readonly Declared<Meaning>[] {
  const found = find((meaning) => globals.isVisible(meaning, span));
  const hidden = found.length === 0 && globals.isCode(span) ? find((meaning) => globals.isVisible(meaning)) : [];
  const message = `This will not compile: ${text} is declared in an annotation, or is not accessible here.`;
  if (hidden.length > 0) work.diagnostics.push({ severity: "warning", code: "typechecker.warning", span, message });
  return hidden.length > 0 ? hidden : found;
}

/** Of two variables with one name in one block, the later hides the earlier. */
export function resolveName(context: Context, name: Name, wanted: Wanted<Meaning>): Meaning | undefined {
  const { scope } = context;
  const found = visible(context, name, (isVisible) => scope.candidates(name, (each) => wanted(each) && isVisible(each)));
  return scope.refer(name.span, found.at(-1))?.meaning;
}
