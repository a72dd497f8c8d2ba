// A new object differs from all that the state can reach. Each value has an age: when the youngest object in it was made.
import { Int, Ref, Snap, type Sort, type Sym, type Term } from "../logic/term";
import { Maps } from "../logic/theories/maps";
import { Sequences } from "../logic/theories/sequences";
import { Unordered } from "../logic/theories/sets";
import { amountAt } from "./heap/heap";
import type { Chunk, Family, Table } from "./heap/table";
import type { Run } from "./run";
import type { State } from "./state";

function holdsObjects(run: Run, sort: Sort): boolean {
  const theory = run.theories.collection(sort);
  if (theory instanceof Maps) return holdsObjects(run, theory.keySets.sort) || holdsObjects(run, theory.valueSets.sort);
  if (theory instanceof Sequences || theory instanceof Unordered) return holdsObjects(run, theory.element);
  return sort === Ref || sort === Snap;
}

function age(run: Run, value: Term): Term {
  const describe = (symbol: Sym): void => {
    ageOfElements(run, symbol.parameters[0]);
  };
  return run.t.apply(run.names.shared(`age<${value.sort}>`, [value.sort], Int, describe), value);
}

function noYounger(run: Run, part: Term, container: Term): Term {
  return holdsObjects(run, part.sort) ? run.t.le(age(run, part), age(run, container)) : run.t.true;
}

function ageOfElements(run: Run, sort: Sort): void {
  const { t, axioms } = run;
  const theory = run.theories.collection(sort);
  if (theory instanceof Sequences) {
    axioms.law([sort, Int], (s, i) => [
      [[age(run, s), theory.index(s, i)]],
      t.implies(t.and(t.le(t.int(0), i), t.lt(i, theory.size(s))), noYounger(run, theory.index(s, i), s)),
    ]);
  } else if (theory instanceof Unordered) {
    axioms.law([sort, theory.element], (s, x) => [
      [[age(run, s), theory.contains(s, x)]],
      t.implies(theory.has(s, x), noYounger(run, x, s)),
    ]);
  } else if (theory instanceof Maps) {
    axioms.law([sort], (m) => [[age(run, m)], noYounger(run, theory.keys(m), m)]);
    axioms.law([sort, theory.keySets.element], (m, k) => [
      [[age(run, m), theory.index(m, k)]],
      t.implies(theory.keySets.has(theory.keys(m), k), noYounger(run, theory.index(m, k), m)),
    ]);
  }
}

/** A part of a snapshot is no younger than the snapshot. */
export function noteAges(run: Run, part: Sym): void {
  const { t, axioms } = run;
  if (holdsObjects(run, part.sort))
    axioms.law([Snap], (s) => [[[age(run, s), t.apply(part, s)]], noYounger(run, t.apply(part, s), s)]);
}

export function allocate(run: Run, { store, heap }: State, hint: string): Term {
  const { t } = run;
  const object = run.fresh(hint, Ref);
  const now = t.int(++run.vocabulary.allocations);
  const older = (value: Term): Term => (holdsObjects(run, value.sort) ? t.lt(age(run, value), now) : t.true);
  // What was older than an earlier object is older than this one.
  const { dated } = run.vocabulary;
  const isNew = (thing: Term | Chunk): boolean => !dated.holds(thing);
  const values = store.values().filter(isNew);
  const chunks = [...heap.values()].flatMap((table) => (table.kind === "chunks" ? table.chunks.filter(isNew) : []));
  const facts = [t.eq(age(run, object), now), older(t.null), t.ne(object, t.null), ...values.map(older)];
  const inTotal = (family: Family, table: Table): Term[] => {
    if (table.kind === "chunks") return [];
    const { variables, value } = run.bind(family.keys, (location) => {
      const held = family.stores.get(table.store, location);
      return {
        triggers: run.triggers.legal(location, [[held]]),
        body: t.implies(t.positive(amountAt(run, heap, family, location)), older(held)),
      };
    });
    return [t.forall(variables, value.triggers, value.body)];
  };
  const held = chunks.map(({ args, amount, value }) => t.implies(t.positive(amount), t.all([...args, value].map(older))));
  run.assume(t.all([...facts, ...held, ...[...heap].flatMap(([family, table]) => inTotal(family, table))]));
  for (const each of [...values, ...chunks]) dated.note(each);
  return object;
}
