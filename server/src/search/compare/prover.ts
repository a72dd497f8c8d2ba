// Verifies generated members with the ordinary engine, and the members whose contracts their proofs take for granted.
import type { Assumption } from "../../core/assumptions";
import { spelled } from "../../core/origin";
import type { Caveat } from "../../results/comparison";
import { Dependencies } from "../../trees/dependencies";
import type { Diagnostic } from "../../core/diagnostics";
import { remember } from "../../core/maps";
import type { Program } from "../../core/program";
import { NOWHERE, outermost } from "../../core/span";
import { type EngineOptions, type FinishedRun, runMember } from "../../engine";
import { membersOf } from "../draft";
import { Houdini, type Template } from "../houdini";
import { withAssumed } from "../assumed";
import { withTermination } from "../measures";
import { decide } from "../numbers/decide";
import { decideMember } from "../verify";
import { MISMATCH } from "./product";

/** A product has few candidates and large checks, so each gets what a check of the engine gets at first. */
const HOUDINI_BUDGET = 800_000;

const isError = ({ severity }: Diagnostic) => severity === "error";

export function isUnreached({ code }: Diagnostic): boolean {
  return code.startsWith("refute.failed");
}

export function caveatOf(error: Diagnostic): Caveat {
  if (isUnreached(error)) return { message: "No input meets both preconditions and lets both come to an end." };
  const span = [error.span, error.focus?.span].find((each) => each && outermost(each).file !== NOWHERE);
  if (error.code.startsWith(MISMATCH)) return { message: `${error.message.split(": ")[0]}.` };
  if (error.code === "inconclusive:resource.limit") return { message: "The solver reached its limit.", span };
  return { message: error.message, span };
}

export class Prover {
  /** What the proofs of the user's members have leaned on. */
  readonly assumed = new Set<Assumption>();
  private readonly dependencies: Dependencies;
  private readonly verdicts = new Map<string, readonly Diagnostic[]>();

  /** `original` holds the members as the user wrote them. */
  constructor(
    original: Program,
    private readonly options: EngineOptions,
  ) {
    this.dependencies = new Dependencies(original);
  }

  /** For a member that does not have its invariants inferred. */
  run(program: Program, name: string): { readonly errors: readonly Diagnostic[]; readonly run: FinishedRun } {
    const run = runMember(sliced(program, name), name, { ...this.options, impatient: true });
    return { errors: run.result.diagnostics.filter(isError), run };
  }

  houdini(program: Program, template: Template): Houdini {
    return new Houdini(program, template, this.options, HOUDINI_BUDGET);
  }

  /** The program with the invariants that prove the method, if Krait finds any. */
  withInvariants(program: Program, name: string): Program | undefined {
    const slice = sliced(program, name);
    const method = slice.methods.find((each) => each.name === name);
    const decision = method && decide(slice, method, this.options);
    return decision?.result.verdict === "verified" ? decision.program : undefined;
  }

  /** Why the proof of a generated member does not count: the first of the user's members that it leans on and that is not verified. */
  unfounded(program: Program, name: string): Caveat | undefined {
    const endless = this.endlessScript(program, name);
    if (endless) return caveatOf(endless);
    const used = membersOf(new Dependencies(program).closure([name])).map((each) => each.name);
    for (const member of membersOf(this.dependencies.closure(used))) {
      const error = remember(this.verdicts, member.name, () => {
        const { diagnostics, assumed = [] } = decideMember(this.dependencies.slice(member), member.name, this.options);
        for (const each of assumed) this.assumed.add(each);
        return diagnostics.filter(isError);
      }).at(0);
      if (error) return { message: `It relies on ${spelled(member)}, which is not verified. ${error.message}`, span: error.span };
    }
    return undefined;
  }

  /** The engine leaves open whether the proof scripts that were copied into a method end. */
  private endlessScript(program: Program, name: string): Diagnostic | undefined {
    if (!program.methods.some((each) => each.name === name)) return undefined;
    const result = withTermination(program, name, this.options, () => ({ verdict: "verified", diagnostics: [] }));
    for (const each of withAssumed(program, name, result, this.options.assume).assumed ?? []) this.assumed.add(each);
    return result.diagnostics.find(isError);
  }
}

function sliced(program: Program, name: string): Program {
  const dependencies = new Dependencies(program);
  const member = dependencies.declaration(name);
  return member ? dependencies.slice(member) : program;
}
