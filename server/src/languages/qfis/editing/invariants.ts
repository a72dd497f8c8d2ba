// Writes inferred loop invariants. They are the only repair that qfis has, as it has no permissions and no ghost statements.
import type { Expr } from "../../../core/expressions";
import { append } from "../../../core/maps";
import type { While } from "../../../core/program";
import type { Repair } from "../../../results/repair";
import { allStatements } from "../../../core/traversal";
import type { Draft, Replacement, Writing } from "../../../frontend/editing";
import { qfisPrinter } from "../printer";
import { tokenize } from "../tokens";

export function writeInvariants({ file, text, program }: Draft, { insertions }: Repair): Writing | undefined {
  const loops = program.methods.flatMap(({ body = [] }) => allStatements(body)).filter((each) => each.kind === "while");
  const clauses = new Map<While, Expr[]>();
  for (const each of insertions) {
    const loop =
      each.kind === "clause" &&
      each.keyword === "invariant" &&
      loops.find(({ span }) => span.file === file && span.start === each.owner.start);
    if (!loop) return undefined;
    append(clauses, loop, each.assertion);
  }
  const { tokens } = tokenize(text);
  const lineBreak = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  let count = 0;
  // Without a label, a clause that starts with a sign or a parenthesis would continue the one before it.
  const label = (): string => (text.includes(`_inferred_${++count}:`) ? label() : `_inferred_${count}:`);
  const phrases: string[] = [];
  const additions = [...clauses].map(([{ condition, invariants }, assertions]): Replacement => {
    const place = tokens.findLastIndex((each) => each.text === "until" && each.start <= condition.span.start);
    const until = tokens[place].start;
    const start = invariants.some(({ span }) => span.start > until)
      ? (tokens.slice(place).find((each) => each.text === "loop")?.start ?? until)
      : until;
    const indent = /[^\r\n]*$/.exec(text.slice(0, start))?.[0].replace(/\S.*/, "") ?? "";
    const lines = assertions.map((each) => `${label()} ${qfisPrinter.expression(each)}`);
    phrases.push(...lines);
    const step = indent.includes("\t") ? "\t" : "  ";
    const added = [...(invariants.length > 0 ? [] : ["invariant"]), ...lines.map((each) => step + each)];
    return { start, end: start, text: added.map((each) => each + lineBreak + indent).join("") };
  });
  return { additions: additions.sort((a, b) => a.start - b.start), phrases };
}
