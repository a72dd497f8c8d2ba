// What a piece of a program may name, and the places that it can reach from there.
import type { Dice } from "../../soundness/dice";
import type { Integer, Pointer, Struct, Type } from "./types";

export interface Variable {
  readonly name: string;
  readonly type: Type;
  readonly level: number;
  /** It is `const`, and lies in memory that cannot be written. */
  readonly isConst?: boolean;
  /** No code outside the program can point to it. */
  readonly isStatic?: boolean;
  /** The generator relies on its value, so nothing else may write it or point to it. */
  readonly isFixed?: boolean;
  /** It is at least 0 and less than this. */
  readonly below?: number;
}

export interface Callee {
  readonly name: string;
  readonly parameters: readonly Variable[];
  readonly result?: Type;
  readonly hasContract?: boolean;
}

/** Of one program. */
export interface World {
  readonly dice: Dice;
  /** The type that most objects have, so that pointers have a choice of them. */
  readonly common: Integer;
  readonly integers: Integer[];
  readonly structs: Struct[];
  /** Of enumerations and macros. */
  readonly constants: string[];
  /** Each takes two numbers. */
  readonly macros: string[];
  readonly callees: Callee[];
  /** Globals start with their initial values. */
  readonly isClosed: boolean;
  /** The constructs that it has. */
  readonly features: Set<string>;
  fresh(prefix: string): string;
}

export interface Scope {
  readonly world: World;
  readonly variables: readonly Variable[];
  readonly level: number;
  /** The statements that leave it. */
  readonly jumps: readonly string[];
  readonly isInLoop?: boolean;
}

export function declaring(scope: Scope, ...added: readonly Variable[]): Scope {
  const visible = scope.variables.filter(({ name }) => !added.some((each) => each.name === name));
  return { ...scope, variables: [...visible, ...added] };
}

export const inner = (scope: Scope, ...jumps: readonly string[]): Scope => ({
  ...scope,
  level: scope.level + 1,
  jumps: [...scope.jumps, ...jumps],
});

/** Writes an index below `length`. `past` tells what would notice one that is not. */
export type Indexer = (length: number, past?: "check" | "sanitizer") => string;

export interface Place {
  readonly root: Variable;
  readonly type: Type;
  readonly level: number;
  readonly isWritable: boolean;
  readonly isAddressable: boolean;
  readonly isWhole: boolean;
  readonly text: (index: Indexer) => string;
}

function below(place: Place): Place[] {
  const { type, text } = place;
  if (type.kind === "integer") return [];
  if (type.kind === "pointer") return [pointee(place, type)];
  if (type.kind === "array") {
    const element = (index: Indexer) => `${text(index)}[${index(type.length, "check")}]`;
    return [{ ...place, type: type.element, isWhole: place.isWhole && type.element.kind === "integer", text: element }];
  }
  return type.members.map(({ name, type: own }) => ({
    ...place,
    type: own,
    isWhole: false,
    text: (index) => `${text(index)}.${name}`.replace(/^\(\*(\w+)\)\.(\w+)$/, "$1->$2"),
  }));
}

function pointee({ root, text }: Place, { target, level, reach, isConst, isWhole = false }: Pointer): Place {
  const at = (index: Indexer): string => {
    const [pointer, offset] = [text(index), index(reach, isWhole ? "sanitizer" : undefined)];
    return offset === "0" ? `(*${pointer})` : offset.length % 3 === 0 ? `(*(${pointer} + ${offset}))` : `${pointer}[${offset}]`;
  };
  return { root, type: target, level, isWritable: !isConst, isAddressable: true, isWhole, text: at };
}

/** None is behind a pointer that may be null. */
export function placesOf({ variables }: Scope): Place[] {
  const from = (place: Place): Place[] =>
    place.type.kind === "pointer" && place.type.mayBeNull ? [place] : [place, ...below(place).flatMap(from)];
  return variables.flatMap((root) => {
    const { name, type, level, isConst, isFixed } = root;
    return from({
      root,
      type,
      level,
      isWritable: !isConst && !isFixed,
      isAddressable: !isFixed,
      isWhole: true,
      text: () => name,
    });
  });
}
