// Candidates for what a loop keeps true of its variables and of the heap functions at its cursors. Most say that what has been
// done, joined with what the rest of the structure will give, is what the postcondition promises: s + sum(cur) == old(sum(head)).
import { add, collection, eq, given, implies, integer, le, lt, ne, not, NULL, or, size, sub, use } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import type { While } from "../../core/program";
import { replaceVariables, rewrite } from "../../core/rewriting";
import { freeNames, shapeOf } from "../../trees/shapes";
import { allExpressions, allStatements, assignedIn, conjuncts, isPure } from "../../core/traversal";
import { BOOL } from "../../core/types";
import { distinct, testsAt } from "./cursors";
import { guardsOf, type Invariant } from "./invariants";
import { currentApplications, type HeapTerms, joined, likeTerms, old, sameType } from "./terms";

export interface ValueCandidates {
  /** The plainest first. */
  readonly facts: readonly Expr[];
  /** For a promise about all elements. */
  readonly elementwise: readonly Expr[];
  /** What may keep the value that it had before the loop, though the contract has no name for that. */
  readonly conserved: readonly Expr[];
}

export function valueCandidates(heap: HeapTerms, loop: While, invariant: Invariant, scope: readonly Variable[]): ValueCandidates {
  // The first loop starts where the contract does.
  const isFirst = allStatements(heap.method.body ?? []).find(({ kind }) => kind === "while") === loop;
  const modified = assignedIn(loop.body);
  const values = scope.filter(({ type }) => type.kind !== "ref" && type.kind !== "perm");
  const changing: Expr[] = values.filter(({ name }) => modified.has(name)).map(use);
  const cells = invariant.cursors
    .flatMap(({ fields = [], isGuarded }) => (isGuarded ? [] : fields.map(({ location }) => location)))
    .filter(({ type }) => type.kind !== "ref");
  // What the loop tests is likeliest to be the rest.
  const isTested = (term: Expr): number => Number([...freeNames(term)].some((name) => freeNames(loop.condition).has(name)));
  const terms = heap.of(invariant, values).sort((a, b) => isTested(b) - isTested(a));
  const names = new Set(scope.map(({ name }) => name));
  const isInScope = (expr: Expr): boolean => [...freeNames(expr)].every((name) => names.has(name));
  // What the contract says of a structure that the loop only reads, it also says of the structure as it was.
  const asAtStart = (expr: Expr): Expr =>
    rewrite(expr, (each) =>
      each.kind === "old" ? each : each.kind === "application" && heap.declaration(each.name) ? old(each) : undefined,
    );
  const promised = allExpressions(heap.promises.map(asAtStart));
  const wholes = distinct(
    promised.filter((each) => heap.isFixed(each) && freeNames(each).size > 0 && each.type.kind !== "ref" && isInScope(each)),
  );
  const lifted = (whole: Expr): Expr[] =>
    heap.lifted(whole, (each) => likeTerms(each, terms)).flatMap((rest) => heap.shifted(rest, loop));
  const liftings = wholes.flatMap((whole) => lifted(whole).map((rest) => ({ whole, rest })));
  const required = heap.method.requires.flatMap(conjuncts).filter(isPure);
  // The results so far, as the postcondition measures them: |contents(r)|, or length(small) + length(large).
  const isTerm = (application: Expr): boolean => terms.some((each) => shapeOf(each) === shapeOf(application));
  const returned = heap.method.results.filter(({ type }) => type.kind === "ref");
  const atCursors = invariant.cursors.flatMap(({ variable }) =>
    heap.promises.map((each) => replaceVariables(each, new Map(returned.map(({ name }) => [name, use(variable)])))),
  );
  const measured = allExpressions([...heap.promises, ...(returned.length === 1 ? atCursors : [])]).filter((each) => {
    const applications = currentApplications(each);
    return each.type.kind === "int" && applications.length > 0 && applications.every(isTerm) && isInScope(each);
  });
  const outputs = distinct([...terms, ...measured]);
  const rests = distinct([...terms, ...liftings.map(({ rest }) => rest)]);
  const totals = (rest: Expr): Expr[] => {
    const done = [...changing, ...cells, ...(rest.type.kind === "bool" ? [] : outputs)].filter(
      (each) => sameType(each, rest) && !isAboutSame(each, rest),
    );
    return [
      rest,
      ...done.flatMap((each) => [...joined(each, rest), ...(each.kind === "variable" ? asNode(heap, each, rest) : [])]),
    ];
  };
  const equations = [
    ...liftings.flatMap(({ whole, rest }) => totals(rest).map((each) => eq(each, whole))),
    ...outputs.flatMap((term) =>
      wholes.filter((each) => sameType(each, term)).flatMap((whole) => totals(term).map((each) => eq(each, whole))),
    ),
    ...outputs.flatMap((term) => [...changing, ...cells].filter((each) => sameType(each, term)).map((each) => eq(each, term))),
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

  // An order of the nodes is kept only if what is put in fits after the cursor's node.
  const data = terms.some(({ type }) => type.kind === "bool") ? invariant.cursors.flatMap((each) => heap.dataAt(each)) : [];
  const orders = data.flatMap((each) =>
    limits.slice(1).flatMap((limit) => [le(each, limit), lt(each, limit), le(limit, each), lt(limit, each)]),
  );

  const truths = [
    ...rests.filter(({ type }) => type.kind === "bool"),
    ...required.map(asAtStart).flatMap(lifted).filter(isInScope),
  ];
  const isBound = (each: Expr): boolean =>
    each.kind === "binary" &&
    ["lt", "le", "gt", "ge"].includes(each.operator) &&
    allExpressions([each]).some(({ kind }) => kind === "application");
  const estimates = equations.flatMap((each) => {
    if (each.kind !== "binary") return [];
    if (each.left.type.kind === "set") return [collection("subset", BOOL, each.left, each.right)];
    return each.left.type.kind === "int" && heap.promises.some(isBound)
      ? [le(each.left, each.right), le(each.right, each.left)]
      : [];
  });
  const stated = [...heap.promises, ...required].filter(
    (each) => currentApplications(each).length === 0 && isInScope(each) && !heap.isFixed(each),
  );
  const finished = liftings.flatMap(({ rest }) =>
    terms.filter((each) => sameType(each, rest) && shapeOf(each) !== shapeOf(rest)).map((each) => eq(each, rest)),
  );
  const flags = changing.filter(({ type }) => type.kind === "bool").flatMap((each) => [each, not(each)]);
  // Until a trailing cursor has a node there is no wand, and the rest is the whole.
  const unstarted = invariant.cursors.flatMap((each) => (each.fields ? guardsOf(each).map(not) : []));
  const byFlag = [
    ...stated,
    ...wholes.filter(({ type }) => type.kind === "bool").flatMap((each) => [each, not(each)]),
    ...finished,
    ...equations.filter((each) => !flags.some((flag) => allExpressions([each]).includes(flag))),
  ];
  return {
    facts: distinct([
      ...invariant.cursors.flatMap(({ variable, fields }) => (fields ? [] : ne(use(variable), NULL))),
      ...bounds,
      ...truths,
      ...stated,
      ...equations,
      ...positions,
      ...distances,
      ...orders,
      ...invariant.cursors.flatMap((cursor) =>
        (cursor.fields ? testsAt(loop, cursor.variable, scope) : []).map((each) => given(guardsOf(cursor), each)),
      ),
      ...estimates,
      ...flags.flatMap((flag) => byFlag.map((each) => implies(flag, each))),
      ...unstarted.flatMap((guard) =>
        [...bounds, ...equations, ...estimates, ...truths].filter((each) => !hasAppend(each)).map((each) => implies(guard, each)),
      ),
    ]),
    elementwise: heap.promises
      .map(asAtStart)
      .filter(isInScope)
      .flatMap((each) => forPassed(each, terms)),
    conserved: isFirst && liftings.length > 0 ? [] : distinct(rests.flatMap(totals)),
  };
}

export function hasAppend(fact: Expr): boolean {
  return allExpressions([fact]).some((each) => each.kind === "collection" && each.operator === "append");
}

/** A promise about all elements of a set or a sequence, for those that the rest of the structure does not have. */
function forPassed(promise: Expr, terms: readonly Expr[]): Expr[] {
  if (promise.kind !== "quantifier" || promise.quantifier !== "forall" || promise.variables.length !== 1) return [];
  const element = use(promise.variables[0]);
  const { body } = promise;
  if (body.kind !== "binary" || body.operator !== "implies") return [];
  const unless = (isAhead: Expr): Expr => ({ ...promise, body: implies(body.left, or(isAhead, body.right)) });
  return allExpressions([body]).flatMap((each) => {
    if (each.kind !== "collection" || !each.args.some((arg) => shapeOf(arg) === shapeOf(element))) return [];
    const restsOf = (whole: Expr): Expr[] => terms.filter((term) => sameType(term, whole));
    if (each.operator === "contains") return restsOf(each.args[1]).map((rest) => unless({ ...each, args: [element, rest] }));
    if (each.operator !== "index") return [];
    const [whole] = each.args;
    return restsOf(whole).flatMap((rest) => {
      const passed = sub(size(whole), size(rest));
      return [le(size(rest), size(whole)), eq(rest, collection("drop", rest.type, whole, passed)), unless(le(passed, element))];
    });
  });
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
