// Framing for snapshots that hold whole stores, of which only some locations count.
import type { Expr } from "../../core/expressions";
import type { FunctionDeclaration, Predicate } from "../../core/program";
import type { Sort, Term, Trigger, Variable } from "../../logic/term";
import type { Layout } from "../assertions/leaves";
import { produceFlow } from "../assertions/produce";
import { everywhere } from "../heap/ranges";
import type { Run } from "../run";
import { BLANK, enter } from "../state";

interface Comparison {
  /** The slots of two snapshots. */
  readonly first: readonly Term[];
  readonly second: readonly Term[];
  readonly trigger: Trigger;
  /** That the first snapshot is of a state which satisfies the assertion. */
  readonly valid: Term;
  readonly conclusion: Term;
}

/** Adds the axiom: if two snapshots agree on all that the assertion holds in the first, then the conclusion. */
export function framingAxiom(
  run: Run,
  { name, parameters }: FunctionDeclaration | Predicate,
  assertion: readonly Expr[],
  layout: Layout,
  sorts: readonly Sort[],
  compare: (variables: readonly Variable[], args: readonly Term[]) => Comparison,
): void {
  const { t } = run;
  const { variables, value, facts } = run.detached(() =>
    run.bind([...sorts, ...run.vocabulary.sorts(parameters)], (all) => {
      const args = all.slice(sorts.length);
      const comparison = compare(all, args);
      const { first, second } = comparison;
      const env = { ...enter(BLANK, parameters, args), reading: true, axiomOf: name };
      const { record } = produceFlow(run, assertion, env, {
        snapshot: { layout, values: first },
        strength: "silent",
        record(share, position) {
          const index = layout.slotAt[position];
          if (index === undefined || !layout.slots[index].whole) return t.false;
          const [a, b] = [first, second].map((slots) => share.family.stores.get(slots[index], share.args));
          return t.not(everywhere(run, share, t.implies(t.positive(share.amount), run.theories.equal(a, b))));
        },
      });
      const singles = layout.slots.map((slot, index) => (slot.whole ? t.false : t.ne(first[index], second[index])));
      return { ...comparison, differ: t.any([...singles, ...record.values()]) };
    }),
  );
  const { trigger, valid, conclusion, differ } = value;
  run.axioms.add(t.forall(variables, [trigger], t.or(t.not(valid), conclusion, t.and(facts, differ))));
}
