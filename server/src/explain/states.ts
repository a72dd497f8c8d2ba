// The steps and states of an execution, as the panel shows them.
import { eq, use } from "../trees/build";
import type { Expr } from "../core/expressions";
import { isHidden, spelled } from "../core/origin";
import type { Change, StateView, StepView } from "../results/proof";
import { replaceVariables } from "../core/rewriting";
import type { Span } from "../core/span";
import { allExpressions } from "../core/traversal";
import type { Path } from "../logic/path";
import { sameTerms, type Term } from "../logic/term";
import type { Action, FinishedRun, Obligation, Snapshot, Step } from "../engine";
import { type Held, heldPermissions, type Permission, permissionOf, sharesOf } from "./permissions";
import { casesOn, flatten, narrowed, type Execution, type StepTree } from "./executions";
import { branchesOf } from "./context";
import { cellValues } from "./cells";
import type { Claim } from "./claims";
import { Viewpoint } from "./viewpoint";
import { aliasOf, factsOf } from "./facts";
import { variablesOf, visibleIn } from "./variables";

const TITLES = {
  precondition: "precondition",
  postcondition: "postcondition",
  body: "body",
  test: "evaluate the condition",
  wellformed: "the clauses are well defined",
  establish: "establish the loop's invariant",
  invariant: "an arbitrary iteration",
  preserve: "preserve the loop's invariant",
  leave: "leave the loop",
  join: "join",
};

/** For a loop whose invariants Krait has found. */
const INDUCTION = {
  establish: "base case: before the first iteration",
  invariant: "induction hypothesis: an arbitrary iteration",
  preserve: "induction step: after the iteration",
};

function title({ options: { printer } }: FinishedRun, action: Action, whole?: Step): string {
  if (action.kind === "statement")
    return action.statement.origin ? (action.statement.origin.spelling ?? "") : printer.statement(action.statement);
  if (action.kind === "branch") {
    const { condition } = action.statement;
    const negated = condition.kind === "unary" && condition.operator === "not";
    return `${printer.expression(negated ? condition.operand : condition)} is ${action.holds !== negated}`;
  }
  if (action.kind === "establish" || action.kind === "invariant" || action.kind === "preserve")
    return (action.statement.kind === "while" && action.statement.inductive ? INDUCTION : TITLES)[action.kind];
  if (action.kind !== "conjunct") return TITLES[action.kind];
  if (action.expr.reason?.goal) return action.expr.reason.goal;
  if (!action.arguments)
    return (
      (whole?.action.kind === "precondition" ? printer.precondition?.(action.expr) : undefined) ?? printer.expression(action.expr)
    );
  // The state before a call and after it is one variable of the caller's, so a clause about both keeps the callee's names.
  const parts = allExpressions([action.expr]);
  const isOfCallee =
    parts.some(({ origin }) => origin?.earlier) &&
    parts.some((each) => each.kind === "variable" && !each.origin?.earlier && !each.origin?.isFixed);
  return printer.expression(isOfCallee ? action.expr : replaceVariables(action.expr, action.arguments));
}

/** The steps worth showing. Bookkeeping is left out, unless the target is in it. */
export function stepViews(
  run: FinishedRun,
  execution: Execution,
  trees: readonly StepTree[],
  target: Step | undefined,
  idOf: (check: Obligation) => number[],
  whole?: Step,
): StepView[] {
  const views = trees.flatMap((tree, index): StepView[] => {
    const { step, parts } = tree;
    const { id, span, action } = step;
    const inside = flatten([tree]);
    const idle =
      ["join", "test", "wellformed"].includes(action.kind) ||
      title(run, action) === "" ||
      isInitialised(step, trees.at(index + 1)?.step) ||
      (action.kind === "conjunct" && isRuledOut(run, execution, step));
    if (idle && !(target && inside.includes(target))) return [];
    const conditions = inside.flatMap(({ checks }) => checks.flatMap(idOf));
    const branch = action.kind === "branch" && { branch: true };
    return [
      {
        id,
        span,
        title: title(run, action, whole),
        ...branch,
        conditions,
        parts: stepViews(run, execution, parts, target, idOf, step),
      },
    ];
  });
  // The conjuncts that a front end has given one goal are one step.
  const isPart = ({ id }: StepView) =>
    trees.some(({ step }) => step.id === id && step.action.kind === "conjunct" && !!step.action.expr.reason?.goal);
  return views.reduce<StepView[]>((merged, view) => {
    const last = merged.at(-1);
    if (last?.title !== view.title || !isPart(view)) return [...merged, view];
    return merged.with(-1, { ...(last.id === target?.id ? last : view), conditions: [...last.conditions, ...view.conditions] });
  }, []);
}

/** A declaration that is written as one with the next statement, which assigns to it. */
function isInitialised({ action, span }: Step, next: Step | undefined): boolean {
  return (
    action.kind === "statement" &&
    action.statement.kind === "declare" &&
    next?.span.file === span.file &&
    next.span.start < span.end &&
    span.start < next.span.end
  );
}

/** A conjunct under a condition that is false on this execution. */
function isRuledOut(run: FinishedRun, { decisions }: Execution, { before }: Step): boolean {
  return !before.dead && narrowed(run, before, decisions).dead;
}

/** A state on an execution, with what is known there. */
export interface Position {
  readonly span: Span;
  readonly earlier: readonly Step[];
  readonly state: Snapshot;
  readonly path: Path;
  /** The facts in the order that they were learnt on this execution. */
  readonly facts: readonly Term[];
  readonly decided: readonly Term[];
}

/** After a step; or, given one of its checks, at that check. */
export function positionAt(run: FinishedRun, execution: Execution, step: Step, check?: Obligation): Position {
  const all = flatten(execution.trees);
  const earlier = all.slice(0, all.indexOf(step) + (check ? 0 : 1));
  const path = check?.path ?? step.after;
  const tops = execution.trees.map((tree) => tree.step).filter((each) => earlier.includes(each));
  const learnt = tops.flatMap((each) =>
    each.action.kind === "join" ? [] : each.after.since(each.after.commonAncestor(each.previous?.after ?? each.before)),
  );
  const rest = path.since(path.commonAncestor(tops.at(-1)?.after ?? run.knowledge.root));
  const facts = [...learnt, ...rest].filter(({ kind }) => kind !== "checked").map(({ fact }) => fact);
  const decisions = new Map([...execution.decisions].filter(([join]) => earlier.includes(join)));
  const state = check
    ? { ...step.state, ...stateBefore(earlier, step), ...(check.reason.lack && { heap: check.reason.lack.heap }) }
    : step.state;
  return {
    span: step.span,
    earlier,
    state,
    path: narrowed(run, path, decisions),
    facts,
    decided: [...casesOn(path, decisions), ...branchesOf(run, path)],
  };
}

/** A conjunct reads the state from before its whole assertion. */
function stateBefore(earlier: readonly Step[], step: Step): Snapshot | undefined {
  return earlier.findLast(
    ({ action, after }) => action.kind !== "conjunct" && action.kind !== "wellformed" && step.before.extends(after),
  )?.state;
}

export function stateView(
  run: FinishedRun,
  now: Position,
  before: Position | undefined,
  onClaim?: (claim: Claim) => void,
): StateView {
  const at = new Viewpoint(run, now.state, now.path, now.span, now.decided);
  const { reifier, history } = at.context;
  const valueOf = (own: Expr, value: Term): string | undefined => {
    const alias = aliasOf(at, value, own);
    if (alias && at.canWrite(own)) onClaim?.({ kind: "fact", at, fact: eq(own, alias) });
    return alias && reifier.print(alias);
  };
  const visible = visibleIn(at.scope);
  const isScoped = run.member.kind === "method" && !!run.member.sequencesAreArrays;
  const variables = variablesOf(run).flatMap((variable) => {
    const { name } = variable;
    const [value, former] = [now.state.store.get(name), before?.state.store.get(name)];
    const isOutside = isScoped && !visible.includes(variable);
    const isShadowed = visible.some((each) => each.name !== name && spelled(each) === spelled(variable));
    if (
      !value ||
      isHidden(variable) ||
      isShadowed ||
      isOutside ||
      variable.origin?.earlier ||
      (variable.origin?.around && variable.type.kind === "domain")
    )
      return [];
    const change: Change = !former ? "added" : history.resolve(former) === history.resolve(value) ? "same" : "changed";
    return [{ name: spelled(variable), value: valueOf(use(variable), value), change }];
  });
  const cellsBefore = before ? cellValues(new Viewpoint(run, before.state, before.path, before.span, now.decided)) : [];
  for (const { cell, value } of cellValues(at)) {
    const former = cellsBefore.find((each) => each.cell === cell)?.value;
    const change = !former ? "added" : reifier.print(former) === reifier.print(value) ? "same" : "changed";
    variables.push({ name: reifier.print(cell), value: reifier.print(value), change });
    onClaim?.({ kind: "fact", at, fact: eq(cell, value) });
  }
  const known = new Set(before?.facts);
  const facts = new Map<string, Change>();
  for (const term of now.facts) {
    for (const fact of factsOf(at, now.decided.includes(term) ? history.resolveBelow(term) : history.resolve(term))) {
      const text = reifier.print(fact);
      if (facts.has(text)) continue;
      facts.set(text, known.has(term) ? "same" : "added");
      onClaim?.({ kind: "fact", at, fact });
    }
  }
  const shares = sharesOf(at, now.state.heap);
  const held = heldPermissions(at, shares);
  onClaim?.({ kind: "held", at, label: "Permissions", permissions: held.map(({ assertion }) => assertion), more: false });
  const former = before
    ? sharesOf(new Viewpoint(run, before.state, before.path, before.span, now.decided), before.state.heap)
    : [];
  const key = ({ args, range }: Held): Term[] =>
    [...args, ...(range ? [range.condition] : [])].map((each) => history.resolve(each));
  const twin = (share: Held, among: readonly Held[]): Held | undefined =>
    among.find((each) => each.family === share.family && sameTerms(key(each), key(share)));
  const contents = ({ value }: Held): Term | undefined => value && history.resolve(value);
  const change = (share: Held, old = twin(share, former)): Change =>
    !old ? "added" : old.amount === share.amount && contents(old) === contents(share) ? "same" : "changed";
  const view = ({ share, resource, amount }: Permission, how: Change): StateView["permissions"][number] => {
    const hasValue = resource.kind === "field" && how !== "removed" && at.proves(run.t.positive(share.amount));
    const value = hasValue && share.value ? valueOf(resource, share.value) : undefined;
    return { resource: reifier.print(resource), amount: reifier.print(amount), value, change: how };
  };
  const removed = former.filter((each) => !twin(each, shares)).flatMap((each) => permissionOf(at, each) ?? []);
  return {
    variables,
    permissions: [...held.map((each) => view(each, change(each.share))), ...removed.map((each) => view(each, "removed"))],
    facts: [...facts].map(([text, how]) => ({ text, change: how })),
  };
}
