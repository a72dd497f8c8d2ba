// What a program declares: its classes and ADTs with their fields, and the signatures of its routines.
import type { Diagnostic } from "../../core/diagnostics";
import { Expansion, staticError } from "../../frontend/problems";
import type { ScopeIndex } from "../../frontend/scope-index";
import { type Declared, Scope } from "../../frontend/scopes";
import { instanceName, TAKEN_NAMES } from "../../ir/declarations";
import { illTyped, unsupported } from "../../ir/problems";
import type { Field as CheckedField, Routine } from "../../ir/tree";
import { RESOURCE, type Type, typeParameter, VOID } from "../../ir/types";
import type { Binding, Callable, Declaration, Field, Name, Owner } from "../syntax/tree";
import { type Meaning, Work } from "./context";
import { describeCallable, describeField, describeOwner, describeTypeParameter, describeVariable } from "./descriptions";
import { isType, resolveType, UNKNOWN, writtenType } from "./types";

/** A class or an ADT. */
export interface Home {
  readonly owner: Owner;
  /** With its own type parameters as arguments. */
  readonly type: Type;
  readonly members: Scope<Meaning>;
  readonly fields: CheckedField[];
}

/** What a caller sees of a routine. Its types are in terms of its own type parameters. */
export interface Signature extends Pick<
  Routine,
  "id" | "kind" | "name" | "owner" | "overload" | "typeParameters" | "hasReceiver" | "inline"
> {
  readonly callable: Callable;
  readonly home?: Home;
  readonly parameters: readonly Type[];
  readonly given: readonly Type[];
  readonly yields: readonly Type[];
  readonly result: Type;
}

export interface DeclaredRoutine {
  readonly signature: Signature;
  readonly declared: Declared<Meaning>;
  /** Its `given` and `yields` parameters, which callers name. */
  readonly ghosts: Scope<Meaning>;
}

export class Globals {
  readonly scope: Scope<Meaning>;
  readonly homes = new Map<string, Home>();
  readonly routines = new Map<Callable, DeclaredRoutine>();
  readonly diagnostics: Diagnostic[] = [];
  /** The later of two routines that cannot be told apart. */
  readonly repeated = new Set<Callable>();

  constructor(
    declarations: readonly Declaration[],
    /** By file. */
    readonly texts: ReadonlyMap<string, string>,
    /** Whether a file is one of the library that is imported, and not verified. */
    readonly isLibrary: (file: string) => boolean,
    index: ScopeIndex | undefined,
  ) {
    this.scope = Scope.program(index);
    const [owners, free] = [new Array<Owner>(), new Array<Callable>()];
    for (const each of declarations) {
      if (each.kind === "foreign") this.diagnostics.push(unsupported(each.span, each.what).diagnostic);
      else if (each.kind === "field")
        this.diagnostics.push(illTyped(each.name.span, "A field must stand in a class.").diagnostic);
      else if ("callables" in each) owners.push(each);
      else if (each.kind !== "unreadable") free.push(each);
    }
    const names = new Set(owners.map(({ name }) => name.text));
    const restated = new Set<Owner>();
    for (const owner of owners) {
      const first = this.homes.get(owner.name.text);
      if (!first) this.declareOwner(owner, names);
      else if (restates(owner, first.owner)) restated.add(owner);
    }
    this.distinct(
      owners.filter((each) => !restated.has(each)),
      ({ name }) => name.text,
    );
    for (const home of this.homes.values()) this.declareFields(home);
    for (const { name, fields } of restated) {
      const { members } = this.homes.get(name.text) ?? {};
      this.scope.resolve(name, isType);
      for (const each of members ? fields : []) members?.resolve(each.name, ({ kind }) => kind === "field");
    }
    this.declareRoutines(free, [...names]);
    for (const home of this.homes.values())
      this.declareRoutines(
        home.owner.callables,
        home.fields.map(({ name }) => name),
        home,
      );
  }

  homeOf({ kind, name }: Type): Home | undefined {
    return kind === "class" || kind === "adt" ? this.homes.get(name) : undefined;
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

  private declareOwner(owner: Owner, taken: ReadonlySet<string>): void {
    const { kind, name, typeParameters, head } = owner;
    if (kind === "enum") this.diagnostics.push(unsupported({ ...head, end: head.start + kind.length }, "An enum").diagnostic);
    const args = typeParameters.map(({ text }) => unlike(text, (each) => taken.has(each)));
    const type = kind === "enum" ? UNKNOWN : { kind, name: name.text, args };
    const members = this.scope.membersOf(this.scope.declare(name, { kind: "owner", type }, describeOwner(owner)));
    declareTypeParameters(members, typeParameters, args);
    this.homes.set(name.text, { owner, type, members, fields: [] });
  }

  private declareFields({ owner, type: ownerType, members, fields }: Home): void {
    this.distinct(owner.fields, ({ name }) => name.text);
    const work = new Work(new Expansion(0));
    for (const each of owner.fields) {
      const { name, isStatic, isFinal } = each;
      // All instances of a generic class share its static fields.
      const wanted = isStatic ? ({ kind }: Meaning) => kind === "owner" : isType;
      const type = work.unit(each.span, () => resolveType({ scope: members, work }, each.type, wanted)) ?? UNKNOWN;
      const field = { name: name.text, type, span: name.span, isStatic, isFinal };
      if (type !== UNKNOWN && !fields.some((other) => other.name === field.name)) fields.push(field);
      members.declare(name, { kind: "field", field, owner: ownerType }, describeField(each));
    }
    this.diagnostics.push(...work.diagnostics);
  }

  /** `others` are the names of what else is declared beside them. */
  private declareRoutines(callables: readonly Callable[], others: readonly string[], home?: Home): void {
    for (const each of this.distinct(callables, heading)) this.repeated.add(each);
    const counts = new Map<string, number>();
    for (const name of [...TAKEN_NAMES, ...others, ...callables.map(titleOf)]) counts.set(name, (counts.get(name) ?? 0) + 1);
    const scope = home?.members ?? this.scope;
    for (const callable of callables) {
      const signature = this.signatureOf(callable, counts.get(titleOf(callable)) === 1 ? "" : parameterList(callable), home);
      const declared = scope.declare(
        { ...callable.name, text: titleOf(callable) },
        { kind: "routine", signature },
        describeCallable(callable),
      );
      const ghosts = scope.membersOf(declared);
      for (const kind of ["given", "yields"] as const) {
        for (const [index, each] of callable.contract[kind].entries())
          ghosts.declare(each.name, { kind, index }, describeVariable(each, "parameter"));
      }
      this.routines.set(callable, { signature, declared, ghosts });
    }
  }

  /** It reports and records nothing. That is left to the check of the routine itself. */
  private signatureOf(callable: Callable, overload: string, home?: Home): Signature {
    const { name, modifiers, contract, result } = callable;
    const isTaken = (text: string) => this.homes.has(text) || (home?.type.args.some((each) => each.name === text) ?? false);
    const own = callable.typeParameters.map(({ text }) => unlike(text, isTaken));
    const context = { scope: (home?.members ?? this.scope).enter(undefined, callable.span), work: new Work(new Expansion(0)) };
    declareTypeParameters(context.scope, callable.typeParameters, own);
    const typesOf = (bindings: readonly Binding[]) => bindings.map(({ type }) => resolveType(context, type));
    const kind = callable.kind === "run" ? "method" : callable.kind;
    const hasReceiver = home?.owner.kind === "class" && kind !== "constructor" && !modifiers.includes("static");
    const head = { kind, name: name.text, owner: home?.type, overload, hasReceiver };
    const typeParameters = [...(home?.type.args ?? []), ...own];
    const fixed =
      kind === "constructor"
        ? home?.type
        : kind === "predicate"
          ? RESOURCE
          : kind === "method" && result.name === "void"
            ? VOID
            : undefined;
    return {
      ...head,
      id: instanceName(head, typeParameters),
      typeParameters,
      inline: isInline(callable),
      callable,
      home,
      parameters: typesOf(callable.parameters),
      given: typesOf(contract.given),
      yields: typesOf(contract.yields),
      result: fixed ?? resolveType(context, result),
    };
  }
}

/** Types are told apart by their names, so a parameter that hides another type gets primes. */
function unlike(name: string, isTaken: (name: string) => boolean): Type {
  return isTaken(name) ? unlike(`${name}'`, isTaken) : typeParameter(name);
}

export function declareTypeParameters(scope: Scope<Meaning>, names: readonly Name[], types: readonly Type[]): void {
  for (const [i, name] of names.entries())
    scope.declare(name, { kind: "typeParameter", type: types[i] }, describeTypeParameter(name));
}

/** Files that are verified together may each declare the fields that they use of one class. */
function restates(owner: Owner, first: Owner): boolean {
  if (owner.callables.length + owner.contract.clauses.length + owner.axioms.length > 0) return false;
  return outline(first) === outline(owner) && owner.fields.every((each) => first.fields.map(fieldKey).includes(fieldKey(each)));
}

export const outline = ({ kind, typeParameters }: Owner): string => [kind, ...typeParameters.map(({ text }) => text)].join();
export const fieldKey = ({ name, type, isStatic, isFinal }: Field): string =>
  `${isStatic} ${isFinal} ${writtenType(type)} ${name.text}`;

/** Its definition is put in the place of each call. A contract needs a call to be checked at, so it keeps a function a function. */
function isInline({ kind, modifiers, definition, body, contract }: Callable): boolean {
  const hasContract = contract.clauses.length + contract.decreases.length > 0;
  const isDefined = (definition ?? body) !== undefined;
  return modifiers.includes("inline") && isDefined && (kind === "predicate" || (kind === "function" && !hasContract));
}

/** A constructor may also be written with the name of its class. */
const titleOf = ({ kind, name }: Callable): string => (kind === "constructor" ? kind : name.text);
const parameterList = ({ parameters }: Callable): string => `(${parameters.map(({ type }) => writtenType(type)).join(", ")})`;

export const heading = (callable: Callable): string => titleOf(callable) + parameterList(callable);
