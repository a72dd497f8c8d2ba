// What the passes may ask about the rest of the program while they work on one routine.
import type { Assumption } from "../../core/assumptions";
import type { Global, Routine, Variable, VariableUse } from "../tree";
import type { Type } from "../types";
import type { Work } from "../work";
import type { Layout } from "./layout";

/** A variable of the whole program: a memory, the allocations, or a leaf of a global that is not in memory. */
export interface State {
  readonly variable: Variable;
  readonly global?: string;
}

/** A pointer parameter that stands for the sequence of the elements from there on. */
export interface View {
  readonly mustBeWritable: boolean;
  /** For each leaf of an element. */
  readonly writes: readonly boolean[];
}

/**
 * How a routine is called in core. The arguments are the leaves of its own, and then the `inputs`. The results are the leaves of its own,
 * those of views that it writes, and then the `outputs`.
 */
export interface Signature {
  readonly name: string;
  /** Those of a function are at one of its labels. */
  readonly inputs: readonly (State & { readonly label?: number })[];
  readonly outputs: readonly State[];
  /** By the place of the parameter. */
  readonly views: readonly (View | undefined)[];
  /** Views that the precondition keeps apart. */
  readonly apart: readonly (readonly [number, number])[];
  /** Views that one claim of the precondition reads together. */
  readonly related: readonly (readonly [number, number])[];
  readonly conduct: Conduct;
}

/** What a routine may do, also through those that it calls. */
export interface Conduct {
  readonly allocates: boolean;
  readonly frees: boolean;
  readonly exits: boolean;
  /** It runs code that Krait has not seen, which may hand it a pointer to any global. */
  readonly isOpen: boolean;
  /** That code may write to any memory. */
  readonly isOpaque: boolean;
  /** Its contract lets it write to memory outside the objects that its arguments point into, and those that it allocates. */
  readonly strays: boolean;
}

export interface Called extends Pick<Routine, "name" | "isMain"> {
  readonly isInlined: boolean;
}

/** With no variable it goes through a pointer. With no type either, it may be to anything but a local whose address is never taken. */
export interface Access {
  readonly variable?: VariableUse;
  readonly type?: Type;
  readonly isWrite: boolean;
  /** It frees the block. Or it touches no cell, but moves or compares a pointer, which must not dangle. */
  readonly life?: "ends" | "needed";
}

/** The accesses of a routine itself, but for those to its own variables, and the routines that it calls. */
export interface Summary {
  readonly accesses: readonly Access[];
  readonly callees: readonly string[];
  /** The globals to which its code makes a pointer. */
  readonly addresses: readonly string[];
}

export interface Context {
  readonly work: Work;
  readonly layout: Layout;
  assumes(assumption: Assumption): boolean;
  /** A caller that asks only these two, and not `work.routine`, outlasts most edits of its callees. */
  callee(id: string): Called;
  summary(id: string): Summary;
  global(name: string): Global | undefined;
  globals(): readonly Global[];
  /** Its place among the globals. */
  numberOf(name: string): number;
  /** Whether some code might have a pointer to this global. */
  isExposed(name: string): boolean;
  isInMemory(name: string): boolean;
  /** The types of the cells of all memories that the program uses. */
  memories(): readonly Type[];
  /** With its pointers in memory, which any routine can be. */
  signature(id: string): Signature;
  /** With views for its pointers, if it can do with those. */
  viewSignature(id: string): Signature | undefined;
  /** Of a function with no definition: all that the axioms about it read. */
  readByAxioms(id: string): readonly State[];
}
