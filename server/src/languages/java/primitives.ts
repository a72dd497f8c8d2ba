// Java's integers.
import { machineInteger, type Type } from "../../ir/types";

export const JAVA_INT = machineInteger("int", 32, true);
export const LONG = machineInteger("long", 64, true);
export const JAVA_CHAR = machineInteger("char", 16, false);

export const INTEGERS: ReadonlyMap<string, Type> = new Map(
  [machineInteger("byte", 8, true), machineInteger("short", 16, true), JAVA_CHAR, JAVA_INT, LONG].map((each) => [
    each.name,
    each,
  ]),
);

/** The value that a cast to the type gives. */
export function wrapped(value: bigint, { bounds }: Type): bigint {
  if (!bounds) return value;
  const count = bounds.most - bounds.least + 1n;
  return ((((value - bounds.least) % count) + count) % count) + bounds.least;
}
