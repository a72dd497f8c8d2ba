// Infers loop invariants by guess and check. Candidates come from sample runs, as in Daikon (Ernst, Cockrell, Griswold and
// Notkin, IEEE TSE 2001), equations by linear algebra on the samples (Sharma and others, "A Data Driven Approach for Algebraic
// Loop Invariants", ESOP 2013), and Houdini keeps those that are inductive and needed.
//
//     i := 0; s := 0; while (i < n) { s := s + 2; i := i + 1 }; assert s == 2 * n          where 0 <= n
//
// At the loop's head the samples of (i, s) are (0, 0), (1, 2), (2, 4) and so on. They give s == 2 * i, the loop's condition gives
// i <= n, and the two prove the assertion.
import type { Diagnostic, MemberResult } from "../../core/diagnostics";
import type { Method, Program } from "../../core/program";
import type { Inspection } from "../../results/proof";
import type { Repair } from "../../results/repair";
import { allStatements } from "../../core/traversal";
import { inspectMember, type InspectOptions } from "../../explain";
import { type EngineOptions, verifyMember } from "../../engine";
import type { Confirm } from "../machine-runs";
import { decide } from "./decide";
import { inferInvariants } from "./clauses";
import { inspectInferred } from "./inspect";

function methodOf({ methods }: Program, name: string): Method | undefined {
  return methods.find((each) => each.name === name && each.body);
}

/** As `verifyMember`, but a method that asks for it has its loops proved, or its failure confirmed, by Krait. */
export function verifyWithLoops(program: Program, name: string, options: EngineOptions, confirm?: Confirm): MemberResult {
  const method = methodOf(program, name);
  return method?.infersInvariants
    ? decide(program, method, options, false, confirm).result
    : verifyMember(program, name, options);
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
