// The value of an expression in a sample run.
import { wrapped } from "../../../concrete/integers";
import type {
  Binary,
  CollectionOperation,
  DomainApplication,
  Expr,
  FieldAccess,
  Unary,
  Variable,
} from "../../../core/expressions";
import { remember } from "../../../core/maps";
import { readSum, type Sum } from "../../../trees/sums";
import { onMemory } from "./memory";
import { asList, asNumber, attempt, nameOf, Stuck, type SampleValue, type SampleState } from "./state";

const DEEPEST = 60;
/** A function that calls itself twice takes exponential time long before it gets that deep. */
const MOST_CALLS = 500;
const MOST_INSTANCES = 50_000;
const LONGEST = 10_000;

export function evaluate(expr: Expr, state: SampleState, depth = 0): SampleValue {
  switch (expr.kind) {
    case "integer":
      return (expr.value > 1n && state.setting.literals.get(expr.value)) || Number(expr.value);
    case "boolean":
      return expr.value;
    case "null":
      return "null";
    case "variable": {
      const value = state.store.get(expr.name);
      if (value === undefined) throw Stuck.UNKNOWN;
      state.onRead?.(expr.name);
      return value;
    }
    case "unary": {
      const operand = evaluate(expr.operand, state, depth);
      return expr.operator === "not"
        ? !operand
        : onMachine(expr, expr.operator === "cast" ? operand : 0 - asNumber(operand), state);
    }
    case "binary":
      return onMachine(expr, binary(expr, state, depth), state);
    case "collection":
      return collection(expr, state, depth);
    case "conditional":
      return evaluate(evaluate(expr.condition, state, depth) ? expr.then : expr.otherwise, state, depth);
    case "let":
      return evaluate(expr.body, bound(state, [expr.variable], [evaluate(expr.value, state, depth)]), depth);
    case "quantifier": {
      const wanted = expr.quantifier === "exists";
      return someInstance(expr.variables, state, () => evaluate(expr.body, state, depth) === wanted) === wanted;
    }
    case "field": {
      const value = state.heap.get(locationOf(expr, state));
      if (value === undefined) throw Stuck.UNDEFINED;
      return value;
    }
    case "old":
      return evaluate(expr.body, { ...state, heap: state.setting.labels.get(expr.label) ?? state.heap }, depth);
    case "application":
    case "domainApplication":
      return apply(expr, state, depth);
    case "unfolding":
    case "applying":
    case "asserting":
      return evaluate(expr.body, state, depth);
    case "acc":
    case "wand":
      return true;
    default:
      throw Stuck.UNKNOWN;
  }
}

/** Undefined if it has no value. */
export function numberAt(expr: Expr, state: SampleState): number | undefined {
  const value = attempt(() => evaluate(expr, state));
  return typeof value === "number" ? value : typeof value === "boolean" ? Number(value) : undefined;
}

export function locationOf({ receiver, field }: FieldAccess, state: SampleState): string {
  return `${nameOf(evaluate(receiver, state))}.${field}`;
}

export function bound(state: SampleState, variables: readonly Variable[], values: readonly SampleValue[]): SampleState {
  const store = new Map(state.store);
  for (const [place, { name }] of variables.entries()) store.set(name, values[place]);
  return { ...state, store };
}

/** Gives the variables, in the world's own store, each value up to the horizon, until the test passes. */
export function someInstance(variables: readonly Variable[], state: SampleState, test: () => boolean, from = 0): boolean {
  if (from === variables.length) return test();
  if ((state.setting.horizon + 3) ** variables.length > MOST_INSTANCES || variables[from].type.kind !== "int")
    throw Stuck.UNKNOWN;
  const { store, setting } = state;
  const { name } = variables[from];
  const before = store.get(name);
  try {
    for (let value = -1; value <= setting.horizon + 1; value++) {
      store.set(name, value);
      if (someInstance(variables, state, test, from + 1)) return true;
    }
    return false;
  } finally {
    if (before === undefined) store.delete(name);
    else store.set(name, before);
  }
}

function binary({ operator, left, right }: Binary, state: SampleState, depth: number): SampleValue {
  const first = evaluate(left, state, depth);
  if (operator === "and") return first && evaluate(right, state, depth);
  if (operator === "or") return first || evaluate(right, state, depth);
  if (operator === "implies") return !first || evaluate(right, state, depth);
  const second = evaluate(right, state, depth);
  if (operator === "eq" || operator === "ne")
    return (typeof first === "object" ? nameOf(first) === nameOf(second) : first === second) === (operator === "eq");
  const [a, b] = [asNumber(first), asNumber(second)];
  switch (operator) {
    case "lt":
      return a < b;
    case "le":
      return a <= b;
    case "gt":
      return a > b;
    case "ge":
      return a >= b;
    case "add":
      return exact(a + b);
    case "sub":
      return exact(a - b);
    case "mul":
      return exact(a * b + 0);
    case "bitAnd":
      return exact(Number(BigInt(a) & BigInt(b)));
    case "bitOr":
      return exact(Number(BigInt(a) | BigInt(b)));
    case "bitXor":
      return exact(Number(BigInt(a) ^ BigInt(b)));
    case "shiftLeft":
    case "shiftRight":
      return exact(b < 0 ? NaN : Math.floor(a * 2 ** (operator === "shiftLeft" ? b : -b)));
    case "fraction":
      throw Stuck.UNKNOWN;
    default: {
      if (b === 0) throw Stuck.UNDEFINED;
      const truncated = (a % b) + 0;
      const rest = (operator === "div" || operator === "mod") && truncated < 0 ? truncated + Math.abs(b) : truncated;
      return operator === "mod" || operator === "remainder" ? rest : (a - rest) / b + 0;
    }
  }
}

function onMachine({ machine }: Unary | Binary, value: SampleValue, { setting }: SampleState): SampleValue {
  if (!machine || typeof value !== "number" || (machine.least <= value && value <= machine.most)) return value;
  if (machine.overflow === "fails") throw setting.assume.includes("no-overflow") ? Stuck.ABANDONED : Stuck.UNDEFINED;
  return exact(Number(wrapped(BigInt(value), machine)));
}

function exact(value: number): number {
  if (!Number.isSafeInteger(value)) throw Stuck.UNKNOWN;
  return value;
}

function collection({ operator, args, type }: CollectionOperation, state: SampleState, depth: number): SampleValue {
  if (operator === "index") {
    const list = asList(evaluate(args[0], state, depth));
    return list[place(list, evaluate(args[1], state, depth))];
  }
  const values = args.map((each) => evaluate(each, state, depth));
  const [first, second, third] = values;
  switch (operator) {
    case "size":
      return asList(first).length;
    case "update":
      return asList(first).with(place(asList(first), second), third);
    case "contains":
      return asList(second).some((each) => nameOf(each) === nameOf(first));
    case "append":
      return grown([...asList(first), ...asList(second)], state);
    case "range": {
      const length = Math.max(0, asNumber(second) - asNumber(first));
      if (length > LONGEST) throw Stuck.ABANDONED;
      return grown(
        Array.from({ length }, (_, offset) => asNumber(first) + offset),
        state,
      );
    }
    case "take":
      return asList(first).slice(0, Math.max(0, asNumber(second)));
    case "drop":
      return asList(first).slice(Math.max(0, asNumber(second)));
    default:
      if (operator !== "literal" || type.kind !== "seq") throw Stuck.UNKNOWN;
      return grown(values, state);
  }
}

export function grown(list: readonly SampleValue[], { setting }: SampleState): readonly SampleValue[] {
  if (list.length > LONGEST) throw Stuck.ABANDONED;
  setting.horizon = Math.max(setting.horizon, list.length);
  return list;
}

function place(list: readonly SampleValue[], index: SampleValue): number {
  const at = asNumber(index);
  if (at < 0 || at >= list.length) throw Stuck.UNDEFINED;
  return at;
}

const sums = new WeakMap<DomainApplication, Sum | null>();

function apply(
  expr: Extract<Expr, { kind: "application" | "domainApplication" }>,
  state: SampleState,
  depth: number,
): SampleValue {
  const sum = expr.kind === "domainApplication" && remember(sums, expr, () => readSum(expr) ?? null);
  if (sum) return total(sum, state);
  const { definitions, tables, pickSize } = state.setting;
  const values = expr.args.map((each) => evaluate(each, state, depth));
  const read = expr.kind === "domainApplication" && expr.memory ? onMemory(expr, expr.memory, values, state) : undefined;
  if (read !== undefined) return read;
  const definition = definitions.get(expr.name);
  state.setting.calls = depth === 0 ? 0 : state.setting.calls + 1;
  if (depth > DEEPEST || state.setting.calls > MOST_CALLS) throw Stuck.UNKNOWN;
  if (definition)
    return evaluate(
      definition.body,
      bound({ ...state, store: new Map(), onRead: undefined }, definition.parameters, values),
      depth + 1,
    );
  const name = `${expr.name}${nameOf(values)}`;
  if (expr.type.kind === "ref" || expr.type.kind === "domain") return name;
  if (expr.type.kind !== "int" || values.some((each) => typeof each !== "string")) throw Stuck.UNKNOWN;
  return remember(tables, name, pickSize);
}

function total({ variable, from, to, term }: Sum, state: SampleState): number {
  const [start, end] = [from, to].map((each) => asNumber(evaluate(each, state)));
  if (end - start > LONGEST) throw Stuck.UNKNOWN;
  const inner = bound(state, [], []);
  let sum = 0;
  for (let index = start; index < end; index++) {
    inner.store.set(variable.name, index);
    sum += asNumber(evaluate(term, inner));
  }
  return sum;
}
