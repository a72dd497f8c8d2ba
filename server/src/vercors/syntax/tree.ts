// The syntax tree of PVL, and of Java with its annotations, before names are resolved.
import type { Span } from "../../core/span";
import type { Expr } from "../../ir/tree";
import type { Type } from "../../ir/types";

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
  /** What the reader knows it to be. */
  readonly meant?: Type;
  /** What it is, if Krait does not verify it. */
  readonly foreign?: string;
}

export interface Binding {
  readonly name: Name;
  readonly type: TypeSyntax;
  readonly range?: { readonly from: Expression; readonly to: Expression };
  readonly isFinal?: boolean;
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
/** With `isDiamond`, the type arguments are still to be found. */
export type New = Node<"new"> & Arguments & { readonly type: TypeSyntax; readonly isDiamond?: boolean };
/** `type` is that of the whole array, which may have more dimensions than sizes. */
export type NewArray = Node<"newArray"> & { readonly type: TypeSyntax; readonly sizes: readonly Expression[] };
/** A map's items are its keys and values in turn. With no type arguments, they follow from the items. */
export type Literal = Node<"literal"> & { readonly type: TypeSyntax; readonly items: readonly Expression[] };
export type Let = Node<"let"> & { readonly binding: Binding; readonly value: Expression; readonly body: Expression };
/** `outward` counts the quantifiers to skip. */
export type Trigger = Node<"trigger"> & { readonly outward: number; readonly group: string; readonly body: Expression };
export type Cast = Node<"cast"> & { readonly type: TypeSyntax; readonly operand: Expression };
export type ForPerm = Node<"forperm"> & {
  readonly bindings: readonly Binding[];
  readonly held: Expression;
  readonly body: Expression;
};
/** Each variable takes the elements of its source. */
export type Comprehension = Node<"comprehension"> & {
  readonly type: TypeSyntax;
  readonly item: Expression;
  readonly selectors: readonly (Binding & { readonly source?: Expression })[];
  readonly condition: Expression;
};
/** Java's assignment as a value. With an operator, that is applied to the target first. */
export type Store = Node<"store"> & {
  readonly target: Expression;
  readonly operator?: string;
  readonly value: Expression;
  readonly isPostfix?: boolean;
};
/** Something that the language has and Krait does not verify. */
export type Foreign = Node<"foreign"> & { readonly what: string };

export type Expression =
  | Name
  | (Node<"integer"> & { readonly value: bigint; readonly type?: Type })
  | (Node<"text"> & { readonly value: string })
  | (Node<"constant"> & { readonly word: string })
  | (Node<"unary"> & { readonly operator: "not" | "negate" | "plus" | "complement"; readonly operand: Expression })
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
  | Cast
  | (Node<"instanceof"> & { readonly operand: Expression; readonly type: TypeSyntax })
  | ForPerm
  | Comprehension
  | Store
  /** Java's array initialiser. */
  | (Node<"arrayOf"> & { readonly type: TypeSyntax; readonly items: readonly Expression[] })
  /** An operand of a construct that the checker has rewritten. */
  | (Node<"checked"> & { readonly value: Expr })
  | (Node<"unfolding"> & { readonly predicate: Expression; readonly body: Expression })
  | Foreign;

export interface Clause {
  readonly keyword: string;
  readonly assertion: Expression;
  readonly span: Span;
  /** Of `signals`. Java's `throws` is such a clause, in which it has the empty name. */
  readonly exception?: Binding;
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
  /** Its bounds, which its other parts repeat. */
  readonly bounds?: readonly Expression[];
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

/** The end of a statement that a `break` or `continue` leaves. */
export interface Exit {
  readonly hint: string;
}
export type Switch = Node<"switch"> & {
  readonly subject: Expression;
  /** Each falls through to the next. */
  readonly cases: readonly {
    readonly labels: readonly (Expression | "default")[];
    readonly body: readonly Statement[];
    readonly span: Span;
  }[];
};
export type Try = Node<"try"> & {
  readonly body: Statement;
  readonly handlers: readonly { readonly name: Name; readonly types: readonly TypeSyntax[]; readonly body: Statement }[];
  readonly cleanup?: Statement;
};
/** The `this(...)` or `super(...)` that each constructor starts with. The initialisers run after the latter. */
export type Construct = Node<"construct"> & Arguments & { readonly isSuper: boolean };
export type ForEach = Node<"forEach"> & { readonly binding: Binding; readonly array: Expression; readonly loop: Loop };

/** Those that only Java has. */
type JavaStatement =
  | (Node<"leave" | "exit"> & { readonly exit: Exit })
  | Switch
  | Try
  | Construct
  | ForEach
  | (Node<"synchronized"> & { readonly object: Expression; readonly body: Statement });

export type Statement =
  | JavaStatement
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
  readonly modifiers: readonly string[];
  /** Its initial value. */
  readonly value?: Expression;
  /** Of a constant of an enum. */
  readonly ordinal?: number;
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
  /** In Java: the braces of its body, also if that is damaged. */
  readonly code?: Span;
}

/** A field that has a value, or an initialiser block. */
export type Initialiser = Field | (Node<"initialiser"> & { readonly isStatic: boolean; readonly body: Statement });

/** The constants of an enum are among its fields. */
export interface Owner extends Node<"class" | "adt" | "enum"> {
  readonly name: Name;
  /** Of what stands between its contract and its body. */
  readonly head: Span;
  readonly typeParameters: readonly Name[];
  readonly contract: Contract;
  readonly fields: readonly Field[];
  readonly callables: readonly Callable[];
  readonly axioms: readonly Expression[];
  readonly java?: {
    /** With its package, and the classes around it. */
    readonly qualified: string;
    /** The qualified name of the class that it is nested in. */
    readonly outer?: string;
    readonly modifiers: readonly string[];
    readonly isInterface: boolean;
    readonly superclass?: TypeSyntax;
    readonly interfaces: readonly TypeSyntax[];
    /** In the order of the text. */
    readonly initialisers: readonly Initialiser[];
  };
}

/** `unreadable` is text with a syntax error that is not confined to the body of a method. */
export type Declaration = Owner | Callable | Field | Foreign | Node<"unreadable">;
