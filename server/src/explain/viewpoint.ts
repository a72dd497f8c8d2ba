// A place on a route, from which its state is described.
import { arbitraryIn } from "../core/cuts";
import type { Variable } from "../core/expressions";
import type { Span } from "../core/span";
import { allStatements } from "../core/traversal";
import type { Path } from "../logic/path";
import { isOperation } from "../logic/term";
import type { Term } from "../logic/term";
import type { Run } from "../engine/run";
import type { Snapshot, Step } from "../engine/trace";
import { Past } from "./past";
import type { Moment } from "./past";
import type { Voice } from "./permissions";
import { Speaker } from "./speaker";

export type LineOf = (span: Span) => number;

/** The member's variables in the order of their declarations. */
export function variablesOf({ member }: Run): Variable[] {
  if (member.kind !== "method") return [...member.parameters];
  const locals = allStatements(member.body ?? []).flatMap((each) =>
    each.kind === "declare" ? [each.variable] : each.kind === "cut" ? arbitraryIn(each.assertion) : [],
  );
  return [...new Map([...member.parameters, ...member.results, ...locals].map((each) => [each.name, each])).values()];
}

/** `earlier` are the steps before the state, and `decided` the conditions that are known to hold. */
export function voiceAt(
  run: Run,
  earlier: readonly Step[],
  state: Snapshot,
  decided: readonly Term[],
  path: Path,
  lineOf: LineOf,
  variables: readonly Variable[] = variablesOf(run),
): Voice {
  const start = run.trace.steps.find(({ action }) => action.kind === "precondition");
  const steps = earlier.filter((step) => step !== start && step.action.kind !== "conjunct" && step.action.kind !== "wellformed");
  // A moment is named after its line, and in `var r: Int := m()` that name is for the state after the call.
  const own = steps.filter(({ action, span }, index) => {
    const next = steps.at(index + 1);
    return !(action.kind === "statement" && action.statement.kind === "declare" && next && lineOf(next.span) === lineOf(span));
  });
  const moments: Moment[] = [...(start ? [{ state: start.state }] : []), ...own, { state, span: earlier.at(-1)?.span }];
  const outcomes = new Map(
    decided
      .filter(({ kind }) => kind !== "boolean")
      .map((each) => (isOperation(each, "not") ? [each.args[0], false] : [each, true])),
  );
  const past = new Past(run, moments, outcomes, path);
  return { run, past, speaker: new Speaker(run, past, variables, lineOf) };
}

/** The conditions of the branches that a path is in. */
export function branchesOf(run: Run, path: Path): Term[] {
  return path.branchesSince(run.knowledge.root);
}
