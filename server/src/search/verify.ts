// The verdict on a member: the engine's, with the invariants and measures that Krait finds unasked.
import type { MemberResult } from "../core/diagnostics";
import type { Program } from "../core/program";
import type { EngineOptions } from "../engine";
import { withLoopAdvice } from "../explain/loops";
import { withAssumed } from "./assumed";
import { withOverflowAdvice } from "./contracts/overflow";
import { withRuns } from "./machine-runs";
import { withTermination } from "./measures";
import { verifyWithLoops } from "./numbers";

export function decideMember(program: Program, name: string, options: EngineOptions): MemberResult {
  const decided = withTermination(program, name, options, () =>
    withRuns(program, name, options, (confirm) => verifyWithLoops(program, name, options, confirm)),
  );
  const result = withAssumed(program, name, withOverflowAdvice(program, name, options, decided), options.assume);
  const method = program.methods.find((each) => each.name === name && !each.infersInvariants);
  return method ? { ...result, diagnostics: result.diagnostics.map((each) => withLoopAdvice(method, each)) } : result;
}
