// Makes a draft that works into one that a person would write. Each change is kept only if the draft still works.
import type { Expr } from "../../core/expressions";
import type { Block, Member, Statement } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import { allExpressions, allStatements, conjuncts } from "../../core/traversal";
import type { FinishedRun } from "../../engine";
import { templateOf, soleAccess } from "../contracts/templates";
import { anyOf, asAtStart, holdsAtStart, pathConditions, under } from "../contracts/conditions";
import { clauseLists, type Draft, lessOne, withClauses, withMember } from "../draft";
import { type Found, isGood, type RepairProblem } from "./search";
import { blocksOf, isNew, replaceStatements } from "../blocks";
import type { Trial } from "../trial";

/** In the condition of one clause. */
const MOST_PATHS = 3;

export function minimise(problem: RepairProblem, found: Found): Draft {
  const { verifier, name, tolerated } = problem;
  const { printer } = verifier.options;
  let [member, run] = [verifier.member(found.draft, name), found.run];
  // An improvement that is taken changes the list, and the next one then has its index.
  const improve = (changes: (member: Member) => (() => Member)[]): void => {
    for (let index = 0, list = changes(member); index < list.length;) {
      const changed = list[index]();
      const draft = withMember(found.draft, changed);
      // Most changes fail, and that shows soonest if what comes before them is not proved again.
      const presumed = stepsBeforeLoss(run, member, changed);
      const isHopeless =
        found.hasFailed(draft) || (presumed > 0 && !isGood(problem, verifier.try(draft, name, tolerated, presumed)));
      const trial = isHopeless ? undefined : verifier.try(draft, name, tolerated);
      if (trial && isGood(problem, trial)) [member, run, list] = [changed, trial.run, changes(changed)];
      else index++;
    }
  };
  improve(lessRoundTrip);
  if (lessOne(member).length > 1) improve(lessOne);
  improve((each) =>
    hoisted(each, (statement) =>
      allStatements([statement])
        .map((part) => printer.statement(part))
        .join(),
    ),
  );
  member = narrowed(problem, withMember(found.draft, member));
  improve((each) => givenBack(each, (expr) => printer.expression(expr)));
  return withMember(found.draft, member);
}

/** Puts each new precondition under the conditions of the paths that need it, unless those are all paths. */
function narrowed(problem: RepairProblem, draft: Draft): Member {
  const { verifier, name, tolerated } = problem;
  const member = verifier.member(draft, name);
  if (member.kind === "predicate") return member;
  let best = member.requires;
  const trialWith = (requires: readonly Expr[]): Trial =>
    verifier.try(withMember(draft, { ...member, requires }), name, tolerated);
  const reachOf = (trial: Trial): number => (!isGood(problem, trial) ? -1 : trial.kind === "failed" ? trial.reach : Infinity);
  let goal: number | undefined;
  for (const [index, clause] of member.requires.entries()) {
    const without = isNew(clause) ? trialWith(best.toSpliced(index, 1)) : undefined;
    if (without?.kind !== "failed") continue;
    const stated = allExpressions([clause]).map(shapeOf);
    const conditions = pathConditions(without).filter((each) => !stated.includes(shapeOf(each)));
    without.run.session.close();
    for (const condition of conditions.toReversed()) {
      goal ??= reachOf(trialWith(best));
      const requires: readonly Expr[] = best.with(index, under(condition, best[index]));
      if (reachOf(trialWith(requires)) >= goal) best = requires;
    }
    if (best[index] !== clause || conditions.length === 0) continue;
    // Each failure under the paths so far shows one more path that needs it.
    for (const paths = [conditions]; paths.length <= MOST_PATHS;) {
      const requires: readonly Expr[] = best.with(index, under(anyOf(paths), clause));
      const trial = trialWith(requires);
      if (reachOf(trial) >= (goal ?? Infinity)) best = requires;
      if (best === requires || trial.kind !== "failed") break;
      const path = pathConditions(trial).filter((each) => !stated.includes(shapeOf(each)));
      const isEverywhere = path.length === 0 || holdsAtStart(trial, anyOf([...paths, path]));
      trial.run.session.close();
      if (isEverywhere) break;
      paths.push(path);
    }
  }
  return { ...member, requires: best };
}

/** If the change takes out statements, the steps of the run before the first of them; they stay as they were. */
function stepsBeforeLoss(run: FinishedRun, member: Member, changed: Member): number {
  const kept = new Set(statementsOf(changed).map(({ span }) => span));
  const lost = statementsOf(member)
    .map(({ span }) => span)
    .filter((span) => !kept.has(span));
  const firsts = run.trace.steps
    .filter(({ action }) => "statement" in action && lost.includes(action.statement.span))
    .map(({ first }) => first);
  return firsts.length > 0 ? Math.min(...firsts) : 0;
}

function statementsOf(member: Member): Statement[] {
  return member.kind === "method" ? allStatements(member.body ?? []) : [];
}

/** A new fold and a new unfold of one predicate, next to each other, may cancel out. */
function lessRoundTrip(member: Member): (() => Member)[] {
  const blocks: Block[] = [
    member.kind === "method" ? (member.body ?? []) : [],
    ...statementsOf(member).flatMap((each) => blocksOf(each).map(([, block]) => block)),
  ];
  return blocks.flatMap((block) =>
    block.slice(1).flatMap((second, index) => {
      const first = block[index];
      const cancel =
        first.kind === "unfold" && second.kind === "fold" && first.access.location.predicate === second.access.location.predicate;
      return cancel && isNew(first) && isNew(second)
        ? [() => replaceStatements(member, (each) => (each === first || each === second ? [] : undefined))]
        : [];
    }),
  );
}

/** What both branches of an `if` end with can follow it instead. */
function hoisted(member: Member, text: (statement: Statement) => string): (() => Member)[] {
  return statementsOf(member)
    .toReversed()
    .flatMap((statement) => {
      const [a, b] = statement.kind === "if" ? [statement.then.at(-1), statement.otherwise.at(-1)] : [];
      const isElseIf = statementsOf(member).some(
        (each) => each.kind === "if" && each.otherwise.length === 1 && each.otherwise[0] === statement,
      );
      if (statement.kind !== "if" || isElseIf || !a || !b || !isNew(a) || !isNew(b) || text(a) !== text(b)) return [];
      const shorter = { ...statement, then: statement.then.slice(0, -1), otherwise: statement.otherwise.slice(0, -1) };
      return [() => replaceStatements(member, (each) => (each === statement ? [shorter, a] : undefined))];
    });
}

/** A method that newly requires a permission returns it, since its callers had it before the call and will need it after. */
function givenBack(member: Member, text: (expr: Expr) => string): (() => Member)[] {
  if (member.kind !== "method") return [];
  const [, list] = clauseLists(member);
  const locationOf = (clause: Expr): string | undefined => [soleAccess(clause)].map((each) => each && text(each.location))[0];
  const firstOwn = member.ensures.findIndex((each) => !isNew(each));
  return member.requires.flatMap((clause) => {
    const promise = member.ensures.flatMap(conjuncts).find((each) => locationOf(each) === locationOf(clause));
    const back = asAtStart(templateOf(clause)(soleAccess(clause)?.amount));
    if (!soleAccess(clause)) return [];
    if (!promise)
      return isNew(clause)
        ? [() => withClauses(member, list, member.ensures.toSpliced(firstOwn < 0 ? Infinity : firstOwn, 0, back))]
        : [];
    const raised = templateOf(promise)(soleAccess(clause)?.amount);
    const isLess =
      isNew(promise) &&
      soleAccess(promise)?.amount !== undefined &&
      text(raised) !== text(promise) &&
      member.requires.filter((each) => locationOf(each) === locationOf(clause)).length === 1;
    return isLess
      ? [
          () =>
            withClauses(
              member,
              list,
              member.ensures.map((each) => (each === promise ? raised : each)),
            ),
        ]
      : [];
  });
}
