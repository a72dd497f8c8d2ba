// Which members a class has from its supertypes, and which methods override which (JLS 8.4.8).
import { append } from "../../../core/maps";
import { illTyped, inconsistent, unsupported } from "../../../ir/problems";
import { ancestorsOf, asAncestor, spell, substituteType, type Type, typeParameter } from "../../../ir/types";
import type { Meaning } from "../../../vercors/check/context";
import type { Home, Signature } from "../../../vercors/check/globals";
import type { JavaGlobals } from "./globals";
import { alias } from "./packages";

/** For the objects of a class, `method` runs where `base` is called. It may be inherited from a class that knows nothing of `base`. */
export interface Override {
  readonly home: Home;
  readonly method: Signature;
  readonly base: Signature;
}

const has = ({ callable }: Signature, modifier: string): boolean => callable.modifiers.includes(modifier);
export const isDefined = ({ callable }: Signature): boolean =>
  (callable.body ?? callable.definition) !== undefined || callable.damaged;
const isOfClass = ({ home }: Signature): boolean => !home?.owner.java?.isInterface;
const isBelow = ({ owner }: Signature, { owner: other }: Signature): boolean => !!owner && !!other && !!asAncestor(owner, other);

function erased(type: Type): string {
  return type.kind === "array"
    ? `${erased(type.args[0])}[]`
    : type.kind === "parameter" || type.ancestry?.parents.length === 0
      ? ""
      : type.name;
}

/** Equal for a method and those that it overrides or hides in this class. */
function keyOf({ type }: Home, { name, owner, parameters }: Signature): string {
  const args = (owner?.args.length ? asAncestor(type, owner)?.args : undefined) ?? [];
  return `${name}(${parameters.map((each) => erased(substituteType(each, owner?.args ?? [], args))).join()})`;
}

export class Inheritance {
  /** Only to the nearest of the methods that each one overrides. */
  readonly overrides: Override[] = [];
  readonly overriders = new Map<Signature, Signature[]>();
  /** The private members of a superclass. A specification may name them in a subclass, and code may not. */
  readonly uninherited = new Set<Meaning>();
  /** The predicates that only give a body to one of a supertype, under whose name they go. */
  readonly bodies = new Set<Signature>();

  constructor(private readonly globals: JavaGlobals) {}

  /** Its supertypes must have had their turn. */
  inherit(home: Home, kind: "owner" | "field"): void {
    for (const parent of this.globals.parentsOf(home)) {
      for (const { name, meaning } of parent.members.declarations().filter((each) => each.meaning.kind === kind)) {
        const own = home.members
          .own(name)
          .find((each) => each.meaning.kind === kind || (kind === "owner" && each.meaning.kind === "typeParameter"))?.meaning;
        const isPrivate =
          meaning.kind === "field"
            ? meaning.written.modifiers.includes("private")
            : meaning.kind === "owner" && this.globals.homes.get(meaning.type.name)?.owner.java?.modifiers.includes("private");
        if (own?.kind === "field" && own.owner === home.type && !this.globals.isCode(own.field.span))
          this.globals.diagnostics.push(
            inconsistent(own.field.span, `The ghost field ${name} hides a field of ${parent.type.name}.`).diagnostic,
          );
        else if ((!own || this.uninherited.has(own)) && !(isPrivate && kind === "owner"))
          this.add(home, name, meaning, isPrivate === true);
      }
    }
  }

  inheritMethods(home: Home): void {
    const groups = new Map<string, Signature[]>();
    for (const type of ancestorsOf(home.type)) {
      for (const { meaning } of this.globals.homes.get(type.name)?.members.declarations() ?? []) {
        const signature = meaning.kind === "routine" ? meaning.signature : undefined;
        const isOwn = signature?.home?.type.name === type.name && signature.kind !== "constructor";
        const staysBehind = signature?.home !== home && signature?.home?.owner.java?.isInterface && has(signature, "static");
        if (isOwn && !staysBehind) append(groups, keyOf(home, signature), signature);
      }
    }
    for (const all of groups.values()) {
      const visible = all.filter(
        (each) => (each.home === home || !has(each, "private")) && !(each.home !== home && this.bodies.has(each)),
      );
      const nearest = (those: Signature[]) =>
        those.filter((each) => !those.some((other) => other.home !== each.home && isBelow(other, each)));
      // A class goes before an interface, except in an interface that declares a method of Object again.
      const candidates = nearest(!home.owner.java?.isInterface && visible.some(isOfClass) ? visible.filter(isOfClass) : visible);
      const method = candidates.find(isOfClass) ?? candidates.find(isDefined) ?? candidates.at(0) ?? all[0];
      const bases = all.filter((each) => each.home !== method.home && !has(each, "private"));
      const direct = has(method, "private")
        ? []
        : nearest(bases).filter((base) => this.isNew(home, method, base) && this.mayOverride(home, method, base));
      this.overrides.push(...direct.map((base) => ({ home, method, base })));
      for (const base of direct.length > 0 ? bases : []) append(this.overriders, base, method);
      const named = method.kind === "predicate" && method.home === home ? (direct.at(0) ?? method) : method;
      if (named !== method) this.bodies.add(method);
      if (named.home !== home) this.add(home, named.name, { kind: "routine", signature: named }, has(named, "private"));
    }
  }

  private add({ members }: Home, name: string, meaning: Meaning, isPrivate: boolean): void {
    const copy = { ...meaning };
    if (isPrivate || this.uninherited.has(meaning)) this.uninherited.add(copy);
    alias(members, name, copy);
  }

  /** Whether no supertype has the two together already. */
  private isNew(home: Home, method: Signature, base: Signature): boolean {
    const hasBoth = ({ type, owner: { java } }: Home) =>
      !(java?.isInterface && isOfClass(method)) && [method, base].every(({ owner }) => owner && asAncestor(type, owner));
    // A method of the library, or one that is native, runs though Krait sees no body.
    const runs =
      isDefined(method) || (isOfClass(method) && !has(method, "abstract") && this.globals.isCode(method.callable.name.span));
    return method.home === home || (runs && !this.globals.parentsOf(home).some(hasBoth));
  }

  /** False for a method that only hides the other, and after an error. */
  private mayOverride(home: Home, method: Signature, base: Signature): boolean {
    const { globals } = this;
    const [isReal, wasReal] = [method, base].map(({ callable }) => globals.isCode(callable.name.span));
    const span = (method.home === home ? method.callable : home.owner).name.span;
    const refuse = ({ diagnostic }: ReturnType<typeof illTyped>) => !globals.diagnostics.push(diagnostic);
    const ghosts = ({ given, yields, owner, typeParameters }: Signature) => {
      const own = typeParameters.slice(owner?.args.length).map((_, i) => typeParameter(`${i}`));
      const args = [...(owner?.args.length ? (asAncestor(home.type, owner)?.args ?? []) : []), ...own];
      return [given, yields].map((types) => types.map((each) => spell(substituteType(each, typeParameters, args)))).join(";");
    };
    if (isReal !== wasReal || method.hasReceiver !== base.hasReceiver)
      return refuse(
        illTyped(
          span,
          `${method.id} cannot stand in the place of ${base.id}: only one is ${isReal === wasReal ? "static" : "a ghost"}.`,
        ),
      );
    // A ghost method is never run, so the one that is named is the one that is meant.
    if (
      !base.hasReceiver ||
      (!isReal && method.kind === "method" && base.kind === "method") ||
      globals.isStub(base, "Thread.run")
    )
      return false;
    if (has(base, "final") || (base.kind !== "method" && isDefined(base)))
      return refuse(
        inconsistent(
          span,
          `${base.id} ${has(base, "final") ? "is final" : "has a body that proofs rely on"}, so it cannot be overridden.`,
        ),
      );
    if (base.kind !== method.kind && !(base.kind === "method" && method.kind === "function"))
      return refuse(
        inconsistent(span, `${method.id} must be ${base.kind === "function" ? "pure" : `a ${base.kind}`}, as ${base.id} is.`),
      );
    if (base.home && globals.runOf(base.home) === base.callable)
      return refuse(unsupported(span, "Overriding the `run` of another thread's class"));
    if (base.callable.contract.decreases.length > 0)
      return refuse(unsupported(span, "Overriding a method that has a `decreases` clause"));
    if (ghosts(method) !== ghosts(base) || method.callable.typeParameters.length !== base.callable.typeParameters.length)
      return refuse(illTyped(span, `${method.id} must have the \`given\`, \`yields\` and type parameters of ${base.id}.`));
    return true;
  }
}
