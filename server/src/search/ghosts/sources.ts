// Where a missing permission can be had: inside a held predicate instance, or from a held wand.
import type { Expr, Wand } from "../../core/expressions";
import { replaceVariables } from "../../core/rewriting";
import { allExpressions, assertionParts, isPure } from "../../core/traversal";
import { type Chunk, type Family, type FinishedRun, type Heap, type Share, tableOf } from "../../engine";
import type { Path } from "../../logic/path";
import { sameTerms, subterms, type Term } from "../../logic/term";
import { newSpan } from "../blocks";
import type { ScopedReifier } from "./reifier";

export interface Source {
  readonly family: Family;
  readonly chunk: Chunk;
  /** Zero if it is known to have the permission. */
  readonly doubt: number;
}

const DEEPEST = 4;
const MOST_GUESSES = 2;
/** In the solver's resource units. It is small, since a wrong "no" costs only a candidate. */
const BUDGET = 30_000;

type Test = (path: Path, formula: Term) => boolean;

/** True only if the formula holds on the path. */
export function follows(run: FinishedRun, path: Path, formula: Term): boolean {
  return run.knowledge.holds(path, formula) || run.session.prove(path, formula, BUDGET) === "proved";
}

function resources(assertion: Expr): Expr[] {
  if (isPure(assertion)) return [];
  return assertion.kind === "acc" || assertion.kind === "wand" ? [assertion] : assertionParts(assertion).flatMap(resources);
}

/** After how many unfolds and applies an assertion can yield something of the family; infinite if never. */
export function distance(run: FinishedRun, assertion: Expr | undefined, family: Family): number {
  const seen = new Set<Expr>();
  let level = assertion ? [assertion] : [];
  for (let steps = 0; level.length > 0; steps++) {
    const found = level.filter((each) => !seen.has(each) && seen.add(each)).flatMap(resources);
    if (
      found.some(
        (each) =>
          (each.kind === "acc" || each.kind === "wand") &&
          run.vocabulary.family(each.kind === "acc" ? each.location : each) === family,
      )
    )
      return steps;
    level = found.flatMap((each) => {
      if (each.kind === "wand") return [each.right];
      return each.kind === "acc" && each.location.kind === "predicate"
        ? (run.declarations.predicate(each.location.predicate).body ?? [])
        : [];
    });
  }
  return Infinity;
}

export function chunksOf(heap: Heap, kind: Family["kind"]): { readonly family: Family; readonly chunk: Chunk }[] {
  return [...heap].flatMap(([family, table]) => {
    if (family.kind !== kind) return [];
    const singles =
      table.kind === "chunks"
        ? table.chunks
        : table.parts
            .filter(({ range, intact }) => !range && intact)
            .map((part) => ({ ...part, value: family.stores.get(table.store, part.args) }));
    return singles.map((chunk) => ({ family, chunk }));
  });
}

/** The held instances that have, or may have, the location somewhere inside them. */
export function containers(run: FinishedRun, heap: Heap, path: Path, wanted: Share, thorough = true): Source[] {
  const mayHave = ({ family }: { readonly family: Family }): boolean =>
    distance(run, run.declarations.predicate(family.name).body, wanted.family) < Infinity;
  const has = (outside: Path, { family, chunk }: Omit<Source, "doubt">, depth: number, isSame: Test): boolean => {
    const { value: inside, path: opened } = run.open(outside, family, chunk);
    const table = tableOf(inside, wanted.family);
    if (table.kind === "total" || (wanted.range && table.chunks.length > 0)) return true;
    if (table.chunks.some(({ args }) => isSame(opened, run.theories.allEqual(args, wanted.args)))) return true;
    return depth > 1 && chunksOf(inside, "predicate").some((each) => mayHave(each) && has(opened, each, depth - 1, isSame));
  };
  const held = chunksOf(heap, "predicate").filter(mayHave);
  const attempts: [number, Test][] = [
    [DEEPEST, (where, formula) => run.knowledge.holds(where, formula)],
    [2, (where, formula) => follows(run, where, formula)],
  ];
  for (const [depth, isSame] of attempts) {
    const sure = held.filter((each) => has(path, each, depth, isSame));
    if (sure.length > 0 || !thorough) return sure.map((each) => ({ ...each, doubt: 0 }));
  }
  const near = (chunk: Chunk): boolean => subterms(wanted.args).some((each) => chunk.args.includes(each) || each === chunk.value);
  return [...held.filter(({ chunk }) => near(chunk)), ...held.filter(({ chunk }) => !near(chunk))]
    .slice(0, MOST_GUESSES)
    .map((each) => ({ ...each, doubt: 2.5 }));
}

/** Instances under a quantified permission: those whose body, at some arguments, names the location directly. */
export function quantifiedContainers(run: FinishedRun, heap: Heap, wanted: Share): Source[] {
  return [...heap].flatMap(([family, table]) => {
    if (family.kind !== "predicate" || table.kind !== "total" || wanted.range) return [];
    const { parameters, body } = run.declarations.predicate(family.name);
    return (body ? resources(body) : []).flatMap((leaf) => {
      if (leaf.kind !== "acc" || run.vocabulary.family(leaf.location) !== wanted.family) return [];
      const written = leaf.location.kind === "field" ? [leaf.location.receiver] : leaf.location.args;
      return table.parts.flatMap((part) => {
        const args = parameters.map(
          ({ name }, index) =>
            wanted.args[written.findIndex((each) => each.kind === "variable" && each.name === name)] ?? part.args[index],
        );
        if (!part.range || args.some(({ free }) => free.length > 0)) return [];
        return [
          {
            family,
            chunk: {
              args,
              amount: part.amount.kind === "number" && part.amount.value.sign > 0 ? part.amount : run.t.one,
              value: family.stores.get(table.store, args),
            },
            doubt: 0.5,
          },
        ];
      });
    });
  });
}

/** A held wand as it was written where it was gained, with the variables that now have the values of then. */
export function wandAsHeld(scope: ScopedReifier, { family, chunk }: Omit<Source, "doubt">): Wand | undefined {
  const { run, state } = scope;
  for (const step of run.trace.steps.toReversed()) {
    const use = step.uses.find(
      ({ kind, share }) => kind === "give" && share.family === family && sameTerms(share.args, chunk.args),
    );
    if (!use) continue;
    const passed = step.action.kind === "conjunct" ? step.action.arguments : undefined;
    const written = passed ? replaceVariables(use.resource, passed) : use.resource;
    const renamed = new Map<string, Expr>();
    for (const variable of allExpressions([written]).filter((each) => each.kind === "variable")) {
      const then = step.state.store.get(variable.name);
      const now = then && then !== state.store.get(variable.name) ? scope.say(then) : undefined;
      if (now) renamed.set(variable.name, now);
    }
    const wand = renamed.size > 0 || passed ? { ...replaceVariables(written, renamed), span: newSpan() } : written;
    if (wand.kind === "wand" && scope.admits(wand)) return wand;
  }
  return undefined;
}
