// The one interface to the heap, whichever kind of table holds a family.
import type { Term } from "../../logic/term";
import type { Run } from "../run";
import { amountIn, giveChunk, readChunk, storeOfChunks, takeChunk, takeSomeOfChunk, writeChunk } from "./chunks";
import { covers, defineInverse, everywhere, wildcardFor } from "./ranges";
import { isEmpty, tableOf, withTable } from "./table";
import type { Contents, Demand, Family, Heap, Share, Strength } from "./table";
import {
  amountInTotal,
  asOpenTotal,
  asTotal,
  assumeAgreement,
  demandAll,
  demandSome,
  giveToTotal,
  takeFromTotal,
  tidyTotal,
} from "./totals";

/** A heap after a change, and the value (for a range, the store) of what came or went. */
export interface Change {
  readonly heap: Heap;
  readonly value: Term;
}

export const NO_DEMAND: Demand = () => undefined;

export function amountAt(run: Run, heap: Heap, family: Family, args: readonly Term[]): Term {
  const table = tableOf(heap, family);
  return table.kind === "chunks" ? amountIn(run, table, args) : amountInTotal(run, table.parts, args);
}

export function storeOf(run: Run, heap: Heap, family: Family): Term {
  const table = tableOf(heap, family);
  return table.kind === "chunks" ? storeOfChunks(run, family, table) : table.store;
}

/** `varying` says that the arguments depend on a quantified variable, so that no single chunk is likely to be the one. */
export function read(run: Run, heap: Heap, family: Family, args: readonly Term[], varying: boolean, demand: Demand): Term {
  const table = tableOf(heap, family);
  if (table.kind === "chunks") return readChunk(run, family, table, args, !varying, demand);
  if (demand !== NO_DEMAND) demandSome(run, table, { family, args, amount: run.t.one }, run.t.true, demand);
  return family.stores.get(table.store, args);
}

/** Demands some permission to every location of a range for which `needed` holds. */
export function readRange(run: Run, heap: Heap, share: Share, needed: Term, demand: Demand): void {
  if (demand !== NO_DEMAND) demandSome(run, asTotal(run, share.family, tableOf(heap, share.family)), share, needed, demand);
}

export function write(run: Run, heap: Heap, family: Family, args: readonly Term[], value: Term, demand: Demand): Heap {
  const table = tableOf(heap, family);
  if (table.kind === "chunks") return withTable(heap, family, writeChunk(run, table, args, value, demand));
  demandAll(run, table, { family, args, amount: run.t.one }, demand);
  return withTable(heap, family, { ...table, store: family.stores.set(table.store, args, value) });
}

function contentsAt(share: Share, store: Term): Term {
  return share.range ? store : share.family.stores.get(store, share.args);
}

export function give(run: Run, heap: Heap, share: Share, contents: Contents, strength: Strength): Change {
  const { family, amount, range } = share;
  const table = tableOf(heap, family);
  if (amount === run.t.zero) return { heap, value: run.vocabulary.filler(range ? family.stores.sort : family.value) };
  if (table.kind === "chunks" && !range && !(contents?.store && isEmpty(table))) {
    const given = giveChunk(run, table, share, contents?.store ? contentsAt(share, contents.store) : contents?.value, strength);
    return { heap: withTable(heap, family, given.table), value: given.value };
  }
  const before = table.kind === "chunks" && !contents ? asOpenTotal(run, family, table) : asTotal(run, family, table);
  const after = giveToTotal(run, before, share, contents, strength);
  return { heap: withTable(heap, family, after), value: contents?.value ?? contentsAt(share, after.store) };
}

export function take(run: Run, heap: Heap, share: Share, demand: Demand): Change {
  const { family, amount, range } = share;
  const table = tableOf(heap, family);
  if (amount === run.t.zero) return { heap, value: run.vocabulary.filler(range ? family.stores.sort : family.value) };
  if (table.kind === "chunks" && !range) {
    const taken = takeChunk(run, table, share, demand);
    return { heap: withTable(heap, family, taken.table), value: taken.value };
  }
  const total = asTotal(run, family, table);
  return { heap: withTable(heap, family, takeFromTotal(run, total, share, demand)), value: contentsAt(share, total.store) };
}

/** Takes a wildcard of each location for which `needed` holds. The share's own amount does not count. */
export function takeSome(run: Run, heap: Heap, share: Share, needed: Term, demand: Demand): Change {
  const { t } = run;
  const { family, args, range } = share;
  const table = tableOf(heap, family);
  if (table.kind === "chunks" && !range) {
    const taken = takeSomeOfChunk(run, table, share, needed, demand);
    return { heap: withTable(heap, family, taken.table), value: taken.value };
  }
  const total = asTotal(run, family, table);
  demandSome(run, total, share, needed, demand);
  const some = wildcardFor(run, share);
  const held = amountInTotal(run, total.parts, args);
  const triggered = range ? { ...share, range: { ...range, triggers: [[some]] } } : share;
  run.assume(everywhere(run, triggered, t.implies(t.positive(held), t.lt(some, held))));
  return take(run, heap, { ...share, amount: t.when(needed, some) }, NO_DEMAND);
}

/** Gives the share's locations arbitrary values where `condition`, which speaks of no variable of the range, holds. */
export function havoc(run: Run, heap: Heap, share: Share, condition: Term): Heap {
  const { t } = run;
  const { family } = share;
  const table = tableOf(heap, family);
  const fresh = run.fresh(family.name, family.stores.sort);
  const hit = (location: readonly Term[]): Term => t.and(condition, covers(run, share, location));
  defineInverse(run, share, false);
  if (table.kind === "total") {
    assumeAgreement(run, family, fresh, table.store, (location) => t.not(hit(location)));
    return withTable(heap, family, { ...table, store: fresh, open: false });
  }
  const arbitrary = (args: readonly Term[]): Term =>
    family.kind === "wand" ? run.fresh(family.name, family.value) : family.stores.get(fresh, args);
  const chunks = table.chunks.map((chunk) => ({
    ...chunk,
    value: t.ite(run.simplify(hit(chunk.args)), arbitrary(chunk.args), chunk.value),
  }));
  return withTable(heap, family, { kind: "chunks", chunks });
}

export function tidy(run: Run, heap: Heap): Heap {
  let result = heap;
  for (const [family, table] of heap) {
    const tidied = table.kind === "total" ? tidyTotal(run, family, table) : table;
    if (tidied !== table) result = withTable(result, family, tidied);
  }
  return result;
}
