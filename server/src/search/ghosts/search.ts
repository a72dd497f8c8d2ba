// Best-first search (Pearl, "Heuristics", 1984) for a draft that verifies. Each failure suggests candidates, and of the drafts
// that get furthest the cheapest goes on.
//
//     method set(x: Ref) requires cell(x) ensures cell(x) { x.val := 1 }
//
// The write lacks acc(x.val), which the held cell(x) contains: the candidate is `unfold cell(x)`. That draft gets as far as the
// postcondition, which lacks cell(x): the candidate is `fold cell(x)`, and that draft verifies.
import type { Member } from "../../core/program";
import type { FinishedRun, Obligation } from "../../engine";
import { keepsReachable } from "../contracts/reachability";
import { clauseCandidates } from "../contracts/clauses";
import type { Candidate, Draft } from "../draft";
import { ghostCandidates } from "./statements";
import { TriedDrafts } from "./tried";
import type { DraftVerifier, Failure, Trial } from "../trial";
import { unfoldingCandidates } from "./unfoldings";

export interface RepairProblem {
  readonly verifier: DraftVerifier;
  readonly name: string;
  readonly contracts: boolean;
  /** The keys of the errors that may stay. */
  readonly tolerated?: ReadonlySet<string>;
  /** Whether a trial is good enough though it does not verify. */
  readonly settlesFor?: (failure: Failure) => boolean;
}

interface Progress {
  readonly cost: number;
  /** The furthest that the drafts before it got, and what has been tried since that. */
  readonly reach: number;
  readonly topics: readonly string[];
  /** The check at which the draft before it failed, if every check before that one has been proved in some run. */
  readonly frontier?: Obligation;
}

/** A draft to try; or the candidates of a failure that are costly to find, for when the obvious ones have not worked. */
type Node = Progress & (Candidate | { readonly more: () => Node[] });

export interface Found {
  readonly draft: Draft;
  readonly run: FinishedRun;
  /** Whether the search has shown that a variant of the draft fails. */
  readonly hasFailed: (draft: Draft) => boolean;
}

/** Counted in runs of the engine, so that the result does not depend on the machine. */
const MOST_RUNS_WITHOUT_PROGRESS = 60;
const MOST_RUNS_FOR_ONE_ERROR = 25;
/** Where a fact fails and no permission is lacking. Few unfolds bear on that, and each run has to fail at a proof, which is slow. */
const MOST_RUNS_FOR_A_FACT = 20;
const MOST_COST = 14;
const COST_OF_THOROUGH = 1.6;

export function isGood({ settlesFor }: RepairProblem, trial: Trial): trial is Exclude<Trial, { kind: "stuck" }> {
  return trial.kind === "verified" || (trial.kind === "failed" && (settlesFor?.(trial) ?? false));
}

/** `known` is the trial of the start, if there has been one. */
export function search(problem: RepairProblem, start: Draft, known?: Trial): Found | undefined {
  const { verifier, name, tolerated, settlesFor } = problem;
  const open: Node[] = [{ draft: start, cost: 0, topic: "", reach: -1, topics: [] }];
  const tried = new TriedDrafts(name);
  const most = settlesFor ? MOST_RUNS_FOR_ONE_ERROR : MOST_RUNS_WITHOUT_PROGRESS;
  let [furthest, left] = [-1, most];
  while (open.length > 0 && left > 0) {
    const [node] = open.sort((a, b) => b.reach - a.reach || a.cost - b.cost).splice(0, 1);
    if ("more" in node) {
      open.push(...node.more());
      continue;
    }
    if (!tried.admit(node.draft)) continue;
    left--;
    const quick = (node.draft === start ? known : undefined) ?? verifier.try(node.draft, name, tolerated, node.added);
    if (quick.kind === "stuck") continue;
    const isSure = presumesOnlyProved(node, quick.run);
    const trial = quick.kind === "verified" && !isSure ? verifier.try(node.draft, name, tolerated) : quick;
    if (trial.kind === "stuck") continue;
    if (!keepsReachable(verifier, node.draft, name, trial.kind === "failed" && !settlesFor?.(trial) ? trial : undefined))
      continue;
    if (trial.kind === "verified" || settlesFor?.(trial))
      return { draft: node.draft, run: trial.run, hasFailed: tried.hopelessBeside(node.draft, trial.run) };
    tried.noteFailure(node.draft, trial);
    if (trial.reach > furthest)
      [furthest, left] = [trial.reach, trial.check.reason.lack || problem.contracts ? most : MOST_RUNS_FOR_A_FACT];
    open.push(...successors(problem, node, trial, isSure || trial !== quick));
  }
  return undefined;
}

/** The check that failed may come before the addition, as a loop's condition does, and has then been presumed. */
function presumesOnlyProved({ added, frontier }: Progress & Candidate, { trace: { steps } }: FinishedRun): boolean {
  if (!added) return true;
  const addition = steps.find(({ span }) => span === added);
  if (!frontier || !addition) return false;
  const presumed = steps.flatMap(({ id, first, checks }) => {
    if (id < addition.first) return checks;
    return first <= addition.first ? checks.filter(({ path }) => !path.extends(addition.before)) : [];
  });
  const isFrontier = ({ blame, reason }: Obligation): boolean =>
    blame.error === frontier.blame.error && blame.span === frontier.blame.span && reason.span === frontier.reason.span;
  return !presumed.some(isFrontier);
}

function successors(problem: RepairProblem, node: Progress & Candidate, failure: Failure, isSure: boolean): Node[] {
  const progressed = failure.reach > node.reach;
  const spent = progressed ? 0 : node.cost + (failure.inAddition ? 0.5 : 2);
  const progress = {
    reach: Math.max(failure.reach, node.reach),
    topics: progressed ? [] : [...node.topics, node.topic],
    frontier: isSure ? failure.check : undefined,
  };
  const nodes = (thorough: boolean): Node[] =>
    candidatesFor(problem, failure, node.draft, thorough)
      .map((candidate) => ({ ...candidate, ...progress, cost: spent + candidate.cost }))
      .filter(({ cost, topic }) => cost <= MOST_COST && !progress.topics.includes(topic));
  // New clauses must not be preferred to ghost code just because that takes longer to find.
  if (problem.contracts || !failure.check.reason.lack) return nodes(true);
  return [...nodes(false), { ...progress, cost: spent + COST_OF_THOROUGH, more: () => nodes(true) }];
}

function candidatesFor(
  { verifier, name, contracts }: RepairProblem,
  failure: Failure,
  draft: Draft,
  thorough: boolean,
): Candidate[] {
  const member = verifier.member(draft, name);
  const lookUp = (other: string): Member => verifier.member(draft, other);
  try {
    return [
      ...(member.kind === "method" ? ghostCandidates(failure, draft, member, thorough) : []),
      ...(thorough ? unfoldingCandidates(failure, draft, member) : []),
      ...(contracts && member.kind !== "predicate" ? clauseCandidates(failure, draft, member, lookUp) : []),
    ];
  } finally {
    failure.run.session.close();
  }
}
