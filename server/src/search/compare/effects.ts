// What a member may do that a comparison of results and final heaps would not see.
import { all } from "../../trees/build";
import { Dependencies } from "../../trees/dependencies";
import type { Expr } from "../../core/expressions";
import { isWritten, spelled } from "../../core/origin";
import type { Method, Program, Statement } from "../../core/program";
import { freeNames, shapeOf } from "../../trees/shapes";
import { allExpressions, allStatements, conjuncts, isPure } from "../../core/traversal";
import type { Caveat } from "../../results/comparison";
import { resourcesOf } from "./footprints";
import { both, type Pair } from "./product";

/** Why no proof would show that the two have the same effect: others may see values that the product does not compare. */
export function unseenEffect(pair: Pair): Caveat | undefined {
  const { methods } = pair.program;
  const handOver = statementsOf(methods).find((each) => each.kind === "exhale" && tradesWithOthers(each));
  if (handOver)
    return {
      message: "This hands state to a lock, a thread or other code, and what it leaves there is not compared.",
      span: handOver.span,
    };
  const opaque = methods.find((each) => !each.body && isWritten(each) && hidesEffect(each));
  if (opaque)
    return {
      message: `${spelled(opaque)} has no body, and may have an effect that its contract does not show.`,
      span: opaque.nameSpan,
    };
  const [first, second] = both(pair.members, ({ name }) => constrainedIn(new Dependencies(pair.program).closure([name])));
  const shared = [...first].find((name) => second.has(name));
  return shared === undefined
    ? undefined
    : {
        message: `Both assume something of ${shared}, which nothing defines. Inputs on which they assume different things would be left out.`,
      };
}

/**
 * Whether a permission may come from outside. It could be one that a call or a loop has leaked, and that the inlined or
 * unrolled code still holds: the run would then seem impossible.
 */
export function acquires(program: Program): boolean {
  const { methods } = program;
  const mayGain = (method: Method) =>
    !isCovered(method.ensures, method.requires, method) ||
    method.ensures.flatMap(conjuncts).some((each) => mayMove(each, program));
  return (
    statementsOf(methods).some((each) => each.kind === "inhale" && tradesWithOthers(each)) ||
    methods.some((each) => !each.body && isWritten(each) && mayGain(each))
  );
}

/** Whether the heap decides which locations the assertion holds, so that the same text may name others after a call. */
function mayMove(assertion: Expr, { predicates }: Program): boolean {
  const parts = isPure(assertion) ? [] : allExpressions([assertion]);
  const held = new Set<Expr>(parts.flatMap((each) => (each.kind === "acc" ? [each.location] : [])));
  return parts.some((each) =>
    each.kind === "predicate"
      ? predicates.some(({ name, body }) => name === each.predicate && body)
      : each.kind === "application" || each.kind === "wand" || (each.kind === "field" && !held.has(each)),
  );
}

function statementsOf(methods: readonly Method[]): Statement[] {
  return allStatements(methods.flatMap(({ body }) => body ?? []));
}

/** A front end's other trades stay within the member: they allocate, or lend to the threads of a `par` block. */
function tradesWithOthers(statement: Statement & { readonly assertion: Expr }): boolean {
  return statement.synchronises !== undefined || (isWritten(statement) && !isPure(statement.assertion));
}

/** Whether each resource of some clauses is also one of the others, at least as often. */
function isCovered(some: readonly Expr[], others: readonly Expr[], { parameters, results }: Method): boolean {
  const names = [...parameters, ...results].map(({ name }) => name);
  const [wanted, offered] = [some, others].map((clauses) => resourcesOf(clauses, names));
  const count = (keys: readonly string[], key: string) => keys.filter((each) => each === key).length;
  return wanted.every((each) => count(wanted, each) <= count(offered, each));
}

/** An uninterpreted fact about an object, such as that its lock is committed, may entitle to state that no contract names. */
function isCapability(expr: Expr): boolean {
  return expr.kind === "domainApplication" && expr.type.kind === "bool" && expr.args.some(({ type }) => type.kind === "ref");
}

/** It needs a capability, or keeps a resource; or it has no resource, and is given an object or promises nothing at all. */
function hidesEffect(method: Method): boolean {
  const { parameters, results, requires, ensures } = method;
  if (allExpressions(requires).some(isCapability)) return true;
  if (![...requires, ...ensures].every(isPure)) return !isCovered(requires, ensures, method);
  const known = requires.flatMap(conjuncts).map(shapeOf);
  const promises = ensures.flatMap(conjuncts).filter((each) => each.kind !== "boolean" && !known.includes(shapeOf(each)));
  return parameters.some(({ type }) => type.kind === "ref") || results.length + promises.length === 0;
}

/** The functions with no body, postcondition, resource or axiom of which the program assumes something, as if it set them. */
function constrainedIn({ domains, functions, methods }: Program): Set<string> {
  const applied = (roots: readonly Expr[]): string[] =>
    allExpressions(roots).flatMap((each) =>
      each.kind === "application" || each.kind === "domainApplication" ? [each.name] : [],
    );
  const defined = new Set([
    ...applied(domains.flatMap(({ axioms }) => axioms.map(({ body }) => body))),
    ...functions
      .filter(({ body, requires, ensures }) => body ?? (ensures.length > 0 || !isPure(all(requires))))
      .map(({ name }) => name),
  ]);
  const assumed = statementsOf(methods).flatMap((each) =>
    (each.kind === "assume" || each.kind === "inhale") && isWritten(each) ? [each.assertion] : [],
  );
  // What is promised of a result sets the result.
  const promised = methods
    .filter((each) => !each.body && isWritten(each))
    .flatMap(({ ensures, results }) =>
      ensures.flatMap(conjuncts).filter((each) => !results.some(({ name }) => freeNames(each).has(name))),
    );
  return new Set(applied([...assumed, ...promised]).filter((name) => !defined.has(name)));
}
