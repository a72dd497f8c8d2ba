// The theories of options and eithers are total. This pass checks that a part is taken only from a value that has it.
import { asserting, because, binary, builtin, collection, integer, not, unchecked } from "../build";
import { rebuildRoutine } from "../traversal";
import type { Routine } from "../tree";
import { BOOLEAN, INT } from "../types";
import type { Work } from "../work";

const OTHER_CASE = { get: "None", left: "a Right", right: "a Left" };

export function lowerSelectors(routine: Routine, work: Work): Routine {
  return rebuildRoutine(routine, (expr) => {
    if (expr.kind !== "builtin") return expr;
    const { operator, args } = expr;
    if (operator === "choose") {
      const isInhabited = binary("gt", collection("size", INT, args[0]), integer(0, expr.span));
      const text = `${work.quote(args[0].span)} might be empty.`;
      return asserting(because(isInhabited, text, "wrong.case"), { ...expr, args: args.map(unchecked) });
    }
    if (operator !== "get" && operator !== "left" && operator !== "right") return expr;
    const isFirst = builtin(operator === "get" ? "isEmpty" : "isLeft", BOOLEAN, args[0]);
    const text = `${work.quote(args[0].span)} might be ${OTHER_CASE[operator]}.`;
    return asserting(because(operator === "left" ? isFirst : not(isFirst), text, "wrong.case"), {
      ...expr,
      args: args.map(unchecked),
    });
  });
}
