// Tables of single locations. Each operation first looks for one chunk that will do, and else sums over all that may alias.
import { sameTerms, type Term } from "../../logic/term";
import type { Run } from "../run";
import type { Group } from "./groups";
import type { Chunk, Chunks, Demand, Family, Share, Strength } from "./table";

/** A chunk that may be the location in question, and when it is. */
interface Candidate {
  readonly chunk: Chunk;
  readonly same: Term;
}

const TRIED_ALONE = 2;
/** That wildcards add up to at most one can matter only to `perm`, and with more than this many it is hard arithmetic. */
const MOST_BOUNDED_WILDCARDS = 8;

function candidates(run: Run, { chunks }: Chunks, args: readonly Term[]): Candidate[] {
  return chunks
    .map((chunk) => ({ chunk, same: run.simplify(run.theories.allEqual(chunk.args, args)) }))
    .filter(({ same }) => same !== run.t.false);
}

/** A chunk that is evidently the location, and evidently enough. */
function evident(run: Run, { chunks }: Chunks, args: readonly Term[], enough: (chunk: Chunk) => Term): Chunk | undefined {
  return chunks.findLast((chunk) => sameTerms(chunk.args, args) && run.knows(enough(chunk)));
}

/**
 * The retry policy. Returns one chunk that is the location and has enough whenever `needed` holds, having demanded as much
 * if there is no other; or else all candidates.
 */
function choose(
  run: Run,
  table: Chunks,
  args: readonly Term[],
  needed: Term,
  enough: (chunk: Chunk) => Term,
  demand: Demand,
): Chunk | Candidate[] {
  const { t } = run;
  const plain = evident(run, table, args, enough);
  if (plain) {
    demand(t.true);
    return plain;
  }
  const all = candidates(run, table, args);
  const suffices = (some: readonly Candidate[]): Term =>
    t.implies(needed, t.any(some.map(({ chunk, same }) => t.and(same, enough(chunk)))));
  if (all.length === 1) {
    demand(suffices(all));
    return all[0].chunk;
  }
  const known = all.find((each) => run.knows(suffices([each])));
  if (known) {
    demand(t.true);
    return known.chunk;
  }
  const likeness = ({ chunk, same }: Candidate): number =>
    same === t.true ? 1000 : sum(chunk.args.map((each, at) => resemblance(each, args[at])));
  const ranked = all.toReversed().sort((a, b) => likeness(b) - likeness(a));
  const search = (some: readonly Candidate[]): Candidate | undefined => {
    if (some.length === 0 || !run.proves(suffices(some))) return undefined;
    const half = some.length >> 1;
    return half === 0 ? some[0] : (search(some.slice(0, half)) ?? search(some.slice(half)));
  };
  // In a search most such lookups fail, which one question about all candidates shows soonest.
  const alone = run.options.impatient ? 0 : TRIED_ALONE;
  const found = ranked.slice(0, alone).find((each) => search([each])) ?? search(ranked.slice(alone));
  if (!found) {
    run.obligations.doubt();
    return all;
  }
  run.assume(suffices([found]), "checked");
  demand(t.true);
  return found.chunk;
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

function resemblance(a: Term, b: Term, depth = 3): number {
  if (a === b) return 4;
  if (depth === 0 || a.kind !== "application" || b.kind !== "application" || a.symbol !== b.symbol) return 0;
  return 1 + sum(a.args.map((each, at) => resemblance(each, b.args[at], depth - 1))) / Math.max(1, a.args.length) / 2;
}

function total(run: Run, some: readonly Candidate[]): Term {
  return run.t.sum(some.map(({ chunk, same }) => run.t.when(same, run.simplify(chunk.amount))));
}

function holding(run: Run, { chunk, same }: Candidate): Term {
  return run.t.and(same, run.t.positive(chunk.amount));
}

function valueAmong(run: Run, family: Family, some: readonly Candidate[]): Term {
  const last = some.at(-1)?.chunk.value ?? run.fresh(family.name, family.value);
  return some.slice(0, -1).reduceRight((rest, each) => run.t.ite(run.simplify(holding(run, each)), each.chunk.value, rest), last);
}

function replace(run: Run, { chunks }: Chunks, changes: ReadonlyMap<Chunk, Partial<Chunk>>): Chunks {
  const changed = chunks.slice();
  for (const [chunk, change] of changes) {
    const after = { ...chunk, ...change };
    if (after.amount === run.t.zero) changed.splice(changed.indexOf(chunk), 1);
    else changed[changed.indexOf(chunk)] = after;
  }
  return { kind: "chunks", chunks: changed };
}

export function amountIn(run: Run, table: Chunks, args: readonly Term[]): Term {
  return total(run, candidates(run, table, args));
}

/** The table's values as one store. Its name puts them before the solver even if it occurs only in a trigger. */
export function storeOfChunks(run: Run, family: Family, { chunks }: Chunks): Term {
  const { t } = run;
  const { stores } = family;
  const whole = chunks.reduce(
    (store, { args, amount, value }) => t.ite(t.positive(amount), stores.set(store, args, value), store),
    stores.blank,
  );
  return whole.free.length === 0 ? run.names.name(whole) : whole;
}

/** With `search`, the solver may be asked which chunk it is. */
export function readChunk(run: Run, family: Family, table: Chunks, args: readonly Term[], search: boolean, demand: Demand): Term {
  const { t } = run;
  const enough = (chunk: Chunk): Term => t.positive(chunk.amount);
  const chosen = search ? choose(run, table, args, t.true, enough, demand) : evident(run, table, args, enough);
  if (chosen && !Array.isArray(chosen)) return run.simplify(chosen.value);
  const some = chosen ?? candidates(run, table, args);
  demand(t.any(some.map((each) => holding(run, each))));
  return search ? valueAmong(run, family, some) : family.stores.get(storeOfChunks(run, family, table), args);
}

export function writeChunk(run: Run, table: Chunks, args: readonly Term[], value: Term, demand: Demand): Chunks {
  const { t } = run;
  const chosen = choose(run, table, args, t.true, (chunk) => t.le(t.one, run.simplify(chunk.amount)), demand);
  if (!Array.isArray(chosen)) return replace(run, table, new Map([[chosen, { value }]]));
  demand(t.le(t.one, total(run, chosen)));
  return replace(run, table, new Map(chosen.map(({ chunk, same }) => [chunk, { value: t.ite(same, value, chunk.value) }])));
}

export function takeChunk(
  run: Run,
  table: Chunks,
  { family, args, amount }: Share,
  demand: Demand,
): { table: Chunks; value: Term } {
  const { t } = run;
  const held = (chunk: Chunk): Term => run.simplify(chunk.amount);
  const chosen = choose(run, table, args, t.positive(amount), (chunk) => t.le(amount, held(chunk)), demand);
  if (!Array.isArray(chosen)) {
    return {
      table: replace(run, table, new Map([[chosen, { amount: t.sub(held(chosen), amount) }]])),
      value: run.simplify(chosen.value),
    };
  }
  demand(t.le(amount, total(run, chosen)));
  const changes = new Map<Chunk, Partial<Chunk>>();
  let wanted = amount;
  for (const { chunk, same } of chosen) {
    const taken = t.when(same, t.min(held(chunk), wanted));
    changes.set(chunk, { amount: t.sub(held(chunk), taken) });
    wanted = t.sub(wanted, taken);
  }
  return { table: replace(run, table, changes), value: valueAmong(run, family, chosen) };
}

/** Takes a wildcard where `needed` holds: some of what is there, and never all. */
export function takeSomeOfChunk(
  run: Run,
  table: Chunks,
  { family, args }: Share,
  needed: Term,
  demand: Demand,
): { table: Chunks; value: Term } {
  const { t } = run;
  const chosen = choose(run, table, args, needed, (chunk) => t.positive(chunk.amount), demand);
  const lessen = (chunk: Chunk, when: Term): [Chunk, Partial<Chunk>] => {
    const left = run.wildcard();
    run.assume(t.implies(t.and(when, t.positive(chunk.amount)), t.lt(left, chunk.amount)));
    return [chunk, { amount: t.ite(when, left, chunk.amount) }];
  };
  if (!Array.isArray(chosen)) return { table: replace(run, table, new Map([lessen(chosen, needed)])), value: chosen.value };
  demand(t.implies(needed, t.any(chosen.map((each) => holding(run, each)))));
  const changes = new Map(chosen.map((each) => lessen(each.chunk, t.and(needed, holding(run, each)))));
  return { table: replace(run, table, changes), value: valueAmong(run, family, chosen) };
}

/** With no value given, the location has an arbitrary one, unless it is held already. */
export function giveChunk(
  run: Run,
  table: Chunks,
  share: Share,
  given: Term | undefined,
  strength: Strength,
): { table: Chunks; value: Term } {
  const { t } = run;
  const { family, args, amount } = share;
  // Two wands that look alike may have different footprints, so they never share a chunk or a value.
  const { singles, groups } = run.vocabulary.groups.around(family, family.kind === "wand" ? [] : table.chunks, args);
  const all = candidates(run, { ...table, chunks: singles }, args);
  const twin = all.find(({ same }) => same === t.true)?.chunk;
  const twinHeld = twin ? run.simplify(t.positive(twin.amount)) : t.false;
  const value = given ?? (twin && twinHeld === t.true ? twin.value : run.fresh(family.name, family.value));
  if (strength !== "silent") run.assume(t.all(consequences(run, table, all, groups, share, value, strength)));
  if (!twin) return { table: { kind: "chunks", chunks: table.chunks.concat({ args, amount, value }) }, value };
  const merged = { amount: t.add(run.simplify(twin.amount), amount), value: t.ite(twinHeld, twin.value, value) };
  return { table: replace(run, table, new Map([[twin, merged]])), value };
}

/** Held together, chunks of one location agree on its value; and those of a field have a receiver and add up to at most one. */
function consequences(
  run: Run,
  { chunks }: Chunks,
  others: readonly Candidate[],
  groups: readonly Group[],
  { family, args, amount }: Share,
  value: Term,
  strength: Strength,
): Term[] {
  const { t } = run;
  const bounded = family.kind === "field" && strength === "exact";
  const facts = family.kind === "field" ? [t.implies(t.positive(amount), t.ne(args[0], t.null))] : [];
  const compatible: Candidate[] = [];
  for (const other of others) {
    if (bounded && t.le(t.add(other.chunk.amount, amount), t.one) === t.false) facts.push(t.not(other.same));
    else compatible.push(other);
  }
  for (const other of compatible)
    facts.push(t.implies(t.and(holding(run, other), t.positive(amount)), t.eq(other.chunk.value, value)));
  for (const { agrees } of groups) facts.push(t.implies(t.positive(amount), t.apply(agrees, value, ...args)));
  const inGroups = groups.map((group) => t.apply(group.amount, ...args));
  const isWild = (each: Term): boolean => each.kind === "application" && each.symbol.positive === true;
  const isSlack = chunks.length > MOST_BOUNDED_WILDCARDS && isWild(amount) && chunks.every((each) => isWild(each.amount));
  if (bounded && (!isSlack || run.declarations.asksPermissions))
    facts.push(t.le(t.sum([total(run, compatible), ...inGroups, amount]), t.one));
  return facts;
}
