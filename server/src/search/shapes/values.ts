// Candidates for what a loop keeps true of its variables and of the heap functions at its cursors. Most say that what has been
// done, joined with what the rest of the structure will give, is what the postcondition promises: s + sum(cur) == old(sum(head)).
import { add, collection, eq, implies, integer, le, lt, not, size, sub, use } from "../../core/build";
import type { Expr, Variable } from "../../core/expressions";
import type { While } from "../../core/program";
import { rewrite } from "../../core/rewriting";
import { freeNames, shapeOf } from "../../core/shapes";
import { allExpressions, assignedIn, conjuncts, isPure } from "../../core/traversal";
import { distinct, type Invariant } from "./cursors";
import { currentApplications, type HeapTerms, joined, likeTerms, old, sameType } from "./terms";

export interface ValueCandidates {
  /** The plainest first. */
  readonly facts: readonly Expr[];
  /** What may keep the value that it had before the loop, though the contract has no name for that. */
  readonly conserved: readonly Expr[];
}

export function valueCandidates(heap: HeapTerms, loop: While, invariant: Invariant, scope: readonly Variable[]): ValueCandidates {
  const modified = assignedIn(loop.body);
  const values = scope.filter(({ type }) => type.kind !== "ref" && type.kind !== "perm");
  const changing: Expr[] = values.filter(({ name }) => modified.has(name)).map(use);
  const cells = invariant.cursors
    .flatMap(({ fields = [], isGuarded }) => (isGuarded ? [] : fields.map(({ location }) => location)))
    .filter(({ type }) => type.kind !== "ref");
  const terms = heap.of(invariant, values);
  const promised = allExpressions(heap.promises);
  const wholes = distinct([
    ...promised.filter((each) => heap.isFixed(each) && freeNames(each).size > 0 && each.type.kind !== "ref"),
    ...heap.promises
      .flatMap(currentApplications)
      .map(old)
      .filter((each) => heap.isFixed(each)),
  ]);
  const liftings = wholes.flatMap((whole) =>
    heap.lifted(whole, (each) => likeTerms(each, terms)).map((rest) => ({ whole, rest })),
  );
  const rests = distinct([...terms, ...liftings.map(({ rest }) => rest)]);
  const totals = (rest: Expr): Expr[] => {
    const done = [...changing, ...cells, ...(rest.type.kind === "bool" ? [] : terms)].filter(
      (each) => sameType(each, rest) && !isAboutSame(each, rest),
    );
    return [
      rest,
      ...done.flatMap((each) => [...joined(each, rest), ...(each.kind === "variable" ? asNode(heap, each, rest) : [])]),
    ];
  };
  const equations = [
    ...liftings.flatMap(({ whole, rest }) => totals(rest).map((each) => eq(each, whole))),
    ...terms.flatMap((term) =>
      wholes.filter((each) => sameType(each, term)).flatMap((whole) => totals(term).map((each) => eq(each, whole))),
    ),
    ...terms.flatMap((term) => [...changing, ...cells].filter((each) => sameType(each, term)).map((each) => eq(each, term))),
  ];

  const counters = [...changing, ...cells].filter(({ type }) => type.kind === "int");
  const limits = [integer(0), ...values.filter(({ type }) => type.kind === "int").map(use)];
  const bounds = counters.flatMap((counter) =>
    limits
      .filter((each) => shapeOf(each) !== shapeOf(counter))
      .flatMap((each) => [le(each, counter), le(counter, each), lt(each, counter)]),
  );
  const positions = terms
    .filter(({ type }) => type.kind === "seq")
    .flatMap((term) =>
      wholes
        .filter((each) => sameType(each, term))
        .flatMap((whole) =>
          counters.flatMap((counter) => [
            eq(term, collection("drop", term.type, whole, counter)),
            eq(add(counter, size(term)), size(whole)),
          ]),
        ),
    );
  const distances = terms
    .filter(({ type }) => type.kind === "int")
    .flatMap((term) =>
      counters.flatMap((counter) =>
        limits
          .slice(1)
          .flatMap((limit) =>
            modified.has([...freeNames(limit)][0]) ? [] : [le(sub(limit, counter), term), lt(sub(limit, counter), term)],
          ),
      ),
    );

  const truths = rests.filter(({ type }) => type.kind === "bool");
  const names = new Set(scope.map(({ name }) => name));
  const stated = [...heap.promises, ...heap.method.requires.flatMap(conjuncts).filter(isPure)].filter(
    (each) =>
      currentApplications(each).length === 0 && [...freeNames(each)].every((name) => names.has(name)) && !heap.isFixed(each),
  );
  const finished = liftings.flatMap(({ rest }) =>
    terms.filter((each) => sameType(each, rest) && shapeOf(each) !== shapeOf(rest)).map((each) => eq(each, rest)),
  );
  const flags = changing.filter(({ type }) => type.kind === "bool").flatMap((each) => [each, not(each)]);
  const byFlag = [
    ...stated,
    ...wholes.filter(({ type }) => type.kind === "bool").flatMap((each) => [each, not(each)]),
    ...finished,
    ...equations.filter((each) => !flags.some((flag) => allExpressions([each]).includes(flag))),
  ];
  return {
    facts: distinct([
      ...bounds,
      ...truths,
      ...stated,
      ...equations,
      ...positions,
      ...distances,
      ...flags.flatMap((flag) => byFlag.map((each) => implies(flag, each))),
    ]),
    conserved: distinct(rests.flatMap(totals)),
  };
}

/** Two functions of one structure are not parts of a whole. */
function isAboutSame(a: Expr, b: Expr): boolean {
  const structures = (expr: Expr): string[] =>
    currentApplications(expr).flatMap(({ args }) =>
      args
        .filter(({ type }) => type.kind === "ref")
        .slice(0, 1)
        .map(shapeOf),
    );
  return structures(a).some((each) => structures(b).includes(each));
}

/** What the function would give if one more node, with that value, stood before the rest: the greater of the two, for a maximum. */
function asNode(heap: HeapTerms, value: Expr, rest: Expr): Expr[] {
  const body = rest.kind === "application" ? heap.unfolded(rest) : undefined;
  if (!body || rest.kind !== "application") return [];
  const term = rewrite(body, (each) => {
    if (each.kind === "application" && each.name === rest.name) return rest;
    return each.kind === "field" && sameType(each, value) ? value : undefined;
  });
  const parts = allExpressions([term]);
  return parts.includes(value) && parts.every(({ kind }) => kind !== "field") ? [term] : [];
}
