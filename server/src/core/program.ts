// Statements and members of the core language.
import type { Assumption } from "./assumptions";
import type { Access, Expr, FieldAccess, PredicateInstance, Resource, Variable, VariableUse, Wand } from "./expressions";
import type { Origin } from "./origin";
import type { Span } from "./span";
import type { Type } from "./types";

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
  readonly origin?: Origin;
  /** What to report if this statement fails, in place of the usual: the first half of the code, and the message up to the colon. */
  readonly blame?: { readonly error: string; readonly lead: string };
  /** Of an `inhale` or `exhale` that a front end has made: it trades with a lock or a forked thread, and may have to wait for that. */
  readonly synchronises?: "waiting" | "at once";
}

/**
 * A `decreases` clause, which applies where its condition holds. `measure` is a lexicographic tuple; `assumed` promises
 * termination with no proof (`decreases _`); `never` promises nothing (`decreases *`).
 */
export interface Decreases {
  readonly kind: "measure" | "assumed" | "never";
  readonly measure: readonly Expr[];
  readonly condition?: Expr;
  readonly span: Span;
  /** A search's guess: natural numbers that bound this recursion or loop alone, and promise nothing of what it calls. */
  readonly inferred?: true;
}

export type Block = readonly Statement[];

export type Call = Node<"call"> & {
  readonly method: string;
  readonly args: readonly Expr[];
  readonly targets: readonly VariableUse[];
};
export type If = Node<"if"> & { readonly condition: Expr; readonly then: Block; readonly otherwise: Block };
export type While = Node<"while"> & {
  readonly condition: Expr;
  readonly invariants: readonly Expr[];
  readonly decreases: readonly Decreases[];
  readonly body: Block;
  /** Krait has found invariants for it, and speaks of their proof as an induction. */
  readonly inductive?: true;
};
/** The invariants must hold whenever it is passed. If `goto`s make it the head of a loop, they are that loop's. */
export type Label = Node<"label"> & {
  readonly name: string;
  readonly invariants: readonly Expr[];
  /** Goes on with the heap of that label, which every path has passed. Only a comparison, which runs two members on one heap, does so. */
  readonly rewind?: string;
};
export type Package = Node<"package"> & { readonly wand: Wand; readonly script: Block };
/**
 * Asserts a pure claim, with the body as its argument. The body may name the variables of the claim's leading `forall`s. It is
 * never run, and must pass `checkCut`.
 */
export type Cut = Node<"cut"> & { readonly assertion: Expr; readonly body: Block };
/** Forgets the value of a resource; with variables, of every instance for which the condition holds. */
export type Havoc = Node<"havoc"> & {
  readonly variables: readonly Variable[];
  readonly condition?: Expr;
  readonly resource: Resource;
};

export type Statement =
  /** Gives the variable an arbitrary value. Its scope is the whole enclosing block, and a `goto` may skip this statement. */
  | (Node<"declare"> & { readonly variable: Variable })
  | (Node<"assign"> & { readonly target: VariableUse; readonly value: Expr })
  | (Node<"write"> & { readonly target: FieldAccess; readonly value: Expr })
  | (Node<"new"> & { readonly target: VariableUse; readonly fields: readonly string[] })
  | Call
  | (Node<"inhale" | "exhale" | "assert" | "assume" | "refute"> & {
      readonly assertion: Expr;
      /** With this assumption an `assert` is an `assume`; an `assume` counts only with it. */
      readonly under?: Assumption;
    })
  | (Node<"fold" | "unfold"> & { readonly access: Access<PredicateInstance> })
  | Package
  | (Node<"apply"> & { readonly wand: Wand })
  | Havoc
  | Cut
  | (Node<"block"> & { readonly body: Block })
  /** Verifies its body from an empty heap, as another thread's code. Nothing that it does or assumes counts afterwards, and no jump leaves it. */
  | (Node<"isolated"> & {
      readonly body: Block;
      /** It stands for one iteration of a loop with a measure. */
      readonly mustEnd?: true;
      /** It stands for one thread of a block, or for all threads at a barrier, whose contract is not written. */
      readonly lacksContract?: "thread" | "barrier";
    })
  | If
  | While
  | Label
  | (Node<"goto"> & { readonly label: string });

interface Declaration<Kind extends string> extends Node<Kind> {
  readonly name: string;
  readonly nameSpan: Span;
}

export interface Field extends Declaration<"field"> {
  readonly type: Type;
}

export interface Predicate extends Declaration<"predicate"> {
  readonly parameters: readonly Variable[];
  readonly body?: Expr;
}

export interface FunctionDeclaration extends Declaration<"function"> {
  readonly parameters: readonly Variable[];
  readonly type: Type;
  readonly requires: readonly Expr[];
  readonly ensures: readonly Expr[];
  readonly decreases: readonly Decreases[];
  readonly body?: Expr;
  readonly opaque: boolean;
}

export interface Method extends Declaration<"method"> {
  readonly parameters: readonly Variable[];
  readonly results: readonly Variable[];
  readonly requires: readonly Expr[];
  readonly ensures: readonly Expr[];
  readonly decreases: readonly Decreases[];
  readonly body?: Block;
  /** Its verification looks for loop invariants beside those that are written, and for a run that confirms a failure. */
  readonly infersInvariants?: true;
  /**
   * It has no parameters and an empty body, and its one postcondition is a closed claim with no triggers. Krait finds the proof, and
   * gives the claim to the lemmas after it and to all other methods, without a call (`search/lemmas/`).
   */
  readonly lemma?: true;
  /** It is another form of that member, with other parameters, and is neither verified nor listed itself. */
  readonly provedAs?: string;
  /** Each sequence stands for an array, whose size the front end states in invariants of its own. */
  readonly sequencesAreArrays?: true;
  /**
   * For a comparison, where the language has no heap: what each parameter stands for, which is a place in the source's own list
   * or a global, and the result that has its final value.
   */
  readonly passing?: readonly { readonly input: number | string; readonly result?: string }[];
}

export interface DomainFunction extends Declaration<"domainFunction"> {
  readonly parameters: readonly Type[];
  readonly type: Type;
  /** A constant that differs from every other unique constant of its type. */
  readonly unique: boolean;
  /** It is a constructor of an algebraic data type, whose values are finite trees. The axioms say all the rest. */
  readonly constructs?: boolean;
  /** The SMT-LIB operator that the function stands for. */
  readonly interpretation?: string;
}

export interface Axiom extends Node<"axiom"> {
  readonly name?: string;
  readonly body: Expr;
}

export interface Domain extends Declaration<"domain"> {
  readonly typeParameters: readonly string[];
  readonly functions: readonly DomainFunction[];
  readonly axioms: readonly Axiom[];
  /** The SMT-LIB sort that the domain stands for. */
  readonly interpretation?: string;
}

/** What is verified on its own. */
export type Member = Predicate | FunctionDeclaration | Method;

/**
 * Well-formed and well-typed, with imports and macros resolved. Declarations and domain functions share one name space.
 * Termination measures are ordered by the functions `decreasing` and `bounded` of the domain `WellFoundedOrder[T]`.
 */
export interface Program {
  readonly domains: readonly Domain[];
  readonly fields: readonly Field[];
  readonly predicates: readonly Predicate[];
  readonly functions: readonly FunctionDeclaration[];
  readonly methods: readonly Method[];
}
