// Two small passes that give names to earlier values: those of parameters, and that of a loop's variant.
import type { Origin } from "../../core/origin";
import { at, because, binary, declare, integer, use, wording } from "../build";
import { allStatements, mapBlock, mapRoutine, rebuildBody, rewrite } from "../traversal";
import { type Expr, PRE, type Routine, type Statement, type Variable } from "../tree";
import { INT } from "../types";
import type { Work } from "../work";
import type { Context } from "./context";
import { addressed, holderOf, rootsOf } from "./order";

/** A new variable for the value that another had at a label. */
export function earlier(work: Work, variable: Variable, label: string): Variable {
  const { name, type, span } = variable;
  const own = variable.origin ? variable.origin.spelling : name;
  const spelling = own && (label === PRE ? `\\old(${own})` : `\\at(${own}, ${label})`);
  const origin: Origin = {
    kind: "generated",
    role: "encoding",
    spelling,
    earlier: { name, spelling: own, origin: variable.origin, label },
  };
  return { name: work.names.invent(spelling ?? name), type, span, origin };
}

/** A parameter that the body changes or points to becomes a local, since the contract speaks of its value at the call. */
export function copyParameters(routine: Routine, { work }: Context): Routine {
  const { parameters, body } = routine;
  if (!body) return routine;
  const assigned = allStatements(body).flatMap((each) => (each.kind === "assign" ? (holderOf(each.target)?.name ?? []) : []));
  const changed = new Set([...assigned, ...addressed(rootsOf(routine))]);
  const copied = parameters.filter(({ name }) => changed.has(name));
  if (copied.length === 0) return routine;
  const entries = new Map(copied.map((each) => [each.name, earlier(work, each, PRE)]));
  const entry = (expr: Expr): Expr | undefined => {
    const variable = expr.kind === "variable" ? entries.get(expr.name) : undefined;
    return variable && use(variable, expr.span);
  };
  const atStart = (expr: Expr) => (expr.kind === "old" && expr.label === PRE ? entry(expr.body) : undefined);
  return {
    ...mapRoutine({ ...routine, body: undefined }, (root) => rewrite(root, entry)),
    parameters: parameters.map((each) => entries.get(each.name) ?? each),
    body: [
      ...copied.map((each) => declare(each, use(entries.get(each.name) ?? each))),
      ...mapBlock(body, (root) => rewrite(root, atStart)),
    ],
  };
}

/**
 * As in ACSL: an iteration that leads to another starts with a variant that is not negative, and makes it smaller. That says nothing of
 * what the loop calls. In a routine that promises to end, the engine checks both.
 */
export function checkVariants(routine: Routine, { work }: Context): Routine {
  if (routine.decreases.length > 0) return routine;
  return rebuildBody(routine, (loop) => {
    const variant = loop.kind === "loop" ? loop.decreases.at(0)?.measure.at(0) : undefined;
    if (loop.kind !== "loop" || !variant) return loop;
    const { span } = variant;
    const text = work.quote(span);
    const before = earlier(work, { name: text, type: INT, span }, "LoopCurrent");
    const check = (claim: Expr, code: string, fault: string): Statement => ({
      kind: "assert",
      assertion: because(at(span, claim), `its variant might ${fault}.`, code),
      span,
      ...wording(undefined, "termination.failed", "The loop might not terminate"),
    });
    const checks = [
      check(binary("le", integer(0, span), use(before)), "tuple.bounded.false", "be negative"),
      check(binary("lt", variant, use(before)), "tuple.decrease.false", "not decrease"),
    ];
    return { ...loop, decreases: [], body: [declare(before, variant), ...loop.body, ...checks] };
  });
}
