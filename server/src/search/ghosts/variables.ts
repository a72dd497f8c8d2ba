// A ghost variable for a value that a loop overwrites. After `node := node.next`, the wand of the invariant is still about the
// node before, and cannot be applied unless that has a name.
import type { Variable } from "../../core/expressions";
import type { Member, Statement } from "../../core/program";
import { allExpressions, allStatements } from "../../core/traversal";
import type { Span } from "../../core/span";
import { variablesOf } from "../../explain/variables";
import { servedStep } from "./points";
import { newSpan, replaceStatements } from "../blocks";
import type { Failure } from "../trial";

/** If the failure is that a loop's body does not leave its wand: the method, with the wand's variables kept. */
export function withGhostVariables(
  failure: Failure,
  method: Member,
): { readonly method: Member; readonly first: Span } | undefined {
  const { run, check } = failure;
  const action = servedStep(failure)?.action;
  const wand = check.reason.lack?.resource;
  if (action?.kind !== "preserve" || action.statement.kind !== "while" || wand?.kind !== "wand" || method.kind !== "method")
    return undefined;
  // The body has been rebuilt, and its statements are known by their spans.
  const body = allStatements(method.body ?? []).flatMap((each) =>
    each.kind === "while" && each.span === action.statement.span ? each.body : [],
  );
  const mentioned = allExpressions([wand]).flatMap((each) => (each.kind === "variable" ? [each.name] : []));
  const isTaken = (name: string): boolean => run.declarations.has(name) || variablesOf(run).some((each) => each.name === name);
  const kept = new Map<Statement, Statement[]>();
  for (const statement of body) {
    if (statement.kind !== "assign" || statement.span.use || !mentioned.includes(statement.target.name)) continue;
    const { target } = statement;
    if (body.find((each) => each.kind === "assign" && each.target.name === target.name) !== statement) continue;
    const name = `previous${target.name[0].toUpperCase()}${target.name.slice(1)}`;
    const variable: Variable = { name, type: target.type, span: newSpan() };
    if (isTaken(name)) continue;
    kept.set(statement, [
      { kind: "declare", span: newSpan(), variable },
      { kind: "assign", span: newSpan(), target: { kind: "variable", ...variable }, value: target },
    ]);
  }
  const first = [...kept.values()].at(0)?.[0].span;
  return first && { method: replaceStatements(method, (each) => kept.get(each)?.concat(each)), first };
}
