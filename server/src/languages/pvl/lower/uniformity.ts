// The side condition of the barrier rule: all threads reach the same barriers, and mean the same by their contracts.
import { displayName, type Expr } from "../../../core/expressions";
import type { Block } from "../../../core/program";
import { allExpressions, allStatements, isPure, substatements } from "../../../core/traversal";
import { inconsistent } from "../problems";
import { mentions } from "./build";
import { type Code, keywordOf, type Team } from "./code";
import { calleeScope, preconditions } from "./contracts";

export function checkBarriers(code: Code, { iterators, barriers }: Team, body: Block): void {
  if (barriers.size === 0 || iterators.length === 0) return;
  const varying = new Set(iterators.map(({ variable }) => variable.name));
  const varies = (expr: Expr) =>
    allExpressions([expr]).some((each) => (each.kind === "variable" ? varying.has(each.name) : readsHeap(code, each)));
  const jumps = allStatements(body).some(({ kind }) => kind === "goto");
  const divergent = new Set<Block[number]>();

  const visit = (block: Block, diverged: boolean): void => {
    for (const [i, statement] of block.entries()) {
      const next = block.at(i + 1);
      if (barriers.has(statement)) {
        if (diverged) divergent.add(statement);
      } else if (statement.kind === "declare") {
        const { variable } = statement;
        if (next?.kind !== "assign" || next.target.name !== variable.name || mentions(next.value, [variable]))
          varying.add(variable.name);
      } else if (statement.kind === "assign") {
        if (diverged || varies(statement.value)) varying.add(statement.target.name);
      } else if (statement.kind === "call" || statement.kind === "new") {
        for (const { name } of statement.kind === "call" ? statement.targets : [statement.target]) varying.add(name);
      } else
        visit(
          substatements(statement),
          diverged || ((statement.kind === "if" || statement.kind === "while") && varies(statement.condition)),
        );
    }
  };
  for (let known = 0; known < varying.size;) {
    known = varying.size;
    visit(body, jumps);
  }

  for (const [statement, variables] of barriers) {
    const own = [...variables].find((name) => varying.has(name));
    const message = divergent.has(statement)
      ? "Some threads might not reach this barrier: the conditions around it must be the same for all threads, and read no field or element."
      : own && `This barrier depends on ${displayName(own)}, which might differ between the threads.`;
    if (message) code.work.report(inconsistent(keywordOf(code, statement.span), message).diagnostic);
  }
}

function readsHeap(code: Code, expr: Expr): boolean {
  if (expr.kind !== "application") return expr.kind === "field" || expr.kind === "unfolding";
  const instance = code.world.instances.get(expr.name);
  return !instance || !preconditions(calleeScope(code, instance, expr.args), instance.callable).every(isPure);
}
