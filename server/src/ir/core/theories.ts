// The core declarations that the built-in types of the IR need, each made when it is first used. Their names start with `$`, which
// no source language can write.
import {
  all,
  binary,
  conditional,
  eq,
  forall,
  given,
  integer,
  lt,
  negation,
  placed,
  size,
  use,
  variable,
} from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import { encoding, uniqueName } from "../../core/origin";
import type { Axiom, Domain, DomainFunction, Field, FunctionDeclaration, Predicate } from "../../core/program";
import type { Span } from "../../core/span";
import { BOOL, INT, PERM, REF, type Type as CoreType, typeKey } from "../../core/types";
import { CELL } from "../passes/arrays";
import { unsupported } from "../problems";
import { spell, type Type } from "../types";
import { memoryType } from "./memory";

export type Part = Domain | Field | Predicate | FunctionDeclaration;

/** Core has one type for all objects. This one remembers what the user wrote, for the printer. */
type SpelledType = CoreType & { readonly spelling: string };

/** It gives its body first, and then its triggers. */
type Law = (...variables: Expr[]) => readonly [Expr, ...Expr[][]];

/** Writes the functions and axioms of one domain. */
export class Theory {
  readonly functions: DomainFunction[] = [];
  readonly axioms: Axiom[] = [];

  constructor(
    readonly name: string,
    private readonly span: Span,
  ) {}

  /** Applies a function, which is thereby declared. */
  apply(name: string, type: CoreType, ...args: Expr[]): Expr {
    const { span } = this;
    if (!this.functions.some((each) => each.name === name)) {
      const parameters = args.map((each) => each.type);
      this.functions.push({ kind: "domainFunction", name, parameters, type, unique: false, span, nameSpan: span });
    }
    return { kind: "domainApplication", domain: this.name, name, typeArgs: [], args, type, span };
  }

  axiom(types: readonly CoreType[], law: Law, weightless?: true): void {
    const variables = types.map((type, i): Variable => variable(uniqueName("x", i), type, encoding("x")));
    const [claim, ...triggers] = law(...variables.map(use));
    const { span } = this;
    const body = { ...forall(variables, claim, ...triggers), ...(weightless && { weightless }) };
    this.axioms.push({ kind: "axiom", body: placed(body, span), span, origin: encoding() });
  }

  /** An axiom that cannot loop, and that the solver may follow along a chain of any length. */
  chainLaw(types: readonly CoreType[], law: Law): void {
    this.axiom(types, law, true);
  }
}

const MAX_TYPE_LENGTH = 400;

/** Of one member. */
export class Theories {
  private readonly theories = new Map<string, Theory>();
  private readonly declared = new Map<string, Part>();
  /** The ADTs that have been named, for their axioms to be lowered. */
  readonly adts = new Map<string, Type>();

  /** The span is given to all that is made here. */
  constructor(readonly span: Span) {}

  parts(): Part[] {
    const { span } = this;
    const domains = [...this.theories.values()].map(({ name, functions, axioms }): Domain => {
      return { kind: "domain", name, typeParameters: [], functions, axioms, span, nameSpan: span };
    });
    return [...domains, ...this.declared.values()];
  }

  theory(name: string, describe?: (theory: Theory) => void): Theory {
    const known = this.theories.get(name);
    if (known) return known;
    const theory = new Theory(name, this.span);
    this.theories.set(name, theory);
    describe?.(theory);
    return theory;
  }

  once(name: string, make: (heading: { name: string; span: Span; nameSpan: Span }) => Part): string {
    if (!this.declared.has(name)) this.declared.set(name, make({ name, span: this.span, nameSpan: this.span }));
    return name;
  }

  type(type: Type): CoreType {
    switch (type.kind) {
      case "int":
        return INT;
      case "boolean":
      case "resource":
      case "void":
        return BOOL;
      case "frac":
      case "zfrac":
      case "rational":
        return PERM;
      case "null":
      case "class":
      case "array":
        return this.reference(type);
      case "seq":
      case "set":
      case "bag":
        this.spell(type);
        return { kind: type.kind === "bag" ? "multiset" : type.kind, element: this.type(type.args[0]) };
      case "map":
        this.spell(type);
        return { kind: "map", key: this.type(type.args[0]), value: this.type(type.args[1]) };
      case "parameter":
        if (!type.isReference) return { kind: "domain", name: this.datatype(type).name, args: [] };
        return this.reference(type);
      case "adt":
      case "opaque":
      case "nothing":
      case "option":
      case "either":
      case "tuple":
        if (type.kind === "adt") this.adts.set(this.spell(type), type);
        return type === CELL ? REF : { kind: "domain", name: this.datatype(type).name, args: [] };
      case "pointer":
      case "block":
      case "memory":
      case "allocations":
        return memoryType(this, type);
      case "struct":
      case "vector":
        throw new Error(`No pass has taken this ${spell(type)} apart.`);
    }
  }

  private reference(type: Type): SpelledType {
    return { kind: "ref", spelling: this.spell(type) };
  }

  /** A generic member that uses itself at ever larger types is stopped here. */
  private spell(type: Type): string {
    const spelling = spell(type);
    if (spelling.length > MAX_TYPE_LENGTH) throw unsupported(this.span, `A type as large as ${spelling.slice(0, 40)}…`);
    return spelling;
  }

  /** A constructor or selector of an option, an either or a tuple. */
  data(of: Type, name: string, type: CoreType, ...args: Expr[]): Expr {
    return this.datatype(of).apply(`$${name} ${spell(of)}`, type, ...args);
  }

  /** Each value is made by exactly one constructor, from the parts that its selectors give back. */
  datatype(type: Type): Theory {
    return this.theory(`$type ${this.spell(type)}`, (theory) => {
      const shapes = shapesOf(type);
      if (shapes.length === 0) return;
      const self = this.type(type);
      const isFirst = (value: Expr) => this.data(type, type.kind === "option" ? "isEmpty" : "isLeft", BOOL, value);
      for (const [index, { name, selectors }] of shapes.entries()) {
        const types = selectors.map(([, part]) => this.type(part));
        const parts = (value: Expr) => selectors.map(([selector], i) => this.data(type, selector, types[i], value));
        const test = (value: Expr) => (shapes.length === 1 ? [] : [index === 0 ? isFirst(value) : negation(isFirst(value))]);
        theory.axiom(types, (...args) => {
          const made = this.data(type, name, self, ...args);
          return [all([...test(made), ...parts(made).map((part, i) => eq(part, args[i]))]), [made]];
        });
        theory.axiom([self], (value) => [
          given(test(value), eq(value, this.data(type, name, self, ...parts(value)))),
          ...[...parts(value), ...(shapes.length > 1 ? [isFirst(value)] : [])].map((each) => [each]),
        ]);
      }
    });
  }

  /** The order of termination measures: integers down to zero, false below true, and collections by their size. */
  order(type: CoreType): void {
    const { span } = this;
    const parameter: CoreType = { kind: "parameter", name: "T" };
    const declared = (name: string, parameters: CoreType[]): DomainFunction => {
      return { kind: "domainFunction", name, parameters, type: BOOL, unique: false, span, nameSpan: span };
    };
    const functions = [declared("decreasing", [parameter, parameter]), declared("bounded", [parameter])];
    const domain = this.once("WellFoundedOrder", (heading) => ({
      kind: "domain",
      ...heading,
      typeParameters: ["T"],
      functions,
      axioms: [],
    }));
    const apply = (name: string, ...args: Expr[]): Expr => ({
      kind: "domainApplication",
      domain,
      name,
      typeArgs: [type],
      args,
      type: BOOL,
      span,
    });
    const rank = (value: Expr) =>
      type.kind === "int" ? value : type.kind === "bool" ? conditional(value, integer(1), integer(0)) : size(value);
    this.theory(`$order ${typeKey(type)}`, (theory) => {
      theory.axiom([type, type], (a, b) => [
        given([lt(rank(a), rank(b))], apply("decreasing", a, b)),
        [apply("decreasing", a, b)],
      ]);
      theory.axiom([type], (a) => [given([binary("ge", rank(a), integer(0))], apply("bounded", a)), [apply("bounded", a)]]);
    });
  }
}

/** Each member has the parts that it uses, and of a domain only the functions that it uses. */
export function mergeParts(parts: readonly Part[]): Part[] {
  const merged = new Map<string, Part>();
  for (const part of parts) {
    const known = merged.get(part.name);
    if (!known) merged.set(part.name, part);
    if (known?.kind !== "domain" || part.kind !== "domain") continue;
    const further = part.functions.filter(({ name }) => !known.functions.some((each) => each.name === name));
    const axioms = known.axioms.length > 0 ? known.axioms : part.axioms;
    merged.set(part.name, { ...known, functions: [...known.functions, ...further], axioms });
  }
  return [...merged.values()];
}

interface Shape {
  readonly name: string;
  readonly selectors: readonly (readonly [name: string, type: Type])[];
}

function shapesOf({ kind, args: [first, second] }: Type): Shape[] {
  const shape = (name: string, ...selectors: Shape["selectors"]): Shape => ({ name, selectors });
  if (kind === "option") return [shape("None"), shape("Some", ["get", first])];
  if (kind === "either") return [shape("Left", ["left", first]), shape("Right", ["right", second])];
  return kind === "tuple" ? [shape("tuple", ["fst", first], ["snd", second])] : [];
}
