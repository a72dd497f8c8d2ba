// A program with things added, and what those are. What is new has a span from nowhere.
import type { Expr, Unfolding } from "../core/expressions";
import type { Block, Member, Method, Program, Statement } from "../core/program";
import { declareSums } from "../trees/sums";
import type { BlockPart, ClauseKeyword, Insertion } from "../results/repair";
import { rewrite } from "../core/rewriting";
import { outermost, type Span } from "../core/span";
import { allExpressions, allStatements, bodyExpressions, contractExpressions } from "../core/traversal";
import { blocksOf, isNew, replaceStatements } from "./blocks";

/** The members that have been changed. */
export type Draft = ReadonlyMap<string, Member>;

export const UNCHANGED: Draft = new Map();

/** A draft that may get past a failure. */
export interface Candidate {
  readonly draft: Draft;
  /** How unlikely it is to be right. */
  readonly cost: number;
  /** What it is about, so that a search does not go round in circles. */
  readonly topic: string;
  /** The span of the statement that it adds, before which nothing has changed. */
  readonly added?: Span;
}

export function withMember(draft: Draft, member: Member): Draft {
  return new Map(draft).set(member.name, member);
}

/** The program with another version of a method, and the sums that this one names. */
export function withMethod(program: Program, method: Method): Program {
  return declareSums(applied(program, withMember(UNCHANGED, method)));
}

export function membersOf({ predicates, functions, methods }: Program): Member[] {
  return [...predicates, ...functions, ...methods];
}

export function applied(program: Program, draft: Draft): Program {
  const current = <Kind extends Member>(members: readonly Kind[], isKind: (member: Member) => member is Kind): Kind[] =>
    members.map((each) => draft.get(each.name) ?? each).filter(isKind);
  return {
    ...program,
    predicates: current(program.predicates, (each) => each.kind === "predicate"),
    functions: current(program.functions, (each) => each.kind === "function"),
    methods: current(program.methods, (each) => each.kind === "method"),
  };
}

/** One list of clauses: of the member, or with a loop its invariants. */
export interface ClauseList {
  readonly keyword: ClauseKeyword;
  readonly loop?: Statement;
  readonly clauses: readonly Expr[];
}

export function clauseLists(member: Member): ClauseList[] {
  if (member.kind === "predicate") return [];
  const statements = member.kind === "method" ? allStatements(member.body ?? []) : [];
  const loops = statements.flatMap((loop): ClauseList[] =>
    loop.kind === "while" ? [{ keyword: "invariant", loop, clauses: loop.invariants }] : [],
  );
  return [{ keyword: "requires", clauses: member.requires }, { keyword: "ensures", clauses: member.ensures }, ...loops];
}

export function withClauses(member: Member, { keyword, loop }: ClauseList, clauses: readonly Expr[]): Member {
  if (keyword !== "invariant") return { ...member, [keyword]: clauses };
  return replaceStatements(member, (original, rebuilt) =>
    original === loop && rebuilt.kind === "while" ? [{ ...rebuilt, invariants: clauses }] : undefined,
  );
}

/** Puts another expression for one of the member's own. */
export function replaceExpression(member: Member, target: Expr, replacement: Expr): Member {
  const holds = (expr: Expr): boolean => allExpressions([expr]).includes(target);
  const swap = (expr: Expr): Expr =>
    holds(expr) ? rewrite(expr, (each) => (each === target ? replacement : holds(each) ? undefined : each)) : expr;
  if (member.kind === "predicate") return { ...member, body: member.body && swap(member.body) };
  const contract = { requires: member.requires.map(swap), ensures: member.ensures.map(swap) };
  if (member.kind === "function") return { ...member, ...contract, body: member.body && swap(member.body) };
  return replaceStatements({ ...member, ...contract }, (_, statement) => {
    if (statement.kind === "while")
      return [{ ...statement, condition: swap(statement.condition), invariants: statement.invariants.map(swap) }];
    if (statement.kind === "if") return [{ ...statement, condition: swap(statement.condition) }];
    if (statement.kind === "assign" || statement.kind === "write") return [{ ...statement, value: swap(statement.value) }];
    return "assertion" in statement ? [{ ...statement, assertion: swap(statement.assertion) }] : undefined;
  });
}

/** Around an expression of the text. One in a new clause is a part of that. */
function isNewUnfolding(expr: Expr): expr is Unfolding {
  return expr.kind === "unfolding" && isNew(expr.access) && !isNew(expr);
}

function ownExpressions(member: Member): Expr[] {
  return allExpressions([...contractExpressions(member), ...bodyExpressions(member)]);
}

/** The new statements that go if this one does: none if it must stay, and for an unused ghost variable both of its own. */
function removableWith(method: Method, statement: Statement): Statement[] {
  if (statement.kind !== "declare") return statement.kind === "assign" ? [] : [statement];
  const { name } = statement.variable;
  const own = allStatements(method.body ?? []).filter(
    (each) => isNew(each) && each.kind === "assign" && each.target.name === name,
  );
  const rest = replaceStatements(method, (each) => (own.includes(each) ? [] : undefined));
  const isUsed = allExpressions(bodyExpressions(rest)).some((each) => each.kind === "variable" && each.name === name);
  return isUsed ? [] : [statement, ...own];
}

/** The member less one of its additions, for each of them, the last first. */
export function lessOne(member: Member): (() => Member)[] {
  const groups =
    member.kind === "method"
      ? allStatements(member.body ?? [])
          .filter(isNew)
          .map((each) => removableWith(member, each))
      : [];
  return [
    ...clauseLists(member).flatMap((list) =>
      list.clauses.filter(isNew).map(
        (clause) => () =>
          withClauses(
            member,
            list,
            list.clauses.filter((each) => each !== clause),
          ),
      ),
    ),
    ...ownExpressions(member)
      .filter(isNewUnfolding)
      .map((each) => () => replaceExpression(member, each, each.body)),
    ...groups
      .filter((group) => group.length > 0)
      .map((group) => () => replaceStatements(member, (each) => (group.includes(each) ? [] : undefined))),
  ].reverse();
}

export function insertionsOf(member: Member): Insertion[] {
  const clauses = clauseLists(member).flatMap(({ keyword, loop, clauses }) =>
    clauses.flatMap((assertion, index): Insertion[] => {
      const next = clauses.slice(index).find((each) => !isNew(each));
      return isNew(assertion)
        ? [{ kind: "clause", owner: (loop ?? member).span, keyword, before: next && outermost(next.span), assertion }]
        : [];
    }),
  );
  const wrappers = ownExpressions(member).filter(isNewUnfolding);
  const unfoldings = wrappers
    .filter((each) => !wrappers.some(({ body }) => body === each))
    .map((first): Insertion => {
      const accesses = [];
      for (let inner: Expr = first; isNewUnfolding(inner); inner = inner.body) accesses.push(inner.access);
      return { kind: "unfolding", around: outermost(first.span), accesses };
    });
  return [
    ...clauses,
    ...unfoldings,
    ...(member.kind === "method" ? statementInsertions(member.body ?? [], member.span, "body") : []),
  ];
}

function statementInsertions(block: Block, owner: Span, part: BlockPart): Insertion[] {
  const insertions: Insertion[] = [];
  let statements: Statement[] = [];
  let after: Span | undefined;
  const flush = (before?: Span): void => {
    if (statements.length > 0) insertions.push({ kind: "statements", owner, part, before, after, statements });
    statements = [];
  };
  for (const statement of block) {
    if (isNew(statement)) {
      statements.push(statement);
      continue;
    }
    flush(outermost(statement.span));
    after = outermost(statement.span);
    insertions.push(...blocksOf(statement).flatMap(([name, inner]) => statementInsertions(inner, statement.span, name)));
  }
  flush();
  return insertions;
}
