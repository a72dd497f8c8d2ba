// What a hover says of a quantifier: the triggers that the solver is given for it.
import type { Expr, Quantifier } from "../core/expressions";
import type { FinishedRun, Triggering } from "../engine";
import type { Trigger } from "../logic/term";
import { type Claim, remark } from "./claims";
import { branchesOf, contextAt } from "./context";
import { scopeAt, visibleIn } from "./variables";

/** `quantifiers` are all those of the member, whose variables the triggers may name. */
export function triggerClaims(
  run: FinishedRun,
  quantifier: Quantifier,
  use: Triggering,
  quantifiers: readonly Quantifier[],
): Claim[] {
  const { state, path, written } = use;
  const triggers = use.triggers.filter((each) => each.length > 0);
  const { printer } = run.options;
  const scope = scopeAt(run, state, quantifier.span);
  const variables = [...quantifiers.flatMap((each) => each.variables), ...visibleIn(scope)];
  const { reifier } = contextAt(run, state, branchesOf(run, path), path, variables, scope.labels);
  const braced = (trigger: readonly Expr[]): string => `\`{${trigger.map((each) => printer.expression(each)).join(", ")}}\``;
  const reified = (trigger: Trigger): string[] => {
    const terms = trigger.map((each) => reifier.reify(each));
    return terms.every((each) => each !== undefined) ? [braced(terms)] : [];
  };
  const ignored = quantifier.triggers.filter((each) => !written.includes(each));
  const chosen = triggers.flatMap(reified);
  const rest = chosen.length < triggers.length ? [`${chosen.length > 0 ? "and more" : "terms"} that cannot be written here`] : [];
  const lines = [
    written.length > 0 && `Triggers, as written: ${written.map(braced).join(", ")}`,
    ignored.length > 0 && `Warning: the solver cannot match ${ignored.map(braced).join(", ")}`,
    written.length === 0 && triggers.length > 0 && `Triggers, chosen by Krait: ${[...new Set(chosen), ...rest].join(", ")}`,
    triggers.length === 0 &&
      use.matters &&
      "Warning: this quantifier has no trigger, so the solver may never use it. A trigger needs a function, a field or an element that mentions each variable",
  ];
  return lines.flatMap((each) => (each ? remark(each) : []));
}
