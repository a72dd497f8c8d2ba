// Values of algebraic data types for the interpreter. A value is named by the term that builds it.
import type { DomainApplication } from "../../core/expressions";
import type { Domain, Program } from "../../core/program";
import { BOOL, substituteType, type Type } from "../../core/types";
import { bool, show, type Value } from "../../concrete/values";

const DEEPEST = 4;
const LONGEST_NAME = 10_000;

export class Datatypes {
  private readonly domains: ReadonlyMap<string, Domain>;
  private readonly built = new Map<string, { readonly maker: string; readonly parts: readonly Value[] }>();

  constructor({ domains }: Program) {
    this.domains = new Map(
      domains.filter(({ functions }) => functions.some((each) => each.constructs)).map((each) => [each.name, each]),
    );
  }

  has(domain: string): boolean {
    return this.domains.has(domain);
  }

  /** The functions of a data type are its constructors, and later for each its test and then its destructors. */
  apply({ domain, name }: DomainApplication, args: readonly Value[]): Value | undefined {
    const functions = this.domains.get(domain)?.functions ?? [];
    if (functions.some((each) => each.name === name && each.constructs)) return this.build(name, args);
    const whole = args[0].kind === "abstract" ? this.built.get(args[0].name) : undefined;
    if (!whole) return undefined;
    const placeOf = (wanted: string) => functions.findIndex((each) => each.name === wanted);
    const test = (maker: string) => `${domain}.is${maker}`;
    if (functions.some((each) => each.constructs && test(each.name) === name)) return bool(name === test(whole.maker));
    const place = placeOf(name) - placeOf(test(whole.maker)) - 1;
    return place >= 0 ? whole.parts.at(place) : undefined;
  }

  /** Of a destructor's application: that its argument was built with that part. */
  testFor(application: DomainApplication): DomainApplication | undefined {
    const { domain, name } = application;
    const functions = this.domains.get(domain)?.functions ?? [];
    const owner = functions.find((maker) => {
      const first = functions.findIndex((each) => each.name === `${domain}.is${maker.name}`) + 1;
      return maker.constructs && functions.slice(first, first + maker.parameters.length).some((each) => each.name === name);
    });
    return owner && { ...application, name: `${domain}.is${owner.name}`, type: BOOL };
  }

  /** `below` gives a random number under its bound, and `other` the values of all other types. */
  pick(type: Type, below: (bound: number) => number, other: (type: Type) => Value | undefined, depth = 0): Value | undefined {
    const domain = type.kind === "domain" ? this.domains.get(type.name) : undefined;
    if (!domain || type.kind !== "domain") return other(type);
    const makers = domain.functions.filter(
      ({ constructs, parameters }) => constructs && (depth < DEEPEST || parameters.every(({ kind }) => kind !== "domain")),
    );
    if (makers.length === 0 || depth > 2 * DEEPEST) return undefined;
    const { name, parameters } = makers[below(makers.length)];
    const types = new Map(domain.typeParameters.map((each, index) => [each, type.args[index]]));
    const parts = parameters.map((each) => this.pick(substituteType(each, types), below, other, depth + 1));
    return parts.every((each) => each !== undefined) ? this.build(name, parts) : undefined;
  }

  private build(maker: string, parts: readonly Value[]): Value | undefined {
    const name = `${maker}(${parts.map((each) => (each.kind === "abstract" ? each.name : show(each))).join(", ")})`;
    // Parts may be shared, so a name can double with each step.
    if (name.length > LONGEST_NAME) return undefined;
    this.built.set(name, { maker, parts });
    return { kind: "abstract", name };
  }
}
