// Bounds the recursion of functions. `f within k` holds where evaluating f nests at most k recursive calls, and unrolls f as far.
import { all, eq, given, not, truth, use } from "../../trees/build";
import type { Application, Expr } from "../../core/expressions";
import { remember } from "../../core/maps";
import type { FunctionDeclaration } from "../../core/program";
import { allExpressions, subexpressions } from "../../core/traversal";
import { BOOL } from "../../core/types";
import type { Declarations } from "../../engine";
import { applicationOf } from "./product";

export class Depths {
  /** The functions that `within` has made so far. */
  readonly functions: FunctionDeclaration[] = [];
  private readonly made = new Map<string, FunctionDeclaration>();
  private readonly recursing = new Map<string, boolean>();

  constructor(
    private readonly declarations: Declarations,
    private readonly bound: number,
  ) {}

  /** Nothing if the expression applies no recursive function. What lies under a quantifier is not bounded. */
  within(expr: Expr, owner?: { readonly name: string; readonly depth: number }): Expr | undefined {
    const visit = (part: Expr) => this.within(part, owner);
    const under = (condition: Expr, part: Expr) => {
      const inner = visit(part);
      return inner && given([condition], inner);
    };
    const around = (outer: Expr & { readonly body: Expr }) => {
      const body = visit(outer.body);
      return body && { ...outer, body, type: BOOL };
    };
    const every = (parts: readonly (Expr | undefined)[]) => {
      const present = parts.filter((each) => each !== undefined);
      return present.length > 0 ? all(present) : undefined;
    };
    switch (expr.kind) {
      case "conditional":
        return every([visit(expr.condition), under(expr.condition, expr.then), under(not(expr.condition), expr.otherwise)]);
      case "binary":
        if (expr.operator === "or") return every([visit(expr.left), under(not(expr.left), expr.right)]);
        if (expr.operator === "and" || expr.operator === "implies")
          return every([visit(expr.left), under(expr.left, expr.right)]);
        return every(subexpressions(expr).map(visit));
      case "let":
        return every([visit(expr.value), around(expr)]);
      case "old":
      case "unfolding":
      case "asserting":
        return around(expr);
      case "quantifier":
      case "forperm":
      case "applying":
        return undefined;
      case "application":
        return every([...expr.args.map(visit), this.application(expr, owner)]);
      default:
        return every(subexpressions(expr).map(visit));
    }
  }

  private application(expr: Application, owner?: { readonly name: string; readonly depth: number }): Expr | undefined {
    const callee = this.declarations.function(expr.name);
    const { name, body, parameters } = callee;
    if (!body || !this.recurses(name)) return undefined;
    const depth = owner && this.declarations.recursive(owner.name, name) ? owner.depth - 1 : this.bound;
    if (depth < 0) return truth(false);
    const twin = remember(this.made, `${depth} ${name}`, () => {
      const unrolled = eq(applicationOf(callee, parameters.map(use)), body);
      const made = {
        ...callee,
        name: `${name} within ${depth}`,
        type: BOOL,
        ensures: [],
        decreases: [],
        body: all([this.within(body, { name, depth }) ?? truth(true), unrolled]),
      };
      this.functions.push(made);
      return made;
    });
    return applicationOf(twin, expr.args);
  }

  private recurses(name: string): boolean {
    return remember(this.recursing, name, () => {
      const { body } = this.declarations.function(name);
      if (this.declarations.recursive(name, name)) return true;
      return allExpressions(body ? [body] : []).some((each) => each.kind === "application" && this.recurses(each.name));
    });
  }
}
