// Copies what a contract says to hold everywhere to the places that need it: its own two ends, and the loops, frames, threads and
// barriers inside.
import { isPure, mapLeaves, readsHeap, resourcesIn, splitLeaves } from "../assertions";
import { amount } from "../build";
import { printExpression } from "../print";
import { allExpressions, allStatements, expressionsIn, mapBlocks, mapThreads, threadsOf } from "../traversal";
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
      const shared = sharedPart(everywhere, threadsOf(node.region));
      return { ...node, shared, region: mapThreads(node.region, (threads) => spreadOverThreads(threads, shared)) };
    }
    case "iterations": {
      const shared = sharedPart(everywhere, [node.threads]);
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
function sharedPart(everywhere: readonly Expr[], teams: readonly Threads[]): readonly Expr[] {
  if (everywhere.every(isPure)) return [];
  return everywhere.flatMap(resourcesIn).every(onlyReads) ? everywhere : lentPart(everywhere.flatMap(splitLeaves), teams);
}

/** A field by its name, and an element by its array. What else reads the heap is empty. */
function keyOf(expr: Expr): string {
  if (expr.kind === "permission") return keyOf(expr.location);
  return expr.kind === "field"
    ? expr.field
    : expr.kind === "element" || expr.kind === "elements"
      ? `${printExpression(expr.array)}[]`
      : "";
}

const keysIn = (exprs: readonly Expr[]): string[] =>
  exprs.filter((each) => readsHeap(each) || each.kind === "elements").map(keyOf);

/**
 * Of any other context, the threads may read what they name and do not ask for themselves, and know the facts about that. Any choice
 * would be sound, since the block must hold what it shares beside all that its threads require.
 */
function lentPart(leaves: readonly Expr[], teams: readonly Threads[]): Expr[] {
  const clauses = teams.flatMap(({ contract }) => [...contract.everywhere, ...contract.requires, ...contract.ensures]);
  const body = teams.flatMap((each) => each.body);
  // These could give a thread the location in another way.
  if (allStatements(body).some(({ kind }) => kind === "atomic" || kind === "synchronise" || kind === "unfold")) return [];
  const asked = new Set(clauses.flatMap(resourcesIn).map(keyOf));
  const offered = new Set(
    leaves
      .flatMap(resourcesIn)
      .map(keyOf)
      .filter((key) => key !== "" && !asked.has(key)),
  );
  const wanted = new Set(keysIn([...allExpressions(clauses), ...expressionsIn(body)]).filter((key) => offered.has(key)));
  const [lent, kept] = [new Set<string>(), new Array<Expr>()];
  for (const leaf of leaves) {
    const own = resourcesIn(leaf).map(keyOf);
    const keys = keysIn(allExpressions([leaf]));
    if (keys.length === 0 || !own.every((key) => wanted.has(key)) || !keys.every((key) => lent.has(key) || own.includes(key)))
      continue;
    for (const key of own) lent.add(key);
    kept.push(
      mapLeaves(leaf, (each) =>
        each.kind === "permission" || each.kind === "elements" ? { ...each, amount: amount("read", each.span) } : each,
      ),
    );
  }
  return kept;
}

function onlyReads(resource: Expr): boolean {
  if (resource.kind === "builtin") return resource.operator === "isMatrix";
  const share =
    resource.kind === "permission" || resource.kind === "elements" || resource.kind === "scaled" ? resource.amount : undefined;
  return share?.kind === "amount" && share.amount === "read";
}
