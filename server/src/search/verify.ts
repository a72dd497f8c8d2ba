// The verdict on a member: the engine's, with the invariants and measures that Krait finds unasked.
import type { MemberResult } from "../core/diagnostics";
import type { Program } from "../core/program";
import type { EngineOptions } from "../engine";
import { withTermination } from "./measures";
import { verifyWithLoops } from "./numbers";

export function decideMember(program: Program, name: string, options: EngineOptions): MemberResult {
  return withTermination(program, name, options, () => verifyWithLoops(program, name, options));
}
