// The control-flow graph of a method's body: basic blocks in execution order, and the loops that they form.
import type { Expr, Variable } from "../../core/expressions";
import { remember } from "../../core/maps";
import type { Block, Decreases, If, Label, Statement, While } from "../../core/program";
import { Unsupported } from "../blame";

export type Simple = Exclude<Statement, { kind: "block" | "if" | "while" | "goto" }>;

export interface Node {
  readonly statements: Simple[];
  /** With a test, the successors are its two outcomes. The node with none is the end. */
  test?: If | While;
  successors: Node[];
  /** What makes it a possible loop head. */
  origin?: While | Label;
  /** The loops that it lies in, the outermost first. */
  loops: Loop[];
  readonly enclosing: readonly While[];
}

export interface Loop {
  readonly head: Node;
  readonly origin: While | Label;
  readonly invariants: readonly Expr[];
  readonly decreases: readonly Decreases[];
  readonly nodes: ReadonlySet<Node>;
}

/** The variables declared so far in the enclosing blocks. */
interface Scope {
  readonly variable: Variable;
  readonly rest?: Scope;
}

class Builder {
  readonly entry = this.node([]);
  private readonly labels = new Map<string, { readonly node: Node; readonly scope?: Scope }>();
  private readonly jumps: { readonly from: Node; readonly label: string; readonly scope?: Scope }[] = [];

  constructor(body: Block) {
    this.block(body, this.entry, undefined);
    for (const { from, label, scope } of this.jumps) {
      const target = this.labels.get(label);
      if (!target) throw new Error(`there is no label ${label}`);
      // A jump past a declaration still gives the variable an arbitrary value.
      const declared = new Set(variablesOf(scope));
      const skipped = variablesOf(target.scope).filter((each) => !declared.has(each));
      from.statements.push(...skipped.map((variable): Simple => ({ kind: "declare", variable, span: variable.span })));
      from.successors = [target.node];
    }
  }

  private node(enclosing: readonly While[], origin?: While | Label): Node {
    return { statements: [], successors: [], loops: [], enclosing, origin };
  }

  /** Returns the node in which the block ends. */
  private block(statements: Block, start: Node, outer: Scope | undefined): Node {
    let [current, scope] = [start, outer];
    const { enclosing } = start;
    for (const statement of statements) {
      if (statement.kind === "block") {
        current = this.block(statement.body, current, scope);
      } else if (statement.kind === "if") {
        const [fork, join] = [current, this.node(enclosing)];
        fork.test = statement;
        fork.successors = [this.node(enclosing), this.node(enclosing)];
        this.block(statement.then, fork.successors[0], scope).successors = [join];
        this.block(statement.otherwise, fork.successors[1], scope).successors = [join];
        current = join;
      } else if (statement.kind === "while") {
        const head = this.node([...enclosing, statement], statement);
        current.successors = [head];
        head.test = statement;
        head.successors = [this.node(head.enclosing), (current = this.node(enclosing))];
        this.block(statement.body, head.successors[0], scope).successors = [head];
      } else if (statement.kind === "goto") {
        this.jumps.push({ from: current, label: statement.label, scope });
        current = this.node(enclosing);
      } else {
        if (statement.kind === "label") {
          current.successors = [this.node(enclosing, statement)];
          current = current.successors[0];
          this.labels.set(statement.name, { node: current, scope });
        }
        if (statement.kind === "declare") scope = { variable: statement.variable, rest: scope };
        current.statements.push(statement);
      }
    }
    return current;
  }
}

function variablesOf(innermost: Scope | undefined): Variable[] {
  const variables: Variable[] = [];
  for (let scope = innermost; scope; scope = scope.rest) variables.push(scope.variable);
  return variables;
}

/** The reachable nodes, each after all that lead to it other than by a back edge, and with first outcomes first. */
export function buildGraph(body: Block): Node[] {
  const { entry } = new Builder(body);
  const order: Node[] = [];
  const seen = new Set([entry]);
  const stack = [{ node: entry, unvisited: [...entry.successors] }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.unvisited.pop();
    if (!next) {
      order.push(top.node);
      stack.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ node: next, unvisited: [...next.successors] });
    }
  }
  order.reverse();
  findLoops(order);
  return order;
}

function findLoops(order: readonly Node[]): void {
  const place = new Map(order.map((node, index) => [node, index]));
  const predecessors = new Map<Node, Node[]>();
  for (const node of order) for (const next of node.successors) remember(predecessors, next, () => []).push(node);
  for (const [index, head] of order.entries()) {
    const { origin } = head;
    const latches = (predecessors.get(head) ?? []).filter((each) => (place.get(each) ?? 0) >= index);
    if (latches.length === 0 && origin?.kind !== "while") continue;
    const nodes = new Set([
      ...latches,
      ...(origin?.kind === "while" ? order.filter((each) => each.enclosing.includes(origin)) : []),
      head,
    ]);
    for (const node of nodes) if (node !== head) for (const each of predecessors.get(node) ?? []) nodes.add(each);
    // A `while` is inside the loop as a whole or not at all.
    for (const inner of order.filter((each) => each !== head && each.origin?.kind === "while" && nodes.has(each))) {
      for (const node of order) if (inner.origin?.kind === "while" && node.enclosing.includes(inner.origin)) nodes.add(node);
    }
    const nested = [...nodes].every((each) => each.loops.length === head.loops.length && each.loops.at(-1) === head.loops.at(-1));
    if (!origin || nodes.has(order[0]) || !nested) {
      const culprit = origin ?? [...nodes].find((each) => each.origin)?.origin ?? head.statements[0];
      throw new Unsupported("This loop can be entered at more than one place, so it has no single invariant.", culprit.span);
    }
    const loop = {
      head,
      origin,
      nodes,
      invariants: origin.invariants,
      decreases: origin.kind === "while" ? origin.decreases : [],
    };
    for (const node of nodes) node.loops = [...node.loops, loop];
  }
}
