// The memory of a language with pointers, as functions of a domain. `ir/core/memory.ts` has their axioms, and the interpreter its own
// definitions. It follows the Typed model of Frama-C's WP, but each member of a struct and each row of a matrix is a block of its own:
//
//     s->data[i]      load(memory of int, member(block(s), offset(s), tag of data, 16), i)
import type { Type } from "./types";

/**
 * A block has cells at the offsets from 0 up to its size. A *root* is an `object`; any other block is a `member` of one element of
 * its parent. There is one *memory* for each type of cell, with a value of that type at every offset of every block, alive or not.
 * *Allocations* tell which roots are alive.
 */
export type MemoryOperation =
  | "nowhere" // (): the block of the null pointer. It is a root with no cells, and is never alive
  | "object" // (number, size, storage, isConstant): a root. Objects with different arguments differ. Its size is never below 0
  | "member" // (parent, offset, tag, size): likewise. It has no cells if the offset is outside the parent. Tags are positive
  | "size" // (block)
  | "root" // (block)
  | "parent" // (block): this and the next two take a `member` apart. The tag of a root is 0
  | "position" // (block)
  | "tag" // (block)
  | "storage" // (block): that of its root
  | "isConstant" // (block): that of its root
  | "pointer" // (block, offset)
  | "block" // (pointer)
  | "offset" // (pointer)
  | "shift" // (pointer, index)
  | "load" // (memory, block, offset)
  | "store" // (memory, block, offset, value): the memory afterwards
  | "forget" // (memory, root, any integer): with unknown values in that root and all its members
  | "clear" // (memory, root): with zero or null there
  | "fresh" // (allocations): a number that no object on the stack or the heap has had
  | "allocate" // (allocations, root)
  | "release" // (allocations, root)
  | "compare" // (allocations, pointer, pointer): `==` in code. It is unknown if they are in two blocks, and one is past its end or dead, or both are static constants
  | "alive"; // (allocations, block): whether its root is. A static one always is

export const STORAGE = { stack: 0n, heap: 1n, static: 2n } as const;

/** The tag of a row of a matrix. Members of structs have the larger ones, and their literals are spelled with their names. */
export const ROW = 1n;

/** PTRDIFF_MAX. No block has more elements. */
export const LARGEST_BLOCK = (1n << 63n) - 1n;

/** The names of the domains, and of the types that they declare. A memory's is followed by the spelling of its cells' type. */
export const [BLOCK, POINTER, ALLOCATIONS, MEMORY] = ["$block", "$pointer", "$allocations", "$memory of "];

/** Whether it is a memory, or the allocations. */
export const isState = ({ type }: { readonly type: Type }): boolean =>
  type.kind === "domain" && (type.name === ALLOCATIONS || type.name.startsWith(MEMORY));
