// Runs a control-flow graph, node by node, joining the states that meet.
import { append } from "../../core/maps";
import type { Block, If, Label, While } from "../../core/program";
import { consume } from "../assertions/consume";
import { decide } from "../assertions/walk";
import { blame } from "../blame";
import { evaluate } from "../expressions/evaluate";
import type { Run } from "../run";
import { envOf, type State } from "../state";
import { execute } from "./execute";
import { buildGraph, type Loop, type Node, type Order } from "./graph";
import { here, joinAll, type Point, resume } from "./join";
import { enterLoop, type Iteration, leaveLoop, repeatLoop } from "./loops";

interface Thread extends Point {
  readonly iterations: readonly Iteration[];
}

/** Up to this many states go on apart through nodes that only lead to the end of the method or of an iteration. */
const MOST_APART = 8;

class Execution {
  readonly ends: Point[] = [];
  private readonly waiting = new Map<Node, Thread[]>();

  constructor(
    private readonly run: Run,
    body: Block,
    state: State,
  ) {
    const { entry, order } = buildGraph(body);
    this.waiting.set(entry, [{ ...here(run, state), iterations: [] }]);
    this.traverse(order);
  }

  private traverse(order: Order): void {
    for (const each of order) {
      if ("head" in each) {
        // What jumps into the middle of a loop runs as plain code, and enters the loop only when it comes to the head.
        if ([...each.nodes].some((node) => node !== each.head && this.waiting.has(node))) this.traverse(each.body);
        this.release(each.head, each);
        this.traverse(each.body);
      } else this.release(each);
    }
  }

  /** Runs a node for all that wait there. `loop` is the one that it heads. */
  private release(node: Node, loop?: Loop): void {
    const threads = this.waiting.get(node) ?? [];
    this.waiting.delete(node);
    const idle = !loop && !node.test && node.statements.every(({ kind }) => kind === "label");
    const apart = threads.length <= 1 || (idle && threads.length <= MOST_APART);
    for (const thread of apart ? threads : [joinAll(this.run, threads)]) this.visit(node, thread, loop);
  }

  /** Inside `package`, a state that proves impossible still counts, since it may be so only thanks to its footprint. */
  private isOver(state: State): boolean {
    return this.run.path.dead && state.outer.length === 0;
  }

  private visit(node: Node, thread: Thread, loop?: Loop): void {
    const { run } = this;
    let { state, iterations } = thread;
    resume(run, thread);
    if (loop) {
      const entered = enterLoop(run, loop, state);
      [state, iterations] = [withoutLabelsOf(loop, entered.state), [...iterations, entered.iteration]];
    } else if (node.origin?.invariants.length) state = assertInvariant(run, node.origin, state);
    for (const statement of node.statements) {
      if (this.isOver(state)) return;
      const from = state;
      state = run.trace.advance({ kind: "statement", statement }, statement.span, from, () => execute(run, statement, from));
    }
    if (node.test) this.fork(node.test, node.successors, state, iterations);
    else if (node.successors.length > 0) this.follow(node.successors[0], state, iterations);
    else if (!this.isOver(state)) this.ends.push(here(run, state));
  }

  private fork(statement: If | While, outcomes: readonly Node[], state: State, iterations: readonly Iteration[]): void {
    const { run } = this;
    const { trace, knowledge, t } = run;
    const { kind, condition } = statement;
    const env = envOf(state, blame(`${kind}.failed`, condition.span, "Cannot evaluate the condition"));
    const value = trace.stay({ kind: "test", statement }, condition.span, state, () => evaluate(run, condition, env));
    const decided = decide(run, value, state.outer.length > 0);
    const fork = here(run, state);
    for (const [index, term] of [decided, t.not(decided)].entries()) {
      if (term === t.false) continue;
      resume(run, fork);
      trace.stay({ kind: "branch", statement, holds: index === 0, term }, condition.span, state, () => {
        if (term !== t.true) run.path = knowledge.extend(run.path, term, "branch");
      });
      this.follow(outcomes[index], state, iterations);
    }
  }

  private follow(target: Node, from: State, current: readonly Iteration[]): void {
    const { run } = this;
    if (this.isOver(from)) return;
    const iterations = current.filter(({ loop }) => loop.nodes.has(target));
    const state = current.slice(iterations.length).reduceRight((inner, iteration) => leaveLoop(run, iteration, inner), from);
    const innermost = iterations.at(-1);
    if (innermost?.loop.head === target) repeatLoop(run, innermost, state);
    else append(this.waiting, target, { ...here(run, state), iterations });
  }
}

/** A label that was passed on the way into a loop may have been passed again before an arbitrary iteration. */
function withoutLabelsOf({ nodes }: Loop, state: State): State {
  const stale = new Set([...nodes].flatMap(({ origin }) => (origin?.kind === "label" ? [origin.name] : [])));
  return stale.size === 0 ? state : { ...state, labels: new Map([...state.labels].filter(([name]) => !stale.has(name))) };
}

/** An invariant that stands at no loop's head is an assertion. */
function assertInvariant(run: Run, statement: While | Label, state: State): State {
  return run.trace.advance({ kind: "establish", statement }, statement.span, state, () => {
    const { view, outer } = consume(run, statement.invariants, envOf(state), {
      blame: (clause) => blame("invariant.not.established", clause.span, "The invariant is not established here"),
      firsthand: true,
      outer: state.outer,
    });
    return { ...state, heap: view, outer };
  });
}

/** The points at which the body can end. */
export function executeBody(run: Run, body: Block, state: State): readonly Point[] {
  return new Execution(run, body, state).ends;
}

/** Runs the proof script of a package, which has no loop or jump, to its one end. */
export function executeScript(run: Run, script: Block, state: State): State {
  const end = joinAll(run, executeBody(run, script, state));
  resume(run, end);
  return end.state;
}
