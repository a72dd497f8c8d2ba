// Writes loop invariants into the ACSL comment before a loop, or into a new one.
import { append } from "../../../core/maps";
import type { Insertion, Repair } from "../../../results/repair";
import type { Draft, Replacement, Writing } from "../../../frontend/editing";
import { Page } from "../../../frontend/insertions/page";
import { printInvariant } from "../printer";
import { type Token, tokenize, tokenizeAnnotation } from "../syntax/tokens";

type Clause = Extract<Insertion, { kind: "clause" }>;

const phraseOf = ({ assertion }: Clause): string => `loop invariant ${printInvariant(assertion)};`;

export function writeInvariants({ file, text }: Draft, { insertions }: Repair): Writing | undefined {
  const tokens = tokenize(file, text);
  const page = new Page(text);
  const byLoop = new Map<number, Clause[]>();
  for (const each of insertions) {
    if (each.kind !== "clause" || each.keyword !== "invariant" || each.owner.file !== file) return undefined;
    append(byLoop, each.owner.start, each);
  }
  const additions: Replacement[] = [];
  const phrases: string[] = [];
  for (const [start, all] of byLoop) {
    const place = tokens.findIndex(({ span }) => span.start === start);
    // A loop that a macro makes has no place for a comment.
    if (place < 0 || !/^(for|while|do)$/.test(tokens[place].text)) return undefined;
    // A function that is inlined twice has its loops twice.
    const clauses = [...new Map(all.map((each) => [phraseOf(each), each])).values()];
    const comment = tokens[place - 1];
    const hasClauses = comment.kind === "annotation" && tokenizeAnnotation(comment).some((each) => each.text === "loop");
    additions.push(
      ...(hasClauses ? clauses.map((each) => addTo(page, comment, each)) : [newComment(page, start, clauses.map(phraseOf))]),
    );
    phrases.push(...clauses.map(phraseOf));
  }
  return { additions: additions.sort((a, b) => a.start - b.start), phrases };
}

const addition = (at: number, text: string): Replacement => ({ start: at, end: at, text });

function newComment(page: Page, start: number, [first, ...rest]: readonly string[]): Replacement {
  if (!page.startsLine(start)) return addition(start, `/*@ ${[first, ...rest].join(" ")} */ `);
  const margin = page.margin(start);
  return addition(start, `/*@ ${first}${page.below(start, `${margin}    `, rest)} */${page.below(start, margin, [""])}`);
}

/** On a line of its own, which starts as that of the clause next to it does. */
function addTo(page: Page, comment: Token, clause: Clause): Replacement {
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
