// C11 and ACSL as they are written, after preprocessing. No name is resolved and no type is computed.
// Parentheses leave no node. What Krait cannot verify is a node all the same, so that it spoils only what uses it.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Span } from "../../../core/span";

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export interface Named {
  readonly name: string;
  readonly nameSpan: Span;
}

/** Valid C or ACSL of which no more is kept. `what` completes "Krait does not support …". It must be refused where it is used. */
export type Foreign = Node<"foreign"> & { readonly what: string };

// Types

export type Qualifier = "const" | "volatile" | "restrict" | "_Atomic";

interface Qualified<Kind extends string> extends Node<Kind> {
  readonly qualifiers: readonly Qualifier[];
}

/** In one spelling each: `long unsigned int` is `unsigned long`. The last three are ACSL's. */
export type BasicName =
  | "void"
  | "_Bool"
  | "char"
  | `${"signed" | "unsigned"} char`
  | `${"" | "unsigned "}${"short" | "int" | "long" | "long long"}`
  | "float"
  | "double"
  | "long double"
  | "integer"
  | "boolean"
  | "real";

/** A bit-field with no name and an anonymous struct or union have the empty name. */
export interface Field extends Named {
  readonly type: WrittenType;
  readonly width?: Expression;
}

export interface Enumerator extends Named {
  readonly value?: Expression;
}

/** With no `fields` it refers to its tag. */
export type RecordType = Qualified<"struct" | "union"> & { readonly tag?: string; readonly fields?: readonly Field[] };
export type EnumType = Qualified<"enum"> & { readonly tag?: string; readonly enumerators?: readonly Enumerator[] };

/** The name is empty if a prototype gives none. An array or a function is not yet adjusted to a pointer. */
export interface Parameter extends Named {
  readonly type: WrittenType;
}

export type ArrayType = Qualified<"array"> & {
  readonly element: WrittenType;
  readonly size?: Expression;
  /** `int a[static 4]`. The qualifiers are those in the brackets. */
  readonly isStatic: boolean;
};

export type FunctionType = Node<"function"> & {
  readonly result: WrittenType;
  /** Empty for `(void)` and for `()`. */
  readonly parameters: readonly Parameter[];
  readonly variadic: boolean;
  /** False for `()`, which in a declaration says nothing about the parameters. */
  readonly isPrototype: boolean;
};

export type WrittenType =
  | (Qualified<"basic"> & { readonly name: BasicName })
  /** The name of a `typedef`, or of an ACSL `type`. */
  | (Qualified<"named"> & { readonly name: string })
  | RecordType
  | EnumType
  | (Qualified<"pointer"> & { readonly target: WrittenType })
  | ArrayType
  | FunctionType
  /** `typeof`, `_Complex`, `__int128`, `set<T>`, and any type under an attribute that may change its meaning. */
  | Foreign;

// Expressions, which are also ACSL's terms

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%" | "<<" | ">>" | "&" | "|" | "^";
export type Relation = "<" | "<=" | ">" | ">=" | "==" | "!=";
export type LogicOperator = "==>" | "<==>" | "^^" | "-->" | "<-->";
export type BinaryOperator = ArithmeticOperator | Relation | "&&" | "||" | "," | LogicOperator;
export type UnaryOperator = "+" | "-" | "!" | "~" | "*" | "&";

/** C gives it the first type that holds it, from a list that depends on these three. */
export type IntegerLiteral = Node<"integer"> & {
  readonly value: bigint;
  readonly decimal: boolean;
  readonly unsigned: boolean;
  /** How many `l` its suffix has. */
  readonly longs: number;
};

/** Adjacent strings are one. The bytes are 0 to 255, in UTF-8, without the zero at the end. */
export type StringLiteral = Node<"string"> & { readonly bytes: readonly number[] };

/** ACSL's own names keep their backslash: `\result`, `\true`, `\nothing`. Only a name of the logic has `labels`: `P{L}`. */
export type Name = Node<"name"> & { readonly name: string; readonly labels?: readonly Named[] };

/** Also `\valid(p)`, `\old(e)` and `P{K,L}(a)`, whose callee is a name. `\at` is a node of its own. */
export type Call = Node<"call"> & { readonly callee: Expression; readonly args: readonly Expression[] };
export type Unary = Node<"unary"> & { readonly operator: UnaryOperator; readonly operand: Expression };
export type Binary = Node<"binary"> & {
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
};

/** `=` has no operator. */
export type Assignment = Node<"assignment"> & {
  readonly operator?: ArithmeticOperator;
  readonly target: Expression;
  readonly value: Expression;
};
export type Increment = Node<"increment"> & {
  readonly operator: "+" | "-";
  readonly postfix: boolean;
  readonly target: Expression;
};
export type Conditional = Node<"conditional"> & {
  readonly condition: Expression;
  readonly then: Expression;
  readonly otherwise: Expression;
};
export type Member = Node<"member"> & Named & { readonly object: Expression; readonly arrow: boolean };

/** Two or more relations in ACSL, which all go one way and have no `!=`: `0 <= k < n`. One relation is a `Binary`. */
export type Chain = Node<"chain"> & { readonly operands: readonly Expression[]; readonly relations: readonly Relation[] };
export type Binder = Node<"binder"> & {
  readonly binder: "forall" | "exists" | "lambda";
  readonly variables: readonly Parameter[];
  readonly body: Expression;
};

export type Expression =
  | IntegerLiteral
  /** An `int`. As `char` is signed, `'\xff'` is -1. */
  | (Node<"character"> & { readonly value: bigint })
  | StringLiteral
  | Name
  | Unary
  | Binary
  | Assignment
  | Increment
  | Conditional
  | (Node<"index"> & { readonly array: Expression; readonly index: Expression })
  | Member
  | Call
  | (Node<"cast"> & { readonly type: WrittenType; readonly operand: Expression })
  | (Node<"sizeof"> & { readonly operand: Expression })
  | (Node<"sizeof-type" | "alignof"> & { readonly type: WrittenType })
  | (Node<"compound-literal"> & { readonly type: WrittenType; readonly initializer: InitializerList })
  | Chain
  | Binder
  | (Node<"let"> & Named & { readonly value: Expression; readonly body: Expression })
  | (Node<"range"> & { readonly from?: Expression; readonly to?: Expression })
  | (Node<"at"> & { readonly operand: Expression; readonly label: Named })
  /** `name: P`, inside a term. The names at the start of a clause are the clause's. */
  | (Node<"named"> & { readonly name: string; readonly operand: Expression })
  /** Floating-point and wide literals, `_Generic`, statement expressions, `va_arg`, `offsetof`, ACSL's sets and `\with`. */
  | Foreign;

export type Designator =
  (Node<"field"> & { readonly name: string }) | (Node<"element"> & { readonly index: Expression }) | Foreign;

export type InitializerList = Node<"list"> & {
  readonly items: readonly { readonly designators: readonly Designator[]; readonly value: Initializer }[];
};
export type Initializer = Expression | InitializerList;

// ACSL's clauses

interface Clause<Kind extends string> extends Node<Kind> {
  /** `requires valid: bound: P` has two. */
  readonly names: readonly string[];
}

/** A `check` clause is proved and then not assumed. An `admit` clause is assumed and not proved. */
export type Claim<Kind extends string> = Clause<Kind> & { readonly term: Expression; readonly mode?: "check" | "admit" };

/** `\nothing` is the empty list, also after `\from`. */
export type Locations<Kind extends string> = Clause<Kind> & {
  readonly locations: readonly Expression[];
  readonly from?: readonly Expression[];
};

export type ContractClause =
  | Claim<"requires" | "ensures" | "assumes" | "terminates" | "exits" | "decreases">
  | Locations<"assigns" | "allocates" | "frees">
  /** `breaks`, `continues`, `returns`, `decreases … for`. */
  | Foreign;

export interface Behavior extends Node<"behavior">, Named {
  readonly clauses: readonly ContractClause[];
}

/** With no names it speaks of all behaviors. */
export type Coverage = Node<"complete" | "disjoint"> & { readonly behaviors: readonly Named[] };

export interface Contract {
  readonly span: Span;
  /** Those before the first behavior, and `terminates` and `decreases` wherever they stand. */
  readonly clauses: readonly ContractClause[];
  readonly behaviors: readonly Behavior[];
  readonly coverage: readonly Coverage[];
}

/** Clauses under `for b:`, `loop allocates`, `loop frees` and `loop variant … for` are foreign. */
export type LoopClause = Claim<"invariant" | "variant"> | Locations<"assigns"> | Foreign;

// Statements

export interface Declarator extends Named {
  readonly span: Span;
  /** The whole type. Its innermost part is the very object that is the declaration's `base`, unless it is foreign. */
  readonly type: WrittenType;
  readonly initializer?: Initializer;
}

export type Storage = "typedef" | "static" | "extern" | "auto" | "register";

/** Variables, typedefs and prototypes, or only a tag. `_Thread_local` makes the types foreign. */
export interface Declaration extends Node<"declaration"> {
  readonly storage?: Storage;
  /** `_Noreturn`, or the attribute. */
  readonly noreturn: boolean;
  /** What the specifiers say. A struct or an enum that they define is defined once, for all declarators. */
  readonly base: WrittenType;
  readonly declarators: readonly Declarator[];
  /** Then there is one declarator. The parser does not check that a typedef'd type is that of a function. */
  readonly contract?: Contract;
  /** Why its contract cannot be read. Nothing may then rely on the function. */
  readonly contractProblem?: Diagnostic;
}

export type StaticAssertion = Node<"static-assert"> & { readonly condition: Expression; readonly message?: StringLiteral };
export type Block = Node<"block"> & { readonly body: readonly Statement[] };

export type Loop = Node<"while" | "do" | "for"> & {
  readonly clauses: readonly LoopClause[];
  readonly start?: Declaration | ExpressionStatement;
  readonly condition?: Expression;
  readonly step?: Expression;
  readonly body: Statement;
};
export type ExpressionStatement = Node<"expression"> & { readonly value: Expression };
export type Switch = Node<"switch"> & { readonly value: Expression; readonly body: Statement };

/**
 * A label, a `case` and a `default` are statements of their own, which mark the place before the next. Where C has room for
 * one statement only, as in `if (c) L: s;` or `if (c) /*@ assert P; *\/ s;`, the parser puts a block around them.
 */
export type Statement =
  | Declaration
  | StaticAssertion
  | ExpressionStatement
  | Block
  | Node<"empty" | "break" | "continue" | "default">
  | (Node<"if"> & { readonly condition: Expression; readonly then: Statement; readonly otherwise?: Statement })
  | Loop
  | Switch
  | (Node<"case"> & { readonly value: Expression })
  | (Node<"return"> & { readonly value?: Expression })
  | (Node<"goto" | "label"> & Named)
  /** `assert`, and with a mode `check` and `admit`. */
  | Claim<"assert">
  /** It opens no scope. */
  | (Node<"ghost"> & { readonly body: readonly Statement[] })
  /** Assembly, a computed `goto`, a range of cases, a statement contract, `for b: assert`, a ghost `else`. */
  | Foreign;

// The top level

export interface FunctionDefinition extends Node<"function">, Named {
  readonly storage?: Storage;
  readonly inline: boolean;
  readonly noreturn: boolean;
  /** Foreign if it has ghost parameters, or an attribute that may change its meaning. */
  readonly type: FunctionType | Foreign;
  readonly contract?: Contract;
  /** Why its contract cannot be read. Nothing may then rely on the function. */
  readonly contractProblem?: Diagnostic;
  /** Empty if there is a `problem`. */
  readonly body: Block;
  /** Why its body cannot be read. */
  readonly problem?: Diagnostic;
  /** Every identifier in its text, also if there is a `problem`. */
  readonly mentions: ReadonlySet<string>;
}

interface LogicHeading extends Named {
  readonly labels: readonly Named[];
  readonly parameters: readonly Parameter[];
}

/** A `predicate`, which has no `result`, or a `logic` function. With no body, axioms say what it means. */
export interface LogicDefinition extends Node<"logic">, LogicHeading {
  readonly result?: WrittenType;
  readonly body?: Expression;
  /** `reads \nothing` is the empty list. */
  readonly reads?: readonly Expression[];
}

export interface Proposition<Kind extends string> extends Node<Kind>, Named {
  readonly labels: readonly Named[];
  readonly term: Expression;
}

/** `admit lemma` is an axiom. */
export type Lemma = Proposition<"lemma" | "axiom"> & { readonly mode?: "check" };

export interface Inductive extends Node<"inductive">, LogicHeading {
  readonly cases: readonly Proposition<"case">[];
}

export interface Axiomatic extends Node<"axiomatic">, Named {
  readonly declarations: readonly LogicDeclaration[];
}

/** An ACSL `type`, of which only the name is kept. */
export type LogicType = Node<"logic-type"> & Named;

/** What is foreign here, such as a global invariant, bears on every function of the unit. */
export type LogicDeclaration = LogicDefinition | Lemma | Inductive | Axiomatic | LogicType | Foreign;

export type TopLevel =
  | Declaration
  | FunctionDefinition
  | StaticAssertion
  | LogicDeclaration
  | (Node<"ghost"> & { readonly declarations: readonly (Declaration | FunctionDefinition)[] });
