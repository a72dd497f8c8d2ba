// Where new statements go.
import type { BlockPart } from "../../results/repair";
import type { Concrete } from "../../frontend/parsing/concrete";
import type { Page } from "../../frontend/insertions/page";
import type { StatementPlace } from "../../frontend/insertions/statements";

export const ROUTINES = ["method", "constructor", "run"];
export const LOOPS = ["while", "for"];

const OWNERS: Readonly<Record<BlockPart, readonly string[]>> = {
  body: [...ROUTINES, ...LOOPS, "block", "threads", "atomic", "invariant", "frame", "barrier"],
  then: ["if"],
  otherwise: ["if"],
  script: ["package"],
};

/** The paths lead to the owner and to the statement that the new ones go before. None if there is no such place. */
export function statementPlaces(
  page: Page,
  path: readonly Concrete[],
  part: BlockPart,
  before: readonly Concrete[] | undefined,
): StatementPlace[] {
  // The first threads of a `par` are known by a span that starts at its keyword.
  const last = path[path.length - 1];
  const owner = last.type === "par" ? last.children[0] : path.findLast(({ type }) => OWNERS[part].includes(type));
  if (!owner) return [];
  const bodies = owner.type === "block" ? [owner] : owner.children.filter(({ type }) => type === "block" || type === "branch");
  const body = bodies.at(part === "otherwise" ? 1 : 0);
  if (!body)
    return part === "otherwise" ? [{ kind: "newBlock", node: owner, keyword: "else ", inline: page.isOneLine(owner) }] : [];
  // The step of a `for` runs at the end of its body, and what the front end adds to a body has no statement in it.
  const inner = before?.includes(body) ? before.slice(before.indexOf(body)) : [];
  const written = placeBefore(inner);
  if (written) return [written];
  const returns = ROUTINES.includes(owner.type) ? returnsIn([body]) : [];
  const block = body.children.length === 1 && body.type === "branch" ? body.children[0] : body;
  if (block.type !== "block") return [{ kind: "afterBare", node: body }];
  return returns.length > 0 && block.children.at(-1)?.type === "return" ? returns : [...returns, { kind: "end", node: block }];
}

/** Before the `return` that the path leads to, or to whose `then` block it does. */
export function placeOfReturn(path: readonly Concrete[]): StatementPlace | undefined {
  const upTo = path.at(-1)?.type === "block" ? path.slice(0, -1) : path;
  return upTo.at(-1)?.type === "return" ? placeBefore(upTo) : undefined;
}

/** Before the innermost statement on the path. What follows `ghost` or `extract` is part of that statement. */
function placeBefore(path: readonly Concrete[]): StatementPlace | undefined {
  for (let i = path.length - 1; i > 0; i--) {
    const [parent, node] = [path[i - 1], path[i]];
    if (parent.type === "block") return { kind: "before", node, block: parent };
    const isPrefixed = i > 1 && ["ghost", "extract"].includes(path[i - 2].type);
    if (parent.type === "branch" && node.type !== "block" && !isPrefixed) return { kind: "beforeBare", node: parent };
  }
  return undefined;
}

/** A routine ends at each of these too. */
function returnsIn(path: readonly Concrete[]): StatementPlace[] {
  const node = path[path.length - 1];
  if (node.type === "return") return [placeBefore(path) ?? []].flat();
  const statements = node.children.filter(({ type }) => ["return", "branch", "if", "block", ...LOOPS].includes(type));
  return statements.flatMap((child) => returnsIn([...path.slice(-2), child]));
}
