// The syntax tree of PVL, before names are resolved.
import type { Span } from "../../core/span";

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export type Name = Node<"name"> & { readonly text: string };

/** An array has the name `[]`, and its element as the one argument. */
export interface TypeSyntax {
  readonly name: string;
  /** The name is one that the program may declare, and no keyword. */
  readonly isNamed?: boolean;
  readonly args: readonly TypeSyntax[];
  readonly span: Span;
}

export interface Binding {
  readonly name: Name;
  readonly type: TypeSyntax;
  readonly range?: { readonly from: Expression; readonly to: Expression };
}

export interface GhostArgument {
  readonly name: Name;
  readonly value: Expression;
}

export interface Arguments {
  readonly args: readonly Expression[];
  readonly given: readonly GhostArgument[];
  /** `name` is the caller's variable, and `value` names the callee's. */
  readonly yields: readonly GhostArgument[];
}

export type Call = Node<"call"> &
  Arguments & {
    readonly receiver?: Expression;
    /** The type arguments of the receiver, where that names an ADT. */
    readonly ownerArgs?: readonly TypeSyntax[];
    readonly nullSafe: boolean;
    /** The body of an `opaque` function is known for this call. */
    readonly reveal?: true;
    readonly name: Name;
    readonly typeArgs?: readonly TypeSyntax[];
  };

export type Quantifier = Node<"quantifier"> & {
  readonly quantifier: "forall" | "forall*" | "exists" | "sum";
  readonly bindings: readonly Binding[];
  readonly condition?: Expression;
  readonly body: Expression;
};

export type Binary = Node<"binary"> & { readonly operator: string; readonly left: Expression; readonly right: Expression };
export type Member = Node<"member"> & { readonly receiver: Expression; readonly name: Name };
export type New = Node<"new"> & Arguments & { readonly type: TypeSyntax };
/** `type` is that of the whole array, which may have more dimensions than sizes. */
export type NewArray = Node<"newArray"> & { readonly type: TypeSyntax; readonly sizes: readonly Expression[] };
/** A map's items are its keys and values in turn. With no type arguments, they follow from the items. */
export type Literal = Node<"literal"> & { readonly type: TypeSyntax; readonly items: readonly Expression[] };
export type Let = Node<"let"> & { readonly binding: Binding; readonly value: Expression; readonly body: Expression };
/** `outward` counts the quantifiers to skip. */
export type Trigger = Node<"trigger"> & { readonly outward: number; readonly group: string; readonly body: Expression };
/** Something that PVL has and Krait does not verify. */
export type Foreign = Node<"foreign"> & { readonly what: string };

export type Expression =
  | Name
  | (Node<"integer"> & { readonly value: bigint })
  | (Node<"constant"> & { readonly word: string })
  | (Node<"unary"> & { readonly operator: "not" | "negate"; readonly operand: Expression })
  | Binary
  | (Node<"conditional"> & { readonly condition: Expression; readonly then: Expression; readonly otherwise: Expression })
  | Call
  | New
  | NewArray
  | Member
  | (Node<"index"> & { readonly target: Expression; readonly index: Expression })
  | (Node<"every"> & { readonly target: Expression })
  | (Node<"slice"> & { readonly target: Expression; readonly from?: Expression; readonly to?: Expression })
  | (Node<"update"> & { readonly target: Expression; readonly index: Expression; readonly value: Expression })
  | (Node<"old"> & { readonly label?: Name; readonly body: Expression })
  | Literal
  | (Node<"range"> & { readonly isSet: boolean; readonly from: Expression; readonly to: Expression })
  | (Node<"size"> & { readonly operand: Expression })
  | (Node<"scaled"> & { readonly amount: Expression; readonly body: Expression })
  | Let
  | Quantifier
  | Trigger
  | (Node<"unfolding"> & { readonly predicate: Expression; readonly body: Expression })
  | Foreign;

export interface Clause {
  readonly keyword: string;
  readonly assertion: Expression;
  readonly span: Span;
}

export interface Contract {
  /** Of each clause as it is written. */
  readonly spans: readonly Span[];
  readonly clauses: readonly Clause[];
  readonly given: readonly Binding[];
  readonly yields: readonly Binding[];
  readonly decreases: readonly { readonly assumed: boolean; readonly measure: readonly Expression[]; readonly span: Span }[];
}

export type Command = Node<"command"> & { readonly keyword: string; readonly operand: Expression };
/** An expression among the steps of the argument is an `assert` here. */
export type Cut = Node<"cut"> & { readonly claim: Expression; readonly body: readonly Statement[] };
export type Assignment = Node<"assignment"> & { readonly target: Expression; readonly value: Expression };
/** A `while` is a loop with no start and no step. */
export type Loop = Node<"loop"> & {
  readonly contract: Contract;
  readonly start: readonly Statement[];
  readonly condition?: Expression;
  readonly step: readonly Statement[];
  /** For a loop over a range: how many iterations are left. */
  readonly remaining?: Expression;
  readonly body: Statement;
};
export type Threads = Node<"threads"> & {
  readonly name?: Name;
  readonly iterators: readonly Binding[];
  readonly contract: Contract;
  readonly body: Statement;
};
export type Region = Threads | (Node<"parallel" | "sequential"> & { readonly parts: readonly Region[] });
export type Barrier = Node<"barrier"> & {
  readonly block: Name;
  readonly invariants: readonly Name[];
  readonly contract: Contract;
  readonly body?: Statement;
};
export type Frame = Node<"frame"> & { readonly contract: Contract; readonly body: Statement };
export type Invariant = Node<"invariant"> & { readonly name: Name; readonly assertion: Expression; readonly body: Statement };
export type Atomic = Node<"atomic"> & { readonly invariants: readonly Name[]; readonly body: Statement };

export type Statement =
  | (Node<"block"> & { readonly body: readonly Statement[] })
  | (Node<"declaration"> & { readonly binding: Binding; readonly value?: Expression })
  | Assignment
  | (Node<"evaluation"> & { readonly value: Expression })
  | Command
  | Cut
  | (Node<"return"> & { readonly value?: Expression; readonly then?: Statement })
  | (Node<"goto"> & { readonly label: Name })
  | (Node<"label"> & { readonly name: Name; readonly contract: Contract })
  | (Node<"package"> & { readonly wand: Expression; readonly body?: Statement })
  /** With no condition, either branch may be taken. */
  | (Node<"if"> & { readonly condition?: Expression; readonly then: Statement; readonly otherwise?: Statement })
  | Loop
  | (Node<"extract"> & { readonly body: Statement })
  | Frame
  | Region
  | Barrier
  | Invariant
  | Atomic
  | Foreign;

export interface Field extends Node<"field">, Binding {
  /** Of its modifiers and its type. */
  readonly head: Span;
  readonly isStatic: boolean;
  readonly isFinal: boolean;
}

export interface Callable extends Node<"method" | "function" | "predicate" | "constructor" | "run"> {
  readonly name: Name;
  /** Of what stands between its contract and its parameters. */
  readonly head: Span;
  readonly modifiers: readonly string[];
  readonly contract: Contract;
  readonly typeParameters: readonly Name[];
  readonly parameters: readonly Binding[];
  readonly result: TypeSyntax;
  readonly definition?: Expression;
  readonly body?: Statement;
  /** Its body has a syntax error, and was left out. */
  readonly damaged: boolean;
}

/** An enum is known only to the editor. Its constants are its fields. */
export interface Owner extends Node<"class" | "adt" | "enum"> {
  readonly name: Name;
  /** Of what stands between its contract and its body. */
  readonly head: Span;
  readonly typeParameters: readonly Name[];
  readonly contract: Contract;
  readonly fields: readonly Field[];
  readonly callables: readonly Callable[];
  readonly axioms: readonly Expression[];
}

/** `unreadable` is text with a syntax error that is not confined to the body of a method. */
export type Declaration = Owner | Callable | Field | Foreign | Node<"unreadable">;
