// The words of new code: the program's own where it has some for the same thing, and else the printer's.
import type { Access, Expr, PredicateInstance } from "../../../core/expressions";
import type { Block, Member } from "../../../core/program";
import { rewrite } from "../../../core/rewriting";
import { outermost, type Span } from "../../../core/span";
import { allStatements, contractExpressions, statementExpressions, subexpressions } from "../../../core/traversal";
import { isInitialised, Wording } from "../../../frontend/insertions/wording";
import { viperPrinter } from "../printer";
import { codeOf } from "../syntax/pieces";

export class ViperWording extends Wording {
  readonly terminates = false;
  protected readonly printer = viperPrinter;
  /** The uses of macros in the member, by the printed form of what they stand for. */
  private readonly macros = new Map<string, string>();
  /** How often the member writes a whole predicate as `P(x)`, `acc(P(x))` and `acc(P(x), write)`. */
  private readonly habits = { bare: 0, wrapped: 0, written: 0 };

  /** With no sources, everything is in the printer's words. */
  constructor(
    member: Member,
    private readonly sources: ReadonlyMap<string, string>,
  ) {
    super();
    for (const root of contractExpressions(member)) this.learn(root);
    if (member.kind !== "method" && member.body) this.learn(member.body);
    for (const statement of member.kind === "method" ? allStatements(member.body ?? []) : [])
      for (const root of statementExpressions(statement)) this.learn(root, statement.span);
  }

  /** On one line. */
  override assertion(expr: Expr): string {
    return (expr.span.use ? undefined : this.copy(expr.span)) ?? this.expression(expr);
  }

  override access(access: Access<PredicateInstance>): string {
    const { bare, wrapped, written } = this.habits;
    if (access.amount || bare >= Math.max(wrapped, written)) return this.expression(access);
    return `acc(${this.expression(access.location)}${written > wrapped ? ", write" : ""})`;
  }

  /** A declaration and the assignment after it are written as one. */
  protected override heads(block: Block) {
    return block.flatMap((statement, index) => {
      if (isInitialised(statement, block.at(index + 1))) return [];
      const isDeclared = statement.kind === "assign" && index > 0 && isInitialised(block[index - 1], statement);
      const head = isDeclared ? `${this.head(block[index - 1])} := ${this.expression(statement.value)}` : this.head(statement);
      return [{ statement, head }];
    });
  }

  expression(expr: Expr): string {
    if (this.macros.size === 0) return viperPrinter.expression(expr);
    const withMacros = rewrite(expr, (part) => {
      const name = this.macros.get(viperPrinter.expression(part));
      return name === undefined ? undefined : { kind: "variable", name, type: part.type, span: part.span };
    });
    return viperPrinter.expression(withMacros);
  }

  private copy({ file, start, end }: Span): string | undefined {
    const text = this.sources.get(file)?.slice(start, end);
    return text && codeOf(text).replace(/\s+/g, " ");
  }

  /** A macro for a constant or a name is left out, since an equal one elsewhere need not mean the same. */
  private learn(expr: Expr, parent?: Span): void {
    const use = outermost(expr.span);
    const outer = parent?.use && outermost(parent);
    const isWhole = expr.span.use && (outer?.start !== use.start || outer.end !== use.end);
    const parts = subexpressions(expr);
    const text = isWhole && parts.length > 0 ? this.copy(use) : undefined;
    if (text) this.macros.set(viperPrinter.expression(expr), text);
    if (expr.kind === "acc" && expr.location.kind === "predicate") this.noteHabit(expr);
    for (const part of parts) this.learn(part, expr.span);
  }

  private noteHabit({ amount, location, span }: Access): void {
    if (!amount) this.habits[location.span.start === span.start ? "bare" : "wrapped"]++;
    else if (amount.kind === "amount" && amount.amount === "write") this.habits.written++;
  }
}
