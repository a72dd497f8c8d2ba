// The ways in which a quantifier can be instantiated, each with what it may cost. The solver cannot match arithmetic, so an argument
// that has some becomes a variable, which is solved for or guarded:
//
//     ∀i. a[i] <= a[i+1]         closed:   ∀x, y {a[x], a[y]}. y == x+1 ⇒ a[x] <= a[y]
//                                feeding:  ∀x {a[x]}. a[x] <= a[x+1]       and       ∀y {a[y]}. a[y-1] <= a[y]
//
// Each is a set of instances of the quantifier, and so follows from it.
import { remember } from "../../core/maps";
import { rebuild, substitute } from "../../logic/substitution";
import { type Application, freeVariables, Int, mentions, subterms, type Term, type Variable } from "../../logic/term";
import type { Terms } from "../../logic/terms";
import { isPlain } from "../../logic/triggers";
import { normal, solve } from "./linear";
import type { Claim, Theory } from "./theory";
import { Tokens } from "./tokens";

/**
 * Which terms an instance has beside those that were matched. `closed`: none. `finite`: only some whose arguments are matched terms,
 * so that there is an end to them. `growing`: some with new arguments. `feeding`: some of those match the trigger again.
 */
export const GROWTHS = ["closed", "finite", "growing", "feeding"] as const;
export type Growth = (typeof GROWTHS)[number];

export interface Triggered extends Claim {
  readonly trigger: readonly Term[];
  /** The terms of the quantifier that the trigger is made from. */
  readonly source: readonly Application[];
  readonly growth: Growth;
}

/** With `any`, an integer argument that has none of the variables matches any term. */
export type Matching = "exact" | "any";

const MOST_CANDIDATES = 10;
const LARGEST_TRIGGER = 4;
const MOST_TRIGGERS = 8;
/** So many variables are tried at all combinations of unknowns. */
const MOST_GUESSED = 2;

const isApplication = (term: Term): term is Application => term.kind === "application";

export class TriggerChoice {
  readonly tokens: Tokens;

  constructor(
    private readonly t: Terms,
    private readonly theory: Theory,
  ) {
    this.tokens = new Tokens(t);
  }

  /** The least sets of terms that bind all variables, and the set of all terms if its instances make fewer new ones. */
  of(claim: Claim, matching: Matching): Triggered[] {
    for (const pool of this.pools(claim)) {
      const least = this.least(claim, pool.slice(0, MOST_CANDIDATES), matching);
      if (least.length === 0) continue;
      const whole = pool.length <= LARGEST_TRIGGER ? this.by(claim, pool, "exact") : undefined;
      const rank = ({ growth }: Triggered) => GROWTHS.indexOf(growth);
      return whole && least.every((each) => rank(whole) < rank(each)) ? [whole, ...least] : least;
    }
    return [];
  }

  /**
   * For premises that leave a variable open, as `same(a, b, n) ⇒ count(a, n, v) == count(b, n, v)` does. That one comes from an
   * application with any integers in place of those that the premises fix.
   */
  fromPremises(claim: Claim, premises: readonly Term[]): Triggered[] {
    const pool = this.candidates(claim).filter(({ symbol }) => this.theory.has(symbol));
    const given = pool.filter((each) => premises.includes(each));
    const fixed = freeVariables(given);
    if (given.length === 0 || claim.variables.every((each) => fixed.includes(each))) return [];
    const isLoose = (term: Term, parent: Application) =>
      !given.includes(parent) && term.free.every((each) => fixed.includes(each));
    return pool.flatMap((each) => (given.includes(each) ? [] : (this.matched(claim, [...given, each], isLoose) ?? [])));
  }

  /** Undefined if the terms leave a variable open. */
  by(claim: Claim, source: readonly Application[], matching: Matching): Triggered | undefined {
    return this.matched(claim, source, (term) => matching === "any" && !mentions(term, claim.variables));
  }

  /** An integer argument that `isLoose` matches any term. */
  private matched(
    claim: Claim,
    source: readonly Application[],
    isLoose: (term: Term, parent: Application) => boolean,
  ): Triggered | undefined {
    const { t, theory } = this;
    const { variables } = claim;
    const bound = new Set<Term>();
    const equations: { readonly stand: Variable; readonly term: Term }[] = [];
    const stands: Variable[] = [];
    const known = new Map<Term, Term>();
    const pattern = (term: Application): Term => {
      const before = stands.length - equations.length;
      const made = t.apply(term.symbol, ...term.args.map((each) => argument(each, each.sort === Int && isLoose(each, term))));
      if (stands.length - equations.length === before) known.set(term, made);
      return made;
    };
    const argument = (term: Term, isIgnored: boolean): Term => {
      const isOpen = mentions(term, variables);
      if (isOpen && !isIgnored && term.kind === "variable") {
        bound.add(term);
        return term;
      }
      if (!isOpen && !isIgnored && isPlain(term)) return term;
      if (term.kind === "application" && term.sort !== Int && !term.symbol.interpreted) return pattern(term);
      const same = equations.find((each) => each.term === term);
      if (same && !isIgnored) return same.stand;
      const stand = t.newVariable(term.sort);
      stands.push(stand);
      if (!isIgnored) equations.push({ stand, term });
      return stand;
    };
    const trigger = source.map(pattern);

    let values: readonly Term[] = variables;
    const open = new Set(variables.filter((each) => !bound.has(each)));
    const now = (term: Term) => normal(t, theory.instance({ variables, body: term }, values));
    for (const { stand, term } of equations) {
      for (const unknown of term.sort === Int ? open : []) {
        const value = solve(t, now(term), unknown, stand);
        if (!value) continue;
        values = values.map((each) => normal(t, substitute(t, each, [unknown], [value])));
        open.delete(unknown);
        break;
      }
    }
    if (open.size > 0) return undefined;
    // A matched term stands for its source, which the guard makes equal to it.
    const guard = t.all(equations.map(({ stand, term }) => t.eq(stand, now(term))));
    const matched = theory.instance({ variables: [...variables, ...stands], body: replaced(t, claim.body, known) }, [
      ...values,
      ...stands,
    ]);
    const own = [...variables.filter((each) => bound.has(each)), ...stands];
    return {
      variables: own,
      body: t.implies(guard, matched),
      trigger,
      source,
      growth: this.growth({ variables: own, body: matched }, trigger),
    };
  }

  /** Terms for a trigger, the most telling first. A claim about arrays is set off by its functions, and not by every cell. */
  private *pools(claim: Claim): Generator<readonly Application[]> {
    const terms = this.candidates(claim);
    if (claim.variables.some(({ sort }) => sort !== Int)) yield terms.filter(({ symbol }) => this.theory.has(symbol));
    yield terms;
    const withProducts = [...terms, ...this.tokens.ofProducts(claim).filter(isApplication)];
    yield withProducts;
    yield [...new Set([...terms, ...applicationsOver(claim)])];
    if (claim.variables.length <= MOST_GUESSED) yield [...withProducts, ...this.tokens.ofVariables(claim).filter(isApplication)];
  }

  private least(claim: Claim, pool: readonly Application[], matching: Matching): Triggered[] {
    const found: Triggered[] = [];
    let sets: (readonly Application[])[] = [[]];
    for (let size = 1; size <= LARGEST_TRIGGER && found.length < MOST_TRIGGERS; size++) {
      sets = sets
        .flatMap((set) => pool.slice(Math.max(-1, ...set.map((each) => pool.indexOf(each))) + 1).map((each) => [...set, each]))
        .filter((set) => !found.some(({ source }) => source.every((each) => set.includes(each))));
      const covering = sets.filter((set) => claim.variables.every((each) => set.some(({ free }) => free.includes(each))));
      found.push(...covering.flatMap((set) => this.by(claim, set, matching) ?? []));
    }
    return found.slice(0, MOST_TRIGGERS);
  }

  /** The applications of the user's functions, and those with an index. The rest only take a pointer apart. */
  private candidates(claim: Claim): Application[] {
    return applicationsOver(claim).filter(({ symbol, args }) => this.theory.has(symbol) || args.some(({ sort }) => sort === Int));
  }

  private growth(claim: Claim, trigger: readonly Term[]): Growth {
    const { variables, body } = claim;
    const matched = new Set(subterms(trigger));
    const made = this.candidates(claim).filter((each) => !matched.has(each));
    const isOld = (term: Term): boolean =>
      matched.has(term) ||
      !mentions(term, variables) ||
      (term.sort !== Int && term.args.length === 1 && term.args.every((each) => matched.has(each)));
    const larger = made.filter(({ args }) => !args.every(isOld));
    const fits = (pattern: Term, term: Application) =>
      pattern.kind === "application" &&
      pattern.symbol === term.symbol &&
      pattern.args.every((each, at) => each === term.args[at] || each.sort === Int || mentions(each, variables));
    if (larger.some((term) => trigger.some((pattern) => fits(pattern, term)))) return "feeding";
    if (larger.length > 0 || subterms([body]).some((each) => each.kind === "forall" && mentions(each, variables)))
      return "growing";
    return made.length > 0 ? "finite" : "closed";
  }
}

/** Under inner quantifiers nothing changes. */
export function replaced(t: Terms, root: Term, replacements: ReadonlyMap<Term, Term>): Term {
  const done = new Map(replacements);
  const visit = (term: Term): Term =>
    remember(done, term, () => (term.kind === "forall" ? term : rebuild(t, term, term.args.map(visit))));
  return visit(root);
}

/** Those that have a variable of the claim, and none of an inner quantifier. */
function applicationsOver({ variables, body }: Claim): Application[] {
  const visit = (root: Term, hidden: readonly Variable[]): Application[] =>
    subterms([root], (each) => each.kind !== "forall" && mentions(each, variables)).flatMap((each) => {
      if (!mentions(each, variables)) return [];
      if (each.kind === "forall") return visit(each.args[0], [...hidden, ...each.variables]);
      return each.kind === "application" && !each.symbol.interpreted && !mentions(each, hidden) ? [each] : [];
    });
  return [...new Set(visit(body, []))];
}
