// The text of new statements.
import type { Block, Statement } from "../../../core/program";
import { substatements } from "../../../core/traversal";
import { pvlPrinter } from "../printer";

/** Without the statements inside it, and without a semicolon. */
function headOf(statement: Statement): string {
  switch (statement.kind) {
    case "fold":
    case "unfold":
      return `${statement.kind} ${pvlPrinter.expression(statement.access)}`;
    case "package":
    case "apply":
      return `${statement.kind} ${pvlPrinter.expression(statement.wand)}`;
    case "if":
      return `if (${pvlPrinter.expression(statement.condition)})`;
    default:
      return pvlPrinter.statement(statement);
  }
}

export function linesOf(block: Block, step: string): string[] {
  return block.flatMap((statement) => {
    if (statement.kind !== "if" && statement.kind !== "package") return `${headOf(statement)};`;
    const inner = linesOf(substatements(statement), step).map((line) => step + line);
    return inner.length > 0 ? [`${headOf(statement)} {`, ...inner, "}"] : `${headOf(statement)} {}`;
  });
}

export function oneLine(block: Block): string {
  return linesOf(block, "").join(" ");
}

/** As the title of a fix names it. */
export function phraseOf(statement: Statement): string {
  return statement.kind === "if" ? oneLine([statement]) : headOf(statement);
}
