// Cells of sequences and of `core/memory.ts`, and pointers to them, as C writes them: `a[i].x`, `p->next`, `*p`, `&x`.
import type { Expr } from "../../../core/expressions";
import { ROW } from "../../../core/memory";
import { atom, enclosed, Level, type Printed } from "../../../frontend/printing/precedence";
import { FOREIGN, type TablePrinter } from "../../../frontend/printing/printer";
import { type Naming, placementOf } from "./names";
import { isNumber, isSame, operandsOf, without } from "./terms";

/** What offsets in a block count from: a pointer, an array, or an object that is no array. */
interface Base {
  readonly kind: "pointer" | "array" | "single";
  readonly printed: Printed;
  /** The index of an offset. */
  readonly index: (offset: Expr) => Expr | undefined;
}

/** A place, and if it is `*p` then `p`. */
type Place = Printed & { readonly pointer?: Printed };

const pointee = (pointer: Printed): Place => ({ text: `*${enclosed(pointer, Level.unary)}`, level: Level.unary, pointer });
const addressOf = (place: Place): Printed => place.pointer ?? { text: `&${enclosed(place, Level.unary)}`, level: Level.unary };

/** `selector` is empty, or starts with a dot. */
function selected(place: Place, selector: string): Place {
  if (selector === "") return place;
  return atom(
    place.pointer ? `${enclosed(place.pointer, Level.atom)}->${selector.slice(1)}` : enclosed(place, Level.atom) + selector,
  );
}

export class Places {
  constructor(
    private readonly printer: TablePrinter,
    private readonly naming: Naming,
  ) {}

  /** `wrap` is written inside the `\at` of an earlier array. */
  element(array: Expr, indices: readonly Expr[], wrap: (place: Printed) => Printed = (place) => place): Printed {
    if (array.kind === "collection" && array.operator === "index")
      return this.element(array.args[0], [array.args[1], ...indices], wrap);
    // The address of a variable is passed as a sequence of its value.
    const only =
      array.kind === "collection" && array.operator === "literal" && array.args.length === 1
        ? this.printer.print(array.args[0])
        : undefined;
    if (only && indices.every((each, depth) => depth === 0 && isNumber(each, 0n))) {
      this.naming.isApproximate = true;
      return wrap(indices.length > 0 ? only : addressOf(only));
    }
    if (array.kind !== "variable")
      return wrap(indices.reduce((row, index) => this.subscript(row, index), this.printer.print(array)));
    return this.naming.asOf(array, () => {
      const [name, ...selectors] = placementOf(array)?.around ?? [];
      let place: Place = selectors.length > 0 && !placementOf(array)?.view?.hasMoved ? atom(name) : this.naming.plain(array);
      for (const [depth, index] of indices.entries()) {
        const selector = selectors.at(depth) ?? "";
        const cursor = depth === 0 ? this.throughCursor(place, index) : undefined;
        place = selected(
          cursor ??
            (depth === 0 && placementOf(array)?.view?.isSingle && isNumber(index, 0n)
              ? pointee(place)
              : this.subscript(place, index)),
          selector,
        );
      }
      return wrap(place);
    });
  }

  /** `a[p - a + 1]` is `p[1]`. */
  private throughCursor(array: Printed, index: Expr): Place | undefined {
    let pointer: Printed | undefined;
    const rest = without(index, (term) => {
      const [name, start = "", label] = placementOf(term)?.distance ?? [];
      if (name !== undefined && this.naming.at(label, () => atom(start)).text === array.text)
        pointer = this.naming.asOf(term, () => atom(name));
      return pointer !== undefined;
    });
    return pointer && rest && (isNumber(rest, 0n) ? pointee(pointer) : this.subscript(pointer, rest));
  }

  private subscript(array: Printed, index: Expr): Printed {
    return atom(`${enclosed(array, Level.atom)}[${this.printer.text(index)}]`);
  }

  load(memory: Expr, block: Expr, offset: Expr): Printed {
    return memory.kind === "variable" ? this.naming.asOf(memory, () => this.cell(block, offset)) : atom(FOREIGN);
  }

  cell(block: Expr, offset: Expr): Place {
    const base = this.base(block);
    const index = base?.index(offset);
    if (!base || !index) return atom(FOREIGN);
    if (base.kind === "array" || !isNumber(index, 0n)) return this.subscript(this.start(base), index);
    return base.kind === "single" ? base.printed : pointee(base.printed);
  }

  /** With `last`, the set of the pointers from the offset up to that one. */
  pointer(block: Expr, offset: Expr, last: Expr = offset): Printed {
    if (operandsOf(block, "nowhere") && isNumber(offset, 0n)) return atom(this.naming.setting === "code" ? "NULL" : "\\null");
    const base = this.base(block);
    const [from, to] = [offset, last].map((each) => base?.index(each));
    if (!base || !from || !to) return atom(FOREIGN);
    return isSame(from, to) ? this.shifted(this.start(base), from) : this.range(this.start(base), from, to);
  }

  shifted(pointer: Printed, index: Expr): Printed {
    if (isNumber(index, 0n)) return pointer;
    const [sign, by] = index.kind === "unary" && index.operator === "negate" ? ["-", index.operand] : ["+", index];
    return { text: `${enclosed(pointer, Level.sum)} ${sign} ${this.printer.operand(by, Level.product)}`, level: Level.sum };
  }

  range(pointer: Printed, first: Expr, last: Expr): Printed {
    const [from, to] = [first, last].map((each) => this.printer.operand(each, Level.sum));
    return { text: `${enclosed(pointer, Level.sum)} + (${from} .. ${to})`, level: Level.sum };
  }

  /** A pointer to its first cell. */
  block(block: Expr): Printed {
    if (operandsOf(block, "nowhere")) return atom("\\null");
    const base = this.base(block);
    if (!base) return atom(FOREIGN);
    if (base.kind !== "pointer") return this.start(base);
    // ACSL has a word only for the whole object, of which the block may be a member.
    this.naming.isApproximate = true;
    return atom(`\\base_addr(${base.printed.text})`);
  }

  /** Any pointer into it. */
  inside(block: Expr): Printed {
    const base = this.base(block);
    return base ? this.start(base) : atom(FOREIGN);
  }

  private start({ kind, printed }: Base): Printed {
    return kind === "single" ? addressOf(printed) : printed;
  }

  private base(block: Expr): Base | undefined {
    const object = (printed: Printed, isArray: boolean): Base => ({
      kind: isArray ? "array" : "single",
      printed,
      index: (offset) => offset,
    });
    /** With no word on it, a block of one cell is no array. */
    const isArray = (name: Expr, size: Expr) => (name.origin?.around ? name.origin.around.length > 1 : !isNumber(size, 1n));
    const [pointer] = operandsOf(block, "block") ?? [undefined];
    if (pointer) {
      const index = (offset: Expr) => without(offset, (term) => isSame(operandsOf(term, "offset")?.[0], pointer));
      return { kind: "pointer", printed: this.printer.print(pointer), index };
    }
    const [part] = operandsOf(block, "root") ?? [undefined];
    if (part) return object(atom(`\\base_addr(${this.inside(part).text})`), true);
    const member = operandsOf(block, "member");
    if (member) {
      const [parent, position, tag, size] = member;
      const whole = this.cell(parent, position);
      if (isNumber(tag, ROW)) return object(whole, true);
      return object(selected(whole, `.${tag.origin?.spelling ?? FOREIGN}`), isArray(tag, size));
    }
    const global = operandsOf(block, "object");
    if (global) return object(atom(global[0].origin?.spelling ?? FOREIGN), isArray(global[0], global[1]));
    if (block.kind !== "variable") return undefined;
    const around = placementOf(block)?.around;
    return around && object(atom(around[0]), around.length > 1);
  }
}
