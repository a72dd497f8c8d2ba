// The blocks of one run, and the pointers and memories that it is given: small, mostly alive, and at times sharing a block.
import { remember } from "../core/maps";
import { ALLOCATIONS, BLOCK, LARGEST_BLOCK, MEMORY, POINTER, STORAGE } from "../core/memory";
import { BOOL, INT, type Type, typeKey } from "../core/types";
import type { Question } from "./choices";
import type { Cell, Machine } from "./machine";
import { type Block, bool, int, pointer, type Pointer, type Value } from "./values";
import { Contents, Memory } from "./versions";

export function fixedBlock(key: string, number: bigint, size: bigint, storage: bigint, isConstant: boolean): Block {
  const cells = {
    size: { value: int(size < 0n || size > LARGEST_BLOCK ? 0n : size) },
    storage: { value: int(storage) },
    isConstant: { value: bool(isConstant) },
  };
  return { kind: "block", key, number, ...cells };
}

export const NOWHERE = fixedBlock("nowhere", 0n, 0n, STORAGE.stack, false);

export const isNamed = (type: Type, name: string): boolean => type.kind === "domain" && type.name === name;
export const isMemory = (type: Type): boolean => type.kind === "domain" && type.name.startsWith(MEMORY);
/** Whether it is one of the types of core/memory.ts. */
export const isOfMemory = (type: Type): boolean =>
  isMemory(type) || [ALLOCATIONS, BLOCK, POINTER].some((name) => isNamed(type, name));

export class Blocks {
  /** The roots that the run has been given. */
  readonly drawn: Block[] = [];
  /** Of each, what its elements have been used as. */
  private readonly uses = new Map<string, string>();
  private readonly freshNumbers = new Map<string, bigint>();
  /** By memory type: the type of its cells, once an operation has shown it. */
  readonly cellTypes = new Map<string, Type>();
  /** By memory type: what a variable of it has told of its cells. */
  readonly cellBounds = new Map<string, Question["bounds"]>();

  constructor(private readonly machine: Machine) {}

  /** A value of a type of core/memory.ts. */
  invent({ type, allocated }: Question, below: (bound: number) => number): Value {
    if (isMemory(type)) return Memory.from(this.unknownContents(type));
    if (isNamed(type, ALLOCATIONS)) {
      const mayLive = ({ number }: Block) => number <= allocated;
      return Memory.from(
        new Contents(({ block }) => (mayLive(block) ? this.open(BOOL, () => bool(below(12) > 0)) : { value: bool(false) })),
      );
    }
    const chosen = this.somePointer(below);
    return isNamed(type, BLOCK) ? chosen.block : chosen;
  }

  unknownContents(memory: Type): Contents {
    const { machine } = this;
    const key = typeKey(memory);
    return new Contents(() => ({
      question: {
        unknown: { kind: "cell" },
        type: this.cellTypes.get(key) ?? INT,
        bounds: this.cellBounds.get(key),
        allocated: machine.allocated,
      },
    }));
  }

  fresh(allocations: Memory): bigint {
    return remember(this.freshNumbers, allocations.name, () => BigInt(++this.machine.allocated));
  }

  /** False if a block that was drawn has been used as something else: pointers of different types share none. */
  mayServeAs({ number, key, within }: Block, use: string): boolean {
    return number >= 0n || within !== undefined || remember(this.uses, key, () => use) === use;
  }

  private somePointer(below: (bound: number) => number): Pointer {
    const { drawn } = this;
    if (below(4) === 0) return pointer(NOWHERE, 0n);
    if (drawn.length > 0 && below(4) === 0)
      return pointer(drawn[Math.max(0, drawn.length - 1 - below(2))], BigInt(Math.max(0, below(4) - 1)));
    const block: Block = {
      kind: "block",
      key: `input${drawn.length}`,
      number: BigInt(-1 - drawn.length),
      size: this.open(INT, () => int(1 + below(5))),
      storage: this.open(INT, () => int(below(4) === 0 ? STORAGE.stack : STORAGE.heap)),
      isConstant: this.open(BOOL, () => bool(below(6) === 0)),
    };
    drawn.push(block);
    return pointer(block, 0n);
  }

  private open(type: Type, draw: () => Value): Cell {
    return { question: { unknown: { kind: "cell" }, type, allocated: 0 }, draw };
  }
}
