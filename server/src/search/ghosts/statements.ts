// The fold, unfold, apply and package statements that might get past a failure.
import { access, WILDCARD } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import type { Method, Statement } from "../../core/program";
import type { Lack } from "../../engine";
import { evidentAmount } from "../../explain/provenance";
import { isOperation, Snap, subterms, type Term } from "../../logic/term";
import { type Candidate, type Draft, withMember } from "../draft";
import { withGhostVariables } from "./variables";
import { chunksOf, containers, distance, follows, quantifiedContainers, type Source, wandAsHeld } from "./sources";
import { type InsertionPoint, insertionPoints } from "./points";
import { insertAt, newSpan } from "../blocks";
import type { Failure } from "../trial";
import { asWritten, guardOf } from "./reifier";

interface Proposal {
  readonly statement: Statement;
  /** What it folds, unfolds, packages or applies. */
  readonly subject: Expr;
  readonly cost: number;
  /** If it can work only under a condition, that one. */
  readonly guard?: Term;
}

const MOST_FOR_FACTS = 3;
const MOST_LOOKED_INTO = 6;

/** With `thorough`, it also asks the solver which instance has a location, and looks further back. */
export function ghostCandidates(failure: Failure, draft: Draft, method: Method, thorough: boolean): Candidate[] {
  const { lack } = failure.check.reason;
  const points = insertionPoints(failure, method, thorough);
  const proposalsAt = (point: InsertionPoint): Proposal[] =>
    lack ? [...supply(failure, lack, point), ...extract(lack, point, thorough)] : reveal(failure, point);
  const near = points.filter(({ kind }) => kind !== "earlier").map((point) => ({ point, proposals: proposalsAt(point) }));
  // Further back only matters where a value has no name any more, or a resource is no longer there.
  const isSure = (proposals: readonly Proposal[]): boolean => proposals.some(({ cost }) => cost < 1.5);
  const far = lack && !near.some(({ proposals }) => isSure(proposals)) ? points.filter(({ kind }) => kind === "earlier") : [];
  for (const point of far) {
    const proposals = proposalsAt(point);
    if (!isSure(proposals)) continue;
    near.push({ point, proposals });
    break;
  }
  const branchFirst = points.some(({ kind }) => kind === "branch") && dependsOnBranch(failure, lack, near.at(0)?.proposals ?? []);
  return near.flatMap(({ point, proposals }, order) => {
    const penalty = point.kind === "earlier" ? 1 : (point.kind === "branch") === branchFirst ? 0.1 * order : 1.5 + 0.1 * order;
    return proposals.flatMap((proposal) =>
      variants(proposal, point).flatMap(({ statement, cost }) => {
        const changed = insertAt(method, point.position, statement);
        const topic = failure.run.options.printer.expression(proposal.subject);
        const plain = { draft: withMember(draft, changed), cost: cost + penalty, added: statement.span, topic };
        const kept = statement.kind === "package" && holdsNamelessWand(point) ? withGhostVariables(failure, changed) : undefined;
        return kept
          ? [
              { ...plain, draft: withMember(draft, kept.method), added: kept.first },
              { ...plain, cost: plain.cost + 1 },
            ]
          : [plain];
      }),
    );
  });
}

/** Whether a wand is held that no `apply` here can name: a variable of it has changed, and nothing else has the old value. */
function holdsNamelessWand({ heaps: [heap], scope }: InsertionPoint): boolean {
  return chunksOf(heap, "wand").some(({ chunk }) => chunk.args.some((each) => each.sort !== Snap && !scope.say(each)));
}

/** The statement alone, and under its guard. */
function variants(
  { statement, cost, guard }: Proposal,
  { scope }: InsertionPoint,
): { readonly statement: Statement; readonly cost: number }[] {
  const condition = guard && scope.context.history.resolve(guard).kind !== "boolean" ? scope.say(guard) : undefined;
  if (!condition) return [{ statement, cost }];
  return [
    { statement, cost },
    { statement: { kind: "if", span: newSpan(), condition, then: [statement], otherwise: [] }, cost: cost + 0.3 },
  ];
}

/** Whether the branches that lead here differ in what is at stake, or have not been joined at all. */
function dependsOnBranch({ run, steps }: Failure, lack: Lack | undefined, proposals: readonly Proposal[]): boolean {
  const { previous } = steps[steps.length - 1];
  if (previous?.action.kind !== "join" && ["postcondition", "preserve"].includes(steps[steps.length - 1].action.kind))
    return true;
  const table = lack?.heap.get(lack.share.family);
  const amounts =
    lack && table?.kind === "chunks" ? table.chunks.map(({ amount }) => run.knowledge.simplify(lack.path, amount)) : [];
  return (
    proposals.some(({ guard, statement }) => statement.kind === "unfold" && guard) ||
    amounts.some((each) => isOperation(each, "ite"))
  );
}

/** Makes what is missing: folds the instance, or packages the wand. */
function supply(failure: Failure, lack: Lack, { scope, kind, heaps, isAdjacent }: InsertionPoint): Proposal[] {
  const { run } = failure;
  const { share, wild } = lack;
  const written = asWritten(failure, lack);
  const guard = guardOf(failure, lack);
  const fits = scope.admits(written) && (kind === "next" || isAdjacent || written.kind === "wand");
  if (share.range) return kind === "next" ? refolds(failure, written, scope) : [];
  if (written.kind === "wand")
    return fits
      ? [{ statement: { kind: "package", span: newSpan(), wand: written, script: [] }, subject: written, cost: 0.6, guard }]
      : [];
  if (written.kind !== "predicate" || !run.declarations.predicate(written.predicate).body) return [];
  const named = scope.location(share);
  const isPlain = (location: Expr | undefined): boolean =>
    location?.kind === "predicate" && location.args.every((each) => each.kind === "variable" || each.kind === "null");
  const location = fits && (isPlain(written) || !isPlain(named)) ? written : named;
  if (location?.kind !== "predicate") return [];
  const held = kind === "next" ? evidentAmount(run, lack.heap, lack.path, share) : run.t.zero;
  const rest = held.kind === "number" ? run.t.sub(share.amount, held) : share.amount;
  const hasParts =
    heaps.some((heap) => chunksOf(heap, "field").some(({ chunk }) => share.args.includes(chunk.args[0]))) ||
    share.args.includes(run.t.null);
  const amounts = wild ? [undefined, ...fractionsHeld(heaps).map((each) => scope.amount(each)), WILDCARD] : [scope.amount(rest)];
  return amounts.map((amount, index) => ({
    statement: { kind: "fold", span: newSpan(), access: access(location, amount) },
    subject: location,
    cost: (hasParts ? 0.4 : 1.4) + index,
    guard,
  }));
}

/** A quantified permission lacks the instances that were unfolded out of it. */
function refolds({ run }: Failure, written: Expr, scope: InsertionPoint["scope"]): Proposal[] {
  return run.trace.steps.toReversed().flatMap(({ action }): Proposal[] => {
    if (action.kind !== "statement" || action.statement.kind !== "unfold") return [];
    const { location, amount } = action.statement.access;
    if (written.kind !== "predicate" || written.predicate !== location.predicate || !scope.admits(location)) return [];
    return [{ statement: { kind: "fold", span: newSpan(), access: access(location, amount) }, subject: location, cost: 0.6 }];
  });
}

function fractionsHeld(heaps: InsertionPoint["heaps"]): Term[] {
  const amounts = heaps.flatMap((heap) => chunksOf(heap, "field")).map(({ chunk }) => chunk.amount);
  return [...new Set(amounts.filter((each) => each.kind === "number" && each.value.denominator > 1n))].slice(0, 2);
}

/** Gets what is missing out of what is held: unfolds an instance, or applies a wand. */
function extract({ share, path }: Lack, point: InsertionPoint, thorough: boolean): Proposal[] {
  const { scope, heaps } = point;
  const { run, history } = scope.context;
  const wanted = { ...share, args: share.args.map((each) => history.resolve(each)) };
  const instances = heaps.flatMap((heap) => [
    ...containers(run, heap, point.kind === "next" ? path : point.path, wanted, thorough),
    ...quantifiedContainers(run, heap, wanted),
  ]);
  const applies = heaps
    .flatMap((heap) => chunksOf(heap, "wand"))
    .flatMap((held): Proposal[] => {
      const wand = wandAsHeld(scope, held);
      const steps = distance(run, wand?.right, share.family);
      if (!wand || steps === Infinity) return [];
      return [
        {
          statement: { kind: "apply", span: newSpan(), wand },
          subject: wand,
          cost: steps === 0 ? 0.3 : 1.5,
          guard: conditionOf(point, held.chunk.amount),
        },
      ];
    });
  return [...instances.flatMap((each) => unfolds(each, point)), ...applies];
}

function conditionOf({ scope: { run, context } }: InsertionPoint, amount: Term): Term | undefined {
  const positive = run.t.positive(context.history.resolve(amount));
  return positive.kind === "boolean" || !isOperation(context.history.resolve(amount), "ite") ? undefined : positive;
}

/** All that is held of the instance. */
export function heldAmount({ context: { history }, run }: InsertionPoint["scope"], amount: Term): Term {
  const held = history.resolve(amount);
  return (isOperation(held, "ite") ? held.args.slice(1).find((each) => each !== run.t.zero) : undefined) ?? held;
}

function unfolds({ family, chunk, doubt }: Source, point: InsertionPoint): Proposal[] {
  const { scope } = point;
  const location = scope.location({ family, args: chunk.args });
  if (location?.kind !== "predicate" || scope.context.history.resolve(chunk.amount) === scope.run.t.zero) return [];
  const held = heldAmount(scope, chunk.amount);
  const amount = held.kind === "number" || held.kind === "application" ? scope.amount(held) : undefined;
  return [
    {
      statement: { kind: "unfold", span: newSpan(), access: access(location, amount) },
      subject: location,
      cost: doubt,
      guard: conditionOf(point, chunk.amount),
    },
  ];
}

/** For a fact that fails: unfolds an instance whose body proves it, or else one that the fact is about. */
function reveal({ run, check, inAddition }: Failure, point: InsertionPoint): Proposal[] {
  const [heap] = point.heaps;
  const held =
    point.kind === "next" ? chunksOf(heap, "predicate").filter(({ family }) => run.declarations.predicate(family.name).body) : [];
  const telling = held
    .slice(-MOST_LOOKED_INTO)
    .filter(({ family, chunk }) => follows(run, run.open(check.path, family, chunk, { heap }).path, check.goal));
  const about = new Set(subterms([check.goal]));
  // An instance may also hold a part of a field whose value the fact is about.
  const owners = chunksOf(heap, "field").flatMap(({ chunk }) => (about.has(chunk.value) ? chunk.args : []));
  const related = held.filter(
    ({ chunk }) =>
      about.has(chunk.value) || chunk.args.some((each) => each !== run.t.null && (about.has(each) || owners.includes(each))),
  );
  const doubt = telling.length > 0 ? 0.5 : inAddition ? 4 : 3;
  return (telling.length > 0 ? telling : related).slice(0, MOST_FOR_FACTS).flatMap((each) => unfolds({ ...each, doubt }, point));
}
