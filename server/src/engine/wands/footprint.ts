// What a package draws from the surrounding state: first for one arbitrary state of the left side, and then for all of them.
import { Rational } from "../../core/rational";
import { isOperation, Real, sameTerms, type Term, type Variable } from "../../logic/term";
import type { Claim } from "../assertions/claims";
import type { Flow } from "../assertions/walk";
import { wholeFamily } from "../heap/combine";
import { NO_DEMAND, amountAt, give, storeOf, take } from "../heap/heap";
import { defineInverse, forEachLocation } from "../heap/ranges";
import { tableOf, withTable } from "../heap/table";
import type { Chunks, Demand, Family, Heap, Part, Share, Table, Total } from "../heap/table";
import { amountInTotal } from "../heap/totals";
import type { Run } from "../run";

function provesEverywhere(run: Run, share: Share, formula: Term): boolean {
  let proved = formula === run.t.true;
  if (formula.kind !== "boolean") forEachLocation(run, share, (at) => (proved = run.proves(at(formula))));
  return proved;
}

/** The lesser of two amounts, as just one of them where that can be shown. */
function lesser(run: Run, share: Share, a: Term, b: Term): Term {
  const { t } = run;
  if (t.le(b, a) === t.true) return b;
  return provesEverywhere(run, share, t.le(a, b)) ? a : provesEverywhere(run, share, t.le(b, a)) ? b : t.min(a, b);
}

/** Moves what the heap lacks of a claim into it from the outer heaps, the nearest first. Returns the claim's exact share. */
export function topUp(
  run: Run,
  { share: claimed, wild }: Claim,
  start: Flow,
  demand: Demand,
): { readonly flow: Flow; readonly share: Share } {
  const { t } = run;
  const { family, args } = claimed;
  const own = amountAt(run, start.heap, family, args);
  if (wild === t.false && run.knows(t.le(claimed.amount, own))) return { flow: start, share: claimed };
  const held = [start.heap, ...start.outer].map((heap, level) => {
    const amount = amountAt(run, heap, family, args);
    return level < start.outer.length && provesEverywhere(run, claimed, t.le(amount, t.zero)) ? t.zero : amount;
  });
  const share = {
    ...claimed,
    amount: t.add(claimed.amount, wild === t.false ? t.zero : t.when(wild, halfOfNearest(run, claimed, held))),
  };
  let { heap, view } = start;
  let missing = t.sub(share.amount, lesser(run, share, share.amount, held[0]));
  const outer = start.outer.map((source, level) => {
    const last = level === start.outer.length - 1;
    // What has been moved so far may already contradict the left side, and then nothing more is needed.
    if (!run.options.impatient && heap !== start.heap && missing !== t.zero && run.proves(t.false)) missing = t.zero;
    if (last) {
      forEachLocation(run, claimed, (at) => {
        demand(at(t.and(t.le(claimed.amount, t.sum(held)), t.implies(wild, t.lt(claimed.amount, t.sum(held))))));
      });
    }
    if (missing === t.zero) return source;
    const moved = { ...share, amount: last ? missing : lesser(run, share, missing, held[level + 1]) };
    missing = t.sub(missing, moved.amount);
    const taken = take(run, source, moved, NO_DEMAND);
    const contents = share.range ? { store: taken.value } : { value: taken.value };
    heap = give(run, heap, moved, contents, "exact").heap;
    view &&= give(run, view, moved, contents, "exact").heap;
    return taken.heap;
  });
  return { flow: { ...start, heap, view, outer }, share };
}

/** A wildcard may be any positive amount; this one is half of what the nearest heap with anything to spare can spare. */
function halfOfNearest(run: Run, share: Share, held: readonly Term[]): Term {
  const { t } = run;
  const spare = held.map((_, level) => t.sub(t.sum(held.slice(0, level + 1)), share.amount));
  const nearest = spare.reduceRight((further, here) =>
    provesEverywhere(run, share, t.positive(here)) ? here : t.ite(t.positive(here), here, further),
  );
  return t.mul(t.real(Rational.of(1n, 2n)), nearest);
}

/** Tells the terms that depend on the left side's state, or on anything else that arose inside the package. */
export function dependence(variables: readonly Variable[], since: number): (term: Term) => boolean {
  const known = new Map<Term, boolean>();
  const depends = (term: Term): boolean => {
    let result = known.get(term);
    if (result === undefined) {
      const symbol = term.kind === "application" ? term.symbol : undefined;
      result =
        term.free.some((each) => variables.includes(each)) ||
        (symbol?.birth ?? -1) >= since ||
        term.args.some(depends) ||
        (symbol?.basis?.some(depends) ?? false);
      known.set(term, result);
    }
    return result;
  };
  return depends;
}

/**
 * What is left of an outer heap in every state of the left side: for each location, a lower bound of what the single cases
 * leave. So one footprint, the maximum over the cases, serves them all.
 */
export function leftInEveryCase(run: Run, before: Heap, heap: Heap, depends: (term: Term) => boolean): Heap {
  let result = heap;
  for (const [family, table] of heap) {
    const former = tableOf(before, family);
    if (table === former) continue;
    const least =
      table.kind === "chunks" ? leastChunks(run, former, table, depends) : leastTotal(run, family, before, table, depends);
    result = withTable(result, family, least);
  }
  return result;
}

function lowerBound(run: Run, amount: Term, depends: (term: Term) => boolean): Term {
  return bound(run, amount, -1, depends, new Map()) ?? run.t.zero;
}

/**
 * What is left was worked out under the left side's facts. Where no state meets those, the wand is never applied and any
 * footprint will do, but what is left must still lie between none and what there was.
 */
function isBetween(run: Run, left: Term, before: Term): boolean {
  const { t } = run;
  return run.proves(t.and(t.le(t.zero, left), t.le(left, before)));
}

function clamped({ t }: Run, left: Term, before: Term): Term {
  return t.max(t.zero, t.min(left, before));
}

function leastChunks(run: Run, before: Table, table: Chunks, depends: (term: Term) => boolean): Chunks {
  const originals = new Set(before.kind === "chunks" ? before.chunks : []);
  const chunks = table.chunks.flatMap((chunk) => {
    const original = [...originals].find(({ args, value }) => value === chunk.value && sameTerms(args, chunk.args));
    if (!original || !originals.delete(original)) return [];
    const left = lowerBound(run, chunk.amount, depends);
    const amount = left === original.amount || isBetween(run, left, original.amount) ? left : clamped(run, left, original.amount);
    return amount === run.t.zero ? [] : [{ ...original, amount }];
  });
  return { kind: "chunks", chunks };
}

function leastTotal(run: Run, family: Family, before: Heap, table: Total, depends: (term: Term) => boolean): Total {
  const { t } = run;
  const store = family.kind === "wand" ? run.fresh(family.name, table.store.sort) : storeOf(run, before, family);
  const locations = ({ args, range }: Share): Term[] => [...args, range?.condition ?? t.true];
  const parts = table.parts.map(({ range, ...part }) => ({
    ...part,
    intact: false,
    range: range && { ...range, facts: t.true, triggers: range.triggers.filter((each) => !each.some(depends)) },
  }));
  // The facts that define the ranges subtracted in the package were on its own path.
  for (const part of parts) if (!locations(part).some(depends)) defineInverse(run, part, false);
  const left = (location: readonly Term[]): Term => lowerBound(run, amountInTotal(run, parts, location), depends);
  const fixed = !parts.some((part) => [part.amount, ...locations(part)].some(depends));
  const asTheyAre =
    fixed && run.bind(family.keys, (location) => isBetween(run, left(location), amountAt(run, before, family, location))).value;
  const whole = (): Part =>
    wholeFamily(run, family, (location) => clamped(run, left(location), amountAt(run, before, family, location)));
  return { kind: "total", parts: asTheyAre ? parts : [whole()], store, open: false };
}

/** A bound of a real term from below (-1) or above (1) that does not depend on the package, if one can be found. */
function bound(
  run: Run,
  term: Term,
  direction: number,
  depends: (term: Term) => boolean,
  known: Map<string, Term | undefined>,
): Term | undefined {
  const { t } = run;
  if (!depends(term)) return term;
  const key = `${term.id} ${direction}`;
  if (known.has(key)) return known.get(key);
  const of = (part: Term, way = direction): Term | undefined => bound(run, part, way, depends, known);
  const compute = (): Term | undefined => {
    if (term.kind === "application") return term.symbol.positive && direction < 0 ? t.zero : undefined;
    if (isOperation(term, "ite")) {
      const [condition, then, otherwise] = [term.args[0], of(term.args[1]), of(term.args[2])];
      if (!then || !otherwise) return undefined;
      if (!depends(condition)) return t.ite(condition, then, otherwise);
      const extreme = direction < 0 ? t.min(then, otherwise) : t.max(then, otherwise);
      return t.ite(fixedPart(run, condition, depends), extreme, otherwise);
    }
    const { constant, atoms } = t.linear(term);
    if (atoms.has(term) || term.sort !== Real) return undefined;
    const parts = [...atoms].map(([atom, factor]) => {
      const part = of(atom, direction * factor.sign);
      return part && t.mul(t.real(factor), part);
    });
    return parts.every((each) => each !== undefined) ? t.sum([t.real(constant), ...parts]) : undefined;
  };
  known.set(key, compute());
  return known.get(key);
}

/** A consequence of the condition that does not depend on the package. */
function fixedPart({ t }: Run, condition: Term, depends: (term: Term) => boolean): Term {
  return isOperation(condition, "and") ? t.all(condition.args.filter((each) => !depends(each))) : t.true;
}
