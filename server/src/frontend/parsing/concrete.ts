// A tree-sitter tree as plain data. Each question to the tree crosses into WebAssembly, so it is walked once.
import type { Language, Tree } from "web-tree-sitter";
import { memoized, remember } from "../../core/maps";

/** A named node. Offsets count from the start of the parsed text. */
export interface Concrete {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  /** Its first keyword or operator, if it has any. */
  readonly word: string;
  readonly children: readonly Concrete[];
  /** Set on some nodes whose children are made on demand: the same object for as long as their text stays the same. */
  readonly identity?: object;
}

export function childrenOf(node: Concrete | undefined, type: string): Concrete[] {
  return node?.children.filter((child) => child.type === type) ?? [];
}

export function childOf(node: Concrete | undefined, type: string): Concrete | undefined {
  return node?.children.find((child) => child.type === type);
}

export function lastChild(node: Concrete): Concrete {
  return node.children[node.children.length - 1];
}

interface Growing extends Concrete {
  word: string;
  readonly children: Concrete[];
}

type Role = "branch" | "leaf" | "word" | "ignored";

const PUNCTUATION = /^[()[\]{},;:.]$/;

const rolesOf = memoized<Language, WeakMap<readonly string[], readonly Role[]>>(() => new WeakMap());

/** `leaves` are the named types that never have children. The copy is made without recursion, so any depth will do. */
export function treeCopier(language: Language, leaves: readonly string[]): (tree: Tree) => Concrete {
  const roles = remember(rolesOf(language), leaves, () =>
    language.types.map((type, id): Role => {
      if (!language.nodeTypeIsNamed(id)) return PUNCTUATION.test(type) ? "ignored" : "word";
      return type === "comment" ? "ignored" : leaves.includes(type) ? "leaf" : "branch";
    }),
  );
  return (tree) => {
    const cursor = tree.walk();
    const root: Growing = { type: cursor.nodeType, start: cursor.startIndex, end: cursor.endIndex, word: "", children: [] };
    const path = cursor.gotoFirstChild() ? [root] : [];
    while (path.length > 0) {
      const parent = path[path.length - 1];
      const id = cursor.nodeTypeId;
      const role = roles[id];
      if (role === "word") parent.word ||= language.types[id];
      else if (role !== "ignored") {
        const node: Growing = {
          type: language.types[id],
          start: cursor.startIndex,
          end: cursor.endIndex,
          word: "",
          children: [],
        };
        parent.children.push(node);
        if (role === "branch" && cursor.gotoFirstChild()) {
          path.push(node);
          continue;
        }
      }
      while (path.length > 0 && !cursor.gotoNextSibling()) {
        cursor.gotoParent();
        path.pop();
      }
    }
    cursor.delete();
    return root;
  };
}

/** The nodes around a stretch of the text, from the outside in. */
export function pathTo(node: Concrete, { start, end }: Pick<Concrete, "start" | "end">): Concrete[] {
  const path = [];
  for (
    let each: Concrete | undefined = node;
    each;
    each = each.children.find((child) => child.start <= start && end <= child.end)
  )
    path.push(each);
  return path;
}
