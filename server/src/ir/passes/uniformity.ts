// The side condition of the barrier rule: all threads reach the same barriers, and mean the same by their contracts.
import { spelled } from "../../core/origin";
import { isPure, readsHeap } from "../assertions";
import { inconsistent } from "../problems";
import { allExpressions, allStatements, blocksOf, mentions, targetsOf } from "../traversal";
import type { Block, Expr, Statement, Variable } from "../tree";
import type { Work } from "../work";
import type { Team } from "./barriers";

export function checkBarriers(work: Work, { iterators, barriers }: Team, body: Block): void {
  if (barriers.size === 0 || iterators.length === 0) return;
  const varying = new Map<string, Variable>(iterators.map(({ variable }) => [variable.name, variable]));
  const vary = (variable: Variable) => varying.set(variable.name, variable);
  const varies = (expr: Expr) =>
    allExpressions([expr]).some((each) => (each.kind === "variable" ? varying.has(each.name) : dependsOnHeap(work, each)));
  const jumps = allStatements(body).some(({ kind }) => kind === "goto");
  const divergent = new Set<Statement>();

  const visit = (block: Block, diverged: boolean): void => {
    for (const [i, statement] of block.entries()) {
      if (barriers.has(statement)) {
        if (diverged) divergent.add(statement);
      } else if (statement.kind === "declare") {
        const [{ variable, value }, next] = [statement, block.at(i + 1)];
        const isFilled =
          next?.kind === "assign" && targetsOf(next).at(0)?.name === variable.name && !mentions(next.value, [variable]);
        if (value ? diverged || varies(value) : !isFilled) vary(variable);
      } else if (statement.kind !== "assign" || diverged || varies(statement.value)) targetsOf(statement).forEach(vary);

      const branches = (statement.kind === "if" || statement.kind === "loop") && varies(statement.condition);
      if (!barriers.has(statement)) for (const inner of blocksOf(statement)) visit(inner, diverged || branches);
    }
  };
  for (let known = 0; known < varying.size;) {
    known = varying.size;
    visit(body, jumps);
  }

  for (const [statement, variables] of barriers) {
    const own = [...variables].flatMap((name) => varying.get(name) ?? []).at(0);
    const message = divergent.has(statement)
      ? "Some threads might not reach this barrier: the conditions around it must be the same for all threads, and read no field or element."
      : own && `This barrier depends on ${spelled(own)}, which might differ between the threads.`;
    if (message) work.report(inconsistent(work.keyword(statement.span), message));
  }
}

function dependsOnHeap(work: Work, expr: Expr): boolean {
  if (expr.kind !== "application") return readsHeap(expr);
  const { everywhere, requires } = work.routine(expr.callee.routine).contract;
  return ![...everywhere, ...requires].every(isPure);
}
