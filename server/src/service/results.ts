// From the outcomes of tasks to the verdicts of members and files. Only a finished proof with no error is green.
import type { Assumption } from "../core/assumptions";
import type { Diagnostic, MemberResult, MemberVerdict } from "../core/diagnostics";
import type { Analysis, MemberOutline } from "../frontend/language";
import type { FileVerdict, MemberState } from "../protocol";
import type { Interruption } from "./messages";
import type { Outcome } from "./pool";

export interface MemberReport {
  readonly outline: MemberOutline;
  readonly state: MemberState;
  readonly diagnostics: readonly Diagnostic[];
  readonly cached: boolean;
  readonly ms: number;
  /** For a verified member: the functions, predicates and lemmas that it leans on, and that failed or are inconclusive. */
  readonly reliesOn: readonly string[];
  /** For a verified member: the assumptions that it leans on, or that what it uses leans on. */
  readonly assumed: readonly Assumption[];
}

/** Undefined if there are none. */
export function assumedBy(members: readonly MemberReport[]): Assumption[] | undefined {
  const names = [...new Set(members.flatMap(({ assumed }) => assumed))];
  return names.length > 0 ? names : undefined;
}

export function isError({ severity }: Pick<Diagnostic, "severity">): boolean {
  return severity === "error";
}

/** Whether a diagnostic says that Krait has no answer, and not that the program is wrong. */
export function isGivingUp({ code }: Pick<Diagnostic, "code">): boolean {
  return code.startsWith("inconclusive:") || code === "internal.error";
}

export function memberVerdict(diagnostics: readonly Diagnostic[]): MemberVerdict {
  if (diagnostics.some((each) => isError(each) && !isGivingUp(each))) return "failed";
  return diagnostics.some(isGivingUp) ? "inconclusive" : "verified";
}

export function fileVerdict(analysis: Analysis, members: readonly MemberReport[]): FileVerdict {
  const has = (state: MemberState) => members.some((member) => member.state === state);
  if (analysis.diagnostics.some(isError) || has("invalid")) return "invalid";
  if (has("failed")) return "failed";
  return members.every((member) => member.state === "verified") ? "verified" : "inconclusive";
}

export function diagnosticsOf(member: MemberOutline, outcome: Outcome): readonly Diagnostic[] {
  const graded = (each: Diagnostic): Diagnostic =>
    member.mustBeCallable && each.code === "vacuous.precondition" ? { ...each, severity: "error" } : each;
  if (outcome.kind === "decided") return checked(member, outcome.result).map(graded);
  return [...outcome.found.filter((each) => !isGivingUp(each)), givingUp(member, outcome.cause)];
}

function checked(member: MemberOutline, { verdict, diagnostics }: MemberResult): readonly Diagnostic[] {
  if (verdict === "verified" || memberVerdict(diagnostics) !== "verified") return diagnostics;
  return [...diagnostics, givingUp(member, { why: "bug", detail: `the verdict is ${verdict}, with no error` })];
}

function givingUp(member: MemberOutline, cause: Interruption): Diagnostic {
  const code = cause.why === "bug" ? "internal.error" : `inconclusive:${cause.why}`;
  return { severity: "error", code, message: explanation(member.name, cause), span: member.nameSpan };
}

function explanation(name: string, { why, detail = "" }: Interruption): string {
  switch (why) {
    case "timeout":
      return `Time ran out before ${name} was decided. Raise the timeout, or split the proof into smaller steps.`;
    case "cancelled":
      return `Verification was stopped before ${name} was decided.`;
    case "memory":
      return `Memory ran out before ${name} was decided. Look for quantifiers whose triggers keep matching their own instances.`;
    case "stack":
      return `The program is nested too deeply to decide ${name}. Split its largest expression or block.`;
    case "solver":
      return `The solver failed before ${name} was decided. ${detail}`;
    case "crash":
      return `The worker died before ${name} was decided: ${detail}`;
    case "bug":
      return `Krait failed on ${name}, which is a bug: ${detail}`;
  }
}
