// What a program declares, and the types and signatures that its declarations stand for.
import type { Diagnostic } from "../../../core/diagnostics";
import { append } from "../../../core/maps";
import { counted, illTyped, staticError, unsupported } from "../problems";
import type { Binding, Callable, Declaration, Field, Name, Owner, TypeSyntax } from "../syntax/tree";
import { BOOLEAN, opaque, type PvlType, spell, spellArguments, typeOf } from "./types";

export type TypeScope = ReadonlyMap<string, PvlType>;

/** A class or an ADT, with arguments for its type parameters. */
export interface Home {
  readonly owner: Owner;
  readonly type: PvlType;
  readonly types: TypeScope;
}

export interface Parameter {
  readonly name: Name;
  readonly type: PvlType;
}

/** A callable, with arguments for all type parameters around it. Each instance is a member of its own in core. */
export interface Instance {
  readonly callable: Callable;
  readonly home?: Home;
  readonly types: TypeScope;
  readonly name: string;
  readonly hasReceiver: boolean;
  readonly parameters: readonly Parameter[];
  readonly given: readonly Parameter[];
  readonly yields: readonly Parameter[];
  readonly result: PvlType;
}

/** Core has these already: for the order of termination measures, and for the tokens of locks and threads. */
const TAKEN = ["WellFoundedOrder", "decreasing", "bounded", "held", "idle", "running"];

const PLAIN = ["int", "boolean", "frac", "zfrac", "rational"] as const;
const UNARY = ["seq", "set", "bag", "option"] as const;
const BINARY = ["map", "either", "tuple"] as const;

export class Globals {
  readonly owners = new Map<string, Owner>();
  readonly callables: Callable[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** The later of two declarations that cannot be told apart. */
  readonly repeated = new Set<Callable>();
  /** How many fields and callables outside classes have each name. */
  private readonly uses = new Map<string, number>();
  private readonly overloads = new Map<string, Callable[]>();

  constructor(declarations: readonly Declaration[]) {
    for (const each of declarations) {
      if (each.kind === "foreign") this.diagnostics.push(unsupported(each.span, each.what).diagnostic);
      else if (each.kind === "field")
        this.diagnostics.push(illTyped(each.name.span, "A field must stand in a class.").diagnostic);
      else if (!("callables" in each)) this.callables.push(each);
      else if (!this.owners.has(each.name.text)) this.owners.set(each.name.text, each);
    }
    for (const each of this.callables) append(this.overloads, each.name.text, each);
    for (const { name } of [...this.callables, ...[...this.owners.values()].flatMap(({ fields }) => fields)])
      this.uses.set(name.text, (this.uses.get(name.text) ?? 0) + 1);
    const owners = declarations.filter((each) => "callables" in each).filter((each) => !this.restates(each));
    for (const group of [owners, ...owners.map(({ fields }) => fields)])
      this.distinct(group, ({ name }: Owner | Binding) => name.text);
    for (const group of [this.callables, ...owners.map(({ callables }) => callables)]) {
      for (const each of this.distinct(group, heading)) this.repeated.add(each);
    }
  }

  /** The callables outside classes that have the name. */
  named(name: string): readonly Callable[] {
    return this.overloads.get(name) ?? [];
  }

  /** Files that are verified together may each declare the fields that they use of one class. */
  private restates(owner: Owner): boolean {
    const first = this.owners.get(owner.name.text);
    if (!first || first === owner || owner.callables.length + owner.contract.clauses.length + owner.axioms.length > 0)
      return false;
    const outline = ({ kind, typeParameters }: Owner) => [kind, ...typeParameters.map(({ text }) => text)].join();
    const key = ({ name, type, isStatic, isFinal }: Field) => `${isStatic} ${isFinal} ${written(type)} ${name.text}`;
    return outline(first) === outline(owner) && owner.fields.every((each) => first.fields.map(key).includes(key(each)));
  }

  /** Reports and returns the repetitions. */
  private distinct<Item extends { readonly name: Name }>(items: readonly Item[], key: (item: Item) => string): Item[] {
    const seen = new Map<string, Item>();
    return items.filter((item) => {
      const first = seen.get(key(item));
      if (!first) seen.set(key(item), item);
      else {
        const related = { span: first.name.span, message: "The first declaration." };
        this.diagnostics.push(staticError("typechecker.error", item.name.span, `${key(item)} is declared twice.`, related));
      }
      return first !== undefined;
    });
  }

  type(syntax: TypeSyntax, types: TypeScope): PvlType {
    const { name, span } = syntax;
    const args = syntax.args.map((each) => this.type(each, types));
    const taking = (count: number, type: PvlType): PvlType => {
      if (args.length === count) return type;
      throw illTyped(span, `${name} takes ${counted(count, "type argument")}, but has ${args.length}.`);
    };
    const [parameter, owner] = [types.get(name), this.owners.get(name)];
    if (parameter) return taking(0, parameter);
    if (owner) return taking(owner.typeParameters.length, { kind: owner.kind, name, args });
    if (name === "[]") return typeOf("array", ...args);
    if (name === "bool") return BOOLEAN;
    if (name === "string" || name === "char") return opaque(name);
    for (const [count, kinds] of [PLAIN, UNARY, BINARY].entries()) {
      const kind = kinds.find((each) => each === name);
      if (kind) return taking(count, typeOf(kind, ...args));
    }
    if (name === "process") throw unsupported(span, "Process algebra");
    if (["float32", "float64", "pointer", "resource", "any", "nothing", "ref"].includes(name))
      throw unsupported(span, `A value of the type ${name}`);
    throw illTyped(span, name === "void" ? "Only the result of a method can be void." : `There is no type ${name}.`);
  }

  /** The types that parameters have inside their own declaration. */
  placeholders(parameters: readonly Name[], taken: TypeScope = new Map()): PvlType[] {
    return parameters.map(({ text }) => opaque(this.owners.has(text) || taken.has(text) ? `${text}'` : text));
  }

  home(owner: Owner, args: readonly PvlType[] = this.placeholders(owner.typeParameters)): Home {
    const types = new Map(owner.typeParameters.map(({ text }, i) => [text, args[i]]));
    return { owner, types, type: { kind: owner.kind, name: owner.name.text, args } };
  }

  homeOf({ kind, name, args }: PvlType): Home | undefined {
    const owner = kind === "class" || kind === "adt" ? this.owners.get(name) : undefined;
    return owner && this.home(owner, args);
  }

  /** A field goes by its own name where nothing else has that. */
  fieldName({ owner, type }: Home, field: Field): string {
    const { text } = field.name;
    const isGeneric = owner.typeParameters.length > 0 && !field.isStatic;
    if (!isGeneric && this.uses.get(text) === 1 && !TAKEN.includes(text)) return text;
    return `${isGeneric ? spell(type) : owner.name.text}.${text}`;
  }

  instance(
    callable: Callable,
    home?: Home,
    typeArgs: readonly PvlType[] = this.placeholders(callable.typeParameters, home?.types),
  ): Instance {
    const { kind, modifiers, contract, result } = callable;
    const types = new Map([
      ...(home?.types ?? []),
      ...callable.typeParameters.map(({ text }, i) => [text, typeArgs[i]] as const),
    ]);
    const typed = (bindings: readonly Binding[]) => bindings.map(({ name, type }) => ({ name, type: this.type(type, types) }));
    const hasReceiver = home?.owner.kind === "class" && kind !== "constructor" && !modifiers.includes("static");
    const siblings = home
      ? [...home.owner.callables, ...home.owner.fields]
      : [...this.named(callable.name.text), ...this.owners.values()];
    const isOverloaded =
      TAKEN.includes(callable.name.text) ||
      siblings.some(
        (each) => each !== callable && (kind === "constructor" ? each.kind === kind : each.name.text === callable.name.text),
      );
    const member = home ? `${hasReceiver ? "" : "static "}${spell(home.type)}.${callable.name.text}` : callable.name.text;
    const title = kind === "constructor" && home ? `new ${spell(home.type)}` : member;
    const plain = result.name === "void" && kind !== "function" ? "void" : kind === "predicate" ? "resource" : undefined;
    return {
      callable,
      home,
      types,
      name: title + spellArguments(typeArgs) + (isOverloaded ? parameterList(callable) : ""),
      hasReceiver,
      parameters: typed(callable.parameters),
      given: typed(contract.given),
      yields: typed(contract.yields),
      result: kind === "constructor" && home ? home.type : plain ? typeOf(plain) : this.type(result, types),
    };
  }
}

function written({ name, args }: TypeSyntax): string {
  if (name === "[]") return `${written(args[0])}[]`;
  return args.length === 0 ? name : `${name}<${args.map(written).join(", ")}>`;
}

function parameterList({ parameters }: Callable): string {
  return `(${parameters.map(({ type }) => written(type)).join(", ")})`;
}

/** Its definition is put in the place of each call. A contract needs a call to be checked at, so it keeps a function a function. */
export function isInline({ kind, modifiers, definition, body, contract }: Callable): boolean {
  const hasContract = contract.clauses.length + contract.decreases.length > 0;
  const isDefined = (definition ?? body) !== undefined;
  return modifiers.includes("inline") && isDefined && (kind === "predicate" || (kind === "function" && !hasContract));
}

export function heading(callable: Callable): string {
  return (callable.kind === "constructor" ? callable.kind : callable.name.text) + parameterList(callable);
}
