// Values of algebraic data types are finite trees, so each has a height that is above those of its parts.
import { substituteType, type Type, typeDepth, typeKey, typeParts } from "../core/types";
import { Int, type Sort, type Sym, type Term } from "../logic/term";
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

function holdsTrees(run: Run, type: Type): boolean {
  return type.kind === "domain" ? constructorsOf(run, type).length > 0 : typeParts(type).some((each) => holdsTrees(run, each));
}

/** Every collection is finite, so it too can be higher than all that it holds. */
function aboveElements(run: Run, type: Type, sort: Sort, height: Sym): void {
  const { t, axioms, theories, vocabulary } = run;
  type Holding = (whole: Term, key: Term) => readonly [trigger: Term, isHeld: Term, part: Term];
  const above = (part: Type, keySort: Sort, holding: Holding): void => {
    if (!holdsTrees(run, part)) return;
    axioms.law([sort, keySort], (whole, key) => {
      const [[trigger, isHeld, held], top] = [holding(whole, key), t.apply(height, whole)];
      return [[[top, trigger]], t.implies(isHeld, t.lt(heightOf(run, part, held), top))];
    });
  };
  const [element, value] = typeParts(type);
  const inner = vocabulary.sort(element);
  if (type.kind === "seq") {
    const seqs = theories.sequences(inner);
    above(element, inner, (seq, x) => [seqs.contains(seq, x), seqs.contains(seq, x), x]);
    above(element, Int, (seq, i) => [seqs.index(seq, i), t.and(t.le(t.int(0), i), t.lt(i, seqs.size(seq))), seqs.index(seq, i)]);
  } else if (type.kind === "map") {
    const maps = theories.maps(inner, vocabulary.sort(value));
    const has = (map: Term, key: Term): Term => maps.keySets.has(maps.keys(map), key);
    above(element, inner, (map, key) => [has(map, key), has(map, key), key]);
    above(value, inner, (map, key) => [maps.index(map, key), has(map, key), maps.index(map, key)]);
  } else {
    const sets = type.kind === "set" ? theories.sets(inner) : theories.multisets(inner);
    above(element, inner, (set, x) => [sets.contains(set, x), sets.has(set, x), x]);
  }
}

/** 0 <= height(x), and height(xᵢ) < height(C(x₁, ..., xₙ)). */
export function heightOf(run: Run, type: Type, value: Term): Term {
  const { t, axioms, names } = run;
  const describe = (height: Sym): void => {
    axioms.law([value.sort], (any) => [[t.apply(height, any)], t.le(t.int(0), t.apply(height, any))]);
    if (type.kind !== "domain") return aboveElements(run, type, value.sort, height);
    if (!hasFiniteValue(run, type)) return;
    for (const { symbol, parts } of constructorsOf(run, type)) {
      const below = [...parts.keys()].filter((index) => holdsTrees(run, parts[index]));
      if (below.length === 0) continue;
      axioms.law(symbol.parameters, (...values) => {
        const whole = t.apply(height, t.apply(symbol, ...values));
        return [[whole], t.all(below.map((index) => t.lt(heightOf(run, parts[index], values[index]), whole)))];
      });
    }
  };
  return t.apply(names.shared(`height<${value.sort}>`, [value.sort], Int, describe), value);
}
