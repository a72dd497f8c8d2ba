// Viper as it is written: names are not resolved, and macros may still occur.
import type * as core from "../../../core/program";
import type { Span } from "../../../core/span";

export interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export type Name = Node<"name"> & {
  readonly text: string;
  /** A name that a macro declares gets a `text` of its own at each use, and keeps the written one here. */
  readonly spelling?: string;
  /** For the application that a macro or its parameter may stand for. */
  readonly reveal?: true;
};

/** A built-in type is named by its keyword. */
export interface TypeSyntax {
  readonly name: string;
  readonly args: readonly TypeSyntax[];
  readonly span: Span;
}

export interface Binding {
  readonly name: Name;
  readonly type: TypeSyntax;
}

export const CONSTANTS = ["true", "false", "null", "result", "none", "write", "wildcard", "epsilon"] as const;
export const COLLECTIONS = ["Seq", "Set", "Multiset", "Map"] as const;
export const COMMANDS = ["inhale", "exhale", "assert", "assume", "refute", "fold", "unfold", "apply"] as const;

// prettier-ignore
export const OPERATORS = [
  "<==>", "==>", "--*", "||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "\\", "%", "!", "negate", "?:",
  "in", "++", "union", "intersection", "setminus", "subset", "index", "take", "drop", "update", "interval", "size", "domain", "range",
  "acc", "perm", "inhaleExhale", "unfolding", "applying", "asserting", "folding", "packaging",
] as const;

export type Operator = (typeof OPERATORS)[number];

/** Every form that binds no variable and names nothing. The operands are in the order of the text. */
export type Operation = Node<"operation"> & { readonly operator: Operator; readonly args: readonly Expr[] };
/** Of a function, predicate, method, constructor or macro. */
export type Call = Node<"call"> & {
  readonly callee: Name;
  readonly args: readonly Expr[];
  readonly ascribed?: TypeSyntax;
  readonly reveal?: true;
};
export const ASCRIPTION = "Only a function application can be given a type, and only one, as in `(f(x): T)`.";
/** A field, or a destructor or discriminator of an ADT. */
export type Selection = Node<"selection"> & { readonly receiver: Expr; readonly name: Name };
/** A map's keys and values alternate. */
export type Collection = Node<"collection"> & {
  readonly collection: (typeof COLLECTIONS)[number];
  readonly type?: TypeSyntax;
  readonly args: readonly Expr[];
};
export type Constant = Node<"constant"> & { readonly word: (typeof CONSTANTS)[number] };
export type Old = Node<"old"> & { readonly label?: Name; readonly body: Expr };
export type Let = Node<"let"> & { readonly name: Name; readonly value: Expr; readonly body: Expr };
export type Trigger = Node<"trigger"> & { readonly terms: readonly Expr[] };
export type Quantifier = Node<"quantifier"> & {
  readonly quantifier: "forall" | "exists";
  readonly variables: readonly Binding[];
  readonly triggers: readonly Trigger[];
  readonly body: Expr;
};
export type ForPerm = Node<"forperm"> & { readonly variables: readonly Binding[]; readonly resource: Expr; readonly body: Expr };

export type Expr =
  | Name
  | (Node<"integer"> & { readonly value: bigint })
  | Constant
  | Operation
  | Call
  | Selection
  | Collection
  | Old
  | Let
  | Quantifier
  | ForPerm
  /** In place of a macro use that has an error. */
  | Node<"invalid">;

export function isOperation<Which extends Operator>(
  expr: Expr,
  operator: Which,
): expr is Operation & { readonly operator: Which } {
  return expr.kind === "operation" && expr.operator === operator;
}

export type Decreases = Pick<core.Decreases, "kind" | "span"> & { readonly measure: readonly Expr[]; readonly condition?: Expr };

export type Block = readonly Statement[];

/** With no fields listed, all of them. */
export type New = Node<"new"> & { readonly fields?: readonly Name[] };
export type Assignment = Node<"assignment"> & { readonly targets: readonly Expr[]; readonly value: Expr | New };
export type Command = Node<"command"> & { readonly command: (typeof COMMANDS)[number]; readonly operand: Expr };
export type Package = Node<"package"> & { readonly wand: Expr; readonly script: Block };
/** An `assert`, with the statements after it that have `@by()` and `@so()`. */
export type Cut = Node<"cut"> & { readonly operand: Expr; readonly body: Block };
export type Havoc = Node<"havoc"> & { readonly variables: readonly Binding[]; readonly body: Expr };
export type WandDeclaration = Node<"wand"> & { readonly name: Name; readonly wand: Expr };
/** One branch for the `if` and one for each `elseif`. */
export type If = Node<"if"> & {
  readonly branches: readonly { readonly condition: Expr; readonly body: Block; readonly span: Span }[];
  readonly otherwise: Block;
};
export type While = Node<"while"> & {
  readonly condition: Expr;
  readonly invariants: readonly Expr[];
  readonly decreases: readonly Decreases[];
  readonly body: Block;
};

export type Statement =
  | (Node<"block"> & { readonly body: Block })
  | (Node<"variables"> & { readonly variables: readonly Binding[] })
  | WandDeclaration
  | Assignment
  /** Of a method or macro, with no targets. */
  | (Node<"invocation"> & { readonly call: Name | Call })
  | Command
  | Package
  | Havoc
  | Cut
  | If
  | While
  | (Node<"label"> & { readonly name: Name; readonly invariants: readonly Expr[] })
  | (Node<"goto"> & { readonly label: Name });

export function nestedBlocks(statement: Statement): readonly Block[] {
  switch (statement.kind) {
    case "block":
    case "cut":
    case "while":
      return [statement.body];
    case "if":
      return [...statement.branches.map(({ body }) => body), statement.otherwise];
    case "package":
      return [statement.script];
    default:
      return [];
  }
}

/** The labels that a block declares, at any depth. */
export function labelsOf(block: Block): Name[] {
  return block.flatMap((each) => (each.kind === "label" ? [each.name] : nestedBlocks(each).flatMap(labelsOf)));
}

/** The variables and wands that a block itself declares. */
export function localsOf(block: Block): Name[] {
  return block.flatMap((each) =>
    each.kind === "variables" ? each.variables.map(({ name }) => name) : each.kind === "wand" ? [each.name] : [],
  );
}

interface Named<Kind extends string> extends Node<Kind> {
  readonly name: Name;
}

export type Macro = Named<"macro"> & {
  readonly parameters: readonly Name[];
  readonly body: Expr | (Node<"block"> & { readonly body: Block });
};

export interface Contract {
  readonly requires: readonly Expr[];
  readonly ensures: readonly Expr[];
  readonly decreases: readonly Decreases[];
}

interface Callable<Kind extends string> extends Named<Kind> {
  readonly parameters: readonly Binding[];
}

export type Field = Named<"field"> & { readonly type: TypeSyntax };
export type Predicate = Callable<"predicate"> & { readonly body?: Expr };
export type FunctionSyntax = Callable<"function"> &
  Contract & { readonly type: TypeSyntax; readonly body?: Expr; readonly opaque: boolean };
export type Method = Callable<"method"> &
  Contract & {
    readonly results: readonly Binding[];
    readonly body?: Block;
    /** Those defined in its body. They are known in the whole method. */
    readonly macros: readonly Macro[];
    /** The body has a syntax error. What there is of it serves only the editor. */
    readonly damaged?: true;
  };

export type DomainFunction = Named<"domainFunction"> & {
  readonly parameters: readonly { readonly name?: Name; readonly type: TypeSyntax }[];
  readonly type: TypeSyntax;
  readonly unique: boolean;
  readonly interpretation?: string;
};
export type Axiom = Node<"axiom"> & { readonly name?: Name; readonly body: Expr };
export type Domain = Named<"domain"> & {
  readonly typeParameters: readonly Name[];
  readonly functions: readonly DomainFunction[];
  readonly axioms: readonly Axiom[];
  /** For a back-end type: its sort in the language of each back end. */
  readonly sorts?: ReadonlyMap<string, string>;
};

export type Constructor = Callable<"constructor">;
/** The name of the test for a constructor. */
export const discriminatorOf = (constructor: string): string => `is${constructor}`;
export type Adt = Named<"adt"> & {
  readonly typeParameters: readonly Name[];
  readonly constructors: readonly Constructor[];
  readonly derivations: readonly { readonly name: Name; readonly without: readonly Name[] }[];
};

/** Text that does not parse. Its names are kept so that their uses raise no further errors. */
export type Broken = Node<"broken"> & { readonly keyword: string; readonly names: readonly Name[] };

export type Definition = Field | Predicate | FunctionSyntax | Method | Domain | Adt;
export type Declaration = Macro | Definition | Broken;

/** What the core form of every declaration starts with. */
export function heading({ name, span }: Named<string>): { name: string; nameSpan: Span; span: Span } {
  return { name: name.text, nameSpan: name.span, span };
}
