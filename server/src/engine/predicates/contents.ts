// Looks into held predicate instances, for what shows or repairs a proof.
import type { Chunk, Family, Heap } from "../heap/table";
import type { Run } from "../run";
import { BLANK } from "../state";
import { produceBody } from "./folding";

/** Adds the resources in the body of a held instance to a heap, and assumes its facts. */
export function peekInside(run: Run, family: Family, { args, value }: Chunk, heap = BLANK.heap): Heap {
  const predicate = run.declarations.predicate(family.name);
  const claim = { share: { family, args, amount: run.t.one }, wild: run.t.false };
  const instance = { predicate, body: predicate.body ? [predicate.body] : [], claim };
  return run.trace.muted("nothing", () => produceBody(run, instance, value, { ...BLANK, heap, reading: true }, undefined, true));
}

/** The heap with its predicate instances unfolded, down to some depth. */
export function openAll(run: Run, heap: Heap, depth: number): Heap {
  const { t } = run;
  let opened: Heap = new Map([...heap].filter(([{ kind }]) => kind !== "predicate"));
  for (const [family, table] of heap) {
    const predicate = family.kind === "predicate" ? run.declarations.predicate(family.name) : undefined;
    if (!predicate?.body || table.kind === "total") continue;
    for (const { args, amount, value } of table.chunks.filter((chunk) => run.knows(t.positive(chunk.amount)))) {
      const instance = { predicate, body: [predicate.body], claim: { share: { family, args, amount }, wild: t.false } };
      opened = produceBody(run, instance, value, { ...BLANK, heap: opened }, { exact: amount, wild: t.false }, true);
    }
  }
  return depth > 1 && [...opened.keys()].some(({ kind }) => kind === "predicate") ? openAll(run, opened, depth - 1) : opened;
}
