// Parallel blocks, by the parallel rule of concurrent separation logic. One arbitrary thread is verified apart; the block takes all
// preconditions together, and gives all postconditions.
import { encoding, spelled } from "../../core/origin";
import type { Span } from "../../core/span";
import { conjuncts, mayReadHeap } from "../assertions";
import {
  amount,
  and,
  assign,
  because,
  between,
  binary,
  command,
  conditional,
  declare,
  equal,
  HIDDEN,
  implies,
  integer,
  old,
  unchecked,
  use,
  wording,
} from "../build";
import { unsupported } from "../problems";
import { expect, mapBlocks, ownExpressions, rebuild, substitute } from "../traversal";
import type { Block, Decreases, Expr, Iterations, Iterator, Region, Routine, Statement, Threads } from "../tree";
import { RATIONAL } from "../types";
import type { Work } from "../work";
import { lowerAtomic, lowerBarrier, lowerInvariant, type Surroundings } from "./barriers";
import { proofOf } from "./frames";
import { overAll } from "./teams";
import { checkBarriers } from "./uniformity";

type Role = "thread" | "iteration";

interface Plan {
  /** Evaluates the bounds, once and before any thread starts. */
  readonly setup: Block;
  readonly proofs: Block;
  readonly requires: readonly Expr[];
  readonly ensures: readonly Expr[];
}

export function lowerParallel(routine: Routine, work: Work): Routine {
  return { ...routine, body: routine.body && lowerBlock({ work, invariants: new Map() }, routine.body) };
}

function lowerBlock(around: Surroundings, block: Block): Block {
  return block.flatMap((node): Statement | Block => {
    switch (node.kind) {
      case "par":
        return lowerRegion(around, node.region, node.shared);
      case "iterations":
        return lowerIterations(around, node);
      case "barrier":
        return lowerBarrier(around, { ...node, body: lowerBlock(around, node.body) });
      case "atomic":
        return lowerAtomic(around, { ...node, body: lowerBlock(around, node.body) });
      case "invariant": {
        const invariants = new Map(around.invariants).set(node.name, node.assertion);
        return lowerInvariant({ ...node, body: lowerBlock({ ...around, invariants }, node.body) });
      }
      default:
        return mapBlocks(node, (inner) => lowerBlock(around, inner));
    }
  });
}

function lowerRegion(around: Surroundings, region: Region, shared: readonly Expr[]): Block {
  if (region.kind === "sequential") return region.parts.flatMap((part) => lowerRegion(around, part, shared));
  const plan = planOf(around, region, shared);
  return [...plan.setup, ...run(plan, shared, around.work.keyword(region.span), "thread")];
}

/** `meanwhile` is checked with what the threads leave behind. */
function run({ proofs, requires, ensures }: Plan, shared: readonly Expr[], span: Span, role: Role, meanwhile: Block = []): Block {
  const start = wording(`start the ${role}s`, "par.precondition", `The preconditions of all ${role}s together are not met`);
  const end = wording(
    `end the ${role}s`,
    "par.postcondition",
    `The postconditions of all ${role}s together are not well defined`,
  );
  return [
    ...proofs,
    ...command("exhale", and(span, requires), start),
    // What all threads read is lent from what the block is left with, which it does not use meanwhile.
    ...command("assert", and(span, shared), { ...start, origin: HIDDEN }),
    ...meanwhile,
    ...command("inhale", and(span, ensures), end),
  ];
}

function planOf(around: Surroundings, region: Region, shared: readonly Expr[]): Plan {
  if (region.kind === "threads") return planThreads(around, region, shared, "thread");
  const plans = region.parts.map((part) => planOf(around, part, shared));
  const all = <Key extends keyof Plan>(key: Key) => plans.flatMap((plan): Plan[Key][number][] => [...plan[key]]);
  if (region.kind === "parallel" || plans.length === 0)
    return { setup: all("setup"), proofs: all("proofs"), requires: all("requires"), ensures: all("ensures") };
  // Among other threads, a sequence has only what its first part asks for.
  const span = around.work.keyword(region.span);
  const [{ requires }, { ensures }] = [plans[0], plans[plans.length - 1]];
  const late = plans
    .slice(1)
    .flatMap(({ setup }) => setup.flatMap(ownExpressions))
    .find(mayReadHeap);
  if (late) around.work.report(unsupported(late.span, "A bound that reads the heap in a later part of a nested `sequential`"));
  const steps = plans.flatMap((plan) => run(plan, shared, span, "thread"));
  const body = proofOf(span, "thread", [...shared, ...requires], steps, [...shared, ...ensures]);
  return { setup: all("setup"), proofs: [{ kind: "isolated", body, span, origin: encoding("sequential") }], requires, ensures };
}

function planThreads(
  around: Surroundings,
  node: Threads,
  shared: readonly Expr[],
  role: Role,
): Plan & Pick<Threads, "iterators"> {
  const { work } = around;
  const { requires, ensures } = node.contract;
  const setup: Statement[] = [];
  // Even where nothing is quantified over it, a bound must be well defined.
  const fixed = (bound: Expr): Expr => {
    if (bound.kind === "integer" || bound.kind === "variable") return bound;
    const { statement, variable } = work.remember(bound);
    setup.push(statement);
    return mayReadHeap(bound) ? variable : unchecked(bound);
  };
  const iterators = node.iterators.map(({ variable, from, to }) => ({ variable, from: fixed(from), to: fixed(to) }));
  const team = { iterators, barriers: new Map<Statement, ReadonlySet<string>>() };
  const body = lowerBlock({ ...around, team }, node.body);
  checkBarriers(work, team, body);

  const chosen = iterators.flatMap(({ variable, from, to }) => [
    declare(variable),
    ...command("inhale", between(from, use(variable), to)),
  ]);
  const { label, known } = startingValues(work, [...shared, ...requires], node.span);
  const proof = [...chosen, ...proofOf(work.keyword(node.span), role, known, body, [...shared, ...ensures])];
  const isBare = role === "thread" && requires.length + ensures.length === 0;
  return {
    setup,
    iterators,
    proofs: [
      ...label,
      { kind: "isolated", body: proof, span: node.span, origin: encoding(`one ${role}`), ...(isBare && { lacksContract: role }) },
    ],
    requires: overAll(work, iterators, requires),
    ensures: overAll(work, iterators, ensures),
  };
}

/** A thread holds its precondition from the start of the block, so nobody has changed a field in it: that still has its value of then. */
function startingValues(work: Work, requires: readonly Expr[], whole: Span): { label: Block; known: readonly Expr[] } {
  const isPlain = (leaf: Expr) =>
    leaf.kind === "permission" && leaf.location.kind === "field" && leaf.location.receiver?.kind === "variable";
  if (!requires.flatMap(conjuncts).some(isPlain)) return { label: [], known: requires };
  // No hover is to take these reads for the user's.
  const span = { ...whole, start: whole.end };
  const name = { text: work.names.invent("start"), span };
  const then = (expr: Expr): Expr => ({ ...old(expr, name.text), origin: encoding("start") });
  const known = requires.flatMap(conjuncts).flatMap((leaf) => {
    if (leaf.kind !== "permission" || !isPlain(leaf)) return leaf;
    const location = expect(
      rebuild(leaf.location, (each) => ({ ...each, span })),
      "field",
    );
    const held = binary("lt", amount("none", span), { kind: "perm", location, type: RATIONAL, span, origin: HIDDEN });
    return [leaf, implies(and(span, [held, then(held)]), equal(location, then(location)))];
  });
  return { label: [{ kind: "label", name, invariants: [], span, origin: HIDDEN }], known };
}

/** The iterations are independent, so they may as well be threads: running in order is one of the schedules. */
function lowerIterations(around: Surroundings, { threads, shared, counter, decreases, span }: Iterations): Block {
  const { work } = around;
  const plan = planThreads(around, threads, shared, "iteration");
  const [[iterator], [{ to: bound }]] = [plan.iterators, threads.iterators];
  // The loop reads its bound before each iteration. It stays the same if it can be read with what the iterations leave.
  const same = because(equal(bound, iterator.to), `the iterations might change ${work.quote(bound.span)}.`);
  const stable = mayReadHeap(bound)
    ? command("assert", same, wording(undefined, "loop.failed", "The bound of the loop might not be constant"))
    : [];
  const end = conditional(binary("lt", iterator.from, iterator.to), iterator.to, iterator.from);
  const hasMeasure = decreases.some(({ kind }) => kind === "measure");
  const proofs = plan.proofs.map((each): Statement =>
    hasMeasure && each.kind === "isolated" ? { ...each, mustEnd: true } : each,
  );
  return [
    ...plan.setup,
    ...decreases.flatMap((each) => measuring(work, each, iterator, work.keyword(span))),
    ...run({ ...plan, proofs }, shared, work.keyword(span), "iteration", stable),
    ...(counter ? [assign(counter, end)] : []),
  ];
}

/** Such a loop ends by its form, but a measure that is stated must be one. */
function measuring(work: Work, { measure, span }: Decreases, { variable, from, to }: Iterator, loop: Span): Block {
  if (measure.length === 0) return [];
  if (measure.length > 1 || measure[0].type.kind !== "int" || mayReadHeap(measure[0])) {
    work.report(unsupported(span, "This measure beside an iteration contract", "Such a loop needs none."));
    return [];
  }
  const counter = work.names.temporary(spelled(variable), variable.type, variable.span);
  const [now, next] = [use(counter), binary("add", use(counter), integer(1, span))].map((each) =>
    substitute(measure[0], new Map([[variable.name, each]])),
  );
  const falls = and(loop, [binary("lt", next, now), binary("ge", now, integer(0, span))]);
  const claim = because(
    implies(between(from, use(counter), to), falls),
    "the measure might not decrease, or might not be bounded.",
    "tuple.false",
  );
  return [declare(counter), ...command("assert", claim, wording("decreases", "termination.failed", "This might not terminate"))];
}
