// Looks for an input on which a method fails: by random testing on small inputs, and by bounded model checking (Biere, Cimatti,
// Clarke and Zhu, TACAS 1999). For `while (i < n) { assert x != 4711 + i; i := i + 1 }` no random x is likely to do, but with the
// loop unrolled once the solver offers x = 4711. The interpreter then has to see the failure on that input.
import type { Assumption } from "../../core/assumptions";
import type { Variable } from "../../core/expressions";
import { append } from "../../core/maps";
import type { Method, Program, Statement } from "../../core/program";
import { allStatements } from "../../core/traversal";
import { holdsPointers } from "../../explain/machine-runs";
import { Model } from "../../explain/model";
import { type EngineOptions, runMember } from "../../engine";
import { type Choices, randomChoices } from "../../concrete/choices";
import type { WentWrong } from "../../concrete/outcome";
import { runMethod } from "../../concrete/run";
import { bool, collection, int, type Value } from "../../concrete/values";
import { withMethod } from "../draft";
import { unroll } from "../transform/expand";
import { NameSupply } from "../transform/rename";
import { STOP } from "../transform/statements";
import { withLoops } from "./scheme";
import type { Event, Plan } from "./sampling/execute";
import type { Runs } from "./sampling/runs";
import type { Choice } from "./sampling/unknowns";
import type { SampleValue } from "./sampling/state";

/** A run that the interpreter has seen go wrong. */
export interface Witness {
  readonly outcome: WentWrong;
  /** The arbitrary values that it read, in order. */
  readonly inputs: readonly Choice[];
  readonly events: readonly Event[];
  /** It also goes wrong there with the callees' bodies. If not, it may only show that a contract is too weak. */
  readonly confirmed: boolean;
}

/** Small sizes first, so that the failure is easy to follow. */
const ROUNDS = [
  { largest: 1, runs: 12 },
  { largest: 2, runs: 18 },
  { largest: 4, runs: 24 },
  { largest: 9, runs: 24 },
];
const MORE_ROUNDS = [
  { largest: 5, runs: 600 },
  { largest: 24, runs: 200 },
];
const FUEL = { run: 30_000, round: 300_000, interpreter: 5_000_000 };
/** Above the numbers of the names in a product. */
const FIRST_COPY = 2_000_000;
const MOST_UNCONFIRMED = 5;
const UNROLLING = { depths: [1, 2, 3, 5], mostStatements: 500, budget: 60_000, mostChecks: 500 };

export class BugFinder {
  private unconfirmed = 0;

  constructor(
    private readonly program: Program,
    private readonly method: Method,
    private readonly runs: Runs,
    private readonly assume?: readonly Assumption[],
  ) {}

  byChance(thorough = false): Witness | undefined {
    let number = thorough ? 1000 : 0;
    for (const { largest, runs } of thorough ? MORE_ROUNDS : ROUNDS) {
      for (
        let [count, steps] = [0, 0];
        count < runs && steps < FUEL.round && this.unconfirmed < MOST_UNCONFIRMED;
        count++, number++
      ) {
        const sampled = this.runs.run(this.runs.plan(number, largest, FUEL.run));
        const witness = sampled.failed && !sampled.unknowns.bent && this.confirm(this.runs.plan(number, largest, FUEL.run));
        if (witness) return witness;
        steps += sampled.steps;
      }
    }
    return undefined;
  }

  byUnrolling(options: EngineOptions): Witness | undefined {
    let asked = 0;
    for (const depth of UNROLLING.depths) {
      const method = unrolled(this.method, depth);
      if (!method) return undefined;
      const run = runMember(withMethod(this.program, method), method.name, {
        ...options,
        traceOnly: true,
        onDiagnostic: undefined,
      });
      const { steps } = run.trace;
      const origins = new Map([
        ...[...method.parameters, ...method.results].map((each) => [each, steps.at(0)?.state.store.get(each.name)] as const),
        ...steps.flatMap(({ action, state }): (readonly [Variable | Statement, ReturnType<typeof state.store.get>])[] =>
          action.kind === "statement" && action.statement.kind === "declare"
            ? [[action.statement, state.store.get(action.statement.variable.name)]]
            : [],
        ),
      ]);
      try {
        for (const { path, goal } of steps.flatMap(({ checks }) => checks).filter(({ answer }) => !answer)) {
          const answer = run.session.prove(path, goal, UNROLLING.budget);
          if (answer === "exhausted" || ++asked > UNROLLING.mostChecks || this.unconfirmed > 2 * MOST_UNCONFIRMED)
            return undefined;
          const model =
            answer === "failed" &&
            Model.find(
              run,
              path,
              goal,
              [...origins.values()].filter((each) => each !== undefined),
            );
          if (!model) continue;
          const given = (origin: Variable | Statement): SampleValue | undefined => {
            const term = origins.get(origin);
            return term && rough(model.value(term));
          };
          const witness = this.confirm({ ...this.runs.plan(0, depth, FUEL.run), given }, method);
          if (witness) return witness;
        }
      } finally {
        run.session.close();
      }
    }
    return undefined;
  }

  /** Whatever the sample run ran, the interpreter runs the method as it was written. */
  private confirm(plan: Plan, executed = this.method): Witness | undefined {
    const events: Event[] = [];
    const sampled = this.runs.run({ ...plan, listen: (event) => events.push(event) }, executed);
    const inputs = [...sampled.unknowns.tape];
    const { name } = this.method;
    const failure = (methods: readonly Method[]): WentWrong | undefined => {
      const { outcome } = runMethod({ ...this.program, methods }, name, {
        choices: replaying(inputs),
        fuel: FUEL.interpreter,
        assume: this.assume,
      });
      return outcome.kind === "wrong" && outcome.member === name ? outcome : undefined;
    };
    const outcome = failure(this.program.methods.map((each) => (each.name === name ? each : { ...each, body: undefined })));
    if (!outcome) {
      this.unconfirmed++;
      return undefined;
    }
    const callees = this.program.methods.filter((each) => each.name !== name && each.body);
    if (callees.length > 0 && failure(this.program.methods)?.focus !== outcome.focus)
      return { outcome, inputs, events, confirmed: false };
    const isInput = ({ variable }: Choice) => !callees.some(({ results }) => results.includes(variable));
    return { outcome, inputs: inputs.filter(isInput), events, confirmed: true };
  }
}

function replaying(inputs: readonly Choice[]): Choices {
  const queues = new Map<string, SampleValue[]>();
  for (const { variable, value } of inputs) append(queues, variable.name, value);
  const random = randomChoices(1);
  return {
    value(question) {
      const next = question.unknown.kind === "variable" ? queues.get(question.unknown.name)?.shift() : undefined;
      return next === undefined || typeof next === "string" || holdsPointers(question.type)
        ? random.value(question)
        : exact(next);
    },
  };
}

function exact(value: SampleValue): Value {
  if (typeof value === "object") return collection("seq", value.map(exact));
  return typeof value === "boolean" ? bool(value) : int(typeof value === "number" ? value : 0);
}

function rough(value: Value): SampleValue | undefined {
  if (value.kind === "int") return Number(value.value);
  if (value.kind === "bool") return value.value;
  return value.kind === "seq" ? value.elements.map((each) => rough(each) ?? 0) : undefined;
}

/** The executions in which no loop has more than so many iterations. Undefined if they cannot be written out. */
function unrolled(method: Method, depth: number): Method | undefined {
  const supply = new NameSupply(FIRST_COPY);
  let longest = 0;
  const body = withLoops(method.body ?? [], (loop, inside) => {
    longest = Math.max(longest, allStatements(inside).length * depth);
    const bound = longest > UNROLLING.mostStatements ? 0 : depth;
    return unroll({ ...loop, body: inside }, supply, { bound, beyond: STOP })[0];
  });
  return Math.max(longest, allStatements(body).length) > UNROLLING.mostStatements ? undefined : { ...method, body };
}
