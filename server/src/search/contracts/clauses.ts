// The `requires`, `ensures` and `invariant` clauses that might supply a missing permission.
import { all } from "../../core/build";
import type { Expr } from "../../core/expressions";
import type { FunctionDeclaration, Member, Method, While } from "../../core/program";
import { allExpressions, bodyExpressions, conjuncts, contractExpressions } from "../../core/traversal";
import { EMPTY_HEAP, type Heap, type Lack, type Snapshot, type Step, Store } from "../../engine";
import { variablesOf } from "../../explain/variables";
import { subterms } from "../../logic/term";
import type { Term } from "../../logic/term";
import { claimsFor, half, overCounter, reclaim, soleAccess } from "./claims";
import type { Claim } from "./claims";
import { pathConditions, under } from "./conditions";
import { clauseLists, withClauses, withMember } from "../ghosts/draft";
import type { Candidate, ClauseList, Draft } from "../ghosts/draft";
import { Places, isNew } from "../ghosts/tree";
import type { Failure } from "../ghosts/trial";
import { wayToFailure } from "../ghosts/unfoldings";
import { Wording, guardOf, wildcard } from "../ghosts/wording";

const MOST_CONDITIONS = 4;

/** A list of clauses that could take one more, and what that one might say. */
interface Opening {
  readonly member: Member;
  readonly list: ClauseList;
  readonly index: number;
  readonly claims: readonly Claim[];
  readonly wording: Wording;
  readonly cost: number;
}

export function clauseCandidates(
  failure: Failure,
  draft: Draft,
  member: FunctionDeclaration | Method,
  lookUp: (name: string) => Member,
): Candidate[] {
  const { lack } = failure.check.reason;
  if (!lack || lack.share.family.kind === "wand") return [];
  const { printer } = failure.run.options;
  const openings = new Openings(failure, lack, member, lookUp).all();
  const additions = openings.flatMap(({ member: owner, list, index, claims, wording, cost }) =>
    claims.flatMap((claim, order) => {
      const location = soleAccess(claim(undefined))?.location;
      const isThere = list.clauses.some(
        (each) => isNew(each) && printer.expression(reclaim(each)(undefined)) === printer.expression(claim(undefined)),
      );
      if (!location || isThere) return [];
      return amountsFor(failure, lack, owner, location, wording).map((amount, rank) => ({
        draft: withMember(draft, withClauses(owner, list, list.clauses.toSpliced(index, 0, claim(amount)))),
        cost: cost + 0.7 * order + 1.5 * rank,
        topic: `${list.keyword} ${list.loop?.span.start ?? owner.name} ${printer.expression(claim(amount))}`,
      }));
    }),
  );
  return [...amendments(failure, lack, draft, member), ...additions];
}

function isOf({ run }: Failure, { share }: Lack, assertion: Expr): boolean {
  const location = soleAccess(assertion)?.location;
  return location !== undefined && run.vocabulary.family(location) === share.family;
}

function distinct({ run }: Failure, amounts: readonly (Expr | undefined)[]): (Expr | undefined)[] {
  const key = (amount: Expr | undefined): string => (amount ? run.options.printer.expression(amount).replace(/^write$/, "") : "");
  return [...new Map(amounts.map((each) => [key(each), key(each) === "" ? undefined : each])).values()];
}

/** What the member says of the same location elsewhere comes first, since that is what it passes on; then the least that will do. */
function amountsFor(failure: Failure, lack: Lack, member: Member, location: Expr, wording: Wording): (Expr | undefined)[] {
  if (member.kind === "function") return [undefined];
  const { run } = failure;
  const text = (expr: Expr): string => run.options.printer.expression(expr);
  const accesses = clauseLists(member)
    .flatMap(({ clauses }) => clauses.flatMap(conjuncts))
    .flatMap((each) => soleAccess(each) ?? []);
  const quantified = lack.share.args.some(({ free }) => free.length > 0);
  const siblings = accesses.filter(
    (each) =>
      (quantified ? isOf(failure, lack, each) : text(each.location) === text(location)) &&
      (!each.amount || wording.admits(each.amount)),
  );
  const held = run.evidentAmount(lack.heap, lack.path, lack.share);
  const needed = wording.amount(held.kind === "number" ? run.t.sub(lack.share.amount, held) : lack.share.amount);
  const isRead = lack.share.amount === run.t.zero;
  const least = !isRead ? [needed] : lack.share.family.kind === "predicate" ? [undefined, wildcard()] : [half(), wildcard()];
  return distinct(failure, [...siblings.slice(0, 1).map(({ amount }) => amount), ...least]);
}

/** Another amount in a clause that was added before. */
function amendments(failure: Failure, lack: Lack, draft: Draft, member: FunctionDeclaration | Method): Candidate[] {
  const { run, steps } = failure;
  if (member.kind === "function") return [];
  const stated = allExpressions([...contractExpressions(member), ...bodyExpressions(member)]).flatMap((each) =>
    each.kind === "acc" && isOf(failure, lack, each) ? [each.amount] : [],
  );
  const failing = steps[0].action.kind === "conjunct" ? steps[0].action.expr : undefined;
  const needed = new Wording(run, lack.env, [], [], lack.path).amount(lack.share.amount);
  const amounts = distinct(failure, [...(lack.wild ? [] : [needed]), undefined, ...stated, half(), wildcard()]).slice(0, 4);
  return clauseLists(member).flatMap((list) =>
    list.clauses.flatMap((clause, index) => {
      if (!isNew(clause) || !isOf(failure, lack, clause)) return [];
      const isFailing = failing !== undefined && allExpressions([clause]).includes(failing);
      const current = run.options.printer.expression(clause);
      return amounts
        .map((amount, rank) => {
          const amended = reclaim(clause)(amount);
          const text = run.options.printer.expression(amended);
          return {
            text,
            draft: withMember(draft, withClauses(member, list, list.clauses.with(index, amended))),
            cost: (isFailing ? 2 : 1) + rank,
            topic: `${list.keyword} ${list.loop?.span.start ?? member.name} ${text}`,
          };
        })
        .filter(({ text }) => text !== current);
    }),
  );
}

class Openings {
  private readonly lists: ClauseList[];
  private readonly earlier: Step[];
  /** The cases that the failing way takes at its joins. */
  private readonly decided: Term[];

  constructor(
    private readonly failure: Failure,
    private readonly lack: Lack,
    private readonly member: FunctionDeclaration | Method,
    /** A member with its body, which the failure's own program may lack. */
    private readonly lookUp: (name: string) => Member,
  ) {
    this.lists = clauseLists(member);
    const { trees, decisions } = failure.executions.toCheck(failure.steps[0], failure.check);
    this.earlier = trees.map(({ step }) => step).slice(0, -1);
    this.decided = [...decisions.values()];
  }

  all(): Opening[] {
    const { failure, lack, member, lists } = this;
    const way = wayToFailure(failure, lack, member);
    const top = failure.steps[failure.steps.length - 1].action.kind;
    const conjunct = failure.steps.findLast(({ action }) => action.kind === "conjunct")?.action;
    const root = conjunct?.kind === "conjunct" ? conjunct.expr : way.at(0);
    const own = lists.find(({ clauses }) => root && allExpressions(clauses).includes(root));
    const inOld = way.some(({ kind }) => kind === "old");
    if (inOld) return this.requirement(member.requires.length);
    if (own && root && (top === "wellformed" || top === "precondition")) {
      const index = own.clauses.findIndex((each) => allExpressions([each]).includes(root));
      if (member.kind === "function" && own.keyword === "ensures") return this.requirement(member.requires.length);
      return [this.opening(own, index, { ...lack.env, store: lack.env.scope }, 0)];
    }
    const loop = this.enclosingLoop();
    const list = loop && lists.find((each) => each.loop === loop.statement);
    return [
      ...(loop && list
        ? [this.opening(list, list.clauses.length, loop.step.state, 0.8)]
        : this.requirement(member.requires.length)),
      ...this.postconditions(),
    ];
  }

  /** The innermost loop that is being executed. */
  private enclosingLoop(): { readonly statement: While; readonly step: Step } | undefined {
    const left = new Set<unknown>();
    for (const step of this.earlier.toReversed()) {
      const { action } = step;
      if (action.kind === "leave") left.add(action.statement);
      if (action.kind === "invariant" && action.statement.kind === "while" && !left.has(action.statement))
        return { statement: action.statement, step };
    }
    return undefined;
  }

  private requirement(index: number): Opening[] {
    const start = this.failure.run.trace.steps.find(({ action }) => action.kind === "precondition")?.state ?? this.lack.env;
    if (this.isRequiredAlready(start.heap)) return [];
    const isEmpty = start.heap.size === 0 && this.failure.steps.some(({ action }) => action.kind === "precondition");
    const opening = this.opening(this.lists[0], index, { ...start, heap: isEmpty ? this.lack.env.heap : start.heap }, 0.8);
    // With no condition, the clause may rule out another branch, such as the one for null.
    const conditions = opening.claims.length > 0 ? pathConditions(this.failure).slice(0, MOST_CONDITIONS) : [];
    const guarded = conditions.map((_, last): Claim => (amount) => under(all(conditions.slice(0, last + 1)), opening.claims[0](amount)));
    return [{ ...opening, claims: [...opening.claims, ...guarded] }];
  }

  /** A second whole instance could be had only in a corner, such as the empty list. A predicate with no body may be a coin. */
  private isRequiredAlready(start: Heap): boolean {
    const { run } = this.failure;
    const { share, path } = this.lack;
    if (share.family.kind !== "predicate" || !run.declarations.predicate(share.family.name).body) return false;
    return run.evidentAmount(start, path, share) === run.t.one;
  }

  private opening(list: ClauseList, index: number, state: Snapshot, cost: number): Opening {
    const { failure, lack, member } = this;
    const { run } = failure;
    const slot = list.loop && member.kind === "method" ? new Places(member).of(list.loop) : undefined;
    const variables =
      list.keyword === "requires" || member.kind === "function"
        ? member.parameters
        : slot
          ? new Places(member).scope(slot)
          : [...member.parameters, ...member.results];
    const labels = list.keyword === "requires" ? new Map() : state.labels;
    const wording = new Wording(run, { ...state, labels }, variables, this.decided, run.knowledge.root);
    const direct = claimsFor(wording, lack.share, guardOf(failure, lack));
    const widened = list.loop?.kind === "while" ? direct.flatMap((claim) => this.widen(claim, list, wording)) : [];
    const quantified = this.lists
      .flatMap(({ clauses }) => clauses.flatMap(conjuncts))
      .filter((each) => each.kind === "quantifier" && isOf(failure, lack, each) && wording.admits(each));
    const reused = quantified.slice(0, 2).map(reclaim);
    const isSingle =
      lack.share.range === undefined &&
      widened.length === 0 &&
      direct.length > 0 &&
      lack.share.args.every(({ free }) => free.length === 0);
    return {
      member,
      list,
      index,
      wording,
      cost,
      claims: isSingle ? [...direct, ...reused] : [...reused, ...widened, ...direct],
    };
  }

  private widen(claim: Claim, { loop }: ClauseList, wording: Wording): Claim[] {
    const { run } = this.failure;
    const before =
      run.trace.steps.find(({ action }) => action.kind === "establish" && action.statement === loop) ?? this.earlier.at(-1);
    const start = (counter: string): Expr | undefined => {
      const value = before?.state.store.get(counter);
      return value && wording.say(value);
    };
    return loop?.kind === "while"
      ? overCounter(
          claim,
          loop,
          start,
          variablesOf(run).map(({ name }) => name),
        )
      : [];
  }

  /** A callee could give back what it was given, or give permission to what it returns. */
  private postconditions(): Opening[] {
    const { failure, lack } = this;
    const { run } = failure;
    const takers = run.lastMoves(this.earlier.at(-1), lack.path, lack.share, "lost").map(({ step }) => step);
    const parts = subterms(lack.share.args);
    return this.earlier.toReversed().flatMap((step): Opening[] => {
      const { action, previous, state } = step;
      if (action.kind !== "statement" || action.statement.kind !== "call" || !previous) return [];
      const { method, args, targets } = action.statement;
      const callee = run.declarations.method(method);
      const results = targets.flatMap(({ name }) => state.store.get(name) ?? []);
      // The postcondition of a method with no body would be believed, not proved.
      if (
        method === this.member.name ||
        !this.lookUp(method).body ||
        !(takers.includes(step) || results.some((each) => parts.includes(each)))
      )
        return [];
      const values = args.map((each) => run.evaluate(each, previous.state, step.before));
      const variables = [...callee.parameters, ...callee.results];
      const wording = new Wording(
        run,
        { store: Store.EMPTY.bind(variables, [...values, ...results]), heap: EMPTY_HEAP, labels: new Map() },
        variables,
        [],
        lack.path,
      );
      return [
        {
          member: this.lookUp(method),
          list: clauseLists(callee)[1],
          index: 0,
          wording,
          cost: 0.3,
          claims: claimsFor(wording, lack.share, run.t.true),
        },
      ];
    });
  }
}
