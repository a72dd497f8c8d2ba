// What `krait fix` adds to one member: the whole proof of loops over linked structures; or else ghost code; or else permission
// clauses, if they are allowed; or else loop invariants.
//
// Ghost code and invariants may need each other. With an array inside a predicate, `unfold array(a)` gives a[i] only if an
// invariant bounds i, and no invariant is preserved by a body that cannot write a[i]. So ghost code is searched for first, with
// the likely bounds taken for granted and only permissions checked. Houdini then finds the invariants of the method with it.
import { placed } from "../trees/build";
import type { Expr } from "../core/expressions";
import type { Member, Method, Program, While } from "../core/program";
import { allExpressions, allStatements, isPure } from "../core/traversal";
import type { EngineOptions } from "../engine";
import type { Repair } from "../results/repair";
import { isNew, newSpan, replaceStatements } from "./blocks";
import { preventOverflows } from "./contracts/overflow";
import { wholeContracts } from "./contracts/whole";
import { insertionsOf, UNCHANGED, withMember, withMethod } from "./draft";
import { repairWithMeasures } from "./ending";
import { repairFrom } from "./ghosts";
import { search } from "./ghosts/search";
import { loopInvariants, verifyWithLoops } from "./numbers";
import { invariantProofs } from "./numbers/clauses";
import { withLemmaCalls } from "./numbers/lemma-calls";
import { withOpenPredicates } from "./numbers/opened";
import { likelyInvariants } from "./numbers/strategy";
import { isInBareThread, parallelClauses } from "./parallel";
import { followsLinks, type ShapeProof, shapeProof } from "./shapes";
import { fillsOwnArray, sweepProof, sweepsOf } from "./sweeps";
import { DraftVerifier } from "./trial";

export function repairMember(program: Program, name: string, options: EngineOptions, contracts: boolean): Repair | undefined {
  // It has no body to put a proof in.
  if (program.methods.some((each) => each.name === name && each.lemma)) return undefined;
  const prevented = contracts ? overflowRepair(program, name, options) : undefined;
  return prevented ?? repairWithMeasures(program, name, options, (measured) => repairRest(measured, name, options, contracts));
}

/** The preconditions that prevent a method's overflows. */
export function overflowRepair(program: Program, name: string, options: EngineOptions): Repair | undefined {
  const original = program.methods.find((each) => each.name === name);
  const method = original && preventOverflows(program, original, options)?.method;
  if (!method) return undefined;
  const isProved = (within: Program, caller: string) =>
    verifyWithLoops(within, caller, { ...options, onDiagnostic: undefined }).verdict === "verified";
  const brokenCallers = program.methods
    .filter(
      (each) =>
        each !== original &&
        allStatements(each.body ?? []).some(
          (call) =>
            call.kind === "call" &&
            [call.method, program.methods.find((callee) => callee.name === call.method)?.provedAs].includes(name),
        ),
    )
    .filter((each) => !isProved(withMethod(program, method), each.name) && isProved(program, each.name))
    .map((each) => each.name);
  return { insertions: insertionsOf(method), changedContracts: [name], brokenCallers };
}

function repairRest(program: Program, name: string, options: EngineOptions, contracts: boolean): Repair | undefined {
  const verifier = new DraftVerifier(program, options);
  const problem = { verifier, name, contracts: false };
  const first = verifier.try(UNCHANGED, name);
  if (first.kind === "verified") return undefined;
  const member = verifier.member(UNCHANGED, name);
  const clauses = member.kind === "method" && first.kind === "failed" && isInBareThread(first) ? parallelClauses(member) : [];
  if (clauses.length > 0) return { insertions: clauses, changedContracts: [], brokenCallers: [] };
  const loops = member.kind === "method" ? allStatements(member.body ?? []).filter((each) => each.kind === "while") : [];
  const byShapes = (): Repair | undefined => repairOf(member.kind === "method" ? shapeProof(verifier, member) : undefined);
  // Ghost code alone seldom helps a loop that holds nothing, and takes long to show it.
  const bare = loops.filter(({ invariants }) => invariants.every(isPure));
  const shaped = bare.length > 0 ? byShapes() : undefined;
  if (shaped || (!contracts && bare.some((loop) => followsLinks(verifier.slice(UNCHANGED, name), loop)))) return shaped;
  const sweeps = member.kind === "method" ? sweepsOf(member) : [];
  const bySweeps = (): Repair | undefined => {
    const method = member.kind === "method" ? sweepProof(verifier, member, sweeps) : undefined;
    return repairOf(method && { method, isVerified: true });
  };
  // The other searches take their permissions from the contract, which says nothing of an array that the method makes.
  const isOwn = member.kind === "method" && sweeps.some((each) => fillsOwnArray(member, each));
  const swept = isOwn ? bySweeps() : undefined;
  if (swept) return swept;
  // No ghost statement lets such a loop read the heap in its condition.
  const testsHeap = allExpressions(bare.map(({ condition }) => condition)).some(({ kind }) => kind === "field");
  const found =
    (testsHeap ? undefined : repairFrom(problem, UNCHANGED, first)) ??
    (loops.length > 0 ? undefined : byShapes()) ??
    (contracts && member.kind === "method" ? wholeContracts(verifier, member) : undefined) ??
    (contracts ? repairFrom({ ...problem, contracts }, UNCHANGED, first) : undefined) ??
    // Loops whose invariants hold permissions are more likely to lack one clause than a whole proof.
    (loops.length > 0 && bare.length === 0 ? byShapes() : undefined);
  if (found || member.kind !== "method" || loops.length === 0) return found;
  const slice = verifier.slice(UNCHANGED, name);
  /** `draft` is a variant of the member, and `checked` one with the same loops that needs no further ghost code. */
  const byInvariants = (draft: Member | undefined, checked = draft): Repair | undefined => {
    if (draft?.kind !== "method" || checked?.kind !== "method") return undefined;
    const proofs = invariantProofs(verifier.slice(withMember(UNCHANGED, checked), name), checked, options);
    const proved = withInvariants(draft, new Map(proofs.map(({ loop, invariants }) => [loop, invariants])));
    return proofs.length > 0 ? repairFrom(problem, withMember(UNCHANGED, proved)) : undefined;
  };
  const byLemmas = () =>
    withLemmaCalls(verifier, member).reduce<Repair | undefined>((done, each) => done ?? byInvariants(each), undefined);
  const lastly = (): Repair | undefined => (isOwn ? undefined : bySweeps());
  if (slice.predicates.length === 0) return byLemmas() ?? loopInvariants(slice, name, options) ?? lastly();

  const opened = withOpenPredicates(slice, member);
  const whileOpen = () => byInvariants(opened?.method, opened?.closed);
  const whileFolded = () => byInvariants(withGhostCode(verifier, member));
  return (testsHeap ? (whileOpen() ?? whileFolded()) : (whileFolded() ?? whileOpen())) ?? lastly();
}

function repairOf(proof: ShapeProof | undefined): Repair | undefined {
  return proof?.isVerified ? { insertions: insertionsOf(proof.method), changedContracts: [], brokenCallers: [] } : undefined;
}

/** The method with the permissions of its loops, and ghost code with which it lacks none. */
export function withGhostCode(verifier: DraftVerifier, method: Method): Member | undefined {
  const { name } = method;
  const hopeful = withInvariants(method, likelyInvariants(verifier.slice(UNCHANGED, name), method));
  const lenient = new DraftVerifier(verifier.program, { ...verifier.options, onlyPermissions: true });
  const found = search({ verifier: lenient, name, contracts: false }, withMember(UNCHANGED, hopeful))?.draft.get(name);
  return (
    found &&
    replaceStatements(found, (_, loop) =>
      loop.kind === "while"
        ? [{ ...loop, invariants: loop.invariants.filter((each) => !isNew(each) || !isPure(each)) }]
        : undefined,
    )
  );
}

export function withInvariants(method: Method, added: ReadonlyMap<While, readonly Expr[]>): Member {
  return replaceStatements(method, (original, rebuilt) => {
    if (original.kind !== "while" || rebuilt.kind !== "while") return undefined;
    const clauses = (added.get(original) ?? []).map((each) => placed(each, newSpan()));
    return [{ ...rebuilt, invariants: [...rebuilt.invariants, ...clauses] }];
  });
}
