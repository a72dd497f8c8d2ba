// The places before a failure at which a ghost statement could help.
import type { Method } from "../../core/program";
import type { Heap, Step } from "../../engine";
import type { StepTree } from "../../explain/executions";
import { branchesOf } from "../../explain/context";
import type { Path } from "../../logic/path";
import { BlockIndex, type BlockPosition } from "../blocks";
import type { Failure } from "../trial";
import { ScopedReifier } from "./reifier";

export interface InsertionPoint {
  readonly position: BlockPosition;
  readonly scope: ScopedReifier;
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

export function insertionPoints(failure: Failure, method: Method, thorough: boolean): InsertionPoint[] {
  const { run, steps, check } = failure;
  const served = servedStep(failure);
  if (!served) return [];
  const blocks = new BlockIndex(method);
  const around = steps.slice(steps.indexOf(served) + 1).flatMap(({ previous }) => (previous ? [previous.state.heap] : []));
  const point = (
    position: BlockPosition | undefined,
    state: Step["state"],
    path: Path,
    kind: InsertionPoint["kind"],
    decided = branchesOf(run, path),
    more = around,
  ): InsertionPoint[] =>
    position
      ? [
          {
            position,
            kind,
            path,
            heaps: [state.heap, ...more],
            scope: new ScopedReifier(run, state, blocks.scope(position), decided, path),
          },
        ]
      : [];
  const { action, previous } = served;
  const state = previous?.state ?? served.state;
  const points: InsertionPoint[] = [];
  if (action.kind === "statement" && action.statement.kind === "package" && served !== steps[0]) {
    const inside = { ...state, heap: check.reason.lack?.env.heap ?? steps[0].previous?.state.heap ?? state.heap };
    const last = steps[0].previous;
    points.push(
      ...point(
        blocks.end(action.statement, "script"),
        { ...inside, store: last?.state.store ?? state.store },
        steps[0].before,
        "next",
        undefined,
        [state.heap, ...around],
      ),
    );
  }
  const next = point(positionBefore(blocks, served), state, served.before, points.length > 0 ? "earlier" : "next");
  if (around.length > 0) return [...points, ...next];
  const execution = failure.executions.toCheck(steps[0], check);
  const decided = [...execution.decisions.values(), ...branchesOf(run, served.before)];
  const earlier = execution.trees.slice(0, -1);
  const ends = branchEnds(blocks, earlier, next.at(0)?.position);
  const last = earlier.findLast(({ step }) => step.action.kind !== "join")?.step;
  // The position after a step lies beyond the failing one, if the two are written as one statement.
  const isBeforeFailure = ({ position }: InsertionPoint): boolean =>
    next.every(
      ({ position: limit }) => position.owner !== limit.owner || position.part !== limit.part || position.index <= limit.index,
    );
  const others = earlier
    .filter(({ step }) => !ends.includes(step))
    .slice(thorough ? -MOST_EARLIER : Infinity)
    .toReversed();
  return [
    ...points,
    ...next,
    ...ends.flatMap((step) =>
      point(positionAfter(blocks, step), step.state, step.after, "branch", decided).map((each) => ({
        ...each,
        isAdjacent: step === last,
      })),
    ),
    ...others.flatMap(({ step }) => point(positionAfter(blocks, step), step.state, step.after, "earlier", decided)),
  ].filter(isBeforeFailure);
}

/** The last steps of branches: each is followed by a join, or by the failing step in another block. */
function branchEnds(blocks: BlockIndex, earlier: readonly StepTree[], next: BlockPosition | undefined): Step[] {
  const ends = earlier
    .map(({ step }) => step)
    .filter((step, index) => {
      const position = positionAfter(blocks, step);
      const following = earlier.at(index + 1)?.step;
      if (!position) return false;
      return following ? following.action.kind === "join" : position.owner !== next?.owner || position.index !== next?.index;
    });
  return ends.slice(-MOST_BRANCH_ENDS).toReversed();
}

function positionBefore(blocks: BlockIndex, { action }: Step): BlockPosition | undefined {
  if (action.kind === "postcondition") return blocks.end(undefined, "body");
  if (action.kind === "preserve") return action.statement.kind === "while" ? blocks.end(action.statement, "body") : undefined;
  if (action.kind === "test") return action.statement.kind === "if" ? blocks.before(action.statement) : undefined;
  return action.kind === "statement" || action.kind === "establish" ? blocks.before(action.statement) : undefined;
}

function positionAfter(blocks: BlockIndex, { action }: Step): BlockPosition | undefined {
  if (action.kind === "precondition") return blocks.start(undefined, "body");
  if (action.kind === "statement" || (action.kind === "leave" && action.statement.kind === "while"))
    return blocks.after(action.statement);
  if (action.kind !== "branch") return undefined;
  if (action.statement.kind === "while") return action.holds ? blocks.start(action.statement, "body") : undefined;
  return blocks.start(action.statement, action.holds ? "then" : "otherwise");
}
