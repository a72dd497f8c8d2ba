// The functions of core/memory.ts.
import type { DomainApplication } from "../core/expressions";
import { type MemoryOperation, STORAGE } from "../core/memory";
import { INT, typeKey } from "../core/types";
import { fixedBlock, NOWHERE } from "./blocks";
import type { Cell } from "./machine";
import { discard, giveUp, type State } from "./state";
import {
  asBlock,
  asBoolean,
  asInteger,
  asMemory,
  asPointer,
  type Block,
  bool,
  equal,
  int,
  pointer,
  type Pointer,
  rootOf,
  show,
  type Value,
} from "./values";
import { Contents } from "./versions";

export function memoryOperation(
  state: State,
  expr: DomainApplication,
  operation: MemoryOperation,
  args: readonly Value[],
): Value {
  const { machine } = state;
  const { blocks } = machine;
  const { span } = expr;
  const [first, second, third, fourth] = args;
  const element = (): Pointer => asBlock(first).within?.element ?? giveUp("unspecified", span);
  switch (operation) {
    case "nowhere":
      return NOWHERE;
    case "object": {
      const made = fixedBlock(
        `object(${args.map(show).join()})`,
        asInteger(first),
        asInteger(second),
        asInteger(third),
        asBoolean(fourth),
      );
      return { ...made, label: (expr.origin ?? expr.args[0].origin)?.spelling };
    }
    case "member":
      return member(state, expr, pointer(asBlock(first), asInteger(second)), asInteger(third), asInteger(fourth));
    case "size":
    case "storage":
    case "isConstant":
      return machine.read(asBlock(first)[operation], span);
    case "root":
      return rootOf(asBlock(first));
    case "parent":
      return element().block;
    case "position":
      return int(element().offset);
    case "tag":
      return int(asBlock(first).within?.tag ?? 0n);
    case "pointer":
      return pointer(asBlock(first), asInteger(second));
    case "block":
      return asPointer(first).block;
    case "offset":
      return int(asPointer(first).offset);
    case "shift":
      return pointer(asPointer(first).block, asPointer(first).offset + asInteger(second));
    case "load":
      return machine.read(loadedCell(state, expr, args), span);
    case "store":
      return asMemory(first).with(placeOf(state, expr, args), { value: fourth });
    case "forget":
      return asMemory(first).wiped(asBlock(second), blocks.unknownContents(expr.type));
    case "clear": {
      const zero = () => ((blocks.cellTypes.get(typeKey(expr.type)) ?? INT).kind === "int" ? int(0) : pointer(NOWHERE, 0n));
      return asMemory(first).wiped(asBlock(second), new Contents(() => ({ value: zero() })));
    }
    case "fresh":
      return int(blocks.fresh(asMemory(first)));
    case "allocate":
    case "release":
      return asMemory(first).with(pointer(asBlock(second), 0n), { value: bool(operation === "allocate") });
    case "alive":
      return bool(isAlive(state, expr, first, asBlock(second)));
    case "compare": {
      const both = [second, third].map(asPointer);
      const [a, b] = both.map(({ block }) => block);
      const mayShare = () => [a, b].every((each) => isStatic(each) && asBoolean(machine.read(each.isConstant, span)));
      const areApart = () =>
        both.every((each) => isAlive(state, expr, first, each.block) && isInside(state, expr, each)) && !mayShare();
      const isKnown = a.key === b.key || a === NOWHERE || b === NOWHERE || areApart();
      return isKnown ? bool(equal(second, third)) : giveUp("unspecified", span);
    }
  }
}

/** No input is. */
const isStatic = ({ storage }: Block): boolean => !storage.question && asInteger(storage.value) === STORAGE.static;

function isAlive({ machine }: State, { span }: DomainApplication, allocations: Value, block: Block): boolean {
  const root = rootOf(block);
  return root !== NOWHERE && (isStatic(root) || asBoolean(machine.read(asMemory(allocations).at(pointer(root, 0n)), span)));
}

function isInside({ machine }: State, { span }: DomainApplication, { block, offset }: Pointer): boolean {
  return offset >= 0n && offset < asInteger(machine.read(block.size, span));
}

function member(state: State, expr: DomainApplication, element: Pointer, tag: bigint, size: bigint): Block {
  if (!state.machine.blocks.mayServeAs(element.block, "parts")) discard(expr.span);
  return {
    ...element.block,
    key: `${show(element)}.${tag}:${size}`,
    size: { value: int(size > 0n && isInside(state, expr, element) ? size : 0n) },
    within: { element, tag },
    label: expr.args[2].origin?.spelling,
  };
}

function placeOf({ machine }: State, expr: DomainApplication, [, block, offset]: readonly Value[]): Pointer {
  const memory = typeKey(expr.args[0].type);
  machine.blocks.cellTypes.set(memory, expr.memory === "load" ? expr.type : expr.args[3].type);
  return machine.blocks.mayServeAs(asBlock(block), memory) ? pointer(asBlock(block), asInteger(offset)) : discard(expr.span);
}

/** Only logic reads outside a block, and no run can tell what it finds there. */
export function loadedCell(state: State, expr: DomainApplication, args: readonly Value[]): Cell {
  const place = placeOf(state, expr, args);
  return isInside(state, expr, place) ? asMemory(args[0]).at(place) : giveUp("unspecified", expr.span);
}
