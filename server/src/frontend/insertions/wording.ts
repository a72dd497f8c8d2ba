// The text of new statements, in a language with braces.
import type { Access, Expr, PredicateInstance } from "../../core/expressions";
import type { Printer } from "../../core/printer";
import type { Block, Statement } from "../../core/program";
import { substatements } from "../../core/traversal";

/** Whether the two are a declaration and the variable's first value, which are written as one. */
export function isInitialised(first: Statement, second: Statement | undefined): boolean {
  return first.kind === "declare" && second?.kind === "assign" && first.variable.name === second.target.name;
}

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
      const indented = (part: Block) => this.lines(part, step, withSemicolons).map((line) => step + line);
      if (statement.kind === "if" && statement.otherwise.length > 0)
        return [`${head} {`, ...indented(statement.then), "} else {", ...indented(statement.otherwise), "}"];
      const inner = indented(substatements(statement));
      return inner.length > 0 ? [`${head} {`, ...inner, "}"] : `${head} {}`;
    });
  }

  oneLine(block: Block): string {
    if (this.terminates) return this.lines(block, "", true).join(" ");
    return this.heads(block)
      .map(({ statement, head }) => {
        if (statement.kind === "if" && statement.otherwise.length > 0)
          return `${head} { ${this.oneLine(statement.then)} } else { ${this.oneLine(statement.otherwise)} }`;
        return head + (this.hasBlock(statement) ? ` { ${this.oneLine(substatements(statement))} }` : "");
      })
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
