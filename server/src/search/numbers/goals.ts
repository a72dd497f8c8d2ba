// Looks ahead from each loop: what will be asserted after it, and which variables will be read.
import { given, le, lt, not } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import type { Block, Statement, While } from "../../core/program";
import { freeNames, shapeOf } from "../../trees/shapes";
import { allStatements, assignedIn, isPure, statementExpressions } from "../../core/traversal";
import { bare, distinct, factsOf, forEach, put } from "./formulas";
import { shifted } from "./polynomial";
import { nestOf, type LoopAnalysis } from "./analysis";

export interface Lookahead {
  /** Guesses at what has to hold here. */
  readonly goals: readonly Expr[];
  readonly live: ReadonlySet<string>;
}

const MOST_GOALS = 16;
const LONGEST_GOAL = 1200;

/** The goals are those at the loop's exit, and the variables those that are live at its head. */
export function lookaheadsOf(analysis: LoopAnalysis): Map<While, Lookahead> {
  const lookaheads = new Map<While, Lookahead>();
  const labels = new Map<string, Lookahead>();
  const claims = (assertions: readonly Expr[]): Expr[] => assertions.map(bare).flatMap(factsOf).filter(isPure);
  const namesIn = (exprs: readonly Expr[]): string[] => exprs.flatMap((each) => [...freeNames(each)]);
  const block = (statements: Block, after: Lookahead): Lookahead =>
    statements.reduceRight((rest, each) => {
      const { goals, live } = before(each, rest);
      return { live, goals: distinct(goals.filter((goal) => shapeOf(goal).length <= LONGEST_GOAL)).slice(0, MOST_GOALS) };
    }, after);

  function before(statement: Statement, after: Lookahead): Lookahead {
    const assigned = assignedIn([statement]);
    const read = statement.kind === "assign" ? [statement.value] : statementExpressions(statement);
    const live = new Set([...[...after.live].filter((each) => !assigned.has(each)), ...namesIn(read)]);
    switch (statement.kind) {
      case "block":
        return block(statement.body, after);
      case "if":
        return branches(bare(statement.condition), block(statement.then, after), block(statement.otherwise, after));
      case "while":
        return loop(statement, after);
      case "goto":
        return (
          labels.get(statement.label) ?? {
            goals: [],
            live: new Set(analysis.loops.flatMap(({ scope }) => scope.map(({ name }) => name))),
          }
        );
      case "label":
        labels.set(statement.name, after);
        return after;
      case "assert":
      case "exhale":
        return { live, goals: [...claims([statement.assertion]), ...after.goals] };
      case "assign": {
        const [target, value] = [statement.target, bare(statement.value)];
        const isChange = value.kind === "collection" && value.operator === "update";
        return { live, goals: isChange ? after.goals : after.goals.map((each) => plainly(put(each, target.name, value))) };
      }
      default:
        return { live, goals: after.goals };
    }
  }

  function branches(condition: Expr, then: Lookahead, otherwise: Lookahead): Lookahead {
    const under = (guard: Expr, own: Lookahead, other: Lookahead): Expr[] =>
      own.goals.map((each) => {
        if (other.goals.some((twin) => shapeOf(twin) === shapeOf(each))) return each;
        return each.kind === "boolean" && !each.value ? not(guard) : given([guard], each);
      });
    return {
      goals: [...under(condition, then, otherwise), ...under(not(condition), otherwise, then)],
      live: new Set([...then.live, ...otherwise.live, ...freeNames(condition)]),
    };
  }

  /** What a loop asserts in each iteration is a goal for all values of its counter. */
  function loop(statement: While, after: Lookahead): Lookahead {
    const { condition, invariants, body } = statement;
    const atHead = new Set([...after.live, ...namesIn([condition, ...invariants])]);
    // What follows a jump out of the loop is no goal of each iteration.
    const outside = new Map(labels);
    for (const [name, each] of outside) labels.set(name, { ...each, goals: [] });
    const own = block(body, { goals: [], live: atHead });
    for (const [name, each] of outside) labels.set(name, each);
    const live = new Set([...atHead, ...own.live]);
    const found = analysis.loops.find((each) => each.statement === statement);
    const { variable, step = 0, start, end } = found?.counter ?? {};
    const range = (index: Expr): Expr[] =>
      start && end ? (step > 0 ? [le(start, index), lt(index, end)] : [le(shifted(end, 1), index), le(index, start)]) : [];
    const name = analysis.spare[nestOf(found).length - 1];
    const general = own.goals.map((each) =>
      variable && start && end && freeNames(each).has(variable.name) ? forEach(variable.name, name, range, each) : each,
    );
    const goals = [...after.goals, ...general, ...claims(invariants).filter((each) => !analysis.isAboutSizes(each))];
    if (allStatements(body).some(({ kind }) => kind === "while")) block(body, { goals, live });
    lookaheads.set(statement, { goals: distinct([...after.goals, ...general]), live });
    return { goals, live };
  }

  const { body = [], ensures } = analysis.method;
  block(body, { goals: claims(ensures), live: new Set(namesIn(ensures)) });
  return lookaheads;
}

/** `true == P`, which `return true` makes of a postcondition, is P. */
function plainly(goal: Expr): Expr {
  if (goal.kind !== "binary" || goal.operator !== "eq" || goal.left.kind !== "boolean") return goal;
  return goal.left.value ? goal.right : not(goal.right);
}
