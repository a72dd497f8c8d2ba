// The IR: a typed imperative tree with every name resolved. A checker makes it, and each pass trades some of its constructs for
// simpler ones, until what is left is core. The constructs marked "low" come only from passes.
import type { BinaryOperator, CollectionOperator } from "../core/expressions";
import type { Origin } from "../core/origin";
import type { Span } from "../core/span";
import type { Type } from "./types";

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
  readonly origin?: Origin;
}

/** No two variables that are in scope together have one name. */
export interface Variable {
  readonly name: string;
  readonly type: Type;
  readonly span: Span;
  readonly origin?: Origin;
}

/** A routine by its `id`, with an argument for each of its type parameters. */
export interface Callee {
  readonly routine: string;
  readonly typeArgs: readonly Type[];
}

interface Typed<Kind extends string> extends Node<Kind> {
  readonly type: Type;
  /** What to report if this assertion does not hold, as in core. */
  readonly reason?: { readonly code?: string; readonly text: string; readonly goal?: string };
  /** It is part of a trigger of a quantifier around it. `outward` counts the quantifiers to skip. */
  readonly marks?: readonly { readonly outward: number; readonly group: string }[];
}

export type Builtin =
  | "rangeSet" // (from, to): the set of the integers from `from` up to but without `to`
  | "remove" // (map, key)
  | "items" // (map): the set of its pairs
  | "None" // this and the next four make an option, an either or a tuple of their arguments
  | "Some"
  | "Left"
  | "Right"
  | "tuple"
  | "isEmpty" // (option)
  | "isLeft" // (either)
  | "get" // (option): this and the next two go wrong on the other case
  | "left" // (either)
  | "right" // (either)
  | "fst" // (tuple)
  | "snd" // (tuple)
  | "length" // (array): goes wrong on null
  | "values" // (array, from, to): the elements in that range, as a sequence
  | "isArray" // (array, length)
  | "isMatrix" // (array, rows, columns): a resource, which lets the rows be read; they are different arrays of one length
  | "committed" // (object): its lock has been committed
  | "extent" // low (array): its length, with no check
  | "cell" // low (array, index): the object that holds the element
  | "statics" // low (): the object that holds the static fields of the class that is its type
  | "stamp" // low (thread): which start of the thread the `running` token comes from
  | "total"; // low (array, from, to): the sum of the elements in that range

export type VariableUse = Typed<"variable"> & { readonly name: string };
/** A field of the class `owner`. A static one needs no receiver, but evaluates one that it has. Low: `owner` is an array type. */
export type FieldAccess = Typed<"field"> &
  Partial<Pick<Field, "isStatic" | "isFinal">> & { readonly receiver?: Expr; readonly owner: Type; readonly field: string };
export type Element = Typed<"element"> & { readonly array: Expr; readonly index: Expr };
export type Location = FieldAccess | Element;

/** The receiver, if the routine has one, is the first argument. */
interface Applied<Kind extends string> extends Typed<Kind> {
  readonly callee: Callee;
  readonly args: readonly Expr[];
}
/** Of a function. `reveal` makes an opaque body known. A function of an ADT is total, and reads no heap. */
export type Application = Applied<"application"> & { readonly reveal?: true; readonly ofAdt?: true };
/** All of an instance of a predicate. */
export type Instance = Applied<"predicate">;
/** Of a method or constructor. Afterwards each target gets the value that the callee yields at that index. */
export type Call = Applied<"call"> & { readonly yields: readonly { readonly index: number; readonly target: Expr }[] };

/** The operators are those of core. `and` joins resources too, and `implies` may have one on its right. */
export type Binary = Typed<"binary"> & { readonly operator: BinaryOperator; readonly left: Expr; readonly right: Expr };
export type Wand = Typed<"wand"> & { readonly left: Expr; readonly right: Expr };
export type Permission = Typed<"permission"> & { readonly location: Location; readonly amount?: Expr };
export type Quantifier = Typed<"quantifier"> & {
  readonly quantifier: "forall" | "exists";
  readonly variables: readonly Variable[];
  readonly triggers: readonly (readonly Expr[])[];
  readonly body: Expr;
};
/** The sum of `term` over the integers that meet the condition. Low: only over those in `range`, and the condition is `true`. */
export type Sum = Typed<"sum"> & {
  readonly variable: Variable;
  readonly condition: Expr;
  readonly term: Expr;
  readonly range?: readonly [from: Expr, to: Expr];
};

/** Operands are evaluated from left to right. Only code has `call`, `new` and `newArray`: no assertion or function does. */
export type Expr =
  | (Typed<"integer"> & { readonly value: bigint })
  | (Typed<"boolean"> & { readonly value: boolean })
  | Typed<"null">
  /** `read` is some positive amount. `borrowed` is one that the caller picks for the whole call, and gets back. */
  | (Typed<"amount"> & { readonly amount: "none" | "write" | "read" | "borrowed" })
  | VariableUse
  /** `convert` gives the same number as a fraction. `narrow` gives the same value, and goes wrong if its type lacks that. */
  | (Typed<"unary"> & { readonly operator: "not" | "negate" | "convert" | "narrow"; readonly operand: Expr })
  | Binary
  | (Typed<"conditional"> & { readonly condition: Expr; readonly then: Expr; readonly otherwise: Expr })
  | (Typed<"let"> & { readonly variable: Variable; readonly value: Expr; readonly body: Expr })
  | (Typed<"collection"> & { readonly operator: CollectionOperator; readonly args: readonly Expr[] })
  | (Typed<"builtin"> & { readonly operator: Builtin; readonly args: readonly Expr[] })
  | Location
  | Application
  | Call
  /** An object of a class with no constructor. Its fields are arbitrary. If it can run, it is idle. */
  | Typed<"new">
  /** With further sizes, the elements are new arrays in turn. The innermost are 0, false, null or empty. */
  | (Typed<"newArray"> & { readonly sizes: readonly Expr[] })
  | Quantifier
  | Sum
  /** In the heap at the label. With no label: in the heap, and with the parameters, of the routine's start. */
  | (Typed<"old"> & { readonly label?: string; readonly body: Expr })
  | (Typed<"unfolding"> & { readonly instance: Instance; readonly amount?: Expr; readonly body: Expr })
  | (Typed<"asserting"> & { readonly assertion: Expr; readonly body: Expr })
  /** The amount that is held. */
  | (Typed<"perm"> & { readonly location: Location })
  | Permission
  /** That amount of each element. */
  | (Typed<"elements"> & { readonly array: Expr; readonly amount: Expr })
  | Instance
  | (Typed<"token"> & { readonly token: "held" | "idle" | "running"; readonly object: Expr })
  /** The resource with each of its amounts multiplied. */
  | (Typed<"scaled"> & { readonly amount: Expr; readonly body: Expr })
  | Wand;

export interface Contract {
  /** Holds before and after, ahead of the other clauses, and is an invariant of each loop inside. */
  readonly everywhere: readonly Expr[];
  readonly requires: readonly Expr[];
  readonly ensures: readonly Expr[];
}

/** A lexicographic measure, or the promise that it ends with no proof. */
export interface Decreases extends Node<"measure" | "assumed"> {
  readonly measure: readonly Expr[];
}

export interface Name {
  readonly text: string;
  readonly span: Span;
}

/** A variable that takes each value from `from` up to but without `to`. The bounds are evaluated once, beforehand. */
export interface Iterator {
  readonly variable: Variable;
  readonly from: Expr;
  readonly to: Expr;
}

/** One thread for each combination of values of the iterators. The contract is that of one thread. */
export interface Threads extends Node<"threads"> {
  readonly name?: string;
  readonly iterators: readonly Iterator[];
  readonly contract: Contract;
  readonly body: Block;
}

export type Region = Threads | (Node<"parallel" | "sequential"> & { readonly parts: readonly Region[] });

interface Step<Kind extends string> extends Node<Kind> {
  /** What to report if this statement fails, as in core. */
  readonly blame?: { readonly error: string; readonly lead: string };
  /** Low, of an `inhale` or `exhale`: it trades with a lock or a forked thread, and may have to wait for that. */
  readonly synchronises?: "waiting" | "at once";
}

/** Low: what the code around lets all threads read. A checker leaves it empty. */
interface Sharing<Kind extends string> extends Step<Kind> {
  readonly shared: readonly Expr[];
}

export type Loop = Step<"loop"> & {
  readonly condition: Expr;
  readonly invariants: readonly Expr[];
  readonly decreases: readonly Decreases[];
  readonly body: Block;
};
export type Par = Sharing<"par"> & { readonly region: Region };
/** The threads run one after the other, in the order of their one iterator. `counter` ends up as a loop would leave it. */
export type Iterations = Sharing<"iterations"> & {
  readonly threads: Threads;
  readonly counter?: VariableUse;
  readonly decreases: readonly Decreases[];
};
/** When all threads of the block have arrived, the body runs once, holding the invariants. */
export type Barrier = Sharing<"barrier"> & {
  readonly block: Name;
  readonly invariants: readonly Name[];
  readonly contract: Contract;
  readonly body: Block;
};
/** The body runs with only what the contract gives it. If it is `extracted`, its proof knows nothing else of the variables. */
export type Frame = Step<"frame"> & { readonly contract: Contract; readonly body: Block; readonly extracted: boolean };
export type Synchronisation = Step<"synchronise"> & {
  readonly action: "commit" | "lock" | "unlock" | "wait" | "notify" | "fork" | "join";
  readonly object: Expr;
};

export type Statement =
  /** With no value, the variable has an arbitrary one of its type. */
  | (Step<"declare"> & { readonly variable: Variable; readonly value?: Expr })
  /** The operands of the target are evaluated before the value. */
  | (Step<"assign"> & { readonly target: VariableUse | Location; readonly value: Expr })
  | (Step<"evaluate"> & { readonly value: Expr })
  | (Step<"assert" | "assume" | "inhale" | "exhale" | "refute"> & { readonly assertion: Expr })
  | (Step<"fold" | "unfold"> & { readonly instance: Instance; readonly amount?: Expr })
  | (Step<"package"> & { readonly wand: Expr; readonly body: Block })
  | (Step<"apply"> & { readonly wand: Expr })
  /** Asserts a claim. The body is its proof, is never run, and may name the variables of the claim's leading `forall`s. */
  | (Step<"cut"> & { readonly assertion: Expr; readonly body: Block })
  | (Step<"block"> & { readonly body: Block })
  | (Step<"if"> & { readonly condition: Expr; readonly then: Block; readonly otherwise: Block })
  | Loop
  | (Step<"label"> & { readonly name: Name; readonly invariants: readonly Expr[] })
  | (Step<"goto"> & { readonly label: Name })
  | (Step<"return"> & { readonly value?: Expr })
  | Frame
  | Par
  | Iterations
  | Barrier
  /** While the body runs, the assertion belongs to whoever is in an `atomic` block for it. */
  | (Step<"invariant"> & { readonly name: string; readonly assertion: Expr; readonly body: Block })
  | (Step<"atomic"> & { readonly invariants: readonly Name[]; readonly body: Block })
  | Synchronisation
  /** Low: a call as a statement. The targets are for the result and then for all that is yielded. */
  | (Step<"invoke"> & { readonly callee: Callee; readonly args: readonly Expr[]; readonly targets: readonly VariableUse[] })
  /** Low: an object that differs from all others, with all of each of these fields. */
  | (Step<"allocate"> & { readonly target: VariableUse; readonly fields: readonly FieldAccess[] })
  /** Low: verified from an empty heap, and without any effect. */
  | (Step<"isolated"> & { readonly body: Block; readonly mustEnd?: true; readonly lacksContract?: "thread" | "barrier" });

export type Block = readonly Statement[];

/** A constructor starts by making the object, as `new` does, and its result is that object. */
export interface Routine extends Node<"method" | "constructor" | "function" | "predicate"> {
  /** Unique in the program. It is the name of the member whose proof is for all type arguments. */
  readonly id: string;
  readonly name: string;
  readonly nameSpan: Span;
  /** The class or ADT that it is declared in, with its own type parameters as arguments. */
  readonly owner?: Type;
  /** What tells it from other routines of its name, such as `(int, T)`. Empty if nothing needs to. */
  readonly overload: string;
  /** Those of the owner, and then its own. */
  readonly typeParameters: readonly Type[];
  /** Its first parameter is its receiver, which is not null. */
  readonly hasReceiver: boolean;
  /** Ghost parameters too. The body may assign to them, but the postcondition speaks of their values at the call. */
  readonly parameters: readonly Variable[];
  readonly result?: Variable;
  readonly yields: readonly Variable[];
  readonly contract: Contract;
  readonly decreases: readonly Decreases[];
  /** Of a method or constructor. */
  readonly body?: Block;
  /** Of a function or predicate. */
  readonly definition?: Expr;
  /** Each use stands for the definition. */
  readonly inline: boolean;
  readonly opaque: boolean;
  /** Its body has a static error, and lacks the statements that have one. Only its contract may be used. */
  readonly damaged: boolean;
}

export interface Field extends Variable {
  readonly isStatic: boolean;
  /** Only a constructor assigns to it, and it is read with no permission. */
  readonly isFinal: boolean;
}

export interface Class extends Node<"class"> {
  /** With its own type parameters as arguments. */
  readonly type: Type;
  readonly fields: readonly Field[];
  /** The `id` of the predicate that the lock of an object guards. */
  readonly lockInvariant?: string;
  /** The `id` of the method that `fork` starts. */
  readonly run?: string;
}

/** Its functions are the routines that have it as their owner. */
export interface Adt extends Node<"adt"> {
  readonly type: Type;
  readonly axioms: readonly Expr[];
  /** It has a static error, and may lack axioms. */
  readonly damaged: boolean;
}

/** A routine with a static error in its heading, contract or definition is left out, though others may still name it. */
export interface Program {
  readonly classes: readonly Class[];
  readonly adts: readonly Adt[];
  readonly routines: readonly Routine[];
}
