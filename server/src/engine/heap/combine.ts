// Two heaps made one: side by side (a loop's heap and its frame), or as the two cases of a condition.
import type { Path } from "../../logic/path";
import { sameTerms, type Term } from "../../logic/term";
import type { Run } from "../run";
import { give } from "./heap";
import { rangeVariables, sameLocations } from "./ranges";
import { isEmpty, tableOf, withTable } from "./table";
import type { Chunk, Chunks, Family, Heap, Part, Table, Total } from "./table";
import { amountInTotal, asTotal, isAdditive } from "./totals";

/** The separating conjunction of two heaps. */
export function together(run: Run, base: Heap, added: Heap): Heap {
  let heap = base;
  for (const [family, table] of added) {
    if (isEmpty(tableOf(heap, family))) heap = withTable(heap, family, table);
    else if (table.kind === "total") heap = giveTotal(run, heap, family, table);
    else
      for (const { args, amount, value } of table.chunks)
        heap = give(run, heap, { family, args, amount }, { value }, "exact").heap;
  }
  return heap;
}

function giveTotal(run: Run, heap: Heap, family: Family, { parts, store }: Total): Heap {
  const shares = isAdditive(run, parts) ? parts : [wholeFamily(run, family, (location) => amountInTotal(run, parts, location))];
  return shares.reduce((rest, share) => give(run, rest, share, { store }, "exact").heap, heap);
}

/** One part that gives any amount to any location. */
export function wholeFamily(run: Run, family: Family, amountAt: (location: readonly Term[]) => Term): Part {
  const variables = rangeVariables(run, family.keys);
  const amount = amountAt(variables);
  const range = { variables, condition: run.t.true, triggers: run.triggers.infer(variables, [amount]), facts: run.t.true };
  return { family, args: variables, amount, range, intact: true };
}

/** Makes the values of two cases one, and remembers which values it has paired. */
export class Choice {
  private readonly paired = new Set<string>();

  constructor(
    readonly run: Run,
    readonly condition: Term,
    /** What is known in each of the two cases. */
    readonly paths: readonly [Path, Path],
  ) {}

  /** The chunks of a case, less those that are gone there and only stand for another case. */
  present(chunks: readonly Chunk[], side: 0 | 1): Chunk[] {
    const { knowledge, t } = this.run;
    return chunks.filter(
      (chunk) => chunk.amount.kind === "number" || knowledge.simplify(this.paths[side], chunk.amount) !== t.zero,
    );
  }

  readonly value = (then: Term, otherwise: Term): Term => {
    if (then !== otherwise) this.paired.add(`${then.id} ${otherwise.id}`);
    return this.run.t.ite(this.condition, then, otherwise);
  };

  /** Whether the program is likely to name both terms by one expression after the join. */
  corresponds(a: Term, b: Term): boolean {
    if (a === b || this.paired.has(`${a.id} ${b.id}`)) return true;
    const alike = a.kind === "application" && b.kind === "application" && a.symbol === b.symbol;
    return alike && a.args.every((each, index) => this.corresponds(each, b.args[index]));
  }
}

export function either(choice: Choice, then: Heap, otherwise: Heap): Heap {
  if (then === otherwise) return then;
  const families = [...new Set([...then.keys(), ...otherwise.keys()])];
  const heap = new Map<Family, Table>();
  // Fields go first, since their values are often the arguments of predicates.
  for (const family of [...families.filter(({ kind }) => kind === "field"), ...families.filter(({ kind }) => kind !== "field")]) {
    const [a, b] = [tableOf(then, family), tableOf(otherwise, family)];
    const table =
      a === b ? a : a.kind === "chunks" && b.kind === "chunks" ? eitherChunks(choice, a, b) : eitherTotals(choice, family, a, b);
    if (!isEmpty(table)) heap.set(family, table);
  }
  return heap;
}

/** The heaps around a package only lose amounts, and each chunk must stay the one that it was. */
export function eitherOuter({ run, condition, paths }: Choice, then: readonly Heap[], otherwise: readonly Heap[]): Heap[] {
  return then.map((heap, level) => either(new Choice(run, condition, paths), heap, otherwise[level]));
}

/** Pairs each item with one of the other list, by the first test that finds a partner. Any pairing is sound. */
function pairUp<Item>(
  mine: readonly Item[],
  theirs: readonly Item[],
  tests: readonly ((a: Item, b: Item) => boolean)[],
): [Item?, Item?][] {
  const unpaired = new Set(theirs);
  const partners = mine.map((each): Item | undefined => (unpaired.delete(each) ? each : undefined));
  for (const test of tests) {
    mine.forEach((each, index) => {
      const partner = partners[index] ? undefined : [...unpaired].find((other) => test(each, other));
      if (partner && unpaired.delete(partner)) partners[index] = partner;
    });
  }
  return [
    ...mine.map((each, index): [Item, Item?] => [each, partners[index]]),
    ...[...unpaired].map((each): [undefined, Item] => [undefined, each]),
  ];
}

function eitherAmount({ run: { t }, condition }: Choice, a?: { readonly amount: Term }, b?: { readonly amount: Term }): Term {
  return t.ite(condition, a?.amount ?? t.zero, b?.amount ?? t.zero);
}

function eitherChunks(choice: Choice, then: Chunks, otherwise: Chunks): Chunks {
  const pairs = pairUp<Chunk>(choice.present(then.chunks, 0), choice.present(otherwise.chunks, 1), [
    (a, b) => sameTerms(a.args, b.args) && a.value === b.value,
    (a, b) => sameTerms(a.args, b.args),
    (a, b) => a.args.every((each, index) => choice.corresponds(each, b.args[index])),
  ]);
  const chunks = pairs.flatMap(([a, b]): Chunk[] => {
    const [one, amount] = [a ?? b, eitherAmount(choice, a, b)];
    if (!one || amount === choice.run.t.zero) return [];
    if (a === b) return [one];
    if (!a || !b) return [{ ...one, amount }];
    return [
      { args: a.args.map((each, index) => choice.value(each, b.args[index])), amount, value: choice.value(a.value, b.value) },
    ];
  });
  return { kind: "chunks", chunks };
}

function eitherTotals(choice: Choice, family: Family, then: Table, otherwise: Table): Total {
  const { run } = choice;
  const [a, b] = [asTotal(run, family, then), asTotal(run, family, otherwise)];
  const parts = pairUp<Part>(a.parts, b.parts, [sameLocations]).flatMap(([x, y]): Part[] => {
    const [one, amount] = [x ?? y, eitherAmount(choice, x, y)];
    if (!one || amount === run.t.zero) return [];
    return [x === y ? one : { ...one, amount, intact: (x?.intact ?? true) && (y?.intact ?? true) }];
  });
  const store = isEmpty(a) ? b.store : isEmpty(b) ? a.store : family.stores.either(choice.condition, a.store, b.store);
  return { kind: "total", parts, store, open: a.open && b.open };
}
