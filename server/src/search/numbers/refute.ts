// Looks for an input on which a method fails: by random testing on small inputs, and by bounded model checking (Biere, Cimatti,
// Clarke and Zhu, TACAS 1999). For `while (i < n) { assert x != 4711 + i; i := i + 1 }` no random x is likely to do, but with the
// loop unrolled once the solver offers x = 4711. The interpreter then has to see the failure on that input.
import { CompiledMethod, lacksContract, type Source } from "../../concrete/compiled";
import type { Assumption } from "../../core/assumptions";
import { integer, le, size, use } from "../../trees/build";
import type { Diagnostic } from "../../core/diagnostics";
import type { Variable } from "../../core/expressions";
import { append } from "../../core/maps";
import type { Method, Program, Statement } from "../../core/program";
import { holdsPointers } from "../../explain/machine-runs";
import { Model } from "../../explain/model";
import { type EngineOptions, runMember } from "../../engine";
import { type Choices, randomChoices } from "../../concrete/choices";
import type { WentWrong } from "../../concrete/outcome";
import { runMethod } from "../../concrete/run";
import { bool, collection, int, type Value } from "../../concrete/values";
import { withMethod } from "../draft";
import { STOP } from "../transform/statements";
import { type FailingRun, unrolled, verifies } from "./exhaustive";
import type { Event, Plan } from "./sampling/execute";
import type { Runs } from "./sampling/runs";
import type { Choice } from "./sampling/unknowns";
import { Prng, type SampleValue } from "./sampling/state";

/** A run that the interpreter has seen go wrong. */
export interface Witness {
  readonly outcome: WentWrong;
  /** The arbitrary values that it read, in order. */
  readonly inputs: readonly Choice[];
  readonly events: readonly Event[];
  /** It also goes wrong there with the callees' bodies. If not, it may only show that a contract is too weak. */
  readonly confirmed: boolean;
  /** The events set the last state at once. */
  readonly isAbridged?: true;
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
  { largest: 200, runs: 30 },
];
const FUEL = { run: 30_000, round: 300_000, interpreter: 5_000_000 };
/** Many runs that are cut short soon, and then a few that go far. Starting one costs as much as many statements. */
const LONG_ROUNDS = {
  many: { runs: 300, fuel: 300_000, total: 20_000_000 },
  far: { runs: 12, fuel: 600_000_000, total: 800_000_000 },
};
const LONG_ARRAY = 1000;
const MOST_UNCONFIRMED = 5;
const UNROLLING = { depths: [1, 2, 3, 5], mostStatements: 500, budget: 60_000, mostChecks: 500 };

export class BugFinder {
  /** The engine has found it in the first iterations, where no invariant is involved. Its arrays are too long for a run. */
  overflow?: Diagnostic;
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
      const method = unrolled(this.method, () => depth, STOP, UNROLLING.mostStatements);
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
      let overflow: Diagnostic | undefined;
      try {
        for (const check of steps.flatMap(({ checks }) => checks).filter(({ answer }) => !answer)) {
          const { path, goal, blame, reason } = check;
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
          if (answer === "failed" && reason.code === "integer.overflow")
            overflow ??= { ...run.complaint({ ...check, answer }), severity: "error", code: `${blame.error}:${reason.code}` };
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
      if (overflow && needsLongArrays(this.program, method, options)) this.overflow = overflow;
      if (this.overflow) break;
    }
    return undefined;
  }

  /** With the program's own bounds, and with inputs at its constants and at the ends of their types. */
  byLongRuns(far = false): Witness | undefined {
    const compiled = new CompiledMethod(this.program, this.method, this.assume);
    const prng = new Prng(Number(far));
    // The one run of a closed method has been tried as a proof.
    if (compiled.run(new Map(), LONG_ROUNDS.many.fuel).ending.kind !== "open") return undefined;
    const pick = ({ type, bounds }: Variable): number => {
      if (type.kind === "bool") return prng.between(0, 1);
      const edges = bounds ? [bounds.least, bounds.most].map(Number).filter(Number.isSafeInteger) : [];
      const marks = [[0], [0, 10, 100, 10_000], this.runs.constants, edges][prng.between(0, 3)];
      const value = (marks.at(prng.between(0, Math.max(0, marks.length - 1))) ?? 0) + prng.between(-2, 2);
      return bounds ? Math.min(Math.max(value, Number(bounds.least)), Number(bounds.most)) : value;
    };
    const { runs, fuel, total } = far ? LONG_ROUNDS.far : LONG_ROUNDS.many;
    for (let [count, left] = [0, total]; count < runs && left > 0; count++) {
      const given = new Map<Source, number>();
      for (let isOpen = true; isOpen;) {
        const run = compiled.run(given, Math.min(fuel, left));
        left -= run.steps;
        if (run.ending.kind === "wrong") return witnessOf({ run, given });
        const source = run.ending.kind === "open" ? run.ending.sources.findLast((each) => !given.has(each)) : undefined;
        if (source) given.set(source, pick(source.variable));
        isOpen = source !== undefined;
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
    const outcome = failure(
      this.program.methods.map((each) =>
        each.name === name || lacksContract(each) ? each : { ...each, body: undefined, provedAs: undefined },
      ),
    );
    if (!outcome) {
      this.unconfirmed++;
      return undefined;
    }
    const callees = this.program.methods.filter(
      (each) => each.name !== name && (each.body ?? each.provedAs) && !lacksContract(each),
    );
    if (callees.length > 0 && failure(this.program.methods)?.focus !== outcome.focus)
      return { outcome, inputs, events, confirmed: false };
    const isInput = ({ variable }: Choice) => !callees.some(({ results }) => results.includes(variable));
    return { outcome, inputs: inputs.filter(isInput), events, confirmed: true };
  }
}

/** If it fails with short arrays too, and no run has shown that, the solver may just have missed a proof. */
function needsLongArrays(program: Program, method: Method, options: EngineOptions): boolean {
  const limits = method.parameters
    .filter(({ type }) => type.kind === "seq")
    .map((each) => le(size(use(each)), integer(LONG_ARRAY)));
  return limits.length > 0 && verifies(program, { ...method, requires: [...method.requires, ...limits] }, options);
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

/** Of a long run only the last state is kept. */
export function witnessOf({ run: { ending, values }, given }: FailingRun): Witness | undefined {
  if (ending.kind !== "wrong") return undefined;
  const { outcome, statement, variables } = ending;
  const state = variables.flatMap((variable, place): Event[] => {
    const value = values[place];
    if (typeof value === "number" && (Number.isNaN(value) || variable.type.kind === "seq")) return [];
    const known =
      typeof value === "number" ? (variable.type.kind === "bool" ? value === 1 : value) : Array.from(value, (each) => each || 0);
    return [{ kind: "result", target: use(variable), value: known }];
  });
  const failing: Event[] =
    statement?.kind === "while" && statement.condition.span !== outcome.span
      ? [{ kind: "head", statement, first: false }]
      : statement?.kind === "while" || statement?.kind === "if"
        ? [{ kind: "test", statement, holds: true }]
        : statement
          ? [{ kind: "statement", statement }]
          : [];
  const inputs = [...given].flatMap(([{ variable }, value]) => (variable.type.kind === "seq" ? [] : { variable, value }));
  return { outcome, inputs, events: [...state, ...failing], confirmed: true, isAbridged: true };
}
