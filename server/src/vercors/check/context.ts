// What is known at a place in a member while it is checked.
import type { Diagnostic } from "../../core/diagnostics";
import type { Span } from "../../core/span";
import type { SymbolKind } from "../../frontend/editing";
import { attempt, type Expansion } from "../../frontend/problems";
import type { Name, Scope } from "../../frontend/scopes";
import type { Field, Variable } from "../../ir/tree";
import type { Type } from "../../ir/types";
import { Names, quote } from "../../ir/work";
import type { Binding, Expression } from "../syntax/tree";
import { describeVariable } from "./descriptions";
import type { Globals, Home, Signature } from "./globals";

export type Meaning =
  | { readonly kind: "variable"; readonly variable: Variable }
  | { readonly kind: "field"; readonly field: Field; readonly owner: Type }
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
export const textOf = ({ globals }: Context, span: Span): string => quote(globals.texts, span);

/** Declares a variable of the user's. */
export function bind(context: Context, binding: Binding, type: Type, kind: SymbolKind = "variable"): Variable {
  const variable = context.work.names.named(binding.name.text, type, binding.name.span);
  context.scope.declare(binding.name, { kind: "variable", variable }, describeVariable(binding, kind, context.hoists));
  return variable;
}

/** Of two variables with one name in one block, the later hides the earlier. */
export function resolveName({ scope }: Context, name: Name, wanted: (meaning: Meaning) => boolean): Meaning | undefined {
  return scope.refer(name.span, scope.candidates(name, wanted).at(-1))?.meaning;
}
