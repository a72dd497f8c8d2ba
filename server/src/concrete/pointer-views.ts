// The values of variables, with all that is known of what their pointers lead to, as C would write them:
//
//     a = {3, 1, 2}, b = a + 1, s->top = 2, s->next = NULL
import { append } from "../core/maps";
import { ROW } from "../core/memory";
import { NOWHERE } from "./blocks";
import { type Block, rootOf, show, type Value } from "./values";
import type { Memory } from "./versions";

export interface Entry {
  readonly name: string;
  readonly text: string;
}

const LONGEST_LIST = 12;

/** `memories` has the allocations too. Any value would do for a cell that the run has never read, and 0 stands for it. */
export function pointerView(
  variables: readonly { readonly name: string; readonly value: Value }[],
  memories: readonly Memory[],
): Entry[] {
  return new View(memories).of(variables);
}

/** How a block is written: `name` is its element at `offset` if `isObject`, and else a pointer to that element. */
interface Handle {
  readonly name: string;
  readonly offset: bigint;
  readonly isObject?: boolean;
}

class View {
  private readonly entries: Entry[] = [];
  private readonly handles = new Map<string, Handle>();
  private readonly cells = new Map<string, Map<bigint, Value>>();
  private readonly members = new Map<string, Block[]>();
  private readonly dead = new Set<string>();
  private readonly blocks = new Map<string, Block>();

  constructor(memories: readonly Memory[]) {
    for (const memory of memories)
      for (const place of memory.places()) {
        const { block, offset } = place;
        const value = memory.peek(place)?.value;
        if (value?.kind === "bool") {
          if (!value.value) this.dead.add(block.key);
        } else if (value) {
          this.cells.set(block.key, (this.cells.get(block.key) ?? new Map<bigint, Value>()).set(offset, value));
          this.note(block);
        }
      }
  }

  of(variables: readonly { readonly name: string; readonly value: Value }[]): Entry[] {
    const named = [...this.blocks.values()].filter(({ within, label }) => !within && label !== undefined);
    for (const block of named)
      this.handles.set(block.key, { name: block.label ?? "", offset: 0n, isObject: sizeOf(block) === 1n });
    // Of the pointers into one block, the lowest names it.
    const pointers = variables.flatMap(({ name, value }) => (value.kind === "pointer" ? [{ name, ...value }] : []));
    for (const { name, block, offset } of pointers.toSorted((a, b) => Number(a.offset - b.offset)))
      if (!block.within && !this.handles.has(block.key)) this.handles.set(block.key, { name, offset });
    for (const { name, value } of variables) this.value(name, value);
    for (const block of named) this.contents(block);
    return this.entries;
  }

  private note(block: Block): void {
    if (this.blocks.has(block.key)) return;
    this.blocks.set(block.key, block);
    if (!block.within) return;
    append(this.members, block.within.element.block.key, block);
    this.note(block.within.element.block);
  }

  private value(name: string, value: Value): void {
    if (value.kind !== "pointer") return this.add(name, plain(value));
    const { block, offset } = value;
    if (block === NOWHERE) return this.add(name, offset === 0n ? "NULL" : moved("NULL", offset));
    const root = rootOf(block);
    if (!this.handles.has(root.key) && root.label !== undefined)
      this.handles.set(root.key, { name: root.label, offset: 0n, isObject: sizeOf(root) === 1n });
    const handle = this.handleOf(block) ?? { name, offset };
    if (handle.name !== name)
      return this.add(name, handle.isObject ? moved(`&${handle.name}`, offset) : moved(handle.name, offset - handle.offset));
    this.handles.set(block.key, handle);
    const before = this.entries.length;
    if (this.dead.has(root.key)) return this.add(name, "a dangling pointer");
    this.contents(block);
    const size = sizeOf(block);
    const what = size === undefined ? "a block" : `a block of ${size} element${size === 1n ? "" : "s"}`;
    if (this.entries.length === before) this.add(name, moved(`${what}${isConstant(block) ? " that is const" : ""}`, offset));
  }

  private handleOf(block: Block): Handle | undefined {
    const { within, label, key } = block;
    const outer = within && this.handleOf(within.element.block);
    if (!within || !outer) return this.handles.get(key);
    const element = elementOf(outer, within.element.offset);
    if (within.tag === ROW) return { name: element, offset: 0n };
    const isFirst = !outer.isObject && within.element.offset === outer.offset;
    return {
      name: `${isFirst ? `${outer.name}->` : `${element}.`}${label ?? `member${within.tag}`}`,
      offset: 0n,
      isObject: sizeOf(block) === 1n,
    };
  }

  private contents(block: Block): void {
    const [handle, size] = [this.handleOf(block), sizeOf(block)];
    if (!handle) return;
    const cells = [...(this.cells.get(block.key) ?? [])].sort(([a], [b]) => Number(a - b));
    const areNumbers = cells.length > 0 && cells.every(([, value]) => value.kind === "int");
    if (areNumbers && !handle.isObject && size !== undefined && size <= LONGEST_LIST) {
      const known = new Map(cells);
      const list = Array.from({ length: Number(size) }, (_, index) => known.get(BigInt(index))).map((each) =>
        each ? show(each) : "0",
      );
      this.add(
        handle.name,
        moved(`${isConstant(block) && block.number < 0n ? "const " : ""}{${list.join(", ")}}`, handle.offset),
      );
    } else for (const [offset, value] of cells.slice(0, LONGEST_LIST)) this.value(elementOf(handle, offset), value);
    for (const member of this.members.get(block.key) ?? []) this.contents(member);
  }

  private add(name: string, text: string): void {
    this.entries.push({ name, text });
  }
}

const sizeOf = ({ size }: Block): bigint | undefined => (size.value?.kind === "int" ? size.value.value : undefined);
const isConstant = (block: Block): boolean => block.isConstant.value?.kind === "bool" && block.isConstant.value.value;
const moved = (text: string, by: bigint): string => (by === 0n ? text : by > 0n ? `${text} + ${by}` : `${text} - ${-by}`);
const elementOf = ({ name, offset, isObject }: Handle, at: bigint): string => (isObject ? name : `${name}[${at - offset}]`);

function plain(value: Value): string {
  if (value.kind !== "seq") return show(value);
  const { elements } = value;
  return `{${elements.slice(0, LONGEST_LIST).map(plain).join(", ")}${elements.length > LONGEST_LIST ? ", …" : ""}}`;
}
