// Execute: one rule for each statement that neither branches nor jumps.
import type { Expr } from "../../core/expressions";
import { append } from "../../core/maps";
import type { Call, Havoc } from "../../core/program";
import { allocate } from "../allocation";
import { checkInjective, type Claim, locationArguments, quantifiedClaim, underGuards } from "../assertions/claims";
import { consume } from "../assertions/consume";
import type { Guard } from "../assertions/leaves";
import { produce } from "../assertions/produce";
import type { Flow } from "../assertions/walk";
import { blame, type Blame, withArguments } from "../blame";
import { evaluate, keepForTriggers } from "../expressions/evaluate";
import { arbitrary } from "../expressions/machine";
import { give, havoc, tidy, write } from "../heap/heap";
import { closed, EMPTY_HEAP } from "../heap/table";
import { lacking } from "../lacks";
import { fold, unfold } from "../predicates/folding";
import type { Run } from "../run";
import { enter, type Env, envOf, OLD, type State, withLabel } from "../state";
import { checkCall } from "../termination";
import { apply } from "../wands/apply";
import { packageWand } from "../wands/package";
import { cut } from "./cuts";
import { executeBody } from "./flow";
import type { Simple } from "./graph";

/** An assertion is blamed rather than its keyword, and a front end may have its own words. */
function blameFor(statement: Simple, error: string, lead: string | Blame["lead"]): Blame {
  const { span } = "assertion" in statement && statement.kind !== "refute" ? statement.assertion : statement;
  return blame(statement.blame?.error ?? error, span, statement.blame?.lead ?? lead);
}

export function execute(run: Run, statement: Simple, state: State): State {
  const failing = (lead: string | Blame["lead"]): Blame => blameFor(statement, `${statement.kind}.failed`, lead);
  const after = ({ heap, outer }: Pick<Flow, "heap" | "outer">): State => ({ ...state, heap: tidy(run, heap), outer });
  const check = (assertion: Expr, failure: Blame, assuming = false): ReturnType<typeof consume> =>
    consume(run, [assertion], envOf(state), {
      blame: () => failure,
      firsthand: true,
      assuming,
      outer: assuming ? [] : state.outer,
    });
  const isWaived = "under" in statement && statement.under && run.options.assume?.includes(statement.under);
  switch (statement.kind) {
    case "declare":
      return { ...state, store: state.store.set(statement.variable.name, arbitrary(run, statement.variable)) };
    case "assign": {
      const failure = blameFor(statement, "assignment.failed", (show) => `Cannot assign to ${show(statement.target)}`);
      const env = envOf(state, failure);
      const value = keepForTriggers(run, evaluate(run, statement.value, env), env);
      return { ...state, store: state.store.set(statement.target.name, value) };
    }
    case "write":
      return writeField(run, statement, state);
    case "new":
      return newObject(run, statement, state);
    case "call":
      return call(run, statement, state);
    case "inhale":
      return {
        ...state,
        heap: produce(run, [statement.assertion], envOf(state), { blame: () => failing("Cannot inhale this") }),
      };
    case "exhale":
      return after(check(statement.assertion, failing("Cannot exhale this")));
    case "assert": {
      const { view, outer } = check(statement.assertion, failing("The assertion fails"), isWaived);
      return isWaived ? state : { ...state, heap: view, outer };
    }
    case "cut":
      return cut(run, statement, state, blameFor(statement, "assert.failed", "The assertion fails"));
    case "assume":
      if (!statement.under || isWaived)
        check(statement.assertion, blameFor(statement, "inhale.failed", "Cannot assume this"), true);
      return state;
    case "refute":
      run.apart(() =>
        check(statement.assertion, {
          ...failing("Refuted"),
          intercept: (answer) => {
            append(run.refutations, statement, answer);
          },
        }),
      );
      return state;
    case "fold": {
      const failure = failing((show) => `Cannot fold ${show(statement.access.location)}`);
      return after(fold(run, statement.access, { ...envOf(state), blame: failure }, state.outer));
    }
    case "unfold": {
      const failure = failing((show) => `Cannot unfold ${show(statement.access.location)}`);
      return after(unfold(run, statement.access, envOf(state, failure), state.outer));
    }
    case "package":
      return packageWand(run, statement, state, failing("Cannot package the wand"));
    case "apply":
      return after(apply(run, statement.wand, envOf(state, failing("Cannot apply the wand")), state.outer));
    case "isolated":
      run.apart(() => executeBody(run, statement.body, { ...state, heap: EMPTY_HEAP, outer: [] }));
      return state;
    case "havoc":
      return havocResource(run, statement, state);
    case "label": {
      const kept = statement.rewind === undefined ? state.heap : state.labels.get(statement.rewind)?.heap;
      if (!kept) throw new Error(`the label to which ${statement.name} rewinds has not been passed`);
      const heap = statement.rewind === undefined ? kept : closed(kept);
      return { ...state, heap, labels: withLabel(state.labels, statement.name, heap) };
    }
  }
}

/** x.f := v needs all of x.f. */
function writeField(run: Run, statement: Extract<Simple, { kind: "write" }>, state: State): State {
  const { target, value } = statement;
  const { t } = run;
  const failure = blameFor(statement, "assignment.failed", (show) => `Cannot write ${show(target)}`);
  const env = envOf(state, failure);
  const share = { family: run.vocabulary.family(target), args: locationArguments(run, target, env), amount: t.one };
  const written = keepForTriggers(run, evaluate(run, value, env), env);
  const reason = lacking(run, target, { share, wild: t.false }, false, env, state.heap);
  run.trace.use({ kind: "write", resource: target, share, wild: false, value: written, heap: state.heap, path: run.path });
  const heap = write(run, state.heap, share.family, share.args, written, (goal) => {
    run.require(goal, env.blame, reason);
  });
  return { ...state, heap };
}

function newObject(run: Run, { target, fields }: Extract<Simple, { kind: "new" }>, state: State): State {
  const object = allocate(run, state, target.name);
  const heap = fields.reduce(
    (rest, field) =>
      give(run, rest, { family: run.vocabulary.field(field), args: [object], amount: run.t.one }, undefined, "exact").heap,
    state.heap,
  );
  return { ...state, heap, store: state.store.set(target.name, object) };
}

/** ys := m(xs): exhale the precondition, and inhale the postcondition with `old` at the call. */
function call(run: Run, statement: Call, state: State): State {
  const { method, args, targets, span } = statement;
  const callee = run.declarations.method(method);
  const outside = envOf(state, blame("call.failed", span, `Cannot evaluate the arguments of ${method}`));
  const env = {
    ...enter(
      outside,
      callee.parameters,
      args.map((each) => keepForTriggers(run, evaluate(run, each, outside), outside)),
      args,
    ),
    labels: new Map(),
  };
  const violated = withArguments(
    blameFor(statement, "call.precondition", `The precondition of ${method} is not met`),
    callee.parameters,
    args,
  );
  const { heap, view, outer } = consume(run, callee.requires, env, { blame: () => violated, outer: state.outer });
  run.trace.frame(heap);
  if (state.measure) checkCall(run, state.measure, callee, { ...env, heap: view }, span);
  const results = callee.results.map((each) => arbitrary(run, each));
  const returned = {
    ...env,
    store: env.store.bind(callee.results, results),
    scope: state.store.bind(targets, results),
    arguments: new Map([
      ...(env.arguments ?? []),
      ...callee.results.map(({ name }, index): [string, Expr] => [name, targets[index]]),
    ]),
    heap: tidy(run, heap),
    labels: withLabel(env.labels, OLD, view),
  };
  return { ...state, heap: produce(run, callee.ensures, returned), outer, store: state.store.bind(targets, results) };
}

function havocResource(run: Run, { variables, condition, resource, span }: Havoc, state: State): State {
  const { t } = run;
  const error = variables.length === 0 ? "quasihavoc" : "quasihavocall";
  const env = envOf(state, blame(`${error}.failed`, span, "Cannot havoc this"));
  const guards: Guard[] = condition ? [{ kind: "if", condition, holds: true }] : [];
  const claimOf = (inner: Env): Claim => ({
    share: { family: run.vocabulary.family(resource), args: locationArguments(run, resource, inner), amount: t.one },
    wild: t.false,
  });
  const [holds, { share }] =
    variables.length === 0
      ? underGuards(run, guards, env, claimOf)
      : [t.true, quantifiedClaim(run, { variables, triggers: [], guards }, env, claimOf)];
  checkInjective(run, share, resource, env.blame, `${error}.not.injective`);
  return { ...state, heap: havoc(run, state.heap, share, holds) };
}
