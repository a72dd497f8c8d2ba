// Best-first search for a draft that verifies. Each failure suggests candidates; the one that gets furthest goes on.
import type { Member } from "../core/program";
import { clauseCandidates } from "./clauses";
import { insertionsOf } from "./draft";
import type { Candidate, Draft } from "./draft";
import { ghostCandidates } from "./ghosts";
import { isNew } from "./tree";
import { isUnsatisfiable } from "./trial";
import type { Bench, Failure, Trial } from "./trial";
import { unfoldingCandidates } from "./unfoldings";

export interface Quest {
  readonly bench: Bench;
  readonly name: string;
  readonly contracts: boolean;
  /** The keys of the errors that may stay. */
  readonly tolerated?: ReadonlySet<string>;
  /** Whether a trial is good enough though it does not verify. */
  readonly settlesFor?: (failure: Failure) => boolean;
}

interface Node extends Candidate {
  /** The furthest that the drafts before it got, and what has been tried since that. */
  readonly reach: number;
  readonly topics: readonly string[];
}

/** Counted in runs of the engine, so that the result does not depend on the machine. */
const MOST_RUNS_WITHOUT_PROGRESS = 60;
const MOST_COST = 14;

export function isGood({ settlesFor }: Quest, trial: Trial): boolean {
  return trial.kind === "verified" ? true : trial.kind === "failed" && (settlesFor?.(trial) ?? false);
}

export function search(quest: Quest, start: Draft): Draft | undefined {
  const { bench, name, tolerated } = quest;
  const open: Node[] = [{ draft: start, cost: 0, topic: "", reach: -1, topics: [] }];
  const seen = new Set<string>();
  let [furthest, idle] = [-1, 0];
  while (open.length > 0 && idle < MOST_RUNS_WITHOUT_PROGRESS) {
    const [node] = open.sort((a, b) => b.reach - a.reach || a.cost - b.cost).splice(0, 1);
    const key = signature(node.draft);
    if (seen.has(key)) continue;
    seen.add(key);
    idle++;
    const trial = bench.try(node.draft, name, tolerated);
    if (trial.kind === "stuck" || (requiresMore(bench.member(node.draft, name)) && isUnsatisfiable(trial.run))) continue;
    if (trial.kind === "verified" || isGood(quest, trial)) return node.draft;
    if (trial.reach > furthest) [furthest, idle] = [trial.reach, 0];
    const progressed = trial.reach > node.reach;
    const [spent, topics] = progressed ? [0, []] : [node.cost + (trial.inAddition ? 0.5 : 2), [...node.topics, node.topic]];
    for (const candidate of candidatesFor(quest, trial, node.draft)) {
      const cost = spent + candidate.cost;
      if (cost <= MOST_COST && !topics.includes(candidate.topic))
        open.push({ ...candidate, cost, topics, reach: Math.max(trial.reach, node.reach) });
    }
  }
  return undefined;
}

function requiresMore(member: Member): boolean {
  return member.kind !== "predicate" && member.requires.some(isNew);
}

function candidatesFor({ bench, name, contracts }: Quest, failure: Failure, draft: Draft): Candidate[] {
  const member = bench.member(draft, name);
  try {
    return [
      ...(member.kind === "method" ? ghostCandidates(failure, draft, member) : []),
      ...unfoldingCandidates(failure, draft, member),
      ...(contracts && member.kind !== "predicate"
        ? clauseCandidates(failure, draft, member, (other) => bench.member(draft, other))
        : []),
    ];
  } finally {
    failure.run.session.close();
  }
}

/** The same for drafts that would be the same text. */
function signature(draft: Draft): string {
  return JSON.stringify([...draft.values()].flatMap(insertionsOf), (key, value: unknown) => {
    if (key === "type" || key === "span") return undefined;
    return typeof value === "bigint" ? value.toString() : value;
  });
}
