// Takes assignments, calls and allocations out of expressions whose operands have no order. `order` has found that none changes what
// another uses, so no value needs to be kept.
//
//   c[x++] = f(y);   ~>   int t1 = x; x = x + 1; int t2; t2 := f(y); c[t1] = t2;
import { remember } from "../../core/maps";
import { written } from "../../core/origin";
import { because, binary, builtin, declare, HIDDEN, isTrue, truth, use, wording } from "../build";
import { Sequence } from "../passes/effects";
import {
  allExpressions,
  allStatements,
  children,
  computedBy,
  expect,
  mapStatement,
  rebuildBody,
  rewrite,
  substitute,
  withChildren,
} from "../traversal";
import type { Block, Builtin, Expr, Loop, Routine, Statement, Update, Variable } from "../tree";
import { BOOLEAN, pointerTo, same } from "../types";
import type { Context } from "./context";
import { holderOf, isSequenced, operandsOfPlace, unsequenced } from "./order";
import { isFalse } from "./terms";

const ALLOCATIONS: readonly Builtin[] = ["allocate", "allocateZeros", "allocateOnStack"];
const STOPS: readonly Builtin[] = ["suppose", "exit"];
const EFFECTS: readonly Builtin[] = [...ALLOCATIONS, ...STOPS, "arbitrary", "demand", "release"];

const isOneOf = (operators: readonly Builtin[], expr: Expr): boolean =>
  expr.kind === "builtin" && operators.includes(expr.operator);
export const isAllocation = (expr: Expr | undefined): expr is Expr & { kind: "builtin" } => !!expr && isOneOf(ALLOCATIONS, expr);

const effectful = new WeakMap<Expr, boolean>();

export function hasEffects(expr: Expr): boolean {
  if (expr.kind === "call" || expr.kind === "update" || expr.kind === "let" || isOneOf(EFFECTS, expr)) return true;
  return remember(effectful, expr, () => children(expr).some(hasEffects));
}

const mayStop = (expr: Expr): boolean =>
  hasEffects(expr) && allExpressions([expr]).some((each) => each.kind === "call" || isOneOf(STOPS, each));

function mayFail(expr: Expr): boolean {
  return allExpressions([expr]).some((each) => {
    if (each.kind === "binary" || each.kind === "unary")
      return each.type.kind === "int" || children(each)[0].type.kind === "pointer";
    if (each.kind === "builtin") return !["arbitrary", "aggregate", "address", "decay"].includes(each.operator);
    return each.kind === "pointee" || each.kind === "call" || each.kind === "asserting";
  });
}

export function lowerEffects(routine: Routine, { work }: Context): Routine {
  return rebuildBody(routine, (statement) => {
    if (statement.kind !== "evaluate" && !computedBy(statement).some(hasEffects)) return statement;
    const sequence = new Unordered(work);
    const rest = sequence.statement(statement);
    return [...sequence.statements, ...rest];
  });
}

class Unordered extends Sequence {
  protected override fork(): Unordered {
    return new Unordered(this.work);
  }

  protected override hasEffects(expr: Expr): boolean {
    return hasEffects(expr);
  }

  override statement(node: Statement): Block {
    if (node.kind === "evaluate") {
      this.discard(node.value, node.origin);
      return [];
    }
    if (node.kind !== "assign" && node.kind !== "declare") return super.statement(node);
    const later = postponed(computedBy(node));
    if (later.length > 0) {
      const plain = mapStatement(
        node,
        (root) => rewrite(root, (each) => later.find((update) => update === each)?.target),
        (block) => block,
      );
      this.statements.push(...this.statement(plain));
      for (const each of later) this.discard(each);
      return [];
    }
    const { value } = node;
    const target = node.kind === "assign" ? node.target : use(node.variable);
    if (!value) return [node];
    if (target.kind === "variable" && isAllocation(value))
      return [{ ...node, value: withChildren(value, this.inOrder(value.args)) }];
    if (node.kind === "declare")
      return [{ ...node, value: isOneOf(["arbitrary"], value) && same(value.type, target.type) ? undefined : this.value(value) }];
    return [{ ...node, ...this.assignment(target, value) }];
  }

  /** A label that starts the body stands for the start of the iteration, so it stays ahead of the condition. */
  protected override loop(node: Loop): Block {
    const [first, ...rest] = node.body;
    const isJumpedTo = (name: string) => allStatements(rest).some((each) => each.kind === "goto" && each.label.text === name);
    if (node.body.length === 0 || first.kind !== "label" || first.origin?.kind !== "generated" || isJumpedTo(first.name.text))
      return super.loop(node);
    return super
      .loop({ ...node, body: rest })
      .map((each) => (each.kind === "loop" ? { ...each, body: [first, ...each.body] } : each));
  }

  override value(expr: Expr): Expr {
    if (!hasEffects(expr)) return expr;
    const { type, span } = expr;
    if (expr.kind === "update") return this.update(expr, true);
    if (expr.kind === "let") {
      const isUsed = allExpressions([expr.body]).some((each) => each.kind === "variable" && each.name === expr.variable.name);
      if (isUsed) this.statements.push(declare(expr.variable, this.value(expr.value)));
      else this.discard(expr.value);
      return this.value(expr.body);
    }
    if (type.kind === "void" && expr.kind !== "call") {
      this.discard(expr);
      return truth(true, span);
    }
    if (expr.kind === "call") return this.result(super.value(expr));
    if (expr.kind !== "builtin" || !isOneOf(EFFECTS, expr)) return super.value(expr);
    const variable = this.work.names.temporary(this.work.quote(span), type, span);
    this.statements.push(declare(variable, isAllocation(expr) ? withChildren(expr, this.inOrder(expr.args)) : undefined));
    return use(variable);
  }

  /** A function that is inlined may end with no `return`. */
  private result(value: Expr): Expr {
    const place = this.statements.length - 2;
    const node = this.statements.at(place);
    if (value.kind === "variable" && node?.kind === "declare") this.statements[place] = { ...node, isIndeterminate: true };
    return value;
  }

  /** An operand that never returns must not hide the failure of another, which might have come first. */
  protected override inOrder(operands: readonly Expr[]): Expr[] {
    const stopping = operands.map(mayStop);
    for (const [i, operand] of operands.entries()) {
      if (!mayFail(operand) || !stopping.some((stops, j) => stops && (j < i || (j > i && !stopping[i])))) continue;
      if (operand.type.kind !== "int" && !hasEffects(operand)) for (const each of operandsOfPlace(operand)) this.discard(each);
      else if (!hasEffects(operand)) this.discard(operand);
      else this.tryFirst(operand);
    }
    return operands.map((each) => this.value(each));
  }

  /** Some runs evaluate only this operand, and end there. */
  private tryFirst(operand: Expr): void {
    const { span } = operand;
    const choice = this.work.names.temporary(`${this.work.quote(span)} comes first`, BOOLEAN, span);
    const then = this.branch(renewed(operand, (each) => this.work.names.twin(each)));
    const end: Statement = { kind: "assume", assertion: truth(false, span), span, origin: HIDDEN };
    this.statements.push(declare(choice), {
      kind: "if",
      condition: use(choice),
      then: [...then, end],
      otherwise: [],
      span,
      origin: HIDDEN,
    });
  }

  private branch(expr: Expr): Block {
    const branch = this.fork();
    branch.discard(expr);
    return branch.statements;
  }

  private discard(expr: Expr, origin = written(this.work.quote(expr.span))): void {
    const { span } = expr;
    if (expr.kind === "update") this.update(expr, false);
    else if (expr.kind === "let" && expr.variable.type.kind === "void") for (const each of children(expr)) this.discard(each);
    else if (expr.kind === "conditional" && expr.type.kind === "void") {
      const condition = this.value(expr.condition);
      this.statements.push({ kind: "if", condition, then: this.branch(expr.then), otherwise: this.branch(expr.otherwise), span });
    } else if (expr.kind === "builtin" && (expr.operator === "demand" || expr.operator === "suppose")) this.claim(expr, origin);
    else if (expr.kind === "builtin" && (expr.operator === "release" || expr.operator === "exit"))
      this.statements.push({ kind: "evaluate", value: withChildren(expr, this.inOrder(expr.args)), span, origin });
    else if (expr.type.kind === "void" && expr.kind !== "call" && expr.kind !== "let")
      for (const each of children(expr)) this.discard(each);
    else {
      const value = this.value(expr);
      if (mayFail(value)) this.statements.push({ kind: "evaluate", value, span, origin: HIDDEN });
    }
  }

  private claim({ operator, args, span, origin: own, reason }: Expr & { kind: "builtin" }, shown: Statement["origin"]): void {
    const value = this.value(args[0]);
    if (isTrue(value)) return;
    const node = {
      assertion: reason && !value.reason ? { ...value, reason } : value,
      isComputed: true,
      span,
      origin: own ?? shown,
    } as const;
    if (operator === "suppose") this.statements.push({ kind: "assume", ...node });
    else if (!isFalse(value) || node.assertion.reason) this.statements.push({ kind: "assert", ...node });
    else {
      const assertion = because({ ...value, span }, `a run might get to ${this.work.quote(span)}.`);
      this.statements.push({
        kind: "assert",
        ...node,
        assertion,
        blame: { error: "assert.failed", lead: "This must not be reached" },
      });
    }
  }

  private assignment(place: Expr, given: Expr): { readonly target: Update["target"]; readonly value: Expr } {
    const operands = operandsOfPlace(place);
    const inner = [...operands, given].flatMap((each) => unsequenced(each, true)).map(({ target }) => target);
    const values = this.inOrder([...operands, given]);
    const target = expect(
      rewrite(place, (each) => (operands.includes(each) ? values[operands.indexOf(each)] : undefined)),
      "variable",
      "pointee",
      "member",
    );
    for (const other of inner) this.checkDistinct(target, this.found.get(other));
    return { target, value: values[operands.length] };
  }

  /** The targets of the assignments so far, with no effects left in them. */
  private readonly found = new Map<Expr, Expr>();

  /** `a[i] = a[j] = 0` is undefined if the two are one cell. */
  private checkDistinct(a: Expr, b: Expr | undefined): void {
    const [one, other] = [holderOf(a), b && holderOf(b)];
    if (
      !b ||
      a.kind === "variable" ||
      b.kind === "variable" ||
      !same(a.type, b.type) ||
      (one && other && one.name !== other.name)
    )
      return;
    if (a.kind === "member" && b.kind === "member" && a.member !== b.member) return;
    const [left, right] = [a, b].map((each) =>
      each.kind === "pointee" ? each.pointer : builtin("address", pointerTo(each.type), each),
    );
    const text = `${this.work.quote(a.span)} and ${this.work.quote(b.span)} might be the same cell, and C leaves the order of the two writes open.`;
    const assertion = because(binary("ne", left, right), text, "order.unspecified");
    this.statements.push({
      kind: "assert",
      assertion,
      span: a.span,
      ...wording(undefined, "assignment.failed", "Cannot assign"),
    });
  }

  private update(expr: Update, isUsed: boolean): Expr {
    const { previous, isPostfix, span } = expr;
    const parts = this.assignment(expr.target, expr.value);
    const { target } = parts;
    this.found.set(expr.target, target);
    const keep = (value: Expr): Expr => {
      const { statement, variable } = this.work.remember({ ...value, span });
      this.statements.push(statement);
      return variable;
    };
    const before = isUsed && isPostfix ? keep(target) : target;
    const computed = previous ? substitute(parts.value, new Map([[previous.name, target]])) : parts.value;
    const value = isUsed && !isPostfix && target.kind !== "variable" ? keep(computed) : computed;
    this.statements.push({ kind: "assign", target, value, span, origin: written(this.work.quote(span)) });
    return isPostfix || target.kind === "variable" ? before : value;
  }
}

/** If all the effects are such as `i++` on variables, and come unconditionally, they can follow the statement. */
function postponed(roots: readonly Expr[]): Update[] {
  const effects = allExpressions(roots).filter(
    (each) =>
      hasEffects(each) &&
      (isSequenced(each) ||
        !children(each).some(hasEffects) ||
        each.kind === "call" ||
        each.kind === "update" ||
        isOneOf(EFFECTS, each)),
  );
  const simple = effects
    .filter((each) => each.kind === "update")
    .filter(({ isPostfix, target }) => isPostfix && target.kind === "variable");
  return simple.length === effects.length ? simple : [];
}

/** A copy that binds other variables. */
function renewed(root: Expr, twin: (variable: Variable) => Variable): Expr {
  return rewrite(root, (expr) => {
    if (expr.kind !== "let") return undefined;
    const variable = twin(expr.variable);
    const body = substitute(expr.body, new Map([[expr.variable.name, use(variable)]]));
    return { ...expr, variable, value: renewed(expr.value, twin), body: renewed(body, twin) };
  });
}
