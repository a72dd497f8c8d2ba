// Gets what an assertion or an expression needs out of a symbolic heap, and notes each fold, unfold, package and apply that it takes.
import type { Expr, PredicateInstance, Variable } from "../../core/expressions";
import type { Statement } from "../../core/program";
import { isPure, subexpressions } from "../../core/traversal";
import { Evaluator, isAboutShape } from "./evaluator";
import type { Value } from "./facts";
import {
  type Amount,
  amountKey,
  attempt,
  bound,
  type Chunk,
  type Env,
  fieldAt,
  firstOf,
  type FieldChunk,
  type GhostStep,
  instanceAt,
  type InstanceChunk,
  instancesIn,
  isRecursive,
  scaled,
  type State,
  Stuck,
  type WandChunk,
  without,
} from "./state";
import { instanceStep, pinStep, wandStep } from "./steps";

/** How many ghost steps may wait for each other. */
const DEEPEST = 8;
/** How many instances are unfolded in the mere hope that they have a node. */
const MOST_GUESSES = 2;

type Way = () => State[];

export class Gatherer extends Evaluator {
  /** What was taken for granted, and is left to the engine: facts that are not known, and that receivers are not null. */
  readonly doubts = new Set<Expr>();

  /** Moves what the assertion holds to `taken`. */
  gather(start: State, assertion: Expr, outer: Env, scale?: Amount, depth = 0): State[] {
    if (depth > DEEPEST) throw new Stuck();
    return this.parts(start, assertion, outer, (state, part, env) => {
      if (part.kind === "wand") return this.wand(state, { kind: "wand", wand: part, env }, depth);
      if (part.kind !== "acc") {
        if (!isAboutShape(part) || this.assume(state, part, env, false).length === 0) return [state];
        // Of what a fold needs, the engine knows no more than this about which references are equal.
        if (depth > 0 && part.kind === "binary" && part.operator === "eq" && part.left.type.kind === "ref") throw new Stuck();
        this.doubts.add(part);
        return [state];
      }
      const { location } = part;
      const amount = scaled(part.amount, scale);
      if (location.kind === "predicate") {
        const args = location.args.map((each) => this.value(state, each, env));
        return this.instance(state, location, args, amount, depth).map((each) =>
          take(each, instanceAt(each, each.heap, location.predicate, args), amount),
        );
      }
      const receiver = this.value(state, location.receiver, env);
      return this.field(state, receiver, location.field, depth).map((each) =>
        take(each, fieldAt(each, each.heap, receiver, location.field), amount),
      );
    });
  }

  /** Gathers the clauses and gives them away. */
  consume(state: State, clauses: readonly Expr[], env: Env): State[] {
    const gathered = clauses.reduce((states, clause) => states.flatMap((each) => this.gather(each, clause, env)), [state]);
    return gathered.map((each) => ({ ...each, taken: state.taken }));
  }

  /** Gathers the clauses and keeps them. */
  lend(state: State, clauses: readonly Expr[], env: Env): State[] {
    const gathered = clauses.reduce((states, clause) => states.flatMap((each) => this.gather(each, clause, env)), [state]);
    return gathered.map((each) => ({ ...each, heap: [...new Set([...each.heap, ...each.taken])], taken: [] }));
  }

  /** A fold or unfold of the program's own. Only what it needs first is noted. */
  perform(start: State, { kind, access: { location, amount } }: Extract<Statement, { kind: "fold" | "unfold" }>): State[] {
    return location.args
      .reduce((states, arg) => states.flatMap((each) => this.read(each, arg)), [start])
      .flatMap((state) => {
        const args = location.args.map((each) => this.value(state, each, state.store));
        const share = scaled(amount, undefined);
        if (kind === "fold")
          return this.fold(state, location, args, share, 0).map((each) => ({ ...each, steps: each.steps.slice(0, -1) }));
        return this.instance(state, location, args, share, 0).flatMap((each) => {
          const chunk = instanceAt(each, each.heap, location.predicate, args);
          return chunk ? this.opened(each, chunk) : [];
        });
      });
  }

  /** Makes the expression readable. */
  read(state: State, expr: Expr): State[] {
    const env = state.store;
    const after = (parts: readonly Expr[]): State[] =>
      parts.reduce((states, part) => states.flatMap((each) => this.read(each, part)), [state]);
    if (expr.kind === "old" || expr.kind === "quantifier" || expr.kind === "let") return [state];
    if (expr.kind === "asserting") return after([expr.body]);
    if (expr.kind === "unfolding") return after(expr.access.location.args).flatMap((each) => this.lend(each, [expr.access], env));
    if (expr.kind === "conditional" || (expr.kind === "binary" && ["and", "or", "implies"].includes(expr.operator))) {
      const [test, ...rest] = subexpressions(expr);
      const [then, otherwise] =
        expr.kind === "conditional" ? [[rest[0]], [rest[1]]] : expr.operator === "or" ? [[], rest] : [rest, []];
      const branch = (each: State, truth: boolean, parts: readonly Expr[]): State[] =>
        this.assume(each, test, env, truth).flatMap((one) => (parts.length > 0 ? this.read(one, parts[0]) : [one]));
      return after([test]).flatMap((each) => [...branch(each, true, then), ...branch(each, false, otherwise)]);
    }
    return after(subexpressions(expr)).flatMap((each) => {
      if (expr.kind === "field") {
        const receiver = this.value(each, expr.receiver, env);
        if (each.facts.decide(receiver, "null") !== false && !this.isSurelyHeld(each, receiver, expr.field))
          this.doubts.add(expr);
        const facts = each.facts.with(receiver, "null", false);
        return facts ? this.field({ ...each, facts }, receiver, expr.field, 0) : [];
      }
      const callee = expr.kind === "application" ? this.program.functions.find(({ name }) => name === expr.name) : undefined;
      if (!callee) return [each];
      const args = subexpressions(expr).map((part) => this.value(each, part, env));
      return this.lend(
        each,
        callee.requires.filter((clause) => !isPure(clause)),
        bound(callee.parameters, args),
      );
    });
  }

  /** With the wands applied whose cursors none of these variables point to, since nothing more will happen there. */
  withWandsApplied(state: State, variables: readonly Variable[], except: readonly Chunk[]): State[] {
    const isNamed = (value: Value): boolean =>
      variables.some(({ name }) => state.facts.same(state.store.get(name) ?? name, value));
    const idle = state.heap.find(
      (each): each is WandChunk =>
        each.kind === "wand" && !except.includes(each) && !this.rootsIn(state, each.wand.left, each.env).some(isNamed),
    );
    const applied = idle && attempt(() => this.apply(state, idle, 0));
    return applied?.flatMap((each) => this.withWandsApplied(each, variables, except)) ?? [state];
  }

  private rootsIn(state: State, assertion: Expr, env: Env): Value[] {
    return instancesIn([assertion]).flatMap(({ predicate, args }) =>
      this.rootsOf(
        this.predicate(predicate),
        args.map((each) => this.value(state, each, env)),
      ),
    );
  }

  /** With the instances unfolded that a link leads to, if that is known to be null. */
  withEndsOpen(state: State): State[] {
    const isEnd = (value: Value): boolean =>
      state.facts.same(value, "null") && state.heap.some((each) => each.kind === "field" && each.value === value);
    const end = state.heap.find(
      (each): each is InstanceChunk =>
        each.kind === "instance" && !each.contents && this.rootsOf(each.predicate, each.args).some(isEnd),
    );
    return end ? this.unfold(state, end).flatMap((each) => this.withEndsOpen(each)) : [state];
  }

  private isSurelyHeld(state: State, receiver: Value, field: string): boolean {
    return attempt(() => this.field(state, receiver, field, 0)) !== undefined;
  }

  private field(state: State, receiver: Value, field: string, depth: number): State[] {
    if (fieldAt(state, state.heap, receiver, field)) return [state];
    return firstOf(
      this.extractions(state, receiver, depth).map(
        (way) => () => way().flatMap((each) => this.field(each, receiver, field, depth + 2)),
      ),
    );
  }

  private instance(state: State, location: PredicateInstance, args: readonly Value[], amount: Amount, depth: number): State[] {
    if (instanceAt(state, state.heap, location.predicate, args)) return [state];
    const predicate = this.predicate(location.predicate);
    const root = this.rootsOf(predicate, args).at(0) ?? "null";
    const fold = (): State[] => this.fold(state, location, args, amount, depth);
    const isOpen =
      state.facts.same(root, "null") || state.heap.some((each) => each.kind === "field" && state.facts.same(each.receiver, root));
    const extractions = this.extractions(state, root, depth).map(
      (way) => () => way().flatMap((each) => this.instance(each, location, args, amount, depth + 2)),
    );
    return firstOf(isOpen ? [fold, ...extractions] : [...extractions, fold]);
  }

  /** The applies and unfolds that may bring out something of a node. */
  private extractions(state: State, node: Value, depth: number): Way[] {
    if (depth > DEEPEST || state.facts.same(node, "null")) return [];
    const isNode = (value: Value): boolean => state.facts.same(value, node);
    const aliases = state.facts.aliases(node);
    const has = (chunk: Chunk): boolean => {
      if (chunk.kind === "field") return isNode(chunk.receiver);
      if (chunk.kind === "wand") return this.rootsIn(state, chunk.wand.right, chunk.env).some(isNode);
      const isInside = chunk.contents?.some(has) ?? aliases.some((each) => each.startsWith(`${chunk.id}.`));
      return isInside || this.rootsOf(chunk.predicate, chunk.args).some(isNode);
    };
    // What wraps other instances may reach the node by a field that has another name outside.
    const isWrapper = (chunk: Chunk): boolean =>
      chunk.kind === "instance" && !chunk.contents && chunk.predicate.body !== undefined && !isRecursive(chunk.predicate);
    const known = state.heap.filter(has);
    const holders = known.length > 0 ? known : state.heap.filter(isWrapper).slice(0, MOST_GUESSES);
    return [
      ...holders.flatMap((chunk) => (chunk.kind === "instance" ? [() => this.unfold(state, chunk)] : [])),
      ...holders.flatMap((chunk) => (chunk.kind === "wand" ? [() => this.apply(state, chunk, depth)] : [])),
    ];
  }

  private fold(state: State, location: PredicateInstance, args: readonly Value[], amount: Amount, depth: number): State[] {
    const predicate = this.predicate(location.predicate);
    if (!predicate.body) throw new Stuck();
    return this.gather(state, predicate.body, bound(predicate.parameters, args), amount, depth + 1).map((each) => {
      const chunk: InstanceChunk = {
        kind: "instance",
        predicate,
        args,
        amount,
        id: this.fresh(),
        contents: each.taken.slice(state.taken.length),
      };
      return {
        ...each,
        heap: [chunk, ...each.heap],
        taken: state.taken,
        steps: [...each.steps, instanceStep("fold", chunk, each, location.args)],
      };
    });
  }

  private unfold(state: State, chunk: InstanceChunk): State[] {
    return this.opened({ ...state, steps: [...state.steps, instanceStep("unfold", chunk, state, [])] }, chunk);
  }

  private apply(state: State, chunk: WandChunk, depth: number): State[] {
    return this.gather(without(state, chunk), chunk.wand.left, chunk.env, undefined, depth + 1).flatMap((each) =>
      this.produce(
        { ...each, taken: state.taken, steps: [...each.steps, wandStep("apply", chunk, each)] },
        chunk.wand.right,
        chunk.env,
      ),
    );
  }

  /** The links that a wand's left side follows with only a part of the permission, while another part is held outside. */
  private pins(left: State, outside: State): GhostStep[] {
    const wrappers = left.heap.flatMap((each) =>
      each.kind === "instance" && each.predicate.body && !isRecursive(each.predicate) ? [each] : [],
    );
    return wrappers.flatMap((wrapper) => {
      const inside = this.opened(left, wrapper).at(0)?.heap ?? [];
      const isFollowed = (value: Value): boolean =>
        inside.some((each) =>
          each.kind === "field" ? each.receiver === value : each.kind === "instance" && each.args.includes(value),
        );
      return inside.flatMap((link) => {
        if (link.kind !== "field" || !link.amount || !isFollowed(link.value)) return [];
        const held = fieldAt(outside, outside.heap, link.receiver, link.field);
        return held ? [pinStep(held, link.amount, outside)] : [];
      });
    });
  }

  /** One that is held, or else one that is packaged from what has not been taken. */
  private wand(state: State, wanted: WandChunk, depth: number): State[] {
    const step = wandStep("package", wanted, state);
    const held = state.heap.find((each) => {
      const other = each.kind === "wand" && wandStep("package", each, state);
      return other && other.key === step.key && state.facts.allSame(other.operands, step.operands);
    });
    if (held) return [{ ...without(state, held), taken: [...state.taken, held] }];
    return this.produce({ ...state, heap: [], taken: [], steps: [] }, wanted.wand.left, wanted.env).flatMap((left) =>
      this.gather(
        { ...left, heap: [...left.heap, ...state.heap], steps: this.pins(left, state) },
        wanted.wand.right,
        wanted.env,
        undefined,
        depth + 1,
      ).map((end) => ({
        ...end,
        heap: end.heap.filter((each) => state.heap.includes(each)),
        taken: [...state.taken, wanted],
        steps: [...state.steps, { ...step, script: { steps: end.steps, end } }],
      })),
    );
  }
}

/** Another amount than the one that is held is taken to be a smaller one, and the chunk stays. */
function take(state: State, chunk: FieldChunk | InstanceChunk | undefined, amount: Amount): State {
  if (!chunk || (chunk.amount && !amount)) throw new Stuck();
  const rest = amountKey(chunk.amount) === amountKey(amount) ? without(state, chunk) : state;
  return { ...rest, taken: [...state.taken, chunk] };
}
