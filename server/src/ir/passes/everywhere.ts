// Copies what a contract says to hold everywhere to the places that need it: its own two ends, and the loops, frames, threads and
// barriers inside.
import { isPure, resourcesIn } from "../assertions";
import { mapBlocks, mapThreads } from "../traversal";
import type { Block, Contract, Expr, Routine, Statement, Threads } from "../tree";

interface Context {
  readonly everywhere: readonly Expr[];
  /** Of the threads around: what each of them holds throughout, and what they all read. */
  readonly team?: { readonly own: readonly Expr[]; readonly shared: readonly Expr[] };
}

export function lowerEverywhere(routine: Routine): Routine {
  const { kind, contract, body } = routine;
  const whole = framing(contract, contract.everywhere);
  return {
    ...routine,
    contract: kind === "function" ? { ...whole, ensures: contract.ensures } : whole,
    body: body && spread(body, { everywhere: contract.everywhere }),
  };
}

function framing({ requires, ensures }: Contract, context: readonly Expr[]): Contract {
  return { everywhere: [], requires: [...context, ...requires], ensures: [...context, ...ensures] };
}

const spread = (block: Block, context: Context): Block => block.map((each) => spreadOver(each, context));

function spreadOver(node: Statement, context: Context): Statement {
  const { everywhere, team } = context;
  switch (node.kind) {
    case "loop":
      return { ...node, invariants: [...everywhere, ...node.invariants], body: spread(node.body, context) };
    case "label":
      return node.invariants.length > 0 ? { ...node, invariants: [...everywhere, ...node.invariants] } : node;
    case "frame": {
      const all = [...everywhere, ...node.contract.everywhere];
      return { ...node, contract: framing(node.contract, all), body: spread(node.body, { everywhere: all }) };
    }
    case "par": {
      const shared = sharedPart(everywhere);
      return { ...node, shared, region: mapThreads(node.region, (threads) => spreadOverThreads(threads, shared)) };
    }
    case "iterations": {
      const shared = sharedPart(everywhere);
      return { ...node, shared, threads: spreadOverThreads(node.threads, shared) };
    }
    case "barrier": {
      const { own = [], shared = [] } = team ?? {};
      return { ...node, shared, contract: framing(node.contract, own), body: spread(node.body, { everywhere: shared }) };
    }
    default:
      return mapBlocks(node, (block) => spread(block, context));
  }
}

function spreadOverThreads(threads: Threads, shared: readonly Expr[]): Threads {
  const own = threads.contract.everywhere;
  const body = spread(threads.body, { everywhere: [...shared, ...own], team: { own, shared } });
  return { ...threads, contract: framing(threads.contract, own), body };
}

/** The context goes to each thread if it only reads. Its facts about variables are known there anyway. */
function sharedPart(everywhere: readonly Expr[]): readonly Expr[] {
  return !everywhere.every(isPure) && everywhere.flatMap(resourcesIn).every(onlyReads) ? everywhere : [];
}

function onlyReads(resource: Expr): boolean {
  if (resource.kind === "builtin") return resource.operator === "isMatrix";
  const share =
    resource.kind === "permission" || resource.kind === "elements" || resource.kind === "scaled" ? resource.amount : undefined;
  return share?.kind === "amount" && share.amount === "read";
}
