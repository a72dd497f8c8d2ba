// The core declarations that PVL's built-in types need, each made when it is first used. Their names start with `$`.
import type { Expr, FieldAccess, Variable } from "../../../core/expressions";
import type { Domain, DomainFunction, Field, FunctionDeclaration, Predicate } from "../../../core/program";
import type { Span } from "../../../core/span";
import { BOOL, INT, PERM, REF, type Type, typeKey } from "../../../core/types";
import type { Home } from "../check/globals";
import { type PvlType, spell } from "../check/types";
import { unsupported } from "../problems";
import { and, binary, equal, forall, implies, integer, not, use } from "./build";

export type Part = Domain | Field | Predicate | FunctionDeclaration;

/** Core has one type for all objects. This one remembers what the user wrote, for the printer. */
export type SpelledType = Type & { readonly spelling: string };

/** Writes the functions and axioms of one domain. */
export class Theory {
  readonly functions: DomainFunction[] = [];
  readonly axioms: Domain["axioms"][number][] = [];

  constructor(
    readonly name: string,
    readonly span: Span,
  ) {}

  /** Applies a function, which is thereby declared. */
  apply(name: string, type: Type, ...args: Expr[]): Expr {
    const { span } = this;
    if (!this.functions.some((each) => each.name === name)) {
      const parameters = args.map((each) => each.type);
      this.functions.push({ kind: "domainFunction", name, parameters, type, unique: false, span, nameSpan: span });
    }
    return { kind: "domainApplication", domain: this.name, name, typeArgs: [], args, type, span: args.at(0)?.span ?? span };
  }

  /** The law gives its body first, and then its triggers. */
  axiom(types: readonly Type[], law: (...variables: Expr[]) => readonly [Expr, ...Expr[][]]): void {
    const variables = types.map((type, i): Variable => ({ name: `x#${i}`, type, span: this.span }));
    const [body, ...triggers] = law(...variables.map((each) => use(each)));
    this.axioms.push({ kind: "axiom", body: forall(variables, body, ...triggers), span: this.span });
  }
}

const MAX_TYPE_LENGTH = 400;

export class Library {
  private readonly theories = new Map<string, Theory>();
  private readonly declared = new Map<string, Part>();
  /** The ADTs that have been named, for their axioms to be lowered. */
  readonly adts = new Map<string, PvlType>();
  /** The function for each shape of term in a `\sum`. */
  readonly sums = new Map<string, string>();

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

  type(type: PvlType): Type {
    const spelling = spell(type);
    const spelled = (core: Type): SpelledType => ({ ...core, spelling });
    if (spelling.length > MAX_TYPE_LENGTH) throw unsupported(this.span, `A type as large as ${spelling.slice(0, 40)}…`);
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
        return spelled(REF);
      case "seq":
      case "set":
      case "bag":
        return { kind: type.kind === "bag" ? "multiset" : type.kind, element: this.type(type.args[0]) };
      case "map":
        return { kind: "map", key: this.type(type.args[0]), value: this.type(type.args[1]) };
      case "adt":
      case "opaque":
      case "nothing":
      case "option":
      case "either":
      case "tuple":
        if (type.kind === "adt") this.adts.set(spelling, type);
        return { kind: "domain", name: this.datatype(type).name, args: [] };
    }
  }

  field(receiver: Expr, name: string, type: PvlType, span: Span): FieldAccess {
    const core = this.type(type);
    return {
      kind: "field",
      receiver,
      field: this.once(name, (heading) => ({ kind: "field", ...heading, type: core })),
      type: core,
      span,
    };
  }

  /** The one object that holds the static fields of a class. */
  statics({ owner }: Home): Expr {
    return this.theory(`$class ${owner.name.text}`).apply(`$statics ${owner.name.text}`, REF);
  }

  /** A constructor or selector of an option, an either or a tuple. */
  data(of: PvlType, name: string, type: Type, ...args: Expr[]): Expr {
    return this.datatype(of).apply(`$${name} ${spell(of)}`, type, ...args);
  }

  /** Each value is made by exactly one constructor, from the parts that its selectors give back. */
  datatype(type: PvlType): Theory {
    return this.theory(`$type ${spell(type)}`, (theory) => {
      const shapes = shapesOf(type);
      if (shapes.length === 0) return;
      const self = this.type(type);
      const isFirst = (value: Expr) => this.data(type, type.kind === "option" ? "isEmpty" : "isLeft", BOOL, value);
      for (const [index, { name, selectors }] of shapes.entries()) {
        const types = selectors.map(([, part]) => this.type(part));
        const parts = (value: Expr) => selectors.map(([selector], i) => this.data(type, selector, types[i], value));
        const test = (value: Expr) =>
          and(this.span, shapes.length === 1 ? [] : [index === 0 ? isFirst(value) : not(isFirst(value))]);
        theory.axiom(types, (...args) => {
          const made = this.data(type, name, self, ...args);
          return [and(this.span, [test(made), ...parts(made).map((part, i) => equal(part, args[i]))]), [made]];
        });
        theory.axiom([self], (value) => [
          implies(test(value), equal(value, this.data(type, name, self, ...parts(value)))),
          ...[...parts(value), ...(shapes.length > 1 ? [isFirst(value)] : [])].map((each) => [each]),
        ]);
      }
    });
  }

  /** The order of termination measures: integers down to zero, false below true, and collections by their size. */
  order(type: Type): void {
    const { span } = this;
    const parameter: Type = { kind: "parameter", name: "T" };
    const declared = (name: string, parameters: Type[]): DomainFunction => {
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
    const rank = (value: Expr): Expr => {
      if (type.kind === "bool")
        return { kind: "conditional", condition: value, then: integer(1, span), otherwise: integer(0, span), type: INT, span };
      return type.kind === "int" ? value : { kind: "collection", operator: "size", args: [value], type: INT, span };
    };
    this.theory(`$order ${typeKey(type)}`, (theory) => {
      theory.axiom([type, type], (a, b) => [
        implies(binary("lt", rank(a), rank(b)), apply("decreasing", a, b)),
        [apply("decreasing", a, b)],
      ]);
      theory.axiom([type], (a) => [implies(binary("ge", rank(a), integer(0, span)), apply("bounded", a)), [apply("bounded", a)]]);
    });
  }
}

interface Shape {
  readonly name: string;
  readonly selectors: readonly (readonly [name: string, type: PvlType])[];
}

function shapesOf({ kind, args: [first, second] }: PvlType): Shape[] {
  const shape = (name: string, ...selectors: Shape["selectors"]): Shape => ({ name, selectors });
  if (kind === "option") return [shape("None"), shape("Some", ["get", first])];
  if (kind === "either") return [shape("Left", ["left", first]), shape("Right", ["right", second])];
  return kind === "tuple" ? [shape("tuple", ["fst", first], ["snd", second])] : [];
}
