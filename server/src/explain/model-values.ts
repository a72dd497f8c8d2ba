// Reads the answer to `get-value`.
import { Rational } from "../core/rational";

/** A number, a Boolean, or the solver's name for anything else. */
export type ModelValue = Rational | boolean | string;

export type Tree = string | Tree[];

export function readTrees(answer: string): Tree[] {
  const stack: Tree[][] = [[]];
  for (const [token] of answer.matchAll(/[()]|\|[^|]*\||"[^"]*"|[^\s()]+/g)) {
    if (token === "(") stack.push([]);
    else {
      const item = token === ")" ? stack.pop() : token;
      if (item !== undefined) stack.at(-1)?.push(item);
    }
  }
  return stack.at(0) ?? [];
}

/** One value for each term that was asked for, in order. */
export function readValues(answer: string): ModelValue[] {
  const pairs = readTrees(answer).at(0);
  return Array.isArray(pairs) ? pairs.map((pair) => valueOf(pair[pair.length - 1])) : [];
}

function valueOf(tree: Tree): ModelValue {
  if (typeof tree === "string") {
    if (tree === "true" || tree === "false") return tree === "true";
    return /^\d+(\.0)?$/.test(tree) ? Rational.of(BigInt(tree.replace(".0", ""))) : tree;
  }
  const [head, ...operands] = tree;
  const [a, b] = [0, 1].map((index) => operands.map(valueOf).at(index));
  if (head === "-" && a instanceof Rational && b === undefined) return a.negated();
  if (head === "/" && a instanceof Rational && b instanceof Rational && b.sign !== 0) return a.dividedBy(b);
  return JSON.stringify(tree);
}
