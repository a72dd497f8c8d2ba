// Writes loop invariants into the ACSL comment before a loop, or into a new one.
import { use, variable } from "../../../core/build";
import { rewrite } from "../../../core/rewriting";
import type { Repair } from "../../../results/repair";
import type { Draft, Writing } from "../../../frontend/editing";
import { Page } from "../../../frontend/insertions/page";
import { type Addition, addition, type Clause, writeRepair } from "../../../frontend/insertions/writer";
import { printInvariant } from "../printer";
import { type Token, tokenize, tokenizeAnnotation } from "../syntax/tokens";

/** The macros before a place that stand for one number each. Of 0 and 1 no one can tell whether a macro was meant. */
function constantsIn(tokens: readonly Token[]): Map<bigint, string> {
  const defined = tokens.flatMap((token, at): [bigint, string][] => {
    const [word, name, value] = tokens.slice(at + 1, at + 4).map(({ text }) => text);
    const isWhole = token.text === "#" && word === "define" && tokens.at(at + 4)?.startsLine !== false;
    return isWhole && /^([2-9]|[1-9]\d+)$/.test(value) ? [[BigInt(value), name]] : [];
  });
  return new Map(defined.filter(([value]) => defined.filter(([other]) => other === value).length === 1));
}

function withMacros(clause: Clause, constants: ReadonlyMap<bigint, string>): Clause {
  const assertion = rewrite(clause.assertion, (each) => {
    const name = each.kind === "integer" ? constants.get(each.value) : undefined;
    return name === undefined ? undefined : use(variable(name));
  });
  return { ...clause, assertion };
}

const phraseOf = ({ assertion }: Clause): string => `loop invariant ${printInvariant(assertion)};`;

export function writeInvariants({ file, text }: Draft, repair: Repair): Writing | undefined {
  const tokens = tokenize(file, text);
  const page = new Page(text);
  return writeRepair(repair, {
    clause({ keyword, owner }) {
      const place =
        keyword === "invariant" && owner.file === file ? tokens.findIndex(({ span }) => span.start === owner.start) : -1;
      // A loop that a macro makes has no place for a comment.
      if (place < 0 || !/^(for|while|do)$/.test(tokens[place].text)) return [];
      const comment = tokens[place - 1];
      const hasClauses = comment.kind === "annotation" && tokenizeAnnotation(comment).some((each) => each.text === "loop");
      const write = (all: readonly Clause[]) => {
        // A function that is inlined twice has its loops twice.
        const clauses = [
          ...new Map(all.map((each) => [phraseOf(each), withMacros(each, constantsIn(tokens.slice(0, place)))])).values(),
        ];
        const phrases = clauses.map(phraseOf);
        return {
          additions: hasClauses ? clauses.map((each) => addTo(page, comment, each)) : [newComment(page, owner.start, phrases)],
          phrases,
        };
      };
      return [{ key: `${place}`, write }];
    },
  });
}

function newComment(page: Page, start: number, [first, ...rest]: readonly string[]): Addition {
  const others = page.startsLine(start) ? page.below(start, `${page.margin(start)}    `, rest) : ["", ...rest].join(" ");
  return page.before(start, [`/*@ ${first}${others} */`]);
}

/** On a line of its own, which starts as that of the clause next to it does. */
function addTo(page: Page, comment: Token, clause: Clause): Addition {
  const inner = tokenizeAnnotation(comment);
  const starts = inner
    .filter((each, at) => each.text === "loop" && (at === 0 || inner[at - 1].text === ";"))
    .map(({ span }) => span.start);
  const { before } = clause;
  const neighbour =
    (before
      ? (starts.findLast((each) => each <= before.start && before.start < comment.span.end) ?? starts.at(0))
      : starts.at(-1)) ?? comment.span.end;
  const lead = page.text.slice(page.lineStart(neighbour), neighbour);
  const isAlone = /^[\s@]*(\/[*/]@[\s@]*)?$/.test(lead);
  const gap = isAlone ? page.below(neighbour, lead.replace("/*@", "   "), [""]) : " ";
  if (before) return addition(neighbour, phraseOf(clause) + gap);
  return addition(inner[inner.length - 1].span.end, gap + phraseOf(clause));
}
