// Reads contracts and statements off the concrete tree.
import type { Concrete } from "../../frontend/parsing/concrete";
import { all, type ExpressionReader, namedType, one } from "./read-expressions";
import type { Clause, Contract, Expression, Loop, Region, Statement } from "./tree";

/** The contract among the children of a node. */
export function readContract(read: ExpressionReader, parent: Concrete): Contract {
  const node = one(parent, "contract");
  const ghosts = (keyword: string) =>
    all(node, "ghost_parameter")
      .filter(({ word }) => word === keyword)
      .map((each) => read.binding(each));
  return {
    spans: node?.children.map((each) => read.span(each)) ?? [],
    clauses: all(node, "clause", "signals").flatMap((clause) =>
      clause.type === "signals"
        ? readSignals(read, clause)
        : read.expressions(clause.children).map((assertion) => ({
            keyword: clause.word === "invariant" ? "context_everywhere" : clause.word,
            assertion,
            span: read.span(clause),
          })),
    ),
    given: ghosts("given"),
    yields: ghosts("yields"),
    decreases: all(node, "decreases").map((each) => {
      const assumed = one(each, "assumed") !== undefined;
      return { assumed, measure: assumed ? [] : read.expressions(each.children), span: read.span(each) };
    }),
  };
}

function readSignals(read: ExpressionReader, node: Concrete): Clause {
  const names = node.children.slice(0, -1).map((each) => read.name(each));
  const path = names.slice(0, -1);
  const type = namedType({ ...path[0], text: path.map(({ text }) => text).join(".") });
  const assertion = read.expression(node.children[names.length]);
  return { keyword: "signals", exception: { type, name: names[path.length] }, assertion, span: read.span(node) };
}

/** A block, or the branch of an `if` or a loop. */
export function readBlock(read: ExpressionReader, node: Concrete): Statement {
  const [only] = node.children;
  if (node.type === "branch" && node.children.length === 1 && only.type === "block") return readBlock(read, only);
  return { kind: "block", body: readAll(read, node), span: read.span(node) };
}

export function readAll(read: ExpressionReader, node: Concrete | undefined): Statement[] {
  return node?.children.flatMap((each) => read.nested(each, () => readStatement(read, each, node))) ?? [];
}

function readStatement(read: ExpressionReader, node: Concrete, parent: Concrete): Statement | Statement[] {
  const { children, word } = node;
  const span = read.span({
    start: node.start,
    end: parent.type === "start" || parent.type === "step" ? node.end : read.terminated(node),
  });
  const part = (index: number) => read.expression(children[index]);
  const last = () => readBlock(read, children[children.length - 1]);
  const names = () => all(node, "identifier").map((each) => read.name(each));
  const optionalBlock = () => (one(node, "block") ? last() : undefined);
  switch (node.type) {
    case "block":
      return readBlock(read, node);
    case "declaration":
      return all(node, "declarator").map(({ children: [name, ...value] }) => ({
        kind: "declaration",
        binding: { type: read.type(children[0]), name: read.name(name) },
        value: read.expressions(value).at(0),
        span,
      }));
    case "assignment":
    case "increment": {
      const target = part(0);
      const right: Expression = node.type === "increment" ? { kind: "integer", value: 1n, span } : part(1);
      if (word !== "=" && hasCall(children[0])) return { kind: "foreign", what: `A call on the left of \`${word}\``, span };
      return {
        kind: "assignment",
        target,
        value: word === "=" ? right : { kind: "binary", operator: word[0], left: target, right, span },
        span,
      };
    }
    case "evaluation":
      return { kind: "evaluation", value: part(0), span };
    case "command":
      return { kind: "command", keyword: word, operand: part(0), span };
    case "cut": {
      const steps = children.slice(1).map((each): Statement => {
        if (each.type === "block") return readBlock(read, each);
        return { kind: "command", keyword: "assert", operand: read.expression(each), span: read.span(each) };
      });
      return { kind: "cut", claim: part(0), body: steps, span };
    }
    case "return":
      return { kind: "return", value: children.length > 0 ? part(0) : undefined, then: optionalBlock(), span };
    case "jump":
      return { kind: "goto", label: names()[0], span };
    case "label":
      return { kind: "label", name: names()[0], contract: readContract(read, node), span };
    case "package":
      return { kind: "package", wand: part(0), body: optionalBlock(), span };
    case "if": {
      const branches = all(node, "branch").map((each) => readBlock(read, each));
      return {
        kind: "if",
        condition: one(node, "star") ? undefined : part(0),
        then: branches[0],
        otherwise: branches.at(1),
        span,
      };
    }
    case "while":
    case "for":
      return readLoop(read, node);
    case "ghost":
      return readAll(read, children[0]);
    case "extract":
      return readAll(read, children[0]).map((body) => ({ kind: "extract", body, span }));
    case "frame":
      return { kind: "frame", contract: readContract(read, node), body: last(), span };
    case "par":
    case "region":
      return readRegion(read, node);
    case "barrier": {
      const [block, ...invariants] = names();
      return { kind: "barrier", block, invariants, contract: readContract(read, node), body: optionalBlock(), span };
    }
    case "invariant":
      return { kind: "invariant", name: read.name(children[0]), assertion: part(1), body: last(), span };
    case "atomic":
      return { kind: "atomic", invariants: names(), body: last(), span };
    default:
      return { kind: "foreign", what: `\`${word}\``, span };
  }
}

function hasCall({ type, children }: Concrete): boolean {
  return type === "call" || type === "new" || type === "new_array" || children.some(hasCall);
}

function readLoop(read: ExpressionReader, node: Concrete): Loop {
  const [heading, branch] = [node.children.at(-2), node.children[node.children.length - 1]];
  const span = read.span({ start: read.afterContract(node), end: node.end });
  const loop = { kind: "loop", contract: readContract(read, node), body: readBlock(read, branch), span } as const;
  if (node.type === "while") return { ...loop, start: [], condition: heading && read.expression(heading), step: [] };
  const iterator = one(node, "iterator");
  const binding = iterator && read.binding(iterator);
  if (!binding?.range) {
    const condition = read.expressions(one(node, "condition")?.children ?? []).at(0);
    return { ...loop, start: readAll(read, one(node, "start")), condition, step: readAll(read, one(node, "step")) };
  }
  const { name, range } = binding;
  const at = { span: name.span };
  const next: Expression = { kind: "binary", operator: "+", left: name, right: { kind: "integer", value: 1n, ...at }, ...at };
  const below = (operator: string, left: Expression, right: Expression): Expression => ({
    kind: "binary",
    operator,
    left,
    right,
    ...at,
  });
  const bounds = [below("<=", range.from, name), below("||", below("<=", name, range.to), below("==", name, range.from))];
  const { clauses } = loop.contract;
  const implied = clauses.some(({ keyword }) => keyword !== "loop_invariant") ? [] : bounds;
  return {
    ...loop,
    contract: {
      ...loop.contract,
      clauses: [...implied.map((assertion) => ({ keyword: "loop_invariant", assertion, ...at })), ...clauses],
    },
    start: [{ kind: "declaration", binding, value: range.from, ...at }],
    condition: below("<", name, range.to),
    remaining: below("-", range.to, name),
    bounds: [range.from, range.to],
    step: [{ kind: "assignment", target: name, value: next, ...at }],
  };
}

function readRegion(read: ExpressionReader, node: Concrete): Region {
  const span = read.span(node);
  if (node.type === "threads") {
    return {
      kind: "threads",
      name: all(node, "identifier").map((each) => read.name(each))[0],
      iterators: all(node, "iterator").map((each) => read.binding(each)),
      contract: readContract(read, node),
      body: readBlock(read, node.children[node.children.length - 1]),
      span,
    };
  }
  const parts = node.children.map((each) => read.nested(each, () => readRegion(read, each)));
  if (node.type === "par" && parts.length === 1) return { ...parts[0], span };
  return { kind: node.word === "sequential" ? "sequential" : "parallel", parts, span };
}
