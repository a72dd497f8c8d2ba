// The tokens of a program that parses, each with what the formatter must know of its place in the tree.
import type { Tree } from "web-tree-sitter";
import type { Extent } from "../../editing";
import type { Grammar } from "../../parsing/grammar";
import { cutIntoPieces } from "../syntax/pieces";

/** A declaration, clause or statement, or the expression that is a body: something that may start a line at its own depth. */
export interface Unit {
  readonly depth: number;
  readonly isExpression: boolean;
}

export interface Leaf extends Extent {
  readonly text: string;
  readonly type: string;
  /** The type of the node that holds it, and whether it is that node's first token. */
  readonly parent: string;
  readonly opensParent: boolean;
  /** The innermost one around it. */
  readonly unit: Unit;
  /** Set if it starts its unit, or is a brace or `else` of it: its depth at the start of a line. */
  readonly depth?: number;
  /** The nodes that start with it, and how many are around it. These fix the tree. */
  readonly shape: string;
}

interface Frame {
  readonly type: string;
  readonly unit: Unit;
  isEmpty: boolean;
}

const CLAUSES = ["requires", "ensures", "invariant", "decreases"];
const BRACED = ["block", "body", "domain", "adt"];
const PARTS = ["annotation", "domain_function", "axiom", "adt_constructor", "derivation"];
const ALIGNED = ["else", "elseif", "derives"];

/** Undefined if the text has a syntax error. */
export function leavesOf(grammar: Grammar, text: string): Leaf[] | undefined {
  const leaves: Leaf[] = [];
  for (const piece of cutIntoPieces(text)) {
    const { tree } = grammar.parse(piece.text);
    const { hasError } = tree.rootNode;
    if (!hasError) collect(tree, text, piece.start, leaves);
    tree.delete();
    if (hasError) return undefined;
  }
  return leaves;
}

function unitFor(type: string, { type: parent, unit }: Frame): Unit | undefined {
  if (parent === "source_file") return { depth: 0, isExpression: false };
  const isPart = (parent === "domain" || parent === "adt") && PARTS.includes(type);
  const starts = isPart || parent === "block" || parent === "body" || CLAUSES.includes(type);
  return starts ? { depth: unit.depth + 1, isExpression: parent === "body" } : undefined;
}

/** Without recursion, so any depth will do. */
function collect(tree: Tree, source: string, offset: number, leaves: Leaf[]): void {
  const cursor = tree.walk();
  const top: Frame = { type: "source_file", unit: { depth: 0, isExpression: false }, isEmpty: true };
  const path = cursor.gotoFirstChild() ? [top] : [];
  let opened = "";
  let startsUnit = false;
  while (path.length > 0) {
    const parent = path[path.length - 1];
    const type = cursor.nodeType;
    const isComment = type === "comment";
    const fresh = cursor.nodeIsNamed && !isComment ? unitFor(type, parent) : undefined;
    const unit = fresh ?? parent.unit;
    const opensParent = parent.isEmpty;
    if (!isComment) parent.isEmpty = false;
    if (fresh) startsUnit = true;
    if (cursor.gotoFirstChild()) {
      path.push({ type, unit, isEmpty: true });
      opened += `${type} `;
      continue;
    }
    const [start, end] = [offset + cursor.startIndex, offset + cursor.endIndex];
    const isFrame = ((type === "{" || type === "}") && BRACED.includes(parent.type)) || ALIGNED.includes(type);
    const depth = !isComment && (startsUnit || isFrame) ? unit.depth : undefined;
    const shape = isComment ? "" : `${opened}${type} ${path.length}`;
    leaves.push({ start, end, text: source.slice(start, end), type, parent: parent.type, opensParent, unit, depth, shape });
    if (!isComment) [opened, startsUnit] = ["", false];
    while (path.length > 0 && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      path.pop();
    }
  }
  cursor.delete();
}
