// Java's concrete tree as plain data, with its comments apart.
import type { Extent } from "../../../frontend/editing";
import type { Concrete } from "../../../frontend/parsing/concrete";
import type { Grammar } from "../../../frontend/parsing/grammar";
import type { SyntaxProblem } from "../../../frontend/parsing/pieces";
import { filled } from "./kept";

export interface JavaNode extends Concrete {
  /** Its role in its parent, by tree-sitter-java's name. */
  readonly field?: string;
  /** All its keywords and signs. */
  readonly words: readonly string[];
  readonly children: readonly JavaNode[];
}

export interface ParsedJava {
  readonly root: JavaNode;
  readonly comments: readonly Extent[];
  readonly problems: readonly SyntaxProblem[];
}

export const field = (node: JavaNode | undefined, name: string): JavaNode | undefined =>
  node?.children.find((each) => each.field === name);
export const ofType = (node: JavaNode | undefined, ...types: string[]): JavaNode[] =>
  node?.children.filter(({ type }) => types.includes(type)) ?? [];

/** For a part that the grammar always has. */
export function part(node: JavaNode, name: string): JavaNode {
  const found = field(node, name);
  if (!found) throw new Error(`A ${node.type} has no ${name}.`);
  return found;
}

/** Java reads these escapes before it looks for comments and strings, so they could hide code in either. */
const HIDING = /(?<!\\)(?:\\\\)*(\\u+00(?:0a|0d|22|27|2a|2f|5c))/gi;

export function parseJava(grammar: Grammar, text: string, holes: readonly Extent[]): ParsedJava {
  const { text: short, original } = filled(text, holes);
  // The grammar ends a line comment only at a line feed, and Java at a carriage return too.
  const { tree } = grammar.parse(short.replace(/\r(?!\n)/g, "\n").replace(/^\uFEFF/, " "));
  const [comments, problems] = [new Array<Extent>(), new Array<SyntaxProblem>()];
  for (const { 0: all, 1: escape, index } of text.matchAll(HIDING)) {
    const message = `The escape ${escape} is not supported by Krait. Write the character itself, or a plain escape such as \\n.`;
    problems.push({ code: "unsupported", start: index + all.length - escape.length, end: index + all.length, message });
  }
  const cursor = tree.walk();
  const nodeHere = () => {
    const [words, children] = [new Array<string>(), new Array<JavaNode>()];
    const { nodeType: type, startIndex, endIndex, currentFieldName } = cursor;
    return {
      type,
      start: original(startIndex),
      end: original(endIndex),
      word: "",
      field: currentFieldName ?? undefined,
      words,
      children,
    };
  };
  const root = { ...nodeHere(), start: 0, end: text.length };
  if (root.type === "ERROR") problems.push({ start: 0, end: 0, message: "This is not a file of Java: are its braces balanced?" });
  const path = cursor.gotoFirstChild() ? [root] : [];
  while (path.length > 0) {
    const [parent, node] = [path[path.length - 1], nodeHere()];
    const { type, start, end } = node;
    if (cursor.nodeIsMissing)
      problems.push({
        start: Math.max(start - 1, 0),
        end,
        message: `Expected ${cursor.nodeIsNamed ? "a name" : `\`${type}\``} here.`,
      });
    if (type === "ERROR") {
      const shown = /^.{0,30}/.exec(text.slice(start, Math.min(end, start + 30)))?.[0] ?? "";
      problems.push({ start, end: start + shown.length, message: `This is not Java's syntax: \`${shown.trim()}\`.` });
    } else if (type === "line_comment" || type === "block_comment") comments.push({ start, end });
    else if (!cursor.nodeIsNamed) parent.words.push(type);
    else {
      parent.children.push(node);
      if (cursor.gotoFirstChild()) {
        path.push(node);
        continue;
      }
    }
    while (path.length > 0 && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      path.pop();
    }
  }
  if (tree.rootNode.hasError && problems.length === 0)
    problems.push({ start: 0, end: 0, message: "This file has a syntax error." });
  cursor.delete();
  tree.delete();
  return { root, comments, problems };
}
