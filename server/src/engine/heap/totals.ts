// Tables with quantified permissions: one store of values, and amounts that are a sum of parts.
import { sameTerms, type Term } from "../../logic/term";
import type { Run } from "../run";
import { storeOfChunks } from "./chunks";
import { amountOf, everywhere, forEachLocation, rangeVariables, sameLocations } from "./ranges";
import type { Chunks, Contents, Demand, Family, Part, Share, Strength, Table, Total } from "./table";

export function amountInTotal(run: Run, parts: readonly Share[], location: readonly Term[]): Term {
  return run.t.sum(parts.map((part) => amountOf(run, part, location)));
}

function partsOf(family: Family, { chunks }: Chunks): Part[] {
  return chunks.map(({ args, amount }) => ({ family, args, amount, intact: true }));
}

export function asTotal(run: Run, family: Family, table: Table): Total {
  if (table.kind === "total") return table;
  return { kind: "total", parts: partsOf(family, table), store: storeOfChunks(run, family, table), open: false };
}

/** The same, with a store that can take in new locations. It is tied to the values by facts on the path. */
export function asOpenTotal(run: Run, family: Family, table: Chunks): Total {
  const { t } = run;
  const store = run.fresh(family.name, family.stores.sort);
  for (const { args, amount, value } of table.chunks)
    run.assume(t.implies(t.positive(amount), t.eq(family.stores.get(store, args), value)));
  return { kind: "total", parts: partsOf(family, table), store, open: true };
}

/** Two stores agree wherever the condition holds. */
export function assumeAgreement(run: Run, family: Family, a: Term, b: Term, where: (location: readonly Term[]) => Term): void {
  const { t } = run;
  const { variables } = run.bind(family.keys, () => undefined);
  const [inA, inB] = [family.stores.get(a, variables), family.stores.get(b, variables)];
  run.assume(t.forall(variables, run.triggers.legal(variables, [[inA], [inB]]), t.implies(where(variables), t.eq(inA, inB))));
}

/** Whether no part is negative. */
export function isAdditive({ t }: Run, parts: readonly Part[]): boolean {
  return parts.every(({ amount, intact }) => intact || t.le(t.zero, amount) === t.true);
}

export function heldIn(run: Run, parts: readonly Part[]): (location: readonly Term[]) => Term {
  const { t } = run;
  const additive = isAdditive(run, parts);
  return (location) =>
    additive
      ? t.any(parts.map((part) => t.positive(amountOf(run, part, location))))
      : t.positive(amountInTotal(run, parts, location));
}

/** An intact part that evidently has this much of the same locations. */
function evident(run: Run, { parts }: Total, share: Share, enough: (amount: Term) => Term): Part | undefined {
  return parts.find((part) => part.intact && sameLocations(part, share) && run.knows(enough(run.simplify(part.amount))));
}

/** Demands a positive amount at each location of the share for which `needed` holds. */
export function demandSome(run: Run, table: Total, share: Share, needed: Term, demand: Demand): void {
  const { t } = run;
  if (evident(run, table, share, (amount) => t.positive(amount))) return;
  forEachLocation(run, share, (at) => {
    demand(t.implies(at(needed), heldIn(run, table.parts)(share.args.map(at))));
  });
}

export function demandAll(run: Run, table: Total, share: Share, demand: Demand): Part | undefined {
  const { t } = run;
  const part = evident(run, table, share, (amount) => t.le(share.amount, amount));
  if (part) return part;
  forEachLocation(run, share, (at) => {
    const location = share.args.map(at);
    // The solver matches triggers only in the case that it is looking at, which may be about the amount and not the location.
    if (table.parts.some(({ amount }) => amount.kind !== "number"))
      run.assume(t.all(location.map((each) => run.names.mention(each))));
    demand(t.le(at(share.amount), amountInTotal(run, table.parts, location)));
  });
  return undefined;
}

/** Adds a share, which may be negative, to a part with the same locations if there is one. */
function addPart(run: Run, parts: readonly Part[], added: Part, twin = parts.find((part) => sameLocations(part, added))): Part[] {
  if (!twin) return [...parts, added];
  const amount = run.t.add(run.simplify(twin.amount), added.amount);
  return parts.flatMap((part) => (part !== twin ? [part] : amount === run.t.zero ? [] : [{ ...part, amount }]));
}

export function takeFromTotal(run: Run, table: Total, share: Share, demand: Demand): Total {
  const { family } = share;
  const source = demandAll(run, table, share, demand);
  const rest = source ? table.parts : table.parts.map((part) => ({ ...part, intact: false }));
  const parts = addPart(run, rest, { ...share, amount: run.t.negate(share.amount), intact: false, untidy: true }, source);
  // If a wand is held twice, the one that is left is another one.
  const store = family.kind !== "wand" ? table.store : forgetValues(run, table.store, share);
  return { kind: "total", parts, store, open: false };
}

function forgetValues(run: Run, store: Term, { family, args, range }: Share): Term {
  return range ? run.fresh(family.name, store.sort) : family.stores.set(store, args, run.fresh(family.name, family.value));
}

export function giveToTotal(run: Run, table: Total, share: Share, contents: Contents, strength: Strength): Total {
  const values = share.range
    ? rangeValues(run, table, share, contents?.store)
    : singleValue(run, table, share, contents, strength);
  const result: Total = { ...values, kind: "total", parts: addPart(run, table.parts, { ...share, intact: true }) };
  if (share.family.kind === "field" && strength !== "silent") assumeFieldFacts(run, table, result, share, strength);
  return result;
}

type Values = Pick<Total, "store" | "open">;

function singleValue(run: Run, table: Total, { family, args, amount }: Share, contents: Contents, strength: Strength): Values {
  const { t } = run;
  const { stores } = family;
  if (contents?.store && (contents.store === table.store || table.parts.length === 0))
    return { store: contents.store, open: false };
  if (!contents && table.open && family.kind !== "wand") return table;
  const [before, held] = [stores.get(table.store, args), heldIn(run, table.parts)(args)];
  let value = contents?.store ? stores.get(contents.store, args) : (contents?.value ?? run.fresh(family.name, family.value));
  if (family.kind === "wand") value = t.ite(held, run.fresh(family.name, family.value), value);
  else if (strength !== "silent") run.assume(t.implies(t.and(held, t.positive(amount)), t.eq(before, value)));
  return { store: stores.set(table.store, args, t.ite(run.simplify(t.positive(amount)), value, before)), open: table.open };
}

function rangeValues(run: Run, table: Total, share: Share, given: Term | undefined): Values {
  const { t } = run;
  const { family } = share;
  if (given && (given === table.store || table.parts.length === 0)) return { store: given, open: false };
  if (!given && table.open && family.kind !== "wand") return table;
  const [before, added] = [heldIn(run, table.parts), heldIn(run, [{ ...share, intact: true }])];
  // Where a wand is now held twice, it is not known which of the two comes out first.
  const apart = (mine: typeof before, other: typeof before): typeof before =>
    family.kind === "wand" ? (location) => t.and(mine(location), t.not(other(location))) : mine;
  const location = rangeVariables(run, family.keys);
  const store = given
    ? run.names.derived(family.name, [table.store, given, before(location), added(location)], location, given.sort)
    : run.fresh(family.name, table.store.sort);
  assumeAgreement(run, family, store, table.store, apart(before, added));
  if (given) assumeAgreement(run, family, store, given, apart(added, before));
  return { store, open: !given };
}

/** No location of a field has the receiver null, or an amount above one. */
function assumeFieldFacts(run: Run, before: Total, after: Total, share: Share, strength: Strength): void {
  const { t } = run;
  const { family, args, amount, range } = share;

  const read =
    range &&
    run.triggers.legal(range.variables, sameTerms(args, range.variables) ? [[family.stores.get(after.store, args)]] : []);
  const triggered = range && read ? { ...share, range: { ...range, triggers: [...range.triggers, ...read] } } : share;
  const bounded = strength === "exact" ? t.le(t.add(amountInTotal(run, before.parts, args), amount), t.one) : t.true;
  run.assume(everywhere(run, triggered, t.and(t.implies(t.positive(amount), t.ne(args[0], t.null)), bounded)));
  if (!range || strength !== "exact") return;
  for (const part of before.parts) if (!part.range) run.assume(t.le(amountInTotal(run, after.parts, part.args), t.one));
}

/** Asks the solver whether what was subtracted cancels what was there, since every part that stays slows each later check. */
export function tidyTotal(run: Run, family: Family, table: Total): Total {
  const { t } = run;
  const subtracted = table.parts.filter((part) => part.untidy);
  if (subtracted.length === 0) return table;
  const cancel = (some: readonly Part[]): boolean =>
    run.bind(family.keys, (location) => run.proves(t.eq(amountInTotal(run, some, location), t.zero))).value;
  let parts = table.parts;
  const ranges = subtracted.filter((part) => part.range);
  if (ranges.length > 0 && cancel(parts)) return { ...table, parts: [] };
  for (const negative of parts.length > 2 ? ranges : []) {
    const alike = parts.filter((part) => part.range && !part.untidy && t.add(part.amount, negative.amount) === t.zero);
    const ranked = [
      ...alike.filter((part) => sameTerms(part.args, negative.args)),
      ...alike.filter((part) => !sameTerms(part.args, negative.args)),
    ];
    const positive = ranked.slice(0, 3).find((part) => cancel([part, negative]));
    if (positive) parts = parts.filter((part) => part !== positive && part !== negative);
  }
  const additive = isAdditive(run, parts);
  return {
    ...table,
    parts: parts.map((part) => (part.untidy || (additive && !part.intact) ? { ...part, untidy: false, intact: additive } : part)),
  };
}
