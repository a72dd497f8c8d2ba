// Wraps an assertion in a function of its own, so that it can be checked as if it stood at some step of a function.
import { displayName, type Expr } from "../../core/expressions";
import type { StepScope } from "../../results/proof";
import { rewrite } from "../../core/rewriting";
import { freeNames } from "../../core/shapes";
import type { Probe } from "../../frontend/language";
import { dimensionsOf } from "./lower/build";
import { readNameAt } from "./printer";

const MEMBER = "the_tried_assertion__";

export function cProbe(scope: StepScope, assertion: string): Probe {
  const words = new Set(assertion.match(/[\p{L}\d_$]+/gu));
  // Of two variables with one spelling, the one that was declared later has the greater number.
  const number = (name: string): number => Number(/#(\d+)$/.exec(name)?.[1] ?? 0);
  const latest = new Map(
    scope.variables.toSorted((a, b) => number(a.name) - number(b.name)).map((each) => [displayName(each.name), each]),
  );
  const named = [...latest].filter(([name]) => words.has(name));
  const parameters = named.map(([name, { type }]) => `long ${"*".repeat(dimensionsOf(type))}${name}`);
  // Each is written, so that its value at the start is a variable of its own.
  const writes = named.map(([name, { type }]) => `${"*".repeat(dimensionsOf(type))}${name} = 0;`);
  return {
    member: MEMBER,
    before: `\n\nvoid ${MEMBER}(${parameters.join(", ")}) { ${writes.join(" ")} /*@ assert `,
    after: "\n; */ }\n",
    assertionIn({ methods }): Expr | undefined {
      const asserts = methods.find(({ name }) => name === MEMBER)?.body?.filter(({ kind }) => kind === "assert") ?? [];
      if (asserts.length !== 1 || asserts[0].kind !== "assert") return undefined;
      const free = freeNames(asserts[0].assertion);
      const meaning = (name: string) => latest.get(displayName(name)) ?? latest.get(readNameAt(name)?.name ?? "");
      if ([...free].some((name) => !meaning(name))) return undefined;
      return rewrite(asserts[0].assertion, (each) =>
        each.kind === "variable" && free.has(each.name) ? { ...each, ...meaning(each.name) } : undefined,
      );
    },
  };
}
