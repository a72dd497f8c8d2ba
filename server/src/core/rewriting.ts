import type { Access, Expr, FieldAccess, PredicateInstance } from "./expressions";

/** Puts expressions in place of variables, to show a callee's clause in its caller's terms. Bound names are left alone. */
export function replaceVariables(root: Expr, values: ReadonlyMap<string, Expr>): Expr {
  return rewrite(root, (expr) => (expr.kind === "variable" ? values.get(expr.name) : undefined));
}

/** Replaces the outermost subexpressions for which there is a replacement. */
export function rewrite(root: Expr, replacement: (expr: Expr) => Expr | undefined): Expr {
  const instance = (expr: PredicateInstance): PredicateInstance => ({ ...expr, args: expr.args.map(visit) });
  const location = (expr: FieldAccess | PredicateInstance): FieldAccess | PredicateInstance =>
    expr.kind === "field" ? { ...expr, receiver: visit(expr.receiver) } : instance(expr);
  const amount = ({ amount }: Access): Expr | undefined => amount && visit(amount);
  function visit(expr: Expr): Expr {
    const replaced = replacement(expr);
    if (replaced) return replaced;
    switch (expr.kind) {
      case "unary":
        return { ...expr, operand: visit(expr.operand) };
      case "binary":
      case "wand":
        return { ...expr, left: visit(expr.left), right: visit(expr.right) };
      case "collection":
      case "application":
      case "domainApplication":
        return { ...expr, args: expr.args.map(visit) };
      case "field":
      case "predicate":
        return location(expr);
      case "conditional":
        return { ...expr, condition: visit(expr.condition), then: visit(expr.then), otherwise: visit(expr.otherwise) };
      case "let":
        return { ...expr, value: visit(expr.value), body: visit(expr.body) };
      case "quantifier":
        return { ...expr, triggers: expr.triggers.map((trigger) => trigger.map(visit)), body: visit(expr.body) };
      case "acc":
        return { ...expr, location: location(expr.location), amount: amount(expr) };
      case "unfolding":
        return {
          ...expr,
          access: { ...expr.access, location: instance(expr.access.location), amount: amount(expr.access) },
          body: visit(expr.body),
        };
      case "applying":
        return {
          ...expr,
          wand: { ...expr.wand, left: visit(expr.wand.left), right: visit(expr.wand.right) },
          body: visit(expr.body),
        };
      case "asserting":
        return { ...expr, assertion: visit(expr.assertion), body: visit(expr.body) };
      case "old":
      case "forperm":
        return { ...expr, body: visit(expr.body) };
      case "perm":
        return expr.resource.kind === "wand" ? expr : { ...expr, resource: location(expr.resource) };
      case "inhaleExhale":
        return { ...expr, inhaled: visit(expr.inhaled), exhaled: visit(expr.exhaled) };
      case "variable":
      case "integer":
      case "boolean":
      case "null":
      case "amount":
      case "result":
        return expr;
    }
  }
  return visit(root);
}
