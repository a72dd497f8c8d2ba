// Where a run gets all that the program leaves open.
import type { DomainApplication } from "../core/expressions";
import { Rational } from "../core/rational";
import type { Bounds, Type } from "../core/types";
import { wrapped } from "./integers";
import { bool, collection, int, mapping, perm, ref, type Value } from "./values";

/** What a value is wanted for. A variable is a parameter, a result, or a local that has not been assigned. */
export type Unknown =
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "field"; readonly receiver: Value; readonly field: string }
  /** Of a memory. */
  | { readonly kind: "cell" };

export interface Question {
  readonly unknown: Unknown;
  readonly type: Type;
  readonly bounds?: Bounds;
  /** Of a sequence, and of its rows: what an assumption asks for. */
  readonly lengths?: readonly number[];
  /** How many objects had been allocated when the unknown came to be. It cannot refer to later ones. */
  readonly allocated: number;
}

/** An answer of `undefined` leaves the run undecided. */
export interface Choices {
  /** Asked when the value is first read, and again if the answer makes an assumption false. */
  value(question: Question): Value | undefined;
  /** A number from 0 up to the bound, for drawing pointers and memories. Without it they leave the run undecided. */
  readonly below?: (bound: number) => number;
  /** Must respect the domain's axioms, which the interpreter does not look at. */
  domainFunction?(application: DomainApplication, args: readonly Value[]): Value | undefined;
}

/** Small values and few objects, so that references often alias and comparisons go both ways. At times a number is next to one of the `constants`. */
export function randomChoices(seed: number, constants: readonly bigint[] = []): Choices {
  let state = seed;
  const below = (bound: number): number => {
    state = (state + 0x9e3779b9) | 0;
    const once = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
    return ((twice ^ (twice >>> 15)) >>> 0) % bound;
  };
  const objects = 2 + below(7);

  function several(
    type: Type,
    allocated: number,
    length = below(4),
    bounds?: Bounds,
    lengths?: readonly number[],
  ): Value[] | undefined {
    const values = Array.from({ length }, () => pick(type, allocated, bounds, lengths));
    return values.every((each) => each !== undefined) ? values : undefined;
  }

  /** Overflow needs values at the edges. */
  function integer(bounds?: Bounds): bigint {
    const small = BigInt(below(4) === 0 ? below(25) - 12 : below(5) - 1);
    if (!bounds) return small;
    const { least, most } = bounds;
    if (constants.length > 0 && seed % 2 === 0 && below(3) === 0)
      return wrapped(constants[below(constants.length)] + BigInt(below(3) - 1), bounds);
    if (seed % 3 === 0 && below(3) === 0)
      return wrapped(below(2) === 0 ? most - BigInt(below(2)) : least + BigInt(below(2)), bounds);
    return wrapped(small < least ? -small : small, bounds);
  }

  function pick(type: Type, allocated: number, bounds?: Bounds, lengths: readonly number[] = []): Value | undefined {
    switch (type.kind) {
      case "int":
        return int(integer(bounds));
      case "bool":
        return bool(below(2) === 0);
      case "perm":
        return perm(Rational.of(BigInt(below(15) - 1), 12n));
      case "ref":
        return ref(below(4) === 0 ? 0 : below(objects + allocated + 1) - allocated);
      case "seq":
      case "set":
      case "multiset": {
        const elements = several(type.element, allocated, lengths.at(0), bounds, lengths.slice(1));
        return elements && collection(type.kind, elements);
      }
      case "map": {
        const keys = several(type.key, allocated);
        const values = several(type.value, allocated, keys?.length);
        return keys && values && mapping(keys.map((key, i) => [key, values[i]]));
      }
      case "domain":
      case "parameter":
      case "instance":
        return undefined;
    }
  }

  return { value: ({ type, allocated, bounds, lengths }) => pick(type, allocated, bounds, lengths), below };
}
