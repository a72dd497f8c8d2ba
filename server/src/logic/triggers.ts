// Triggers: making the user's legal for the solver, and inferring them where the user gives none.
import type { Names } from "./names";
import { substitute } from "./substitution";
import { type Application, Int, isOperation, mentions, subterms, type Sym, type Term, type Trigger, type Variable } from "./term";
import type { Terms } from "./terms";

const MOST_TRIGGERS = 12;

export class Triggers {
  constructor(
    private readonly t: Terms,
    private readonly names: Names,
  ) {}

  /** The given triggers as the solver accepts them. Those that it cannot match are left out. */
  legal(variables: readonly Variable[], triggers: readonly Trigger[]): Trigger[] {
    return triggers
      .map((trigger) => trigger.filter((each) => mentions(each, variables)))
      .filter((trigger) => trigger.every((each) => each.kind === "application" && isPattern(each, variables, true)))
      .filter((trigger) => covers(trigger, variables))
      .map((trigger) => trigger.map((each) => this.pattern(each, variables)));
  }

  /** The smallest terms that cover the variables, avoiding those that an instance of the body would match again. */
  infer(variables: readonly Variable[], body: readonly Term[], accept: (term: Application) => boolean = () => true): Trigger[] {
    const parts = subterms(body, (each) => mentions(each, variables));
    const inner = boundIn(body);
    const applications = parts.filter((each): each is Application => each.kind === "application" && mentions(each, variables));
    const usable = applications.filter((each) => !mentions(each, inner) && accept(each));
    const best = (pool: readonly Application[]): Trigger[] => {
      const calm = pool.filter((each) => !applications.some((other) => feeds(each, other, variables)));
      const found = coverings(smallest(calm, variables), variables);
      return found.length > 0 ? found : coverings(smallest(pool, variables), variables);
    };
    const plain = usable.filter((each) => isPattern(each, variables, false));
    const strong = best(plain.filter((each) => !isWeak(each)));
    const found = distinctTriggers([...strong, ...best(strong.length > 0 ? plain.filter(isWeak) : plain)]);
    if (strong.length > 0) return this.legal(variables, found);
    const loose = usable.filter((each) => !each.symbol.interpreted).map((each) => this.loosen(each, variables));
    const loosened = coverings(smallest(loose, variables), variables).slice(0, 2);
    const rest = loosened.length > 0 ? loosened : best(usable.filter((each) => isPattern(each, variables, true)));
    return this.legal(variables, distinctTriggers([...found, ...rest]));
  }

  /** For a second try: what `infer` passes over because a function feeds it, such as `a[i]` in `a[f(i)] == a[i]`. */
  fedBy(isFunction: (symbol: Sym) => boolean, variables: readonly Variable[], body: Term): Application[] {
    const applications = subterms([body], (each) => mentions(each, variables)).filter((each) => each.kind === "application");
    const feeding = applications.filter(({ args }) =>
      args.some((each) => each.kind === "application" && isFunction(each.symbol)),
    );
    const isFed = (term: Application) => !isFunction(term.symbol) && feeding.some((other) => feeds(term, other, variables));
    return applications.filter((each) => isFed(each) && isPattern(each, variables, false) && covers([each], variables));
  }

  /**
   * A change of variables that turns an affine index, as in `f(i + k)` or `f(n - 1 - i)`, into `f(i)`, for each variable that no
   * term has plainly as an argument. With `strides`, also `f(2 * i + k)`. It is one-to-one on the values that meet the guard,
   * so under that a quantifier means the same after it.
   */
  reindex(variables: readonly Variable[], terms: readonly Term[], strides = false): { shift: (term: Term) => Term; guard: Term } {
    const { t } = this;
    const args = subterms(terms, (each) => mentions(each, variables)).flatMap((each) =>
      each.kind === "application" && !each.symbol.interpreted && !isWeak(each) ? each.args : [],
    );
    const unknowns = [...variables, ...boundIn(terms)];
    const solve = (index: Term, variable: Variable, value: Term, guard: Term): { value: Term; guard: Term } | undefined => {
      if (index === variable) return { value, guard };
      const inner = index.args.find((each) => each.free.includes(variable));
      const other = index.args.find((each) => !mentions(each, unknowns));
      if (!inner || !other || index.sort !== Int) return undefined;
      if (isOperation(index, "+")) return solve(inner, variable, t.sub(value, other), guard);
      if (isOperation(index, "-"))
        return solve(inner, variable, inner === index.args[0] ? t.add(value, other) : t.sub(other, value), guard);
      if (!strides || !isOperation(index, "*") || other.kind !== "number" || other.value.sign === 0) return undefined;
      const divisible = t.eq(t.euclidean("mod", value, other), t.int(0));
      return solve(inner, variable, t.euclidean("div", value, other), t.and(guard, divisible));
    };
    const indices = new Map<Term, Term>();
    const solutions = variables.map((variable) => {
      for (const index of args.includes(variable) ? [] : args) {
        const solution = solve(index, variable, variable, t.true);
        if (!solution) continue;
        indices.set(index, variable);
        return solution;
      }
      return { value: variable, guard: t.true };
    });
    const values = solutions.map(({ value }) => value);
    return {
      shift: (term) => substitute(t, term, variables, values, indices),
      guard: t.all(solutions.map(({ guard }) => guard)),
    };
  }

  /** Puts placeholders for the parts that the solver cannot match. */
  private loosen(term: Term, variables: readonly Variable[]): Term {
    if (isPattern(term, variables, false)) return term;
    if (term.kind !== "application" || term.symbol.interpreted) return this.t.placeholder(term.id, term.sort);
    return this.t.apply(term.symbol, ...term.args.map((each) => this.loosen(each, variables)));
  }

  private pattern(term: Term, variables: readonly Variable[]): Term {
    if (!mentions(term, variables) && !isPlain(term)) return this.names.name(term);
    const args = term.args.map((each) => this.pattern(each, variables));
    if (term.kind === "operation") return this.t.operation(term.operator, term.sort, args);
    return term.kind === "application" ? this.t.apply(term.symbol.inTrigger ?? term.symbol, ...args) : term;
  }
}

export function distinctTriggers(triggers: readonly Trigger[]): Trigger[] {
  return [...new Map(triggers.map((trigger) => [trigger.map((each) => each.id).join(), trigger])).values()];
}

function covers(trigger: Trigger, variables: readonly Variable[]): boolean {
  return variables.every((variable) => trigger.some((each) => each.free.includes(variable)));
}

function boundIn(terms: readonly Term[]): Variable[] {
  return subterms(terms, ({ free }) => free.length > 0).flatMap((each) =>
    each.kind === "forall" && each.free.length > 0 ? each.variables : [],
  );
}

function isWeak({ args }: Application): boolean {
  return args.some((each) => each.kind === "application" && each.symbol.weak);
}

export function isPlain(term: Term): boolean {
  return subterms([term]).every((each) => each.kind !== "operation" && each.kind !== "forall");
}

/** The solver matches integer arithmetic only by its shape, so that is a last resort. */
function isPattern(term: Term, variables: readonly Variable[], arithmetic: boolean): boolean {
  if (term.kind === "variable" || !mentions(term, variables)) return true;
  const matchable =
    term.kind === "application"
      ? !term.symbol.interpreted
      : arithmetic && term.kind === "operation" && term.sort === Int && term.operator !== "ite";
  return matchable && term.args.every((each) => isPattern(each, variables, arithmetic));
}

/** Whether `other`, a term of the body, matches the candidate with a larger term for one of the variables. */
function feeds(candidate: Application, other: Application, variables: readonly Variable[]): boolean {
  if (candidate === other || candidate.symbol !== other.symbol) return false;
  let grows = false;
  const matches = (pattern: Term, term: Term): boolean => {
    if (pattern.kind === "variable" && variables.includes(pattern)) {
      grows ||= term.kind !== "variable" && mentions(term, variables);
      return true;
    }
    if (!mentions(pattern, variables)) return pattern === term;
    const alike = pattern.kind === "application" && term.kind === "application" && pattern.symbol === term.symbol;
    return alike && pattern.args.every((each, index) => matches(each, term.args[index]));
  };
  return matches(candidate, other) && grows;
}

/** Leaves out a term if a part of it has the same variables, since the part matches more often. */
function smallest(pool: readonly Term[], variables: readonly Variable[]): Term[] {
  const count = (term: Term): number => term.free.filter((each) => variables.includes(each)).length;
  const inPool = new Set(pool);
  const below = (term: Term): Term[] => subterms(term.args, (each) => mentions(each, variables));
  return pool.filter((term) => !below(term).some((part) => inPool.has(part) && count(part) === count(term)));
}

/** Sets of terms that cover the variables with none to spare; single terms if there are any. */
function coverings(pool: readonly Term[], variables: readonly Variable[]): Trigger[] {
  const singles = pool.filter((each) => covers([each], variables));
  if (singles.length > 0) return singles.slice(0, MOST_TRIGGERS).map((each) => [each]);
  if (!covers(pool, variables)) return [];
  const found: Trigger[] = [];
  let steps = 0;
  const extend = (chosen: readonly Term[]): void => {
    const missing = variables.find((each) => !covers(chosen, [each]));
    if (!missing) {
      const needed = chosen.reduce((kept, term) => {
        const without = kept.filter((each) => each !== term);
        return covers(without, variables) ? without : kept;
      }, chosen);
      found.push(needed.toSorted((a, b) => a.id - b.id));
      return;
    }
    for (const term of pool) if (term.free.includes(missing) && (found.length === 0 || steps++ < 200)) extend([...chosen, term]);
  };
  extend([]);
  return distinctTriggers(found).slice(0, MOST_TRIGGERS);
}
