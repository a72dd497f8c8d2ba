// Takes calls and allocations out of expressions. They become statements that run first, in the order of the text.
//
//   x = a[i] + f(y);   ~>   int t1 = a[i]; int t2; t2 := f(y); x = t1 + t2;
import { remember } from "../../core/maps";
import { written } from "../../core/origin";
import { assign, command, converted, declare, HIDDEN, narrowed, not, truth, use, wording } from "../build";
import { allExpressions, children, computedBy, expect, rebuildBody, withChildren } from "../traversal";
import type { Block, Call, Expr, Loop, Routine, Statement, Variable } from "../tree";
import { same } from "../types";
import type { Work } from "../work";

const effectful = new WeakMap<Expr, boolean>();

const isStore = (expr: Expr): boolean => expr.kind === "builtin" && expr.operator === "store";

export function hasEffects(expr: Expr): boolean {
  if (expr.kind === "call" || expr.kind === "new" || expr.kind === "newArray" || isStore(expr)) return true;
  return remember(effectful, expr, () => children(expr).some(hasEffects));
}

export function lowerEffects(routine: Routine, work: Work): Routine {
  return rebuildBody(routine, (statement) => {
    if (statement.kind !== "evaluate" && !computedBy(statement).some(hasEffects)) return statement;
    const sequence = new Sequence(work);
    const rest = sequence.statement(statement);
    return [...sequence.statements, ...rest];
  });
}

/** The statements that must run before what is left of an expression. */
export class Sequence {
  readonly statements: Statement[] = [];

  constructor(protected readonly work: Work) {}

  /** For the statements of a branch. */
  protected fork(): Sequence {
    return new Sequence(this.work);
  }

  protected hasEffects(expr: Expr): boolean {
    return hasEffects(expr);
  }

  statement(node: Statement): Block {
    switch (node.kind) {
      case "declare": {
        const value = node.value && this.value(node.value, node.variable);
        return value?.kind === "variable" && value.name === node.variable.name ? [] : [{ ...node, value }];
      }
      case "assign": {
        const operands = this.inOrder([...children(node.target), node.value]);
        const target = expect(withChildren(node.target, operands), "variable", "field", "element");
        return [{ ...node, target, value: operands[operands.length - 1] }];
      }
      case "evaluate": {
        const value = this.value(node.value);
        return node.value.type.kind === "void" || value.kind === "variable" ? [] : [this.work.remember(value).statement];
      }
      case "return":
        return [{ ...node, value: node.value && this.value(node.value) }];
      case "throw":
        return [{ ...node, value: this.value(node.value) }];
      case "if":
        return [{ ...node, condition: this.value(node.condition) }];
      case "synchronise":
        return [{ ...node, object: this.value(node.object) }];
      case "loop":
        return this.loop(node);
      default:
        throw new Error(`A ${node.kind} computes nothing.`);
    }
  }

  /** The condition moves into the body, where it can run statements. */
  protected loop(node: Loop): Block {
    const { span } = node;
    const test = this.fork();
    const condition = test.value(node.condition);
    const label = { text: this.work.names.invent("done"), span };
    const then: Block = [{ kind: "goto", label, span, origin: HIDDEN }];
    const exit: Statement = { kind: "if", condition: not(condition), then, otherwise: [], span: condition.span };
    return [
      { ...node, condition: truth(true, span), body: [...test.statements, exit, ...node.body] },
      { kind: "label", name: label, invariants: [], span, origin: HIDDEN },
    ];
  }

  /** A call or an allocation fills the `destination` directly, if that has the right type. */
  value(expr: Expr, destination?: Variable): Expr {
    if (!this.hasEffects(expr)) return expr;
    const { type, span } = expr;
    const outcome = () =>
      destination && same(destination.type, type) ? destination : this.work.names.temporary(this.work.quote(span), type, span);
    if (expr.kind === "call") return this.call(expr, type.kind === "void" ? undefined : outcome());
    if (expr.kind === "new" || expr.kind === "newArray") {
      const [value, variable] = [withChildren(expr, this.inOrder(children(expr))), outcome()];
      this.statements.push(declare(variable, value));
      return use(variable, span);
    }
    if (isStore(expr)) return this.store(expr);
    if (expr.kind === "let") {
      const value = this.value(expr.value);
      this.statements.push(declare(expr.variable, value));
      return this.value(expr.body, destination);
    }
    if (expr.kind === "asserting") {
      this.statements.push(
        ...command("assert", expr.assertion, wording(undefined, "call.failed", `Cannot call ${this.work.quote(span)}`)),
      );
      return this.value(expr.body, destination);
    }
    if (expr.kind === "conditional" && (this.hasEffects(expr.then) || this.hasEffects(expr.otherwise)))
      return this.choice(expr, this.value(expr.condition), [expr.then, expr.otherwise]);
    if (expr.kind === "binary" && ["and", "or", "implies"].includes(expr.operator) && this.hasEffects(expr.right)) {
      const left = this.value(expr.left);
      return this.choice(expr, expr.operator === "or" ? not(left) : left, [expr.right, truth(expr.operator !== "and", span)]);
    }
    return withChildren(expr, this.inOrder(children(expr)));
  }

  /** The value is kept in a variable, since a later operand may assign to the target again. */
  private store(expr: Expr): Expr {
    const [place, stored] = children(expr);
    const operands = this.inOrder([...children(place), stored]);
    const { statement, variable: value } = this.work.remember(operands[operands.length - 1]);
    const target = expect(withChildren(place, operands), "variable", "field", "element");
    this.statements.push(statement, {
      kind: "assign",
      target,
      value,
      span: expr.span,
      origin: written(this.work.quote(expr.span)),
    });
    return value;
  }

  private choice({ type, span }: Expr, condition: Expr, cases: readonly Expr[]): Expr {
    const chosen = this.work.names.temporary(this.work.quote(span), type, span);
    const [then, otherwise] = cases.map((each) => {
      const branch = this.fork();
      const value = branch.value(each);
      return [...branch.statements, assign(chosen, value)];
    });
    this.statements.push(declare(chosen), { kind: "if", condition, then, otherwise, span });
    return use(chosen);
  }

  private call({ callee, args: operands, yields, span }: Call, result: Variable | undefined): Expr {
    const args = this.inOrder(operands);
    const ghosts = this.work.yieldsOf(callee).map(({ name, type }) => this.work.names.temporary(name, type, span));
    const variables = result ? [result, ...ghosts] : ghosts;
    const origin = written(this.work.quote(span));
    this.statements.push(...variables.map((each) => declare(each)));
    this.statements.push({ kind: "invoke", callee, args, targets: variables.map((each) => use(each)), span, origin });
    for (const { index, target } of yields) {
      const value = narrowed(converted(use(ghosts[index]), target.type), ghosts[index].type, target.type);
      this.statements.push({ kind: "assign", target: expect(target, "variable", "field"), value, span, origin: HIDDEN });
    }
    return result ? use(result, span) : truth(true, span);
  }

  /** From left to right. What a later operand could change, or keep from being evaluated, is put into a variable first. */
  protected inOrder(operands: readonly Expr[]): Expr[] {
    const last = operands.findLastIndex(hasEffects);
    const mayAssign =
      last > 0 && allExpressions(operands).some((each) => isStore(each) || (each.kind === "call" && each.yields.length > 0));
    return operands.map((operand, i) => {
      const value = this.value(operand);
      const isFixed = value.kind === "variable" ? !mayAssign : ["integer", "boolean", "null", "amount"].includes(value.kind);
      if (i >= last || isFixed) return value;
      const { statement, variable } = this.work.remember(value);
      this.statements.push(statement);
      return variable;
    });
  }
}
