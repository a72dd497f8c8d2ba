// What is proved of each kind of member.
import type { Expr, Variable } from "../core/expressions";
import type { FunctionDeclaration, Member, Method, Predicate } from "../core/program";
import type { Span } from "../core/span";
import { allStatements } from "../core/traversal";
import type { Path } from "../logic/path";
import { consume } from "./assertions/consume";
import { produce } from "./assertions/produce";
import { blame } from "./blame";
import type { Blame } from "./blame";
import { checkExhaleSide, checkSelfFraming, illFormed } from "./contracts";
import { evaluate, keepInSight } from "./expressions/evaluate";
import { EMPTY_HEAP } from "./heap/table";
import type { Run } from "./run";
import { OLD, envOf, withLabel } from "./state";
import type { Env, State } from "./state";
import { executeBody } from "./statements/flow";
import { Store } from "./store";
import { evaluateMeasure } from "./termination";
import type { StepKind } from "./trace";

export function checkMember(run: Run, member: Member): void {
  run.vocabulary.domains.addLooseAxioms();
  if (member.kind === "predicate") checkPredicate(run, member);
  else if (member.kind === "function") checkFunction(run, member);
  else checkMethod(run, member);
}

function arbitraryState(run: Run, variables: readonly Variable[]): State {
  const values = variables.map(({ name, type }) => run.fresh(name, run.vocabulary.sort(type)));
  return { store: Store.EMPTY.bind(variables, values), heap: EMPTY_HEAP, labels: new Map(), outer: [] };
}

function record(run: Run, kind: StepKind, span: Span, state: State, before: Path): void {
  run.trace.step({ kind, span, state, before, after: run.path });
}

function violated(clause: Expr): Blame {
  return blame("postcondition.violated", clause.span, "The postcondition is not met");
}

/** A predicate's body frames itself. */
function checkPredicate(run: Run, { parameters, body, nameSpan, name }: Predicate): void {
  if (!body) return;
  const state = arbitraryState(run, parameters);
  const failure = (): Blame => blame("predicate.not.wellformed", nameSpan, `The body of ${name} is not well defined`);
  checkExhaleSide(run, [body], envOf(state), failure);
  const heap = produce(run, [body], envOf(state), { blame: failure });
  record(run, "body", body.span, { ...state, heap }, run.knowledge.root);
}

/** Inhales the precondition, and evaluates the measure after it. */
function start(run: Run, member: FunctionDeclaration | Method, empty: State, env: Env): State {
  const { requires, decreases, nameSpan } = member;
  const loops =
    member.kind === "method"
      ? allStatements(member.body ?? []).flatMap((each) => (each.kind === "while" ? each.decreases : []))
      : [];
  run.vocabulary.ranksMatter = [...decreases, ...loops].some(({ measure }) =>
    measure.some(({ type }) => type.kind === "instance"),
  );
  checkExhaleSide(run, requires, env, illFormed("precondition"));
  const heap = produce(run, requires, env, { blame: illFormed("precondition") });
  const state = { ...empty, heap, labels: withLabel(empty.labels, OLD, heap) };
  record(run, "precondition", requires.at(0)?.span ?? nameSpan, state, run.knowledge.root);
  const failure = blame("not.wellformed", nameSpan, "The termination measure is not well defined");
  return { ...state, measure: evaluateMeasure(run, decreases, { ...env, heap, labels: state.labels, blame: failure }) };
}

/** Under the precondition, a function's body is well defined and meets the postcondition. */
function checkFunction(run: Run, declaration: FunctionDeclaration): void {
  const { parameters, requires, ensures, body, name, nameSpan } = declaration;
  const empty = arbitraryState(run, parameters);
  const blank = { ...envOf(empty), reading: true };
  const state = start(run, declaration, empty, blank);
  const { measure } = state;
  // What the precondition applies must terminate too, which can be asked only now that the measure is known.
  if (measure)
    run.apart(() =>
      consume(
        run,
        requires,
        { ...blank, heap: state.heap, measure },
        { blame: illFormed("precondition"), firsthand: true, assuming: true },
      ),
    );
  const env = { ...envOf(state), reading: true, measure };
  const before = run.path;
  const failure = blame("function.not.wellformed", nameSpan, `The body of ${name} is not well defined`);
  const result = body
    ? keepInSight(run, evaluate(run, body, { ...env, blame: failure }), env)
    : run.fresh("result", run.vocabulary.sort(declaration.type));
  if (body) record(run, "body", body.span, state, before);
  const evaluated = run.path;
  checkSelfFraming(run, ensures, { ...env, result }, "postcondition");
  if (body) consume(run, ensures, { ...env, result }, { blame: violated, firsthand: run.declarations.recursive(name, name) });
  record(run, "postcondition", ensures.at(0)?.span ?? nameSpan, state, evaluated);
}

/** Inhale the precondition, execute the body, exhale the postcondition. */
function checkMethod(run: Run, method: Method): void {
  const { parameters, results, ensures, body, nameSpan } = method;
  const empty = arbitraryState(run, [...parameters, ...results]);
  const state = start(run, method, empty, envOf(empty));
  checkSelfFraming(run, ensures, envOf({ ...state, heap: EMPTY_HEAP }), "postcondition");
  if (!body) return;
  for (const end of executeBody(run, body, state)) {
    run.path = end.path;
    const { heap } = consume(run, ensures, envOf(end.state), { blame: violated });
    record(run, "postcondition", ensures.at(0)?.span ?? nameSpan, { ...end.state, heap }, end.path);
  }
  run.obligations.settle();
  for (const statement of allStatements(body))
    if (statement.kind === "refute") checkRefuted(run, statement.span, run.refutations.get(statement) ?? []);
}

/** `refute A` passes if A could not be proved on some path. */
function checkRefuted(run: Run, span: Span, answers: readonly string[]): void {
  if (answers.includes("failed")) return;
  if (answers.length > 0)
    run.obligations.giveUp("resource.limit", { span, message: "The solver reached its limit on this refutation." });
  else
    run.obligations.fail({
      code: "refute.failed:refutation.true",
      span,
      message: "Cannot refute this: it holds wherever it is reached.",
    });
}
