// What is known while one declaration is checked and lowered: its local names, the globals that it uses, and its errors.
import type { Diagnostic, Related } from "../../../core/diagnostics";
import type { Expr, Variable } from "../../../core/expressions";
import { spelled, uniqueName, written } from "../../../core/origin";
import type { Span } from "../../../core/span";
import type { Type } from "../../../core/types";
import { attempt, type StaticCode, staticError } from "../../../frontend/problems";
import type { Describe, Target } from "../../../frontend/scope-index";
import { Scope, type Wanted } from "../../../frontend/scopes";
import { adviceOn } from "../habits";
import { viperPrinter } from "../printer";
import type { Binding, Call, Macro, Name, TypeSyntax } from "../syntax/tree";
import { typed } from "./descriptions";
import { describe, type Globals, type Signature, type TypeSite } from "./globals";
import { Inference, UNKNOWN } from "./inference";
import { type Local, lookup, type Meaning, type Named, OFFERS, ofKind, type Role, shown } from "./names";

export class Context implements TypeSite {
  readonly inference = new Inference();
  readonly diagnostics: Diagnostic[] = [];
  uses = new Set<string>();
  /** The domain or ADT that is being checked, and its type parameters. */
  domain?: string;
  typeParameters: readonly string[] = [];
  /** The type of `result`, where it may occur. */
  resultType?: Type;
  /** In the argument of a cut: where the cut stands, and the quantified variables of its claim. */
  argument?: { readonly span: Span; readonly arbitrary: readonly Variable[] };
  /** Set for an expression that will be copied to places where other variables are in scope. */
  renamesBound = false;
  /** The inhale-exhale pairs met inside values, which the nearest assertion around them has yet to take over. */
  readonly innerPairs: Span[] = [];
  /** While it does so, the side that stands for each pair. */
  pairSide?: 0 | 1;

  /** The enclosing blocks declare these further down. In the core language their scope has begun already. */
  private upcoming = Scope.program<Name>(undefined);
  /** For the editor, every scope that has been opened, and the last name for which something was offered. */
  private readonly opened: { readonly extent: Span; readonly scope: Scope<Meaning> }[] = [];
  private offered?: Span;
  private readonly inLibrary: boolean;
  private counter = 0;

  /** A library file is exempt from clashes with globals, which it cannot foresee, and from the program's macros. */
  constructor(
    readonly globals: Globals,
    public scope: Scope<Meaning>,
    private readonly place: Span,
    private readonly isLibrary: (file: string) => boolean,
  ) {
    this.inLibrary = isLibrary(place.file);
  }

  /** A name that is new in the declaration. */
  fresh(spelling: string): string {
    return uniqueName(spelling, ++this.counter);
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

  missingType(span: Span, name: string): void {
    this.diagnostics.push({
      ...staticError("typechecker.error", span, adviceOn(name) ?? `There is no type ${name}.`),
      unknownType: name,
    });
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

  typeNamed(name: Name): Signature | "parameter" | undefined {
    const { scope } = this;
    this.offer(name, OFFERS.type);
    if (scope.refer(name.span, lookup(scope, "typeParameter", name.text).at(0))) return "parameter";
    this.use(name.text);
    return scope.refer(name.span, this.globals.get(name.text))?.meaning.signature;
  }

  /** The construct around a name knows best what may stand there, and it speaks first. */
  offer({ span }: Pick<Name, "span">, wanted: Wanted<Meaning>, words: readonly string[] = []): void {
    if (span === this.offered || !this.scope.index?.isCompleting(span)) return;
    this.offered = span;
    this.scope.offer(span, wanted);
    this.scope.offerWords(span, words);
  }

  /** Work that only serves the editor. Its errors are dropped. */
  aside(work: () => void): void {
    if (!this.scope.index) return;
    const errors = this.diagnostics.length;
    attempt(this.place, () => undefined, work);
    this.diagnostics.length = errors;
  }

  /** The global of this name. If there is none, that is reported as a missing `wanted`. */
  global(name: Name, wanted: string, isCalled = false): Exclude<Signature, { kind: "broken" }> | undefined {
    this.use(name.text);
    const signature = this.scope.refer(name.span, this.globals.get(name.text))?.meaning.signature;
    if (!signature) this.diagnostics.push({ ...this.missing(name, wanted), ...(isCalled && { unknownCallee: name.text }) });
    return signature?.kind === "broken" ? undefined : signature;
  }

  callee({ callee, span, args }: Call, wanted: string): ReturnType<Context["global"]> {
    this.offer(callee, OFFERS.operand);
    if (this.scope.index) this.scope.call(this.globals.get(callee.text), span, args);
    return this.global(callee, wanted, true);
  }

  /** The claim's variable that this name means in an argument. A macro that the argument uses has names of its own. */
  arbitrary(name: Name): Variable | undefined {
    if (!this.argument || this.argument.span.use !== name.span.use) return undefined;
    return this.argument.arbitrary.find((each) => spelled(each) === shown(name));
  }

  misplaced({ text, span }: Name, found: Signature | undefined, wanted: string): void {
    if (found) this.report(span, `${text} is ${describe(found)}, but ${article(wanted)} is needed here.`);
  }

  /** The library's proofs are not repeated, so nothing outside it may change what it says. */
  macro(text: string): Macro | undefined {
    const macro = lookup(this.scope, "macro", text).at(0)?.meaning.macro;
    return macro && this.inLibrary && !this.isLibrary(macro.span.file) ? undefined : macro;
  }

  /** With a span, the name there refers to it. */
  local({ text, span }: Pick<Name, "text"> & Partial<Name>): Local | undefined {
    const found = lookup(this.scope, "local", text).at(-1) ?? (this.globals.get(text) ? undefined : this.lent("local", text));
    if (span) this.scope.refer(span, found);
    return found?.meaning.local;
  }

  /** Its name in the core language. */
  label(name: Name): string {
    const { text, span } = name;
    this.offer(name, OFFERS.label);
    const found = this.scope.refer(span, lookup(this.scope, "label", text).at(0) ?? this.lent("label", text));
    const missing = `There is no label ${shown(name)} that can be named here.`;
    if (!found) this.error("consistency.error", span, this.namesakes("label", text).length > 1 ? ambiguous(text) : missing);
    return found?.meaning.text ?? text;
  }

  /** What is declared during the work is known only in the extent. */
  scoped<T>(extent: Span, work: () => T, container?: Target): T {
    const { scope, upcoming } = this;
    this.scope = scope.nested(extent, container);
    this.upcoming = upcoming.nested(extent);
    if (scope.index) this.opened.push({ extent, scope: this.scope });
    try {
      return work();
    } finally {
      Object.assign(this, { scope, upcoming });
    }
  }

  /** Does the work in the scope that was open at the place. */
  backAt({ file, start }: Span, work: () => void): void {
    const { scope } = this;
    this.scope =
      this.opened.findLast(({ extent }) => extent.file === file && extent.start <= start && start < extent.end)?.scope ?? scope;
    work();
    this.scope = scope;
  }

  announce(names: readonly Name[]): void {
    for (const name of names)
      if (!this.later(name)) this.upcoming.declare(name, name, () => ({ kind: "variable", signature: "" }));
  }

  declareAll(bindings: readonly Binding[], role: Role): Variable[] {
    const [kind, hoisted] = [role === "parameter" ? role : "variable", role !== "bound"] as const;
    return bindings.map((each) =>
      this.declare(each.name, this.type(each.type), role, (quote) => ({ kind, hoisted, signature: typed(each, quote) })),
    );
  }

  declare(name: Name, type: Type, role: Role, describe: Describe): Variable {
    const renamed = role === "bound" && (this.renamesBound || this.later(name) !== undefined);
    const origin = (renamed || name.spelling !== undefined) && { origin: written(shown(name)) };
    const variable = { name: renamed ? this.fresh(shown(name)) : name.text, type, span: name.span, ...origin };
    this.introduce(name, { role, variable }, describe);
    return variable;
  }

  introduce(name: Name, local: Local, describe: Describe): void {
    const other = this.declarationOf(name.text);
    const [later, label] = local.role === "bound" ? [] : [this.later(name), lookup(this.scope, "label", name.text).at(0)];
    if (other) this.duplicate(name, other);
    else if (later && later !== name) this.duplicate(later, name.span);
    else if (label) this.duplicate(name, label.span);
    this.scope.declare(name, { kind: "local", text: name.text, local }, describe);
  }

  /** Makes the name of a variable stand for another. */
  redirect(text: string, variable: Variable): void {
    for (const { name, span, describe } of lookup(this.scope, "local", text))
      this.scope.declare({ text, span, spelling: name }, { kind: "local", text, local: { role: "local", variable } }, describe);
  }

  /** What a new declaration of this name would clash with. */
  declarationOf(name: string): Span | undefined {
    const global = this.inLibrary ? undefined : this.globals.get(name);
    const own = lookup(this.scope, "local", name).at(-1) ?? this.macro(name)?.name;
    return own?.span ?? (global?.meaning.signature.kind === "broken" ? undefined : global?.span);
  }

  private later({ text }: Name): Name | undefined {
    return this.upcoming.lookup(text).at(0)?.meaning;
  }

  /** A name that a macro has declared is also known by its plain spelling, where nothing else has that. */
  private lent<Kind extends "local" | "label">(kind: Kind, spelling: string): Named<Kind> | undefined {
    const found = this.namesakes(kind, spelling);
    return found.length === 1 ? lookup(this.scope, kind, found[0]).at(-1) : undefined;
  }

  private namesakes(kind: "local" | "label", spelling: string): string[] {
    const locals = this.scope.chain().flatMap((each) => (each === this.globals.scope ? [] : ofKind(kind, each.declarations())));
    return [...new Set(locals.filter(({ name }) => name === spelling).map(({ meaning }) => meaning.text))];
  }

  private missing(written: Name, wanted: string): Diagnostic {
    const error = (message: string, related?: Related) => staticError("typechecker.error", written.span, message, related);
    const [name, later, arbitrary] = [shown(written), this.later(written), this.arbitrary(written)];
    if (lookup(this.scope, "local", written.text).length > 0)
      return error(`${name} is a variable, but ${article(wanted)} is needed here.`);
    if (this.namesakes("local", written.text).length > 1) return error(ambiguous(name));
    if (later) return error(`${name} is used before its declaration.`, { span: later.span, message: "It is declared here" });
    if (arbitrary)
      return error(`To speak of the assertion's ${name}, start the argument with \`var ${name}: ${this.show(arbitrary.type)}\`.`);
    return error(adviceOn(name) ?? `There is no ${wanted} ${name}.`);
  }
}

export function duplicateName(name: Name, other: Span): Diagnostic {
  const message = `The name ${shown(name)} is already taken.`;
  return staticError("typechecker.error", name.span, message, { span: other, message: "The other declaration is here" });
}

function ambiguous(name: string): string {
  return `Several uses of macros declare ${name}, so it is not clear which is meant. Pass the name as an argument.`;
}

function article(noun: string): string {
  return `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
}
