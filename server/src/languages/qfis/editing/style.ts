// How qfis is laid out: the keywords of a routine, a conditional or a loop stand below each other.
import type { Leaf, Style } from "../../../frontend/format/leaves";
import { isTooLarge } from "../../../frontend/problems";
import { cutIntoPieces } from "../tokens";

const ALIGNED = "require modify local do ensure end then elseif else invariant until loop".split(" ");
const SELECTORS = ["application", "call", "element", "update", "element_assignment"];
const RANGE = ["<<", "≪"];

export const qfisStyle: Style = {
  pieces: (text) => (isTooLarge(text) ? undefined : cutIntoPieces(text)),
  unitFor(type, parent, outer) {
    if (parent === "source_file") return { depth: 0, isExpression: false };
    const isClause = type === "clause" && parent !== "check";
    const isListed = ["block", "local", "global", "modify", "until"].includes(parent);
    return isClause || isListed ? { depth: outer.depth + 1, isExpression: false } : undefined;
  },
  isAligned: (type, parent) => ALIGNED.includes(type) && parent !== "conditional",
  isTight: (leaves, index) => clingsToNext(leaves[index - 1], leaves[index]) || clingsToPrevious(leaves[index]),
};

function clingsToNext({ type, parent, opensParent }: Leaf, next: Leaf): boolean {
  // Two minus signs in a row would start a comment.
  if (type === "-") return parent === "unary" && next.type !== "-";
  return ["(", "[", "{", ...RANGE].includes(type) || (type === ":" && parent === "range") || (type === "|" && opensParent);
}

function clingsToPrevious({ type, parent, opensParent }: Leaf): boolean {
  if (type === "(" || type === "[") return SELECTORS.includes(parent);
  return [")", "]", "}", ",", ";", ":", ">>", "≫", ...RANGE].includes(type) || (type === "|" && !opensParent);
}
