// Builds resources that satisfy assertions, and that fit with all that is held already.
import type { Access, Expr, FieldAccess, Wand } from "../core/expressions";
import { Rational } from "../core/rational";
import { type Visitor, walk } from "./assertions";
import { makeTrue, shapeSequences } from "./assuming";
import { amountOf, evaluateAll } from "./evaluate";
import { allFields, type Chunk, fieldChunk, fieldKey, give, type Heap, predicateKey, total } from "./heap";
import type { Cell } from "./machine";
import { bounded } from "./operators";
import { discard, setAside, type State, storeOf } from "./state";
import { equal, NULL, type Value } from "./values";
import { wandKey } from "./wand-keys";

export interface ProduceOptions {
  readonly scale?: Rational;
  readonly blameClauses?: boolean;
  /** The cell that a location must have, if the caller knows of one. */
  readonly cellFor?: (receiver: Value, field: string) => Cell | undefined;
}

/** Returns the heap with the resources added. */
export function produce(state: State, assertions: readonly Expr[], options: ProduceOptions = {}): Heap {
  const { machine } = state;
  let { heap } = state;
  const visitor: Visitor = {
    direction: "inhaled",
    view: (at) => ({ ...at, heap, remaining: undefined }),
    fact(at, fact) {
      if (!machine.search(() => makeTrue(at, fact))) discard(fact.span);
    },
    resource(at, resource) {
      const chunk = machine.search(() => newChunk(at, resource, options));
      if (chunk === false) return discard(resource.span);
      const isOpened = machine.ghostless && chunk?.kind === "predicate" && machine.predicate(chunk.name).body;
      if (chunk) heap = give(heap, isOpened ? chunk.contents : [chunk]);
      return chunk?.key;
    },
  };
  shapeSequences(state, assertions);
  for (const assertion of assertions) walk(options.blameClauses ? { ...state, site: assertion.span } : state, assertion, visitor);
  return heap;
}

/** Gives `undefined` for the amount zero, and `false` if there can be no such chunk beside the others. */
export function newChunk(
  state: State,
  resource: Access | Wand,
  options: ProduceOptions,
  beside = state.heap,
): Chunk | undefined | false {
  const { machine } = state;
  const scale = options.scale ?? Rational.ONE;
  if (resource.kind === "wand") {
    const origin = { kind: "inhaled", cells: new Map<string, Cell>(), allocated: machine.allocated } as const;
    return { kind: "wand", key: wandKey(state, resource), amount: scale, contents: [], origin };
  }
  const { location } = resource;
  const args = evaluateAll(state, location.kind === "field" ? [location.receiver] : location.args);
  const amount = bounded(amountOf(state, resource.amount).times(scale), resource.span);
  if (amount.sign === 0) return undefined;
  if (location.kind === "field") return newField({ ...state, heap: beside }, location, args[0], amount, options);

  const { name, parameters, body } = machine.predicate(location.predicate);
  const inside: State = { ...setAside(state, beside, []), store: storeOf(parameters, args), anyAmount: true };
  const contents = machine.nested(location.span, () =>
    produce(inside, body ? [body] : [], { cellFor: options.cellFor, scale: amount }),
  );
  return { kind: "predicate", key: predicateKey(name, args), name, args, amount, contents };
}

/** The permissions to a location never exceed 1, wherever they are kept, and all of them see one value. */
function newField(state: State, { field, type, span }: FieldAccess, receiver: Value, amount: Rational, options: ProduceOptions) {
  const { machine } = state;
  const key = fieldKey(receiver, field);
  const everything = allFields([...state.heap, ...state.aside]);
  machine.spend(span, everything.length >> 2);
  const held = everything.filter((each) => each.key === key);
  if (equal(receiver, NULL) || total(held).plus(amount).compare(Rational.ONE) > 0) return false;
  const cells = [...held.map(({ cell }) => cell), options.cellFor?.(receiver, field)].filter((each) => each !== undefined);
  const cell = cells.at(0) ?? machine.open({ kind: "field", receiver, field }, type);
  return cells.every((each) => machine.agree(cell, each, span)) && fieldChunk(receiver, field, amount, cell);
}
