// Checks assertions, and takes their resources out of the heap.
import type { Expr } from "../core/expressions";
import { Rational } from "../core/rational";
import type { Span } from "../core/span";
import { type Visitor, walk } from "./assertions";
import { amountOf, evaluateAll, holds, resourceKey } from "./evaluate";
import { chunksOf, give, type Heap, take } from "./heap";
import type { Reason } from "./outcome";
import { discard, goWrong, type State, storeOf } from "./state";

export interface ConsumeOptions {
  /** With `any`, a positive amount is met by whatever is held, and that is shared rather than taken. */
  readonly amounts?: "exact" | "any";
  readonly scale?: Rational;
  /** The assertions may read only what they have taken so far. */
  readonly selfFraming?: boolean;
  /** Blame the clause that fails rather than the current statement. */
  readonly blameClauses?: boolean;
  /** The assertions are an assumption about what is held: if they are false, the run is discarded. */
  readonly assumed?: boolean;
}

export function consume(state: State, assertions: readonly Expr[], options: ConsumeOptions = {}): { taken: Heap; rest: Heap } {
  let taken: Heap = [];
  let rest = state.heap;
  const fail = (at: State, reason: Reason, focus: Span) => (options.assumed ? discard(focus) : goWrong(at, reason, focus));

  const visitor: Visitor = {
    direction: options.assumed ? "inhaled" : "exhaled",
    view: (at) => ({
      ...at,
      heap: options.selfFraming ? taken : state.heap,
      // An assumption takes nothing away, so `perm` sees all that is held.
      remaining: options.assumed ? undefined : rest,
    }),
    fact(at, fact) {
      if (!holds(at, fact)) fail(at, "assertion.false", fact.span);
    },
    resource(at, resource) {
      const isWand = resource.kind === "wand";
      const key = resourceKey(at, isWand ? resource : resource.location);
      const amount = amountOf(at, isWand ? undefined : resource.amount).times(options.scale ?? Rational.ONE);
      if (amount.sign === 0) return undefined;
      const opened = !isWand && resource.location.kind === "predicate" && at.machine.ghostless ? resource.location : undefined;
      const { parameters = [], body } = opened ? at.machine.predicate(opened.predicate) : {};
      const takeBody = (assertion: Expr, args: readonly Expr[]) => {
        const inside = { ...at, heap: rest, store: storeOf(parameters, evaluateAll(at, args)), anyAmount: true };
        return consume(inside, [assertion], { amounts: options.amounts, assumed: options.assumed, scale: amount });
      };
      const takeChunk = () => (options.amounts === "any" ? share(rest, key) : take(rest, key, amount));
      const parts = opened && body ? at.machine.nested(resource.span, () => takeBody(body, opened.args)) : takeChunk();
      if (!parts) return fail(at, isWand ? "wand.not.found" : "insufficient.permission", resource.span);
      taken = options.amounts === "any" ? [...new Set([...taken, ...parts.taken])] : give(taken, parts.taken);
      rest = parts.rest;
      return key;
    },
  };
  for (const assertion of assertions) walk(options.blameClauses ? { ...state, site: assertion.span } : state, assertion, visitor);
  return { taken, rest };
}

/** Where the amount does not matter, the first chunk serves as well as all of them. */
export function share(heap: Heap, key: string): { taken: Heap; rest: Heap } | undefined {
  const taken = chunksOf(heap, key).slice(0, 1);
  return taken.length > 0 ? { taken, rest: heap } : undefined;
}
