// What is proved of each kind of member.
import type { Expr, Variable } from "../core/expressions";
import type { FunctionDeclaration, Member, Method, Predicate } from "../core/program";
import type { Span } from "../core/span";
import { allExpressions, allStatements } from "../core/traversal";
import { consume } from "./assertions/consume";
import { produce } from "./assertions/produce";
import { blame, type Blame } from "./blame";
import { aside, checkExhaleSide, checkSelfFraming, illFormed } from "./contracts";
import { evaluate, keepForTriggers } from "./expressions/evaluate";
import { arbitrary } from "./expressions/machine";
import { EMPTY_HEAP } from "./heap/table";
import type { Run } from "./run";
import { type Env, envOf, OLD, type State, withLabel } from "./state";
import { executeBody } from "./statements/flow";
import { resume } from "./statements/join";
import { Store } from "./store";
import { evaluateMeasure } from "./termination";

export function checkMember(run: Run, member: Member): void {
  run.vocabulary.domains.addLooseAxioms();
  if (member.kind === "predicate") checkPredicate(run, member);
  else if (member.kind === "function") checkFunction(run, member);
  else checkMethod(run, member);
}

function arbitraryState(run: Run, variables: readonly Variable[]): State {
  const values = variables.map((each) => arbitrary(run, each));
  return { store: Store.EMPTY.bind(variables, values), heap: EMPTY_HEAP, labels: new Map(), outer: [] };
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
  run.trace.advance({ kind: "body" }, body.span, state, () => ({
    ...state,
    heap: produce(run, [body], envOf(state), { blame: failure }),
  }));
}

/** Inhales the precondition, and evaluates the measure after it. */
function start(run: Run, member: FunctionDeclaration | Method, empty: State, env: Env): State {
  const { requires, decreases, nameSpan } = member;
  const statements = member.kind === "method" ? allStatements(member.body ?? []) : [];
  const measures = [...decreases, ...statements.flatMap((each) => (each.kind === "while" ? each.decreases : []))].flatMap(
    ({ measure }) => measure,
  );
  run.vocabulary.ranksMatter = allExpressions(measures).some(({ type }) => type.kind === "instance");
  checkExhaleSide(run, requires, env, illFormed("precondition"));
  return run.trace.advance({ kind: "precondition" }, requires.at(0)?.span ?? nameSpan, empty, () => {
    const heap = produce(run, requires, env, { blame: illFormed("precondition") });
    const labels = withLabel(empty.labels, OLD, heap);
    const failure = blame("not.wellformed", nameSpan, "The termination measure is not well defined");
    return { ...empty, heap, labels, measure: evaluateMeasure(run, decreases, { ...env, heap, labels, blame: failure }) };
  });
}

/** Under the precondition, a function's body is well defined and meets the postcondition. */
function checkFunction(run: Run, declaration: FunctionDeclaration): void {
  const { parameters, requires, ensures, body, name, nameSpan } = declaration;
  const empty = arbitraryState(run, parameters);
  const state = start(run, declaration, empty, { ...envOf(empty), reading: true });
  // Where no measure applies, `search/measures` answers for the recursion of the body, but not for that of the contract.
  const env = { ...envOf(state), reading: true, measure: state.measure, hypothesis: state.measure?.condition };
  // What the precondition applies must terminate too, which can be asked only now that the measure is known.
  if (state.measure)
    aside(run, requires, env, () =>
      consume(run, requires, env, { blame: illFormed("precondition"), firsthand: true, assuming: true }),
    );
  const failure = blame("function.not.wellformed", nameSpan, `The body of ${name} is not well defined`);
  const result = body
    ? run.trace.stay({ kind: "body" }, body.span, state, () =>
        keepForTriggers(run, evaluate(run, body, { ...env, blame: failure, hypothesis: run.t.true }), env),
      )
    : run.fresh("result", run.vocabulary.sort(declaration.type));
  checkSelfFraming(run, ensures, { ...env, result }, "postcondition");
  if (!body) return;
  const firsthand = run.declarations.recursive(name, name);
  run.trace.stay({ kind: "postcondition" }, ensures.at(0)?.span ?? nameSpan, state, () =>
    consume(run, ensures, { ...env, result }, { blame: violated, firsthand }),
  );
}

/** Inhale the precondition, execute the body, exhale the postcondition. */
function checkMethod(run: Run, method: Method): void {
  const { parameters, results, ensures, body, span } = method;
  const empty = arbitraryState(run, [...parameters, ...results]);
  const state = start(run, method, empty, envOf(empty));
  checkSelfFraming(run, ensures, envOf({ ...state, heap: EMPTY_HEAP }), "postcondition");
  if (!body) return;
  const unproved = blame("lemma.failed", method.nameSpan, "No proof of this lemma was found, with or without induction");
  for (const end of executeBody(run, body, state)) {
    resume(run, end);
    run.trace.advance({ kind: "postcondition" }, ensures.at(0)?.span ?? { ...span, start: span.end - 1 }, end.state, () => ({
      ...end.state,
      heap: consume(run, ensures, envOf(end.state), { blame: method.lemma ? () => unproved : violated }).heap,
    }));
  }
  run.obligations.settle();
  for (const each of allStatements(body))
    if (each.kind === "refute") checkRefuted(run, each.span, run.refutations.get(each) ?? []);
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
