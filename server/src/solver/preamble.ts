// The commands with which each of the engine's contexts starts.

export interface Settings {
  /** Z3 has two solvers for arithmetic, and one often gets on where the other does not. */
  readonly arithmetic: 2 | 6;
  /**
   * How many generations of quantifier instances the solver makes, each from terms of the one before: at once (eager), and when
   * nothing else is left to try (lazy). So few end a matching loop soon.
   */
  readonly generations: { readonly eager: number; readonly lazy: number };
  readonly extra?: string;
}

export const USUAL: Settings = { arithmetic: 2, generations: { eager: 10, lazy: 20 } };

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

export function preamble({ arithmetic, generations: { eager, lazy }, extra }: Settings): string {
  const settings = [`smt.arith.solver ${arithmetic}`, `smt.qi.eager_threshold ${eager}`, `smt.qi.lazy_threshold ${lazy}`];
  const options = [...OPTIONS, ...settings, ...(extra ? [extra] : [])].map((option) => `(set-option :${option})\n`);
  // Until a logic is set, the embedded Z3 ignores `case_split` and `eager_threshold`. The first push sets up its theories.
  return `${options.join("")}(set-logic ALL)\n(push)(pop)\n`;
}
