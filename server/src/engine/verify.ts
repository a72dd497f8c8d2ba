import type { MemberResult } from "../core/diagnostics";
import type { Program } from "../core/program";
import { outermost } from "../core/span";
import { Unsupported } from "./blame";
import { Declarations } from "./declarations";
import { FinishedRun, openRun } from "./finished";
import { checkMember } from "./members";
import { Enough } from "./obligations";
import type { EngineOptions } from "./options";
import { Run } from "./run";

/** Verifies one predicate, function or method, against the contracts of the others. */
export function verifyMember(program: Program, name: string, options: EngineOptions): MemberResult {
  return runMember(program, name, options).result;
}

/** The same, with the run and its trace. */
export function runMember(program: Program, name: string, options: EngineOptions): FinishedRun {
  const declarations = new Declarations(program);
  const run = new Run(declarations, declarations.member(name), options);
  const { obligations } = run;
  obligations.prover = options.prover?.(openRun(run));
  try {
    try {
      checkMember(run, run.member);
      obligations.settle();
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      const { span, nameSpan } = run.member;
      const place = outermost(error.span);
      const inside = place.file === span.file && span.start <= place.start && place.end <= span.end;
      const { message } = error;
      obligations.giveUp(
        "unsupported",
        inside ? { span: error.span, message } : { span: nameSpan, message, related: [{ span: error.span, message }] },
      );
      obligations.settle();
    }
    if (obligations.diagnostics.length === 0 && !options.traceOnly && !options.impatient)
      obligations.diagnostics.push(...(options.adviser?.warnings(new FinishedRun(run, obligations.result)) ?? []));
  } catch (error) {
    if (!(error instanceof Enough || error instanceof Unsupported)) throw error;
  } finally {
    run.session.close();
  }
  return new FinishedRun(run, obligations.result);
}
