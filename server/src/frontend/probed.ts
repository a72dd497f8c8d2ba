// Takes a tried assertion out of the method that a probe has wrapped it in.
import type { Expr } from "../core/expressions";
import type { Statement } from "../core/program";
import type { StepScope } from "../results/proof";
import { replaceVariables } from "../core/rewriting";

/** `variables` has the step's variable for each parameter of that method. Undefined unless the statements are one `assert`. */
export function soleAssertion(
  statements: readonly Statement[],
  variables: ReadonlyMap<string, StepScope["variables"][number]>,
): Expr | undefined {
  const [only] = statements;
  if (statements.length !== 1 || only.kind !== "assert") return undefined;
  const uses = [...variables]
    .filter(([spelling, { name }]) => name !== spelling)
    .map(([spelling, each]): [string, Expr] => [spelling, { kind: "variable", ...each, span: only.span }]);
  return replaceVariables(only.assertion, new Map(uses));
}
