// Values for the functions of domains, so that the interpreter can run programs on arrays and the like.
//
// Two forms of axiom are understood: that some functions undo another, as in `array(cell(a, i)) == a`, and a fact about one function
// at any arguments, as in `length(a) >= 0`. A finite table that respects them can be completed. Other functions have no values,
// unless they belong to an algebraic data type.
import type { DomainApplication, Expr, Quantifier } from "../../core/expressions";
import { uniqueName } from "../../core/origin";
import type { Program } from "../../core/program";
import { rewrite } from "../../core/rewriting";
import { allExpressions, conjuncts } from "../../core/traversal";
import { append } from "../../core/maps";
import { use } from "../../trees/build";
import type { Type } from "../../core/types";
import { holds } from "../../concrete/evaluate";
import { Machine } from "../../concrete/machine";
import { catchStop } from "../../concrete/outcome";
import { storeOf } from "../../concrete/state";
import { ref, show, type Value } from "../../concrete/values";
import { Datatypes } from "./datatypes";

const TRIES = 12;
const FUEL = 1000;
/** Above the objects that a model or a random choice names. */
const FIRST_OBJECT = 10_000;
const VALUE = uniqueName("value", 0);

interface Fact {
  readonly variables: Quantifier["variables"];
  readonly body: Expr;
}

export const keyOf = (name: string, args: readonly Value[]): string => `${name}(${args.map(show).join()})`;

export class Laws {
  /** For each function that undoes another, that one and the place of the argument which it recovers. */
  readonly inverses = new Map<string, { readonly of: string; readonly place: number }>();
  readonly facts = new Map<string, Fact[]>();
  readonly unknown = new Set<string>();
  /** The domains whose values an axiom that is not understood ranges over. They may have fewer values than a run would take. */
  readonly constrained = new Set<string>();
  readonly datatypes: Datatypes;

  constructor(readonly program: Program) {
    this.datatypes = new Datatypes(program);
    for (const { functions, axioms, typeParameters, interpretation } of program.domains) {
      for (const each of functions)
        if (each.unique || each.interpretation || interpretation || typeParameters.length > 0) this.unknown.add(each.name);
      for (const { body } of axioms) {
        const variables = body.kind === "quantifier" && body.quantifier === "forall" ? body.variables : [];
        const matrix = variables.length > 0 && body.kind === "quantifier" ? body.body : body;
        for (const part of conjuncts(matrix)) this.read(part, variables);
      }
    }
    for (const [name, { of }] of this.inverses) {
      const involved = [name, of];
      if (involved.some((each) => this.facts.has(each) || this.unknown.has(each)) || this.inverses.has(of))
        for (const each of involved) this.unknown.add(each);
    }
  }

  isInjective(name: string): boolean {
    return [...this.inverses.values()].some(({ of }) => of === name);
  }

  private read(part: Expr, variables: Quantifier["variables"]): void {
    const isGeneral = ({ args }: DomainApplication) =>
      args.length === variables.length &&
      args.every((each, index) => each.kind === "variable" && each.name === variables[index].name);
    const parts = allExpressions([part]);
    const applied = parts.filter((each) => each.kind === "domainApplication");
    if (part.kind === "binary" && part.operator === "eq" && applied.length === 2) {
      const [outer, inner] = applied;
      const recovered = part.left === outer ? part.right : part.right === outer ? part.left : undefined;
      const place = variables.findIndex(({ name }) => recovered?.kind === "variable" && name === recovered.name);
      if (
        place >= 0 &&
        outer.args.length === 1 &&
        outer.args[0] === inner &&
        isGeneral(inner) &&
        !this.inverses.has(outer.name)
      ) {
        this.inverses.set(outer.name, { of: inner.name, place });
        return;
      }
    }
    if (applied.length > 0 && applied.every((each) => each.name === applied[0].name && isGeneral(each))) {
      const body = rewrite(part, (each) =>
        each.kind === "domainApplication" ? use({ name: VALUE, type: each.type }) : undefined,
      );
      append(this.facts, applied[0].name, { variables, body });
      return;
    }
    for (const { name } of applied) this.unknown.add(name);
    for (const { type } of variables) if (type.kind === "domain") this.constrained.add(type.name);
  }
}

export interface Entry {
  readonly application: DomainApplication;
  readonly args: readonly Value[];
  readonly value: Value;
}

/** The part of one interpretation that a pair of runs has asked for. */
export class Tables {
  readonly entries = new Map<string, Entry>();

  /** `pick` is asked for values until one respects the axioms. */
  constructor(
    private readonly laws: Laws,
    private readonly pick: (type: Type, key: string, tries: number) => Value | undefined,
  ) {}

  /** The application of an injective function that gave the value. */
  originOf(value: Value): Entry | undefined {
    return [...this.entries.values()].find(
      (each) => show(each.value) === show(value) && this.laws.isInjective(each.application.name),
    );
  }

  apply(application: DomainApplication, args: readonly Value[]): Value | undefined {
    const { name } = application;
    if (this.laws.datatypes.has(application.domain)) return this.laws.datatypes.apply(application, args);
    if (this.laws.unknown.has(name)) return undefined;
    const inverse = this.laws.inverses.get(name);
    if (inverse) {
      const origin = this.originOf(args[0]);
      return origin?.application.name === inverse.of ? origin.args[inverse.place] : undefined;
    }
    const key = keyOf(name, args);
    const value = this.entries.get(key)?.value ?? this.choose(application, args, key);
    if (value) this.entries.set(key, { application, args, value });
    return value;
  }

  private choose({ name, type }: DomainApplication, args: readonly Value[], key: string): Value | undefined {
    if (this.laws.isInjective(name)) {
      const id = FIRST_OBJECT + this.entries.size;
      if (type.kind === "domain" && !this.laws.constrained.has(type.name)) return { kind: "abstract", name: key };
      return type.kind === "ref" ? ref(id) : undefined;
    }
    for (let tries = 0; tries < TRIES; tries++) {
      const value = this.pick(type, key, tries);
      if (!value || (this.laws.facts.get(name) ?? []).every((fact) => this.meets(fact, args, value))) return value;
    }
    return undefined;
  }

  private meets({ variables, body }: Fact, args: readonly Value[], value: Value): boolean {
    const machine = new Machine(this.laws.program, { value: () => undefined }, FUEL);
    const store = storeOf([...variables, { name: VALUE }], [...args, value]);
    return (
      catchStop(() => holds({ machine, member: "", site: body.span, store, heap: [], aside: [], labels: new Map() }, body)) ===
      true
    );
  }
}
