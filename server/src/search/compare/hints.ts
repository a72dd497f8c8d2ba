// The input that the solver has in mind where a check of the product fails. It is only a hint for the interpreter.
import { show, type Value } from "../../concrete/values";
import { Model } from "../../explain/model";
import type { FinishedRun } from "../../engine";
import { subterms, type Term } from "../../logic/term";
import { keyOf } from "./tables";

export interface Hint {
  readonly args: readonly (Value | undefined)[];
  /** By `keyOf` a domain's function or a field. The receiver of a field may also be given as such a key. */
  readonly values: ReadonlyMap<string, Value>;
}

const MOST_HINTS = 3;
const MOST_TERMS = 400;

/** A model's name for a domain's value says nothing of how it is built. */
function isPlain(value: Value): boolean {
  return value.kind === "map"
    ? value.entries.flat().every(isPlain)
    : "elements" in value
      ? value.elements.every(isPlain)
      : value.kind !== "abstract";
}

export function hintsFrom(run: FinishedRun): Hint[] {
  const { steps } = run.trace;
  const store = steps.at(0)?.state.store;
  const args = run.member.parameters.flatMap(({ name }) => store?.get(name) ?? []);
  const reads = steps
    .flatMap(({ uses }) => uses)
    .flatMap(({ kind, share, value }) =>
      value && !share.range && share.family.kind === "field"
        ? [{ kind, field: share.family.name, receiver: share.args[0], value }]
        : [],
    )
    .filter(({ receiver, value }) => receiver.free.length + value.free.length === 0)
    .slice(0, MOST_TERMS);
  const nameOf = (term: Term) =>
    term.kind === "application" ? run.vocabulary.domainFunctions.get(term.symbol)?.name : undefined;
  const failed = steps.flatMap(({ checks }) => checks).filter(({ answer, blame }) => answer === "failed" && !blame.intercept);
  try {
    return failed.slice(0, MOST_HINTS).flatMap(({ path, goal }) => {
      const facts = [goal, ...path.since(run.knowledge.root).map(({ fact }) => fact), ...reads.map(({ receiver }) => receiver)];
      const applied = subterms(facts)
        .filter((each) => each.free.length === 0 && nameOf(each) !== undefined)
        .slice(0, MOST_TERMS);
      const roots = [
        ...args,
        ...reads.flatMap(({ receiver, value }) => [receiver, value]),
        ...applied.flatMap((each) => [each, ...each.args]),
      ];
      const model = Model.find(run, path, goal, [...new Set(roots)]);
      if (!model) return [];
      const given = args.map((each) => model.value(each));
      const keyFor = (term: Term) =>
        keyOf(
          nameOf(term) ?? "",
          term.args.map((each) => model.value(each)),
        );
      const values = new Map(applied.map((each) => [keyFor(each), model.value(each)]));
      // The first that is seen of a location is what it held at the start.
      for (const { field, receiver, value } of reads.filter(({ kind }) => kind !== "write").toReversed()) {
        values.set(`${show(model.value(receiver))}.${field}`, model.value(value));
        if (applied.includes(receiver)) values.set(`${keyFor(receiver)}.${field}`, model.value(value));
      }
      const plain = [...values].filter(([, value]) => isPlain(value));
      return [{ args: given.map((each) => (isPlain(each) ? each : undefined)), values: new Map(plain) }];
    });
  } finally {
    run.session.close();
  }
}
