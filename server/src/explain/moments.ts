// Lays a run of the interpreter along an execution of the proof. A loop's arbitrary iteration stands for the run's last one.
import type { Moment } from "../concrete/machine";
import type { Snapshot } from "../concrete/run";
import type { Action, Step } from "../engine";
import { ancestry, type Execution, type Join } from "./executions";

/** The steps of the proof at which a run does nothing. */
const IDLE: readonly Action["kind"][] = ["wellformed", "establish", "test", "join", "leave"];

/** Whether the run came to the join by its first side, the last time that it did. Absent if it took no branch of either. */
export function cameByThen({ then, otherwise }: Join, moments: readonly Moment[]): boolean | undefined {
  const lastTaken = (side: Step | undefined): number => {
    const branches = ancestry([side]).flatMap(({ action }) => (action.kind === "branch" ? action : []));
    return moments.findLastIndex(
      (each) =>
        each.kind === "branch" && branches.some(({ statement, holds }) => statement === each.statement && holds === each.holds),
    );
  };
  const [first, second] = [lastTaken(then), lastTaken(otherwise)];
  return first === second ? undefined : first > second;
}

/**
 * The run's state after each outermost step before the last, in which it fails. Absent if the run took another branch than the
 * execution does.
 */
export function statesAlong({ trees }: Execution, start: Snapshot, moments: readonly Moment[]): Map<Step, Snapshot> | undefined {
  const steps = trees.slice(0, -1).map(({ step }) => step);
  const states = new Map<Step, Snapshot>();
  let latest = moments.length - 1;
  for (const step of steps.toReversed()) {
    const { action } = step;
    let at = latest;
    while (at >= 0 && !isEndOf(step, moments[at])) at--;
    const moment = at < 0 ? undefined : moments[at];
    if (action.kind === "branch" && (moment?.kind !== "branch" || moment.holds !== action.holds)) return undefined;
    if (!moment) continue;
    states.set(step, moment.state);
    latest = at;
  }
  for (const [index, step] of steps.entries()) {
    const before = index > 0 ? states.get(steps[index - 1]) : undefined;
    if (step.action.kind === "precondition") states.set(step, start);
    else if (before && !states.has(step) && IDLE.includes(step.action.kind)) states.set(step, before);
  }
  return states;
}

function isEndOf({ action }: Step, { kind, statement }: Moment): boolean {
  if (!("statement" in action) || action.statement !== statement) return false;
  if (action.kind === "invariant") return kind === (statement.kind === "while" ? "head" : "done");
  if (action.kind === "branch") return kind === "branch";
  return kind === "done" && (action.kind === "statement" || (action.kind === "leave" && statement.kind === "while"));
}
