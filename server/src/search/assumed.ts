// Which of the assumptions about C's runs the text of a member could lean on.
import type { Assumption } from "../core/assumptions";
import type { MemberResult } from "../core/diagnostics";
import type { Program } from "../core/program";
import { allExpressions, allStatements, bodyExpressions, contractExpressions } from "../core/traversal";

export function withAssumed(
  program: Program,
  name: string,
  result: MemberResult,
  given: readonly Assumption[] = [],
): MemberResult {
  const member = [...program.predicates, ...program.functions, ...program.methods].find((each) => each.name === name);
  if (!member || given.length === 0) return result;
  const statements = member.kind === "method" ? allStatements(member.body ?? []) : [];
  const mayOverflow = allExpressions([...contractExpressions(member), ...bodyExpressions(member)]).some(
    (each) => "machine" in each && each.machine?.overflow === "fails",
  );
  const leansOn = (assumption: Assumption) =>
    result.assumed?.includes(assumption) === true ||
    (assumption === "no-overflow" && mayOverflow) ||
    statements.some((each) => "under" in each && each.under === assumption);
  const assumed = given.filter(leansOn);
  return assumed.length > 0 ? { ...result, assumed } : result;
}
