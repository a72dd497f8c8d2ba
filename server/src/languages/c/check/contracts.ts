// The contract of a function. Its behaviors become conditions on their clauses.
import { written } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { and, at, because, binary, implies, isTrue, old, truth } from "../../../ir/build";
import { holderOf } from "../../../ir/pointers/order";
import {
  type Assigns,
  type Contract,
  type Decreases,
  type Expr,
  HERE,
  PRE,
  type Statement,
  type Variable,
} from "../../../ir/tree";
import { illTyped, unsupported } from "../problems";
import type * as syntax from "../syntax/tree";
import { conditionOf, integerOf, operand, valueOf } from "./expressions";
import { checkGhostWrite } from "./ghosts";
import type { Heading } from "./headings";
import { targetOf } from "./operators";
import { bindLocal, type Logic, type Moment, nested, type Scope, textOf } from "./scope";
import type { Prototype } from "./symbols";
import { unionOf } from "./terms";
import { negation } from "./values";

/** `assigns targets \from sources`. */
export interface Dependency {
  readonly targets: readonly Expr[];
  readonly sources: readonly Expr[];
  readonly span: Span;
}

export interface CheckedContract {
  readonly contract: Contract;
  readonly decreases: readonly Decreases[];
  /** That the behaviors are complete or disjoint, to be asserted at the start of the body. */
  readonly coverage: readonly Statement[];
  readonly dependencies: readonly Dependency[];
  /** Its `allocates` clauses. */
  readonly allocations: readonly syntax.Locations<string>[];
}

export const NOW: Moment = { label: HERE, clock: Infinity };

/** The sets of places that the terms name. In a contract a parameter is one too. */
export function placesOf(scope: Scope, locations: readonly syntax.Expression[]): Expr[] {
  return locations.flatMap(unionOf).map((each) => {
    const { expr, isPlace } = operand(scope, each);
    if (expr.kind === "old") unsupported(each.span, "\\at or \\old around a place in this clause");
    return isPlace === true || holderOf(expr)
      ? expr
      : illTyped(each.span, `${textOf(scope, each.span)} is not a place in memory.`);
  });
}

/** A `check` clause may be relied on once it is proved. */
export function claimOf(scope: Scope, { kind, term, mode, span }: syntax.Claim<string>): Expr {
  if (mode === "admit" || (mode === "check" && kind === "requires")) unsupported(span, `\`${mode}\` on this clause`);
  return conditionOf(scope, term);
}

export function checkContract(
  heading: Heading,
  specified: Prototype,
  contract: syntax.Contract,
  result?: Variable,
): CheckedContract {
  const { parameters } = heading;
  const names = specified.type.parameters;
  if (names.length !== parameters.length && specified.type.isPrototype)
    illTyped(specified.nameSpan, `The declarations of ${specified.name} differ in their parameters.`);
  const outer = nested({ ...specified.scope, task: heading.scope.task, isGhost: heading.scope.isGhost });
  for (const [i, each] of names.entries()) bindLocal(outer, each, parameters[i].variable, parameters[i].type, "argument");
  const clauseScope = (logic: Logic, moments: Readonly<Record<string, Moment>>): Scope => {
    const scope = { ...nested(outer), logic };
    for (const [name, moment] of Object.entries(moments)) scope.level.moments.set(name, moment);
    return scope;
  };
  const start: Moment = { label: PRE, clock: Infinity };
  const value = result && { variable: result, type: heading.result };
  const before = clauseScope({ moment: NOW }, { Here: NOW, Pre: NOW, Old: NOW });
  const after = clauseScope({ moment: NOW, result: value }, { Here: NOW, Post: NOW, Pre: start, Old: start });
  const earlier = clauseScope({ moment: start }, { Here: start, Pre: start, Old: start });
  const onExit = clauseScope(
    { timeless: "Krait lets `exits` speak only of the start of the call. Use \\old" },
    { Pre: NOW, Old: NOW },
  );

  const [requires, ensures, exits] = [new Array<Expr>(), new Array<Expr>(), new Array<Expr>()];
  const [assigns, dependencies] = [new Array<Assigns>(), new Array<Dependency>()];
  const allocations: syntax.Locations<string>[] = [];
  const ends = new Map<"terminates" | "decreases", Expr>();
  let frees: Expr[] | undefined;
  const isOwn = (place: Expr) =>
    [result, ...parameters.map(({ variable }) => variable)].some((each) => each && each.name === holderOf(place)?.name);

  /** Each use has bound variables of its own. */
  const assumed = (scope: Scope, behavior: syntax.Behavior | undefined): Expr =>
    and(
      behavior?.nameSpan ?? contract.span,
      (behavior?.clauses ?? []).flatMap((each) => (each.kind === "assumes" ? [claimOf(scope, each)] : [])),
    );

  const addClauses = (clauses: readonly syntax.ContractClause[], behavior?: syntax.Behavior): void => {
    const frame: { span?: Span; places: Expr[] } = { places: [] };
    for (const clause of clauses) {
      const { span } = clause;
      switch (clause.kind) {
        case "requires":
          requires.push(implies(assumed(before, behavior), claimOf(before, clause)));
          break;
        case "ensures": {
          const condition = assumed(earlier, behavior);
          ensures.push(implies(isTrue(condition) ? condition : old(condition, PRE), claimOf(after, clause)));
          break;
        }
        case "exits":
          exits.push(implies(assumed(before, behavior), claimOf(onExit, clause)));
          break;
        case "assumes":
          if (!behavior) illTyped(span, "`assumes` may stand only in a behavior.");
          claimOf(before, clause);
          break;
        case "terminates":
        case "decreases":
          if (ends.has(clause.kind)) illTyped(span, `A contract may have only one \`${clause.kind}\` clause.`);
          ends.set(clause.kind, clause.kind === "terminates" ? claimOf(before, clause) : integerOf(before, clause.term));
          break;
        case "assigns": {
          const isResult = (each: syntax.Expression) => each.kind === "name" && each.name === "\\result";
          const targets = clause.locations.flatMap((each) => placesOf(isResult(each) ? after : before, [each]));
          if (clause.from) dependencies.push({ targets, sources: placesOf(before, clause.from), span });
          frame.span ??= span;
          frame.places.push(...targets.filter((each) => !isOwn(each)));
          break;
        }
        case "frees":
          if (behavior) unsupported(span, "`frees` in a behavior");
          frees = [...(frees ?? []), ...clause.locations.map((each) => freed(before, each))];
          break;
        case "allocates":
          for (const each of clause.locations) targetOf(valueOf(after, each));
          allocations.push(clause);
          break;
        case "foreign":
          unsupported(span, clause.what);
      }
    }
    for (const each of frame.places) checkGhostWrite(before, each);
    if (frame.span)
      assigns.push({ kind: "assigns", condition: assumed(before, behavior), places: frame.places, span: frame.span });
  };

  addClauses(contract.clauses);
  const behaviors = new Map<string, syntax.Behavior>();
  for (const each of contract.behaviors) {
    if (behaviors.has(each.name)) illTyped(each.nameSpan, `There are two behaviors ${each.name}.`);
    behaviors.set(each.name, each);
    addClauses(each.clauses, each);
  }
  return {
    contract: {
      everywhere: [],
      requires,
      ensures,
      ...(assigns.length > 0 && { assigns }),
      ...(exits.length > 0 && { exits }),
      ...(frees && { frees }),
    },
    decreases: decreasesOf(ends.get("terminates"), ends.get("decreases")),
    coverage: contract.coverage.flatMap((each) => covering(before, each, behaviors, (behavior) => assumed(before, behavior))),
    dependencies,
    allocations,
  };
}

function freed(scope: Scope, location: syntax.Expression): Expr {
  const address = valueOf(scope, location);
  targetOf(address);
  return address.expr;
}

function decreasesOf(condition: Expr | undefined, measure: Expr | undefined): Decreases[] {
  const clause = measure ?? condition;
  if (!clause || (condition?.kind === "boolean" && !condition.value && !measure)) return [];
  return [
    {
      kind: "measure",
      measure: measure ? [measure] : [],
      ...(condition && !isTrue(condition) && { condition }),
      span: clause.span,
    },
  ];
}

function covering(
  scope: Scope,
  { kind, behaviors: listed, span }: syntax.Coverage,
  all: ReadonlyMap<string, syntax.Behavior>,
  assumed: (behavior: syntax.Behavior) => Expr,
): Statement[] {
  const named = listed.map(({ name, nameSpan }) => all.get(name) ?? illTyped(nameSpan, `There is no behavior ${name}.`));
  const behaviors = listed.length === 0 ? [...all.values()] : [...new Set(named)];
  const check = (claim: Expr, text: string): Statement => ({
    kind: "assert",
    assertion: because(at(span, claim), text),
    span,
    origin: written(textOf(scope, span)),
    blame: { error: "assert.failed", lead: `The behaviors might not be ${kind}` },
  });
  if (kind === "disjoint")
    return behaviors.flatMap((b, i) =>
      behaviors
        .slice(0, i)
        .map((a) => check(negation(and(span, [assumed(a), assumed(b)])), `${a.name} and ${b.name} might both apply.`)),
    );
  const [first = truth(true, span), ...rest] = behaviors.map(assumed);
  return [
    check(
      rest.reduce((left, right) => binary("or", left, right), first),
      "the precondition might hold where none of them applies.",
    ),
  ];
}
