// The one name space of a program's declarations, with their signatures.

import type { Span } from "../../../core/span";
import { BOOL, INT, PERM, REF, type Type } from "../../../core/types";
import { counted } from "../../../frontend/problems";
import type { Adt, Broken, Definition, Domain, Macro, Name, TypeSyntax } from "../syntax/tree";
import { UNKNOWN } from "./inference";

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

export interface Global {
  readonly signature: Signature;
  readonly span: Span;
  /** The top-level declaration that it is, or is part of. */
  readonly owner: Owner;
}

/** Two declarations of one name. */
export interface Clash {
  readonly name: Name;
  readonly owner: Owner | Macro;
  readonly other: Span;
}

/** Where a type is written. */
export interface TypeSite {
  readonly typeParameters: readonly string[];
  use(name: string): void;
  report(span: Span, message: string): void;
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
  readonly macros = new Map<string, Macro>();
  readonly clashes: Clash[] = [];
  private readonly names = new Map<string, Global>();
  /** The destructors and discriminators of ADTs. Different ADTs may use the same name. */
  private readonly selectors = new Map<string, (Global & { readonly signature: DomainFunctionSignature })[]>();

  constructor(declarations: readonly (Owner | Macro)[]) {
    const owners = declarations.filter((each) => each.kind !== "macro");
    for (const each of owners) {
      if (each.kind === "domain" || each.kind === "adt")
        this.add(each.name, each, { kind: "domain", arity: each.typeParameters.length });
    }
    for (const each of owners) if (each.kind !== "broken") this.declare(each);
    for (const each of owners) if (each.kind === "adt") this.declareSelectors(each);
    for (const each of declarations) if (each.kind === "macro") this.declareMacro(each);
    for (const owner of owners) {
      if (owner.kind !== "broken") continue;
      for (const name of owner.names) if (!this.names.has(name.text)) this.add(name, owner, { kind: "broken" });
    }
  }

  get(name: string): Global | undefined {
    return this.names.get(name);
  }

  selectorsNamed(name: string): DomainFunctionSignature[] {
    return this.selectors.get(name)?.map(({ signature }) => signature) ?? [];
  }

  /** By its core name, `Type.isConstructor`. */
  isDiscriminator(name: string): boolean {
    const [domain, constructor] = name.split(".is");
    const signature = this.names.get(constructor)?.signature;
    return signature?.kind === "domainFunction" && signature.domain === domain;
  }

  allFields(): string[] {
    return [...this.names].filter(([, { signature }]) => signature.kind === "field").map(([name]) => name);
  }

  /** Equal for two programs only if the check of a declaration cannot tell them apart, but for positions and macros. */
  fingerprint(): string {
    const selectors = [...this.selectors.values()].flat().map(({ signature }) => signature);
    return JSON.stringify([[...this.names].map(([name, { signature }]) => [name, signature]), selectors]);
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
    if (site.typeParameters.includes(name)) return withArity(0, { kind: "parameter", name });

    site.use(name);
    const signature = this.names.get(name)?.signature;
    if (signature?.kind === "domain") return withArity(signature.arity, { kind: "domain", name, args });
    if (signature?.kind === "broken") return UNKNOWN;
    site.report(span, signature ? `${name} is ${describe(signature)}, not a type.` : `There is no type ${name}.`);
    // As in Viper, its values fit only where the same type is written.
    return { kind: "domain", name, args };
  }

  /** Faults are reported when the declaration itself is checked. */
  private quietType(syntax: TypeSyntax, typeParameters: readonly string[] = []): Type {
    return this.type(syntax, { typeParameters, use: () => undefined, report: () => undefined });
  }

  private add(name: Name, owner: Owner, signature: Signature): void {
    const other = this.names.get(name.text);
    if (other) this.blameLater(name, owner, other);
    else this.names.set(name.text, { signature, span: name.span, owner });
  }

  /** Names are not entered in the order of the text, but it is the second one there that is the duplicate. */
  private blameLater(name: Name, owner: Owner, other: Global): void {
    const isLater = other.span.file !== name.span.file || other.span.start < name.span.start;
    if (isLater) this.clashes.push({ name, owner, other: other.span });
    else this.clashes.push({ name: { ...name, span: other.span }, owner: other.owner, other: name.span });
  }

  private declare(owner: Definition): void {
    const types = (typed: readonly { readonly type: TypeSyntax }[]) => typed.map(({ type }) => this.quietType(type));
    const add = (signature: Signature) => this.add(owner.name, owner, signature);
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
        for (const { name } of owner.axioms) if (name) this.add(name, owner, { kind: "axiom" });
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
      this.add(each.name, owner, {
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
    const add = (name: Name, type: Type, isDiscriminator: boolean) => {
      const namesakes = this.selectors.get(name.text) ?? [];
      const global = this.names.get(name.text);
      const sibling = namesakes.find((each) => each.owner === owner);
      if (sibling) this.blameLater(name, owner, sibling);
      else if (global && isDiscriminator) this.clashes.push({ name, owner, other: global.span });
      else if (global?.signature.kind === "field") this.blameLater(name, owner, global);
      const parameters = [selfType(owner)];
      const signature: Signature = {
        kind: "domainFunction",
        name: `${domain}.${name.text}`,
        domain,
        typeParameters,
        parameters,
        type,
      };
      this.selectors.set(name.text, [...namesakes, { signature, span: name.span, owner }]);
    };
    for (const { name, parameters } of owner.constructors) {
      add({ ...name, text: `is${name.text}` }, BOOL, true);
      for (const parameter of parameters) add(parameter.name, this.quietType(parameter.type, typeParameters), false);
    }
  }

  private declareMacro(macro: Macro): void {
    const other = this.macros.get(macro.name.text)?.name ?? this.names.get(macro.name.text);
    if (other) this.clashes.push({ name: macro.name, owner: macro, other: other.span });
    else this.macros.set(macro.name.text, macro);
  }
}
