// What names mean at a place in the text, and what else the checker knows there.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Span } from "../../../core/span";
import { Abandoned, Expansion } from "../../../frontend/problems";
import type { Expr, Statement, Variable } from "../../../ir/tree";
import type { Type } from "../../../ir/types";
import { Names } from "../../../ir/work";
import { illTyped } from "../problems";
import type { Named } from "../syntax/tree";
import type { Callable, FunctionSymbol, GlobalSymbol, LogicSymbol, Symbols } from "./symbols";
import type { CType, IntegerType } from "./types";

export interface Local {
  readonly kind: "local";
  readonly variable: Variable;
  readonly type: CType;
  /** A `value` is bound in ACSL, and is the same at all moments. An `argument` is a parameter, as its contract sees it. */
  readonly role: "object" | "argument" | "value";
  /** The `clock` at its declaration. */
  readonly since: number;
  readonly isGhost?: boolean;
}

export type Binding =
  | Local
  | GlobalSymbol
  | FunctionSymbol
  | { readonly kind: "enumerator"; readonly value: bigint; readonly type: IntegerType }
  | { readonly kind: "typedef"; readonly type: CType }
  /** Its declaration has this error, which each use raises again. */
  | { readonly kind: "broken"; readonly problem: Diagnostic };

/** A label that ACSL can name. */
export interface Moment {
  readonly label: string;
  /** Only the locals from before this `clock` exist then. */
  readonly clock: number;
  isUsed?: boolean;
}

/** One level of nested scopes. */
export class Level {
  readonly names = new Map<string, Binding>();
  readonly tags = new Map<string, CType>();
  readonly moments = new Map<string, Moment>();
  /** For each function, the number of the top-level declaration from which on its parameters are declared. */
  readonly prototypes = new Map<string, number>();

  constructor(readonly outer?: Level) {}

  find<Found>(look: (level: Level) => Found | undefined): Found | undefined {
    return look(this) ?? this.outer?.find(look);
  }
}

/** A translation unit. */
export class Unit {
  readonly level = new Level();
  readonly logic = new Map<string, LogicSymbol[]>();
  /** By name, the error in the heading of a predicate or a logic function. */
  readonly brokenLogic = new Map<string, Diagnostic>();
  /** The number of the top-level declaration that first has each name. */
  readonly positions = new Map<string, number>();
}

/** The state of checking one routine, lemma or declaration. */
export class Task {
  readonly uses = new Set<Callable>();
  readonly expansion: Expansion;
  /** To be declared before the statement that is being checked. */
  readonly temporaries: Variable[] = [];
  /** The names of the locals that ghost code may write. */
  readonly ghosts = new Set<string>();
  readonly names = new Names();
  clock = 0;

  constructor(private readonly symbols: Symbols) {
    symbols.expanded += symbols.latest?.nodes ?? 0;
    this.expansion = symbols.latest = new Expansion(symbols.expanded);
  }

  variable({ name, nameSpan }: Named, type: Type): Variable {
    if (this.symbols.globals.has(name)) this.names.reserve(name);
    return name === "" ? this.names.temporary("argument", type, nameSpan) : this.names.named(name, type, nameSpan);
  }
}

/** Where `break` or `continue` goes. */
export interface Target {
  readonly label: string;
  jumps: number;
}

export interface Cases {
  readonly type: IntegerType;
  /** The label of each value, and under `undefined` that of `default`. */
  readonly labels: Map<bigint | undefined, Statement & { readonly kind: "label" }>;
}

/** One that the user has named. */
export interface Label {
  readonly label: string;
  isPlaced?: boolean;
  isGhost?: boolean;
  firstJump?: Span;
}

/** Of the function whose body is being checked. */
export interface Body {
  readonly symbol: FunctionSymbol;
  readonly result: CType;
  readonly labels: Map<string, Label>;
  /** The variables that keep the lengths of arrays. */
  readonly lengths: Set<string>;
  readonly report: (problem: Diagnostic) => void;
}

export interface Logic {
  /** When memory is read. Absent where each read needs an `\at`, and `timeless` then says why. */
  readonly moment?: Moment;
  readonly timeless?: string;
  readonly result?: { readonly variable: Variable; readonly type: CType };
}

export interface Scope {
  readonly symbols: Symbols;
  readonly unit: Unit;
  /** The number of the top-level declaration. */
  readonly position: number;
  readonly level: Level;
  readonly task: Task;
  /** Present in ACSL. */
  readonly logic?: Logic;
  readonly body?: Body;
  readonly isGhost?: boolean;
  /** The compiler computes this. */
  readonly isConstant?: boolean;
  /** Among parameters whose names mean nothing yet, so that an error in a length has to wait. */
  readonly isPrototype?: boolean;
  readonly breakTo?: Target;
  readonly continueTo?: Target;
  readonly cases?: Cases;
  /** What stands for the length of an array, if that is no constant. Absent where it must be one. */
  readonly varying?: (length: Expr) => Expr;
}

export const nested = (scope: Scope): Scope => ({ ...scope, level: new Level(scope.level) });
export const isFileScope = ({ level, unit }: Scope): boolean => level === unit.level;
export const textOf = ({ symbols }: Scope, span: Span): string => symbols.quote(span);

export function lookup({ level, symbols }: Scope, name: string): Binding | undefined {
  const binding = level.find(({ names }) => names.get(name)) ?? symbols.implicit.level.names.get(name);
  if (binding?.kind === "broken") throw new Abandoned(binding.problem);
  return binding;
}

export function bind(scope: Scope, { name, nameSpan }: Named, binding: Binding): void {
  const { level, unit, position } = scope;
  if (name === "") return;
  const earlier = level.names.get(name);
  if (earlier && earlier !== binding && earlier.kind !== "broken") illTyped(nameSpan, `${name} is defined twice.`);
  level.names.set(name, binding);
  if (isFileScope(scope) && !unit.positions.has(name)) unit.positions.set(name, position);
}

export function bindLocal(scope: Scope, named: Named, variable: Variable, type: CType, role: Local["role"]): void {
  const { task, isGhost } = scope;
  if (isGhost) task.ghosts.add(variable.name);
  bind(scope, named, { kind: "local", variable, type, role, since: task.clock++, isGhost });
}

/** The result of the work, or the static error that ended it. */
export function outcome<Result>(work: () => Result): Result | Abandoned {
  try {
    return work();
  } catch (error) {
    if (error instanceof Abandoned) return error;
    throw error;
  }
}
