// The values of expressions.
import type { Application, Binary, Expr, FieldAccess, ForPerm, Resource, VariableUse } from "../core/expressions";
import { Rational } from "../core/rational";
import type { Span } from "../core/span";
import { conjuncts } from "../core/traversal";
import { isSymmetric } from "./assertions";
import { consume } from "./consume";
import { cellInstances } from "./frames";
import { chunksOf, fieldKey, type Heap, predicateKey, total, wildcardAmount } from "./heap";
import { onMachine } from "./integers";
import type { Cell } from "./machine";
import { memoryOperation } from "./memory";
import { binaryOperation, bounded, collectionOperation } from "./operators";
import { unfold } from "./predicates";
import { instances, premises } from "./quantifiers";
import { bind, giveUp, goWrong, RESULT, START, type State, storeOf } from "./state";
import { asBoolean, asInteger, asRational, bool, equal, int, NULL, perm, type Value } from "./values";
import { wandKey } from "./wand-keys";
import { apply } from "./wands";

export const holds = (state: State, expr: Expr): boolean => asBoolean(evaluate(state, expr));
export const evaluateAll = (state: State, exprs: readonly Expr[]): Value[] => exprs.map((each) => evaluate(state, each));

export function evaluate(state: State, expr: Expr): Value {
  const { machine } = state;
  machine.spend(expr.span);
  switch (expr.kind) {
    case "integer":
      return int(expr.value);
    case "boolean":
      return bool(expr.value);
    case "null":
      return NULL;
    case "amount":
      if (expr.amount === "wildcard") return perm(bounded(wildcardAmount(state.remaining ?? state.heap), expr.span));
      return perm(expr.amount === "write" ? Rational.ONE : Rational.ZERO);
    case "variable":
    case "field":
      return machine.read(cellOf(state, expr), expr.span);
    case "result":
      return machine.read(variableCell(state, RESULT), expr.span);
    case "unary": {
      const operand = evaluate(state, expr.operand);
      if (expr.operator === "not") return bool(!asBoolean(operand));
      if (operand.kind === "perm") return perm(operand.value.negated());
      return onMachine(state, expr, expr.operator === "cast" ? operand : int(-asInteger(operand)));
    }
    case "binary":
      return binary(state, expr);
    case "collection":
      return collectionOperation(state, expr, evaluateAll(state, expr.args));
    case "conditional":
      return evaluate(state, holds(state, expr.condition) ? expr.then : expr.otherwise);
    case "let":
      return evaluate(bind(state, expr.variable.name, evaluate(state, expr.value)), expr.body);
    case "quantifier": {
      const universal = expr.quantifier === "forall";
      const guards = universal ? premises(expr.body) : conjuncts(expr.body);
      const { states, areAll } = cellInstances(state, expr, guards) ?? {
        states: instances(state, expr.variables, guards),
        areAll: true,
      };
      // Every instance must be well-defined, also after one has decided the answer.
      const isDecided = states.map((each) => holds(each, expr.body)).includes(!universal);
      return isDecided || areAll ? bool(isDecided !== universal) : giveUp("unbounded quantifier", expr.span);
    }
    case "application":
      return machine.nested(expr.span, () => callFunction(state, expr));
    case "domainApplication":
      if (expr.memory) return memoryOperation(state, expr, expr.memory, evaluateAll(state, expr.args));
      return machine.choices.domainFunction?.(expr, evaluateAll(state, expr.args)) ?? giveUp("uninterpreted", expr.span);
    case "old": {
      const heap = state.labels.get(expr.label ?? START) ?? giveUp("unsupported", expr.span);
      return evaluate({ ...state, heap, remaining: undefined }, expr.body);
    }
    case "unfolding":
      return evaluate(supposing(state, unfold(state, expr.access)), expr.body);
    case "applying":
      return evaluate(supposing(state, apply(state, expr.wand)), expr.body);
    case "asserting":
      consume({ ...state, wording: undefined }, [expr.assertion], { amounts: state.anyAmount ? "any" : "exact" });
      return evaluate(state, expr.body);
    case "perm":
      return perm(total(chunksOf(countable(state, expr.span), resourceKey(state, expr.resource))));
    case "forperm":
      return bool(
        !heldInstances(state, expr)
          .map((each) => holds(each, expr.body))
          .includes(false),
      );
    case "predicate":
    case "wand":
    case "acc":
    case "inhaleExhale":
      return giveUp("unsupported", expr.span);
  }
}

function binary(state: State, expr: Binary): Value {
  if (expr.operator === "and") return bool(conjuncts(expr).every((each) => holds(state, each)));
  const left = evaluate(state, expr.left);
  if ((expr.operator === "or" && asBoolean(left)) || (expr.operator === "implies" && !asBoolean(left))) return bool(true);
  const right = evaluate(state, expr.right);
  if (left.kind === "memory" && !equal(left, right)) giveUp("uninterpreted", expr.span);
  const exact = binaryOperation(state, expr, left, right);
  return onMachine(state, expr, exact, expr.operator === "remainder" ? int(asInteger(left) / asInteger(right)) : exact);
}

export function variableCell({ store }: State, name: string): Cell {
  const cell = store.get(name);
  if (!cell) throw new Error(`${name} is not in scope`);
  return cell;
}

export function cellOf(state: State, expr: VariableUse | FieldAccess): Cell {
  if (expr.kind === "variable") return variableCell(state, expr.name);
  const key = resourceKey(state, expr);
  const chunk = state.heap.find((each) => each.key === key);
  return chunk?.kind === "field" ? chunk.cell : goWrong(state, "insufficient.permission", expr.span);
}

export function resourceKey(state: State, resource: Resource): string {
  switch (resource.kind) {
    case "field":
      return fieldKey(evaluate(state, resource.receiver), resource.field);
    case "predicate":
      return predicateKey(resource.predicate, evaluateAll(state, resource.args));
    case "wand":
      return wandKey(state, resource);
  }
}

/** The amount that an `acc` names, which is all of it if it names none. */
export function amountOf(state: State, amount: Expr | undefined): Rational {
  if (!amount) return Rational.ONE;
  const value = asRational(evaluate(state, amount));
  return value.sign < 0 ? goWrong(state, "negative.permission", amount.span) : value;
}

/** The body of a function sees only what its precondition names. */
function callFunction(caller: State, { name, args, span }: Application): Value {
  const { parameters, requires, ensures, body } = caller.machine.function(name);
  if (!isSymmetric([...requires, ...ensures])) giveUp("unsupported", span);
  const store = storeOf(parameters, evaluateAll(caller, args));
  const entry: State = { ...caller, store, anyAmount: true, remaining: undefined };
  const heap = consume(entry, requires, { amounts: "any" }).taken;
  if (!body) return giveUp("uninterpreted", span);
  const inside: State = { ...entry, member: name, site: body.span, heap };
  const result = evaluate(inside, body);
  consume(bind(inside, RESULT, result), ensures, { amounts: "any", blameClauses: true });
  return result;
}

/** Viper does not say what `perm` sees where a ghost operation meets a half-done exhale. */
function supposing(state: State, heap: Heap): State {
  return { ...state, heap, remaining: undefined, generous: state.generous || state.remaining !== undefined };
}

function countable(state: State, span: Span): Heap {
  return state.generous || state.anyAmount ? giveUp("footprint", span) : (state.remaining ?? state.heap);
}

/** A state for each binding of the variables under which some of the resource is held. */
function heldInstances(state: State, { variables, resource, span }: ForPerm): State[] {
  if (resource.kind === "wand") return giveUp("unsupported", span);
  const [name, args] = resource.kind === "field" ? [resource.field, [resource.receiver]] : [resource.predicate, resource.args];
  const places = variables.map((variable) => args.findIndex((arg) => arg.kind === "variable" && arg.name === variable.name));
  if (places.includes(-1)) return giveUp("unsupported", span);
  return countable(state, span).flatMap((chunk) => {
    if (chunk.kind === "wand" || chunk.name !== name) return [];
    const bound = variables.reduce((each, variable, i) => bind(each, variable.name, chunk.args[places[i]]), state);
    return resourceKey(bound, resource) === chunk.key ? [bound] : [];
  });
}
