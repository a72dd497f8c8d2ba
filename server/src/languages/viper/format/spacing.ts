// The space between two tokens on one line.
import type { Leaf } from "./leaves";

/** In these, an opening bracket belongs to the word before it. */
const APPLIED = new Set(
  `call builtin collection old new annotation parameters signature macro_parameters sorts index type_arguments type_parameters`.split(
    " ",
  ),
);

/** The space before the leaf at the index. `written` is the one that is there. */
export function spaceBefore(leaves: readonly Leaf[], index: number, written: string): string {
  const [left, right] = [leaves[index - 1], leaves[index]];
  // Comments are often lined up by hand.
  if (right.type === "comment") return written || (right.text.startsWith("//") ? " " : "");
  if (left.type === "comment") return written && " ";
  return isTight(left, right) || isTightFraction(leaves, index - 1) || isTightFraction(leaves, index) ? "" : " ";
}

function isTight(left: Leaf, right: Leaf): boolean {
  // Together they would be an "or".
  if (left.type === "|" && right.type === "|") return false;
  if (["(", "[", ".", "..", "@"].includes(left.type) || [")", "]", ",", ";", ".", ".."].includes(right.type)) return true;
  if (left.parent === "unary" && left.opensParent) return !(left.type === "-" && right.type === "-");
  if (left.type === "|" && left.opensParent) return true;
  switch (right.type) {
    case "|":
      return !right.opensParent;
    case ":":
      return right.parent !== "conditional";
    case "(":
    case "[":
      return APPLIED.has(right.parent);
    case "}":
      return left.type === "{";
    default:
      return false;
  }
}

/** Permission amounts such as `1/2` are written either way. */
function isTightFraction(leaves: readonly Leaf[], index: number): boolean {
  const { type, start, end } = leaves[index];
  return type === "/" && leaves[index - 1].end === start && leaves[index + 1].start === end;
}
