// Proves loops that have no invariants. docs/loops.md describes the method.
import type { Diagnostic, MemberResult } from "../../core/diagnostics";
import type { Method, Program } from "../../core/program";
import type { Inspection } from "../../results/proof";
import type { Repair } from "../../results/repair";
import { allStatements } from "../../core/traversal";
import { inspectMember, type InspectOptions } from "../../explain";
import { type EngineOptions, verifyMember } from "../../engine";
import { decide } from "./decide";
import { inferInvariants } from "./clauses";
import { inspectInferred } from "./inspect";

function methodOf({ methods }: Program, name: string): Method | undefined {
  return methods.find((each) => each.name === name && each.body);
}

/** As `verifyMember`, but a method that asks for it has its loops proved, or its failure confirmed, by Krait. */
export function verifyWithLoops(program: Program, name: string, options: EngineOptions): MemberResult {
  const method = methodOf(program, name);
  return method?.infersInvariants ? decide(program, method, options).result : verifyMember(program, name, options);
}

export function inspectWithLoops(program: Program, name: string, options: InspectOptions): Inspection {
  const method = methodOf(program, name);
  return method?.infersInvariants ? inspectInferred(program, method, options) : inspectMember(program, name, options);
}

export function loopInvariants(
  program: Program,
  name: string,
  options: EngineOptions,
  error?: Pick<Diagnostic, "span">,
): Repair | undefined {
  const method = methodOf(program, name);
  const hasLoop = allStatements(method?.body ?? []).some(({ kind }) => kind === "while");
  return method && hasLoop ? inferInvariants(program, method, options, error) : undefined;
}
