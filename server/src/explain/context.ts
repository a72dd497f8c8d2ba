// All that it takes to describe one state of an execution.
import type { Variable } from "../core/expressions";
import type { Span } from "../core/span";
import type { Path } from "../logic/path";
import { isOperation, type Term } from "../logic/term";
import type { FinishedRun, Snapshot, Step } from "../engine";
import { History, type ProgramPoint } from "./history";
import { Reifier } from "./reify";
import { VariableNames, variablesOf } from "./variables";

export type LineOf = (span: Span) => number;

export interface StateContext {
  readonly run: FinishedRun;
  readonly history: History;
  readonly names: VariableNames;
  readonly reifier: Reifier;
}

/** `earlier` are the steps before the state, and `decided` the conditions that are known to hold. */
export function contextAt(
  run: FinishedRun,
  earlier: readonly Step[],
  state: Snapshot,
  decided: readonly Term[],
  path: Path,
  lineOf: LineOf,
  variables: readonly Variable[] = variablesOf(run),
): StateContext {
  const start = run.trace.steps.find(({ action }) => action.kind === "precondition");
  const steps = earlier.filter((step) => step !== start && step.action.kind !== "conjunct" && step.action.kind !== "wellformed");
  // A point is named after its line, and in `var r: Int := m()` that name is for the state after the call.
  const own = steps.filter(({ action, span }, index) => {
    const next = steps.at(index + 1);
    return !(action.kind === "statement" && action.statement.kind === "declare" && next && lineOf(next.span) === lineOf(span));
  });
  const points: ProgramPoint[] = [...(start ? [{ state: start.state }] : []), ...own, { state, span: earlier.at(-1)?.span }];
  const outcomes = new Map(
    decided
      .filter(({ kind }) => kind !== "boolean")
      .map((each) => (isOperation(each, "not") ? [each.args[0], false] : [each, true])),
  );
  const history = new History(run, points, outcomes, path, lineOf);
  const names = new VariableNames(run, history, variables);
  return { run, history, names, reifier: new Reifier(run, history, names) };
}

/** The conditions of the branches that a path is in. */
export function branchesOf(run: FinishedRun, path: Path): Term[] {
  return path.branchesSince(run.knowledge.root);
}
