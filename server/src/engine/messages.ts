// Says what permission was needed, what was held, and where the rest may be.
import { displayName } from "../core/expressions";
import type { Expr, Resource } from "../core/expressions";
import { allExpressions } from "../core/traversal";
import { BOOL, REF } from "../core/types";
import type { Term } from "../logic/term";
import type { Claim } from "./assertions/claims";
import type { Reason, Show } from "./blame";
import { tableOf } from "./heap/table";
import type { Family, Heap } from "./heap/table";
import type { Path } from "../logic/path";
import type { Run } from "./run";
import type { Env } from "./state";

/** A location at the time of a check. Messages are made from it later, and only if the check fails. */
interface Scene {
  readonly run: Run;
  readonly path: Path;
  readonly resource: Resource;
  readonly family: Family;
  readonly args: readonly Term[];
  readonly heap: Heap;
  readonly env: Env;
}

export function unreadable(run: Run, resource: Resource, args: readonly Term[], env: Env): Reason {
  const scene = { run, path: run.path, resource, family: run.vocabulary.family(resource), args, heap: env.heap, env };
  const text = (show: Show): string =>
    `reading ${show(resource)} needs some of ${show(access(resource))}, ${holding(scene)}${hint(scene)}`;
  return { code: "insufficient.permission", span: resource.span, text };
}

export function lacking(run: Run, resource: Resource, { share, wild }: Claim, reading: boolean, env: Env, heap: Heap): Reason {
  const scene = { run, path: run.path, resource, family: share.family, args: share.args, heap, env };
  if (resource.kind === "wand")
    return { code: "wand.not.found", span: resource.span, text: (show) => `the wand ${show(resource)} might not be held.` };
  const text = (show: Show): string => {
    const some = reading || wild !== run.t.false;
    const amount = some
      ? "some"
      : share.amount === run.t.one
        ? "all"
        : share.amount.kind === "number"
          ? share.amount.value.toString()
          : "the stated amount";
    const need = `this needs ${amount} of ${show(access(resource))}`;
    return share.range ? `${need} throughout its range, and that might not be held.` : `${need}, ${holding(scene)}${hint(scene)}`;
  };
  return { code: "insufficient.permission", span: resource.span, text };
}

function access(resource: Resource): Expr {
  return resource.kind === "field" ? { kind: "acc", type: BOOL, span: resource.span, location: resource } : resource;
}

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
  return resource.kind === "predicate" && run.declarations.predicate(resource.predicate).body
    ? " If its contents are held, fold it first."
    : "";
}

/** An expression of the member that has this value. */
function nameOf(scene: Scene, value: Term, depth = 3): Expr | undefined {
  const node = { type: REF, span: scene.resource.span };
  if (value === scene.run.t.null) return { ...node, kind: "null" };
  if (value.kind === "number" && value.value.denominator === 1n)
    return { ...node, kind: "integer", value: value.value.numerator };
  const variable = scene.env.scope.entries().find(([name, each]) => each === value && displayName(name) === name);
  if (variable) return { ...node, kind: "variable", name: variable[0] };
  for (const [family, table] of depth > 0 ? scene.heap : []) {
    const holder =
      family.kind === "field" && table.kind === "chunks" ? table.chunks.find((chunk) => chunk.value === value) : undefined;
    const receiver = holder && nameOf(scene, holder.args[0], depth - 1);
    if (receiver) return { ...node, kind: "field", receiver, field: family.name };
  }
  return undefined;
}
