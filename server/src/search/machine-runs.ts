// Confirms the failures of a method with pointers or with the machine's integers, whose values a sample run has no room for.
//
//     requires \valid(p) && \valid(q)  { *p = 1; *q = 2; assert(*p == 1); }        goes wrong in a run that starts with q = p
import type { Choices } from "../concrete/choices";
import type { WentWrong } from "../concrete/outcome";
import { runMethod } from "../concrete/run";
import type { Diagnostic, MemberResult } from "../core/diagnostics";
import { isWritten } from "../core/origin";
import type { Method, Program } from "../core/program";
import type { Span } from "../core/span";
import { allStatements } from "../core/traversal";
import { type EngineOptions, type FinishedRun, type Obligation, runMember } from "../engine";
import { choicesByChance, choicesFromModel, entriesOf, isFailureOf, usesMachine, usesMemory } from "../explain/machine-runs";

/** In steps of the interpreter. */
const FUEL = { run: 20_000, early: 100_000, late: 400_000, long: 5_000_000 };
const RUNS = { early: 40, late: 400 };
const MOST_SHOWN = 8;

interface Failure {
  readonly outcome: WentWrong;
  readonly input: string;
}

/** The failure of a method as it is written, confirmed. Undefined if a few runs show none. */
export type Confirm = (result: MemberResult) => MemberResult | undefined;

/** `verify` gives the method's result by the other searches. */
export function withRuns(
  program: Program,
  name: string,
  options: EngineOptions,
  verify: (confirm?: Confirm) => MemberResult,
): MemberResult {
  const method = program.methods.find((each) => each.name === name && each.body && each.infersInvariants);
  if (!method || !(usesMemory(method) || usesMachine(method))) return verify();
  const runs = new MachineRuns(program, method, options);
  // A search for invariants takes longest where there are none.
  const mustSearch = allStatements(method.body ?? []).some((each) => each.kind === "while" && !each.invariants.some(isWritten));
  if (mustSearch && usesMemory(method)) runs.byChance(RUNS.early, FUEL.early);
  const early = runs.told({ verdict: "inconclusive", diagnostics: [] });
  if (early.verdict === "failed") return early;
  const result = verify((asWritten) => {
    if (mustSearch || !usesMemory(method)) return undefined;
    runs.byChance(RUNS.late, FUEL.late);
    return runs.isEmpty ? undefined : runs.told(asWritten);
  });
  if (result.verdict === "verified" || result.diagnostics.some(({ confirmed }) => confirmed)) return result;
  runs.byChance(RUNS.late, FUEL.late);
  if (runs.isEmpty) runs.byModels(result.diagnostics);
  if (runs.isEmpty && usesMemory(method)) runs.atLength();
  return runs.told(result);
}

class MachineRuns {
  private readonly failures: Failure[] = [];
  private readonly chance: (seed: number) => Choices;
  private traced?: FinishedRun;
  /** Of a run that was cut short. */
  private longSeed?: number;
  /** The runs by chance so far, and their steps. */
  private seed = 0;
  private spent = 0;

  constructor(
    private readonly program: Program,
    private readonly method: Method,
    private readonly options: EngineOptions,
  ) {
    this.chance = choicesByChance(method);
  }

  get isEmpty(): boolean {
    return this.failures.length === 0;
  }

  byChance(count: number, fuel: number): void {
    while (this.seed < count && this.spent < fuel) {
      const steps = this.attempt(this.chance(++this.seed), FUEL.run);
      if (steps > FUEL.run) this.longSeed ??= this.seed;
      this.spent += steps;
    }
  }

  atLength(): void {
    if (this.longSeed !== undefined) this.attempt(this.chance(this.longSeed), FUEL.long);
  }

  byModels(diagnostics: readonly Diagnostic[]): void {
    const { trace } = this;
    try {
      for (const diagnostic of diagnostics) {
        const isOpen = ({ path, goal }: Obligation) => trace.session.prove(path, goal, FUEL.early) === "failed";
        const check = this.checks().find((each) => isAt(each.blame.span, diagnostic.span) && !each.answer && isOpen(each));
        for (const choices of check ? choicesFromModel(trace, check) : []) this.attempt(choices, FUEL.run);
      }
    } finally {
      trace.session.close();
    }
  }

  /** The result with the failures that have been seen, each on its shortest input and in the engine's words. */
  told(result: MemberResult): MemberResult {
    const confirmed: Diagnostic[] = [];
    const isTold = ({ code, span }: Diagnostic) => confirmed.some((each) => each.code === code && isAt(each.span, span));
    for (const { outcome, input } of this.failures.toSorted((a, b) => a.input.length - b.input.length)) {
      const matching = this.checks().filter((each) => isFailureOf(this.trace, each, outcome));
      const check = matching.find(({ reason }) => isAt(reason.span, outcome.focus)) ?? matching.at(0);
      if (!check) continue;
      const complaint = this.trace.complaint(check);
      const message = `${complaint.message} A run${input && ` that starts with ${input}`} confirms it.`;
      const told: Diagnostic = {
        ...complaint,
        severity: "error",
        code: `${check.blame.error}:${check.reason.code}`,
        message,
        confirmed: true,
      };
      if (!isTold(told)) confirmed.push(told);
    }
    if (confirmed.length === 0) return result;
    const others = result.diagnostics.filter((each) => !isTold(each) && !each.code.startsWith("inconclusive"));
    return { ...result, verdict: "failed", diagnostics: [...confirmed, ...others].sort((a, b) => a.span.start - b.span.start) };
  }

  private get trace(): FinishedRun {
    return (this.traced ??= runMember(this.program, this.method.name, {
      ...this.options,
      traceOnly: true,
      onDiagnostic: undefined,
    }));
  }

  private checks(): Obligation[] {
    return this.trace.trace.steps.flatMap(({ checks }) => checks);
  }

  /** Returns the steps that it took. */
  private attempt(choices: Choices, fuel: number): number {
    const { name, parameters } = this.method;
    const { outcome, start, declared, steps } = runMethod(this.program, name, { choices, fuel, assume: this.options.assume });
    if (outcome.kind !== "wrong" || outcome.member !== name || !start) return steps;
    const entries = entriesOf(start, parameters, declared).map((each) => `${each.name} = ${each.text}`);
    this.failures.push({
      outcome,
      input: [...entries.slice(0, MOST_SHOWN), ...(entries.length > MOST_SHOWN ? ["…"] : [])].join(", "),
    });
    return steps;
  }
}

const isAt = (a: Span, b: Span): boolean => a.file === b.file && a.start === b.start && a.end === b.end;
