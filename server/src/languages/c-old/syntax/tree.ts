// C and ACSL as they are written, after preprocessing. Names of types are resolved.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Span } from "../../../core/span";
import type { CType, FunctionType, IntegerType } from "../types";

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export interface Named {
  readonly name: string;
  readonly nameSpan: Span;
}

/** The name is empty if a prototype gives none. */
export interface Parameter extends Named {
  readonly type: CType;
}

/** As it is written, without the quotes. */
export type Text = Node<"string"> & { readonly text: string };
export type Call = Node<"call"> & { readonly name: string; readonly args: readonly Expression[] };
export type Binary = Node<"binary"> & { readonly operator: string; readonly left: Expression; readonly right: Expression };
/** The operator is empty for `=`, and `+` for both `+=` and `++`. */
export type Assignment = Node<"assignment"> & {
  readonly operator: string;
  readonly target: Expression;
  readonly value: Expression;
  readonly postfix?: boolean;
};
export type Conditional = Node<"conditional"> & {
  readonly condition: Expression;
  readonly then: Expression;
  readonly otherwise: Expression;
};
export type Binder = Node<"binder"> & {
  readonly binder: string;
  readonly variables: readonly Parameter[];
  readonly body: Expression;
};

export type Expression =
  | (Node<"number"> & { readonly value: bigint; readonly type: IntegerType })
  | Text
  | (Node<"name"> & { readonly name: string })
  | (Node<"unary"> & { readonly operator: string; readonly operand: Expression })
  | Binary
  | Assignment
  | Conditional
  | (Node<"index"> & { readonly array: Expression; readonly index: Expression })
  | Call
  | (Node<"cast"> & { readonly type: CType; readonly operand: Expression })
  | (Node<"sizeof"> & { readonly type?: CType; readonly operand?: Expression })
  | (Node<"list"> & { readonly items: readonly Expression[] })
  | Binder
  | (Node<"let"> & { readonly name: string; readonly value: Expression; readonly body: Expression })
  | (Node<"range"> & { readonly from?: Expression; readonly to?: Expression });

/** `assigns` has any number of terms, and the others have one. */
export interface Clause {
  readonly keyword: "requires" | "ensures" | "assigns" | "assert" | "loop invariant" | "loop assigns" | "loop variant";
  readonly terms: readonly Expression[];
  readonly span: Span;
}

export interface VariableDeclaration extends Node<"variable">, Parameter {
  readonly storage?: "static" | "extern";
  readonly value?: Expression;
}

export interface Enumerator extends Node<"enumerator">, Named {
  readonly value: Expression;
}

export type Loop = Node<"loop"> & {
  readonly clauses: readonly Clause[];
  readonly start?: Statement;
  readonly condition?: Expression;
  readonly step?: Expression;
  readonly body: Statement;
  readonly testsLast?: boolean;
};

/** With no value it is the `default`. */
export interface Case {
  readonly value?: Expression;
  readonly body: readonly Statement[];
  readonly span: Span;
}

export type Switch = Node<"switch"> & { readonly value: Expression; readonly cases: readonly Case[] };

export type Statement =
  | VariableDeclaration
  | Enumerator
  | (Node<"expression" | "assert"> & { readonly value: Expression })
  /** A `sequence` opens no scope. */
  | (Node<"block" | "sequence"> & { readonly body: readonly Statement[] })
  | (Node<"if"> & { readonly condition: Expression; readonly then: Statement; readonly otherwise?: Statement })
  | Loop
  | Switch
  | Node<"break" | "continue">
  | (Node<"return"> & { readonly value?: Expression })
  | (Node<"goto" | "label"> & { readonly label: string });

export interface FunctionDeclaration extends Node<"function">, Named {
  readonly type: FunctionType;
  readonly contract: readonly Clause[];
  readonly body?: readonly Statement[];
  /** Why its body cannot be read. */
  readonly problem?: Diagnostic;
  /** The names that its body applies. */
  readonly calls: ReadonlySet<string>;
}

/** An ACSL `predicate` or `logic` function. */
export interface Definition extends Node<"definition">, Named {
  readonly parameters: readonly Parameter[];
  readonly body: Expression;
}

export type Declaration = VariableDeclaration | Enumerator | FunctionDeclaration | Definition;
