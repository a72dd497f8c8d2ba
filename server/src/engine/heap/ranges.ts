// The amount that a quantified permission gives to each location, found through the inverse of its receivers.
import { substitute } from "../../logic/substitution";
import { Bool, sameTerms, type Sort, type Term, type Variable } from "../../logic/term";
import type { Run } from "../run";
import type { Range, Share } from "./table";

/** Ranges have variables of their own, which no binder uses, so that a guard can be put into an amount with no capture. */
export function rangeVariables(run: Run, sorts: readonly Sort[]): Variable[] {
  return sorts.map((sort, index) => run.t.variable(`r${index}`, sort));
}

export function sameLocations(a: Share, b: Share): boolean {
  if (!a.range || !b.range) return !a.range && !b.range && sameTerms(a.args, b.args);
  return sameTerms(a.args, b.args) && a.range.condition === b.range.condition && sameTerms(a.range.variables, b.range.variables);
}

/** Whether each variable is an argument by itself, so that the location tells its value. */
export function isDirect(args: readonly Term[], { variables }: Range): boolean {
  return variables.every((each) => args.includes(each));
}

/** For a location: whether the range covers it, and by which values of the variables. */
function invert(run: Run, args: readonly Term[], range: Range, location: readonly Term[]): { covered: Term; values: Term[] } {
  const { t, names, theories } = run;
  const { variables, condition } = range;
  if (isDirect(args, range)) {
    const values = variables.map((each) => location[args.indexOf(each)]);
    const [holds, ...reached] = [condition, ...args].map((each) => substitute(t, each, variables, values));
    return { covered: t.and(theories.allEqual(reached, location), holds), values };
  }
  const basis = [condition, ...args];
  const values = variables.map((each, index) => names.derived(`inverse${index}`, basis, variables, each.sort, location));
  return { covered: names.derived("image", basis, variables, Bool, location), values };
}

export function covers(run: Run, { args, range }: Share, location: readonly Term[]): Term {
  return range ? invert(run, args, range, location).covered : run.theories.allEqual(args, location);
}

export function amountOf(run: Run, { args, amount, range }: Share, location: readonly Term[]): Term {
  const { t } = run;
  if (!range) return t.when(run.simplify(run.theories.allEqual(args, location)), run.simplify(amount));
  const { covered, values } = invert(run, args, range, location);
  return t.when(covered, run.simplify(substitute(t, amount, range.variables, values)));
}

/** States what the image and the inverse are. Only with `injective` does that say anything of the program. */
export function defineInverse(run: Run, { family, args, range }: Share, injective: boolean): void {
  if (!range || isDirect(args, range)) return;
  const { t } = run;
  const { variables, condition, triggers } = range;
  const there = invert(run, args, range, args);
  const back = injective ? variables.map((each, index) => t.eq(there.values[index], each)) : [];
  run.assume(t.forall(variables, triggers, t.implies(condition, t.and(there.covered, ...back))));
  const { variables: location } = run.bind(family.keys, () => undefined);
  const { covered, values } = invert(run, args, range, location);
  const [holds, ...reached] = [condition, ...args].map((each) => substitute(t, each, variables, values));
  run.assume(
    t.forall(
      location,
      [[covered]],
      t.implies(covered, t.and(holds, ...reached.map((each, index) => t.eq(each, location[index])))),
    ),
  );
}

/** Works on an arbitrary location of the share. `at` turns a term over the range's variables into one about that location. */
export function forEachLocation(
  run: Run,
  { range }: Share,
  work: (at: (term: Term) => Term, variables: readonly Variable[]) => void,
): void {
  if (!range) {
    work((term) => term, []);
    return;
  }
  run.bind(
    range.variables.map((each) => each.sort),
    (variables) => {
      const at = (term: Term): Term => substitute(run.t, term, range.variables, variables);
      run.assume(at(range.facts));
      run.assume(at(range.condition));
      work(at, variables);
    },
  );
}

/** An unknown amount above zero, which may differ from one location of the share to the next. */
export function wildcardFor(run: Run, { range }: Share): Term {
  const own = range?.variables ?? [];
  const sorts = own.map((each) => each.sort);
  const { variables, value } = run.bind(sorts, () => run.wildcard());
  return substitute(run.t, value, variables, own);
}

/** A formula over the range's variables, for every location of the share. */
export function everywhere(run: Run, { range }: Share, formula: Term): Term {
  return range ? run.t.forall(range.variables, range.triggers, run.t.implies(range.condition, formula)) : formula;
}

/** Demands that no two values of the variables name one location. */
export function demandInjective(run: Run, share: Share, demand: (goal: Term) => void): void {
  if (!share.range || isDirect(share.args, share.range)) return;
  const { t } = run;
  forEachLocation(run, share, (at, these) => {
    forEachLocation(run, share, (atOther, those) => {
      run.assume(t.all(share.args.map((each) => t.eq(at(each), atOther(each)))));
      demand(run.theories.allEqual(these, those));
    });
  });
}
