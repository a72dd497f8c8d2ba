// Which variables count a loop's iterations.
import { not, use } from "../../trees/build";
import type { Expr, Variable, VariableUse } from "../../core/expressions";
import type { Block, Statement, While } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { freeNames } from "../../trees/shapes";
import { allStatements, assignedIn } from "../../core/traversal";
import { bare, factsOf, limitOn, mentions } from "./formulas";
import { Polynomial, shifted } from "./polynomial";

/** A variable to which each iteration adds a constant. */
export interface Counter {
  readonly variable: VariableUse;
  readonly step: number;
  readonly start?: Expr;
  /** The first value at which the condition fails, if the step is one. */
  readonly end?: Expr;
}

/** The statements that are run each time, with blocks opened. */
function straight(block: Block): Statement[] {
  return block.flatMap((each) => (each.kind === "block" ? straight(each.body) : [each]));
}

/** The counter that the loop's condition bounds, and the other counters in terms of it. */
export function countingOf(
  statement: While,
  scope: readonly Variable[],
  starts: ReadonlyMap<string, Expr>,
): { counter?: Counter; companions: Map<string, Expr> } {
  const counters = countersOf(statement, scope, assignedIn(statement.body), starts);
  const counter =
    counters.find(({ end }) => end) ??
    counters.find(({ variable }) => freeNames(statement.condition).has(variable.name)) ??
    counters.at(0);
  const companions = new Map(
    counters.flatMap(({ variable, start, step }) =>
      start && counter?.start && variable !== counter.variable && step % counter.step === 0
        ? [
            [
              variable.name,
              Polynomial.of(counter.variable)
                .minus(counter.start)
                .times(step / counter.step)
                .plus(start).expr,
            ] as const,
          ]
        : [],
    ),
  );
  return { counter, companions };
}

function countersOf(
  { body, condition }: While,
  scope: readonly Variable[],
  assigned: ReadonlySet<string>,
  starts: ReadonlyMap<string, Expr>,
): Counter[] {
  const facts = [bare(condition), ...exitTests(body)].flatMap(factsOf);
  return scope.flatMap((declared): Counter[] => {
    const variable = use(declared);
    const changes = straight(body).filter((each) => assignedIn([each]).has(variable.name));
    const steps = changes.map((each) =>
      each.kind === "assign" && each.value.type.kind === "int" ? Polynomial.of(each.value).minus(variable).constant : undefined,
    );
    const step = steps.reduce<number>((sum, each) => sum + (each ?? NaN), 0);
    if (!step) return [];
    const limits = facts.map((each) => limitOn(each, variable)).filter((each) => each && !mentions(each.limit, assigned));
    const found =
      limits.find((each) => each?.side === (step > 0 ? "upper" : "lower")) ?? limits.find((each) => each?.side === "apart");
    return [
      {
        variable,
        step,
        start: starts.get(variable.name),
        end: found && (found.side === "lower" ? shifted(found.limit, -1) : found.limit),
      },
    ];
  });
}

/** What must hold at the loop's head for an iteration to get past the jumps that leave it, as in a `do` loop. */
function exitTests(body: Block): Expr[] {
  const labels = allStatements(body).flatMap((each) => (each.kind === "label" ? [each.name] : []));
  const leaves = (block: Block): boolean => straight(block).some((each) => each.kind === "goto" && !labels.includes(each.label));
  const values = new Map<string, Expr>();
  return straight(body).flatMap((each) => {
    if (
      each.kind === "assign" &&
      each.value.type.kind === "int" &&
      Polynomial.of(each.value).monomials.every(({ factors }) => factors.length <= 1)
    )
      values.set(each.target.name, Polynomial.of(replaceVariables(bare(each.value), values)).expr);
    if (each.kind !== "if" || leaves(each.then) === leaves(each.otherwise)) return [];
    const test = replaceVariables(bare(each.condition), values);
    return [leaves(each.then) ? not(test) : test];
  });
}
