// Instantiates the axioms of domains at the types where their functions are used.
import { remember } from "../core/maps";
import { allExpressions, conjuncts } from "../core/traversal";
import { sameType, type Type, type TypeArguments, typeDepth, typeKey, typeParts } from "../core/types";
import type { DomainAxiom } from "./declarations";
import { evaluate } from "./expressions/evaluate";
import type { Run } from "./run";
import { BLANK } from "./state";

/** An axiom about `T` may speak of `List[T]`, whose axioms speak of `List[List[T]]`. This many such steps are followed. */
const MOST_GROWTH = 2;

export class DomainAxioms {
  private readonly done = new Map<DomainAxiom, Set<string>>();
  private readonly instances = new Map<string, Map<string, readonly Type[]>>();
  /** Generic axioms whose type arguments the use of a function did not fix. */
  private readonly partial = new Map<DomainAxiom, TypeArguments[]>();
  private instantiating = false;
  private deepest = 1;

  constructor(private readonly run: Run) {}

  get inUse(): boolean {
    return this.done.size > 0;
  }

  addLooseAxioms(): void {
    for (const entry of this.run.declarations.looseAxioms) this.complete(entry, new Map());
  }

  noteType(domain: string, args: readonly Type[]): void {
    if (args.length === 0 || this.instantiating) return;
    const known = remember(this.instances, domain, () => new Map<string, readonly Type[]>());
    const key = args.map(typeKey).join();
    if (known.has(key)) return;
    known.set(key, args);
    this.deepest = Math.max(this.deepest, ...args.map(typeDepth));
    for (const [entry, choices] of this.partial)
      if (entry.domain.name === domain) for (const types of choices) this.fill(entry, types, args);
  }

  /** The solver has seen this function, at these type arguments. */
  noteFunction(name: string, typeArgs: readonly Type[]): void {
    for (const entry of this.run.declarations.axiomsAbout(name)) {
      if (entry.domain.typeParameters.length === 0) {
        this.instantiate(entry, new Map());
        continue;
      }
      for (const expr of allExpressions([entry.axiom.body])) {
        if ((expr.kind !== "domainApplication" && expr.kind !== "application") || expr.name !== name) continue;
        const types = new Map<string, Type>();
        const patterns = expr.kind === "application" ? [] : expr.typeArgs;
        if (patterns.every((pattern, index) => match(pattern, typeArgs[index], types))) this.complete(entry, types);
      }
    }
  }

  /** Tells how deep the program's own types go. */
  noteTypeArguments(args: readonly Type[]): void {
    if (!this.instantiating) this.deepest = Math.max(this.deepest, ...args.map(typeDepth));
  }

  private complete(entry: DomainAxiom, types: TypeArguments): void {
    if (entry.domain.typeParameters.every((each) => types.has(each) || !uses(entry, each))) {
      this.instantiate(entry, types);
      return;
    }
    remember(this.partial, entry, () => []).push(types);
    for (const args of this.instances.get(entry.domain.name)?.values() ?? []) this.fill(entry, types, args);
  }

  private fill(entry: DomainAxiom, types: TypeArguments, args: readonly Type[]): void {
    this.instantiate(entry, new Map(entry.domain.typeParameters.map((each, index) => [each, types.get(each) ?? args[index]])));
  }

  private instantiate(entry: DomainAxiom, types: TypeArguments): void {
    const done = remember(this.done, entry, () => new Set<string>());
    const key = entry.domain.typeParameters.map((each) => typeKey(types.get(each) ?? { kind: "parameter", name: each })).join();
    if (done.has(key) || [...types.values()].some((each) => typeDepth(each) > this.deepest + MOST_GROWTH)) return;
    done.add(key);
    const { run, instantiating } = this;
    this.instantiating = true;
    for (const part of conjuncts(entry.axiom.body)) {
      const { value, facts } = run.detached(() => run.apart(() => evaluate(run, part, { ...BLANK, types })));
      run.axioms.add(value);
      run.axioms.add(facts);
    }
    this.instantiating = instantiating;
  }
}

function uses({ axiom }: DomainAxiom, parameter: string): boolean {
  const occurs = (type: Type): boolean => (type.kind === "parameter" ? type.name === parameter : typeParts(type).some(occurs));
  return allExpressions([axiom.body]).some(
    (each) =>
      occurs(each.type) ||
      (each.kind === "domainApplication" && each.typeArgs.some(occurs)) ||
      (each.kind === "quantifier" && each.variables.some(({ type }) => occurs(type))),
  );
}

function match(pattern: Type, type: Type, found: Map<string, Type>): boolean {
  if (pattern.kind === "parameter")
    return sameType(
      remember(found, pattern.name, () => type),
      type,
    );
  if (pattern.kind !== type.kind || (pattern.kind === "domain" && type.kind === "domain" && pattern.name !== type.name))
    return false;
  return typeParts(pattern).every((each, index) => match(each, typeParts(type)[index], found));
}
