import type { MemberResult } from "../core/diagnostics";
import type { Program } from "../core/program";
import type { EngineOptions } from "./options";

/** Verifies one predicate, function or method, against the contracts of the others. */
export function verifyMember(program: Program, name: string, _options: EngineOptions): MemberResult {
  const member = [...program.predicates, ...program.functions, ...program.methods].find((each) => each.name === name);
  if (!member) throw new Error(`no member ${name}`);
  const message = "The engine cannot decide this member.";
  return {
    verdict: "inconclusive",
    diagnostics: [{ severity: "error", code: "inconclusive:unsupported", message, span: member.nameSpan }],
  };
}
