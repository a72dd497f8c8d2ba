// The places before a failure at which a ghost statement could help.
import type { Method } from "../../core/program";
import type { Heap, Step } from "../../engine";
import type { StepTree } from "../../explain/executions";
import { branchesOf } from "../../explain/context";
import type { Path } from "../../logic/path";
import { Places } from "./tree";
import type { Slot } from "./tree";
import type { Failure } from "./trial";
import { Wording } from "./wording";

export interface Spot {
  readonly slot: Slot;
  readonly wording: Wording;
  /** All that a statement there can draw on: in a proof script, the heaps around it too. */
  readonly heaps: readonly Heap[];
  readonly path: Path;
  /** Nothing is executed between it and the failing step. */
  readonly isAdjacent?: boolean;
  /** `next`: just before the failing statement. `branch`: at the end of a branch that leads to it. `earlier`: any other. */
  readonly kind: "next" | "branch" | "earlier";
}

const MOST_BRANCH_ENDS = 3;
const MOST_EARLIER = 12;

/** The step that a ghost statement would have to come before. */
export function servedStep({ steps }: Failure): Step | undefined {
  return steps.some(({ action }) => action.kind === "wellformed")
    ? undefined
    : steps.find(({ action }) => action.kind !== "conjunct");
}

export function spotsFor(failure: Failure, method: Method, thorough: boolean): Spot[] {
  const { run, steps, check } = failure;
  const served = servedStep(failure);
  if (!served) return [];
  const places = new Places(method);
  const around = steps.slice(steps.indexOf(served) + 1).flatMap(({ previous }) => (previous ? [previous.state.heap] : []));
  const spot = (
    slot: Slot | undefined,
    state: Step["state"],
    path: Path,
    kind: Spot["kind"],
    decided = branchesOf(run, path),
    more = around,
  ): Spot[] =>
    slot
      ? [{ slot, kind, path, heaps: [state.heap, ...more], wording: new Wording(run, state, places.scope(slot), decided, path) }]
      : [];
  const { action, previous } = served;
  const state = previous?.state ?? served.state;
  const spots: Spot[] = [];
  if (action.kind === "statement" && action.statement.kind === "package" && served !== steps[0]) {
    const inside = { ...state, heap: check.reason.lack?.env.heap ?? steps[0].previous?.state.heap ?? state.heap };
    const last = steps[0].previous;
    spots.push(
      ...spot(
        places.end(action.statement, "script"),
        { ...inside, store: last?.state.store ?? state.store },
        steps[0].before,
        "next",
        undefined,
        [state.heap, ...around],
      ),
    );
  }
  const next = spot(slotBefore(places, served), state, served.before, spots.length > 0 ? "earlier" : "next");
  if (around.length > 0) return [...spots, ...next];
  const execution = failure.executions.toCheck(steps[0], check);
  const decided = [...execution.decisions.values(), ...branchesOf(run, served.before)];
  const earlier = execution.trees.slice(0, -1);
  const ends = branchEnds(places, earlier, next.at(0)?.slot);
  const last = earlier.findLast(({ step }) => step.action.kind !== "join")?.step;
  const others = earlier
    .filter(({ step }) => !ends.includes(step))
    .slice(thorough ? -MOST_EARLIER : Infinity)
    .toReversed();
  return [
    ...spots,
    ...next,
    ...ends.flatMap((step) =>
      spot(slotAfter(places, step), step.state, step.after, "branch", decided).map((each) => ({
        ...each,
        isAdjacent: step === last,
      })),
    ),
    ...others.flatMap(({ step }) => spot(slotAfter(places, step), step.state, step.after, "earlier", decided)),
  ];
}

/** The last steps of branches: each is followed by a join, or by the failing step in another block. */
function branchEnds(places: Places, earlier: readonly StepTree[], next: Slot | undefined): Step[] {
  const ends = earlier
    .map(({ step }) => step)
    .filter((step, index) => {
      const slot = slotAfter(places, step);
      const following = earlier.at(index + 1)?.step;
      if (!slot) return false;
      return following ? following.action.kind === "join" : slot.owner !== next?.owner || slot.index !== next?.index;
    });
  return ends.slice(-MOST_BRANCH_ENDS).toReversed();
}

function slotBefore(places: Places, { action }: Step): Slot | undefined {
  if (action.kind === "postcondition") return places.end(undefined, "body");
  if (action.kind === "preserve") return action.statement.kind === "while" ? places.end(action.statement, "body") : undefined;
  if (action.kind === "test") return action.statement.kind === "if" ? places.before(action.statement) : undefined;
  return action.kind === "statement" || action.kind === "establish" ? places.before(action.statement) : undefined;
}

function slotAfter(places: Places, { action }: Step): Slot | undefined {
  if (action.kind === "precondition") return places.start(undefined, "body");
  if (action.kind === "statement" || (action.kind === "leave" && action.statement.kind === "while"))
    return places.after(action.statement);
  if (action.kind !== "branch") return undefined;
  if (action.statement.kind === "while") return action.holds ? places.start(action.statement, "body") : undefined;
  return places.start(action.statement, action.holds ? "then" : "otherwise");
}
