// Values of algebraic data types are finite trees, so each has a height that is above those of its parts.
import { substituteType, typeDepth, typeKey } from "../core/types";
import type { Type } from "../core/types";
import { Int } from "../logic/term";
import type { Sym, Term } from "../logic/term";
import type { Run } from "./run";

/** A type such as `Nest[T]` with a part of the type `Nest[Seq[T]]` reaches ever larger types. */
const DEEPEST_TYPE = 5;

interface Constructor {
  readonly symbol: Sym;
  readonly parts: readonly Type[];
}

/** None unless the type is an algebraic data type. */
export function constructorsOf({ declarations, vocabulary }: Run, type: Type): Constructor[] {
  if (type.kind !== "domain") return [];
  const { functions, typeParameters } = declarations.domain(type.name);
  const types = new Map(typeParameters.map((name, index) => [name, type.args[index]]));
  return functions
    .filter(({ constructs }) => constructs)
    .map(({ name, parameters }) => ({
      symbol: vocabulary.domainFunction(type.name, name, type.args),
      parts: parameters.map((each) => substituteType(each, types)),
    }));
}

/** With no constructor to end on, as in a type of streams, every value would start an endless descent. */
function hasFiniteValue(run: Run, type: Type, around: readonly string[] = []): boolean {
  const [constructors, key] = [constructorsOf(run, type), typeKey(type)];
  if (constructors.length === 0) return true;
  if (around.includes(key) || typeDepth(type) > DEEPEST_TYPE) return false;
  return constructors.some(({ parts }) => parts.every((part) => hasFiniteValue(run, part, [...around, key])));
}

/** 0 <= height(x), and height(xᵢ) < height(C(x₁, ..., xₙ)). */
export function heightOf(run: Run, type: Type, value: Term): Term {
  const { t, axioms, names } = run;
  const describe = (height: Sym): void => {
    axioms.law([value.sort], (any) => [[t.apply(height, any)], t.le(t.int(0), t.apply(height, any))]);
    if (!hasFiniteValue(run, type)) return;
    for (const { symbol, parts } of constructorsOf(run, type)) {
      const below = [...parts.keys()].filter((index) => constructorsOf(run, parts[index]).length > 0);
      if (below.length === 0) continue;
      axioms.law(symbol.parameters, (...values) => {
        const whole = t.apply(height, t.apply(symbol, ...values));
        return [[whole], t.all(below.map((index) => t.lt(heightOf(run, parts[index], values[index]), whole)))];
      });
    }
  };
  return t.apply(names.shared(`height<${value.sort}>`, [value.sort], Int, describe), value);
}
