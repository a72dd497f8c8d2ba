// Says of a permission that is lacking what was held, and where the rest may be.
import type { Expr } from "../core/expressions";
import { isNameable } from "../core/origin";
import { allExpressions } from "../core/traversal";
import { BOOL, REF } from "../core/types";
import { type Adviser, type Lack, type RunFacts, type Share, tableOf } from "../engine";
import type { Term } from "../logic/term";
import { evidentAmount, lastMoves } from "./provenance";
import { variablesOf } from "./variables";
import { findVacuity } from "./vacuity";

/** A location at the time of a check. */
type Scene = Lack & Pick<Share, "family" | "args"> & { readonly run: RunFacts };

export const adviser: Adviser = {
  holding(run, lack) {
    const scene = { ...lack, ...lack.share, run };
    return lack.share.range ? "and that might not be held." : holding(scene) + (takenBefore(scene) ?? hint(scene));
  },
  warnings: findVacuity,
  whereabouts: (run, { after, path, share }) =>
    lastMoves(run, after, path, share, "lost").map(({ text, step }) => ({
      span: step.span,
      message: `The permission was ${text.replaceAll("`", "")} here.`,
    })),
};

function isLocation({ run, path, args }: Scene, other: readonly Term[]): boolean {
  return run.knowledge.holds(path, run.theories.allEqual(other, args));
}

function holding(scene: Scene): string {
  const { run, path, heap, family } = scene;
  const table = tableOf(heap, family);
  if (table.kind === "total") return "and that might not be held.";
  if (table.chunks.length === 0) return "and none is held.";
  const amount = table.chunks.find(({ args }) => isLocation(scene, args))?.amount;
  const simple = amount && run.knowledge.simplify(path, amount);
  if (!simple) return "and none is known to be held.";
  if (simple.kind === "number") return `and ${simple === run.t.zero ? "none" : simple.value.toString()} is held.`;
  return simple.kind === "operation" && simple.operator === "ite"
    ? "and that is not held on every path."
    : "and less might be held.";
}

/** The assertion may ask for the location twice, under two names. */
function takenBefore(scene: Scene): string | undefined {
  const { run, path, env, heap } = scene;
  const taken = run.t.sub(evidentAmount(run, env.heap, path, scene), evidentAmount(run, heap, path, scene));
  if (taken.kind !== "number" || taken.value.sign <= 0) return undefined;
  return ` An earlier conjunct has taken ${taken === run.t.one ? "all" : taken.value.toString()} of it.`;
}

/** Names a held predicate whose body has this family, about the same object; or suggests a fold. */
function hint(scene: Scene): string {
  const { run, resource, heap, args } = scene;
  const inside = (body: Expr): boolean =>
    allExpressions([body]).some((each) => each.kind === "acc" && run.vocabulary.family(each.location) === scene.family);
  for (const [family, table] of heap) {
    const body =
      family.kind === "predicate" && table.kind === "chunks" ? run.declarations.predicate(family.name).body : undefined;
    if (!body || table.kind !== "chunks" || family === scene.family || !inside(body)) continue;
    const names = table.chunks
      .find((chunk) => chunk.args.some((each) => args.includes(each)))
      ?.args.map((each) => nameOf(scene, each));
    if (!names?.every((each) => each !== undefined)) continue;
    const instance = run.options.printer.expression({
      kind: "predicate",
      type: BOOL,
      span: resource.span,
      predicate: family.name,
      args: names,
    });
    return ` It may be inside ${instance}: unfold that first.`;
  }
  const table = tableOf(heap, scene.family);
  const absent = table.kind === "total" || !table.chunks.some((chunk) => isLocation(scene, chunk.args));
  return absent && resource.kind === "predicate" && run.declarations.predicate(resource.predicate).body
    ? " If its contents are held, fold it first."
    : "";
}

/** An expression of the member that has this value. */
function nameOf(scene: Scene, value: Term, depth = 3): Expr | undefined {
  const node = { type: REF, span: scene.resource.span };
  if (value === scene.run.t.null) return { ...node, kind: "null" };
  if (value.kind === "number" && value.value.denominator === 1n)
    return { ...node, kind: "integer", value: value.value.numerator };
  const variable = variablesOf(scene.run).find((each) => isNameable(each) && scene.env.scope.get(each.name) === value);
  if (variable) return { ...node, kind: "variable", name: variable.name };
  for (const [family, table] of depth > 0 ? scene.heap : []) {
    const holder =
      family.kind === "field" && table.kind === "chunks" ? table.chunks.find((chunk) => chunk.value === value) : undefined;
    const receiver = holder && nameOf(scene, holder.args[0], depth - 1);
    if (receiver) return { ...node, kind: "field", receiver, field: family.name };
  }
  return undefined;
}
