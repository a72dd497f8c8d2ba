// What the check of one declaration knows, and what it has found.
import { use } from "../../../trees/build";
import type { Diagnostic } from "../../../core/diagnostics";
import type { Expr, Variable } from "../../../core/expressions";
import { encoding, uniqueName } from "../../../core/origin";
import type { Span } from "../../../core/span";
import type { Extent } from "../../../frontend/editing";
import { childOf, childrenOf, type Concrete } from "../../../frontend/parsing/concrete";
import type { Name, Scope } from "../../../frontend/scopes";
import type { Part } from "../syntax";
import { formOf, typeName, typeOfName } from "../tokens";
import type { Binding, Globals, Meaning } from "./globals";

/** Where an expression stands. */
export interface Place {
  readonly scope: Scope<Meaning>;
  /** Outside routines there are no globals. */
  readonly isStateless?: boolean;
  /** The globals that the routine may modify. */
  readonly modifies?: ReadonlySet<string>;
  readonly allowsOld?: boolean;
  /** Globals have the values that they had at the routine's entry. */
  readonly isAtEntry?: boolean;
  /** Code would run, so it has no quantifiers and no specification functions. Axioms and triggers are not checked for bounds. */
  readonly mode: "code" | "assertion" | "logic";
  /** Of the clause. */
  readonly label?: string;
}

export const typed = ({ name, type }: Variable): string => `${name}: ${typeName(type)}`;

const KINDS = { parameter: "parameter", variable: "variable", bound: "variable", global: "field" } as const;

export class Context {
  readonly diagnostics: Diagnostic[] = [];
  /** The routines, predicates and functions that the declaration names. */
  readonly uses = new Set<string>();
  private invented = 1;

  /** Nothing is `isTrusted` that has an error found earlier, or that uses a declaration which does not parse. */
  constructor(
    readonly part: Part,
    readonly globals: Globals,
    private isTrusted: boolean,
  ) {}

  get isSound(): boolean {
    return this.diagnostics.length === 0 && this.isTrusted;
  }

  span({ start, end }: Extent): Span {
    const { file, start: base } = this.part.extent;
    return { file, start: base + start, end: base + end };
  }

  text({ start, end }: Extent): string {
    return this.part.text.slice(start, end);
  }

  name(node: Concrete): Name {
    return { text: this.text(node), span: this.span(node) };
  }

  /** On one line, with no comments. */
  phrase(node: Extent): string {
    return this.text(node)
      .replace(/--[^\r\n]*/g, "")
      .replace(/\s+/g, " ");
  }

  /** A variable that is shown as the text of its value. */
  invent(node: Concrete, { type, span }: Expr): Variable {
    return { name: uniqueName("operand", ++this.invented), type, span, origin: encoding(`(${this.phrase(node)})`) };
  }

  report(node: Extent, message: string, code = "typechecker.error"): void {
    this.diagnostics.push({ severity: "error", code, message, span: this.span(node) });
  }

  reportUnknown(name: Concrete, message: string): void {
    if (this.globals.has(this.text(name), "broken")) this.isTrusted = false;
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
  bind(
    place: Pick<Place, "scope" | "isStateless">,
    variable: Variable,
    kind: Binding["kind"],
    value: Expr = use(variable),
  ): void {
    const { name: text, span } = variable;
    const earlier = place.scope.lookup(text, (each) => isVariable(each, place)).at(0);
    if (earlier) this.reportTaken(variable, earlier.span);
    const whole = kind === "global" ? this.part.span : undefined;
    place.scope.declare({ text, span }, { kind, value }, () => ({ kind: KINDS[kind], span: whole, signature: typed(variable) }));
  }
}

export function isVariable(meaning: Meaning, { isStateless }: Pick<Place, "isStateless">): meaning is Binding {
  return "value" in meaning && !(isStateless && meaning.kind === "global");
}

/** What the name means as a variable. It records nothing. */
export function bindingOf(name: string, place: Place): Binding | undefined {
  const meaning = place.scope.lookup(name, (each) => isVariable(each, place)).at(0)?.meaning;
  return meaning && isVariable(meaning, place) ? meaning : undefined;
}
