// How PVL is laid out.
import type { Leaf, Style } from "../../../frontend/format/leaves";
import { isTooLarge } from "../../../frontend/problems";
import { upToOpenComment } from "../../../vercors/syntax/errors";
import { words } from "../../../frontend/tokens";

const BRACED = words("block class_body adt enum region barrier global_axiom");
/** Their contracts follow a header, and are indented. All others stand above what they belong to. */
const HEADED = words("threads barrier frame");
/** In these, an opening bracket belongs to the word before it. */
const APPLIED = words("arguments parameters old index dimension");
const GENERIC = words("type_arguments type_parameters");
/** The spaces inside their brackets, and before them, are a matter of taste. */
const FREE = words("set collection range empty ghost_arguments trigger scaled threads barrier atomic invariant");

export const pvlStyle: Style = {
  pieces: (text) => (isTooLarge(text) ? undefined : [{ start: 0, text: upToOpenComment(text) }]),
  unitFor(type, parent, { depth }) {
    const isPart = ["block", "class_body", "region"].includes(parent) || (parent === "adt" && ["method", "axiom"].includes(type));
    if (isPart || (type === "contract" && HEADED.includes(parent))) return { depth: depth + 1, isExpression: false };
    return parent === "source_file" || parent === "contract" ? { depth, isExpression: false } : undefined;
  },
  isAligned: (type, parent) => ((type === "{" || type === "}") && BRACED.includes(parent)) || type === "else" || type === "and",
  isTight(leaves, index) {
    const [left, right] = [leaves[index - 1], leaves[index]];
    const isFree = [index - 1, index].some((at) => isWrittenEitherWay(leaves, at)) || opensFreely(left, right);
    return isAlwaysTight(left, right) || (isFree && left.end === right.start);
  },
};

function isAlwaysTight(left: Leaf, right: Leaf): boolean {
  // Together they would be one operator.
  if (left.type === right.type && ["|", "-"].includes(left.type)) return false;
  if (["(", "[", "[t:", ".", "?."].includes(left.type) || [")", "]", ",", ";", ".", "?."].includes(right.type)) return true;
  if (left.opensParent && (left.parent === "unary" || left.parent === "size" || GENERIC.includes(left.parent))) return true;
  switch (right.type) {
    case "|":
      return !right.opensParent;
    case "<":
    case ">":
      return GENERIC.includes(right.parent);
    case "(":
    case "[":
      return APPLIED.includes(right.parent);
    case "++":
    case "--":
      return right.parent === "increment";
    case ":":
      return right.parent === "send";
    default:
      return left.type === "{" && right.type === "}";
  }
}

/** Ranges, and amounts such as `1\2`. */
function isWrittenEitherWay(leaves: readonly Leaf[], index: number): boolean {
  const { type, start, end } = leaves[index];
  if (type === "..") return true;
  return (type === "/" || type === "\\") && leaves[index - 1].end === start && leaves[index + 1].start === end;
}

function opensFreely(left: Leaf, right: Leaf): boolean {
  if (FREE.includes(left.parent) && /\{|^\]/.test(left.text)) return true;
  return FREE.includes(right.parent) && (/\}/.test(right.text) || (["(", "{"].includes(right.type) && !right.opensParent));
}
