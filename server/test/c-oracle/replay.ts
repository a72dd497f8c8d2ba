// Reads the input of a confirmed failure from its message, as a user would:
//
//     A run that starts with x = 2, p = {3, 1} + 1, q = p - 1, s->a = 0, g = 4 confirms it.
import { type Driver, FAILURES, type Input } from "./generator/drivers";

/** The message does not tell which allocation fails, so each is tried. */
const FAILING = [0n, ...Array.from({ length: 8 }, (_, call) => 1n << BigInt(call))];
const SEVERAL_FAILING = Array.from({ length: 256 }, (_, calls) => BigInt(calls));
const LARGEST_BLOCK = 10_000;

/** Undefined if the message leaves something out, or if the driver cannot make that state. */
export function inputsOf(driver: Driver, message: string): Input[] | undefined {
  const text = /A run(?: that starts with (.*?))? confirms it\./.exec(message)?.at(1) ?? "";
  const reader = new Reader(driver);
  const entries = text === "" ? [] : text.split(/, (?=[^,{}]* = )/);
  if (text.includes("…") || !entries.every((each) => reader.entry(each))) return undefined;
  const input = reader.finish();
  const failing = text.split("succeeds = false").length > 2 ? SEVERAL_FAILING : FAILING;
  return failing.map((each) => new Map([...input, [FAILURES, each]]));
}

/** In the form of the driver's slots. */
const normal = (name: string): string => name.replace("->", "[0].").replace(/^\*(\w+)$/, "$1[0]");

class Reader {
  private readonly input = new Map<string, bigint>();
  private readonly places = new Map<string, { readonly root: number; readonly offset: bigint }>();

  constructor(private readonly driver: Driver) {}

  entry(text: string): boolean {
    const [left, value] = text.split(" = ");
    const name = normal(left);
    if (this.driver.pointers.some((each) => each.name === name)) return this.places.has(name) || this.pointer(name, value);
    // The rest are values that the program never reads, such as those of an array before it is filled.
    const root = /^\w+/.exec(name)?.[0];
    if (![...this.driver.slots.keys()].some((each) => /^\w+/.exec(each)?.[0] === root)) return true;
    // An array of structs is shown member by member.
    const [, member] = /^s\[\](.*)/.exec(name) ?? [];
    return member ? this.cells(`s[0]${member}`, value.slice(1, -1)) : this.cells(name, value);
  }

  private cells(name: string, value: string): boolean {
    if (value.startsWith("{")) {
      const parts = value.slice(1, -1).split(/, (?![^{]*\})/);
      return parts.every((each, i) => each === "" || this.cells(`${name}[${i}]`, each));
    }
    const [, pointer = "", index = "0"] = /^(\w+)\[(-?\d+)\]$/.exec(name) ?? [];
    const place = this.places.get(pointer);
    const slot = place ? `${this.driver.roots[place.root].text}[${place.offset + BigInt(index)}]` : name;
    if (!/^-?\d+$/.test(value) || !this.driver.slots.has(slot)) return false;
    if (!this.input.has(slot)) this.input.set(slot, BigInt(value));
    return true;
  }

  private pointer(name: string, value: string): boolean {
    const { roots, pointers } = this.driver;
    const [, start, sign, distance = "0"] = /^(.*?)(?: ([+-]) (\d+))?$/.exec(value) ?? [];
    const offset = sign === "-" ? -BigInt(distance) : BigInt(distance);
    const count = start.startsWith("{")
      ? start.split(", ").filter((each) => each !== "{}").length
      : /^a block of (\d+) elements?$/.exec(start)?.[1];
    if (count !== undefined) {
      this.input.set(`${name}.size`, BigInt(count));
      const isFilled = !start.startsWith("{") || this.cells(name, start);
      this.places.set(name, { root: roots.findIndex(({ text }) => text === name), offset });
      return isFilled && Number(count) <= LARGEST_BLOCK;
    }
    const root = roots.findIndex(({ text }) => text === normal(start));
    const base =
      this.places.get(start) ?? (start === "NULL" || (root >= 0 && roots[root].length) ? { root, offset: 0n } : undefined);
    if (base) this.places.set(name, { root: base.root, offset: base.offset + offset });
    // No sanitizer would see it leave a member.
    return !!base && !(roots[base.root]?.isMember && pointers.some((each) => each.name === name && each.type.isWhole));
  }

  /** A pointer that the run never looks at gets a block as large as it has to be. */
  finish(): Input {
    const { input, places, driver } = this;
    for (const [i, { name, type }] of driver.pointers.entries()) {
      const { root, offset } = places.get(name) ?? { root: i, offset: 0n };
      if (!places.has(name)) input.set(`${name}.size`, BigInt(type.reach));
      input.set(`${name}.root`, BigInt(root + 1)).set(`${name}.offset`, offset);
    }
    return input;
  }
}
