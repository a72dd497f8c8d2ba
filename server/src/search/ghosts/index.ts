// Infers ghost statements and permission clauses. Nothing here is trusted: every draft is verified by the ordinary engine.
import { WILDCARD } from "../../trees/build";
import type { Diagnostic } from "../../core/diagnostics";
import type { Member, Program } from "../../core/program";
import type { Repair } from "../../results/repair";
import { outermost, type Span } from "../../core/span";
import { allExpressions, allStatements, bodyExpressions, contractExpressions } from "../../core/traversal";
import type { EngineOptions } from "../../engine";
import { templateOf, soleAccess } from "../contracts/templates";
import { clauseLists, type Draft, insertionsOf, membersOf, UNCHANGED, withClauses, withMember } from "../draft";
import { minimise } from "./minimise";
import { type Found, type RepairProblem, search } from "./search";
import { isNew, replaceStatements } from "../blocks";
import { DraftVerifier, errorKey, keyOf, type Trial } from "../trial";

/** What makes one error go, with no new one before it: ghost code, or else clauses. */
export function repairError(
  program: Program,
  name: string,
  options: EngineOptions,
  error: Pick<Diagnostic, "code" | "span">,
): Repair[] {
  const verifier = new DraftVerifier(program, options);
  const target = errorKey(error);
  // The errors before it are passed over.
  const tolerated = new Set<string>();
  let first = verifier.try(UNCHANGED, name);
  while (first.kind === "failed" && keyOf(first.check) !== target)
    first = verifier.try(UNCHANGED, name, tolerated.add(keyOf(first.check)), first.steps[0].first);
  if (first.kind !== "failed") return [];
  const failure = first;
  const served = failure.steps[failure.steps.length - 1].span;
  // The same statement may go on to fail in another way, which is no fix to the user's eye.
  const settlesFor: RepairProblem["settlesFor"] = ({ reach, check, steps, inAddition }) =>
    reach > failure.reach &&
    !inAddition &&
    keyOf(check) !== target &&
    (steps[steps.length - 1].span !== served || (check.blame.span !== failure.check.blame.span && !check.reason.lack));
  const found =
    repairFrom({ verifier, name, tolerated, settlesFor, contracts: false }, UNCHANGED, failure) ??
    repairFrom({ verifier, name, tolerated, settlesFor, contracts: true }, UNCHANGED, failure);
  return found ? [found] : [];
}

/** `known` is the trial of the start, if there has been one. */
export function repairFrom(problem: RepairProblem, start: Draft, known?: Trial): Repair | undefined {
  const found = search(problem, start, known);
  return found && finish(problem, found);
}

function finish(problem: RepairProblem, found: Found): Repair | undefined {
  const { verifier, name } = problem;
  let draft = minimise(problem, found);
  // A callee that was given a postcondition has to live up to it.
  for (const callee of [...found.draft.keys()].filter((each) => each !== name)) {
    const own = { verifier, name: callee, contracts: false };
    const repaired = search(own, draft);
    if (!repaired) return undefined;
    draft = repaired.draft;
  }
  let broken = brokenCallers(verifier, draft);
  const gentler = broken.length > 0 ? withWildcards(verifier.member(draft, name)) : undefined;
  if (
    gentler &&
    verifier.try(withMember(draft, gentler), name).kind === "verified" &&
    brokenCallers(verifier, withMember(draft, gentler)).length < broken.length
  ) {
    draft = withMember(draft, gentler);
    broken = brokenCallers(verifier, draft);
  }
  return {
    insertions: [...draft.values()].flatMap(insertionsOf),
    changedContracts: changedContracts(draft),
    brokenCallers: broken,
  };
}

/** Of a draft that needs nothing more. */
export function asRepair(verifier: DraftVerifier, draft: Draft): Repair {
  return {
    insertions: [...draft.values()].flatMap(insertionsOf),
    changedContracts: changedContracts(draft),
    brokenCallers: brokenCallers(verifier, draft),
  };
}

function changedContracts(draft: Draft): string[] {
  return [...draft.values()]
    .filter((member) => clauseLists(member).some(({ loop, clauses }) => !loop && clauses.some(isNew)))
    .map(({ name }) => name);
}

/** Callers may hold less than a half of what the member only reads. */
function withWildcards(member: Member): Member {
  return clauseLists(member).reduce((changed, _, at) => {
    const list = clauseLists(changed)[at];
    return withClauses(
      changed,
      list,
      list.clauses.map((each) => (isNew(each) && soleAccess(each)?.amount ? templateOf(each)(WILDCARD) : each)),
    );
  }, member);
}

function callees(member: Member): string[] {
  const applied = allExpressions([...contractExpressions(member), ...bodyExpressions(member)]).flatMap((each) =>
    each.kind === "application" ? [each.name] : each.kind === "predicate" ? [each.predicate] : [],
  );
  const statements = member.kind === "method" ? allStatements(member.body ?? []) : [];
  return [...applied, ...statements.flatMap((each) => (each.kind === "call" ? [each.method] : []))];
}

function brokenCallers(verifier: DraftVerifier, draft: Draft): string[] {
  const changed = changedContracts(draft);
  return membersOf(verifier.program)
    .filter((member) => !draft.has(member.name) && callees(member).some((each) => changed.includes(each)))
    .filter(({ name }) => verifier.try(draft, name).kind !== "verified" && verifier.try(UNCHANGED, name).kind === "verified")
    .map(({ name }) => name);
}

/** The ghost statements that a method which verifies can do without, all at once. */
export function needlessGhosts(program: Program, name: string, options: EngineOptions): Span[] {
  const verifier = new DraftVerifier(program, options);
  const method = verifier.member(UNCHANGED, name);
  if (method.kind !== "method" || verifier.try(UNCHANGED, name).kind !== "verified") return [];
  const ghosts = allStatements(method.body ?? []).filter(
    ({ kind, span }) => ["fold", "unfold", "package", "apply"].includes(kind) && !span.use,
  );
  const needless = new Set<unknown>();
  const canGo = (some: readonly unknown[]): boolean => {
    const without = replaceStatements(method, (each) => (needless.has(each) || some.includes(each) ? [] : undefined));
    return verifier.try(withMember(UNCHANGED, without), name).kind === "verified";
  };
  for (const [index, ghost] of ghosts.entries()) {
    const next = ghosts.at(index + 1);
    const undone =
      (ghost.kind === "unfold" && next?.kind === "fold") ||
      (ghost.kind === "package" && next?.kind === "apply") ||
      (ghost.kind === "fold" && next?.kind === "unfold");
    const group = needless.has(ghost) ? undefined : [[ghost], ...(undone ? [[ghost, next]] : [])].find(canGo);
    for (const each of group ?? []) needless.add(each);
  }
  return ghosts.filter((each) => needless.has(each)).map(({ span }) => outermost(span));
}

/** Each member after those that it uses, but for recursion. */
export function repairOrder(program: Program): string[] {
  const members = new Map(membersOf(program).map((each) => [each.name, each]));
  const order: string[] = [];
  const visit = (name: string): void => {
    const member = members.get(name);
    if (!member) return;
    members.delete(name);
    callees(member).forEach(visit);
    order.push(name);
  };
  [...members.keys()].forEach(visit);
  return order;
}
