import type { CollectionOperation } from "../../core/expressions";
import { substituteType, type Type } from "../../core/types";
import type { Term } from "../../logic/term";
import type { Maps } from "../../logic/theories/maps";
import type { Sequences } from "../../logic/theories/sequences";
import type { Unordered } from "../../logic/theories/sets";
import { because, type Reason, reworded } from "../blame";
import { heightOf } from "../datatypes";
import type { Run } from "../run";
import type { Env } from "../state";
import { evaluate } from "./evaluate";

export function evaluateCollection(run: Run, expr: CollectionOperation, env: Env): Term {
  const { theories, vocabulary } = run;
  const args = expr.args.map((each) => evaluate(run, each, env));
  const subject =
    expr.operator === "literal" || expr.operator === "range" ? expr : expr.args[expr.operator === "contains" ? 1 : 0];
  const type: Type = substituteType(subject.type, env.types);
  // So that the value can be written back with its type.
  if (expr.type.kind !== "int" && expr.type.kind !== "bool") vocabulary.sort(substituteType(expr.type, env.types));
  switch (type.kind) {
    case "seq":
      return onSequence(run, theories.sequences(vocabulary.sort(type.element)), expr, args, env);
    case "set":
      return onUnordered(run, theories.sets(vocabulary.sort(type.element)), expr, args);
    case "multiset":
      return onUnordered(run, theories.multisets(vocabulary.sort(type.element)), expr, args);
    case "map":
      return onMap(run, theories.maps(vocabulary.sort(type.key), vocabulary.sort(type.value)), expr, args, env);
    default:
      return type.kind === "domain" && expr.operator === "size" ? heightOf(run, type, args[0]) : illTyped(expr);
  }
}

function illTyped({ operator }: CollectionOperation): never {
  throw new Error(`${operator} is applied to the wrong kind of value`);
}

function onSequence(run: Run, theory: Sequences, expr: CollectionOperation, args: Term[], env: Env): Term {
  switch (expr.operator) {
    case "literal": {
      const value = run.literals.sequence(theory, args);
      if (value.free.length === 0 && args.length > 1) run.assume(run.t.eq(theory.size(value), run.t.int(args.length)));
      return value;
    }
    case "contains":
      return theory.contains(args[1], args[0]);
    case "index":
    case "update":
      if (!expr.total) checkIndex(run, expr, theory.size(args[0]), args[1], env);
      return theory[expr.operator](...args);
    case "range":
    case "size":
    case "append":
    case "take":
    case "drop":
      return theory[expr.operator](...args);
    default:
      return illTyped(expr);
  }
}

function checkIndex(
  run: Run,
  { args: [sequence, index], reason }: CollectionOperation,
  size: Term,
  value: Term,
  { blame }: Env,
): void {
  const { t } = run;
  const negative = because(
    "seq.index.negative",
    index,
    (shown) => `the index ${shown} might be negative.`,
    (shown) => `0 <= ${shown}`,
  );
  const beyond: Reason = {
    code: "seq.index.length",
    span: index.span,
    text: (show) => `the index ${show(index)} might be past the end of ${show(sequence)}.`,
    goal: (show) => `${show(index)} is below the length of ${show(sequence)}`,
  };
  // The text stays, since it tells which bound is at fault.
  const coded = (plain: Reason): Reason => ({ ...reworded(plain, reason), text: plain.text });
  run.require(t.le(t.int(0), value), blame, coded(negative));
  run.require(t.lt(value, size), blame, coded(beyond));
}

function onUnordered(run: Run, theory: Unordered, expr: CollectionOperation, args: Term[]): Term {
  switch (expr.operator) {
    case "literal":
      return run.literals.unordered(theory, args);
    case "contains":
      return theory.contains(args[1], args[0]);
    case "size":
    case "union":
    case "intersection":
    case "difference":
    case "subset":
      return theory[expr.operator](...args);
    default:
      return illTyped(expr);
  }
}

function onMap(run: Run, theory: Maps, expr: CollectionOperation, args: Term[], env: Env): Term {
  const has = (map: Term, key: Term): Term => theory.keySets.has(theory.keys(map), key);
  switch (expr.operator) {
    case "literal":
      return run.literals.map(theory, args);
    case "contains":
      return has(args[1], args[0]);
    case "size":
      return theory.keySets.size(theory.keys(args[0]));
    case "index": {
      const [map, key] = expr.args;
      run.require(has(args[0], args[1]), env.blame, {
        code: "map.key.contains",
        span: key.span,
        text: (show) => `${show(key)} might not be a key of ${show(map)}.`,
        goal: (show) => `${show(key)} is a key of ${show(map)}`,
      });
      return theory.index(...args);
    }
    case "update":
    case "keys":
    case "values":
      return theory[expr.operator](...args);
    default:
      return illTyped(expr);
  }
}
