// What names mean at a place in a function.
import type { Expr, Variable } from "../../../core/expressions";
import type { Span } from "../../../core/span";
import { illTyped } from "../problems";
import type { FunctionDeclaration, Named } from "../syntax/tree";
import type { CType } from "../types";
import type { Value } from "./build";
import type { Code, Target } from "./code";
import type { Unit } from "./unit";

/** A C variable. An array, and the block that a pointer owns, is one sequence. */
export interface Storage {
  readonly variable: Variable;
  readonly type: CType;
  /** The declared size of each dimension, where that is a constant. */
  readonly sizes: readonly (bigint | undefined)[];
  /** The code's age when it came to be; 0 for a global. */
  readonly age: number;
  /** Of a parameter or global of the function that is verified: its value at the start. */
  readonly entry?: Variable;
  /** It belongs to the caller, so it cannot be allocated or freed here. */
  readonly lent?: boolean;
  /** For each other name in scope that stands for it or for a part of it, how many indices lead there. */
  readonly aliases: number[];
}

/** A variable, a row or a cell. Nothing that the indices read changes while the place is in use. */
export interface Place {
  readonly storage: Storage;
  readonly indices: readonly Expr[];
  readonly type: CType;
}

/** A `reference` is a pointer to the place. */
export type Binding =
  { readonly kind: "place" | "reference"; readonly place: Place } | { readonly kind: "value"; readonly value: Value };

/** Gives the variable that holds the value which a C variable had at some time. */
export type Moment = (storage: Storage, span: Span) => Variable;

export class Names {
  private readonly bindings = new Map<string, Binding>();
  readonly ownAliases: Named[] = [];
  /** What to do when the scope ends. */
  readonly endings: (() => void)[] = [];

  constructor(private readonly outer?: Names) {}

  find(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.outer?.find(name);
  }

  /** Those in scope that are other names for something. They get their meaning where they are declared, and not at run time. */
  get aliases(): Named[] {
    return [...this.ownAliases, ...(this.outer?.aliases ?? [])];
  }

  bind({ name, nameSpan }: Named, binding: Binding): void {
    if (name !== "" && this.bindings.has(name)) illTyped(nameSpan, `${name} is declared twice in this scope.`);
    this.bindings.set(name, binding);
  }
}

export interface Label extends Target {
  /** The first `goto` to it. */
  use?: Span;
  placed?: boolean;
  /** The aliases in scope at the label, and at each `goto` to it. */
  needed?: readonly Named[];
  offered?: (readonly Named[])[];
}

/** One run of a function's body. */
export interface Frame {
  readonly declaration: FunctionDeclaration;
  readonly caller?: Frame;
  /** The code's age when it began. */
  readonly age: number;
  readonly result?: Place;
  readonly end: Target;
  readonly labels: Map<string, Label>;
}

export interface Scope {
  readonly unit: Unit;
  readonly code: Code;
  readonly names: Names;
  readonly frame?: Frame;
  readonly exit?: Target;
  readonly next?: Target;
  /** In ACSL, where nothing has an effect and no integer has a limit. */
  readonly logic?: boolean;
  readonly inLoopCondition?: boolean;
  /** By ACSL's labels. */
  readonly moments: Readonly<Record<string, Moment | undefined>>;
  /** When variables are read, if not now. Inside `\old` or `\at`, `around` is the span of that. */
  readonly moment?: Moment;
  readonly around?: Span;
  readonly result?: Value;
  /** The ACSL definitions that are being expanded. */
  readonly expanding?: readonly string[];
}

export function inside<Result>(scope: Scope, work: (inner: Scope) => Result, names = new Names(scope.names)): Result {
  const result = work({ ...scope, names });
  for (const ending of names.endings) ending();
  return result;
}

export function whole(storage: Storage): Place {
  return { storage, indices: [], type: storage.type };
}
