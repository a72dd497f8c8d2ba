// Finds ACSL's predicates on pointers again in the formulas that they are lowered to.
import { integer } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { BLOCK } from "../../../core/memory";
import { atom, type Printed } from "../../../frontend/printing/precedence";
import { FOREIGN } from "../../../frontend/printing/printer";
import type { Naming } from "./names";
import type { Places } from "./places";
import { isNumber, isSame, linksOf, negated, operandsOf, sidesOf } from "./terms";

/** What is written for the first `count` links of a chain. */
export interface Folded {
  readonly printed: Printed;
  readonly count: number;
}

interface Validity {
  readonly allocations: Expr;
  readonly block: Expr;
  readonly first: Expr;
  readonly last: Expr;
  readonly isWritable: boolean;
  readonly count: number;
}

/** `alive(b) && 0 <= first && last < size(b) && !isConstant(b)`. A bound of 0 is left out, and the last link is only for writing. */
function validityIn(links: readonly Expr[]): Validity | undefined {
  const alive = operandsOf(links.at(0), "alive");
  const lower = sidesOf(links.at(1), "le");
  const upper = sidesOf(links.at(lower ? 2 : 1), "lt");
  if (!alive || !upper || (lower && !isNumber(lower[0], 0n))) return undefined;
  const [[allocations, block], count] = [alive, lower ? 3 : 2];
  if (!isSame(operandsOf(upper[1], "size")?.[0], block)) return undefined;
  const isWritable = isSame(operandsOf(negated(links.at(count)), "isConstant")?.[0], block);
  return { allocations, block, first: lower?.[1] ?? integer(0), last: upper[0], isWritable, count: count + Number(isWritable) };
}

function isEmptiness(link: Expr | undefined, first: Expr, last: Expr): boolean {
  const sides = sidesOf(link, "lt");
  return isSame(sides?.[0], last) && isSame(sides?.[1], first);
}

export class Sets {
  constructor(
    private readonly places: Places,
    private readonly naming: Naming,
  ) {}

  /** Of a chain of `&&`. */
  conjunction(links: readonly Expr[]): Folded | undefined {
    const validity = validityIn(links);
    if (!validity) return undefined;
    const { first, last, count } = validity;
    const isFull = isSame(first, last) || (first.kind === "integer" && last.kind === "integer" && first.value < last.value);
    return isFull ? { printed: this.valid(validity), count } : undefined;
  }

  /** Of a chain of `||`. */
  disjunction(links: readonly Expr[]): Folded | undefined {
    const parts = links.length > 1 ? linksOf(links[1], "and") : [];
    const validity = validityIn(parts);
    if (validity?.count === parts.length && isEmptiness(links[0], validity.first, validity.last))
      return { printed: this.valid(validity), count: 2 };
    return this.separation(links);
  }

  private valid({ allocations, block, first, last, isWritable }: Validity): Printed {
    const set = () => this.places.pointer(block, first, last).text;
    return this.naming.asOf(allocations, () => atom(`\\valid${isWritable ? "" : "_read"}(${set()})`));
  }

  /** The blocks differ, or a range is empty, or one range lies before the other. */
  private separation([head, ...rest]: readonly Expr[]): Folded | undefined {
    const blocks = sidesOf(negated(head), "eq");
    if (blocks?.[0].type.kind !== "domain" || blocks[0].type.name !== BLOCK) return undefined;
    const folded = (ranges: readonly (readonly [Expr, Expr])[], count: number): Folded | undefined => {
      // `a != b || i != j` is the same with the blocks either way round, so take the way that C can write.
      const sets = [
        [1, 0],
        [0, 1],
      ].map((order) => ranges.map(([first, last], i) => this.places.pointer(blocks[order[i]], first, last).text).join(", "));
      const written = sets.find((each) => !each.includes(FOREIGN));
      return written === undefined ? undefined : { printed: atom(`\\separated(${written})`), count };
    };
    const cells = sidesOf(rest.at(0), "ne");
    if (cells)
      return folded(
        cells.map((each) => [each, each]),
        2,
      );
    for (let empties = 0; empties <= 2; empties++) {
      const [one, other] = [sidesOf(rest.at(empties), "lt"), sidesOf(rest.at(empties + 1), "lt")];
      if (!one || !other) continue;
      const ranges = [
        [other[1], one[0]],
        [one[1], other[0]],
      ] as const;
      const open = ranges.filter(([first, last]) => !isSame(first, last));
      if (open.length === empties && open.every(([first, last], i) => isEmptiness(rest[i], first, last)))
        return folded(ranges, empties + 3);
    }
    return undefined;
  }
}
