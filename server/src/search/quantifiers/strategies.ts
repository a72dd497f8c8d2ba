// The ways to instantiate quantifiers that are tried for a goal, one after the other. No one of them suits all goals: what
// one proof needs floods the solver in another.
import type { Focus } from "./focus";
import type { Growth, Matching } from "./triggers";

/**
 * For how many generations an instance counts. The solver goes to 10 at once, and to 20 when it has nothing else to try. So 10
 * makes one round of instances at once and a second one late, and 11 makes one round, late. With no weight there is no instance.
 */
export type Weights = Partial<Record<Growth, number>>;

export interface Strategy {
  /** Of the quantifiers in the facts, in the goal and in definitions. */
  readonly hypotheses: Weights;
  readonly matching: Matching;
  /** A predicate that hides a quantifier is known only by the lemmas about it. */
  readonly isFolded?: true;
  /**
   * What is known of a recursive function: `nothing`, not even the lemmas that apply it; only `lemmas`; or also the `steps` of its
   * definition between applications that are there already.
   */
  readonly recursion: "nothing" | "lemmas" | "steps";
  /** The weight of unfolding one, with `steps`. */
  readonly unfolding?: number;
  /**
   * `direct` are those that apply a function which the goal applies, and `deep` those that do not follow from the definitions at a
   * glance. Axioms are always given.
   */
  readonly lemmas: "none" | "direct" | "deep" | "all";
  /** Of lemmas and axioms. */
  readonly laws: Weights;
  /** The weight of a `finite` instance of a law that is drawn from its premises, or from one term. */
  readonly forward: number;
  /** The weight of an instance for which the premises choose the integers, though no application has those yet. */
  readonly premised?: number;
}

export const PLAIN: Strategy = {
  hypotheses: { closed: 0, finite: 0, growing: 2, feeding: 11 },
  matching: "exact",
  recursion: "steps",
  unfolding: 10,
  lemmas: "none",
  laws: { closed: 1, finite: 5, growing: 10, feeding: 11 },
  forward: 1,
};

/** Takes a recursive function for any function. */
const SHALLOW: Strategy = { ...PLAIN, recursion: "nothing" };
/** Draws conclusions from what is known. */
const FORWARD: Strategy = { ...PLAIN, lemmas: "deep", laws: { closed: 1, growing: 11 }, unfolding: 11 };
/** Goes from predicate to predicate. */
const FOLDED: Strategy = { ...SHALLOW, isFolded: true, lemmas: "all", laws: { closed: 1, finite: 5, growing: 11, feeding: 11 } };
/** Combines the terms that are there in all ways, and makes no new argument. */
const COMBINING: Strategy = { ...PLAIN, lemmas: "deep", laws: { closed: 1, finite: 6 }, unfolding: undefined, matching: "any" };
/** First makes the terms that the premises of lemmas are about. */
const PREMISED: Strategy = { ...COMBINING, premised: 1, unfolding: 9 };
/** One round of each way. */
const BROAD: Strategy = { ...PLAIN, lemmas: "deep", laws: { closed: 1, finite: 9, growing: 9 }, unfolding: 11, forward: 2 };
/** Also the lemmas that only point the way. */
const GUIDED: Strategy = { ...PLAIN, lemmas: "all", laws: { closed: 1, finite: 5, growing: 10, feeding: 10 }, forward: 5 };
/** The lemmas about the goal's own functions, in place of recursive definitions. */
const DIRECT: Strategy = { ...GUIDED, recursion: "lemmas", lemmas: "direct" };

/** In the solver's resource units, of which a second has one or two million. */
export const BUDGET = { glance: 15_000, engine: 30_000, short: 120_000, medium: 300_000, long: 600_000 };

/** For a lemma that `PLAIN` does not prove. */
export const FURTHER: readonly Strategy[] = [FORWARD, COMBINING, PREMISED, BROAD, GUIDED];

export type Plan = readonly (readonly [Strategy, Focus?])[];

/** For a check in a function. Most proofs are short under some strategy, so each gets a short try before any gets a long one. */
export const SHORT: Plan = [
  [SHALLOW, "nothing"],
  [SHALLOW, "memories"],
  [FORWARD, "memories"],
  [FOLDED, "functions"],
  [PLAIN],
  [SHALLOW, "functions"],
  [PLAIN, "functions"],
  [DIRECT, "memories"],
  [FOLDED, "memories"],
];
/** With the solver's other arithmetic, which is slower but better at quotients. */
export const OTHERWISE: Plan = [[SHALLOW, "memories"]];
export const LONG: Plan = [[FORWARD], [COMBINING], [DIRECT, "memories"], [GUIDED], [FOLDED, "functions"], [BROAD]];
