// Where new statements go, and how they are laid out there.
import type { BlockPart } from "../../../results/repair";
import type { Concrete } from "../../../frontend/parsing/concrete";
import { type Addition, Rank } from "../../../frontend/insertions/addition";
import type { Page } from "../../../frontend/insertions/page";

export const ROUTINES = ["method", "constructor", "run"];
export const LOOPS = ["while", "for"];

/** `before` a statement of a block, at the `end` of a block, at either side of a branch with no braces, or in a new `else`. */
export type Slot =
  | { readonly kind: "before"; readonly node: Concrete; readonly block: Concrete }
  | { readonly kind: "end" | "beforeBare" | "afterBare" | "else"; readonly node: Concrete };

const OWNERS: Readonly<Record<BlockPart, readonly string[]>> = {
  body: [...ROUTINES, ...LOOPS, "block", "threads", "atomic", "invariant", "frame", "barrier"],
  then: ["if"],
  otherwise: ["if"],
  script: ["package"],
};

/** The paths lead to the owner and to the statement that the new ones go before. None if there is no such place. */
export function slotsFor(path: readonly Concrete[], part: BlockPart, before: readonly Concrete[] | undefined): Slot[] {
  // The first threads of a `par` are known by a span that starts at its keyword.
  const last = path[path.length - 1];
  const owner = last.type === "par" ? last.children[0] : path.findLast(({ type }) => OWNERS[part].includes(type));
  if (!owner) return [];
  const bodies = owner.type === "block" ? [owner] : owner.children.filter(({ type }) => type === "block" || type === "branch");
  const body = bodies.at(part === "otherwise" ? 1 : 0);
  if (!body) return part === "otherwise" ? [{ kind: "else", node: owner }] : [];
  // The step of a `for` runs at the end of its body, and what the front end adds to a body has no statement in it.
  const inner = before?.includes(body) ? before.slice(before.indexOf(body)) : [];
  const written = slotBefore(inner);
  if (written) return [written];
  const returns = ROUTINES.includes(owner.type) ? returnsIn([body]) : [];
  const block = body.children.length === 1 && body.type === "branch" ? body.children[0] : body;
  if (block.type !== "block") return [{ kind: "afterBare", node: body }];
  return returns.length > 0 && block.children.at(-1)?.type === "return" ? returns : [...returns, { kind: "end", node: block }];
}

/** Before the innermost statement on the path. What follows `ghost` or `extract` is part of that statement. */
function slotBefore(path: readonly Concrete[]): Slot | undefined {
  for (let i = path.length - 1; i > 0; i--) {
    const [parent, node] = [path[i - 1], path[i]];
    if (parent.type === "block") return { kind: "before", node, block: parent };
    const isPrefixed = i > 1 && ["ghost", "extract"].includes(path[i - 2].type);
    if (parent.type === "branch" && node.type !== "block" && !isPrefixed) return { kind: "beforeBare", node: parent };
  }
  return undefined;
}

/** A routine ends at each of these too. */
function returnsIn(path: readonly Concrete[]): Slot[] {
  const node = path[path.length - 1];
  if (node.type === "return") return [slotBefore(path) ?? []].flat();
  const statements = node.children.filter(({ type }) => ["return", "branch", "if", "block", ...LOOPS].includes(type));
  return statements.flatMap((child) => returnsIn([...path.slice(-2), child]));
}

/** One pair for each branch that has none and gains statements. They must be added after those. */
export function bracesFor(slots: readonly Slot[]): Addition[] {
  const branches = new Set(slots.flatMap(({ kind, node }) => (kind === "beforeBare" || kind === "afterBare" ? node : [])));
  return [...branches].flatMap(({ start, end }) => [
    { at: start, text: "{ ", rank: Rank.block },
    { at: end, text: " }", rank: Rank.closing },
  ]);
}

export function writeStatements(page: Page, slot: Slot, lines: readonly string[]): Addition[] {
  const { start, end } = slot.node;
  const inline = lines.map((line) => line.trimStart()).join(" ");
  const addition = (at: number, text: string, rank: Addition["rank"] = Rank.statement) => ({ at, text, rank });
  const enclosed = (margin: string) => page.below(end, margin + page.step, lines) + page.below(end, margin, [""]);
  switch (slot.kind) {
    case "before": {
      const previous = slot.block.children.findLast((each) => each.end <= start);
      const at = page.lineAbove(previous ? page.pastSemicolon(previous.end) : slot.block.start + 1, start);
      return [at === undefined ? addition(start, `${inline} `) : addition(at, page.above(at, page.margin(start), lines))];
    }
    case "end": {
      const inside = page.text.slice(start + 1, end - 1);
      if (inside === "") return [addition(end - 1, enclosed(page.margin(start)))];
      const last = start + 1 + inside.trimEnd().length;
      const at = page.lineEndAfter(last);
      if (at === undefined) return [addition(last, ` ${inline}`)];
      const model = slot.node.children.findLast((each) => page.startsLine(each.start));
      return [addition(at, page.below(at, model ? page.margin(model.start) : page.margin(end - 1) + page.step, lines))];
    }
    case "beforeBare":
      return [addition(start, `${inline} `)];
    case "afterBare":
      return [addition(end, ` ${inline}`, Rank.closing)];
    case "else":
      return [addition(end, ` else {${page.isOneLine(slot.node) ? ` ${inline} ` : enclosed(page.margin(start))}}`, Rank.block)];
  }
}
