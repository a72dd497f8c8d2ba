// The symbols of a predicate. Its snapshot is the tuple of the values in its body.
import { remember } from "../../core/maps";
import type { Predicate } from "../../core/program";
import { allExpressions } from "../../core/traversal";
import { Bool, Int, Snap, type Sym, type Term } from "../../logic/term";
import { noteAges } from "../allocation";
import { type Layout, layoutOf } from "../assertions/leaves";
import { produce } from "../assertions/produce";
import { framingAxiom } from "../functions/framing";
import type { Family } from "../heap/table";
import type { Run } from "../run";
import { BLANK, enter } from "../state";

/** The injectivity axiom repeats the tuple for each part, which is quadratic. For a wider tuple it goes through a relation. */
const WIDEST_PLAIN_TUPLE = 24;

export interface PredicateSymbols {
  readonly layout: Layout;
  readonly tuple: Sym;
  readonly parts: readonly Sym[];
  /** Holds of the snapshot and the arguments of an instance that was folded or unfolded. */
  readonly opened: Sym;
  /** Holds of the snapshot and the arguments of an instance that a function's definition unfolds. */
  readonly inspected: Sym;
}

export function predicateSymbols(run: Run, predicate: Predicate): PredicateSymbols {
  return remember(run.vocabulary.predicates, predicate.name, () => {
    const { t, axioms } = run;
    const body = predicate.body ? [predicate.body] : [];
    const layout = layoutOf(run, body);
    const sorts = layout.slots.map((each) => each.sort);
    const parameters = run.vocabulary.sorts(predicate.parameters);
    const parts = sorts.map((sort, index) => {
      const part: Sym = t.symbol(`${predicate.name}.${index}`, [Snap], sort, {
        onUse: () => {
          noteAges(run, part);
        },
      });
      return part;
    });
    const invertible = (): void => {
      const consistsOf = (snapshot: Term, values: readonly Term[]): Term =>
        t.all(parts.map((part, index) => t.eq(t.apply(part, snapshot), values[index])));
      const link = sorts.length > WIDEST_PLAIN_TUPLE ? t.symbol(`${predicate.name}.consists`, [Snap, ...sorts], Bool) : undefined;
      axioms.law(sorts, (...values) => {
        const snapshot = t.apply(tuple, ...values);
        return [[snapshot], link ? t.apply(link, snapshot, ...values) : consistsOf(snapshot, values)];
      });
      if (!link) return;
      axioms.law(link.parameters, (snapshot, ...values) => {
        const linked = t.apply(link, snapshot, ...values);
        return [[linked], t.implies(linked, consistsOf(snapshot, values))];
      });
    };
    // Two snapshots of one instance are equal if their stores agree on the locations that the body holds.
    const extensional = (): void => {
      if (!layout.slots.some((each) => each.whole)) return;
      framingAxiom(run, predicate, body, layout, [Snap, Snap], ([a, b], args) => ({
        first: parts.map((part) => t.apply(part, a)),
        second: parts.map((part) => t.apply(part, b)),
        trigger: [t.apply(opened, a, ...args), t.apply(opened, b, ...args)],
        valid: t.and(t.apply(opened, a, ...args), t.apply(opened, b, ...args)),
        conclusion: t.eq(a, b),
      }));
    };
    const tuple: Sym = t.symbol(`${predicate.name}.tuple`, sorts, Snap, { onUse: invertible });
    const opened: Sym = t.symbol(`${predicate.name}.opened`, [Snap, ...parameters], Bool, { onUse: extensional });
    const inspected = t.symbol(`${predicate.name}.inspected`, [Snap, ...parameters], Bool, { token: true });
    axioms.addToReserve(inspected, () => factsAxiom(run, predicate));
    return { layout, tuple, parts, opened, inspected };
  });
}

/** The facts of the body hold of each instance that a function unfolds. An inhale-exhale pair may use `perm`, which has no meaning here. */
function factsAxiom(run: Run, predicate: Predicate): Term {
  const { t } = run;
  const { name, parameters, body } = predicate;
  if (!body || allExpressions([body]).some(({ kind }) => kind === "inhaleExhale")) return t.true;
  const { layout, parts, inspected } = predicateSymbols(run, predicate);
  const { variables, facts } = run.detached(() =>
    run.bind(inspected.parameters, ([snapshot, ...args]) => {
      const env = { ...enter(BLANK, parameters, args), reading: true, axiomOf: name };
      produce(run, [body], env, { snapshot: { layout, values: parts.map((part) => t.apply(part, snapshot)) } });
    }),
  );
  const token = t.apply(inspected, ...variables);
  return t.forall(variables, [[token]], t.implies(token, facts));
}

/** The depth of an instance, which is more than that of each instance in its body. It is a natural number. */
export function rankOf(run: Run, family: Family, snapshot: Term, args: readonly Term[]): Term {
  return run.t.apply(run.names.shared(`rank<${family.name}>`, [Snap, ...family.keys], Int), snapshot, ...args);
}

/**
 * That one instance, given by its snapshot and arguments, lies inside another of the same predicate. Instances are finite and
 * the heap determines their contents, so the two have different arguments.
 */
export function nested(run: Run, family: Family, inner: readonly Term[], outer: readonly Term[]): Term {
  const { t, axioms } = run;
  const sorts = [Snap, ...family.keys];
  const inside = (a: readonly Term[], b: readonly Term[]): Term => t.apply(symbol, ...a, ...b);
  const differ = (a: readonly Term[], b: readonly Term[]): Term =>
    t.not(t.all(a.slice(1).map((each, index) => t.eq(each, b[index + 1]))));
  const transitive = (): Term =>
    axioms.quantified([...sorts, ...sorts, ...sorts], (...all) => {
      const [a, b, c] = [0, 1, 2].map((at) => all.slice(at * sorts.length, (at + 1) * sorts.length));
      return [[[inside(a, b), inside(b, c)]], t.implies(t.and(inside(a, b), inside(b, c)), t.and(inside(a, c), differ(a, c)))];
    });
  const symbol = run.names.shared(`inside<${family.name}>`, [...sorts, ...sorts], Bool, (used) => {
    axioms.addToReserve(used, transitive);
  });
  return t.and(inside(inner, outer), differ(inner, outer));
}
