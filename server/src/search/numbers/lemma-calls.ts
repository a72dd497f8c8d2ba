// Calls of the file's lemmas inside loops. A lemma may help where an assignment changes an argument of a function in a guess, in
// the way that the lemma speaks of.
//
//     the guess r * pow(b, e) == pow(x, n), the assignments b := b * b; e := e / 2, and a lemma about pow(c * c, h)
//
// The lemma is called before the first assignment, with b for c. For h there is e as it is, or as it will be, which is e / 2.
import { placed } from "../../trees/build";
import type { Application, Expr } from "../../core/expressions";
import type { Block, Method, Statement } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { freeNames, shapeOf } from "../../trees/shapes";
import { allExpressions, allStatements, subexpressions } from "../../core/traversal";
import { newSpan, withBlocks } from "../blocks";
import { UNCHANGED } from "../draft";
import { isLemma } from "../lemmas";
import type { DraftVerifier } from "../trial";
import { bare, distinct } from "./formulas";
import { weakenedScheme } from "./strategy";

const MOST_CALLS = 12;

function applicationsIn(roots: readonly Expr[]): Application[] {
  return allExpressions(distinct(roots)).filter((each) => each.kind === "application");
}

/** Extends `bound`, which gives the values of the pattern's variables. */
function matches(pattern: Expr, term: Expr, bound: Map<string, Expr>): boolean {
  if (pattern.kind === "variable") {
    const earlier = bound.get(pattern.name) ?? term;
    bound.set(pattern.name, earlier);
    return shapeOf(earlier) === shapeOf(term) && pattern.type.kind === term.type.kind;
  }
  const [patterns, terms] = [subexpressions(pattern), subexpressions(term)];
  if (patterns.length === 0) return shapeOf(pattern) === shapeOf(term);
  const headOf = (expr: Expr) => ("operator" in expr ? expr.operator : "name" in expr ? expr.name : undefined);
  return (
    pattern.kind === term.kind &&
    headOf(pattern) === headOf(term) &&
    patterns.length === terms.length &&
    patterns.every((each, place) => matches(each, terms[place], bound))
  );
}

/** Variants of the method, each with all calls that may help. None if no lemma fits. */
export function withLemmaCalls(verifier: DraftVerifier, method: Method): Method[] {
  const { program } = verifier;
  // A call of a lemma that is false, or that never returns, would prove anything.
  const ends = ({ body, decreases }: Method): boolean =>
    body !== undefined &&
    (allStatements(body).every(({ kind }) => kind !== "call") ||
      (decreases.length > 0 && decreases.every((each) => each.kind === "measure" && !each.condition)));
  const lemmas = program.methods.filter(
    (each) => each.name !== method.name && isLemma(each) && ends(each) && verifier.try(UNCHANGED, each.name).kind === "verified",
  );
  if (lemmas.length === 0) return [];
  const guessed = applicationsIn(weakenedScheme(program, method).candidates);

  /** The arguments with which a lemma speaks of `changed` in the place of `target`. */
  function argumentsFor(lemma: Method, target: string, changed: Expr, next: ReadonlyMap<string, Expr>): Expr[][] {
    return applicationsIn(lemma.ensures.map(bare)).flatMap((pattern) =>
      guessed.flatMap(({ name, args }) => {
        const at = args.findIndex((each) => each.kind === "variable" && each.name === target);
        if (name !== pattern.name || at < 0 || pattern.args[at].kind === "variable") return [];
        const bound = new Map<string, Expr>();
        const terms = args.map((each, place) => (place === at ? changed : replaceVariables(each, next)));
        if (!pattern.args.every((each, place) => matches(each, terms[place], bound))) return [];
        const values = lemma.parameters.flatMap((each) => bound.get(each.name) ?? []);
        return values.length === lemma.parameters.length ? [values] : [];
      }),
    );
  }

  function callsBefore(statement: Statement, later: Block): Statement[] {
    if (statement.kind !== "assign") return [];
    const next = new Map(
      later.flatMap((each) => (each.kind === "assign" ? [[each.target.name, bare(each.value)] as const] : [])),
    );
    const { name } = statement.target;
    const changes = allExpressions([bare(statement.value)]).filter((each) => freeNames(each).has(name));
    return lemmas.flatMap((lemma) => {
      const lists = changes.toReversed().flatMap((changed) => argumentsFor(lemma, name, changed, next));
      return [...new Map(lists.map((args) => [args.map(shapeOf).join(), args])).values()].map((args): Statement => ({
        kind: "call",
        span: newSpan(),
        method: lemma.name,
        targets: [],
        args: args.map((each) => placed(each, newSpan())),
      }));
    });
  }

  const variants = [false, true].map((looksAhead): Method => {
    const block = (statements: Block, inLoop: boolean): Block =>
      statements.flatMap((each, place) => [
        ...(inLoop ? callsBefore(each, looksAhead ? statements.slice(place + 1) : []) : []),
        withBlocks(each, (inner) => block(inner, inLoop || each.kind === "while")),
      ]);
    return { ...method, body: block(method.body ?? [], false) };
  });
  const calls = ({ body = [] }: Method) =>
    allStatements(body).flatMap((each) => (each.kind === "call" ? [each.args.map(shapeOf).join()] : []));
  const added = (variant: Method): number => calls(variant).length - calls(method).length;
  const useful = variants.filter((each) => added(each) > 0 && added(each) <= MOST_CALLS);
  return [...new Map(useful.map((each) => [calls(each).join(";"), each])).values()];
}
