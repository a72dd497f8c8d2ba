// The IR: a typed imperative tree with every name resolved. A checker makes it, and each pass trades some of its constructs for
// simpler ones, until what is left is core. The constructs marked "low" come only from passes.
import type { Assumption } from "../core/assumptions";
import type { BinaryOperator, CollectionOperator } from "../core/expressions";
import type { MemoryOperation } from "../core/memory";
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
  /** Only its initial value is ever written to it. A write through a pointer goes wrong. */
  readonly isConstant?: true;
  /** Of a pointer parameter: the routine gets at the cells that it reads or writes through it in no other way. */
  readonly restricts?: "reads" | "writes";
}

/** A routine by its `id`, with an argument for each of its type parameters. */
export interface Callee {
  readonly routine: string;
  readonly typeArgs: readonly Type[];
  /** Of a constructor that another one starts with. The object may then be of a subclass. */
  readonly isBase?: true;
}

interface Typed<Kind extends string> extends Node<Kind> {
  readonly type: Type;
  /** What to report if this assertion does not hold, as in core. */
  readonly reason?: { readonly code?: string; readonly text: string; readonly goal?: string };
  /** Low, as in core: this index or division is not checked. */
  readonly total?: true;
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
  | "instanceOf" // (object, a `null` of some class or interface): it is not null, and is of that type or of a subtype
  | "hasClass" // likewise, but of just that class
  | "constant" // (literal): the constant with this index, of the enum that is its type
  | "choose" // (set or sequence): some element, which is always the same. It goes wrong if there is none
  | "store" // (variable or location, value): assigns, and gives the value. Only code has it, in a program with permissions
  | "polarity" // (assertion, assertion): the first where it is inhaled, and the second where it is exhaled
  | "forperm" // (a `forall` whose one trigger is a location or an instance): its body, for each of those of which some is held
  | "comprehension" // (an `exists` whose one trigger is the item): the set of the items. Each variable must be `in` a collection
  | "amountOf" // (instance): the amount that is held
  | "extent" // low (array): its length, with no check
  | "cell" // low (array, index): the object that holds the element
  | "statics" // low (): the object that holds the static fields of the class that is its type
  | "stamp" // low (thread): which start of the thread the `running` token comes from
  | "total" // low (array, from, to): the sum of the elements in that range
  | BitOperation
  | PointerOperation
  | Effect;

/** On two's complement, with operands of the result's type. A shift's count has any type. In code it is checked as C has it. */
export type BitOperation = "bitAnd" | "bitOr" | "bitXor" | "shiftLeft" | "shiftRight";

/**
 * A pointer is a block and an offset in elements. A variable, an allocation, a member of a struct and a row of a matrix are each a
 * block. Code is checked to stay inside live blocks; an assertion is total, and reads unknown values outside them.
 * A *set* is a pointer or a place in which the index of a `shift` may be an `interval`, though never below the read of a pointer.
 */
export type PointerOperation =
  | "address" // (place): it is not of a vector that varies
  | "decay" // (place of a vector, its length): a pointer to its first element
  | "shift" // (pointer, index)
  | "distance" // (pointer, pointer): the first minus the second, in elements
  | "aggregate" // (parts...): a struct with a value for each member; or a vector of fixed length, whose other elements are zero
  | "interval" // (first, last): both are included. An end that is left open is `null`
  | "valid" // (set of pointers): each may be read and written
  | "readable" // (set of pointers)
  | "separated" // (set of pointers, set of pointers)
  | "freeable" // (pointer): it is the start of a live block from `allocate`
  | "base" // (pointer): the start of the variable or allocation that it points into. It has the pointer's type
  | "remaining"; // (pointer): how many elements there are from it to the end of its block

/** Only code has these, and they are of type `void` unless something else is said. */
export type Effect =
  | "arbitrary" // (): any value of its integer type
  | "demand" // (Boolean): goes wrong unless it is true. The operand is code, and its `reason` is reported
  | "suppose" // (Boolean): runs in which it is false are left out. The operand is code. Its origin tells whether it is the user's
  | "exit" // (): ends the program, which the routine's `exits` must allow
  | "allocate" // (count, row lengths...): null, or a pointer to a new block of so many elements. It is null if the count is negative
  | "allocateZeros" // likewise, and every cell is zero or null
  | "allocateOnStack" // likewise, but it is never null, the count must not be negative, and it lasts until the routine returns
  | "release"; // (pointer): it must be null or `freeable`

export type VariableUse = Typed<"variable"> & { readonly name: string };
/** A field of the class `owner`. A static one needs no receiver, but evaluates one that it has. Low: `owner` is an array type. */
export type FieldAccess = Typed<"field"> &
  Partial<Pick<Field, "isStatic" | "isFinal">> & { readonly receiver?: Expr; readonly owner: Type; readonly field: string };
export type Element = Typed<"element"> & { readonly array: Expr; readonly index: Expr };
export type Location = FieldAccess | Element;
export type Pointee = Typed<"pointee"> & { readonly pointer: Expr };
/** Of a struct, which may be any value. It is a place if the struct is one. */
export type Member = Typed<"member"> & { readonly record: Expr; readonly member: string };
/** What has an address, in a program with pointers. Reading one gives its value, even that of a struct or a vector. */
export type Place = VariableUse | Pointee | Member;
/**
 * An assignment inside code. The target's operands are evaluated once. `value` may name `previous`, the target's value before, which
 * is then read after the calls in `value`. The result is the value that was stored, or with `isPostfix` the previous one.
 */
export type Update = Typed<"update"> & {
  readonly target: Place;
  readonly value: Expr;
  readonly previous?: Variable;
  readonly isPostfix?: true;
};

/** The receiver, if the routine has one, is the first argument. */
interface Applied<Kind extends string> extends Typed<Kind> {
  readonly callee: Callee;
  readonly args: readonly Expr[];
}
/** Of a function. `reveal` makes an opaque body known. A function of an ADT is total, and reads no heap. */
export type Application = Applied<"application"> & {
  readonly reveal?: true;
  readonly ofAdt?: true;
  /** One for each of the function's `labels`, as in `old`. */
  readonly labels?: readonly string[];
};
/** All of an instance of a predicate. */
export type Instance = Applied<"predicate">;
/** Of a method or constructor. Afterwards each target gets the value that the callee yields at that index. */
export type Call = Applied<"call"> & { readonly yields: readonly { readonly index: number; readonly target: Expr }[] };

/**
 * The operators are those of core. `and` joins resources too, and `implies` may have one on its right. Arithmetic whose type is the
 * machine's has operands of that type: it goes wrong on overflow if that is signed, and else wraps. Pointers of one type compare.
 */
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

/**
 * Operands are evaluated from left to right. In a program with pointers their order is open, as in C, except in `and`, `or`,
 * `conditional` and `let`. Only code has `call`, `new`, `newArray` and `update`: no assertion or function does.
 */
export type Expr =
  | (Typed<"integer"> & { readonly value: bigint })
  | (Typed<"boolean"> & { readonly value: boolean })
  | Typed<"null">
  /** `read` is some positive amount. `borrowed` is one that the caller picks for the whole call, and gets back. */
  | (Typed<"amount"> & { readonly amount: "none" | "write" | "read" | "borrowed" })
  | VariableUse
  /**
   * `convert` gives the same number as a fraction. `narrow` gives the same value, and goes wrong if its type lacks that. `cast` wraps
   * any integer into a type of the machine.
   */
  | (Typed<"unary"> & { readonly operator: "not" | "negate" | "convert" | "narrow" | "cast"; readonly operand: Expr })
  | Binary
  | (Typed<"conditional"> & { readonly condition: Expr; readonly then: Expr; readonly otherwise: Expr })
  | (Typed<"let"> & { readonly variable: Variable; readonly value: Expr; readonly body: Expr })
  | (Typed<"collection"> & { readonly operator: CollectionOperator; readonly args: readonly Expr[] })
  | (Typed<"builtin"> & { readonly operator: Builtin; readonly args: readonly Expr[] })
  | Location
  /** Low. */
  | (Typed<"memory"> & { readonly operation: MemoryOperation; readonly args: readonly Expr[] })
  | Pointee
  | Member
  | Update
  | Application
  | Call
  /** An object of a class with no constructor. Its fields are arbitrary. If it can run, it is idle. */
  | Typed<"new">
  /** With further sizes, the elements are new arrays in turn. The innermost are 0, false, null or empty. */
  | (Typed<"newArray"> & { readonly sizes: readonly Expr[] })
  | Quantifier
  | Sum
  /**
   * In the heap at the label. With no label: in the heap, and with the parameters, of the routine's start. In a program with pointers,
   * all variables but bound ones have their values of that moment too, and the label may be `PRE` or `HERE`.
   */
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
  /** Each must be kept. With none, all may be written. */
  readonly assigns?: readonly Assigns[];
  /** What must have held at the start if the routine ends the program. */
  readonly exits?: readonly Expr[];
  /** The only blocks of the caller's that it may release. With no list, any. */
  readonly frees?: readonly Expr[];
}

/** The start of the routine; and the moment of the clause or statement that a term stands in. */
export const [PRE, HERE] = ["Pre", "Here"];

/**
 * If the condition holds, all but these sets of places keeps its value. Of a contract, both are evaluated at the start. Of a loop, they
 * are evaluated at its head, and the values to keep are those from before the loop.
 */
export interface Assigns extends Node<"assigns"> {
  readonly condition: Expr;
  readonly places: readonly Expr[];
}

/** A lexicographic measure, or the promise that it ends with no proof. Low: `never` promises nothing, whatever the body is. */
export interface Decreases extends Node<"measure" | "assumed" | "never"> {
  readonly measure: readonly Expr[];
  readonly condition?: Expr;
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
  readonly assigns?: readonly Assigns[];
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
  /**
   * With no value, the variable has an arbitrary one of its type. The value may name the variable, which is then still arbitrary.
   * A vector that varies has `lengths`, one for each dimension: literals, or variables that are never assigned again. They must be positive.
   */
  | (Step<"declare"> & {
      readonly variable: Variable;
      readonly value?: Expr;
      readonly lengths?: readonly Expr[];
      /** In a program with pointers: it has no value, and must be written before it is read. */
      readonly isIndeterminate?: true;
    })
  /** The operands of the target are evaluated before the value. */
  | (Step<"assign"> & { readonly target: Place | Location; readonly value: Expr })
  | (Step<"evaluate"> & { readonly value: Expr })
  | (Step<"assert" | "assume" | "inhale" | "exhale" | "refute"> & {
      readonly assertion: Expr;
      /** Low: the assertion is code, as that of `demand` and `suppose` is. */
      readonly isComputed?: true;
      /** Low, as in core. */
      readonly under?: Assumption;
    })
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
  /** The value must not be null. */
  | (Step<"throw"> & { readonly value: Expr })
  /** With `caught`, an exception of the body is stored there, and `after` runs. With none, `after` runs however the body is left. */
  | (Step<"try"> & { readonly body: Block; readonly caught?: VariableUse; readonly after: Block })
  /** The body runs while the thread holds the object's lock, which is re-entrant. */
  | (Step<"monitor"> & { readonly object: VariableUse; readonly body: Block })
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
  /** Of one that may throw: the exception, or null. The postconditions that name it always hold, and the others if it is null. */
  readonly thrown?: Variable;
  readonly contract: Contract;
  /** It has no clauses of its own, but those of this routine, whose variables match its own. With no `thrown`, the normal ones. */
  readonly inherits?: Callee;
  /** The routines that a call of it may run in its place. */
  readonly overriders?: readonly string[];
  /** Of a constructor: its body starts by assigning to its result what another constructor has made. */
  readonly delegates?: true;
  /** It runs the static initialisers of its owner. */
  readonly initialisesClass?: true;
  /** It is never run, so a call of it from a routine that is must end. */
  readonly isGhost?: true;
  readonly decreases: readonly Decreases[];
  /** Of a method or constructor. */
  readonly body?: Block;
  /** Of a function or predicate. */
  readonly definition?: Expr;
  /** Of a function in a program with pointers: the moments that it reads. It has at least one, and each read is under an `old`. */
  readonly labels?: readonly string[];
  /** Of such a function with no definition: sets of places whose kinds it depends on, beside all that its axioms read. */
  readonly reads?: readonly Expr[];
  /** The program starts here, with its globals at their initial values. */
  readonly isMain?: true;
  /** Each use stands for the definition; or, of a method in a program with pointers, for the body. */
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
  /** An `open` class may have subclasses that the program does not show. The default is `final`. */
  readonly form?: "open" | "final" | "interface";
  /** Of an enum: the names of its only objects. */
  readonly constants?: readonly string[];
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
  /** The rules of the JVM: a new object's fields are zero, a length is an `int`, and a thread runs only once. */
  readonly isManaged?: true;
}

export interface Struct extends Node<"struct"> {
  readonly type: Type;
  readonly members: readonly Variable[];
}

/** A routine names it as a variable, and has none of its own with that name. */
export interface Global {
  readonly variable: Variable;
  /** A constant: numbers, null, addresses of globals and aggregates of these. With none, it is defined elsewhere. */
  readonly value?: Expr;
  /** Code outside the program can name it. */
  readonly isExported: boolean;
}

/** A closed claim that holds at any moments for its labels. Each read is under an `old`. An `axiom` is trusted. */
export interface Lemma extends Node<"lemma" | "axiom"> {
  readonly name: string;
  readonly nameSpan: Span;
  readonly labels: readonly string[];
  readonly claim: Expr;
}

/** It has no permissions: pointers may alias, and `assigns` is the frame. Its routines are methods and functions, and none is generic. */
export interface PointerProgram {
  readonly structs: readonly Struct[];
  readonly globals: readonly Global[];
  /** In the order of the text. The proof of one may use those before it. */
  readonly lemmas: readonly Lemma[];
  readonly routines: readonly Routine[];
}
