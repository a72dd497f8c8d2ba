// Proves a quantified goal about the end of a long row of conditional writes by showing it of each store on the way:
//
//     forall i :: 0 <= i < n ==> m0[i] >= 0,   then the same of m1 = (c ? m0[k := m0[k] + 1] : m0),   then of m2, ...
//
// Each is a cut that the solver proves from those before it. Asked only about the last, it would try each combination of cases.
import { remember } from "../core/maps";
import type { OpenRun, Prover } from "../engine";
import { Path } from "../logic/path";
import { rebuild, substitute } from "../logic/substitution";
import { Bool, freeVariables, isOperation, subterms, type Term } from "../logic/term";

/** Fewer choices than this are no trouble. */
const FEWEST_CHOICES = 8;
/** For one store. */
const BUDGET = 200_000;
/** The goal need not hold of a store inside a branch. But one that does not hold on the way should cost little. */
const MOST_MISSES = 2;

export function stepwise(run: OpenRun): Prover {
  return (path, goal, byEngine) => (goal.free.length > 0 && holdsThroughout(run, path, goal) ? "proved" : byEngine());
}

function holdsThroughout({ t, triggers, session }: OpenRun, path: Path, goal: Term): boolean {
  const reads = subterms([goal], ({ kind }) => kind !== "forall").flatMap((each) =>
    each.kind === "application" && each.free.length > 0 && each.args[0].free.length === 0 ? [each] : [],
  );
  const last = reads.map(({ args }) => args[0]).find((store) => storesIn(store).filter(isChoice).length >= FEWEST_CHOICES);
  if (!last) return false;

  const stores = storesIn(last).filter((each) => each === last || isChoice(each));
  const steps = path.since(path.ancestorAt(0));
  const premises = steps.flatMap(({ kind, fact }) => (kind === "branch" && fact.free.length > 0 ? [fact] : []));
  const claim = t.implies(t.all(premises), goal);
  // No fact of `known` speaks of the variables, so what is proved of them there holds of all values.
  const isOfStores = (fact: Term) => subterms([fact]).some((each) => stores.includes(each));
  const facts = steps.flatMap(({ fact }) => (fact.free.length > 0 || isOfStores(fact) ? [] : [fact]));
  let known = new Path(t.all(facts), "branch", path.ancestorAt(0));

  const variables = freeVariables([claim]);
  const others = variables.map(({ sort }) => t.newVariable(sort));
  const ofLast = reads.filter(({ args }) => args[0] === last);
  const cutAt = (store: Term) => {
    const trigger = ofLast.map(({ symbol, args }) => substitute(t, t.apply(symbol, ...args.with(0, store)), variables, others));
    return { trigger, cut: substitute(t, claim, variables, others, new Map(ofLast.map((each, i) => [each, trigger[i]]))) };
  };
  /** A store of which the claim is proved becomes a constant of which nothing else is known, so that each step is small. */
  const abstracted = new Map<Term, Term>();
  const abstract = (term: Term): Term =>
    term.args.length === 0 || term.kind === "forall"
      ? term
      : remember(abstracted, term, () => rebuild(t, term, term.args.map(abstract)));
  let misses = 0;
  for (const store of stores) {
    if (session.prove(known, cutAt(abstract(store)).cut, BUDGET) === "proved") {
      const constant = t.apply(t.symbol("store", [], store.sort));
      const { trigger, cut } = cutAt(constant);
      abstracted.set(store, constant);
      known = new Path(t.forall(others, triggers.legal(others, [trigger]), cut), "assumed", known);
    } else if (store === last || ++misses > MOST_MISSES) return false;
  }
  return true;
}

/** The store, after those that it is made from. */
function storesIn(store: Term): Term[] {
  const isStore = ({ sort }: Term) => sort === store.sort;
  return store.sort.startsWith("$")
    ? subterms([store], isStore)
        .filter(isStore)
        .sort((a, b) => a.id - b.id)
    : [];
}

function isChoice(store: Term): boolean {
  return isOperation(store, "ite") || store.args.some(({ sort, kind }) => sort === Bool && kind !== "boolean");
}
