// Writes the whole contract of a method that has none, from the file's own predicates, by guessing and checking.
//
//     method merge(a: Ref, b: Ref) returns (r: Ref) { ... t := merge(a.next, b) ... }
//
// Each reference may stand for an instance, for fields or for nothing, at the start and at the end. The shape analysis tries the
// combinations, each as the hypothesis of its own recursive calls, and `requires list(a) && list(b) ensures list(r)` loses nothing.
// Of those that get through, the callers choose. One counts once the engine has verified the method with it.
import { binary, eq, integer, ne, NULL, UNPLACED, use } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import type { Method, Program } from "../../core/program";
import { allExpressions, allStatements, bodyExpressions, contractExpressions, isPure } from "../../core/traversal";
import type { Repair } from "../../results/repair";
import { applied, type Draft, UNCHANGED, withMember } from "../draft";
import { asRepair } from "../ghosts";
import { shapeProof } from "../shapes";
import { DraftVerifier } from "../trial";
import { type Claim, Claims, isInstance } from "./claims";
import { getsThrough, type Outline, outlines, withContract } from "./outlines";
import { keepsReachable } from "./reachability";
import { half } from "./templates";

/** How many outlines the callers choose from, and how many contracts get an attempt at a proof. */
const MOST_OUTLINES = 6;
const MOST_PROOFS = 4;

/** For the method, or else for its callees: one that builds a structure verifies with no contract, and only a caller misses it. */
export function wholeContracts(verifier: DraftVerifier, method: Method): Repair | undefined {
  const own = withWholeContract(verifier, UNCHANGED, method);
  if (own) return asRepair(verifier, own);
  const helped = verifier.program.methods
    .filter((each) => each.name !== method.name && calls(method, each.name) && each.span.file === method.span.file)
    .reduce((draft, callee) => withWholeContract(verifier, draft, callee) ?? draft, UNCHANGED);
  if (helped.size === 0) return undefined;
  const draft = proved(verifier, helped, method) ?? withWholeContract(verifier, helped, method);
  return draft && asRepair(verifier, draft);
}

function isBare({ requires, ensures }: Method): boolean {
  return [...requires, ...ensures].every(isPure);
}

function calls({ body }: Method, name: string): boolean {
  return allStatements(body ?? []).some((each) => each.kind === "call" && each.method === name);
}

export function withWholeContract(verifier: DraftVerifier, draft: Draft, method: Method): Draft | undefined {
  if (!method.body || !isBare(method)) return undefined;
  const program = applied(verifier.program, draft);
  const claims = new Claims(program, verifier.slice(draft, method.name), method);
  if (claims.predicates.length === 0) return undefined;
  const callers = program.methods.filter((each) => each.name !== method.name && calls(each, method.name));
  let attempts = 0;
  for (const contract of byCallers(verifier, draft, callers, contractsOf(program, method, claims, callers))) {
    // Fields alone are left to abduction, which finds the amount and the condition of each.
    if (!contract || ++attempts > MOST_PROOFS) return undefined;
    const found = proved(verifier, draft, contract);
    if (found && keepsReachable(verifier, found, method.name)) return found;
  }
  return undefined;
}

/** Nothing stands for an outline with no instance. Smaller shares and further promises come last, for callers that cannot do without them. */
function contractsOf(program: Program, method: Method, claims: Claims, callers: readonly Method[]): (Method | undefined)[] {
  const best = outlines(program, method, claims).slice(0, MOST_OUTLINES);
  const write = ({ before, after }: Outline, shared: readonly Claim[], more: readonly Expr[], share = half()): Method => {
    const clauses = (claim: Claim): Expr[] =>
      claim.clauses(shared.some(({ subject }) => subject === claim.subject) ? share : undefined);
    return withContract(method, before.flatMap(clauses), [...after.flatMap(clauses), ...more]);
  };
  const plain = best.flatMap((outline) => {
    if (![...outline.before, ...outline.after].some(isInstance)) return [undefined];
    const shared = onlyRead(program, method, outline);
    return [...(shared.length > 0 ? [write(outline, shared, [])] : []), write(outline, [], [])];
  });
  const richer = best.slice(0, 1).flatMap((outline) => {
    const facts = promises(program, method, outline, callers);
    const choices = [...facts.map((each) => [each]), ...(facts.length > 1 ? [facts] : [])];
    const shared = onlyRead(program, method, outline);
    // A caller may hold only a half itself, or pass one structure twice.
    const quarter = binary("fraction", integer(1), integer(4));
    return [
      ...(shared.length > 0 ? [write(outline, shared, [], quarter)] : []),
      ...choices.map((more) => write(outline, shared, more)),
    ];
  });
  return [...plain, ...richer];
}

/** The instances that come back, and of which half will do. The caller's half then tells it that nothing has changed. */
function onlyRead(program: Program, method: Method, { before, after }: Outline): Claim[] {
  const kept = before.filter((each) => isInstance(each) && after.some((end) => end.subject === each.subject && isInstance(end)));
  return kept.reduce<Claim[]>((shared, claim) => {
    const more = [...shared, claim];
    const clauses = (each: Claim): Expr[] =>
      each.clauses(more.some(({ subject }) => subject === each.subject) ? half() : undefined);
    return getsThrough(program, withContract(method, before.flatMap(clauses), after.flatMap(clauses))) ? more : shared;
  }, []);
}

/** That a result is not null, and that a function which a caller asks about has of a structure the value that it had. */
function promises(program: Program, method: Method, { before, after }: Outline, callers: readonly Method[]): Expr[] {
  const asked = allExpressions(callers.flatMap((each) => [...bodyExpressions(each), ...contractExpressions(each)]));
  const functions = program.functions.filter(
    ({ name, parameters }) =>
      parameters.length === 1 &&
      parameters[0].type.kind === "ref" &&
      asked.some((each) => each.kind === "application" && each.name === name),
  );
  const whole = (claims: readonly Claim[]): Claim[] => claims.filter(({ kind }) => kind === "instance" || kind === "nonempty");
  return whole(after).flatMap(({ subject }) => {
    const isResult = method.results.includes(subject);
    const sources = whole(before).filter((each) => isResult || each.subject === subject);
    const kept = functions.flatMap(({ name, type }) =>
      sources.map((source) => {
        const [now, body] = [subject, source.subject].map((each): Expr => ({
          kind: "application",
          type,
          span: UNPLACED,
          name,
          args: [use(each)],
        }));
        return eq(now, { kind: "old", type, span: UNPLACED, body });
      }),
    );
    return [...(isResult ? [ne(use(subject), NULL)] : []), ...kept];
  });
}

/** Those with which fewest callers fail, and latest, come first. They are judged one by one, since the first usually suits all. */
function* byCallers(
  verifier: DraftVerifier,
  draft: Draft,
  callers: readonly Method[],
  contracts: readonly (Method | undefined)[],
): Generator<Method | undefined> {
  const rest: { readonly contract: Method | undefined; readonly failing: number; readonly reach: number }[] = [];
  for (const contract of contracts) {
    const failing = callers.flatMap((caller) => {
      const trial = contract && verifier.try(withMember(draft, contract), caller.name);
      // One that waits for a contract of its own gets furthest if nothing is required.
      const isWaiting = isBare(caller) && caller.parameters.some(({ type }) => type.kind === "ref");
      return trial?.kind === "verified" ? [] : [trial?.kind === "failed" && !isWaiting ? trial.reach : 0];
    });
    if (failing.length === 0) yield contract;
    else rest.push({ contract, failing: failing.length, reach: failing.reduce((a, b) => a + b) });
  }
  yield* rest.sort((a, b) => a.failing - b.failing || b.reach - a.reach).map(({ contract }) => contract);
}

/** The draft with the method, and the ghost code and invariants that it takes. */
function proved(verifier: DraftVerifier, draft: Draft, method: Method): Draft | undefined {
  const stated = withMember(draft, method);
  if (verifier.try(stated, method.name).kind === "verified") return stated;
  const proof = shapeProof(new DraftVerifier(applied(verifier.program, stated), verifier.options), method);
  return proof?.isVerified ? withMember(draft, proof.method) : undefined;
}
