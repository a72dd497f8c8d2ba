// The space between two tokens on one line.
import type { Leaf } from "../../../frontend/format/leaves";

/** In these, an opening bracket belongs to the word before it. */
const APPLIED = new Set(
  `call builtin collection old new annotation parameters signature macro_parameters sorts index type_arguments type_parameters`.split(
    " ",
  ),
);

export function isTightAt(leaves: readonly Leaf[], index: number): boolean {
  return isTight(leaves[index - 1], leaves[index]) || isTightFraction(leaves, index - 1) || isTightFraction(leaves, index);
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
