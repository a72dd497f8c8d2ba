// What is known while one declaration is checked and lowered: its local names, the globals that it uses, and its errors.
import type { Diagnostic, Related } from "../../../core/diagnostics";
import { displayName, type Expr, type Variable, type Wand } from "../../../core/expressions";
import type { Span } from "../../../core/span";
import type { Type } from "../../../core/types";
import { viperPrinter } from "../printer";
import { type StaticCode, staticError } from "../../../frontend/problems";
import type { Binding, Macro, Name, TypeSyntax } from "../syntax/tree";
import { describe, type Globals, type Signature, type TypeSite } from "./globals";
import { Inference, UNKNOWN } from "./inference";

export type Role = "parameter" | "result" | "local" | "bound";
export type Local = { readonly role: Role; readonly variable: Variable } | { readonly role: "wand"; readonly wand?: Wand };
type Entry = Local & { readonly span: Span };

export class Context implements TypeSite {
  readonly inference = new Inference();
  readonly diagnostics: Diagnostic[] = [];
  uses = new Set<string>();
  /** The domain or ADT that is being checked, and its type parameters. */
  domain?: string;
  typeParameters: readonly string[] = [];
  /** The macros that the declaration can use. */
  macro: (name: string) => Macro | undefined = () => undefined;
  /** The type of `result`, where it may occur. */
  resultType?: Type;
  /** The labels of the method, where `old[...]` and `goto` may name them. */
  labels: ReadonlyMap<string, Span> = new Map();
  /** In the argument of a cut: where the cut stands, and the quantified variables of its claim. */
  argument?: { readonly span: Span; readonly arbitrary: readonly Variable[] };
  /** Set for an expression that will be copied to places where other variables are in scope. */
  renamesBound = false;
  /** The inhale-exhale pairs met inside values, which the nearest assertion around them has yet to take over. */
  readonly innerPairs: Span[] = [];
  /** While it does so, the side that stands for each pair. */
  pairSide?: 0 | 1;

  private readonly locals = new Map<string, Entry>();
  /** The enclosing blocks declare these further down. In the core language their scope has begun already. */
  private readonly upcoming = new Map<string, Name>();
  private readonly undo: (() => void)[] = [];
  private counter = 0;

  /** A library file is exempt from clashes with globals, which it cannot foresee, and from the program's macros. */
  constructor(
    readonly globals: Globals,
    readonly inLibrary: boolean,
  ) {}

  fresh(name: string): string {
    return `${displayName(name)}#${++this.counter}`;
  }

  use(name: string): void {
    this.uses.add(name);
  }

  error(code: StaticCode, span: Span, message: string, related?: Related): void {
    this.diagnostics.push(staticError(code, span, message, related));
  }

  report(span: Span, message: string, related?: Related): void {
    this.error("typechecker.error", span, message, related);
  }

  /** Stands for an expression that has an error. */
  invalid(span: Span, message?: string): Expr {
    if (message) this.report(span, message);
    return { kind: "null", type: UNKNOWN, span };
  }

  duplicate(name: Name, other: Span): void {
    this.diagnostics.push(duplicateName(name, other));
  }

  show(type: Type): string {
    return viperPrinter.type(this.inference.resolve(type));
  }

  type(syntax: TypeSyntax): Type {
    return this.globals.type(syntax, this);
  }

  /** The global of this name. If there is none, that is reported as a missing `wanted`. */
  global({ text, span }: Name, wanted: string): Exclude<Signature, { kind: "broken" }> | undefined {
    this.use(text);
    const signature = this.globals.get(text)?.signature;
    if (signature) return signature.kind === "broken" ? undefined : signature;
    const later = this.upcoming.get(text);
    const name = displayName(text);
    const arbitrary = this.arbitrary({ text, span });
    if (this.locals.has(text)) this.report(span, `${name} is a variable, but ${article(wanted)} is needed here.`);
    else if (namesakes(text, this.locals.keys()).length > 1) this.report(span, ambiguous(name));
    else if (later)
      this.report(span, `${name} is used before its declaration.`, { span: later.span, message: "It is declared here" });
    else if (arbitrary)
      this.report(
        span,
        `To speak of the assertion's ${name}, start the argument with \`var ${name}: ${this.show(arbitrary.type)}\`.`,
      );
    else {
      const error = staticError("typechecker.error", span, `There is no ${wanted} ${name}.`);
      this.diagnostics.push(wanted.startsWith("function") || wanted === "method" ? { ...error, unknownCallee: name } : error);
    }
    return undefined;
  }

  /** The claim's variable that this name means in an argument. A macro that the argument uses has names of its own. */
  arbitrary({ text, span }: Pick<Name, "text" | "span">): Variable | undefined {
    if (!this.argument || this.argument.span.use !== span.use) return undefined;
    return this.argument.arbitrary.find(({ name }) => displayName(name) === displayName(text));
  }

  misplaced({ text, span }: Name, found: Signature | undefined, wanted: string): void {
    if (found) this.report(span, `${text} is ${describe(found)}, but ${article(wanted)} is needed here.`);
  }

  /** A name that a macro has declared is also known by its plain spelling, where nothing else has that. */
  local(name: string): Local | undefined {
    return this.locals.get(name) ?? (this.globals.get(name) ? undefined : this.locals.get(spelled(name, this.locals.keys())));
  }

  label({ text, span }: Name): string {
    const name = this.labels.has(text) ? text : spelled(text, this.labels.keys());
    if (this.labels.has(name)) return name;
    const missing = `There is no label ${displayName(text)} that can be named here.`;
    this.error("consistency.error", span, namesakes(text, this.labels.keys()).length > 1 ? ambiguous(text) : missing);
    return name;
  }

  /** What is declared during the work is forgotten after it. */
  scoped<T>(work: () => T): T {
    const mark = this.undo.length;
    const result = work();
    while (this.undo.length > mark) this.undo.pop()?.();
    return result;
  }

  announce(names: readonly Name[]): void {
    for (const name of names) if (!this.upcoming.has(name.text)) this.assign(this.upcoming, name.text, name);
  }

  declareAll(bindings: readonly Binding[], role: Role): Variable[] {
    return bindings.map(({ name, type }) => this.declare(name, this.type(type), role));
  }

  declare(name: Name, type: Type, role: Role): Variable {
    const renamed = role === "bound" && (this.renamesBound || this.upcoming.has(name.text));
    const variable = { name: renamed ? this.fresh(name.text) : name.text, type, span: name.span };
    this.introduce(name, { role, variable });
    return variable;
  }

  introduce(name: Name, local: Local): void {
    const other = this.declarationOf(name.text);
    const later = local.role === "bound" ? undefined : this.upcoming.get(name.text);
    if (other) this.duplicate(name, other);
    else if (later && later !== name) this.duplicate(later, name.span);
    else if (local.role !== "bound" && this.labels.has(name.text)) this.duplicate(name, this.labels.get(name.text) ?? name.span);
    this.rebind(name.text, { ...local, span: name.span });
  }

  /** Makes each variable in scope that has a replacement stand for that. */
  redirect(replacements: ReadonlyMap<string, Variable>): void {
    for (const [name, entry] of this.locals) {
      const variable = entry.role === "wand" ? undefined : replacements.get(entry.variable.name);
      if (variable) this.rebind(name, { role: "local", variable, span: entry.span });
    }
  }

  /** What a new declaration of this name would clash with. */
  declarationOf(name: string): Span | undefined {
    const global = this.inLibrary ? undefined : this.globals.get(name);
    const own = this.locals.get(name) ?? this.macro(name)?.name;
    return own?.span ?? (global?.signature.kind === "broken" ? undefined : global?.span);
  }

  private rebind(name: string, entry: Entry): void {
    this.assign(this.locals, name, entry);
  }

  private assign<T>(map: Map<string, T>, key: string, value: T): void {
    const before = map.get(key);
    map.set(key, value);
    this.undo.push(() => (before === undefined ? map.delete(key) : map.set(key, before)));
  }
}

export function duplicateName({ text, span }: Name, other: Span): Diagnostic {
  const message = `The name ${displayName(text)} is already taken.`;
  return staticError("typechecker.error", span, message, { span: other, message: "The other declaration is here" });
}

function namesakes(name: string, candidates: Iterable<string>): string[] {
  return [...candidates].filter((each) => displayName(each) === name);
}

function spelled(name: string, candidates: Iterable<string>): string {
  const found = namesakes(name, candidates);
  return found.length === 1 ? found[0] : name;
}

function ambiguous(name: string): string {
  return `Several uses of macros declare ${name}, so it is not clear which is meant. Pass the name as an argument.`;
}

function article(noun: string): string {
  return `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
}
