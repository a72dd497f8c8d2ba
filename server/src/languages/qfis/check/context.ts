// What the check of one declaration knows, and what it has found.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Expr, Variable } from "../../../core/expressions";
import type { Span } from "../../../core/span";
import type { Extent } from "../../../frontend/editing";
import type { Concrete } from "../../../frontend/parsing/concrete";
import { childOf, childrenOf } from "../syntax";
import { formOf, type Piece, typeName, typeOfName } from "../tokens";

export interface Signature {
  readonly kind: "routine" | "function" | "predicate";
  readonly name: string;
  readonly nameSpan: Span;
  readonly parameters: readonly Variable[];
  readonly results: readonly Variable[];
  readonly modifies: ReadonlySet<string>;
}

/** What the whole file declares. */
export interface Declared {
  readonly globals: Map<string, Variable>;
  readonly callables: Map<string, Signature>;
  /** Names from declarations that do not parse. Nothing is reported about their uses. */
  readonly broken: Set<string>;
}

export interface Binding {
  readonly role: "parameter" | "variable" | "global" | "bound";
  readonly span: Span;
  readonly value: Expr;
}

/** Where an expression stands. */
export interface Place {
  readonly scope: ReadonlyMap<string, Binding>;
  /** The scope inside `old`, where that may be written. */
  readonly entry?: ReadonlyMap<string, Binding>;
  /** Code would run, so it has no quantifiers and no specification functions. Axioms and triggers are not checked for bounds. */
  readonly mode: "code" | "assertion" | "logic";
  /** Of the clause. */
  readonly label?: string;
}

export class Context {
  readonly diagnostics: Diagnostic[] = [];
  /** The routines, predicates and functions that the declaration names. */
  readonly uses = new Set<string>();
  private usesBroken = false;
  private invented = 1;

  constructor(
    private readonly file: string,
    private readonly piece: Piece,
    readonly declared: Declared,
  ) {}

  get isSound(): boolean {
    return this.diagnostics.length === 0 && !this.usesBroken;
  }

  span({ start, end }: Extent): Span {
    return { file: this.file, start: this.piece.start + start, end: this.piece.start + end };
  }

  text({ start, end }: Extent): string {
    return this.piece.text.slice(start, end);
  }

  /** On one line, with no comments. */
  phrase(node: Extent): string {
    return this.text(node)
      .replace(/--[^\r\n]*/g, "")
      .replace(/\s+/g, " ");
  }

  /** A variable's name that is shown as the given text. */
  invent(shown: string): string {
    return `${shown}#${++this.invented}`;
  }

  report(node: Extent, message: string, code = "typechecker.error"): void {
    this.diagnostics.push({ severity: "error", code, message, span: this.span(node) });
  }

  reportUnknown(name: Concrete, message: string): void {
    if (this.declared.broken.has(this.text(name))) this.usesBroken = true;
    else this.report(name, message);
  }

  reportTaken({ name, span }: Pick<Variable, "name" | "span">, earlier: Span): void {
    const related = [{ span: earlier, message: "It is declared here." }];
    this.diagnostics.push({
      severity: "error",
      code: "consistency.error",
      message: `The name ${name} is already taken.`,
      span,
      related,
    });
  }

  /** The type of a name, which a written type must agree with. */
  named(owner: Concrete): Variable {
    const [name, written] = [this.text(owner.children[0]), childOf(owner, "type")];
    const type = typeOfName(name);
    if (written && written.word !== typeName(type))
      this.report(
        written,
        `By its form, ${name} has the type ${typeName(type)}. A name of the type ${written.word} ${formOf(written.word)}.`,
      );
    return { name, type, span: this.span(owner.children[0]) };
  }

  variables(list: Concrete | undefined): Variable[] {
    return childrenOf(list, "variable").map((each) => this.named(each));
  }

  /** No variable hides another. */
  bind(scope: Map<string, Binding>, variable: Variable, role: Binding["role"], value: Expr): void {
    const earlier = scope.get(variable.name);
    if (earlier) this.reportTaken(variable, earlier.span);
    else scope.set(variable.name, { role, span: variable.span, value });
  }
}
