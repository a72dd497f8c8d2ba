// What a program declares: its classes and ADTs with their fields, and the signatures of its routines.
import type { Diagnostic } from "../../core/diagnostics";
import type { Span } from "../../core/span";
import { Expansion, staticError } from "../../frontend/problems";
import type { ScopeIndex } from "../../frontend/scope-index";
import { type Declared, type Name as Written, Scope } from "../../frontend/scopes";
import { instanceName, TAKEN_NAMES } from "../../ir/declarations";
import { illTyped, unsupported } from "../../ir/problems";
import type { Block, Expr, Field as CheckedField, Program, Routine, Statement as CheckedStatement } from "../../ir/tree";
import { ancestorsOf, INT, isRootClass, RESOURCE, same, type Type, typeParameter, VOID } from "../../ir/types";
import { identityOf, positionless } from "../../trees/moved";
import type { Binding, Callable, Declaration, Expression, Field, Name, Owner, Statement } from "../syntax/tree";
import { type Code, type Context, type Meaning, Work } from "./context";
import { describeCallable, describeField, describeOwner, describeTypeParameter, describeVariable } from "./descriptions";
import type { Choice } from "./overloads";
import { fits, isType, resolveType, UNKNOWN, writtenType } from "./types";

/** A class or an ADT. */
export interface Home {
  readonly owner: Owner;
  /** With its own type parameters as arguments. */
  readonly type: Type;
  readonly members: Scope<Meaning>;
  readonly fields: CheckedField[];
  /** Those of the type's `ancestry`, which are found once all classes are known. */
  readonly parents: Type[];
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

/** A programming language that has the specifications in its comments adds its own rules in a subclass. */
export class Globals {
  readonly scope: Scope<Meaning>;
  readonly homes = new Map<string, Home>();
  readonly routines = new Map<Callable, DeclaredRoutine>();
  /** By their ids, once all are declared. */
  readonly signatures = new Map<string, Signature>();
  readonly diagnostics: Diagnostic[] = [];
  /** The later of two routines that cannot be told apart. */
  readonly repeated = new Set<Callable>();

  /** Those with no body that get one from subclasses. */
  readonly dispatched = new Set<Callable>();
  /** The program runs on the JVM: see `Program.isManaged`. */
  readonly isManaged: boolean = false;
  /** Of the length of an array. */
  readonly lengthType: Type = INT;
  /** The class that all others extend, if there is one. */
  root?: Home;

  constructor(
    /** By file. */
    readonly texts: ReadonlyMap<string, string>,
    /** Whether a file is one of the library that is imported, and not verified. */
    readonly isLibrary: (file: string) => boolean,
    index?: ScopeIndex,
  ) {
    this.scope = Scope.program(index);
  }

  declare(declarations: readonly Declaration[]): this {
    const [owners, free] = [new Array<Owner>(), new Array<Callable>()];
    for (const each of declarations) {
      if (each.kind === "foreign") this.diagnostics.push(unsupported(each.span, each.what).diagnostic);
      else if (each.kind === "field")
        this.diagnostics.push(illTyped(each.name.span, "A field must stand in a class.").diagnostic);
      else if ("callables" in each) owners.push(each);
      else if (each.kind !== "unreadable") free.push(each);
    }
    const names = new Set(owners.map(({ name }) => name.text));
    const [restated, firsts] = [new Set<Owner>(), new Map<string, Owner>()];
    for (const owner of owners) {
      const first = firsts.get(fullName(owner));
      firsts.set(fullName(owner), first ?? owner);
      if (!first) this.declareOwner(owner, names);
      else if (restates(owner, first)) restated.add(owner);
    }
    this.distinct(
      owners.filter((each) => !restated.has(each)),
      fullName,
    );
    this.linkTypes();
    for (const home of this.homes.values()) this.declareFields(home);
    this.linkFields();
    for (const { name, fields } of restated) {
      const { members } = this.homes.get(name.text) ?? {};
      this.scope.resolve(name, isType);
      for (const each of members ? fields : []) members?.resolve(each.name, ({ kind }) => kind === "field");
    }
    this.declareRoutines(free, [...names]);
    for (const home of this.homes.values())
      this.declareRoutines(
        this.callablesOf(home),
        home.fields.map(({ name }) => name),
        home,
      );
    for (const { signature } of this.routines.values()) this.signatures.set(signature.id, signature);
    this.linkMembers();
    return this;
  }

  /** The scope that a declaration stands in. */
  scopeAround(_declaration: Owner | Callable): Scope<Meaning> {
    return this.scope;
  }

  /** Once all classes are declared, and before their members are. */
  protected linkTypes(): void {}
  protected linkFields(): void {}
  protected linkMembers(): void {}

  protected callablesOf({ owner }: Home): readonly Callable[] {
    return owner.callables;
  }

  /** Whether the text is that of a program that really runs, as opposed to a specification or ghost code. */
  isCode(_span: Span): boolean {
    return false;
  }

  /** With no place: whether a specification can name it. */
  isVisible(_meaning: Meaning, _from?: Span): boolean {
    return true;
  }

  /** Undefined leaves the node to the shared rules. */
  checkExpression(_context: Context, _node: Expression): Expr | undefined {
    return undefined;
  }

  checkStatement(_code: Code, _node: Statement): CheckedStatement | Block | undefined {
    return undefined;
  }

  /** Throws if the text may not assign to this target, or make this call. */
  checkEffect(_context: Context, _effect: Expr): void {}

  /** The value of a final field that is the same in every run and every object. */
  constantOf(_field: Extract<Meaning, { kind: "field" }>): Expr | undefined {
    return undefined;
  }

  /** Of the overloads that take as many arguments. */
  pick(choices: readonly Choice[], args: readonly Expr[], _name: Written): Choice | undefined {
    const matching = (test: typeof fits) =>
      choices.find(({ signature, actual }) => signature.parameters.every((type, i) => test(args[i].type, actual(type))));
    return matching(same) ?? matching(fits);
  }

  /** `before` is the context of the precondition. */
  completeRoutine(_before: Context, _signature: Signature, routine: Routine): Routine {
    return routine;
  }

  completeProgram(program: Program): Program {
    return program;
  }

  /** What the check of a member can learn of the program beside its headings. */
  fingerprint(): string {
    return "";
  }

  /** The method that `fork` starts, if the class itself declares one. */
  runOf({ owner }: Home): Callable | undefined {
    return owner.callables.find(({ kind }) => kind === "run");
  }

  homeOf({ kind, name }: Type): Home | undefined {
    return kind === "class" || kind === "adt" ? this.homes.get(name) : undefined;
  }

  /** The library has only some members of the JDK's classes, so the lack of one may be no error of the program. */
  refuseUndeclared(type: Type | undefined, span: Span, what: string): void {
    const owner = type && !isRootClass(type) ? this.homeOf(type)?.owner : undefined;
    if (owner?.java && this.isCode(span) && this.isLibrary(owner.span.file))
      throw unsupported(span, `${what} of ${owner.name.text}`, "It knows only a part of the JDK.");
  }

  /** The library does not say which of its classes have its interfaces. With `actual`: whether that may have this one, unknown to Krait. */
  isUnstated(wanted: Type, actual?: Type): boolean {
    const isOfLibrary = (type: Type, isInterface: boolean) => {
      const { java, span } = this.homeOf(type)?.owner ?? {};
      return span !== undefined && java?.isInterface === isInterface && this.isLibrary(span.file) && !isRootClass(type);
    };
    return isOfLibrary(wanted, true) && (!actual || ancestorsOf(actual).some((each) => isOfLibrary(each, false)));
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
    const { kind, name, typeParameters, java } = owner;
    const args = typeParameters.map((each) => this.typeParameter(each, (text) => taken.has(text)));
    const parents: Type[] = [];
    const type: Type = {
      kind: kind === "adt" ? kind : "class",
      name: unlike(name.text, (text) => this.homes.has(text)),
      args,
      ...(java && { ancestry: { parameters: args, parents } }),
    };
    const scope = this.scopeAround(owner);
    const members = scope.membersOf(scope.declare(name, { kind: "owner", type }, describeOwner(owner)));
    declareTypeParameters(members, typeParameters, args);
    this.homes.set(type.name, { owner, type, members, fields: [], parents });
  }

  private typeParameter({ text, span }: Name, isTaken: (name: string) => boolean): Type {
    return { ...typeParameter(unlike(text, isTaken)), ...(this.isCode(span) && { isReference: true }) };
  }

  private declareFields({ owner, type: ownerType, members, fields }: Home): void {
    this.distinct(owner.fields, ({ name }) => name.text);
    const work = new Work(new Expansion(0));
    for (const each of owner.fields) {
      const { name, isStatic, isFinal } = each;
      // All instances of a generic class share its static fields.
      const wanted = isStatic ? ({ kind }: Meaning) => kind === "owner" : isType;
      const type = work.unit(each.span, () => resolveType({ globals: this, scope: members, work }, each.type, wanted)) ?? UNKNOWN;
      const field = { name: name.text, type, span: name.span, isStatic, isFinal };
      if (each.value && !this.isManaged)
        this.diagnostics.push(unsupported(each.value.span, "An initial value of a field").diagnostic);
      if (type !== UNKNOWN && each.ordinal === undefined && !fields.some((other) => other.name === field.name))
        fields.push(field);
      members.declare(name, { kind: "field", field, owner: ownerType, written: each }, describeField(each));
    }
    this.diagnostics.push(...work.diagnostics);
  }

  /** `others` are the names of what else is declared beside them. */
  private declareRoutines(callables: readonly Callable[], others: readonly string[], home?: Home): void {
    for (const each of this.distinct(callables, heading)) this.repeated.add(each);
    const counts = new Map<string, number>();
    for (const name of [...TAKEN_NAMES, ...others, ...callables.map(titleOf)]) counts.set(name, (counts.get(name) ?? 0) + 1);
    const [scope, work] = [home?.members ?? this.scope, new Work(new Expansion(0))];
    for (const callable of callables) {
      const signature = this.signatureOf(
        callable,
        counts.get(titleOf(callable)) === 1 ? "" : parameterList(callable),
        work,
        home,
      );
      const declared = scope.declare(
        { text: titleOf(callable), span: callable.name.span },
        { kind: "routine", signature },
        describeCallable(callable),
      );
      const ghosts = scope.membersOf(declared);
      for (const kind of ["given", "yields"] as const) {
        if (signature[kind].length === 0) continue;
        for (const [index, each] of callable.contract[kind].entries())
          ghosts.declare(each.name, { kind, index }, describeVariable(each, "parameter"));
      }
      this.routines.set(callable, { signature, declared, ghosts });
    }
  }

  /** It reports and records nothing. That is left to the check of the routine itself. */
  private signatureOf(callable: Callable, overload: string, work: Work, home?: Home): Signature {
    const { name, modifiers, contract, result, parameters } = identityOf(callable);
    const isTaken = (text: string) => this.homes.has(text) || (home?.type.args.some((each) => each.name === text) ?? false);
    const own = callable.typeParameters.map((each) => this.typeParameter(each, isTaken));
    const scope = (home?.members ?? this.scopeAround(callable)).enter(undefined, callable.span);
    const context = { globals: this, scope, work };
    declareTypeParameters(context.scope, callable.typeParameters, own);
    const typesOf = (bindings: readonly Binding[]) => bindings.map(({ type }) => resolveType(context, type));
    const kind = callable.kind === "run" ? "method" : callable.kind;
    const hasReceiver = home?.type.kind === "class" && kind !== "constructor" && !modifiers.includes("static");
    // In Java, a static member does not have the type parameters of its class.
    const owner = home?.owner.java && modifiers.includes("static") ? { ...home.type, args: [] } : home?.type;
    const head = { kind, name: name.text, owner, overload, hasReceiver };
    const typeParameters = [...(owner?.args ?? []), ...own];
    const fixed =
      kind === "constructor"
        ? home?.type
        : kind === "predicate"
          ? RESOURCE
          : kind === "method" && result.name === "void"
            ? VOID
            : undefined;
    // V8 takes longer over a spread here than over all the rest.
    return {
      kind,
      name: name.text,
      owner,
      overload,
      hasReceiver,
      id: instanceName(head, typeParameters),
      typeParameters,
      inline: isInline(identityOf(callable)),
      callable,
      home,
      parameters: typesOf(parameters),
      given: typesOf(contract.given),
      yields: typesOf(contract.yields),
      result: fixed ?? resolveType(context, result),
    };
  }
}

/** Types are told apart by their names, so one that hides another, or is from another package, gets primes. */
function unlike(name: string, isTaken: (name: string) => boolean): string {
  return isTaken(name) ? unlike(`${name}'`, isTaken) : name;
}

const fullName = ({ name, java }: Owner): string => java?.qualified ?? name.text;

export function declareTypeParameters(scope: Scope<Meaning>, names: readonly Name[], types: readonly Type[]): void {
  for (const [i, name] of names.entries())
    scope.declare(name, { kind: "typeParameter", type: types[i] }, describeTypeParameter(name));
}

/** Files that are verified together may each declare the fields that they use of one class. */
function restates(owner: Owner, first: Owner): boolean {
  if (owner.java || owner.kind === "enum" || owner.callables.length + owner.contract.clauses.length + owner.axioms.length > 0)
    return false;
  return outline(first) === outline(owner) && owner.fields.every((each) => first.fields.map(fieldKey).includes(fieldKey(each)));
}

export const outline = ({ kind, typeParameters }: Owner): string => [kind, ...typeParameters.map(({ text }) => text)].join();
export const fieldKey = ({ name, type, isStatic, isFinal }: Field): string =>
  `${isStatic} ${isFinal} ${writtenType(type)} ${name.text}`;

/** Its definition is put in the place of each call. A contract needs a call to be checked at, so it keeps a function a function. */
function isInline(callable: Callable): boolean {
  if (!callable.modifiers.includes("inline")) return false;
  const { kind, definition, body, contract } = callable;
  const hasContract = contract.clauses.length + contract.decreases.length > 0;
  const isDefined = (definition ?? body) !== undefined;
  return isDefined && (kind === "predicate" || (kind === "function" && !hasContract));
}

/** A constructor may also be written with the name of its class. */
const titleOf = (callable: Callable): string =>
  callable.kind === "constructor" ? callable.kind : identityOf(callable).name.text;
const parameterList = positionless(
  ({ parameters }: Callable) => `(${parameters.map(({ type }) => writtenType(type)).join(", ")})`,
);

export const heading = (callable: Callable): string => titleOf(callable) + parameterList(callable);
