// The state of one run: what all threads share, and what one activation of a routine, a thread or a block has.
import assert from "node:assert/strict";
import type { Class, Expr, Program, Routine } from "../../../src/ir/tree";
import { substituteType, type Type } from "../../../src/ir/types";
import type { Dice } from "../../soundness/dice";
import { uncovered } from "./faults";
import { Fraction } from "./fraction";
import { Holdings, type Resource } from "./holdings";
import type { Team } from "./parallel";
import { Scheduler, type Thread } from "./threads";
import { areEqual, Cell, type Monitor, type Value } from "./values";

/** An instance of a predicate. It has the resources that were folded into it. */
export interface Folded extends Resource {
  readonly args: readonly Value[];
  readonly contents: Holdings;
}

export class Machine {
  readonly scheduler: Scheduler;
  /** The constructs that have been run. */
  readonly seen = new Set<string>();
  /** Counts the writes. */
  time = 0;
  longestArray = 0;
  private readonly instances: Folded[] = [];

  constructor(
    private readonly program: Program,
    private readonly dice: Dice,
    private readonly counted: boolean,
  ) {
    this.scheduler = new Scheduler(dice);
  }

  nothing(): Holdings {
    return new Holdings(this.counted);
  }

  routine(id: string): Routine {
    return this.program.routines.find((each) => each.id === id) ?? assert.fail(`There is no routine ${id}.`);
  }

  classOf({ name }: Type): Class {
    return this.program.classes.find(({ type }) => type.name === name) ?? assert.fail(`There is no class ${name}.`);
  }

  instance(name: string, args: readonly Value[]): Folded {
    const known = this.instances.find((each) => each.name === name && each.args.every((arg, i) => areEqual(arg, args[i])));
    if (known) return known;
    const made = { name, args, contents: this.nothing() };
    this.instances.push(made);
    return made;
  }

  arbitrary({ kind }: Type): Value {
    if (kind === "int") return BigInt(this.dice.below(7) - 2);
    if (kind === "boolean") return this.dice.oneIn(2);
    if (kind === "frac" || kind === "zfrac" || kind === "rational") return new Fraction(1n, BigInt(1 + this.dice.below(3)));
    return kind === "class" || kind === "array" ? null : uncovered(kind);
  }
}

export interface Invariant {
  readonly monitor: Monitor;
  readonly assertion: Expr;
}

export interface Frame {
  readonly machine: Machine;
  readonly thread: Thread;
  readonly holdings: Holdings;
  readonly variables: Map<string, Cell>;
  readonly routine: Routine;
  readonly typeArgs: readonly Type[];
  /** The start of the routine, for `\old`. */
  readonly entry: { readonly time: number; readonly parameters: ReadonlyMap<string, Cell> };
  /** The `context_everywhere` clauses in force. */
  readonly everywhere: readonly Expr[];
  readonly invariants: ReadonlyMap<string, Invariant>;
  readonly team?: Team;
  /** In a specification. Its reads are no part of the run: they take no turn, and cannot race. */
  readonly isGhost?: boolean;
  /** Under `\old`, the time at which the heap is read. */
  readonly past?: number;
}

export const actualType = ({ routine, typeArgs }: Frame, type: Type): Type =>
  substituteType(type, routine.typeParameters, typeArgs);

/** A scope inside this one, with further variables. */
export function within(frame: Frame, bindings: readonly (readonly [string, Value])[] = []): Frame {
  const variables = new Map(frame.variables);
  for (const [name, value] of bindings) variables.set(name, new Cell(name, value));
  return { ...frame, variables };
}

type Caller = Pick<Frame, "machine" | "thread" | "holdings" | "isGhost" | "past">;

/** The frame of a routine, which still has the holdings of its caller. */
export function activate(caller: Caller, routine: Routine, typeArgs: readonly Type[], args: readonly Value[]): Frame {
  const { machine, thread, holdings, isGhost, past } = caller;
  const cells = () => new Map(routine.parameters.map(({ name }, i) => [name, new Cell(name, args[i])]));
  return {
    ...{ machine, thread, holdings, isGhost, past, routine, typeArgs },
    variables: cells(),
    entry: { time: machine.time, parameters: cells() },
    everywhere: routine.contract.everywhere,
    invariants: new Map(),
  };
}
