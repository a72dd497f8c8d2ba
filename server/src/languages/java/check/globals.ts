// What a Java program declares, and where the shared checker asks for Java's own rules.
import { remember } from "../../../core/maps";
import type { Span } from "../../../core/span";
import { Expansion } from "../../../frontend/problems";
import type { Name, Scope } from "../../../frontend/scopes";
import { firstIndex } from "../../../frontend/tokens";
import { truth } from "../../../ir/build";
import { inconsistent, unsupported } from "../../../ir/problems";
import type { Block, Expr, Program, Routine, Statement } from "../../../ir/tree";
import { ancestorsOf, asAncestor, isRootClass, type Type } from "../../../ir/types";
import { type Code, type Context, type Meaning, specifying, Work } from "../../../vercors/check/context";
import { check, checkAs } from "../../../vercors/check/expressions";
import { checkGhostEffect, checkGhostStatement } from "../../../vercors/check/ghosts";
import { Globals, type Home, type Signature } from "../../../vercors/check/globals";
import type { Choice } from "../../../vercors/check/overloads";
import { isUnknown, resolveType } from "../../../vercors/check/types";
import type { Callable, Expression, Field, Owner, Statement as Source } from "../../../vercors/syntax/tree";
import { JAVA_INT } from "../primitives";
import type { Unit } from "../syntax/read-declarations";
import { implicitCallables, STATIC_INITIALISER, withCommit, withImplicitContract } from "./constructors";
import { withSignals } from "../../../vercors/check/signals";
import { checkJavaExpression } from "./expressions";
import { Inheritance } from "./inheritance";
import { mostSpecific } from "./overloads";
import { dispatching, refinements, withOverrides } from "./overrides";
import { alias, importClasses, importMembers } from "./packages";
import { checkJavaStatement } from "./statements";
import { asLock } from "./threads";

const within = (inner: Span, outer: Span): boolean =>
  inner.file === outer.file && outer.start <= inner.start && inner.start < outer.end;

export class JavaGlobals extends Globals {
  override readonly isManaged = true;
  override readonly lengthType = JAVA_INT;
  readonly inheritance = new Inheritance(this);
  private readonly units: ReadonlyMap<string, Unit>;
  private readonly scopes = new Map<string, Scope<Meaning>>();
  /** By their qualified names. */
  private readonly classes = new Map<string, Home>();
  /** Each after its supertypes. */
  private readonly ordered = new Set<Home>();
  /** Those with a supertype that Krait does not know. Anything could be among their members, so none can be used. */
  private readonly opaque = new Set<Home>();
  private readonly values = new Map<Field, Expr | undefined>();

  constructor(units: readonly Unit[], isLibrary: (file: string) => boolean) {
    super(new Map(units.map(({ file, text }) => [file, text])), isLibrary);
    this.units = new Map(units.map((each) => [each.file, each]));
  }

  /** A class of java.lang. */
  stub(name: string): Home {
    const home = this.classes.get(`java.lang.${name}`);
    if (!home) throw new Error(`The library has no java.lang.${name}.`);
    return home;
  }

  /** The first of its name, as in `Thread.start`. */
  stubNamed(path: string): Signature {
    const [owner, name] = path.split(".");
    const meaning = this.stub(owner).members.own(name).at(0)?.meaning;
    if (meaning?.kind !== "routine") throw new Error(`The library has no ${path}.`);
    return meaning.signature;
  }

  isStub({ home, name }: Signature, path: string): boolean {
    return `${home?.owner.java?.qualified ?? ""}.${name}` === `java.lang.${path}`;
  }

  applyStub(path: string, args: readonly Expr[], span: Span): Expr {
    const { id, kind, result } = this.stubNamed(path);
    const applied = { callee: { routine: id, typeArgs: [] }, args, type: result, span };
    return kind === "function" ? { kind: "application", ...applied } : { kind: "call", ...applied, yields: [] };
  }

  parentsOf({ parents }: Home): Home[] {
    return parents.flatMap(({ name }) => this.homes.get(name) ?? []);
  }

  ancestorsOf({ type }: Home): Home[] {
    return ancestorsOf(type).flatMap(({ name }) => this.homes.get(name) ?? []);
  }

  override homeOf(type: Type): Home | undefined {
    const home = super.homeOf(type);
    return home && this.opaque.has(home) ? undefined : home;
  }

  override scopeAround(declaration: Owner | Callable): Scope<Meaning> {
    const { span } = declaration;
    const outer = "callables" in declaration ? declaration.java?.outer : undefined;
    const around =
      outer === undefined ? undefined : [...this.homes.values()].find(({ owner }) => owner.java?.qualified === outer);
    // An ADT is known in all files, as a ghost function outside all classes is.
    if (declaration.kind === "adt") return this.scope;
    return around?.members ?? remember(this.scopes, span.file, () => this.scope.enter(undefined, span));
  }

  protected override linkTypes(): void {
    for (const home of this.homes.values()) if (home.owner.java) this.classes.set(home.owner.java.qualified, home);
    if (this.classes.size === 0) return;
    this.root = this.stub("Object");
    for (const [path, { type, owner }] of this.classes)
      if (owner.java?.outer === undefined && path.includes(".")) alias(this.scope, path, { kind: "owner", type });
    for (const [file, scope] of this.scopes) importClasses(scope, this.unitOf(file), this.classes);
    const open = new Set<Home>();
    for (const home of this.classes.values()) this.linkParents(home, open);
  }

  /** `open` has the classes whose supertypes are being looked for. */
  private linkParents(home: Home, open: Set<Home>): void {
    const { java, span, contract, name } = home.owner;
    if (!java || open.has(home)) return;
    open.add(home);
    const [outer, work] = [this.classes.get(java.outer ?? ""), new Work(new Expansion(0))];
    if (outer) this.linkParents(outer, open);
    const written = [java.superclass ?? [], java.interfaces].flat();
    if (!java.superclass && home !== this.root) home.parents.push(this.stub(home.owner.kind === "enum" ? "Enum" : "Object").type);
    work.unit(span, () => {
      const isInner = outer && !java.modifiers.includes("static") && home.owner.kind === "class" && !java.isInterface;
      if (isInner && this.isInGeneric(outer))
        throw unsupported(name.span, "An inner class of a generic class", "Make it static.");
      for (const each of written) {
        const type = resolveType({ globals: this, scope: home.members, work }, each);
        const parent = type.kind === "class" ? this.homes.get(type.name) : undefined;
        if (parent) this.linkParents(parent, open);
        if (isUnknown(type) || (parent && this.opaque.has(parent))) return work.fail();
        const isFit =
          parent?.owner.java?.isInterface === (each !== java.superclass) &&
          parent.owner.kind === "class" &&
          !parent.owner.java.modifiers.includes("final");
        if (!isFit || asAncestor(type, home.type))
          throw inconsistent(each.span, `${name.text} cannot be a subtype of ${type.name} in this way.`);
        home.parents.push(type);
      }
      // A private member would then be that of the object around, and not its own.
      if (isInner && this.ancestorsOf(home).some(({ owner }) => owner !== home.owner && within(name.span, owner.span)))
        throw unsupported(name.span, "An inner class that extends a class around it", "Make it static.");
      // Otherwise one lock would guard different things under different types.
      if (contract.clauses.length > 0 && (java.isInterface || !isRootClass(home.parents[0])))
        throw unsupported(
          contract.clauses[0].span,
          "A lock invariant of an interface or a subclass",
          "State it in the topmost class.",
        );
    });
    this.diagnostics.push(...work.diagnostics);
    if (work.failures > 0 || (outer && this.opaque.has(outer))) {
      this.opaque.add(home);
      home.parents.splice(0, Infinity, this.stub("Object").type);
    }
    this.inheritance.inherit(home, "owner");
    this.ordered.add(home);
  }

  private isInGeneric({ type, owner }: Home): boolean {
    const outer = owner.java?.modifiers.includes("static") ? undefined : this.classes.get(owner.java?.outer ?? "");
    return type.args.length > 0 || (outer !== undefined && this.isInGeneric(outer));
  }

  protected override linkFields(): void {
    for (const home of this.ordered) this.inheritance.inherit(home, "field");
  }

  protected override callablesOf(home: Home): readonly Callable[] {
    return home.owner.java ? [...home.owner.callables, ...implicitCallables(this, home)] : home.owner.callables;
  }

  protected override linkMembers(): void {
    for (const home of this.ordered) this.inheritance.inheritMethods(home);
    for (const { base } of this.inheritance.overrides) this.dispatched.add(base.callable);
    for (const [file, scope] of this.scopes) {
      for (const { span, path } of importMembers(scope, this.unitOf(file), this.classes))
        this.diagnostics.push(unsupported(span, `The import of ${path}`, "Krait has no source of it.").diagnostic);
    }
    this.values.clear();
  }

  private unitOf(file: string): Unit {
    const unit = this.units.get(file);
    if (!unit) throw new Error(`${file} has not been read.`);
    return unit;
  }

  override isCode({ file, start }: Span): boolean {
    const annotations = this.units.get(file)?.annotations ?? [];
    return start < (annotations.at(firstIndex(annotations, ({ end }) => end > start))?.start ?? Infinity);
  }

  /** Code sees no ghost, and only what Java lets it. That decides what a name or a call means. */
  override isVisible(meaning: Meaning, from?: Span): boolean {
    if (meaning.kind === "routine" && this.inheritance.bodies.has(meaning.signature)) return false;
    const secret =
      meaning.kind === "routine" &&
      meaning.signature.callable.modifiers.includes("private") &&
      meaning.signature.callable.span.file;
    if (secret && this.isLibrary(secret)) return secret === from?.file;
    if (!from || !this.isCode(from)) return true;
    if (meaning.kind === "variable") return this.isCode(meaning.variable.span);
    if (meaning.kind !== "field" && meaning.kind !== "routine") return true;
    const { name, modifiers } = meaning.kind === "field" ? meaning.written : meaning.signature.callable;
    if (!this.isCode(name.span) || this.inheritance.uninherited.has(meaning)) return false;
    if (modifiers.includes("public")) return true;
    const around = [...this.classes.values()].filter(({ owner }) => within(from, owner.span));
    if (modifiers.includes("private")) return around.some(({ owner }) => within(name.span, owner.span));
    const owner = meaning.kind === "field" ? meaning.owner : meaning.signature.owner;
    const isHeir = modifiers.includes("protected") && around.some(({ type }) => owner && asAncestor(type, owner));
    return isHeir || this.unitOf(from.file).package === this.unitOf(name.span.file).package;
  }

  override checkExpression(context: Context, node: Expression): Expr | undefined {
    return checkJavaExpression(this, context, node);
  }

  override checkStatement(code: Code, node: Source): Statement | Block | undefined {
    if (this.isCode(node.span)) return checkJavaStatement(this, code, node);
    checkGhostStatement(code, node);
    if (node.kind !== "command" || node.keyword !== "commit") return undefined;
    const object = asLock(this, check(specifying(code), node.operand), true);
    return { kind: "synchronise", action: "commit", object, span: node.span };
  }

  override checkEffect(context: Context, effect: Expr): void {
    if (!this.isCode(effect.span)) checkGhostEffect(context, effect);
  }

  override constantOf({ written, owner, field }: Extract<Meaning, { kind: "field" }>): Expr | undefined {
    const home = this.homes.get(owner.name);
    if (home === this.stub("System"))
      return this.applyStub("System.stream", [truth(field.name === "out", field.span)], field.span);
    const isPlain =
      field.type.kind === "int" || field.type.kind === "boolean" || field.type.name === this.stub("String").type.name;
    const value = home && written.isFinal && isPlain ? this.initialValue(home, written) : undefined;
    return value?.kind === "null" ? undefined : value;
  }

  /** The initial value of a field, if that is a literal or a constant expression. */
  initialValue(home: Home, written: Field): Expr | undefined {
    const [{ value, span }, type] = [written, home.fields.find((each) => each.span === written.name.span)?.type];
    // A string is a call of the library, which is not declared yet when this is first asked.
    if (value?.kind === "text" && this.signatures.size === 0) return type && { kind: "boolean", value: true, type, span };
    if (this.values.has(written) || !value || !type) return this.values.get(written);
    this.values.set(written, undefined);
    const work = new Work(new Expansion(0));
    const isOpen = (node: Expression): boolean =>
      node.kind === "binary"
        ? isOpen(node.left) || isOpen(node.right)
        : "operand" in node
          ? isOpen(node.operand)
          : node.kind === "text"
            ? node !== value
            : !["integer", "constant", "name", "member"].includes(node.kind);
    const checked = isOpen(value)
      ? undefined
      : work.unit(span, () => checkAs({ globals: this, work, scope: home.members, home }, value, type));
    const isLiteral = checked && (["integer", "boolean", "null"].includes(checked.kind) || value.kind === "text");
    this.values.set(written, isLiteral ? { ...checked, ...(checked.kind === "integer" && { type }) } : undefined);
    return this.values.get(written);
  }

  override pick(choices: readonly Choice[], args: readonly Expr[], name: Name): Choice | undefined {
    return mostSpecific(this, choices, args, name);
  }

  override runOf(home: Home): Callable | undefined {
    const isThread = home.owner.java && this.ancestorsOf(home).slice(1).includes(this.stub("Thread"));
    if (!isThread) return undefined;
    return home.owner.callables.find(
      ({ name, parameters }) => name.text === "run" && parameters.length === 0 && this.isCode(name.span),
    );
  }

  override completeRoutine(before: Context, signature: Signature, checked: Routine): Routine {
    const { callable, home, kind } = signature;
    const { span } = callable.name;
    if (home && this.opaque.has(home)) before.work.fail();
    const thrown = () => before.work.names.temporary("the exception", this.stub("Throwable").type, span);
    const signalling = withSignals(before, callable.contract.clauses, checked, thrown);
    const routine = withOverrides(this, signature, signalling, thrown);
    if (home && this.runOf(home) === callable && (routine.thrown ?? routine.parameters.length + routine.yields.length > 1))
      throw unsupported(span, "A `run` that throws or has ghost parameters");
    const delegates =
      kind === "constructor" &&
      routine.body?.some((each) => each.kind === "assign" && each.value.kind === "call" && each.value.callee.isBase);
    return {
      ...(home && callable.modifiers.includes("implicit")
        ? withImplicitContract(this, home, routine)
        : withCommit(this, routine)),
      ...(delegates && { delegates }),
      ...(signature.name === STATIC_INITIALISER && { initialisesClass: true }),
      ...(!this.isCode(span) && { isGhost: true }),
      ...(this.isLibrary(span.file) && { origin: { kind: "generated", role: "library", spelling: routine.id } }),
    };
  }

  override completeProgram({ classes, adts, routines }: Program): Program {
    const formed = classes.map((each) => {
      const { kind, java } = this.homes.get(each.type.name)?.owner ?? {};
      const form = java?.isInterface ? "interface" : kind === "enum" || java?.modifiers.includes("final") ? "final" : "open";
      return { ...each, form } as const;
    });
    const checks = refinements(this, new Map(routines.map((each) => [each.id, each])));
    return {
      classes: formed,
      adts,
      routines: [...routines.flatMap((each) => dispatching(this, each)), ...checks],
      isManaged: true,
    };
  }

  /** All but the bodies of methods. A constructor has the initialisers in it, so their places count too. */
  override fingerprint(): string {
    const outlines = [...this.units.values()].map(({ file, text, declarations = [] }) => {
      const owners = declarations.filter((each) => "callables" in each);
      const bodies = owners
        .flatMap(({ callables }) => callables.flatMap((each) => each.code ?? (each.body?.kind === "block" ? each.body.span : [])))
        .sort((a, b) => a.start - b.start);
      const rest = [...bodies, { start: text.length }].map(({ start }, i) => text.slice(bodies[i - 1]?.end ?? 0, start));
      return [file, rest, owners.flatMap(({ java }) => java?.initialisers.map(({ span }) => span.start) ?? [])];
    });
    return JSON.stringify(outlines);
  }
}
