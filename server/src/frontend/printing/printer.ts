// Writes core trees with no more parentheses than they need. A language gives a table of what it spells in its own way.
import type { BinaryOperator, CollectionOperation, CollectionOperator, Expr } from "../../core/expressions";
import { spelled } from "../../core/origin";
import type { Printer } from "../../core/printer";
import type { Program, Statement } from "../../core/program";
import type { Type } from "../../core/types";
import { type Associativity, atom, enclosed, joined, Level, type Printed } from "./precedence";

/** For the parts of core that the language has no words for, since none of its programs is lowered to them. */
export const FOREIGN = "…";

type ByKind<Node extends { kind: string }> = { [Each in Node as Each["kind"]]: Each };
type Expressions = ByKind<Exclude<Expr, CollectionOperation>>;
type Statements = ByKind<Statement>;

/** A form that is absent, or that returns nothing, is written in the common way. */
type Forms<Nodes, Result> = { readonly [Kind in keyof Nodes]?: (node: Nodes[Kind]) => Result | undefined };

export interface Notation {
  readonly symbols: Readonly<Partial<Record<BinaryOperator, string>>>;
  readonly levels?: Readonly<Partial<Record<BinaryOperator, number>>>;
  /** By level. */
  readonly associativity?: Readonly<Partial<Record<number, Associativity>>>;
  readonly assignment: string;
  readonly type: (type: Type) => string;
  readonly expressions: Forms<Expressions, Printed>;
  readonly collections: Readonly<Partial<Record<CollectionOperator, (args: readonly Expr[], type: Type) => Printed | undefined>>>;
  readonly statements: Forms<Statements, string>;
  /** Rewrites a whole expression before it is written. */
  readonly prepare?: (root: Expr) => Expr;
  readonly fields?: Printer["fields"];
  /** False for a tree that is printed for people, in a form that the language would not read. */
  readonly canWrite?: Printer["canWrite"];
}

const OPERATORS: Readonly<Record<BinaryOperator, readonly [symbol: string, level: number]>> = {
  implies: ["==>", Level.implies],
  or: ["||", Level.or],
  and: ["&&", Level.and],
  eq: ["==", Level.equality],
  ne: ["!=", Level.equality],
  lt: ["<", Level.order],
  le: ["<=", Level.order],
  gt: [">", Level.order],
  ge: [">=", Level.order],
  add: ["+", Level.sum],
  sub: ["-", Level.sum],
  mul: ["*", Level.product],
  div: ["/", Level.product],
  mod: ["%", Level.product],
  quotient: ["quot", Level.product],
  remainder: ["rem", Level.product],
  fraction: ["/", Level.product],
  bitAnd: ["&", Level.product],
  bitOr: ["|", Level.product],
  bitXor: ["^", Level.product],
  shiftLeft: ["<<", Level.product],
  shiftRight: [">>", Level.product],
};

/** Any other level associates to the left. */
const ASSOCIATIVITY: Readonly<Partial<Record<number, Associativity>>> = {
  [Level.implies]: "right",
  [Level.or]: "both",
  [Level.and]: "both",
  [Level.equality]: "none",
  [Level.order]: "none",
};

function ownForm<Nodes, Kind extends keyof Nodes, Result>(forms: Forms<Nodes, Result>, kind: Kind, node: Nodes[Kind]) {
  return forms[kind]?.(node);
}

export class TablePrinter implements Printer {
  readonly type: Notation["type"];
  readonly fields: Notation["fields"];

  constructor(private readonly notation: Notation) {
    this.type = notation.type;
    this.fields = notation.fields;
  }

  canWrite(expr: Expr, program: Program): boolean {
    return !this.expression(expr).includes(FOREIGN) && (this.notation.canWrite?.(expr, program) ?? true);
  }

  readonly expression = (expr: Expr): string => this.text(this.notation.prepare?.(expr) ?? expr);

  readonly statement = (statement: Statement): string =>
    ownForm(this.notation.statements, statement.kind, statement) ?? this.commonStatement(statement);

  print(expr: Expr): Printed {
    const { collections, expressions } = this.notation;
    if (expr.kind === "collection") return collections[expr.operator]?.(expr.args, expr.type) ?? this.commonCollection(expr);
    return ownForm(expressions, expr.kind, expr) ?? this.common(expr);
  }

  /** For a place between delimiters. */
  text(expr: Expr): string {
    return this.print(expr).text;
  }

  /** For a place beside an operator. */
  operand(expr: Expr, least: number = Level.atom): string {
    return enclosed(this.print(expr), least);
  }

  list(exprs: readonly Expr[]): string {
    return exprs.map((each) => this.text(each)).join(", ");
  }

  call(name: string, ...args: readonly Expr[]): Printed {
    return atom(`${name}(${this.list(args)})`);
  }

  prefix(symbol: string, operand: Expr, least: number = Level.atom): Printed {
    return { text: symbol + this.operand(operand, least), level: Level.unary };
  }

  infix(left: Expr, symbol: string, right: Expr, level: number): Printed {
    const associativity = this.notation.associativity?.[level] ?? ASSOCIATIVITY[level] ?? "left";
    return joined(this.print(left), symbol, this.print(right), level, associativity);
  }

  subscript(collection: Expr, inside: string): Printed {
    return atom(`${this.operand(collection)}[${inside}]`);
  }

  private common(expr: Exclude<Expr, CollectionOperation>): Printed {
    switch (expr.kind) {
      case "integer":
        return { text: String(expr.value), level: expr.value < 0n ? Level.unary : Level.atom };
      case "boolean":
        return atom(String(expr.value));
      case "null":
      case "result":
        return atom(expr.kind);
      case "amount":
        return atom(expr.amount);
      case "variable":
        return atom(spelled(expr));
      case "unary":
        return expr.operator === "cast"
          ? this.print(expr.operand)
          : this.prefix(expr.operator === "not" ? "!" : "-", expr.operand);
      case "binary": {
        const { symbols, levels } = this.notation;
        const [symbol, level] = OPERATORS[expr.operator];
        return this.infix(expr.left, symbols[expr.operator] ?? symbol, expr.right, levels?.[expr.operator] ?? level);
      }
      case "conditional": {
        const last = this.print(expr.otherwise);
        const otherwise = last.level < Level.conditional ? `(${last.text})` : last.text;
        const text = `${this.operand(expr.condition, Level.implies)} ? ${this.text(expr.then)} : ${otherwise}`;
        return { text, level: Level.conditional };
      }
      case "application":
      case "domainApplication":
        return this.call(spelled(expr), ...expr.args);
      case "predicate":
        return this.call(spelled({ ...expr, name: expr.predicate }), ...expr.args);
      case "field":
        return atom(`${this.operand(expr.receiver)}.${spelled({ ...expr, name: expr.field })}`);
      case "perm":
        return this.call("perm", expr.resource);
      case "let":
      case "old":
      case "applying":
      case "asserting":
      case "forperm":
        return this.print(expr.body);
      case "quantifier":
      case "wand":
      case "acc":
      case "unfolding":
      case "inhaleExhale":
        return atom(FOREIGN);
    }
  }

  private commonCollection({ operator, args }: CollectionOperation): Printed {
    const [first, second] = args;
    if (operator === "literal") return atom(`[${this.list(args)}]`);
    if (operator === "size") return atom(`|${this.text(first)}|`);
    if (operator === "index") return this.subscript(first, this.text(second));
    if (operator === "take") return this.subscript(first, `..${this.text(second)}`);
    if (operator === "drop") return this.subscript(first, `${this.text(second)}..`);
    return operator === "append" ? this.infix(first, "++", second, Level.sum) : atom(FOREIGN);
  }

  private commonStatement(statement: Statement): string {
    const { expression } = this;
    switch (statement.kind) {
      case "declare":
        return `${this.type(statement.variable.type)} ${spelled(statement.variable)}`;
      case "assign":
      case "write":
        return `${expression(statement.target)} ${this.notation.assignment} ${expression(statement.value)}`;
      case "call":
        return `${statement.method}(${statement.args.map(expression).join(", ")})`;
      case "inhale":
      case "exhale":
      case "assert":
      case "assume":
      case "refute":
        return `${statement.kind} ${expression(statement.assertion)}`;
      case "cut":
        return `assert ${expression(statement.assertion)}`;
      case "fold":
      case "unfold":
        return `${statement.kind} ${expression(statement.access)}`;
      case "package":
      case "apply":
        return `${statement.kind} ${expression(statement.wand)}`;
      case "if":
      case "while":
        return `${statement.kind} (${expression(statement.condition)})`;
      case "label":
        return `label ${statement.name}`;
      case "goto":
        return `goto ${statement.label}`;
      case "block":
      case "isolated":
        return "{ … }";
      case "new":
      case "havoc":
        return FOREIGN;
    }
  }
}
