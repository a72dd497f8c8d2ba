// The arbitrary values of a sample run. They are bent to fit the assumptions, which random values would seldom meet.
import type { Binary, Expr, Variable } from "../../../core/expressions";
import { POINTER } from "../../../core/memory";
import { isPure } from "../../../core/traversal";
import type { Bounds, Type } from "../../../core/types";
import { bound, evaluate, grown, locationOf, someInstance } from "./evaluate";
import { asList, asNumber, attempt, type Prng, nameOf, Stuck, type SampleValue, type SampleState } from "./state";

/** The value that one declaration gave. */
export interface Choice {
  readonly variable: Variable;
  value: SampleValue;
}

/** How one run picks its numbers. */
export interface Distribution {
  readonly prng: Prng;
  readonly size: () => number;
  readonly datum: () => number;
}

const MOST_PASSES = 30;
const LONGEST_RANGE = 32;
const MOST_ELEMENTS = 8000;
const DEEPEST_PREDICATE = 3;

export class Unknowns {
  /** The choices that were read, in the order of their first reading. */
  readonly tape = new Set<Choice>();
  /** Something was changed that the run had computed, so it is no run of the program. */
  bent = false;
  /** Variables that hold a choice which only assumptions have looked at. */
  private readonly open = new Map<string, Choice>();
  /** What the arrays that the current loop changes were when this iteration began. */
  private readonly replaced = new Map<string, readonly SampleValue[]>();
  private assuming = false;
  private changes = 0;
  private names = 0;
  private elements = 0;

  constructor(private readonly distribution: Distribution) {}

  readonly onRead = (name: string): void => {
    const choice = this.open.size > 0 ? this.open.get(name) : undefined;
    if (!choice) return;
    this.tape.add(choice);
    if (!this.assuming) for (const [holder, each] of this.open) if (each === choice) this.open.delete(holder);
  };

  /** `isSize` if the value is more likely a size or an index than data. */
  declare(
    variable: Variable,
    state: SampleState,
    isSize: boolean,
    picked = this.pick(variable.type, state, isSize),
  ): Choice | undefined {
    const value = picked === undefined ? undefined : fitted(picked, variable.bounds);
    this.assign(variable.name, value, state);
    this.replaced.delete(variable.name);
    if (value === undefined) return undefined;
    const choice = { variable, value };
    this.open.set(variable.name, choice);
    return choice;
  }

  assign(name: string, value: SampleValue | undefined, { store }: SampleState): void {
    this.open.delete(name);
    const before = store.get(name);
    if (typeof before === "object" && !this.replaced.has(name)) this.replaced.set(name, before);
    if (value === undefined) store.delete(name);
    else store.set(name, value);
  }

  startIteration(isFirst: boolean, { store }: SampleState): void {
    for (const name of this.replaced.keys()) {
      const now = store.get(name);
      if (isFirst || typeof now !== "object") this.replaced.delete(name);
      else this.replaced.set(name, now);
    }
  }

  /** Copies a number that is still open, and leaves it so. False if it is not open. */
  share(name: string, source: string, state: SampleState): boolean {
    const choice = this.open.get(source);
    if (typeof choice?.value !== "number") return false;
    this.assign(name, choice.value, state);
    this.tape.add(choice);
    this.open.set(name, choice);
    return true;
  }

  pick(type: Type, state: SampleState, isSize = false): SampleValue | undefined {
    const { prng, size, datum } = this.distribution;
    if (type.kind === "int") return isSize ? size() : datum();
    if (type.kind === "bool") return prng.oneIn(2);
    if (type.kind === "domain" && type.name === POINTER) return [`object${this.names++}`, 0];
    if (type.kind === "ref" || type.kind === "domain") return `object${this.names++}`;
    return type.kind === "seq" ? this.resized([], Math.max(0, size()), type, state) : undefined;
  }

  /** Makes all the assertions true together, or abandons the run. */
  assume(assertions: readonly Expr[], state: SampleState): void {
    this.assuming = true;
    try {
      for (let pass = 0; pass < MOST_PASSES; pass++) {
        const before = this.changes;
        for (const each of assertions) this.satisfy(each, state, 0);
        if (this.changes === before) return;
      }
      throw Stuck.ABANDONED;
    } finally {
      this.assuming = false;
    }
  }

  private satisfy(expr: Expr, state: SampleState, depth: number): void {
    const outcome = attempt(() => this.descend(expr, state, depth));
    if (outcome === Stuck.ABANDONED) throw outcome;
    // A later clause may yet make it well defined.
    if (outcome === Stuck.UNDEFINED) this.changes++;
  }

  private descend(expr: Expr, state: SampleState, depth: number): void {
    const into = (part: Expr, where = state): void => this.satisfy(part, where, depth);
    if (expr.kind === "binary" && expr.operator === "and") [expr.left, expr.right].forEach((each) => into(each));
    else if (expr.kind === "binary" && expr.operator === "implies") {
      if (evaluate(expr.left, state)) into(expr.right);
    } else if (expr.kind === "conditional") into(evaluate(expr.condition, state) ? expr.then : expr.otherwise);
    else if (expr.kind === "inhaleExhale") into(expr.inhaled);
    else if (expr.kind === "asserting") into(expr.body);
    else if (expr.kind === "quantifier" && expr.quantifier === "forall") {
      const sizes = [...state.setting.tables.values(), ...state.store.values()].filter((each) => typeof each === "number");
      if (!isPure(expr))
        state.setting.horizon = Math.max(state.setting.horizon, ...sizes.filter((each) => each <= LONGEST_RANGE));
      const known = state.setting.tables.size;
      someInstance(expr.variables, state, () => (into(expr.body), false));
      // A length that was picked only now may lie beyond the horizon.
      if (state.setting.tables.size > known) this.changes++;
    } else if (expr.kind === "acc") this.hold(expr.location, state, depth);
    else if (!evaluate(expr, state)) this.mend(expr, state);
  }

  private hold(location: Extract<Expr, { kind: "acc" }>["location"], state: SampleState, depth: number): void {
    if (location.kind === "field") {
      const place = locationOf(location, state);
      const value = state.heap.get(place) ?? this.pick(location.type, state, location.receiver.kind === "variable");
      if (value !== undefined) state.heap.set(place, value);
      return;
    }
    const definition = state.setting.definitions.get(location.predicate);
    if (!definition || depth >= DEEPEST_PREDICATE) return;
    const values = location.args.map((each) => evaluate(each, state));
    this.satisfy(definition.body, bound({ ...state, onRead: undefined }, definition.parameters, values), depth + 1);
  }

  private mend(fact: Expr, state: SampleState): void {
    this.changes++;
    if (fact.kind === "binary" && fact.operator === "or")
      return this.satisfy(this.distribution.prng.oneIn(2) ? fact.left : fact.right, state, 0);
    if (fact.kind !== "binary" || !this.adjust(fact, state)) throw Stuck.ABANDONED;
  }

  /** Gives one side of a comparison a value that meets it. A length gives way first. */
  private adjust({ operator, left, right }: Binary, state: SampleState): boolean {
    const { prng } = this.distribution;
    const sides = [
      { side: left, other: right, sign: 1 },
      { side: right, other: left, sign: -1 },
    ];
    const isLength = (expr: Expr): boolean =>
      expr.kind === "domainApplication" || (expr.kind === "collection" && expr.operator === "size");
    const order = isLength(right) || (!isLength(left) && operator !== "eq" && prng.oneIn(2)) ? sides.toReversed() : sides;
    return order.some(({ side, other, sign }) => {
      const value = evaluate(other, state);
      if (operator === "eq") return this.set(side, value, state);
      if (typeof value !== "number") return false;
      const gap = (operator === "le" || operator === "ge" ? 0 : 1) + prng.between(0, isLength(side) ? 1 : 3);
      return this.set(side, value + (operator === "lt" || operator === "le" ? -gap : gap) * sign, state);
    });
  }

  private set(target: Expr, value: SampleValue, state: SampleState, isPart = false): boolean {
    if (target.kind === "variable") {
      const choice = this.open.get(target.name);
      if (choice) {
        value = fitted(value, choice.variable.bounds);
        choice.value = value;
        for (const [name, each] of this.open) if (each === choice && state.store.has(name)) state.store.set(name, value);
      } else if (isPart) {
        this.bent = true;
        state.store.set(target.name, value);
      }
      return choice !== undefined || isPart;
    }
    if (target.kind === "asserting") return this.set(target.body, value, state);
    if (target.kind === "field") state.heap.set(locationOf(target, state), value);
    else if (target.kind === "domainApplication") {
      const name = `${target.name}${nameOf(target.args.map((each) => evaluate(each, state)))}`;
      if (!state.setting.tables.has(name) || asNumber(value) < 0) return false;
      state.setting.tables.set(name, asNumber(value));
    } else if (target.kind === "collection" && (target.operator === "size" || target.operator === "index")) {
      const [whole, index] = target.args;
      const list = asList(evaluate(whole, state));
      if (target.operator === "index") {
        const place = asNumber(evaluate(index, state));
        // What earlier iterations have left in the array is what the samples are to show.
        const isSettled =
          whole.kind === "variable" && !this.open.has(whole.name) && this.replaced.get(whole.name)?.at(place) === list[place];
        return !isSettled && this.set(whole, list.with(place, value), state, true);
      }
      return asNumber(value) >= 0 && this.set(whole, this.resized(list, asNumber(value), whole.type, state), state, true);
    } else return false;
    return true;
  }

  private resized(list: readonly SampleValue[], length: number, type: Type, state: SampleState): readonly SampleValue[] {
    if (type.kind !== "seq") throw Stuck.UNKNOWN;
    this.elements += length;
    if (this.elements > MOST_ELEMENTS) throw Stuck.ABANDONED;
    return grown(
      Array.from({ length }, (_, place) => list.at(place) ?? this.pick(type.element, state) ?? "unknown"),
      state,
    );
  }
}

/** A value like it that is within the bounds. */
function fitted(value: SampleValue, bounds: Bounds | undefined): SampleValue {
  if (!bounds) return value;
  if (typeof value === "object") return value.map((each) => fitted(each, bounds));
  return typeof value === "number" ? Math.min(value < bounds.least ? -value : value, Number(bounds.most)) : value;
}
