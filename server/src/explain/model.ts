// Concrete values for terms, in a case where a check fails.
import { remember } from "../core/maps";
import { Rational } from "../core/rational";
import { bool, collection, int, mapping, perm, ref, type Value } from "../concrete/values";
import { Path } from "../logic/path";
import { Bool, Int, Real, Ref, type Sort, type Term } from "../logic/term";
import { Maps } from "../logic/theories/maps";
import { Sequences } from "../logic/theories/sequences";
import { Sets, Unordered } from "../logic/theories/sets";
import { readValues, type ModelValue } from "./model-values";
import type { FinishedRun } from "../engine";

const BUDGET = 800_000;
const LONGEST = 8;
const SMALL = 12;

export class Model {
  private readonly objects = new Map<ModelValue | undefined, number>();
  private readonly names = new Map<ModelValue | undefined, number>();

  private constructor(
    private readonly run: FinishedRun,
    private readonly roots: readonly Term[],
    private readonly answers: ReadonlyMap<Term, ModelValue>,
  ) {
    this.objects.set(answers.get(run.t.null), 0);
  }

  /** It tries for small numbers and short sequences first, which people can follow. */
  static find(run: FinishedRun, path: Path, goal: Term, roots: readonly Term[]): Model | undefined {
    const { t } = run;
    const expand = (term: Term, depth: number): Term[] => [
      term,
      ...(depth === 0 ? [] : observations(run, term, roots).flatMap((each) => expand(each, depth - 1))),
    ];
    const asked = [...new Set([t.null, ...roots.flatMap((each) => expand(each, 2))])];
    const small = roots.map((term) => {
      const theory = run.theories.collection(term.sort);
      if (theory instanceof Sequences) return t.le(theory.size(term), t.int(LONGEST / 2));
      return term.sort === Int ? t.and(t.le(t.int(-SMALL), term), t.le(term, t.int(SMALL))) : t.true;
    });
    const answer =
      run.session.values(new Path(t.all(small), "branch", path), goal, BUDGET, asked) ??
      run.session.values(path, goal, BUDGET, asked);
    if (answer === undefined) return undefined;
    const values = readValues(answer);
    return new Model(run, roots, new Map(asked.map((term, index) => [term, values[index]])));
  }

  has(term: Term): boolean {
    return this.answers.has(term);
  }

  number(term: Term): Rational {
    const answer = this.answers.get(term);
    return answer instanceof Rational ? answer : Rational.ZERO;
  }

  /** Of a sequence: that it is longer than what `value` lists. */
  isCut(term: Term): boolean {
    const theory = this.run.theories.collection(term.sort);
    return theory instanceof Sequences && this.number(theory.size(term)).numerator > LONGEST;
  }

  value(term: Term): Value {
    const answer = this.answers.get(term);
    if (term.sort === Bool) return bool(answer === true);
    if (term.sort === Int) return int(this.number(term).numerator);
    if (term.sort === Real) return perm(this.number(term));
    if (term.sort === Ref) return ref(remember(this.objects, answer, () => this.objects.size));
    const theory = this.run.theories.collection(term.sort);
    if (theory instanceof Sequences) {
      const length = Math.max(0, Math.min(LONGEST, Number(this.number(theory.size(term)).numerator)));
      return collection(
        "seq",
        Array.from({ length }, (_, index) => this.value(theory.index(term, this.run.t.int(index)))),
      );
    }
    if (theory instanceof Unordered)
      return collection(
        theory instanceof Sets ? "set" : "multiset",
        this.members(theory, term).map((each) => this.value(each)),
      );
    if (theory instanceof Maps)
      return mapping(
        this.members(theory.keySets, theory.keys(term)).map((key) => [this.value(key), this.value(theory.index(term, key))]),
      );
    return { kind: "abstract", name: `value ${remember(this.names, answer, () => this.names.size + 1)}` };
  }

  /** Of the values in sight, those that are in the collection, each as often as it is. */
  private members(theory: Unordered, whole: Term): Term[] {
    const distinct = new Map(ofSort(this.roots, theory.element).map((each) => [String(this.answers.get(each)), each]));
    return [...distinct.values()].flatMap((each) => {
      const answer = this.answers.get(theory.contains(whole, each));
      const count =
        answer instanceof Rational ? Math.max(0, Math.min(LONGEST, Number(answer.numerator))) : Number(answer === true);
      return Array.from({ length: count }, () => each);
    });
  }
}

function ofSort(terms: readonly Term[], sort: Sort): Term[] {
  return terms.filter((each) => each.sort === sort).slice(0, 2 * LONGEST);
}

/** The terms whose values tell the contents of a collection. */
function observations({ t, theories }: FinishedRun, term: Term, roots: readonly Term[]): Term[] {
  const theory = theories.collection(term.sort);
  if (theory instanceof Sequences)
    return [theory.size(term), ...Array.from({ length: LONGEST }, (_, index) => theory.index(term, t.int(index)))];
  if (theory instanceof Unordered) return ofSort(roots, theory.element).map((each) => theory.contains(term, each));
  return theory instanceof Maps
    ? [theory.keys(term), ...ofSort(roots, theory.keySets.element).map((key) => theory.index(term, key))]
    : [];
}
