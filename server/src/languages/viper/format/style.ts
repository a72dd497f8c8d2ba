// How Viper is laid out.
import type { Style } from "../../../frontend/format/leaves";
import { isTooLarge } from "../../../frontend/problems";
import { cutIntoPieces } from "../syntax/pieces";
import { isTightAt } from "./spacing";

const CLAUSES = ["requires", "ensures", "invariant", "decreases"];
const BRACED = ["block", "body", "domain", "adt"];
const PARTS = ["annotation", "domain_function", "axiom", "adt_constructor", "derivation"];
const ALIGNED = ["else", "elseif", "derives"];

export const viperStyle: Style = {
  pieces: (text) => (isTooLarge(text) ? undefined : cutIntoPieces(text)),
  unitFor(type, parent, outer) {
    if (parent === "source_file") return { depth: 0, isExpression: false };
    const isPart = (parent === "domain" || parent === "adt") && PARTS.includes(type);
    const starts = isPart || parent === "block" || parent === "body" || CLAUSES.includes(type);
    return starts ? { depth: outer.depth + 1, isExpression: parent === "body" } : undefined;
  },
  isAligned: (type, parent) => ((type === "{" || type === "}") && BRACED.includes(parent)) || ALIGNED.includes(type),
  isTight: isTightAt,
};
