// Wraps an assertion in a function of its own, so that it can be checked as if it stood at some step of a function.
import type { Expr, VariableUse } from "../../core/expressions";
import { spelled } from "../../core/origin";
import { allExpressions } from "../../core/traversal";
import type { StepScope } from "../../results/proof";
import { rewrite } from "../../core/rewriting";
import { freeNames } from "../../core/shapes";
import type { Probe } from "../../frontend/language";
import { dimensionsOf } from "./lower/build";
import { readNameAt } from "./printer";

const MEMBER = "the_tried_assertion__";

export function cProbe(scope: StepScope, assertion: string): Probe {
  const words = new Set(assertion.match(/[\p{L}\d_$]+/gu));
  const latest = new Map(scope.variables.map((each) => [spelled(each), each]));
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
      const { assertion } = asserts[0];
      const isFree = (each: Expr): each is VariableUse => each.kind === "variable" && freeNames(assertion).has(each.name);
      const meaning = (each: VariableUse) => latest.get(spelled(each)) ?? latest.get(readNameAt(each)?.name ?? "");
      if (!allExpressions([assertion]).filter(isFree).every(meaning)) return undefined;
      return rewrite(assertion, (each) => (isFree(each) ? { ...each, origin: undefined, ...meaning(each) } : undefined));
    },
  };
}
