// The words of new code: the program's own where it has some for the same thing, and else the printer's.
import type { Access, Expr, PredicateInstance } from "../../../core/expressions";
import type { Block, Member, Statement } from "../../../core/program";
import { rewrite } from "../../../core/rewriting";
import { outermost, type Span } from "../../../core/span";
import { allStatements, contractExpressions, statementExpressions, subexpressions, substatements } from "../../../core/traversal";
import { viperPrinter } from "../printer";
import { codeOf } from "../syntax/pieces";

export class Wording {
  /** The uses of macros in the member, by the printed form of what they stand for. */
  private readonly macros = new Map<string, string>();
  /** How often the member writes a whole predicate as `P(x)`, `acc(P(x))` and `acc(P(x), write)`. */
  private readonly habits = { bare: 0, wrapped: 0, written: 0 };

  /** With no sources, everything is in the printer's words. */
  constructor(
    member: Member,
    private readonly sources: ReadonlyMap<string, string>,
  ) {
    for (const root of contractExpressions(member)) this.learn(root);
    if (member.kind !== "method" && member.body) this.learn(member.body);
    for (const statement of member.kind === "method" ? allStatements(member.body ?? []) : [])
      for (const root of statementExpressions(statement)) this.learn(root, statement.span);
  }

  /** On one line. */
  assertion(expr: Expr): string {
    return (expr.span.use ? undefined : this.copy(expr.span)) ?? this.print(expr);
  }

  access(access: Access<PredicateInstance>): string {
    const { bare, wrapped, written } = this.habits;
    if (access.amount || bare >= Math.max(wrapped, written)) return this.print(access);
    return `acc(${this.print(access.location)}${written > wrapped ? ", write" : ""})`;
  }

  /** Each statement without those inside it. A declaration and the assignment after it are written as one. */
  heads(block: Block): { readonly statement: Statement; readonly head: string }[] {
    return block.flatMap((statement, index) => {
      if (statement.kind === "declare" && block.at(index + 1)?.kind === "assign") return [];
      const isDeclared = statement.kind === "assign" && index > 0 && block[index - 1].kind === "declare";
      const head = isDeclared ? `${this.head(block[index - 1])} := ${this.print(statement.value)}` : this.head(statement);
      return [{ statement, head }];
    });
  }

  private head(statement: Statement): string {
    switch (statement.kind) {
      case "fold":
      case "unfold":
        return `${statement.kind} ${this.access(statement.access)}`;
      case "package":
      case "apply":
        return `${statement.kind} ${this.assertion(statement.wand)}`;
      case "if":
        return `if (${this.print(statement.condition)})`;
      default:
        return viperPrinter.statement(statement);
    }
  }

  /** `ending` follows each statement that has no block. */
  lines(block: Block, step: string, ending: string): string[] {
    return this.heads(block).flatMap(({ statement, head }) => {
      if (!hasBlock(statement)) return head + ending;
      return [`${head} {`, ...this.lines(substatements(statement), step, ending).map((line) => step + line), "}"];
    });
  }

  oneLine(block: Block): string {
    return this.heads(block)
      .map(({ statement, head }) => head + (hasBlock(statement) ? ` { ${this.oneLine(substatements(statement))} }` : ""))
      .join("; ");
  }

  private print(expr: Expr): string {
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

function hasBlock(statement: Statement): boolean {
  return statement.kind === "if" || substatements(statement).length > 0;
}
