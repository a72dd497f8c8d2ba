// What a `restrict` parameter reaches may not be reached by name too, if either way writes it. So the routine requires that such a
// parameter points into none of the globals that it uses.
import { encoding, spelled } from "../../core/origin";
import { at, because, builtin, integer, use } from "../build";
import type { Expr, Routine, Variable } from "../tree";
import { BOOLEAN, NULL, pointerTo } from "../types";
import type { Context } from "./context";
import { globalsUsedBy } from "./order";

/** All elements of the array that the pointer is in. */
function throughout(pointer: Expr): Expr {
  const open: Expr = { kind: "null", type: NULL, span: pointer.span };
  return builtin("shift", pointer.type, pointer, builtin("interval", NULL, open, open));
}

function cellsOf(global: Variable, { span }: Variable): Expr {
  const { type } = global;
  if (type.kind !== "vector") return builtin("address", pointerTo(type), use(global, span));
  return throughout(builtin("decay", pointerTo(type.args[0]), use(global, span), integer(type.length ?? 0n, span)));
}

export function restrictGlobals(routine: Routine, context: Context): Routine {
  const restricted = routine.parameters.filter(({ restricts }) => restricts);
  if (restricted.length === 0) return routine;
  const clauses = [...globalsUsedBy(routine, context)].flatMap(([name, isWritten]) => {
    const global = context.isExposed(name) ? context.global(name)?.variable : undefined;
    return restricted.flatMap((each) => {
      const mayCollide = !!global && !global.isConstant && context.layout.overlap(global.type, each.type.args[0]);
      if (!mayCollide || (each.restricts === "reads" && !isWritten)) return [];
      const apart = at(each.span, builtin("separated", BOOLEAN, throughout(use(each)), cellsOf(global, each)));
      const text = `${spelled(each)} might point into ${spelled(global)}, which \`restrict\` forbids.`;
      return { ...because(apart, text, "arrays.not.separated"), origin: encoding() };
    });
  });
  return { ...routine, contract: { ...routine.contract, requires: [...routine.contract.requires, ...clauses] } };
}
