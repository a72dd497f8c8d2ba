// Runs the ordinary engine on a draft, as far as its first new failure.
import { Dependencies } from "../trees/dependencies";
import type { Diagnostic } from "../core/diagnostics";
import type { Member, Program } from "../core/program";
import { outermost } from "../core/span";
import { type EngineOptions, type FinishedRun, type Obligation, runMember, type Step } from "../engine";
import { Executions } from "../explain/executions";
import { applied, type Draft } from "./draft";
import { isNew } from "./blocks";

export interface Failure {
  readonly run: FinishedRun;
  readonly executions: Executions;
  readonly check: Obligation;
  /** The step that has the check, and then those that it lies in. */
  readonly steps: readonly Step[];
  /** It is in something that was added. */
  readonly inAddition: boolean;
  /** How much of the program's own text was passed before it. */
  readonly reach: number;
}

/** `stuck`: it does not verify, and there is no failed check to work on. */
export type Trial =
  { readonly kind: "verified"; readonly run: FinishedRun } | { readonly kind: "stuck" } | ({ readonly kind: "failed" } & Failure);

export function errorKey({ code, span }: Pick<Diagnostic, "code" | "span">): string {
  const { file, start, end } = outermost(span);
  return `${code} ${file} ${start} ${end}`;
}

export function keyOf({ blame, reason }: Obligation): string {
  return errorKey({ code: `${blame.error}:${reason.code}`, span: blame.span });
}

function isAddition({ action }: Step): boolean {
  if (action.kind === "conjunct") return isNew(action.expr);
  return "statement" in action && isNew(action.statement);
}

export class DraftVerifier {
  constructor(
    readonly program: Program,
    readonly options: EngineOptions,
  ) {}

  member(draft: Draft, name: string): Member {
    const { predicates, functions, methods } = this.program;
    const member = draft.get(name) ?? [...predicates, ...functions, ...methods].find((each) => each.name === name);
    if (!member) throw new Error(`there is no member ${name}`);
    return member;
  }

  slice(draft: Draft, name: string): Program {
    return new Dependencies(applied(this.program, draft)).slice(this.member(draft, name));
  }

  /** Errors with a key in `tolerated` are passed over, and so are the checks that are `presumed`. */
  try(draft: Draft, name: string, tolerated: ReadonlySet<string> = new Set(), presumed?: EngineOptions["presumed"]): Trial {
    const stopsAt = (error: Diagnostic): boolean => !tolerated.has(errorKey(error));
    const run = runMember(this.slice(draft, name), name, {
      ...this.options,
      onDiagnostic: undefined,
      stopsAt,
      impatient: true,
      presumed,
    });
    const errors = run.result.diagnostics.filter((each) => each.severity === "error" && stopsAt(each));
    if (errors.length === 0) return { kind: "verified", run };
    const isFailed = (check: Obligation): boolean =>
      check.answer === "failed" && !check.blame.intercept && !tolerated.has(keyOf(check));
    const step = run.trace.steps.find(({ checks }) => checks.some(isFailed));
    const check = step?.checks.find(isFailed);
    if (!step || !check) return { kind: "stuck" };
    const executions = new Executions(run);
    const steps = executions.enclosing(step);
    const counts = (each: Step): boolean => each.action.kind !== "join" && !executions.enclosing(each).some(isAddition);
    const inAddition = steps.some(isAddition);
    const within = inAddition ? 0 : 1 - 1 / (1 + step.checks.indexOf(check));
    return {
      kind: "failed",
      run,
      executions,
      check,
      steps,
      inAddition,
      reach: run.trace.steps.slice(0, step.id).filter(counts).length + within,
    };
  }
}
