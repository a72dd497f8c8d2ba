// The best that each search has for a method which none of them proves. Whoever asks verifies these, and sees what remains.
import type { Program } from "../core/program";
import { allStatements, isPure } from "../core/traversal";
import type { EngineOptions } from "../engine";
import type { Repair } from "../results/repair";
import { insertionsOf, UNCHANGED, withMember } from "./draft";
import { withGhostCode, withInvariants } from "./fix";
import { partialInvariants } from "./numbers/clauses";
import { followsLinks, shapeProof } from "./shapes";
import { DraftVerifier } from "./trial";

export type ProofSource = "shapes" | "numbers";

export function partialProof(program: Program, name: string, options: EngineOptions, source: ProofSource): Repair | undefined {
  const verifier = new DraftVerifier(program, options);
  const method = verifier.member(UNCHANGED, name);
  if (method.kind !== "method" || method.infersInvariants) return undefined;
  let proof = source === "shapes" ? shapeProof(verifier, method)?.method : undefined;
  if (source === "numbers") {
    const slice = verifier.slice(UNCHANGED, name);
    const loops = allStatements(method.body ?? []).filter((each) => each.kind === "while");
    if (loops.some((loop) => loop.invariants.every(isPure) && followsLinks(slice, loop))) return undefined;
    const opened = slice.predicates.length > 0 ? withGhostCode(verifier, method) : method;
    if (opened?.kind !== "method") return undefined;
    const proofs =
      loops.length > 0 ? partialInvariants(verifier.slice(withMember(UNCHANGED, opened), name), opened, options) : [];
    const annotated = withInvariants(opened, new Map(proofs.map(({ loop, invariants }) => [loop, invariants])));
    if (annotated.kind === "method") proof = annotated;
  }
  const insertions = proof ? insertionsOf(proof) : [];
  return insertions.length > 0 ? { insertions, changedContracts: [], brokenCallers: [] } : undefined;
}
