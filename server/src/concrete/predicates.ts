// A folded instance holds the resources of its body until it is unfolded.
import type { Access, PredicateInstance } from "../core/expressions";
import { isSymmetric } from "./assertions";
import { consume, share } from "./consume";
import { amountOf, evaluateAll } from "./evaluate";
import { contentsOf, give, type Heap, predicateKey, take } from "./heap";
import { giveUp, goWrong, type State, storeOf } from "./state";

function instanceOf(state: State, { location, amount: written, span }: Access<PredicateInstance>) {
  const { name, parameters, body } = state.machine.predicate(location.predicate);
  const args = evaluateAll(state, location.args);
  const amount = amountOf(state, written);
  if (amount.sign === 0) goWrong(state, "permission.not.positive", span);
  if (!body || !isSymmetric([body])) return giveUp("unsupported", span);
  return { name, parameters, body, args, amount, key: predicateKey(name, args) };
}

export function fold(state: State, access: Access<PredicateInstance>): Heap {
  if (state.machine.ghostless) return state.heap;
  const { name, parameters, body, args, amount, key } = instanceOf(state, access);
  const { taken, rest } = consume({ ...state, store: storeOf(parameters, args), anyAmount: true }, [body], { scale: amount });
  return give(rest, [{ kind: "predicate", key, name, args, amount, contents: taken }]);
}

export function unfold(state: State, access: Access<PredicateInstance>): Heap {
  if (state.machine.ghostless) return state.heap;
  const { key, amount } = instanceOf({ ...state, remaining: undefined }, access);
  const parts = state.anyAmount ? share(state.heap, key) : take(state.heap, key, amount);
  return parts ? give(parts.rest, contentsOf(parts.taken)) : goWrong(state, "insufficient.permission", access.span);
}
