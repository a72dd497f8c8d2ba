// Abduction of permissions: what the body lacks goes into a `requires`, `ensures` or `invariant` clause. It is the half of
// bi-abduction that finds the anti-frame (Calcagno, Distefano, O'Hearn and Yang, POPL 2009), one location at a time.
//
//     method copy(x: Ref, y: Ref) { x.f := y.f }
//
// The read lacks some of y.f, which gives `requires acc(y.f, 1/2)`. The next draft lacks all of x.f: `requires acc(x.f)`.
import { all, WILDCARD } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import type { FunctionDeclaration, Member, Method, While } from "../../core/program";
import { allExpressions, bodyExpressions, conjuncts, contractExpressions } from "../../core/traversal";
import { EMPTY_HEAP, type Heap, type Lack, type Snapshot, type Step, Store } from "../../engine";
import { evidentAmount, lastMoves } from "../../explain/provenance";
import { variablesOf } from "../../explain/variables";
import { subterms, type Term } from "../../logic/term";
import { type ClauseTemplate, half, overCounter, soleAccess, templateOf, templatesFor } from "./templates";
import { pathConditions, under } from "./conditions";
import { type Candidate, type ClauseList, clauseLists, type Draft, withClauses, withMember } from "../draft";
import { BlockIndex, isNew } from "../blocks";
import type { Failure } from "../trial";
import { wayToFailure } from "../ghosts/unfoldings";
import { guardOf, ScopedReifier } from "../ghosts/reifier";

const MOST_CONDITIONS = 4;

/** A list of clauses that could take one more, and what that one might say. */
interface ClauseSite {
  readonly member: Member;
  readonly list: ClauseList;
  readonly index: number;
  readonly templates: readonly ClauseTemplate[];
  readonly scope: ScopedReifier;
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
  const sites = new ClauseSites(failure, lack, member, lookUp).all();
  const additions = sites.flatMap(({ member: owner, list, index, templates, scope, cost }) =>
    templates.flatMap((template, order) => {
      const location = soleAccess(template(undefined))?.location;
      const isThere = list.clauses.some(
        (each) => isNew(each) && printer.expression(templateOf(each)(undefined)) === printer.expression(template(undefined)),
      );
      if (!location || isThere) return [];
      return amountsFor(failure, lack, owner, location, scope).map((amount, rank) => ({
        draft: withMember(draft, withClauses(owner, list, list.clauses.toSpliced(index, 0, template(amount)))),
        cost: cost + 0.7 * order + 1.5 * rank,
        topic: `${list.keyword} ${list.loop?.span.start ?? owner.name} ${printer.expression(template(amount))}`,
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
function amountsFor(failure: Failure, lack: Lack, member: Member, location: Expr, scope: ScopedReifier): (Expr | undefined)[] {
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
      (!each.amount || scope.admits(each.amount)),
  );
  const held = evidentAmount(run, lack.heap, lack.path, lack.share);
  const needed = scope.amount(held.kind === "number" ? run.t.sub(lack.share.amount, held) : lack.share.amount);
  const isRead = lack.share.amount === run.t.zero;
  const least = !isRead ? [needed] : lack.share.family.kind === "predicate" ? [undefined, WILDCARD] : [half(), WILDCARD];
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
  const needed = new ScopedReifier(run, lack.env, [], [], lack.path).amount(lack.share.amount);
  const amounts = distinct(failure, [...(lack.wild ? [] : [needed]), undefined, ...stated, half(), WILDCARD]).slice(0, 4);
  return clauseLists(member).flatMap((list) =>
    list.clauses.flatMap((clause, index) => {
      if (!isNew(clause) || !isOf(failure, lack, clause)) return [];
      const isFailing = failing !== undefined && allExpressions([clause]).includes(failing);
      const current = run.options.printer.expression(clause);
      return amounts
        .map((amount, rank) => {
          const amended = templateOf(clause)(amount);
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

class ClauseSites {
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

  all(): ClauseSite[] {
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
      return [this.site(own, index, { ...lack.env, store: lack.env.scope }, 0)];
    }
    const loop = this.enclosingLoop();
    const list = loop && lists.find((each) => each.loop === loop.statement);
    return [
      ...(loop && list ? [this.site(list, list.clauses.length, loop.step.state, 0.8)] : this.requirement(member.requires.length)),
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

  private requirement(index: number): ClauseSite[] {
    const start = this.failure.run.trace.steps.find(({ action }) => action.kind === "precondition")?.state ?? this.lack.env;
    if (this.isRequiredAlready(start.heap)) return [];
    const isEmpty = start.heap.size === 0 && this.failure.steps.some(({ action }) => action.kind === "precondition");
    const site = this.site(this.lists[0], index, { ...start, heap: isEmpty ? this.lack.env.heap : start.heap }, 0.8);
    // With no condition, the clause may rule out another branch, such as the one for null.
    const conditions = site.templates.length > 0 ? pathConditions(this.failure).slice(0, MOST_CONDITIONS) : [];
    const guarded = conditions.map(
      (_, last): ClauseTemplate =>
        (amount) =>
          under(all(conditions.slice(0, last + 1)), site.templates[0](amount)),
    );
    return [{ ...site, templates: [...site.templates, ...guarded] }];
  }

  /** A second whole instance could be had only in a corner, such as the empty list. A predicate with no body may be a coin. */
  private isRequiredAlready(start: Heap): boolean {
    const { run } = this.failure;
    const { share, path } = this.lack;
    if (share.family.kind !== "predicate" || !run.declarations.predicate(share.family.name).body) return false;
    return evidentAmount(run, start, path, share) === run.t.one;
  }

  private site(list: ClauseList, index: number, state: Snapshot, cost: number): ClauseSite {
    const { failure, lack, member } = this;
    const { run } = failure;
    const position = list.loop && member.kind === "method" ? new BlockIndex(member).of(list.loop) : undefined;
    const variables =
      list.keyword === "requires" || member.kind === "function"
        ? member.parameters
        : position
          ? new BlockIndex(member).scope(position)
          : [...member.parameters, ...member.results];
    const labels = list.keyword === "requires" ? new Map() : state.labels;
    const scope = new ScopedReifier(run, { ...state, labels }, variables, this.decided, run.knowledge.root);
    const direct = templatesFor(scope, lack.share, guardOf(failure, lack));
    const widened = list.loop?.kind === "while" ? direct.flatMap((template) => this.widen(template, list, scope)) : [];
    const quantified = this.lists
      .flatMap(({ clauses }) => clauses.flatMap(conjuncts))
      .filter((each) => each.kind === "quantifier" && isOf(failure, lack, each) && scope.admits(each));
    const reused = quantified.slice(0, 2).map(templateOf);
    const isSingle =
      lack.share.range === undefined &&
      widened.length === 0 &&
      direct.length > 0 &&
      lack.share.args.every(({ free }) => free.length === 0);
    return {
      member,
      list,
      index,
      scope,
      cost,
      templates: isSingle ? [...direct, ...reused] : [...reused, ...widened, ...direct],
    };
  }

  private widen(template: ClauseTemplate, { loop }: ClauseList, scope: ScopedReifier): ClauseTemplate[] {
    const { run } = this.failure;
    const before =
      run.trace.steps.find(({ action }) => action.kind === "establish" && action.statement === loop) ?? this.earlier.at(-1);
    const start = (counter: string): Expr | undefined => {
      const value = before?.state.store.get(counter);
      return value && scope.say(value);
    };
    return loop?.kind === "while"
      ? overCounter(
          template,
          loop,
          start,
          variablesOf(run).map(({ name }) => name),
        )
      : [];
  }

  /** A callee could give back what it was given, or give permission to what it returns. */
  private postconditions(): ClauseSite[] {
    const { failure, lack } = this;
    const { run } = failure;
    const takers = lastMoves(run, this.earlier.at(-1), lack.path, lack.share, "lost").map(({ step }) => step);
    const parts = subterms(lack.share.args);
    return this.earlier.toReversed().flatMap((step): ClauseSite[] => {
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
      const scope = new ScopedReifier(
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
          scope,
          cost: 0.3,
          templates: templatesFor(scope, lack.share, run.t.true),
        },
      ];
    });
  }
}
