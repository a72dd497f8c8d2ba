// What a method does at its end is written at each `return`: before it if the value allows that, and else in its `then` block.
import type { Expr } from "../../core/expressions";
import type { Block, Statement } from "../../core/program";
import { allStatements } from "../../core/traversal";
import type { Extent } from "../../frontend/editing";
import type { Page } from "../../frontend/insertions/page";
import type { StatementLayout, StatementPlace } from "../../frontend/insertions/statements";
import { addition, Rank, unfoldings, type Written } from "../../frontend/insertions/writer";
import type { Concrete } from "../../frontend/parsing/concrete";
import type { PvlWording } from "./wording";

/** The `return` that the place is just before. */
export function returnAt({ kind, node }: StatementPlace): Concrete | undefined {
  const next = kind === "beforeBare" ? node.children[0] : node;
  return next.type === "return" ? next : undefined;
}

/** Whether the statements of the method's end can only run once the value has been computed. */
export function mustFollow(page: Page, { children }: Concrete, statements: Block, wording: PvlWording): boolean {
  const [value, then] = [children.at(0), children.at(1)];
  if (!value) return false;
  const code = page.code.slice(value.start, value.end);
  const movesWand = allStatements(statements).some(({ kind }) => kind === "apply" || kind === "package");
  const namesResult = wording.oneLine(statements).includes("\\result");
  return then !== undefined || namesResult || wording.mayCall(code) || (movesWand && wording.mayReadHeap(code));
}

export function writeAfterValue(layout: StatementLayout, { children }: Concrete, block: Block, wording: PvlWording): Written {
  const [value, then] = [children[0], children.at(1)];
  if (then) return layout.write({ kind: "end", node: then }, block, wording);
  const text = ` then { ${wording.oneLine(block)} }`;
  // Straight after a call, `then` would start its ghost arguments.
  const isClosed = ["identifier", "integer", "constant", "parenthesized", "member", "index"].includes(value.type);
  const additions = isClosed
    ? [addition(value.end, text, Rank.block)]
    : [addition(value.start, "(", Rank.statement), addition(value.end, `)${text}`, Rank.block)];
  return { additions, phrases: wording.phrases(block) };
}

export function unfold(around: Extent, accesses: readonly Expr[], wording: PvlWording, isEnclosed: boolean): Written {
  const heads = accesses.map((access) => `\\unfolding ${wording.expression(access)}`);
  return unfoldings(around, heads, "\\in", isEnclosed);
}

/** What is folded before a `return` is unfolded again for its value. */
export function writeBefore(
  page: Page,
  layout: StatementLayout,
  place: StatementPlace,
  block: Block,
  wording: PvlWording,
): Written {
  const value = returnAt(place)?.children.at(0);
  if (!value || !wording.mayReadHeap(page.code.slice(value.start, value.end))) return layout.write(place, block, wording);
  const kept: Statement[] = [];
  for (const each of block) {
    const previous = kept.at(-1);
    const isUndone =
      each.kind === "fold" && previous?.kind === "unfold" && wording.access(previous.access) === wording.access(each.access);
    if (isUndone) kept.pop();
    else kept.push(each);
  }
  const folded = block.flatMap((each) => (each.kind === "fold" ? each.access : []));
  const parts = [layout.write(place, kept, wording), unfold(value, folded.reverse(), wording, false)];
  return { additions: parts.flatMap((each) => each.additions), phrases: parts.flatMap((each) => each.phrases) };
}
