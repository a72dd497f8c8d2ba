// Runs a method once, as a sample.
import { not } from "../../../trees/build";
import type { Expr, Variable, VariableUse } from "../../../core/expressions";
import { remember } from "../../../core/maps";
import type { Block, Call, If, Method, Program, Statement, While } from "../../../core/program";
import { allExpressions, allStatements } from "../../../core/traversal";
import { roleOf } from "../../transform/statements";
import { bare, factsOf, put } from "../formulas";
import { bound, evaluate, locationOf } from "./evaluate";
import { type Choice, type Distribution, Unknowns } from "./unknowns";
import { attempt, type SharedState, Stuck, type SampleValue, type SampleState } from "./state";

/** What happens in a run, in order. */
export type Event =
  | { readonly kind: "statement"; readonly statement: Statement }
  | { readonly kind: "result"; readonly target: VariableUse; readonly value: SampleValue | undefined }
  | { readonly kind: "choice"; readonly choice: Choice }
  | { readonly kind: "test"; readonly statement: If | While; readonly holds: boolean }
  | { readonly kind: "head"; readonly statement: While; readonly first: boolean }
  | { readonly kind: "exit"; readonly statement: While };

export interface Plan {
  readonly distribution: Distribution;
  readonly setting: SharedState;
  readonly fuel: number;
  /** A test or a statement is announced before it is evaluated. */
  readonly listen?: (event: Event, state: SampleState) => void;
  /** The value for a parameter or a declaration, if it is not left to chance. */
  readonly given?: (origin: Variable | Statement) => SampleValue | undefined;
  /** The run goes on past an assertion that is false. */
  readonly lenient?: boolean;
}

const ZEROS = 8;

export class SampleRun {
  readonly unknowns: Unknowns;
  /** An assertion was false, or something was not well defined. */
  failed = false;
  steps = 0;
  private readonly state: SampleState;
  private depth = 0;

  constructor(
    private readonly program: Program,
    { parameters, results, requires, ensures, body = [] }: Method,
    private readonly plan: Plan,
  ) {
    const unknowns = (this.unknowns = new Unknowns(plan.distribution));
    const state = (this.state = {
      store: new Map(),
      heap: new Map<string, SampleValue>(),
      setting: plan.setting,
      onRead: unknowns.onRead,
    });
    const outcome = attempt(() => {
      for (const each of [...parameters, ...results]) this.declare(each, each);
      unknowns.assume(requires, state);
      plan.setting.labels.set(undefined, new Map(state.heap));
      if (this.block(body) === undefined) this.check(ensures);
    });
    if (outcome === Stuck.UNDEFINED) this.failed = true;
  }

  private declare(variable: Variable, origin: Variable | Statement): void {
    const { plan, state } = this;
    const choice = this.unknowns.declare(variable, state, this.depth === 0, plan.given?.(origin) ?? this.zero(variable));
    if (choice) plan.listen?.({ kind: "choice", choice }, state);
  }

  /** What a loop chooses is often a truth, such as whether to go on. */
  private zero({ type }: Variable): number | undefined {
    return this.depth > 0 && type.kind === "int" && this.plan.distribution.prng.oneIn(ZEROS) ? 0 : undefined;
  }

  private check(assertions: readonly Expr[], state = this.state): void {
    for (const each of assertions) {
      const value = attempt(() => evaluate(each, state));
      if (value !== false && value !== Stuck.UNDEFINED) continue;
      this.failed = true;
      if (!this.plan.lenient) throw Stuck.ABANDONED;
    }
  }

  /** Returns the label of a jump that leaves the block. With a label, it starts there. */
  private block(statements: Block, label?: string): string | undefined {
    let target = label;
    for (let next = 0; ; next++) {
      if (target !== undefined) next = statements.findIndex((each) => labelsIn(each).has(target ?? ""));
      if (next < 0 || next >= statements.length) return target;
      if (++this.steps > this.plan.fuel) throw Stuck.ABANDONED;
      const wanted = target === undefined && conditionOfGoingOn(statements[next], statements.at(next + 1));
      if (wanted) this.unknowns.assume(wanted, this.state);
      target = this.statement(statements[next], target);
    }
  }

  private statement(statement: Statement, label: string | undefined): string | undefined {
    switch (statement.kind) {
      case "block":
        return this.block(statement.body, label);
      case "if": {
        const first = label === undefined ? this.test(statement) : statement.then.some((each) => labelsIn(each).has(label));
        return this.block(first ? statement.then : statement.otherwise, label);
      }
      case "while":
        return this.loop(statement, label);
      case "goto":
        return statement.label;
      default:
        this.plan.listen?.({ kind: "statement", statement }, this.state);
        this.step(statement);
        for (const target of statement.kind === "assign"
          ? [statement.target]
          : statement.kind === "call"
            ? statement.targets
            : [])
          this.plan.listen?.({ kind: "result", target, value: this.state.store.get(target.name) }, this.state);
        return undefined;
    }
  }

  private test(statement: If | While): boolean {
    const value = attempt(() => evaluate(statement.condition, this.state));
    this.plan.listen?.({ kind: "test", statement, holds: value === true }, this.state);
    if (value instanceof Stuck) throw value;
    return value === true;
  }

  private loop(statement: While, label: string | undefined): string | undefined {
    this.depth++;
    let target = label === undefined ? undefined : this.block(statement.body, label);
    for (let first = true; target === undefined; first = false) {
      if (++this.steps > this.plan.fuel) throw Stuck.ABANDONED;
      this.unknowns.startIteration(first, this.state);
      this.plan.listen?.({ kind: "head", statement, first }, this.state);
      if (!this.plan.lenient) this.check(statement.invariants);
      if (!this.test(statement)) break;
      target = this.block(statement.body);
    }
    this.depth--;
    this.unknowns.startIteration(true, this.state);
    this.plan.listen?.({ kind: "exit", statement }, this.state);
    return target;
  }

  private step(statement: Statement): void {
    const { unknowns, state } = this;
    switch (statement.kind) {
      case "declare":
        return this.declare(statement.variable, statement);
      case "assign": {
        const { target, value } = statement;
        if (value.kind === "variable" && unknowns.share(target.name, value.name, state)) return;
        return unknowns.assign(target.name, this.valueOf(value), state);
      }
      case "write":
        state.heap.set(locationOf(statement.target, state), evaluate(statement.value, state));
        return;
      case "new": {
        const { target, fields, span } = statement;
        unknowns.assign(target.name, unknowns.pick(target.type, state), state);
        for (const { name, type } of this.program.fields.filter((each) => fields.includes(each.name)))
          state.heap.set(
            locationOf({ kind: "field", receiver: target, field: name, type, span }, state),
            unknowns.pick(type, state) ?? name,
          );
        return;
      }
      case "call":
        return this.call(statement);
      case "assume":
      case "inhale":
      case "assert":
      case "exhale": {
        const role = roleOf(statement, state.setting.assume);
        if (role === "assumed") unknowns.assume([statement.assertion], state);
        else if (role) this.check([statement.assertion]);
        return;
      }
      case "label":
        state.setting.labels.set(statement.name, new Map(state.heap));
        return;
      default:
    }
  }

  /** Ghost code may well compute what a sample run cannot. */
  private valueOf(expr: Expr): SampleValue | undefined {
    const value = attempt(() => evaluate(expr, this.state));
    if (value === Stuck.UNKNOWN) return undefined;
    if (value instanceof Stuck) throw value;
    return value;
  }

  /** The results, and the heap, are bent until the postcondition holds. */
  private call({ method, args, targets }: Call): void {
    const { unknowns, state } = this;
    const callee = this.program.methods.find(({ name }) => name === method);
    if (!callee) throw Stuck.ABANDONED;
    const values = args.map((each) => this.valueOf(each) ?? "unknown");
    const setting = { ...state.setting, labels: new Map([[undefined, new Map(state.heap)]]) };
    const inside = bound({ store: new Map(), heap: state.heap, setting }, callee.parameters, values);
    this.check(callee.requires, inside);
    const own = new Unknowns(this.plan.distribution);
    const choices = callee.results.map((each) => own.declare(each, inside, false));
    own.assume(callee.ensures, inside);
    for (const [place, choice] of choices.entries()) {
      unknowns.assign(targets[place].name, choice?.value, state);
      if (choice) unknowns.tape.add(choice);
    }
  }
}

const [labels, conditions] = [new WeakMap<Statement, ReadonlySet<string>>(), new WeakMap<Statement, Expr[] | false>()];

function labelsIn(statement: Statement): ReadonlySet<string> {
  return remember(
    labels,
    statement,
    () => new Set(allStatements([statement]).flatMap((each) => (each.kind === "label" ? [each.name] : []))),
  );
}

/** `if (!p) assume false` is an assumption too, also where `p` has just been put into a variable. */
function conditionOfGoingOn(statement: Statement, next: Statement | undefined): Expr[] | false {
  return remember(conditions, statement, () => {
    const test = statement.kind === "assign" ? next : statement;
    const first = test?.kind === "if" ? allStatements(test.then).find(({ kind }) => kind !== "block") : undefined;
    if (
      test?.kind !== "if" ||
      first?.kind !== "assume" ||
      first.under ||
      first.assertion.kind !== "boolean" ||
      first.assertion.value
    )
      return false;
    const condition = statement.kind === "assign" ? put(test.condition, statement.target.name, statement.value) : test.condition;
    const isExact = allExpressions([condition]).every((each) => !("machine" in each) || each.machine?.overflow !== "wraps");
    return isExact && factsOf(not(bare(condition)));
  });
}
