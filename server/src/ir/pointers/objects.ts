// Gives an object its first value: a local where it is declared, and a global at the start of the program.
import type { Span } from "../../core/span";
import { binary, declare, HIDDEN, integer, truth } from "../build";
import { variablesIn } from "../traversal";
import type { Block, Expr, Statement, Variable } from "../tree";
import type { Context } from "./context";
import { exactly, indicesIn, isCompound, type Step } from "./layout";
import type { Path, Storage } from "./paths";
import { cellsIn } from "./places";
import { everywhere } from "./shapes";
import { assume, inTurn, type Write } from "./steps";
import { isZero, load, operandsOf, operation } from "./terms";
import { type Values, zeroOf } from "./values";

/** An initialiser of more cells is not spelled out as a literal, unless it gives most of them. */
const FEW_CELLS = 64;

const isAggregate = (expr: Expr): expr is Expr & { kind: "builtin" } => expr.kind === "builtin" && expr.operator === "aggregate";
const givenCells = (expr: Expr): number => (isAggregate(expr) ? expr.args.reduce((sum, each) => sum + givenCells(each), 0) : 1);

export const variablesOf = ({ leaves }: Storage): Variable[] =>
  leaves.flatMap(({ value }) => (value.kind === "variable" ? value : []));

export class Objects {
  constructor(
    private readonly context: Context,
    private readonly values: Values,
  ) {}

  /** Its leaves are arbitrary, but for their shapes. */
  declared(storage: Storage, span: Span): Block {
    const leaves = variablesOf(storage);
    return [
      ...leaves.map((each) => declare(each)),
      ...leaves.flatMap((each) => this.values.variables.shapeOf(each, span).flatMap((fact) => assume(fact))),
    ];
  }

  /** Declares the variable if it is not in memory. */
  initialised(variable: Variable, value: Expr | undefined, node: Statement): Block {
    const { span } = node;
    const { places } = this.values;
    const path = places.variable(variable, span);
    const { root } = path;
    const isSparse = !!value && isAggregate(value) && (root.kind !== "storage" || this.isSparse(value));
    if (value && isSparse) {
      const start =
        root.kind === "storage" ? [...this.declared(root, span), ...this.zeroed(root.leaves, span)] : this.cleared(path, span);
      return [...start, ...inTurn(this.nonZero(path, value), node)];
    }
    const writes = value ? places.write(path, this.values.leaves(value, "code"), span, true) : [];
    if (root.kind !== "storage") return inTurn(writes, node);
    const own = variablesOf(root);
    if (own.length === 1 && !isCompound(variable.type))
      return [{ ...node, kind: "declare", variable: own[0], value: writes.at(0)?.[1] }];
    const readsItself = !value || variablesIn([value]).has(variable.name);
    return [...(readsItself ? this.declared(root, span) : own.map((each) => declare(each))), ...inTurn(writes, node)];
  }

  private isSparse(value: Expr): boolean {
    const cells = this.context.layout.leaves(value.type, value.span).reduce((sum, each) => sum + cellsIn(each), 0);
    return cells > FEW_CELLS && 2 * givenCells(value) < cells;
  }

  /** Of variables that have just been declared. */
  zeroed(leaves: Storage["leaves"], span: Span): Block {
    return leaves.flatMap(({ value, steps, type }) => {
      const isZeroCell = (cell: Expr) => binary("eq", cell, zeroOf(type, span));
      return assume(everywhere(this.context.work.names, { ...value, span }, indicesIn(steps).length, isZeroCell));
    });
  }

  /** The whole block becomes zero, or with `seed` unknown. */
  cleared({ root, type }: Path, span: Span, seed?: Expr): Block {
    if (root.kind === "storage") return [];
    const memories = this.context.layout.leaves(type, span).map((each) => this.values.variables.memory(each.type, span));
    const distinct = [...new Map(memories.map((each) => [[...variablesIn([each])].join(), each])).values()];
    const changed = (memory: Expr) =>
      seed ? operation("forget", memory.type, memory, root, seed) : operation("clear", memory.type, memory, root);
    return inTurn(
      distinct.map((each) => [each, changed(each)]),
      { kind: "block", body: [], span, origin: HIDDEN },
    );
  }

  private nonZero(path: Path, value: Expr): Write[] {
    const { type, span } = value;
    if (isZero(value) || value.kind === "null") return [];
    if (!isAggregate(value)) return this.values.places.write(path, this.values.leaves(value, "code"), span, true);
    const members = this.context.layout.members(type);
    // The solver can take the end of a string as a witness only if a term names it.
    const end = type.kind === "vector" && type.args[0].name === "char" ? value.args.findIndex(isZero) : -1;
    return value.args.flatMap((part, i) => {
      const step: Step = type.kind === "struct" ? members[i] : exactly(integer(i, span), integer(type.length ?? 0n, span));
      // A part may have a narrower type than its cell, and each type has a memory of its own.
      const own = { ...path, steps: [...path.steps, step], type: type.kind === "struct" ? members[i].type : type.args[0] };
      return i === end ? this.values.places.write(own, [part], span, true) : this.nonZero(own, part);
    });
  }

  /**
   * No run changes a constant, so one in memory has its initial value at any moment. This says so of those that the expressions name,
   * and of all that their values point to.
   */
  constants(roots: readonly Expr[], span: Span): Block {
    const { places } = this.values;
    const names = variablesIn(roots);
    const facts: Expr[] = [];
    for (const name of names) {
      const { variable, value } = this.context.global(name) ?? {};
      if (!variable?.isConstant || !value) continue;
      for (const each of variablesIn([value])) names.add(each);
      const path = places.variable(variable, span);
      if (path.root.kind === "storage") continue;
      for (const [memory, stored] of places.write(path, this.values.leaves(value, "logic"), span, true)) {
        const [, block, offset, cell] = operandsOf(stored, "store") ?? [];
        facts.push(binary("eq", load(memory, block, offset), cell));
      }
    }
    return assume(balanced(facts, span));
  }
}

/** A long table would make a chain of `and`s too deep. */
function balanced(facts: readonly Expr[], span: Span): Expr {
  if (facts.length <= 1) return { ...(facts.at(0) ?? truth(true, span)), span };
  const middle = facts.length >> 1;
  return binary("and", balanced(facts.slice(0, middle), span), balanced(facts.slice(middle), span));
}
