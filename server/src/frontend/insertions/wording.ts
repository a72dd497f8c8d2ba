// The text of new statements, in a language with braces.
import type { Access, Expr, PredicateInstance } from "../../core/expressions";
import type { Printer } from "../../core/printer";
import type { Block, Statement } from "../../core/program";
import { substatements } from "../../core/traversal";

/** A language overrides how expressions are written, to follow the habits of the program around them. */
export abstract class Wording {
  /** Whether a semicolon must end each statement that has no block. Else it need only part those on one line. */
  abstract readonly terminates: boolean;
  protected abstract readonly printer: Printer;

  abstract expression(expr: Expr): string;

  assertion(expr: Expr): string {
    return this.expression(expr);
  }

  access(access: Access<PredicateInstance>): string {
    return this.expression(access);
  }

  lines(block: Block, step: string, withSemicolons: boolean): string[] {
    return this.heads(block).flatMap(({ statement, head }) => {
      if (!this.hasBlock(statement)) return withSemicolons || this.terminates ? `${head};` : head;
      const inner = this.lines(substatements(statement), step, withSemicolons).map((line) => step + line);
      return inner.length > 0 ? [`${head} {`, ...inner, "}"] : `${head} {}`;
    });
  }

  oneLine(block: Block): string {
    if (this.terminates) return this.lines(block, "", true).join(" ");
    return this.heads(block)
      .map(({ statement, head }) => head + (this.hasBlock(statement) ? ` { ${this.oneLine(substatements(statement))} }` : ""))
      .join("; ");
  }

  phrases(block: Block): string[] {
    return this.heads(block).map(({ statement, head }) => (statement.kind === "if" ? this.oneLine([statement]) : head));
  }

  /** Each statement without those inside it, and without a semicolon. */
  protected heads(block: Block): { readonly statement: Statement; readonly head: string }[] {
    return block.map((statement) => ({ statement, head: this.head(statement) }));
  }

  protected hasBlock(statement: Statement): boolean {
    return statement.kind === "if" || substatements(statement).length > 0;
  }

  protected head(statement: Statement): string {
    switch (statement.kind) {
      case "fold":
      case "unfold":
        return `${statement.kind} ${this.access(statement.access)}`;
      case "package":
      case "apply":
        return `${statement.kind} ${this.assertion(statement.wand)}`;
      case "if":
        return `if (${this.expression(statement.condition)})`;
      default:
        return this.printer.statement(statement);
    }
  }
}
