// Expressions and assertions of the core language. Nodes are immutable plain data, so they can be sent to a worker.
import type { MemoryOperation } from "./memory";
import type { Origin } from "./origin";
import type { Span } from "./span";
import type { Bounds, Type } from "./types";

/** A variable never shadows another. One that is renamed or invented has a `uniqueName`, and an origin that its uses repeat. */
export interface Variable {
  readonly name: string;
  readonly type: Type;
  readonly span: Span;
  readonly origin?: Origin;
  /** Of a method's variable: its value, or each innermost element, is always within them, as is 0. The front end sees to that. */
  readonly bounds?: Bounds;
}

/** The type, by its `name`, in which an operation is done. Its operands are within the bounds, but for a cast's and a shift's count. */
export type Machine = Bounds & { readonly overflow: "fails" | "wraps"; readonly name: string };

interface Node<Kind extends string> {
  readonly kind: Kind;
  /** Assertions have the type Bool. */
  readonly type: Type;
  readonly span: Span;
  readonly origin?: Origin;
  /**
   * What to report if this assertion, or any part of it, does not hold: the second half of the code, and the rest of the message
   * after the colon. It is for the checks that a front end adds, and for assertions that have a name. On an `index` or
   * `update` of a sequence, its code is the one to report if the index is out of bounds. `goal` is shown in place of the assertion.
   */
  readonly reason?: { readonly code?: string; readonly text: string; readonly goal?: string };
  /** On an `index` or a division: it is not checked, and where it is undefined it has an unknown but fixed value. */
  readonly total?: true;
}

/**
 * `div` and `mod` are Euclidean, on integers; `quotient` and `remainder` truncate towards zero.
 * `fraction` divides an integer or a permission by an integer or a permission,
 * and yields a permission. `mul` may mix the two; the other operators have operands of one type. `and` also joins
 * assertions, and `implies` may have an assertion on its right. `and`, `or` and `implies` short-circuit.
 * Bits are those of two's complement. `shiftRight` rounds down, and a shift by a negative count has an unknown value.
 */
export type BinaryOperator =
  | "and"
  | "or"
  | "implies"
  | "eq"
  | "ne"
  | "lt"
  | "le"
  | "gt"
  | "ge"
  | "add"
  | "sub"
  | "mul"
  | "div"
  | "mod"
  | "quotient"
  | "remainder"
  | "fraction"
  | BitOperator;

export type BitOperator = "bitAnd" | "bitOr" | "bitXor" | "shiftLeft" | "shiftRight";

/** Operations on collections; the type of the operands tells which kind of collection. */
export type CollectionOperator =
  | "literal" // (elements...), or (key, value, key, value, ...) for a map
  | "range" // (from, to): the integers from `from` up to but without `to`
  | "size" // (any collection), or the height of a value of an algebraic data type
  | "contains" // (element or key, collection): a Bool, but for a multiset the number of occurrences
  | "index" // (sequence, index) or (map, key)
  | "update" // (sequence, index, value) or (map, key, value)
  | "append" // (sequence, sequence)
  | "take" // (sequence, count)
  | "drop" // (sequence, count)
  | "union" // this and the next three: two sets or two multisets
  | "intersection"
  | "difference"
  | "subset"
  | "keys" // (map)
  | "values"; // (map)

export type VariableUse = Node<"variable"> & { readonly name: string };
export type FieldAccess = Node<"field"> & { readonly receiver: Expr; readonly field: string };
/** As a resource it names a location. As an expression, of the type `instance`, it is a termination measure. */
export type PredicateInstance = Node<"predicate"> & {
  readonly predicate: string;
  readonly args: readonly Expr[];
  /** It stands for all the values inside the instance, and can only be compared with another such expression. */
  readonly contents?: true;
};
export type Wand = Node<"wand"> & { readonly left: Expr; readonly right: Expr };
export type Resource = FieldAccess | PredicateInstance | Wand;

/** `amount` is absent where the source gives none: all of it, or inside a function any positive amount. */
export type Access<Location = FieldAccess | PredicateInstance> = Node<"acc"> & {
  readonly location: Location;
  readonly amount?: Expr;
};

/** A `cast` is the identity, but for its `machine`. */
export type Unary = Node<"unary"> & {
  readonly operator: "not" | "negate" | "cast";
  readonly operand: Expr;
  readonly machine?: Machine;
};
export type Binary = Node<"binary"> & {
  readonly operator: BinaryOperator;
  readonly left: Expr;
  readonly right: Expr;
  readonly machine?: Machine;
};
export type CollectionOperation = Node<"collection"> & { readonly operator: CollectionOperator; readonly args: readonly Expr[] };
export type Conditional = Node<"conditional"> & { readonly condition: Expr; readonly then: Expr; readonly otherwise: Expr };
export type Let = Node<"let"> & { readonly variable: Variable; readonly value: Expr; readonly body: Expr };

/** A `forall` whose body holds resources is a quantified permission. With no triggers given, the engine infers them. */
export type Quantifier = Node<"quantifier"> & {
  readonly quantifier: "forall" | "exists";
  readonly variables: readonly Variable[];
  readonly triggers: readonly (readonly Expr[])[];
  readonly body: Expr;
  /** Its instances do not count as a generation, so the solver follows a chain of them to any length. */
  readonly weightless?: true;
};

/** `reveal` makes the body of an opaque function known for this application. */
export type Application = Node<"application"> & { readonly name: string; readonly args: readonly Expr[]; readonly reveal?: true };
/** `typeArgs` has one type for each parameter of the domain, in order. */
export type DomainApplication = Node<"domainApplication"> & {
  readonly domain: string;
  readonly name: string;
  readonly typeArgs: readonly Type[];
  /** Set on a sum that `trees/sums.ts` has made. */
  readonly summand?: Expr;
  /** Set on a function of `core/memory.ts`. */
  readonly memory?: MemoryOperation;
  readonly args: readonly Expr[];
};

/** With no label, the method's start. The label `lhs` is the state of the enclosing wand's left side. Its origin spells the label. */
export type Old = Node<"old"> & { readonly label?: string; readonly body: Expr };
export type Unfolding = Node<"unfolding"> & { readonly access: Access<PredicateInstance>; readonly body: Expr };
export type Applying = Node<"applying"> & { readonly wand: Wand; readonly body: Expr };
export type Asserting = Node<"asserting"> & { readonly assertion: Expr; readonly body: Expr };
export type ForPerm = Node<"forperm"> & {
  readonly variables: readonly Variable[];
  readonly resource: Resource;
  readonly body: Expr;
};

export type Expr =
  | (Node<"integer"> & { readonly value: bigint })
  | (Node<"boolean"> & { readonly value: boolean })
  | Node<"null">
  | (Node<"amount"> & { readonly amount: "none" | "write" | "wildcard" })
  | VariableUse
  | Node<"result">
  | Unary
  | Binary
  | CollectionOperation
  | Conditional
  | Let
  | Quantifier
  | Application
  | DomainApplication
  | Resource
  | Access
  | Old
  | Unfolding
  | Applying
  | Asserting
  | (Node<"perm"> & { readonly resource: Resource })
  | ForPerm
  | (Node<"inhaleExhale"> & { readonly inhaled: Expr; readonly exhaled: Expr });
