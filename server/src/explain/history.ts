// Finds the places where a value is or was kept: in a variable, in a location, or inside a folded predicate.
import { remember } from "../core/maps";
import type { Path } from "../logic/path";
import { rebuild } from "../logic/substitution";
import { isOperation, type Sym, type Term } from "../logic/term";
import type { Family, FinishedRun, Heap, Snapshot } from "../engine";

/** A state on the way. An earlier one with no label is the member's start. */
export interface ProgramPoint {
  readonly state: Snapshot;
  readonly label?: string;
}

export interface Location {
  readonly family: Family;
  readonly args: readonly Term[];
}

/** A location, after the predicate instances that must be unfolded to reach it. */
export type AccessPath = readonly Location[];

export class History {
  readonly now: ProgramPoint;
  private readonly resolved = new Map<Term, Term>();
  private readonly locationsByValue = new Map<Heap, Map<Term, Location[]>>();
  private readonly uses = new Map<Term, Location>();
  private readonly parts: Set<Sym>;

  constructor(
    private readonly run: FinishedRun,
    /** The oldest first. */
    readonly points: readonly ProgramPoint[],
    /** The outcome of each condition that the way has decided. */
    private readonly outcomes: ReadonlyMap<Term, boolean>,
    private readonly path: Path,
  ) {
    this.now = points[points.length - 1];
    this.parts = new Set([...run.vocabulary.predicates.values()].flatMap(({ parts }) => parts));
    for (const { uses } of run.trace.steps)
      for (const { value, share } of uses) if (value && !share.range && !this.uses.has(value)) this.uses.set(value, share);
  }

  /** The term as it is on this way. */
  resolve(term: Term): Term {
    return remember(this.resolved, term, () => {
      const { t } = this.run;
      const outcome = this.outcomes.get(term);
      if (outcome !== undefined) return t.boolean(outcome);
      if (term.kind === "application" && term.symbol.role === "name" && term.args.length === 0)
        return this.resolve(term.symbol.basis?.[0] ?? term);
      if (term.kind === "forall") return t.forall(term.variables, [], this.resolve(term.args[0]));
      const args = term.args.map((each) => this.resolve(each));
      if (isOperation(term, "ite")) args[0] = this.run.knowledge.simplify(this.path, args[0]);
      const rebuilt = rebuild(t, term, args);
      return rebuilt === term || !this.outcomes.has(rebuilt) ? rebuilt : this.resolve(rebuilt);
    });
  }

  /** The same for a decided condition, which is itself left standing. */
  resolveBelow(term: Term): Term {
    if (isOperation(term, "not")) return this.run.t.not(this.resolveBelow(term.args[0]));
    return term.kind === "forall"
      ? term
      : rebuild(
          this.run.t,
          term,
          term.args.map((each) => this.resolve(each)),
        );
  }

  /** The locations that hold a value. */
  direct(value: Term, heap: Heap): readonly Location[] {
    const index = remember(this.locationsByValue, heap, () => {
      const made = new Map<Term, Location[]>();
      for (const [family, table] of heap) {
        if (table.kind === "total") remember(made, this.resolve(table.store), () => []).push({ family, args: [] });
        else
          for (const { args, amount, value } of table.chunks)
            if (this.resolve(amount) !== this.run.t.zero) remember(made, this.resolve(value), () => []).push({ family, args });
      }
      return made;
    });
    return index.get(value) ?? [];
  }

  /** How a value, a snapshot or a store is reached in a heap. */
  accessPath(value: Term, heap: Heap): AccessPath | undefined {
    const direct = this.direct(value, heap).at(0);
    if (direct) return [direct];
    if (isOperation(value, "ite")) return this.accessPath(value.args[1], heap) ?? this.accessPath(value.args[2], heap);
    if (value.kind === "application" && value.symbol.role === "get") {
      const [store, ...args] = value.args;
      const outer = this.accessPath(store, heap);
      const family = outer?.at(-1)?.family;
      if (outer && family) return [...outer.slice(0, -1), { family, args }];
    }
    if (value.kind === "application" && value.symbol.role === "set") return this.asChunks(value, heap);
    const outer = this.container(value, heap);
    const own = this.uses.get(value) ?? this.familyOfStore(value);
    return outer && own && [...outer, own];
  }

  /** The instance whose snapshot has this value as a part. */
  private container(value: Term, heap: Heap): AccessPath | undefined {
    if (value.kind === "application" && this.parts.has(value.symbol)) {
      const outer = this.accessPath(value.args[0], heap);
      if (outer) return outer;
    }
    for (const [family, table] of heap) {
      const chunk =
        family.kind === "predicate" && table.kind === "chunks"
          ? table.chunks.find((each) => this.resolve(each.value).args.includes(value))
          : undefined;
      if (chunk && this.isTuple(this.resolve(chunk.value), family)) return [{ family, args: chunk.args }];
    }
    return undefined;
  }

  private isTuple(snapshot: Term, { name }: Family): boolean {
    return snapshot.kind === "application" && snapshot.symbol === this.run.vocabulary.predicates.get(name)?.tuple;
  }

  /** A store that was made of single chunks is current if its last value is. */
  private asChunks(store: Term, heap: Heap): AccessPath | undefined {
    const family = this.direct(store.args[store.args.length - 1], heap).find(
      (each) => each.family.stores.sort === store.sort,
    )?.family;
    return family && [{ family, args: [] }];
  }

  private familyOfStore({ sort }: Term): Location | undefined {
    const family = [...this.uses.values()].find((each) => each.family.stores.sort === sort)?.family;
    return family && { family, args: [] };
  }
}
