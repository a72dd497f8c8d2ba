// The one name space of a program's declarations, with their signatures.

import type { Span } from "../../../core/span";
import { BOOL, INT, PERM, REF, type Type } from "../../../core/types";
import { counted } from "../../../frontend/problems";
import type { Describe, ScopeIndex, Target } from "../../../frontend/scope-index";
import { Scope } from "../../../frontend/scopes";
import type { Adt, Broken, Definition, Domain, Macro, Name, TypeSyntax } from "../syntax/tree";
import { discriminatorOf } from "../syntax/tree";
import { type Describable, description, guess, typed } from "./descriptions";
import { UNKNOWN } from "./inference";
import { lookup, type Meaning, type Named, ofKind } from "./names";

export interface DomainFunctionSignature {
  readonly kind: "domainFunction";
  /** Its name in the core language. */
  readonly name: string;
  readonly domain: string;
  readonly typeParameters: readonly string[];
  readonly parameters: readonly Type[];
  readonly type: Type;
}

export type Signature =
  | { readonly kind: "field"; readonly type: Type }
  | { readonly kind: "predicate"; readonly parameters: readonly Type[]; readonly abstract: boolean }
  | { readonly kind: "function"; readonly parameters: readonly Type[]; readonly type: Type; readonly hasPrecondition: boolean }
  | { readonly kind: "method"; readonly parameters: readonly Type[]; readonly results: readonly Type[] }
  | { readonly kind: "domain"; readonly arity: number }
  | DomainFunctionSignature
  | { readonly kind: "axiom" }
  | { readonly kind: "broken" };

export type Owner = Definition | Broken;

/** Two declarations of one name. */
export interface Clash {
  readonly name: Name;
  readonly owner: Owner | Macro;
  readonly other: Span;
}

/** Where a type is written. */
export interface TypeSite {
  /** What the name of a type means there. */
  typeNamed(name: Name): Signature | "parameter" | undefined;
  report(span: Span, message: string): void;
  missingType(span: Span, name: string): void;
}

const PRIMITIVES = new Map(Object.entries({ Int: INT, Bool: BOOL, Perm: PERM, Rational: PERM, Ref: REF }));
const CONTAINERS = new Map(Object.entries({ Seq: "seq", Set: "set", Multiset: "multiset" } as const));

export function describe({ kind }: Signature): string {
  return kind === "domainFunction"
    ? "a domain function"
    : kind === "domain"
      ? "a type"
      : kind === "axiom"
        ? "an axiom"
        : `a ${kind}`;
}

export function selfType({ name, typeParameters }: Domain | Adt): Type {
  return { kind: "domain", name: name.text, args: typeParameters.map(({ text }) => ({ kind: "parameter", name: text })) };
}

export class Globals {
  readonly scope: Scope<Meaning>;
  readonly macros: Macro[] = [];
  readonly clashes: Clash[] = [];
  private readonly declared = new Map<Describable, Target>();

  constructor(declarations: readonly (Owner | Macro)[], index: ScopeIndex | undefined) {
    this.scope = Scope.program(index);
    const owners = declarations.filter((each) => each.kind !== "macro");
    for (const each of owners) {
      if (each.kind === "domain" || each.kind === "adt")
        this.add(each, each, { kind: "domain", arity: each.typeParameters.length });
    }
    for (const each of owners) if (each.kind !== "broken") this.declare(each);
    for (const each of owners) if (each.kind === "adt") this.declareSelectors(each);
    for (const each of declarations) if (each.kind === "macro") this.declareMacro(each);
    for (const owner of owners.filter((each) => each.kind === "broken")) {
      for (const name of owner.names.filter(({ text }) => !this.get(text)))
        this.scope.declare(name, { kind: "global", signature: { kind: "broken" }, owner }, guess(owner, name));
    }
  }

  /** Of two with one name, the one that was entered first. */
  get(name: string): Named<"global"> | undefined {
    return this.scope.own(name).find((each): each is Named<"global"> => each.meaning.kind === "global");
  }

  signatureOf(name: string): Signature | undefined {
    return this.get(name)?.meaning.signature;
  }

  declarationOf(written: Describable): Target | undefined {
    return this.declared.get(written);
  }

  selectorsNamed(name: string): Named<"selector">[] {
    return ofKind("selector", this.scope.own(name));
  }

  /** By its core name, `Type.isConstructor`. */
  isDiscriminator(name: string): boolean {
    const [domain, constructor] = name.split(".is");
    const signature = this.signatureOf(constructor);
    return signature?.kind === "domainFunction" && signature.domain === domain;
  }

  allFields(): string[] {
    const names = new Set(this.scope.declarations().map(({ name }) => name));
    return [...names].filter((name) => this.signatureOf(name)?.kind === "field");
  }

  /** Equal for two programs only if the check of a declaration cannot tell them apart, but for positions and macros. */
  fingerprint(): string {
    return JSON.stringify(
      this.scope.declarations().map(({ name, meaning }) => [name, "signature" in meaning && meaning.signature]),
    );
  }

  type(syntax: TypeSyntax, site: TypeSite): Type {
    const { name, span } = syntax;
    const primitive = PRIMITIVES.get(name);
    if (primitive) return primitive;
    const args = syntax.args.map((each) => this.type(each, site));
    const withArity = (arity: number, type: Type) => {
      if (args.length === arity) return type;
      site.report(span, `The type ${name} takes ${counted(arity, "type argument")}, but is given ${args.length}.`);
      return UNKNOWN;
    };
    const container = CONTAINERS.get(name);
    if (container) return withArity(1, { kind: container, element: args[0] });
    if (name === "Map") return withArity(2, { kind: "map", key: args[0], value: args[1] });
    const signature = site.typeNamed({ kind: "name", text: name, span: { ...span, end: span.start + name.length } });
    if (signature === "parameter") return withArity(0, { kind: "parameter", name });
    if (signature?.kind === "domain") return withArity(signature.arity, { kind: "domain", name, args });
    if (signature?.kind === "broken") return UNKNOWN;
    if (signature) site.report(span, `${name} is ${describe(signature)}, not a type.`);
    else site.missingType(span, name);
    // As in Viper, its values fit only where the same type is written.
    return { kind: "domain", name, args };
  }

  /** Faults are reported when the declaration itself is checked. */
  private quietType(syntax: TypeSyntax, typeParameters: readonly string[] = []): Type {
    const typeNamed = ({ text }: Name) => (typeParameters.includes(text) ? "parameter" : this.signatureOf(text));
    return this.type(syntax, { typeNamed, report: () => undefined, missingType: () => undefined });
  }

  private add(written: Describable, owner: Definition, signature: Signature): void {
    const { name } = written;
    if (!name) return;
    const other = this.get(name.text);
    if (other) this.blameLater(name, owner, other);
    const container = this.declared.get(owner);
    this.declared.set(written, this.scope.declare(name, { kind: "global", signature, owner }, description(written), container));
  }

  /** Names are not entered in the order of the text, but it is the second one there that is the duplicate. */
  private blameLater(name: Name, owner: Owner, other: Named<"global" | "selector">): void {
    const isLater = other.span.file !== name.span.file || other.span.start < name.span.start;
    if (isLater) this.clashes.push({ name, owner, other: other.span });
    else this.clashes.push({ name: { ...name, span: other.span }, owner: other.meaning.owner, other: name.span });
  }

  private declare(owner: Definition): void {
    const types = (list: readonly { readonly type: TypeSyntax }[]) => list.map(({ type }) => this.quietType(type));
    const add = (signature: Signature) => this.add(owner, owner, signature);
    switch (owner.kind) {
      case "field":
        return add({ kind: "field", type: this.quietType(owner.type) });
      case "predicate":
        return add({ kind: "predicate", parameters: types(owner.parameters), abstract: !owner.body });
      case "function": {
        const hasPrecondition = owner.requires.length > 0;
        return add({ kind: "function", parameters: types(owner.parameters), type: this.quietType(owner.type), hasPrecondition });
      }
      case "method":
        return add({ kind: "method", parameters: types(owner.parameters), results: types(owner.results) });
      case "domain":
        for (const axiom of owner.axioms) this.add(axiom, owner, { kind: "axiom" });
        return this.declareFunctions(owner);
      case "adt":
        return this.declareFunctions(owner);
    }
  }

  private declareFunctions(owner: Domain | Adt): void {
    const typeParameters = owner.typeParameters.map(({ text }) => text);
    for (const each of owner.kind === "domain" ? owner.functions : owner.constructors) {
      const parameters = each.parameters.map(({ type }) => this.quietType(type, typeParameters));
      const type = each.kind === "constructor" ? selfType(owner) : this.quietType(each.type, typeParameters);
      this.add(each, owner, {
        kind: "domainFunction",
        name: each.name.text,
        domain: owner.name.text,
        typeParameters,
        parameters,
        type,
      });
    }
  }

  private declareSelectors(owner: Adt): void {
    const domain = owner.name.text;
    const typeParameters = owner.typeParameters.map(({ text }) => text);
    const add = (name: Name, type: Type, isDiscriminator: boolean, container: Target | undefined, describe: Describe) => {
      const global = this.get(name.text);
      const sibling = this.selectorsNamed(name.text).find(({ meaning }) => meaning.owner === owner);
      if (sibling) this.blameLater(name, owner, sibling);
      else if (global && isDiscriminator) this.clashes.push({ name, owner, other: global.span });
      else if (global?.meaning.signature.kind === "field") this.blameLater(name, owner, global);
      const common = { name: `${domain}.${name.text}`, domain, typeParameters, parameters: [selfType(owner)], type };
      this.scope.declare(
        name,
        { kind: "selector", signature: { kind: "domainFunction", ...common }, owner },
        describe,
        container,
      );
    };
    for (const constructor of owner.constructors) {
      const [declared, text] = [this.declared.get(constructor), discriminatorOf(constructor.name.text)];
      add({ ...constructor.name, text }, BOOL, true, declared, () => ({
        kind: "field",
        signature: `${text}: Bool`,
        derivedFrom: declared,
      }));
      for (const each of constructor.parameters) {
        const type = this.quietType(each.type, typeParameters);
        add(each.name, type, false, declared, (quote) => ({ kind: "field", signature: typed(each, quote) }));
      }
    }
  }

  private declareMacro(macro: Macro): void {
    const other = lookup(this.scope, "macro", macro.name.text).at(0) ?? this.get(macro.name.text);
    if (other) this.clashes.push({ name: macro.name, owner: macro, other: other.span });
    else this.macros.push(macro);
    this.scope.declare(macro.name, other ? { kind: "inert" } : { kind: "macro", macro }, description(macro));
  }
}
