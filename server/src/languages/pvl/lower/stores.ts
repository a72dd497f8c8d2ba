// Putting a value into a variable, a field or an array element.
import type { Statement } from "../../../core/program";
import { isWithin, type Value } from "../check/types";
import { illTyped, inconsistent } from "../problems";
import { command, wording } from "./build";
import { convert } from "./expressions";
import { initialise } from "./finals";
import { rangeOf } from "./ranges";
import { quote, type Scope } from "./scope";

export function store(
  scope: Scope,
  { expr: target, type }: Value,
  source: Value,
  place: Pick<Statement, "span" | "title">,
): Statement[] {
  const value = convert(scope, source, type);
  const shown = quote(scope, target.span);
  const words = wording("", "assignment.failed", `Cannot assign to ${shown}`);
  const checks = isWithin(source.type, type)
    ? []
    : rangeOf(scope, { expr: value, type }).flatMap((each) => command("assert", each, words));
  const initialisation = initialise(scope, target, value, place);
  if (initialisation) return [...checks, initialisation];
  if (target.kind === "field") return [...checks, { kind: "write", target, value, ...place }];
  if (target.kind !== "variable" || target.name === "this") {
    const why =
      target.kind === "collection" ? ": sequences and maps are values. Assign an updated copy, as in xs = xs[i -> v]." : ".";
    throw illTyped(target.span, `Cannot assign to ${shown}${why}`);
  }
  const reason = scope.frozen.get(target.name);
  if (reason) throw inconsistent(target.span, `Cannot assign to ${shown} here: ${reason}`);
  return [...checks, { kind: "assign", target, value, ...place }];
}
