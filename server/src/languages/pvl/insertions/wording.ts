// The text of new code, in the habits of the program around it.
import type { Expr } from "../../../core/expressions";
import type { Block, Statement } from "../../../core/program";
import { substatements } from "../../../core/traversal";
import type { Entity, Extent } from "../../../frontend/editing";
import { pvlPrinter } from "../printer";

export class Wording {
  /** The members before which `this.` is written: those that a local hides, and those that the program always writes so. */
  private readonly needsThis: (name: string) => boolean;

  /** `code` is the text of the file without comments, and `place` the part of it that gets the new code. */
  constructor(
    code: string,
    private readonly entities: readonly Entity[],
    place: Extent,
  ) {
    const locals = entities.filter(({ scope }) => scope && scope.start < place.end && place.start < scope.end);
    const count = (pattern: string) => code.match(new RegExp(pattern, "g"))?.length ?? 0;
    // One bare spelling is that of the declaration.
    const isHabit = (name: string) => count(String.raw`\bthis\.${name}\b`) >= count(String.raw`(?<![.\w])${name}\b`);
    this.needsThis = (name) => locals.some((each) => each.name === name) || isHabit(name);
  }

  /** Whether the code has a subscript, or names a field or a function. */
  mayReadHeap(code: string): boolean {
    const words = new Set(code.match(/\w+/g));
    return (
      code.includes("[") || this.entities.some(({ kind, name }) => (kind === "field" || kind === "function") && words.has(name))
    );
  }

  expression(expr: Expr): string {
    return pvlPrinter.expression(expr).replace(/\bthis\.(\w+)/g, (whole, name: string) => (this.needsThis(name) ? whole : name));
  }

  lines(block: Block, step: string): string[] {
    return block.flatMap((statement) => {
      const head = this.head(statement);
      if (statement.kind !== "if" && statement.kind !== "package") return `${head};`;
      const inner = this.lines(substatements(statement), step).map((line) => step + line);
      return inner.length > 0 ? [`${head} {`, ...inner, "}"] : `${head} {}`;
    });
  }

  /** As the title of a fix names it. */
  phrase(statement: Statement): string {
    return statement.kind === "if" ? this.lines([statement], "").join(" ") : this.head(statement);
  }

  /** Without the statements inside it, and without a semicolon. */
  private head(statement: Statement): string {
    switch (statement.kind) {
      case "fold":
      case "unfold":
        return `${statement.kind} ${this.expression(statement.access)}`;
      case "package":
      case "apply":
        return `${statement.kind} ${this.expression(statement.wand)}`;
      case "if":
        return `if (${this.expression(statement.condition)})`;
      default:
        return pvlPrinter.statement(statement);
    }
  }
}
