// All that it takes to describe one state of an execution.
import type { Variable } from "../core/expressions";
import type { Path } from "../logic/path";
import { isOperation, type Term } from "../logic/term";
import type { FinishedRun, Snapshot } from "../engine";
import { History, type ProgramPoint } from "./history";
import { Reifier } from "./reify";
import { VariableNames } from "./variables";

export interface StateContext {
  readonly run: FinishedRun;
  readonly history: History;
  readonly names: VariableNames;
  readonly reifier: Reifier;
}

/** `decided` are the conditions that are known to hold. Values are named by the variables, and by `old` at the labels. */
export function contextAt(
  run: FinishedRun,
  state: Snapshot,
  decided: readonly Term[],
  path: Path,
  variables: readonly Variable[],
  labels: readonly string[] = [],
  former: readonly Variable[] = [],
): StateContext {
  const start = run.trace.steps.find(({ action }) => action.kind === "precondition");
  const labelled = [...state.labels].flatMap(([label, { heap }]) =>
    labels.includes(label) ? [{ state: { ...state, heap }, label }] : [],
  );
  const points: ProgramPoint[] = [...(start ? [{ state: start.state }] : []), ...labelled, { state }];
  const outcomes = new Map(
    decided
      .filter(({ kind }) => kind !== "boolean")
      .map((each) => (isOperation(each, "not") ? [each.args[0], false] : [each, true])),
  );
  const history = new History(run, points, outcomes, path);
  const names = new VariableNames(run, history, [...variables, ...former], former);
  return { run, history, names, reifier: new Reifier(run, history, names) };
}

/** The conditions of the branches that a path is in. */
export function branchesOf(run: FinishedRun, path: Path): Term[] {
  return path.branchesSince(run.knowledge.root);
}
