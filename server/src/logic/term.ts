// Terms of many-sorted first-order logic. They are hash-consed: equal terms are one object.
import type { Rational } from "../core/rational";
import type { Bounds } from "../core/types";

/** A sort, by its SMT-LIB name. Those that start with `$` are ours to declare. */
export type Sort = string;

export const Bool: Sort = "Bool";
export const Int: Sort = "Int";
export const Real: Sort = "Real";
export const Ref: Sort = "$Ref";
/** The value of a predicate instance or a wand. */
export const Snap: Sort = "$Snap";

export interface SymbolTraits {
  /** The solver knows it by its name. */
  readonly interpreted?: boolean;
  /** Set on an unknown, such as the value of a parameter: the count of symbols made before it. */
  readonly birth?: number;
  /** Set on a symbol whose meaning is fixed by these terms. */
  readonly basis?: readonly Term[];
  /** What it is, for a symbol that is not the program's own: such as "append" or "name". */
  readonly role?: string;
  /** Its values are above zero. */
  readonly positive?: boolean;
  /** Of an integer. The solver is told by an axiom. */
  readonly bounds?: Bounds;
  /** A term about one of its applications is too rare to be the only trigger. */
  readonly weak?: boolean;
  /** What stands for it in a trigger. */
  readonly inTrigger?: Sym;
  /** A fact about an application of `inTrigger`, with no value of its own. */
  readonly token?: boolean;
  /** Called when the solver first sees it, to add the axioms about it. */
  readonly onUse?: () => void;
}

export interface Sym extends SymbolTraits {
  readonly name: string;
  readonly parameters: readonly Sort[];
  readonly sort: Sort;
}

export type Operator = "not" | "and" | "or" | "ite" | "=" | "<=" | "+" | "-" | "*" | "/" | "div" | "mod" | "to_real" | "distinct";

interface Base<Kind extends string> {
  readonly kind: Kind;
  readonly id: number;
  readonly sort: Sort;
  readonly args: readonly Term[];
  /** The variables that no quantifier in it binds, in the order of their ids. */
  readonly free: readonly Variable[];
}

/** Where it is not bound, the solver takes a variable for a constant. */
export type Variable = Base<"variable"> & { readonly name: string };
export type Trigger = readonly Term[];
export type Application = Base<"application"> & { readonly symbol: Sym };
/** Its one argument is its body. */
export type Forall = Base<"forall"> & { readonly variables: readonly Variable[]; readonly triggers: readonly Trigger[] };

export type Term =
  | (Base<"boolean"> & { readonly value: boolean })
  | (Base<"number"> & { readonly value: Rational })
  | Variable
  | (Base<"operation"> & { readonly operator: Operator })
  | Application
  | Forall;

export function isOperation(term: Term, operator: Operator): boolean {
  return term.kind === "operation" && term.operator === operator;
}

export function mentions(term: Term, variables: readonly Variable[]): boolean {
  return term.free.some((each) => variables.includes(each));
}

export function sameTerms(a: readonly Term[], b: readonly Term[]): boolean {
  return a.length === b.length && a.every((each, index) => each === b[index]);
}

/** Each distinct subterm once, parents first. It goes below a term only if `enter` says so. */
export function subterms(roots: readonly Term[], enter: (term: Term) => boolean = () => true): Term[] {
  const seen = new Set<Term>();
  const pending = roots.toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (seen.has(next)) continue;
    seen.add(next);
    if (enter(next)) for (let i = next.args.length - 1; i >= 0; i--) pending.push(next.args[i]);
  }
  return [...seen];
}

export function freeVariables(terms: readonly Term[]): readonly Variable[] {
  let all: readonly Variable[] = NO_VARIABLES;
  for (const { free } of terms) {
    if (all.length === 0) all = free;
    else if (free !== all && !free.every((each) => all.includes(each))) return union(terms);
  }
  return all;
}

function union(terms: readonly Term[]): Variable[] {
  const all = new Set<Variable>();
  for (const { free } of terms) for (const each of free) all.add(each);
  return [...all].sort((a, b) => a.id - b.id);
}

export const NO_VARIABLES: readonly Variable[] = Object.freeze([]);

/** Keeps only the characters that SMT-LIB allows in a plain symbol. */
export function plainName(name: string): string {
  return name.replace(/[^\w<>.$]/g, "_").slice(0, 60);
}
