// Collections that are written out. A short one is built up element by element. The solver would carry each element of a long
// one through every step of that, so a long one gets a name, and facts that speak of its elements directly.
import type { Names } from "../names";
import { Int, type Term } from "../term";
import type { Theories } from ".";
import type { Maps } from "./maps";
import type { Sequences } from "./sequences";
import { Sets, type Unordered } from "./sets";

const LONGEST_BUILT = 16;

export class Literals {
  private readonly t;
  private readonly axioms;

  constructor(
    private readonly theories: Theories,
    private readonly names: Names,
  ) {
    this.t = theories.t;
    this.axioms = theories.axioms;
  }

  sequence(theory: Sequences, elements: readonly Term[]): Term {
    const { t } = this;
    if (elements.length === 0) return theory.empty;
    const built = elements.map((each) => theory.single(each)).reduce((left, right) => theory.append(left, right));
    return this.named(built, elements, (value) => {
      this.whereAsked(theory, value, (x) => t.any(this.matches(elements, x)));
      const indexed = elements.map((each, at) => t.eq(theory.index(value, t.int(at)), each));
      return t.all([t.eq(theory.size(value), t.int(elements.length)), ...indexed]);
    });
  }

  unordered(theory: Unordered, elements: readonly Term[]): Term {
    const { t, axioms } = this;
    const isSet = theory instanceof Sets;
    const built = elements.reduce((rest, each) => theory.add(rest, each), theory.empty);
    return this.named(built, elements, (value) => {
      const always = (fact: Term): Term => t.forall(value.free, [[value]], fact);
      this.whereAsked(theory, value, (x) => (isSet ? t.any(this.matches(elements, x)) : this.count(this.matches(elements, x))));
      const size = isSet ? this.count(this.lastOfTheirValue(elements)) : t.int(elements.length);
      axioms.addAfter(theory.size.symbol, always(t.eq(theory.size(value), size)));
      axioms.addToReserve(theory.contains.symbol, () => always(t.all(elements.map((each) => theory.has(value, each)))));
      return theory.has(value, elements[0]);
    });
  }

  /** Keys and values take turns. The last value for a key counts. */
  map(theory: Maps, entries: readonly Term[]): Term {
    const { t } = this;
    const [keys, values] = [0, 1].map((side) => entries.filter((_, at) => at % 2 === side));
    const built = keys.reduce((rest, key, at) => theory.update(rest, key, values[at]), theory.empty);
    return this.named(built, keys, (value) =>
      t.all([
        t.eq(theory.keys(value), this.unordered(theory.keySets, keys)),
        ...this.lastOfTheirValue(keys).map((counts, at) => t.implies(counts, t.eq(theory.index(value, keys[at]), values[at]))),
      ]),
    );
  }

  private named(built: Term, elements: readonly Term[], facts: (value: Term) => Term): Term {
    return elements.length <= LONGEST_BUILT ? built : this.names.name(built, facts);
  }

  private whereAsked({ element, contains }: Sequences | Unordered, value: Term, answer: (x: Term) => Term): void {
    const x = this.t.newVariable(element);
    this.axioms.add(this.t.forall([...value.free, x], [[contains(value, x)]], this.t.eq(contains(value, x), answer(x))));
  }

  private matches(elements: readonly Term[], x: Term): Term[] {
    return elements.map((each) => this.theories.equal(each, x));
  }

  private count(conditions: readonly Term[]): Term {
    const { t } = this;
    const ones = conditions.map((each) => t.ite(each, t.int(1), t.int(0)));
    return t.operation("+", Int, ones);
  }

  /** For each element, that no later one equals it. Numerals need not be compared with each other. */
  private lastOfTheirValue(elements: readonly Term[]): Term[] {
    const { t } = this;
    const later = new Set<Term>();
    const unknowns: Term[] = [];
    const isLast = (each: Term): Term => {
      const rivals = each.kind === "number" ? unknowns : [...later];
      const last = later.has(each) ? t.false : t.not(t.any(this.matches(rivals, each)));
      later.add(each);
      if (each.kind !== "number") unknowns.push(each);
      return last;
    };
    return elements.toReversed().map(isLast).reverse();
  }
}
