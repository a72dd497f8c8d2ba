// The value of an expression in a sketch.
import type { Binary, CollectionOperation, DomainApplication, Expr, FieldAccess, Variable } from "../../../core/expressions";
import { remember } from "../../../core/maps";
import { readSum, type Sum } from "../../../core/sums";
import { asList, asNumber, attempt, nameOf, Stuck, type Value, type World } from "./world";

const DEEPEST = 60;
const MOST_INSTANCES = 50_000;
const LONGEST = 10_000;

export function evaluate(expr: Expr, world: World, depth = 0): Value {
  switch (expr.kind) {
    case "integer":
      return (expr.value > 1n && world.setting.literals.get(expr.value)) || Number(expr.value);
    case "boolean":
      return expr.value;
    case "null":
      return "null";
    case "variable": {
      const value = world.store.get(expr.name);
      if (value === undefined) throw Stuck.UNKNOWN;
      world.onRead?.(expr.name);
      return value;
    }
    case "unary": {
      const operand = evaluate(expr.operand, world, depth);
      return expr.operator === "not" ? !operand : 0 - asNumber(operand);
    }
    case "binary":
      return binary(expr, world, depth);
    case "collection":
      return collection(expr, world, depth);
    case "conditional":
      return evaluate(evaluate(expr.condition, world, depth) ? expr.then : expr.otherwise, world, depth);
    case "let":
      return evaluate(expr.body, bound(world, [expr.variable], [evaluate(expr.value, world, depth)]), depth);
    case "quantifier": {
      const wanted = expr.quantifier === "exists";
      return someInstance(expr.variables, world, () => evaluate(expr.body, world, depth) === wanted) === wanted;
    }
    case "field": {
      const value = world.heap.get(locationOf(expr, world));
      if (value === undefined) throw Stuck.UNDEFINED;
      return value;
    }
    case "old":
      return evaluate(expr.body, { ...world, heap: world.setting.labels.get(expr.label) ?? world.heap }, depth);
    case "application":
    case "domainApplication":
      return apply(expr, world, depth);
    case "unfolding":
    case "applying":
    case "asserting":
      return evaluate(expr.body, world, depth);
    case "acc":
    case "wand":
      return true;
    default:
      throw Stuck.UNKNOWN;
  }
}

/** Undefined if it has no value. */
export function numberAt(expr: Expr, world: World): number | undefined {
  const value = attempt(() => evaluate(expr, world));
  return typeof value === "number" ? value : typeof value === "boolean" ? Number(value) : undefined;
}

export function locationOf({ receiver, field }: FieldAccess, world: World): string {
  return `${nameOf(evaluate(receiver, world))}.${field}`;
}

export function bound(world: World, variables: readonly Variable[], values: readonly Value[]): World {
  const store = new Map(world.store);
  for (const [place, { name }] of variables.entries()) store.set(name, values[place]);
  return { ...world, store };
}

/** Gives the variables, in the world's own store, each value up to the horizon, until the test passes. */
export function someInstance(variables: readonly Variable[], world: World, test: () => boolean, from = 0): boolean {
  if (from === variables.length) return test();
  if ((world.setting.horizon + 3) ** variables.length > MOST_INSTANCES || variables[from].type.kind !== "int")
    throw Stuck.UNKNOWN;
  const { store, setting } = world;
  const { name } = variables[from];
  const before = store.get(name);
  try {
    for (let value = -1; value <= setting.horizon + 1; value++) {
      store.set(name, value);
      if (someInstance(variables, world, test, from + 1)) return true;
    }
    return false;
  } finally {
    if (before === undefined) store.delete(name);
    else store.set(name, before);
  }
}

function binary({ operator, left, right }: Binary, world: World, depth: number): Value {
  const first = evaluate(left, world, depth);
  if (operator === "and") return first && evaluate(right, world, depth);
  if (operator === "or") return first || evaluate(right, world, depth);
  if (operator === "implies") return !first || evaluate(right, world, depth);
  const second = evaluate(right, world, depth);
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

function exact(value: number): number {
  if (!Number.isSafeInteger(value)) throw Stuck.UNKNOWN;
  return value;
}

function collection({ operator, args, type }: CollectionOperation, world: World, depth: number): Value {
  if (operator === "index") {
    const list = asList(evaluate(args[0], world, depth));
    return list[place(list, evaluate(args[1], world, depth))];
  }
  const values = args.map((each) => evaluate(each, world, depth));
  const [first, second, third] = values;
  switch (operator) {
    case "size":
      return asList(first).length;
    case "update":
      return asList(first).with(place(asList(first), second), third);
    case "contains":
      return asList(second).some((each) => nameOf(each) === nameOf(first));
    case "append":
      return grown([...asList(first), ...asList(second)], world);
    case "take":
      return asList(first).slice(0, Math.max(0, asNumber(second)));
    case "drop":
      return asList(first).slice(Math.max(0, asNumber(second)));
    default:
      if (operator !== "literal" || type.kind !== "seq") throw Stuck.UNKNOWN;
      return grown(values, world);
  }
}

export function grown(list: readonly Value[], { setting }: World): readonly Value[] {
  if (list.length > LONGEST) throw Stuck.ABANDONED;
  setting.horizon = Math.max(setting.horizon, list.length);
  return list;
}

function place(list: readonly Value[], index: Value): number {
  const at = asNumber(index);
  if (at < 0 || at >= list.length) throw Stuck.UNDEFINED;
  return at;
}

const sums = new WeakMap<DomainApplication, Sum | null>();

function apply(expr: Extract<Expr, { kind: "application" | "domainApplication" }>, world: World, depth: number): Value {
  const sum = expr.kind === "domainApplication" && remember(sums, expr, () => readSum(expr) ?? null);
  if (sum) return total(sum, world);
  const { definitions, tables, pickSize } = world.setting;
  const values = expr.args.map((each) => evaluate(each, world, depth));
  const definition = definitions.get(expr.name);
  if (depth > DEEPEST) throw Stuck.UNKNOWN;
  if (definition)
    return evaluate(
      definition.body,
      bound({ ...world, store: new Map(), onRead: undefined }, definition.parameters, values),
      depth + 1,
    );
  const name = `${expr.name}${nameOf(values)}`;
  if (expr.type.kind === "ref" || expr.type.kind === "domain") return name;
  if (expr.type.kind !== "int" || values.some((each) => typeof each !== "string")) throw Stuck.UNKNOWN;
  return remember(tables, name, pickSize);
}

function total({ variable, from, to, term }: Sum, world: World): number {
  const [start, end] = [from, to].map((each) => asNumber(evaluate(each, world)));
  if (end - start > LONGEST) throw Stuck.UNKNOWN;
  const inner = bound(world, [], []);
  let sum = 0;
  for (let index = start; index < end; index++) {
    inner.store.set(variable.name, index);
    sum += asNumber(evaluate(term, inner));
  }
  return sum;
}
