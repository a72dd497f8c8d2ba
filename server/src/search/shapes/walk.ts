// Walks a method with all its paths side by side, finds the invariant of each loop on the way, and notes the ghost code.
import { placed, truth, use } from "../../core/build";
import type { Expr, Variable } from "../../core/expressions";
import { append } from "../../core/maps";
import { isWritten, spelled } from "../../core/origin";
import type { Block, Call, If, Method, Statement, While } from "../../core/program";
import { replaceVariables, rewrite } from "../../core/rewriting";
import { freeNames } from "../../core/shapes";
import { allExpressions, allStatements, assignedIn, isPure, statementExpressions, targetsOf } from "../../core/traversal";
import { BOOL } from "../../core/types";
import type { BlockPart } from "../../results/repair";
import { BlockIndex, type BlockPosition, blocksOf, newSpan } from "../blocks";
import { CursorCandidates, type Invariant } from "./cursors";
import { Facts } from "./facts";
import type { Gatherer } from "./gather";
import { clausesOf, establish, sizeOf } from "./invariants";
import { ScriptWriter } from "./script";
import { assigned, attempt, bound, fieldAt, type State, Stuck } from "./state";
import { assignment, capitalised, type GhostVariables } from "./variables";

/** Paths are never joined, so a method with many branches in a row is given up. */
const MOST_PATHS = 200;

export type Invariants = ReadonlyMap<While, Invariant>;

export interface Plan {
  readonly given?: Invariants;
  /** For a loop whose invariant is to be found: how many that are preserved to pass over. */
  readonly skipped?: ReadonlyMap<While, number>;
  /** Whether the ghost code is wanted, or only whether there is some. */
  readonly writes?: boolean;
}

/** What ends a method or a loop's body. */
type Finish = (states: readonly State[]) => State[];

export class Walk {
  readonly invariants = new Map<While, Invariant>();
  private readonly blocks: BlockIndex;
  private readonly variables: Variable[];
  private additions: { readonly position: BlockPosition; readonly statements: Block }[] = [];
  private readonly wrapped = new Map<Expr, Expr>();
  private jumps: { readonly label: string; readonly state: State }[] = [];

  constructor(
    private readonly gatherer: Gatherer,
    private readonly ghosts: GhostVariables,
    private readonly method: Method,
    private readonly plan: Plan,
  ) {
    this.blocks = new BlockIndex(method);
    const locals = allStatements(method.body ?? []).flatMap((each) =>
      each.kind === "declare" && !each.span.use ? [each.variable] : [],
    );
    this.variables = [...method.parameters, ...method.results, ...locals].filter(
      (each) => isWritten(each) && !spelled(each).startsWith("\\"),
    );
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

  /** The method with all that was noted. `more` has further facts for a loop. */
  written(more: (loop: While) => readonly Expr[] = () => []): Method {
    const wrap = (expr: Expr): Expr =>
      allExpressions([expr]).some((each) => this.wrapped.has(each)) ? rewrite(expr, (each) => this.wrapped.get(each)) : expr;
    const visit = (block: Block, owner: Statement | undefined, part: BlockPart): Block => {
      const added = new Map<number, Statement>();
      const at = new Map<number, Statement[]>();
      for (const { position, statements } of this.additions)
        if (position.owner === owner && position.part === part) for (const each of statements) append(at, position.index, each);
      block.forEach((statement, index) => {
        const each = blocksOf(statement).reduce(
          (rebuilt, [name, inner]) => ({ ...rebuilt, [name]: visit(inner, statement, name) }),
          statement,
        );
        const invariant = statement.kind === "while" && this.invariants.get(statement);
        if (each.kind === "while" && invariant) {
          const clauses = clausesOf(invariant).map((clause) => placed(clause, newSpan()));
          const split = clauses.length - invariant.carried.length - invariant.passed.length;
          added.set(index, {
            ...each,
            condition: wrap(each.condition),
            invariants: [...each.invariants, ...clauses.toSpliced(split, 0, ...more(statement))],
          });
        } else if (each.kind === "if") added.set(index, { ...each, condition: wrap(each.condition) });
        else added.set(index, each.kind === "assign" ? { ...each, value: wrap(each.value) } : each);
      });
      return [...[...added].flatMap(([index, each]) => [...(at.get(index) ?? []), each]), ...(at.get(block.length) ?? [])];
    };
    return { ...this.method, body: visit(this.method.body ?? [], undefined, "body") };
  }

  /** The variables that an invariant of the loop may name. */
  scopeOf(loop: While): Variable[] {
    const position = this.blocks.of(loop);
    const reads = allStatements(this.method.body ?? []).flatMap((each) =>
      statementExpressions(each).filter((expr) => !targetsOf(each).some((target) => target === expr)),
    );
    const read = new Set(
      allExpressions([...reads, ...this.method.requires, ...this.method.ensures]).flatMap((each) =>
        each.kind === "variable" ? [each.name] : [],
      ),
    );
    return (position ? this.blocks.scope(position) : []).filter((each) => this.variables.includes(each) && read.has(each.name));
  }

  private readonly returning: Finish = (states) =>
    states.flatMap((each) => this.gatherer.consume(each, this.method.ensures, each.store));

  private produce(states: readonly State[], clauses: readonly Expr[]): State[] {
    return clauses.reduce(
      (cases, clause) => cases.flatMap((each) => this.gatherer.produce(each, clause, each.store)),
      [...states],
    );
  }

  /** Writes down the steps that the states have taken. */
  private flush(position: BlockPosition | undefined, states: readonly State[]): State[] {
    if (states.length > MOST_PATHS) throw new Stuck();
    if (states.every(({ steps }) => steps.length === 0)) return [...states];
    if (!position) throw new Stuck();
    if (this.plan.writes) this.additions.push({ position, statements: this.script(position, states) });
    return states.map((each) => ({ ...each, steps: [] }));
  }

  private script(position: BlockPosition | undefined, states: readonly State[]): Statement[] {
    const scope = position ? this.blocks.scope(position) : this.variables;
    const visible = this.variables.filter((each) => scope.includes(each));
    const script = new ScriptWriter(this.gatherer, visible, this.ghosts.all).write(states);
    // What goes before a `for` loop cannot name its variables.
    const named = new Set(
      allStatements(script)
        .flatMap(statementExpressions)
        .flatMap((each) => [...freeNames(each)]),
    );
    if (this.variables.some((each) => named.has(each.name) && !visible.includes(each))) throw new Stuck();
    return script;
  }

  /** Keeps a value in a ghost variable, in case it is wanted when it has no other name. */
  private keep(position: BlockPosition | undefined, states: readonly State[], target: Variable, value: Expr): State[] {
    if (!this.plan.writes || !position) return [...states];
    const scope = [...this.blocks.scope(position), ...this.ghosts.all];
    if (value.kind === "variable" && !scope.some(({ name }) => name === value.name)) return [...states];
    this.additions.push({ position, statements: [assignment({ target, value })] });
    return states.map((each) => assigned(each, target.name, this.gatherer.value(each, value, each.store)));
  }

  private block(owner: Statement | undefined, part: BlockPart, start: readonly State[], finish?: Finish): State[] {
    const whole = this.blocks.block({ owner, part });
    const block = !owner && whole.at(-1)?.kind === "label" ? whole.slice(0, -1) : whole;
    const last = block.at(-1);
    const end = last && this.isReturn(last) ? this.blocks.before(last) : this.blocks.end(owner, part);
    const isBranching = finish && (last?.kind === "if" || last?.kind === "block");
    let states = (isBranching ? block.slice(0, -1) : block).reduce((before, each) => this.statement(each, before), [...start]);
    if (isBranching) return this.finishAfter(last, states, end, finish);
    if (finish) states = this.flush(end, finish(states));
    const locals = block.flatMap((each) => (each.kind === "declare" ? [each.variable.name] : []));
    return locals.length === 0
      ? states
      : states.map((each) => ({ ...each, store: new Map([...each.store].filter(([name]) => !locals.includes(name))) }));
  }

  /** In a language with `return`, the assignment of the result, after which nothing can be written. */
  private isReturn(statement: Statement): boolean {
    return (
      statement.kind === "assign" &&
      this.method.results.some((each) => each.name === statement.target.name && !this.variables.includes(each))
    );
  }

  /** Once after the last statement, if that is plain; else at the end of each of its branches. */
  private finishAfter(last: Statement, states: readonly State[], end: BlockPosition | undefined, finish: Finish): State[] {
    const inner = (own?: Finish): State[] =>
      last.kind === "if" ? this.branch(last, states, own) : this.block(last, "body", states, own);
    const [additions, jumps] = [[...this.additions], [...this.jumps]];
    const isAtEnd = end?.owner === this.blocks.of(last)?.owner;
    const plain =
      this.plan.writes &&
      isAtEnd &&
      !allStatements([last]).some((each) => this.isReturn(each)) &&
      attempt(() => {
        const joined = inner();
        const kept = this.additions.slice(additions.length).flatMap(({ statements }) => statements.flatMap(targetsOf));
        const finished = finish(joined);
        const written = allStatements(this.script(end, finished));
        const isKept = (each: Expr): boolean => each.kind === "variable" && kept.some(({ name }) => name === each.name);
        const isPlain =
          !written.some(({ kind }) => kind === "if") && !allExpressions(written.flatMap(statementExpressions)).some(isKept);
        return isPlain && this.flush(end, finished);
      });
    if (plain) return plain;
    [this.additions, this.jumps] = [additions, jumps];
    return inner(finish);
  }

  private statement(statement: Statement, states: readonly State[]): State[] {
    const { gatherer } = this;
    const prepared = (action: (state: State) => State[]): State[] =>
      this.flush(this.blocks.before(statement), states.flatMap(action));
    const kept = (after: readonly State[]): State[] =>
      targetsOf(statement)
        .filter(({ name, type }) => type.kind === "ref" && this.variables.some((each) => each.name === name))
        .reduce(
          (each, target) =>
            this.keep(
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
        return prepared((each) => gatherer.read(each, value).flatMap((one) => gatherer.read(one, target))).map((each) => {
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
        return this.flush(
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
        const last = this.method.body?.at(-1);
        if (last?.kind !== "label" || last.name !== statement.label)
          this.jumps.push(...states.map((state) => ({ label: statement.label, state })));
        else prepared((each) => this.returning([{ ...each, heap: [...each.heap, ...each.frames.flat()] }]));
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
    return this.flush(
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
    if (position) this.flush(position, ready);
    else if (this.plan.writes) this.wrap(condition, this.script(undefined, ready));
    const when = (value: boolean): State[] =>
      read.flatMap(({ before, state }) =>
        this.gatherer
          .assume(state, condition, state.store, value)
          .map((each) => (position ? { ...each, steps: [] } : { ...before, facts: each.facts })),
      );
    return [when(true), when(false)];
  }

  private wrap(condition: Expr, steps: Block): void {
    const wrapped = steps.reduceRight((body: Expr, step): Expr => {
      if (step.kind !== "unfold") throw new Stuck();
      return { kind: "unfolding", type: BOOL, span: condition.span, access: step.access, body };
    }, condition);
    if (steps.length > 0) this.wrapped.set(condition, wrapped);
  }

  private branch(statement: If, states: readonly State[], finish?: Finish): State[] {
    const before = this.blocks.before(statement);
    const flag = this.ghosts.at(statement, "taken", BOOL);
    const isOwn = before?.owner === this.blocks.of(statement)?.owner;
    const [holds, fails] = this.test(
      statement.condition,
      this.keep(before, states, flag, truth(false)),
      isOwn ? before : undefined,
    );
    const entered = this.keep(this.blocks.start(statement, "then"), holds, flag, truth(true));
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
    for (const candidate of new CursorCandidates(this.gatherer, this.ghosts, loop, this.scopeOf(loop), rest).invariants()) {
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
      ...this.scopeOf(loop).filter(({ name, type }) => names.has(name) && type.kind === "ref"),
      ...invariant.carried.map(({ target }) => target),
    ];
    const forgotten = new Set([...names, ...changing.map(({ name }) => name)]);
    const arbitrary = this.flush(this.blocks.before(loop), entry.states).map((each) => ({
      ...each,
      store: new Map([...each.store].map(([name, value]) => [name, forgotten.has(name) ? gatherer.fresh() : value])),
      heap: [],
      frames: [...each.frames, each.heap],
    }));
    const [holds, fails] = this.test(
      loop.condition,
      this.produce(arbitrary, [...loop.invariants, ...clausesOf({ ...invariant, carried: [] })]),
    );
    const keepAll = (position: BlockPosition | undefined, start: readonly State[], prefix: string): State[] =>
      changing.reduce(
        (each, variable) =>
          this.keep(
            position,
            each,
            this.ghosts.at(loop, prefix + capitalised(this.ghosts.hintOf(variable)), variable.type, variable.name),
            use(variable),
          ),
        [...start],
      );
    const earlier = this.jumps;
    this.jumps = [];
    this.block(loop, "body", keepAll(this.blocks.start(loop, "body"), holds, "previous"), (ends) => {
      const again = establish(gatherer, loop, holding, ends, false);
      holding = again.holding;
      return again.states;
    });
    const leave = (each: State): State => ({
      ...each,
      heap: [...each.heap, ...(each.frames.at(-1) ?? [])],
      frames: each.frames.slice(0, -1),
    });
    this.jumps = [...earlier, ...this.jumps.map(({ label, state }) => ({ label, state: leave(state) }))];
    this.invariants.set(loop, invariant);
    return { exits: keepAll(this.blocks.after(loop), fails.map(leave), "last"), holding };
  }
}
