// The commands with which each of the engine's contexts starts.

export interface Settings {
  readonly strategy: keyof typeof STRATEGIES;
  /** How many generations of quantifier instances the solver makes, each from terms of the one before, if not the usual number. */
  readonly generations?: number;
  readonly extra?: string;
}

/**
 * One often gets on where the other does not. Z3 has two solvers for arithmetic. It makes the `eager` generations at once, and the
 * others when nothing else is left to try: with few, a matching loop cannot swamp a proof that needs cases, but a long chain is slow.
 */
const STRATEGIES = { first: { arithmetic: 2, eager: 10 }, second: { arithmetic: 6, eager: 4 } };
/** So few end a matching loop soon. */
export const GENERATIONS = 20;
export const USUAL: Settings = { strategy: "first" };

/** Options outlast a context of a native Z3, so each that is ever changed has its usual value here. */
const OPTIONS = [
  "auto_config false",
  "smt.mbqi false",
  "smt.case_split 3",
  "smt.delay_units true",
  "smt.qi.max_multi_patterns 1000",
  "nnf.sk_hack true",
  "model false",
  "smt.qi.profile false",
  "warning false",
];

export function preamble({ strategy, generations, extra }: Settings): string {
  const [{ arithmetic }, eager, lazy] = [
    STRATEGIES[strategy],
    generations ?? STRATEGIES[strategy].eager,
    generations ?? GENERATIONS,
  ];
  const settings = [`smt.arith.solver ${arithmetic}`, `smt.qi.eager_threshold ${eager}`, `smt.qi.lazy_threshold ${lazy}`];
  const options = [...OPTIONS, ...settings, ...(extra ? [extra] : [])].map((option) => `(set-option :${option})\n`);
  // Until a logic is set, the embedded Z3 ignores `case_split` and `eager_threshold`. The first push sets up its theories.
  return `${options.join("")}(set-logic ALL)\n(push)(pop)\n`;
}

/** In resource units; 0 is none. Z3's own name for it, `:rlimit`, has every part of the solver read its options again. */
export const limit = (units: number): string => `(set-option :reproducible-resource-limit ${units})`;
