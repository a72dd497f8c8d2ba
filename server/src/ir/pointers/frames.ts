// `assigns`, `loop assigns` and `frees` become claims that everything else is as it was.
import { STORAGE } from "../../core/memory";
import { isWritten, spelled } from "../../core/origin";
import type { Span } from "../../core/span";
import { at, binary, forall, implies, integer, isTrue, not, old, truth, use } from "../build";
import { printExpression } from "../print";
import { type Assigns, type Expr, PRE, type Variable } from "../tree";
import { INT, spell } from "../types";
import type { Conduct, Context } from "./context";
import { type Footprint, isInParts } from "./footprints";
import { indicesIn, type Range } from "./layout";
import { atLabel } from "./moments";
import { type Cells, cellsOf, hasCell, leavesAt } from "./paths";
import { type Mode, element } from "./places";
import { everywhere, implied } from "./shapes";
import { alive, BLOCK, blockOf, compared, every, isFalse, load, operation, rootOf, some } from "./terms";
import type { Values } from "./values";

/** A set of cells of one variable of core. */
export type Extent = { readonly variable: Variable } & (
  { readonly cells: Cells } | { readonly ranges: readonly Range[]; readonly isSet: Expr }
);

type Changes = Pick<Conduct, "allocates" | "frees">;

export class Frames {
  constructor(
    private readonly context: Context,
    private readonly values: Values,
  ) {}

  extentsOf(place: Expr, mode: Mode = "precondition"): Extent[] {
    const { places, variables } = this.values;
    const { span } = place;
    const cursor = place.kind === "variable" ? variables.cursor(place) : undefined;
    if (cursor)
      return [cursor.state, ...cursor.indices].flatMap((variable) =>
        variable ? { variable, ranges: [], isSet: truth(true, span) } : [],
      );
    const path = places.place(place, mode);
    const { root, steps } = path;
    if (root.kind === "storage")
      return leavesAt(root, steps).flatMap(({ value }) =>
        value.kind === "variable" ? { variable: value, ranges: indicesIn(steps), isSet: places.isSet(path, span) } : [],
      );
    return this.context.layout.leaves(path.type, span).flatMap((leaf) => {
      const memory = variables.memory(leaf.type, span);
      return memory.kind === "variable" ? { variable: memory, cells: cellsOf(root, [...steps, ...leaf.steps]) } : [];
    });
  }

  /** That of the `changed` variables only what the clause lists differs from its value at the label. A contract's list is of that moment too. */
  written(clause: Assigns, changed: readonly Variable[], label: string, { allocates }: Changes): Expr[] {
    const { span } = clause;
    const keyword = label === PRE ? "assigns" : "loop assigns";
    const extents = clause.places.flatMap((each) => this.extentsOf(each, label === PRE ? "precondition" : "logic"));
    const timed = (term: Expr, bound: readonly Expr[] = []) => (label === PRE ? atLabel(term, PRE, bound) : term);
    const condition = timed(this.values.scalar(clause.condition, "precondition"));
    return changed.flatMap((variable) => {
      const own = extents.filter((each) => each.variable.name === variable.name);
      const isMemory = variable.type.kind === "memory";
      const isOutside = (...indices: Expr[]) =>
        timed(
          every(
            span,
            own.map((each) => outside(each, indices, span)),
          ),
          indices,
        );
      const claim = isMemory
        ? this.cellsKept(variable, label, span, (block, offset) =>
            every(span, [...(allocates ? [this.wasAlive(block, label)] : []), isOutside(block, offset)]),
          )
        : this.leafKept(variable, label, span, isOutside);
      if (!claim) return [];
      const name = isMemory
        ? `some ${spell(variable.type.args[0])} in memory`
        : spelled(this.values.variables.leaves.get(variable.name)?.region.variable ?? variable);
      const what =
        own.length > 0 || isMemory
          ? `${name} might be changed outside the cells that`
          : `${name} might be changed, which is not among what`;
      return {
        ...at(span, implies(condition, claim)),
        reason: { code: "assigns.exceeded", text: `${what} \`${keyword}\` lists.`, goal: this.context.work.quote(span) },
      };
    });
  }

  /** Only what the user can name needs to be listed. */
  isListable({ name, type }: Variable): boolean {
    const whole = this.values.variables.leaves.get(name)?.region.variable;
    return type.kind === "memory" || (!!whole && isWritten(whole));
  }

  private leafKept(variable: Variable, label: string, span: Span, isOutside: (...indices: Expr[]) => Expr): Expr | undefined {
    const depth = indicesIn(this.values.variables.leaves.get(variable.name)?.leaf.steps ?? []).length;
    if (isFalse(isOutside(...Array.from({ length: depth }, () => use({ name: "index", type: INT, span }))))) return undefined;
    return everywhere(this.context.work.names, use(variable, span), depth, (cell, indices) => {
      const before = indices.reduce((row, index) => element(row, index, span, true), old(use(variable, span), label));
      return implies(isOutside(...indices), binary("eq", cell, before));
    });
  }

  private cellsKept(memory: Variable, label: string, span: Span, premise: (block: Expr, offset: Expr) => Expr): Expr {
    const { names } = this.context.work;
    const variables = [names.temporary("block", BLOCK, span), names.temporary("offset", INT, span)];
    const [block, offset] = variables.map((each) => use(each));
    const now = load(use(memory, span), block, offset);
    const before = load(old(use(memory, span), label), block, offset);
    return at(span, forall(variables, implies(premise(block, offset), binary("eq", now, before)), [now], [before]));
  }

  private wasAlive(block: Expr, label: string): Expr {
    return alive(this.values.variables.allocations(block.span, label), block);
  }

  /** The blocks that are sure to be still alive. */
  private survives(block: Expr, label: string, frees: boolean, freed?: readonly Expr[]): Expr {
    const { span } = block;
    if (!frees) return this.wasAlive(block, label);
    const isSpared =
      freed &&
      every(
        span,
        freed.map((each) => binary("ne", rootOf(block), blockOf(atLabel(this.values.scalar(each, "precondition"), PRE)))),
      );
    const isOffHeap = binary("ne", operation("storage", INT, block), integer(STORAGE.heap, span));
    return every(span, [this.wasAlive(block, label), some(span, [isOffHeap, ...(isSpared ? [isSpared] : [])])]);
  }

  stillAlive(label: string, frees: boolean, span: Span, freed?: readonly Expr[]): Expr {
    const variable = this.context.work.names.temporary("block", BLOCK, span);
    const now = alive(this.values.variables.allocations(span), use(variable));
    const claim = forall([variable], implies(this.survives(use(variable), label, frees, freed), now), [now]);
    const text = freed ? "a block might be freed that `frees` does not list." : "a block might not be alive any more.";
    return implied(
      at(freed?.at(0)?.span ?? span, claim),
      frees ? "no other block is freed" : "no block is freed",
      text,
      "assigns.exceeded",
    );
  }

  /** That the memories which the statements change are as they were outside their footprint. */
  inferred(footprint: Footprint, changed: readonly Variable[], span: Span): Expr[] {
    const { label, conduct } = footprint;
    return changed.flatMap((memory) => {
      const parts = memory.type.kind === "memory" ? footprint.of(memory) : undefined;
      if (!parts) return [];
      const keyOf = (part: (typeof parts)[number]) =>
        [part.block, part.inside, part.tag].map((each) => each && printExpression(each)).join();
      const distinct = [...new Map(parts.map((each) => [keyOf(each), each])).values()];
      const claim = this.cellsKept(memory, label, span, (block) => {
        const inside = isInParts(distinct, block);
        return every(span, [
          ...(conduct.allocates ? [this.survives(block, label, conduct.frees)] : []),
          ...(isFalse(inside) ? [] : [not(inside)]),
        ]);
      });
      return implied(claim, "no other block changes", "it might write to a block that it was not given.");
    });
  }
}

/** The indices are a block and an offset if the extent is in memory. */
function outside(extent: Extent, indices: readonly Expr[], span: Span): Expr {
  if ("cells" in extent) return not(hasCell(extent.cells, indices[0], indices[1]));
  const beyond = extent.ranges.flatMap(({ first, last }, depth) => {
    if (first && first === last) return [compared("ne", indices[depth], first)];
    return [...(first ? [compared("lt", indices[depth], first)] : []), ...(last ? [compared("lt", last, indices[depth])] : [])];
  });
  return some(span, [...(isTrue(extent.isSet) ? [] : [not(extent.isSet)]), ...beyond]);
}
