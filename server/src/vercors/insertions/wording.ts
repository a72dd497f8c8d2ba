// The text of new code, in the habits of the program around it.
import type { Expr } from "../../core/expressions";
import type { Block, Statement } from "../../core/program";
import type { Entity, Extent } from "../../frontend/editing";
import { isInitialised, Wording } from "../../frontend/insertions/wording";
import { declared, pvlPrinter } from "../printer";

export class PvlWording extends Wording {
  readonly terminates = true;
  /** The members before which `this.` is written: those that a local hides, and those that the program always writes so. */
  private readonly needsThis: (name: string) => boolean;

  /** `code` is the text of the file without comments, and `place` the part of it that gets the new code. */
  constructor(
    code: string,
    private readonly entities: readonly Entity[],
    place: Extent,
    protected readonly printer = pvlPrinter,
  ) {
    super();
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

  /** Whether the code allocates, or names a method. */
  mayCall(code: string): boolean {
    const words = new Set(code.match(/\w+/g));
    return words.has("new") || this.entities.some(({ kind, name }) => kind === "method" && words.has(name));
  }

  expression(expr: Expr): string {
    return this.printer
      .expression(expr)
      .replace(/\bthis\.(\w+)/g, (whole, name: string) => (this.needsThis(name) ? whole : name));
  }

  /** A new variable is a ghost, and is declared together with its first value. */
  protected override heads(block: Block) {
    return block.flatMap((statement, index): { statement: Statement; head: string }[] => {
      if (isInitialised(statement, block.at(index + 1))) return [];
      if (statement.kind === "declare") return [{ statement, head: `ghost ${declared(statement.variable)}` }];
      if (statement.kind !== "assign") return [{ statement, head: this.head(statement) }];
      const target = index > 0 && isInitialised(block[index - 1], statement) ? declared(statement.target) : statement.target.name;
      return [{ statement, head: `ghost ${target} = ${this.expression(statement.value)}` }];
    });
  }

  protected override hasBlock({ kind }: Statement): boolean {
    return kind === "if" || kind === "package";
  }
}
