// Decides what the engine leaves open about termination: by a measure that is guessed and proved, or by the user's assumption.
import type { MemberResult } from "../../core/diagnostics";
import type { Program } from "../../core/program";
import { type EngineOptions, verifyMember } from "../../engine";
import { Gaps } from "./gaps";
import { MeasureSearch } from "./search";

/** `verify` gives the member's result, but for termination. */
export function withTermination(
  program: Program,
  name: string,
  options: EngineOptions,
  verify: () => MemberResult,
): MemberResult {
  const routine = [...program.functions, ...program.methods].find((each) => each.name === name);
  const evident = new Gaps(program);
  if (!routine || !evident.in(routine)) return verify();
  const search = new MeasureSearch(program, options);
  // The first guess is nearly always right, and then one verification serves for both questions.
  const isSimple = routine.kind === "function" && routine.decreases.length === 0 && evident.groupOf(routine).length === 1;
  const guess = isSimple ? search.firstGuess(routine) : undefined;
  const guessed = guess && verifyMember(guess, name, { ...options, onDiagnostic: undefined });
  if (guessed?.verdict === "verified") return guessed;

  const result = verify();
  if (result.verdict !== "verified") return result;
  if (options.assume?.includes("termination")) return { ...result, assumed: ["termination"] };
  const gap = new Gaps(program, search).in(routine);
  if (!gap) return result;
  const message = `${gap.problem} ${gap.remedy}, or take it on trust with \`--assume termination\`.`;
  return {
    verdict: "inconclusive",
    diagnostics: [...result.diagnostics, { severity: "error", code: "inconclusive:termination", message, span: gap.span }],
  };
}
