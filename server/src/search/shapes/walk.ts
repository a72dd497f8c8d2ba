// Walks a method with all its paths side by side, finds the invariant of each loop on the way, and notes the ghost code.
import { truth, use } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { isWritten } from "../../core/origin";
import type { Call, If, Label, Method, Statement, While } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { allStatements, assignedIn, isPure, targetsOf } from "../../core/traversal";
import { BOOL } from "../../core/types";
import type { BlockPart } from "../../results/repair";
import type { BlockIndex, BlockPosition } from "../blocks";
import { CursorCandidates } from "./cursors";
import { Facts } from "./facts";
import type { Gatherer } from "./gather";
import { clausesOf, establish, type Invariant, type Invariants, sizeOf } from "./invariants";
import { Outline } from "./outline";
import { assigned, attempt, bound, fieldAt, type State, Stuck } from "./state";
import { capitalised, type GhostVariables } from "./variables";

export interface Plan {
  readonly given?: Invariants;
  /** For a loop whose invariant is to be found: how many that are preserved to pass over. */
  readonly skipped?: ReadonlyMap<While, number>;
  /** Whether the ghost code is wanted, or only whether there is some. */
  readonly writes?: boolean;
  /** It unfolds the instance at a link that it knows to be null, which tells the engine what the heap functions are there. */
  readonly opensEnds?: boolean;
  /** It applies a wand at the end of the branch that declares its cursor. That saves ghost variables, but may fold too much. */
  readonly appliesEarly?: boolean;
}

/** What ends a method or a loop's body. */
type Finish = (states: readonly State[]) => State[];

export class Walk {
  readonly outline: Outline;
  private readonly blocks: BlockIndex;
  private jumps: { readonly label: string; readonly state: State }[] = [];

  constructor(
    private readonly gatherer: Gatherer,
    private readonly ghosts: GhostVariables,
    private readonly method: Method,
    private readonly plan: Plan,
  ) {
    this.outline = new Outline(gatherer, ghosts, method, plan.writes ?? false);
    this.blocks = this.outline.blocks;
  }

  /** Whether it gets to the end. */
  run(): boolean {
    const { parameters, results, requires } = this.method;
    const named = [...parameters, ...results];
    const store = bound(
      named,
      named.map(() => this.gatherer.fresh()),
    );
    const start: State = { store, facts: new Facts(), heap: [], taken: [], frames: [], steps: [] };
    this.gatherer.doubts.clear();
    const ended = attempt(() => this.block(undefined, "body", this.produce([start], requires), this.returning));
    return ended !== undefined && this.jumps.length === 0;
  }

  private readonly returning: Finish = (states) =>
    states.flatMap((each) => this.gatherer.consume(each, this.method.ensures, each.store));

  private withEndsOpen(states: readonly State[]): State[] {
    return states.flatMap((each) => (this.plan.opensEnds ? this.gatherer.withEndsOpen(each) : [each]));
  }

  private produce(states: readonly State[], clauses: readonly Expr[]): State[] {
    return clauses.reduce(
      (cases, clause) => cases.flatMap((each) => this.gatherer.produce(each, clause, each.store)),
      [...states],
    );
  }

  private block(owner: Statement | undefined, part: BlockPart, start: readonly State[], finish?: Finish): State[] {
    const whole = this.blocks.block({ owner, part });
    const block = !owner && this.exit() ? whole.slice(0, -1) : whole;
    const last = block.at(-1);
    const end = last && this.outline.isReturn(last) ? { owner, part, index: block.length } : this.blocks.end(owner, part);
    const isBranching = finish && (last?.kind === "if" || last?.kind === "block");
    let states = (isBranching ? block.slice(0, -1) : block).reduce((before, each) => this.statement(each, before), [...start]);
    if (isBranching) return this.finishAfter(last, states, end, finish);
    const locals = block.flatMap((each) => (each.kind === "declare" ? [each.variable.name] : []));
    const lasting = this.outline.variables.filter(({ name }) => !locals.includes(name));
    if (finish) states = this.outline.flush(end, finish(states));
    else if (this.plan.appliesEarly && owner?.kind === "if" && locals.length > 0)
      states = this.outline.flush(
        end,
        states.flatMap((each) =>
          this.gatherer.withWandsApplied(
            each,
            lasting,
            start.flatMap(({ heap }) => heap),
          ),
        ),
      );
    return locals.length === 0
      ? states
      : states.map((each) => ({ ...each, store: new Map([...each.store].filter(([name]) => !locals.includes(name))) }));
  }

  /** Once after the last statement, if that is plain; else at the end of each of its branches. */
  private finishAfter(last: Statement, states: readonly State[], end: BlockPosition | undefined, finish: Finish): State[] {
    const inner = (own?: Finish): State[] =>
      last.kind === "if" ? this.branch(last, states, own) : this.block(last, "body", states, own);
    const { jumps, outline } = this;
    const hasReturn = allStatements([last]).some((each) => outline.isReturn(each));
    if (!this.plan.writes || hasReturn || end?.owner !== this.blocks.of(last)?.owner) return inner(finish);
    this.jumps = [...jumps];
    const plain = outline.ifPlain(end, () => finish(inner()));
    if (!plain) this.jumps = jumps;
    return plain ?? inner(finish);
  }

  private statement(statement: Statement, states: readonly State[]): State[] {
    const { gatherer } = this;
    const prepared = (action: (state: State) => State[]): State[] =>
      this.outline.flush(this.blocks.before(statement), this.withEndsOpen(states.flatMap(action)));
    const kept = (after: readonly State[]): State[] =>
      targetsOf(statement)
        .filter(({ name, type }) => type.kind === "ref" && this.outline.variables.some((each) => each.name === name))
        .reduce(
          (each, target) =>
            this.outline.keep(
              this.blocks.after(statement),
              each,
              this.ghosts.at(statement, `saved${capitalised(this.ghosts.hintOf(target))}`, target.type),
              target,
            ),
          [...after],
        );
    switch (statement.kind) {
      case "declare":
        return states.map((each) => assigned(each, statement.variable.name, gatherer.fresh()));
      case "assign": {
        const { target, value } = statement;
        if (target.type.kind !== "bool")
          return kept(
            prepared((each) => gatherer.read(each, value)).map((each) =>
              assigned(each, target.name, gatherer.value(each, value, each.store)),
            ),
          );
        return this.test(value, states, this.blocks.before(statement)).flatMap((cases, index) =>
          cases.map((each) => assigned(each, target.name, String(index === 0))),
        );
      }
      case "write": {
        const { target, value } = statement;
        const ready = prepared((each) => gatherer.read(each, value).flatMap((one) => gatherer.read(one, target)));
        // The node that is unlinked may be an argument of an instance, as in a doubly linked list.
        const unlinked = () => this.ghosts.at(statement, "unlinked", target.type);
        const saved =
          target.type.kind === "ref" ? this.outline.keep(this.blocks.before(statement), ready, unlinked(), target) : ready;
        return saved.map((each) => {
          const chunk = fieldAt(each, each.heap, gatherer.value(each, target.receiver, each.store), target.field);
          if (!chunk || chunk.amount) throw new Stuck();
          return {
            ...each,
            heap: each.heap.with(each.heap.indexOf(chunk), { ...chunk, value: gatherer.value(each, value, each.store) }),
          };
        });
      }
      case "new":
        return kept(states.flatMap((each) => this.allocate(each, statement.target.name, statement.fields)));
      case "call":
        return kept(this.call(statement, states));
      case "inhale":
      case "assume":
        return this.produce(states, [statement.assertion]);
      case "assert":
        return prepared((each) =>
          isPure(statement.assertion)
            ? gatherer.read(each, statement.assertion)
            : gatherer.lend(each, [statement.assertion], each.store),
        );
      case "exhale":
        return prepared((each) => gatherer.consume(each, [statement.assertion], each.store));
      case "fold":
      case "unfold":
        return this.outline.flush(
          this.blocks.before(statement),
          states.flatMap((each) => gatherer.perform(each, statement)),
        );
      case "block":
        return this.block(statement, "body", states);
      case "if":
        return this.branch(statement, states);
      case "while":
        return this.loop(statement, states);
      case "goto": {
        if (this.exit()?.name === statement.label)
          this.outline.flush(this.blocks.of(statement), this.withEndsOpen(this.returning(states)));
        else this.jump(statement, states);
        return [];
      }
      case "label": {
        const arriving = this.jumps.filter(({ label }) => label === statement.name);
        this.jumps = this.jumps.filter((each) => !arriving.includes(each));
        return [...states, ...arriving.map(({ state }) => state)];
      }
      case "refute":
      case "cut":
        return [...states];
      case "package":
      case "apply":
      case "havoc":
      case "isolated":
        throw new Stuck();
    }
  }

  /** The label that a front end has made for `return`. */
  private exit(): Label | undefined {
    const last = this.method.body?.at(-1);
    return last?.kind === "label" && !isWritten(last) ? last : undefined;
  }

  /** A wand whose cursor has no name at the label is applied first. */
  private jump(jump: Extract<Statement, { kind: "goto" }>, states: readonly State[]): void {
    const { label } = jump;
    const target = allStatements(this.method.body ?? []).find((each) => each.kind === "label" && each.name === label);
    const position = target && this.blocks.of(target);
    const lasting = position ? this.blocks.scope(position) : this.outline.variables;
    const applied = states.flatMap((each) => this.gatherer.withWandsApplied(each, lasting, []));
    this.jumps.push(...this.outline.flush(this.blocks.before(jump), applied).map((state) => ({ label, state })));
  }

  private allocate(state: State, name: string, fields: readonly string[]): State[] {
    const node = this.gatherer.fresh();
    const known = ["null", ...state.store.values()];
    const facts = known.reduce((each, other) => each.with(node, other, false) ?? each, state.facts);
    return fields.reduce(
      (states, field) => states.flatMap((each) => this.gatherer.withField(each, node, field, this.gatherer.fresh(), undefined)),
      [assigned({ ...state, facts }, name, node)],
    );
  }

  private call(call: Call, states: readonly State[]): State[] {
    const { gatherer } = this;
    const callee = gatherer.program.methods.find(({ name }) => name === call.method);
    if (!callee) throw new Stuck();
    // Amounts are kept as they are written, so they must be in the caller's terms.
    const amounts = new Map(
      callee.parameters.flatMap(({ name, type }, index) => (type.kind === "perm" ? [[name, call.args[index]]] : [])),
    );
    const [requires, ensures] = [callee.requires, callee.ensures].map((clauses) =>
      amounts.size > 0 ? clauses.map((each) => replaceVariables(each, amounts)) : clauses,
    );
    const results = callee.results.map(() => gatherer.fresh());
    const calls = call.args
      .reduce((cases, arg) => cases.flatMap((each) => gatherer.read(each, arg)), [...states])
      .flatMap((each) => {
        const env = bound(
          [...callee.parameters, ...callee.results],
          [...call.args.map((arg) => gatherer.value(each, arg, each.store)), ...results],
        );
        return gatherer.consume(each, requires, env).map((state) => ({ state, env }));
      });
    return this.outline
      .flush(
        this.blocks.before(call),
        calls.map(({ state }) => state),
      )
      .flatMap((state, index) =>
        ensures.reduce((cases, clause) => cases.flatMap((each) => gatherer.produce(each, clause, calls[index].env)), [state]),
      )
      .map((state) => call.targets.reduce((each, { name }, index) => assigned(each, name, results[index]), state));
  }

  /** The states in which a condition holds, and those in which it fails. Where no statement can go before it, it gets an `unfolding`. */
  private test(condition: Expr, states: readonly State[], position?: BlockPosition): [State[], State[]] {
    if (condition.kind === "unary") {
      const [holds, fails] = this.test(condition.operand, states, position);
      return [fails, holds];
    }
    if (condition.kind === "binary" && (condition.operator === "and" || condition.operator === "or")) {
      const [holds, fails] = this.test(condition.left, states, position);
      const [yes, no] = this.test(condition.right, condition.operator === "and" ? holds : fails);
      return condition.operator === "and" ? [yes, [...fails, ...no]] : [[...holds, ...yes], no];
    }
    const read = states.flatMap((before) => this.gatherer.read(before, condition).map((state) => ({ before, state })));
    const ready = read.map(({ state }) => state);
    if (position) this.outline.flush(position, ready);
    else this.outline.wrap(condition, ready);
    const when = (value: boolean): State[] =>
      read.flatMap(({ before, state }) =>
        this.gatherer
          .assume(state, condition, state.store, value)
          .map((each) => (position ? { ...each, steps: [] } : { ...before, facts: each.facts })),
      );
    return [when(true), when(false)];
  }

  private branch(statement: If, states: readonly State[], finish?: Finish): State[] {
    const before = this.blocks.before(statement);
    const flag = this.ghosts.at(statement, "taken", BOOL);
    const isOwn = before?.owner === this.blocks.of(statement)?.owner;
    const [holds, fails] = this.test(
      statement.condition,
      this.outline.keep(before, states, flag, truth(false)),
      isOwn ? before : undefined,
    );
    const entered = this.outline.keep(this.blocks.start(statement, "then"), holds, flag, truth(true));
    return [...this.block(statement, "then", entered, finish), ...this.block(statement, "otherwise", fails, finish)];
  }

  private loop(loop: While, states: readonly State[]): State[] {
    const given = this.plan.given?.get(loop);
    if (given) {
      const { exits, holding } = this.iterate(loop, given, states);
      if (sizeOf(holding) < sizeOf(given)) throw new Stuck();
      return exits;
    }
    const rest = states.flatMap((each) => this.gatherer.consume(each, loop.invariants, each.store));
    let skipped = this.plan.skipped?.get(loop) ?? 0;
    const { jumps } = this;
    for (const candidate of new CursorCandidates(
      this.gatherer,
      this.ghosts,
      loop,
      this.outline.scopeOf(loop),
      rest,
    ).invariants()) {
      // Houdini: what does not hold before the loop or after its body is dropped, until the rest does.
      const exits = attempt(() => {
        for (let invariant = establish(this.gatherer, loop, candidate, states, true).holding; ;) {
          this.jumps = [...jumps];
          const { exits: left, holding } = this.iterate(loop, invariant, states);
          if (sizeOf(holding) === sizeOf(invariant)) return left;
          invariant = holding;
        }
      });
      if (exits && skipped-- === 0) return exits;
    }
    throw new Stuck();
  }

  /** One arbitrary iteration. */
  private iterate(loop: While, invariant: Invariant, states: readonly State[]): { exits: State[]; holding: Invariant } {
    const { gatherer } = this;
    const entry = establish(gatherer, loop, invariant, states, true);
    let { holding } = entry;
    const names = assignedIn(loop.body);
    const changing = [
      ...this.outline.scopeOf(loop).filter(({ name, type }) => names.has(name) && type.kind === "ref"),
      ...invariant.carried.map(({ target }) => target),
      ...invariant.cursors.flatMap(({ witness }) => witness ?? []),
    ];
    const forgotten = new Set([...names, ...changing.map(({ name }) => name)]);
    const arbitrary = this.outline.flush(this.blocks.before(loop), entry.states).map((each) => ({
      ...each,
      store: new Map([...each.store].map(([name, value]) => [name, forgotten.has(name) ? gatherer.fresh() : value])),
      heap: [],
      frames: [...each.frames, each.heap],
    }));
    const [holds, fails] = this.test(
      loop.condition,
      this.produce(arbitrary, [...loop.invariants, ...clausesOf({ ...invariant, carried: [] })]),
    );
    const keepAll = (position: BlockPosition | undefined, start: readonly State[], named: (name: string) => string): State[] =>
      changing.reduce(
        (each, variable) =>
          this.outline.keep(
            position,
            each,
            this.ghosts.at(loop, named(this.ghosts.hintOf(variable)), variable.type, variable.name),
            use(variable),
          ),
        [...start],
      );
    const earlier = this.jumps;
    this.jumps = [];
    this.block(
      loop,
      "body",
      keepAll(this.blocks.start(loop, "body"), holds, (name) => `previous${capitalised(name)}`),
      (ends) => {
        const again = establish(gatherer, loop, holding, ends, false);
        holding = again.holding;
        return again.states;
      },
    );
    const leave = (each: State): State => ({
      ...each,
      heap: [...each.heap, ...(each.frames.at(-1) ?? [])],
      frames: each.frames.slice(0, -1),
    });
    this.jumps = [...earlier, ...this.jumps.map(({ label, state }) => ({ label, state: leave(state) }))];
    this.outline.invariants.set(loop, invariant);
    return { exits: keepAll(this.blocks.after(loop), fails.map(leave), (name) => `${name}AtExit`), holding };
  }
}
