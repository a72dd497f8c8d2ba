// The part of `krait fix` that is about recursion and ending: the proof of a lemma, and the measures that a member lacks.
import { CallGraph } from "../core/call-graph";
import { Dependencies } from "../trees/dependencies";
import type { Method, Program } from "../core/program";
import { allStatements } from "../core/traversal";
import { type EngineOptions, verifyMember } from "../engine";
import type { Insertion, Repair } from "../results/repair";
import { isLemma, proveLemma } from "./lemmas";
import { lackingMeasures, type Measured } from "./measures/clauses";
import { Gaps } from "./measures/gaps";
import { withRoutines } from "./measures/search";

/** `repairRest` finds what else the member needs, in the program with its measures. */
export function repairWithMeasures(
  program: Program,
  name: string,
  options: EngineOptions,
  repairRest: (program: Program) => Repair | undefined,
): Repair | undefined {
  const routine = [...program.functions, ...program.methods].find((each) => each.name === name);
  if (!routine?.body) return repairRest(program);
  const repairOf = ({ insertions, routines }: Measured, rest?: Partial<Repair>): Repair => ({
    insertions: [...(rest?.insertions ?? []), ...insertions],
    changedContracts: [...new Set([...(rest?.changedContracts ?? []), ...routines.filter((each) => each !== name)])],
    brokenCallers: rest?.brokenCallers ?? [],
  });

  const mustEnd = routine.kind === "function" && new Gaps(program).in(routine) !== undefined && verifies(program, name, options);
  const measured = lackingMeasures(program, name, options, mustEnd);
  if (!measured) return repairRest(program);
  const lacks = measured.insertions.length > 0;
  const lemma = routine.kind === "method" && isLemma(routine) ? routine : undefined;
  if ((lacks || lemma) && verifies(measured.program, name, options)) return lacks ? repairOf(measured) : undefined;

  const proof = lemma && withProof(program, lemma, options);
  if (proof) {
    const ending = lackingMeasures(proof.program, name, options, new CallGraph(proof.program.methods).recursive(name, name));
    return ending && repairOf(ending, { insertions: proof.insertions });
  }
  const rest = repairRest(lacks ? measured.program : program);
  return rest && lacks ? repairOf(measured, rest) : rest;
}

function verifies(program: Program, name: string, options: EngineOptions): boolean {
  const dependencies = new Dependencies(program);
  const member = dependencies.declaration(name);
  const slice = member ? dependencies.slice(member) : program;
  return verifyMember(slice, name, { ...options, impatient: true, onDiagnostic: undefined }).verdict === "verified";
}

/** A lemma that the proof calls may have neither a measure nor a proof. The one depends on the other, so it gets both. */
function withProof(program: Program, lemma: Method, options: EngineOptions): Omit<Measured, "routines"> | undefined {
  const statements = proveLemma(program, lemma, options);
  if (!statements) return undefined;
  let proved = withRoutines(program, [{ ...lemma, body: [...(lemma.body ?? []), ...statements] }]);
  const insertions: Insertion[] = [{ kind: "statements", owner: lemma.span, part: "body", statements }];
  const called = new Set(allStatements(statements).flatMap((each) => (each.kind === "call" ? [each.method] : [])));
  for (const callee of program.methods) {
    if (callee.name === lemma.name || !called.has(callee.name) || callee.decreases.length > 0) continue;
    if (verifies(proved, callee.name, options)) continue;
    const inner = withProof(proved, callee, options);
    if (!inner) return undefined;
    proved = inner.program;
    insertions.push(...inner.insertions);
  }
  return { program: proved, insertions };
}
