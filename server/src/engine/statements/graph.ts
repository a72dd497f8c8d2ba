// The control-flow graph of a method's body, in weak topological order (Bourdoncle, "Efficient chaotic iteration strategies with
// widenings", 1993): blocks and nested loops, such that each edge leads forwards or to the head of a loop around it.
import type { Expr, Variable } from "../../core/expressions";
import { append } from "../../core/maps";
import type { Block, Decreases, If, Label, Statement, While } from "../../core/program";

export type Simple = Exclude<Statement, { kind: "block" | "if" | "while" | "goto" }>;

export interface Node {
  /** Grows with its place in the text, among those with an origin. */
  readonly position: number;
  readonly statements: Simple[];
  /** With a test, the successors are its two outcomes. The node with none is the end. */
  test?: If | While;
  successors: Node[];
  /** What makes it a possible loop head, and what is declared there. */
  readonly origin?: While | Label;
  readonly scope?: Scope;
  /** The tests of the `while` statements that it is written in, the outermost first. */
  enclosing: readonly Node[];
}

export interface Loop {
  readonly head: Node;
  readonly origin: While | Label;
  readonly invariants: readonly Expr[];
  readonly decreases: readonly Decreases[];
  readonly nodes: ReadonlySet<Node>;
  /** All but the head. */
  readonly body: Order;
}

export type Order = readonly (Node | Loop)[];

/** The variables declared so far in the enclosing blocks. */
interface Scope {
  readonly variable: Variable;
  readonly rest?: Scope;
}

class Builder {
  private nodes = 0;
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

  private node(enclosing: readonly Node[], origin?: While | Label, scope?: Scope): Node {
    return { position: this.nodes++, statements: [], successors: [], enclosing, origin, scope };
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
        const head = this.node(enclosing, statement, scope);
        head.enclosing = [...enclosing, head];
        current.successors = [head];
        head.test = statement;
        head.successors = [this.node(head.enclosing), (current = this.node(enclosing))];
        this.block(statement.body, head.successors[0], scope).successors = [head];
      } else if (statement.kind === "goto") {
        this.jumps.push({ from: current, label: statement.label, scope });
        current = this.node(enclosing);
      } else {
        if (statement.kind === "label") {
          current.successors = [this.node(enclosing, statement, scope)];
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

export function variablesOf(innermost: Scope | undefined): Variable[] {
  const variables: Variable[] = [];
  for (let scope = innermost; scope; scope = scope.rest) variables.push(scope.variable);
  return variables;
}

/** Where the body starts, and all that can be reached from there, with first outcomes first. */
export function buildGraph(body: Block): { readonly entry: Node; readonly order: Order } {
  const { entry } = new Builder(body);
  return { entry, order: arrange(reversePostorder([entry], (node) => node.successors)) };
}

function reversePostorder(roots: readonly Node[], successors: (node: Node) => readonly Node[]): Node[] {
  const order: Node[] = [];
  const seen = new Set<Node>();
  const stack: { node?: Node; unvisited: Node[] }[] = [{ unvisited: [...roots] }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.unvisited.pop();
    if (!next) {
      if (top.node) order.push(top.node);
      stack.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ node: next, unvisited: [...successors(next)] });
    }
  }
  return order.reverse();
}

/** The loops among the nodes are their strongly connected components (Kosaraju). Each is arranged in turn, less its head. */
function arrange(nodes: readonly Node[], outerHead?: Node): Order {
  const place = new Map(nodes.map((node, index) => [node, index]));
  // All that is written in a `while` belongs to it, even what can only leave it, so it counts as leading back to the test.
  const successors = (node: Node): Node[] =>
    [...node.successors, ...node.enclosing.filter((test) => !outerHead?.enclosing.includes(test))].filter((each) =>
      place.has(each),
    );
  const predecessors = new Map<Node, Node[]>();
  for (const node of nodes) for (const next of successors(node)) append(predecessors, next, node);
  const entered = new Set(outerHead?.successors);
  const left = new Set(nodes);
  return reversePostorder(nodes, successors).flatMap((first): Order => {
    if (!left.delete(first)) return [];
    const component = new Set([first]);
    for (const node of component) for (const each of predecessors.get(node) ?? []) if (left.delete(each)) component.add(each);
    const members = [...component].sort((a, b) => (place.get(a) ?? 0) - (place.get(b) ?? 0));
    const entries = members.filter((node, index) => index === 0 || entered.has(node));
    for (const node of members) for (const next of node.successors) if (!component.has(next)) entered.add(next);
    return successors(first).some((each) => component.has(each)) ? [loopOf(members, entries)] : members;
  });
}

/** A loop that is entered in its middle has several possible heads. Any is sound; the one with a contract is meant. */
function loopOf(members: readonly Node[], entries: readonly Node[]): Loop {
  const nodes = new Set(members);
  const heads = (some: readonly Node[]): Omit<Loop, "nodes" | "body">[] =>
    some.flatMap((head) => {
      const { origin } = head;
      if (!origin || !nodes.has(head)) return [];
      return [{ head, origin, invariants: origin.invariants, decreases: origin.kind === "while" ? origin.decreases : [] }];
    });
  const entrances = entries.some(({ origin }) => origin) ? heads(entries) : heads(members);
  const tests = heads([...entries, ...entrances.map(({ head }) => head)].flatMap((each) => each.enclosing));
  const top = heads(members.toSorted((a, b) => a.position - b.position)).slice(0, 1);
  const chosen =
    tests.find(({ decreases }) => decreases.length > 0) ??
    [...entrances, ...tests, ...top].find(({ invariants }) => invariants.length > 0) ??
    [...tests, ...entrances][0];
  const rest = members.filter((each) => each !== chosen.head);
  return { ...chosen, nodes, body: arrange(rest, chosen.head) };
}
