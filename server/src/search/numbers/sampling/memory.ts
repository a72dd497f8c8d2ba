// The functions of core/memory.ts in a sample run. A block and a memory are names, and a pointer is a block with an offset.
// Every block is alive and can be written.
import type { DomainApplication } from "../../../core/expressions";
import { remember } from "../../../core/maps";
import type { MemoryOperation } from "../../../core/memory";
import { asList, asNumber, nameOf, type SampleState, type SampleValue, type SharedState, Stuck } from "./state";

/** A memory, as the last change to the one before it. A `place` that is a root stands for all that is inside it. */
interface Change {
  readonly before: string;
  readonly place: string;
  readonly value?: SampleValue;
}

interface Tables {
  readonly changes: Map<string, Change>;
  readonly unwritten: Map<string, SampleValue>;
  /** Of each block that the run has made. */
  readonly made: Map<string, { readonly size: number; readonly root: string }>;
}

const NULL = ["nowhere", 0];
const tables = new WeakMap<SharedState, Tables>();

/** Undefined for the size of a block that the run was given, which an assumption may still change. */
export function onMemory(
  { type }: DomainApplication,
  operation: MemoryOperation,
  args: readonly SampleValue[],
  { setting }: SampleState,
): SampleValue | undefined {
  const { changes, unwritten, made } = remember(tables, setting, (): Tables => ({
    changes: new Map(),
    unwritten: new Map(),
    made: new Map(),
  }));
  const [first, second, third, fourth] = args;
  const rootOf = (block: SampleValue): string => made.get(nameOf(block))?.root ?? nameOf(block);
  const changed = (place: string, value?: SampleValue): string => {
    const name = `memory${changes.size}`;
    changes.set(name, { before: nameOf(first), place, value });
    return name;
  };
  switch (operation) {
    case "nowhere":
      return NULL[0];
    case "object":
    case "member": {
      const name = operation + nameOf(args);
      const size = asNumber(operation === "object" ? second : fourth);
      made.set(name, { size, root: operation === "object" ? name : rootOf(first) });
      return name;
    }
    case "size":
      return first === NULL[0] ? 0 : made.get(nameOf(first))?.size;
    case "root":
      return rootOf(first);
    case "pointer":
      return args;
    case "block":
    case "offset":
      return asList(first)[operation === "block" ? 0 : 1];
    case "shift":
      return [asList(first)[0], asNumber(asList(first)[1]) + asNumber(second)];
    case "compare":
      return nameOf(second) === nameOf(third);
    case "load": {
      const [place, root] = [nameOf([second, third]), rootOf(second)];
      let memory = nameOf(first);
      let change = changes.get(memory);
      for (; change && change.place !== place && change.place !== root; change = changes.get(memory)) memory = change.before;
      if (change?.value !== undefined) return change.place === root && type.kind !== "int" ? NULL : change.value;
      return remember(unwritten, memory + place, () =>
        type.kind === "int"
          ? setting.pickSize() - setting.pickSize()
          : setting.pickSize() < 2
            ? NULL
            : [`cell${unwritten.size}`, 0],
      );
    }
    case "store":
      return changed(nameOf([second, third]), fourth);
    case "forget":
    case "clear":
      return changed(nameOf(second), operation === "clear" ? 0 : undefined);
    case "fresh":
      return nameOf(first).length;
    case "allocate":
      return `${nameOf(first)}+`;
    case "release":
      return first;
    case "alive":
      return second !== NULL[0];
    case "isConstant":
      return false;
    case "parent":
    case "position":
    case "tag":
    case "storage":
      throw Stuck.UNKNOWN;
  }
}
