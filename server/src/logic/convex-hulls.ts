// Lemmas for long chains of choices between integers, as many `if`s in a row leave. The solver would try each combination of
// cases. With the convex hull of each choice (Balas's formulation), linear arithmetic settles most goals with no cases at all.
import type { Path } from "./path";
import { Int, isOperation, subterms, type Term } from "./term";
import type { Terms } from "./terms";

/** Fewer choices than this are no trouble, and more than that make too many lemmas. */
const FEWEST_CHOICES = 8;
const MOST_CHOICES = 2000;
const MOST_SUMMANDS = 6;

/** Summands with their factors. The constant is a multiple of the term 1. */
type Sum = Map<Term, bigint>;
type Summands = readonly (readonly [Term, bigint])[];

/** Formulas about the choices on the path and in the goal. They define new symbols, and are otherwise valid. */
export function convexHulls(t: Terms, path: Path, goal: Term): Term[] {
  const facts = path.since(path.ancestorAt(0)).map(({ fact }) => fact);
  const choices = subterms([goal, ...facts], ({ kind }) => kind !== "forall").filter(
    (each) => isOperation(each, "ite") && each.sort === Int,
  );
  const conditions = new Set(choices.map(({ args }) => args[0]));
  if (conditions.size < FEWEST_CHOICES || choices.length > MOST_CHOICES) return [];
  const hull = new Hull(t);
  for (const choice of choices.sort((a, b) => a.id - b.id)) hull.ofChoice(choice);
  for (const condition of conditions) {
    for (const side of [condition, t.not(condition)]) for (const part of partsOf(side)) hull.ofFact(condition, side, part);
  }
  // A join leaves what was learnt in each case as `!side || facts`.
  for (const fact of facts.flatMap(partsOf)) {
    if (!isOperation(fact, "or") || fact.args.length !== 2) continue;
    const [side, condition] = [t.not(fact.args[0]), isOperation(fact.args[0], "not") ? fact.args[0].args[0] : fact.args[0]];
    if (conditions.has(condition)) for (const part of partsOf(fact.args[1])) hull.ofFact(condition, side, part);
  }
  return hull.lemmas;
}

function partsOf(formula: Term): readonly Term[] {
  return isOperation(formula, "and") ? formula.args.flatMap(partsOf) : [formula];
}

class Hull {
  readonly lemmas: Term[] = [];
  private readonly gates = new Map<Term, Term>();
  /** The gates that are 0 or 1. */
  private readonly bits = new Set<Term>();
  /** Each choice as a sum. */
  private readonly forms = new Map<Term, Term>();

  constructor(private readonly t: Terms) {}

  /** (c ? a : b) == b + (c ? a - b : 0), and it is not negative if no summand of a case is. Inner choices must come first. */
  ofChoice(choice: Term): void {
    const { t } = this;
    const [condition, then, otherwise] = choice.args;
    const natural = (term: Term): Term => t.le(t.int(0), term);
    const summands = [then, otherwise].flatMap((each) => (isOperation(each, "+") ? each.args : [each]));
    this.lemmas.push(t.implies(t.all(summands.map(natural)), natural(choice)));
    const gap = this.difference(then, otherwise, true) ?? this.difference(then, otherwise);
    if (!gap) return;
    const form = t.add(otherwise, this.where(condition, condition, gap));
    this.forms.set(choice, form);
    this.lemmas.push(t.eq(choice, form));
  }

  /** If a comparison holds on one side of a condition, then it holds throughout of the parts that are zero on the other. */
  ofFact(condition: Term, side: Term, fact: Term): void {
    const { t } = this;
    const negated = isOperation(fact, "not");
    const comparison = negated ? fact.args[0] : fact;
    const isEquation = !negated && isOperation(comparison, "=");
    if (!(isEquation || isOperation(comparison, "<=")) || comparison.args[0].sort !== Int) return;
    const [a, b] = comparison.args;
    const gap = negated ? this.difference(a, t.add(b, t.int(1))) : this.difference(b, a);
    if (!gap) return;
    const [zero, part] = [t.int(0), this.where(condition, side, gap)];
    this.lemmas.push(t.implies(t.implies(side, fact), isEquation ? t.eq(zero, part) : t.le(zero, part)));
  }

  /** The sum on that side of the condition, and zero on the other. */
  private where(condition: Term, side: Term, sum: Sum): Term {
    const { t } = this;
    return [...sum].reduce((total, [summand, factor]) => {
      const gate = this.gate(condition, summand);
      return t.add(total, t.mul(t.int(factor), side === condition ? gate : t.sub(summand, gate)));
    }, t.int(0));
  }

  /** c ? x : 0, which lies between zero and x. It is named, or the solver would simplify that away. */
  private gate(condition: Term, value: Term): Term {
    const { t } = this;
    const [zero, one] = [t.int(0), t.int(1)];
    const choice = t.ite(condition, value, zero);
    const known = this.gates.get(choice);
    if (known) return known;
    const gate = t.apply(t.symbol("gate", [], Int));
    this.gates.set(choice, gate);
    const between = (low: Term, high: Term): Term => t.implies(t.le(low, high), t.and(t.le(low, gate), t.le(gate, high)));
    this.lemmas.push(t.eq(gate, choice), between(zero, value), between(value, zero));
    if (this.bits.has(value)) for (const side of [condition, t.not(condition)]) this.ofFact(condition, side, t.le(value, one));
    if (value === one || this.bits.has(value)) this.bits.add(gate);
    return gate;
  }

  /** Undefined if it has too many summands. The youngest term is opened first, so what both share cancels unopened. */
  private difference(a: Term, b: Term, throughChoices = false): Sum | undefined {
    const opened = (term: Term): Summands => {
      const form = throughChoices ? this.forms.get(term) : undefined;
      return form ? [[form, 1n]] : summandsOf(term);
    };
    const sum: Sum = new Map();
    const add = (term: Term, factor: bigint): void => {
      const [summand, times] = term.kind === "number" ? [this.t.int(1), term.value.numerator] : [term, 1n];
      const total = (sum.get(summand) ?? 0n) + factor * times;
      if (total === 0n) sum.delete(summand);
      else sum.set(summand, total);
    };
    add(a, 1n);
    add(b, -1n);
    while (sum.size <= MOST_SUMMANDS) {
      const compound = [...sum]
        .filter(([term]) => opened(term).length > 0)
        .sort(([x], [y]) => y.id - x.id)
        .at(0);
      if (!compound) return sum;
      const [term, factor] = compound;
      sum.delete(term);
      for (const [summand, times] of opened(term)) add(summand, factor * times);
    }
    return undefined;
  }
}

/** None if the term is not a sum, a difference or a multiple. */
function summandsOf(term: Term): Summands {
  if (isOperation(term, "+") || isOperation(term, "-"))
    return term.args.map((each, index) => [each, index > 0 && isOperation(term, "-") ? -1n : 1n]);
  const factor = isOperation(term, "*") ? term.args.find((each) => each.kind === "number") : undefined;
  return factor ? [[term.args[term.args[0] === factor ? 1 : 0], factor.value.numerator]] : [];
}
