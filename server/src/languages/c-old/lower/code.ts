// The core method that is being made of one C function and all that it inlines.
import type { Expr, Variable } from "../../../core/expressions";
import { encoding, uniqueName, written } from "../../../core/origin";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { subexpressions } from "../../../core/traversal";
import type { Type } from "../../../core/types";
import { refuse } from "../problems";
import { mayFail, useAt } from "./build";

/** Where a `goto` may lead. Its label is written only if one does. */
export interface Target {
  readonly name: string;
  jumps: number;
}

/** What is known of an array's sizes after a statement: one fact for each dimension, or for the first few. */
export interface Shape {
  readonly array: string;
  readonly facts: readonly Expr[];
}

const MOST_WORK = 100_000;

/** Shared by all functions of a file, so that inlining is refused quickly however it is spread. */
export class Budget {
  spent = 0;
  private readonly sizes = new WeakMap<Expr, number>();

  constructor(private readonly allowance: number) {}

  /** `abs` and the like name their operand more than once, so each level of them multiplies what later steps walk through. */
  checkSize(span: Span, expr: Expr): void {
    if (this.sizeOf(expr) > MOST_WORK)
      refuse(span, `This expands to more than ${MOST_WORK} nodes. Give names to some of its parts.`);
  }

  private sizeOf(expr: Expr): number {
    const size = this.sizes.get(expr) ?? subexpressions(expr).reduce((sum, each) => sum + this.sizeOf(each), 1);
    this.sizes.set(expr, size);
    return size;
  }

  spend(span: Span, work = 1): void {
    this.spent += work;
    if (this.spent > MOST_WORK + this.allowance)
      refuse(
        span,
        "The program is too large once its calls and definitions are inlined. Give contracts to some of its functions.",
      );
  }
}

export class Code {
  statements: Statement[] = [];
  readonly shapes = new Map<Statement, Shape>();
  /** The statements that may change an array's size, with the first dimension in which they may. */
  readonly resizings = new Map<Statement, number>();
  /** What the type of each variable says of its value. */
  readonly ranges = new Map<string, Expr>();
  /** The statements at which the program asks for a run to end, or to be left out. */
  readonly stops = new Set<Statement>();
  /** Each name that has been made, with the one that was wanted. */
  private readonly names = new Map<string, string>();
  private count = 0;

  constructor(private readonly texts: ReadonlyMap<string, string>) {}

  /** Grows with each name that is made. */
  get age(): number {
    return this.count;
  }

  name(wanted: string): string {
    this.count++;
    const name = this.names.has(wanted) ? uniqueName(wanted, this.count) : wanted;
    this.names.set(name, wanted);
    return name;
  }

  variable(name: string, type: Type, span: Span): Variable {
    const unique = this.name(name);
    return { name: unique, type, span, ...(unique !== name && { origin: written(name) }) };
  }

  /** How the user knows the variable with this name. */
  spelling(name: string): string {
    return this.names.get(name) ?? name;
  }

  quote({ file, start, end }: Span): string {
    const text = (this.texts.get(file) ?? "")
      .slice(start, Math.min(end, start + 200))
      .replace(/\s+/g, " ")
      .replace(/;$/, "");
    return text.length > 80 ? `${text.slice(0, 79)}…` : text;
  }

  emit(...statements: readonly Statement[]): Statement {
    this.append(statements);
    return statements[0];
  }

  append(statements: readonly Statement[]): void {
    for (const each of statements) this.statements.push(each);
  }

  /** What the work emits is handed back instead. */
  capture<Result>(work: () => Result): [Statement[], Result] {
    const outer = this.statements;
    const inner: Statement[] = (this.statements = []);
    const result = work();
    this.statements = outer;
    return [inner, result];
  }

  block(work: () => void): Statement[] {
    return this.capture(work)[0];
  }

  /** A variable with any value. Users know it by the text whose value it holds. */
  temporary(type: Type, span: Span, name = this.quote(span)): Variable {
    const variable = { name: uniqueName(name, ++this.count), type, span, origin: encoding(name) };
    this.emit({ kind: "declare", span, variable, origin: encoding() });
    return variable;
  }

  /** Keeps the value that the expression has now. */
  keep(value: Expr, span = value.span, name?: string): Expr {
    if (value.kind === "integer" || value.kind === "boolean") return value;
    const target = useAt(this.temporary(value.type, span, name), span);
    this.emit({
      kind: "assign",
      span,
      target,
      value,
      origin: encoding(mayFail(value) ? this.quote(span) : undefined),
      blame: { error: "assignment.failed", lead: "Cannot evaluate this" },
    });
    return target;
  }

  /** The value is of no use, but its checks are. */
  discard(value: Expr): void {
    if (mayFail(value)) this.keep(value);
  }

  assume(assertion: Expr | undefined): Statement | undefined {
    return assertion && this.emit({ kind: "assume", span: assertion.span, assertion, origin: encoding() });
  }

  /** `code` is `error:reason`. */
  check(assertion: Expr, code: string, lead: string, text: string): void {
    const [error, reason] = code.split(":");
    this.emit({
      kind: "assert",
      span: assertion.span,
      assertion: { ...assertion, reason: { code: reason, text } },
      blame: { error, lead },
    });
  }

  target(name: string): Target {
    return { name: this.name(name), jumps: 0 };
  }

  jump(target: Target, span: Span, origin = encoding()): void {
    target.jumps++;
    this.emit({ kind: "goto", span, label: target.name, origin });
  }

  /** A jump to the very next statement is dropped. */
  land(target: Target, span: Span): void {
    const last = this.statements.at(-1);
    if (last?.kind === "goto" && last.label === target.name) {
      this.statements.pop();
      target.jumps--;
    }
    if (target.jumps > 0)
      this.emit({ kind: "label", span: { ...span, start: span.end - 1 }, name: target.name, invariants: [], origin: encoding() });
  }
}
