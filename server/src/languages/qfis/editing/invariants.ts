// Writes inferred loop invariants. They are the only repair that qfis has, as it has no permissions and no ghost statements.
import type { Repair } from "../../../results/repair";
import { allStatements } from "../../../core/traversal";
import type { Draft, Writing } from "../../../frontend/editing";
import { Page } from "../../../frontend/insertions/page";
import { addition, type Clause, writeRepair } from "../../../frontend/insertions/writer";
import { qfisPrinter } from "../printer";
import { tokenize } from "../tokens";

export function writeInvariants({ file, text, program }: Draft, repair: Repair): Writing | undefined {
  const loops = program.methods.flatMap(({ body = [] }) => allStatements(body)).filter((each) => each.kind === "while");
  const { tokens } = tokenize(text);
  const page = new Page(text);
  let count = 0;
  // Without a label, a clause that starts with a sign or a parenthesis would continue the one before it.
  const label = (): string => (text.includes(`_inferred_${++count}:`) ? label() : `_inferred_${count}:`);
  return writeRepair(repair, {
    clause({ keyword, owner }) {
      const loop = loops.find(({ span }) => span.file === file && span.start === owner.start);
      if (!loop || keyword !== "invariant") return [];
      const place = tokens.findLastIndex((each) => each.text === "until" && each.start <= loop.condition.span.start);
      const until = tokens[place].start;
      const isBelow = loop.invariants.some(({ span }) => span.start > until);
      const at = isBelow ? (tokens.slice(place).find((each) => each.text === "loop")?.start ?? until) : until;
      const write = (clauses: readonly Clause[]) => {
        const phrases = clauses.map(({ assertion }) => `${label()} ${qfisPrinter.expression(assertion)}`);
        const step = page.margin(at).includes("\t") ? "\t" : "  ";
        const lines = [...(loop.invariants.length > 0 ? [] : ["invariant"]), ...phrases.map((each) => step + each)];
        return { additions: [addition(at, lines.map((each) => each + page.below(at, page.margin(at), [""])).join(""))], phrases };
      };
      return [{ key: `${at}`, write }];
    },
  });
}
