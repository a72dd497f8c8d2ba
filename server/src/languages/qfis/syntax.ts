// Parses one declaration, or says what is wrong with it.
import { describeCharacter } from "../../frontend/characters";
import type { Extent } from "../../frontend/editing";
import { type Concrete, treeCopier } from "../../frontend/parsing/concrete";
import type { Grammar, Parsed, Rejection } from "../../frontend/parsing/grammar";
import { endsTooDeep, MAX_DEPTH, TOO_DEEP } from "../../frontend/problems";
import { tokenize } from "./tokens";

export interface SyntaxProblem extends Extent {
  readonly code: "parser.error" | "unsupported";
  readonly message: string;
}

/** Offsets count from the start of the piece. A piece that holds only comments has neither part. */
export interface Reading {
  readonly declaration?: Concrete;
  readonly problem?: SyntaxProblem;
}

/** Tokens that are named together, where the first of them is possible. */
const GROUPS: readonly (readonly [description: string, tokens: string])[] = [
  ["an expression", "forall exist name integer true false not old if ( [ | -"],
  ["a statement", "assert assume name if from"],
  ["an operator", "implies iff or and = ≐ /= < <= > >= + - ++ ∘ * // \\\\ [ << ≪ ("],
  ["a declaration", "routine global predicate function axiom"],
  ["a name", "name"],
  ["a label", "label"],
];
const SAMPLES: Readonly<Record<string, string | undefined>> = { name: "x", label: "_x" };

/** What people bring along from other languages. */
const HABITS: readonly (readonly [RegExp, string])[] = [
  [/^==/, "Equality is `=`."],
  [/^!=/, "Inequality is `/=`."],
  [/^&&/, "Write `and`."],
  [/^!/, "Write `not`."],
  [/^%/, "The remainder is `\\\\`."],
  [/^\/(?![/=])/, "Division is `//`."],
  [/^\/\//, "A comment starts with `--`."],
];

export class Reader {
  private readonly copy;

  constructor(private readonly grammar: Grammar) {
    this.copy = treeCopier(grammar.language, ["name", "label", "integer"]);
  }

  read(text: string): Reading {
    const parsed = this.grammar.parse(text);
    try {
      if (parsed.tree.rootNode.hasError) return { problem: this.describe(parsed) };
      const declaration = this.copy(parsed.tree).children.at(0);
      const deep = declaration && tooDeep(declaration);
      if (!deep) return { declaration };
      return { problem: { code: "unsupported", start: deep.start, end: deep.end, message: TOO_DEEP } };
    } finally {
      parsed.tree.delete();
    }
  }

  private describe(parsed: Parsed): SyntaxProblem {
    const rejection = this.grammar.rejection(parsed.text, parsed);
    const { tokens } = tokenize(parsed.text);
    const found = tokens.find(({ end }) => end > (rejection?.offset ?? 0));
    const { start, end } = found ?? tokens.at(-1) ?? { start: 0, end: 0 };
    const problem = (message: string): SyntaxProblem => ({ code: "parser.error", start, end, message });
    if (endsTooDeep(parsed.text.slice(0, start))) return problem(TOO_DEEP);
    const stray = found && !/[≪≫∘≐]/.test(found.text) && describeCharacter(found.text, "qfis");
    if (stray) return problem(stray);
    const expected = rejection ? this.expectations(parsed, rejection) : "something else";
    if (!found) return problem(`Expected ${expected}, but the declaration ends here.`);
    const rest = parsed.text.slice(parsed.text[start - 1] === "=" && found.text === "=" ? start - 1 : start);
    const hint = HABITS.find(([pattern]) => pattern.test(rest))?.[1];
    return problem(`Expected ${expected}, but found \`${found.text.slice(0, 40)}\`.${hint ? ` ${hint}` : ""}`);
  }

  private expectations(parsed: Parsed, { offset, state }: Rejection): string {
    const { grammar } = this;
    const fits = (symbol: string): boolean => {
      const trial = `${parsed.text.slice(0, offset)}\n${SAMPLES[symbol] ?? symbol} `;
      return (grammar.rejection(trial, parsed)?.offset ?? Infinity) > offset;
    };
    const open = new Set(grammar.lookahead(state).filter((symbol) => ![";", "≫"].includes(symbol)));
    const groups = GROUPS.flatMap(([description, members]) => {
      const symbols = members.split(" ");
      if (!open.has(symbols[0]) || !fits(symbols[0])) return [];
      for (const symbol of symbols) open.delete(symbol);
      return description;
    });
    const singles = [...open].filter((symbol) => grammar.language.idForNodeType(symbol, false) !== null && fits(symbol));
    const all = [...singles.sort().map((symbol) => `\`${symbol}\``), ...groups];
    return all.join(", ").replace(/, (?!.*, )/, " or ") || "something else";
  }
}

/** Each `elseif` counts as a level, since it becomes one. */
function tooDeep(root: Concrete): Concrete | undefined {
  const pending = [{ node: root, depth: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, depth } = next;
    if (depth > MAX_DEPTH) return node;
    for (const [i, child] of node.children.entries())
      pending.push({ node: child, depth: depth + 1 + (node.type === "if" ? i : 0) });
  }
  return undefined;
}

export function childrenOf(node: Concrete | undefined, type: string): Concrete[] {
  return node?.children.filter((each) => each.type === type) ?? [];
}

export function childOf(node: Concrete | undefined, type: string): Concrete | undefined {
  return node?.children.find((each) => each.type === type);
}
