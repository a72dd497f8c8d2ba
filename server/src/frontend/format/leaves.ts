// The tokens of a program that parses, each with what the formatter must know of its place in the tree.
import type { Tree } from "web-tree-sitter";
import type { Extent } from "../editing";
import type { Grammar } from "../parsing/grammar";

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

/** What differs between languages. Comments must be nodes of the type `comment`, and the root a `source_file`. */
export interface Style {
  /** The stretches that are parsed one by one. Undefined if the text is too long to be read. */
  pieces(text: string): readonly { readonly start: number; readonly text: string }[] | undefined;
  /** The unit that a named node starts, if any. `outer` is the one around it. */
  unitFor(type: string, parent: string, outer: Unit): Unit | undefined;
  /** Whether the token, at the start of a line, stands below the start of its unit, as a brace or `else` does. */
  isAligned(type: string, parent: string): boolean;
  /** Whether no space goes before the leaf at the index. Neither it nor the one before is a comment. */
  isTight(leaves: readonly Leaf[], index: number): boolean;
}

/** Undefined if the text has a syntax error. */
export function leavesOf(grammar: Grammar, style: Style, text: string): Leaf[] | undefined {
  const leaves: Leaf[] = [];
  const pieces = style.pieces(text);
  if (!pieces) return undefined;
  for (const piece of pieces) {
    const { tree } = grammar.parse(piece.text);
    const { hasError } = tree.rootNode;
    if (!hasError) collect(style, tree, text, piece.start, leaves);
    tree.delete();
    if (hasError) return undefined;
  }
  return leaves;
}

/** Without recursion, so any depth will do. */
function collect(style: Style, tree: Tree, source: string, offset: number, leaves: Leaf[]): void {
  const cursor = tree.walk();
  const top: Frame = { type: "source_file", unit: { depth: 0, isExpression: false }, isEmpty: true };
  const path = cursor.gotoFirstChild() ? [top] : [];
  let opened = "";
  let startsUnit = false;
  while (path.length > 0) {
    const parent = path[path.length - 1];
    const type = cursor.nodeType;
    const isComment = type === "comment";
    const fresh = cursor.nodeIsNamed && !isComment ? style.unitFor(type, parent.type, parent.unit) : undefined;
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
    const isFrame = style.isAligned(type, parent.type);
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
