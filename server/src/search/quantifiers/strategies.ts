// The ways to instantiate quantifiers that are tried for a goal, one after the other. No one of them suits all goals: what
// one proof needs floods the solver in another.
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
  /** The weight of unfolding a recursive function. */
  readonly unfolding?: number;
  /** `deep` are those that do not follow from the definitions at a glance. Axioms are always given. */
  readonly lemmas: "none" | "deep" | "all";
  /** Of lemmas and axioms. */
  readonly laws: Weights;
  /** The weight of a `finite` instance of a law that is drawn from its premises, or from one term. */
  readonly forward: number;
  /** In the solver's resource units, of which a second has about two million. */
  readonly budget: number;
}

export const PLAIN: Strategy = {
  hypotheses: { closed: 0, finite: 0, growing: 2, feeding: 11 },
  matching: "exact",
  unfolding: 10,
  lemmas: "none",
  laws: { closed: 1, finite: 5, growing: 10, feeding: 11 },
  forward: 1,
  budget: 150_000,
};

export const GLANCE: Strategy = { ...PLAIN, budget: 15_000 };

/** For what `PLAIN` does not prove. */
export const FURTHER: readonly Strategy[] = [
  // Draws conclusions from what is known.
  { ...PLAIN, lemmas: "deep", laws: { closed: 1, growing: 11 }, unfolding: 11, budget: 300_000 },
  // Combines the terms that are there in all ways, and makes no new argument.
  { ...PLAIN, lemmas: "deep", laws: { closed: 1, finite: 6 }, unfolding: undefined, matching: "any", budget: 400_000 },
  // One round of each way.
  { ...PLAIN, lemmas: "deep", laws: { closed: 1, finite: 9, growing: 9 }, unfolding: 11, forward: 2, budget: 400_000 },
  // Also the lemmas that only point the way.
  { ...PLAIN, lemmas: "all", laws: { closed: 1, finite: 5, growing: 10, feeding: 10 }, forward: 5, budget: 400_000 },
];
