// The reasons of checks that a permission is held.
import type { Expr, Resource } from "../core/expressions";
import { BOOL } from "../core/types";
import type { Term } from "../logic/term";
import type { Claim } from "./assertions/claims";
import type { Lack, Reason, Show } from "./blame";
import type { Heap, Share } from "./heap/table";
import type { Run } from "./run";
import type { Env } from "./state";

export function unreadable(run: Run, resource: Resource, args: readonly Term[], env: Env): Reason {
  const share = { family: run.vocabulary.family(resource), args, amount: run.t.zero };
  const lack = lackOf(run, { resource, share, wild: true, heap: env.heap, env });
  const goal = (show: Show): string => `some of ${show(permission(resource))}`;
  const text = (show: Show): string => `reading ${show(resource)} needs ${goal(show)}, ${holding(run, lack)}`;
  return { code: "insufficient.permission", span: resource.span, text, goal, lack };
}

export function lacking(run: Run, resource: Resource, { share, wild }: Claim, reading: boolean, env: Env, heap: Heap): Reason {
  const wanted: Share = reading ? { ...share, amount: run.t.zero } : share;
  const lack = lackOf(run, { resource, share: wanted, wild: reading || wild !== run.t.false, heap, env });
  const { span } = resource;
  if (resource.kind === "wand") {
    const text = (show: Show): string => `the wand ${show(resource)} might not be held.`;
    return { code: "wand.not.found", span, text, goal: (show) => show(resource), lack };
  }
  const goal = (show: Show): string => {
    const { amount, range } = share;
    const exact = amount === run.t.one ? "all" : amount.kind === "number" ? amount.value.toString() : "the stated amount";
    return `${lack.wild ? "some" : exact} of ${show(permission(resource))}${range ? " throughout its range" : ""}`;
  };
  return { code: "insufficient.permission", span, text: (show) => `this needs ${goal(show)}, ${holding(run, lack)}`, goal, lack };
}

function lackOf(run: Run, wanted: Omit<Lack, "path" | "after" | "whereabouts">): Lack {
  const whereabouts = () => run.options.adviser?.whereabouts(run, lack) ?? [];
  const lack: Lack = { ...wanted, path: run.path, after: run.trace.latest, whereabouts };
  return lack;
}

const holding = (run: Run, lack: Lack): string => run.options.adviser?.holding(run, lack) ?? "and that might not be held.";

const permission = (resource: Resource): Expr =>
  resource.kind === "field" ? { kind: "acc", type: BOOL, span: resource.span, location: resource } : resource;
