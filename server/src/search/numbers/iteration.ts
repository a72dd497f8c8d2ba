// One iteration of a loop, executed symbolically: how each statement is reached, and what has been computed by then.
//
//     t := i + 1; if (t == n) goto out; a[t] := 0        writes a[i + 1] under the guard i + 1 != n
import { all, conditional, not } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { append } from "../../core/maps";
import type { Block, Statement } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { shapeOf } from "../../trees/shapes";
import { allStatements, assignedIn, isPure } from "../../core/traversal";
import { cellsIn } from "./cells";
import { bare } from "./formulas";

/** Both are in terms of the state at the loop's head, and of the arbitrary values that the iteration has chosen. */
export interface Progress {
  readonly guards: readonly Expr[];
  readonly computed: ReadonlyMap<string, Expr>;
}

const LONGEST_COMPUTED = 200;
export const START: Progress = { guards: [], computed: new Map() };

export const atHead = (expr: Expr, { computed }: Progress): Expr => bare(replaceVariables(expr, computed));

/** For the statements of the body that are in no inner loop. */
export function progressThrough(body: Block): Map<Statement, Progress> {
  const found = new Map<Statement, Progress>();
  const jumps = new Map<string, Progress[]>();
  const temporaries = new Set(allStatements(body).flatMap((each) => (each.kind === "declare" ? each.variable.name : [])));
  const isKept = (name: string, value: Expr): boolean =>
    shapeOf(value).length < LONGEST_COMPUTED &&
    (temporaries.has(name)
      ? ["int", "bool"].includes(value.type.kind)
      : value.type.kind === "int" && cellsIn(value).length === 0);

  function join(a: Progress | undefined, b: Progress | undefined): Progress | undefined {
    if (!a || !b) return a ?? b;
    const test = all(a.guards.filter((each) => !b.guards.includes(each)));
    const computed = [...a.computed].flatMap(([name, own]) => {
      const other = b.computed.get(name);
      const value = own === other ? own : other && temporaries.has(name) && conditional(test, own, other);
      return value && isKept(name, value) ? [[name, value] as const] : [];
    });
    return { guards: a.guards.filter((each) => b.guards.includes(each)), computed: new Map(computed) };
  }

  function step(before: Progress | undefined, statement: Statement): Progress | undefined {
    const here = statement.kind === "label" ? (jumps.get(statement.name) ?? []).reduceRight(join, before) : before;
    if (!here) return undefined;
    found.set(statement, here);
    const under = (guard: Expr): Progress => ({ ...here, guards: [...here.guards, guard] });
    switch (statement.kind) {
      case "block":
        return statement.body.reduce(step, here);
      case "if": {
        const test = atHead(statement.condition, here);
        return join(statement.then.reduce(step, under(test)), statement.otherwise.reduce(step, under(not(test))));
      }
      case "goto":
        append(jumps, statement.label, here);
        return undefined;
      case "assume": {
        const { assertion } = statement;
        if (assertion.kind === "boolean") return assertion.value ? here : undefined;
        return isPure(assertion) ? under(atHead(assertion, here)) : here;
      }
      default: {
        const assigned = assignedIn([statement]);
        const computed = new Map([...here.computed].filter(([name]) => !assigned.has(name)));
        const value = statement.kind === "assign" && atHead(statement.value, here);
        if (value && isKept(statement.target.name, value)) computed.set(statement.target.name, value);
        const after = { ...here, computed };
        for (const each of allStatements([statement])) if (each.kind === "goto") append(jumps, each.label, after);
        return after;
      }
    }
  }

  body.reduce(step, START);
  return found;
}
