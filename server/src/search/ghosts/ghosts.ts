// The fold, unfold, apply and package statements that might get past a failure.
import type { Expr } from "../../core/expressions";
import type { Method, Statement } from "../../core/program";
import type { Lack } from "../../engine";
import { Snap, isOperation, subterms } from "../../logic/term";
import type { Term } from "../../logic/term";
import { withMember } from "./draft";
import type { Candidate, Draft } from "./draft";
import { withKeepsakes } from "./keepsakes";
import { chunksOf, containers, distance, follows, quantifiedContainers, wandAsHeld } from "./sources";
import type { Source } from "./sources";
import { spotsFor } from "./spots";
import type { Spot } from "./spots";
import { insertAt, newSpan } from "./tree";
import type { Failure } from "./trial";
import { access, asWritten, guardOf, wildcard } from "./wording";

interface Idea {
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
  const spots = spotsFor(failure, method, thorough);
  const ideasAt = (spot: Spot): Idea[] =>
    lack ? [...supply(failure, lack, spot), ...extract(lack, spot, thorough)] : reveal(failure, spot);
  const near = spots.filter(({ kind }) => kind !== "earlier").map((spot) => ({ spot, ideas: ideasAt(spot) }));
  // Further back only matters where a value has no name any more, or a resource is no longer there.
  const isSure = (ideas: readonly Idea[]): boolean => ideas.some(({ cost }) => cost < 1.5);
  const far = lack && !near.some(({ ideas }) => isSure(ideas)) ? spots.filter(({ kind }) => kind === "earlier") : [];
  for (const spot of far) {
    const ideas = ideasAt(spot);
    if (!isSure(ideas)) continue;
    near.push({ spot, ideas });
    break;
  }
  const branchFirst = spots.some(({ kind }) => kind === "branch") && dependsOnBranch(failure, lack, near.at(0)?.ideas ?? []);
  return near.flatMap(({ spot, ideas }, order) => {
    const penalty = spot.kind === "earlier" ? 1 : (spot.kind === "branch") === branchFirst ? 0.1 * order : 1.5 + 0.1 * order;
    return ideas.flatMap((idea) =>
      variants(idea, spot).flatMap(({ statement, cost }) => {
        const changed = insertAt(method, spot.slot, statement);
        const topic = failure.run.options.printer.expression(idea.subject);
        const plain = { draft: withMember(draft, changed), cost: cost + penalty, added: statement.span, topic };
        const kept = statement.kind === "package" && holdsNamelessWand(spot) ? withKeepsakes(failure, changed) : undefined;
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
function holdsNamelessWand({ heaps: [heap], wording }: Spot): boolean {
  return chunksOf(heap, "wand").some(({ chunk }) => chunk.args.some((each) => each.sort !== Snap && !wording.say(each)));
}

/** The statement alone, and under its guard. */
function variants(
  { statement, cost, guard }: Idea,
  { wording }: Spot,
): { readonly statement: Statement; readonly cost: number }[] {
  const condition = guard && wording.context.history.resolve(guard).kind !== "boolean" ? wording.say(guard) : undefined;
  if (!condition) return [{ statement, cost }];
  return [
    { statement, cost },
    { statement: { kind: "if", span: newSpan(), condition, then: [statement], otherwise: [] }, cost: cost + 0.3 },
  ];
}

/** Whether the branches that lead here differ in what is at stake, or have not been joined at all. */
function dependsOnBranch({ run, steps }: Failure, lack: Lack | undefined, ideas: readonly Idea[]): boolean {
  const { previous } = steps[steps.length - 1];
  if (previous?.action.kind !== "join" && ["postcondition", "preserve"].includes(steps[steps.length - 1].action.kind))
    return true;
  const table = lack?.heap.get(lack.share.family);
  const amounts =
    lack && table?.kind === "chunks" ? table.chunks.map(({ amount }) => run.knowledge.simplify(lack.path, amount)) : [];
  return (
    ideas.some(({ guard, statement }) => statement.kind === "unfold" && guard) || amounts.some((each) => isOperation(each, "ite"))
  );
}

/** Makes what is missing: folds the instance, or packages the wand. */
function supply(failure: Failure, lack: Lack, { wording, kind, heaps, isAdjacent }: Spot): Idea[] {
  const { run } = failure;
  const { share, wild } = lack;
  const written = asWritten(failure, lack);
  const guard = guardOf(failure, lack);
  const fits = wording.admits(written) && (kind === "next" || isAdjacent || written.kind === "wand");
  if (share.range) return [];
  if (written.kind === "wand")
    return fits
      ? [{ statement: { kind: "package", span: newSpan(), wand: written, script: [] }, subject: written, cost: 0.6, guard }]
      : [];
  if (written.kind !== "predicate" || !run.declarations.predicate(written.predicate).body) return [];
  const named = wording.location(share);
  const isPlain = (location: Expr | undefined): boolean =>
    location?.kind === "predicate" && location.args.every((each) => each.kind === "variable" || each.kind === "null");
  const location = fits && (isPlain(written) || !isPlain(named)) ? written : named;
  if (location?.kind !== "predicate") return [];
  const held = kind === "next" ? run.evidentAmount(lack.heap, lack.path, share) : run.t.zero;
  const rest = held.kind === "number" ? run.t.sub(share.amount, held) : share.amount;
  const hasParts =
    heaps.some((heap) => chunksOf(heap, "field").some(({ chunk }) => share.args.includes(chunk.args[0]))) ||
    share.args.includes(run.t.null);
  const amounts = wild
    ? [undefined, ...fractionsHeld(heaps).map((each) => wording.amount(each)), wildcard()]
    : [wording.amount(rest)];
  return amounts.map((amount, index) => ({
    statement: { kind: "fold", span: newSpan(), access: access(location, amount) },
    subject: location,
    cost: (hasParts ? 0.4 : 1.4) + index,
    guard,
  }));
}

function fractionsHeld(heaps: Spot["heaps"]): Term[] {
  const amounts = heaps.flatMap((heap) => chunksOf(heap, "field")).map(({ chunk }) => chunk.amount);
  return [...new Set(amounts.filter((each) => each.kind === "number" && each.value.denominator > 1n))].slice(0, 2);
}

/** Gets what is missing out of what is held: unfolds an instance, or applies a wand. */
function extract({ share, path }: Lack, spot: Spot, thorough: boolean): Idea[] {
  const { wording, heaps } = spot;
  const { run, history } = wording.context;
  const wanted = { ...share, args: share.args.map((each) => history.resolve(each)) };
  const instances = heaps.flatMap((heap) => [
    ...containers(run, heap, spot.kind === "next" ? path : spot.path, wanted, thorough),
    ...quantifiedContainers(run, heap, wanted),
  ]);
  const applies = heaps
    .flatMap((heap) => chunksOf(heap, "wand"))
    .flatMap((held): Idea[] => {
      const wand = wandAsHeld(wording, held);
      const steps = distance(run, wand?.right, share.family);
      if (!wand || steps === Infinity) return [];
      return [
        {
          statement: { kind: "apply", span: newSpan(), wand },
          subject: wand,
          cost: steps === 0 ? 0.3 : 1.5,
          guard: conditionOf(spot, held.chunk.amount),
        },
      ];
    });
  return [...instances.flatMap((each) => unfolds(each, spot)), ...applies];
}

function conditionOf({ wording: { run, context } }: Spot, amount: Term): Term | undefined {
  const positive = run.t.positive(context.history.resolve(amount));
  return positive.kind === "boolean" || !isOperation(context.history.resolve(amount), "ite") ? undefined : positive;
}

/** All that is held of the instance. */
export function heldAmount({ context: { history }, run }: Spot["wording"], amount: Term): Term {
  const held = history.resolve(amount);
  return (isOperation(held, "ite") ? held.args.slice(1).find((each) => each !== run.t.zero) : undefined) ?? held;
}

function unfolds({ family, chunk, doubt }: Source, spot: Spot): Idea[] {
  const { wording } = spot;
  const location = wording.location({ family, args: chunk.args });
  if (location?.kind !== "predicate" || wording.context.history.resolve(chunk.amount) === wording.run.t.zero) return [];
  const held = heldAmount(wording, chunk.amount);
  const amount = held.kind === "number" || held.kind === "application" ? wording.amount(held) : undefined;
  return [
    {
      statement: { kind: "unfold", span: newSpan(), access: access(location, amount) },
      subject: location,
      cost: doubt,
      guard: conditionOf(spot, chunk.amount),
    },
  ];
}

/** For a fact that fails: unfolds an instance whose body proves it, or else one that the fact is about. */
function reveal({ run, check, inAddition }: Failure, spot: Spot): Idea[] {
  const [heap] = spot.heaps;
  const held =
    spot.kind === "next" ? chunksOf(heap, "predicate").filter(({ family }) => run.declarations.predicate(family.name).body) : [];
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
  return (telling.length > 0 ? telling : related).slice(0, MOST_FOR_FACTS).flatMap((each) => unfolds({ ...each, doubt }, spot));
}
