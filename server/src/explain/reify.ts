// Reification: turns terms back into expressions over the user's own names. What has no such expression is not shown.
import { integer } from "../trees/build";
import type { BinaryOperator, Expr } from "../core/expressions";
import type { Span } from "../core/span";
import { BOOL, type Type } from "../core/types";
import { Bool, isOperation, type Application, type Forall, type Term } from "../logic/term";
import type { FinishedRun } from "../engine";
import { collectionExpression } from "./collections";
import { HeapReads } from "./heap-reads";
import type { History, Location, ProgramPoint } from "./history";
import { literal } from "./literals";
import { withOrigin } from "./origins";
import { typeOf, type VariableNames } from "./variables";

/** A term is a graph, and its tree may be far too large to show. */
const MOST_DEPTH = 24;
const MOST_NODES = 2000;
const OPERATORS: Readonly<Record<string, BinaryOperator | undefined>> = {
  and: "and",
  or: "or",
  "=": "eq",
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "fraction",
  div: "div",
  mod: "mod",
};

export class Reifier {
  private readonly reads: HeapReads;
  private readonly underway = new Set<Term>();
  private readonly span: Span;
  private nodes = 0;

  constructor(
    private readonly run: FinishedRun,
    private readonly history: History,
    private readonly names: VariableNames,
  ) {
    this.span = run.member.nameSpan;
    this.reads = new HeapReads(run, history, (terms, at) => this.all(terms, at));
  }

  print(expr: Expr): string {
    return this.run.options.printer.expression(expr);
  }

  text(term: Term): string | undefined {
    const expr = this.reify(term);
    return expr && this.print(expr);
  }

  reify(term: Term): Expr | undefined {
    return this.anew(() => this.expression(this.history.resolve(term), this.history.now));
  }

  resource(location: Location): Expr | undefined {
    return this.anew(() => this.reads.location(location, this.history.now));
  }

  /** The first way to write a value that is acceptable, the plainest being tried first. */
  reifyAs(term: Term, isAcceptable: (expr: Expr) => boolean): Expr | undefined {
    const { history, reads } = this;
    const value = history.resolve(term);
    const ways = [
      () => literal(this.run, value),
      () => this.names.variable(value),
      () => this.structure(value, history.now),
      ...history.direct(value, history.now.state.heap).map((each) => () => reads.location(each, history.now)),
      () => reads.read(value, history.now, true),
    ];
    return this.anew(() => {
      for (const way of ways) {
        const expr = way();
        if (expr && isAcceptable(expr)) return expr;
      }
      return undefined;
    });
  }

  /** With a full allowance of nodes. */
  anew<Result>(work: () => Result): Result {
    this.nodes = 0;
    return work();
  }

  binary(operator: BinaryOperator, left: Expr | undefined, right: Expr | undefined, type: Type = BOOL): Expr | undefined {
    return left && right && { kind: "binary", type, span: this.span, operator, left, right };
  }

  /** `at` is the point whose heap an access reads, as inside `old`. */
  expression(term: Term, at: ProgramPoint): Expr | undefined {
    if (this.underway.has(term) || this.underway.size > MOST_DEPTH || ++this.nodes > MOST_NODES)
      return literal(this.run, term) ?? this.names.variable(term);
    this.underway.add(term);
    const field = this.history.direct(term, at.state.heap).find(({ family, args }) => family.kind === "field" && args.length > 0);
    const expr =
      literal(this.run, term) ??
      this.names.variable(term) ??
      (field && this.reads.location(field, at)) ??
      this.structure(term, at) ??
      this.reads.read(term, at);
    this.underway.delete(term);
    return expr;
  }

  private all(terms: readonly Term[], at: ProgramPoint): Expr[] | undefined {
    const exprs = terms.map((each) => this.expression(this.history.resolve(each), at));
    return exprs.every((each) => each !== undefined) ? exprs : undefined;
  }

  /** By the term's own operator, even if a variable holds its value. */
  structure(term: Term, at: ProgramPoint): Expr | undefined {
    if (term.kind === "forall") return this.quantifier(term, (body) => this.expression(body, at));
    if (term.kind === "application") return this.application(term, at);
    if (term.kind !== "operation") return undefined;
    if (term.operator === "not") return this.negation(term.args[0], at);
    if (term.operator === "or") return this.disjunction(term, this.expression(term.args[term.args.length - 1], at), at);
    const args = this.all(term.args, at);
    const node = { type: typeOf(this.run, term), span: this.span };
    if (!args) return undefined;
    if (term.operator === "to_real") return this.binary("fraction", args[0], integer(1), node.type);
    if (term.operator === "ite") return { ...node, kind: "conditional", condition: args[0], then: args[1], otherwise: args[2] };
    if (term.operator === "<=") return this.comparison(term.args, args, "le", "ge");
    if (term.operator === "=") return this.comparison(term.args, args, "eq", "eq");
    const operator = OPERATORS[term.operator];
    // An integer may be divided or multiplied as it is. Anywhere else it is an amount only as `n / 1`.
    const mixes = operator === "fraction" || (operator === "mul" && !term.args.every((each) => isOperation(each, "to_real")));
    const [first, ...rest] = args.map((each, index) =>
      mixes && isOperation(term.args[index], "to_real") && each.kind === "binary" && each.operator === "fraction"
        ? each.left
        : each,
    );
    return operator && rest.reduce<Expr | undefined>((left, right) => this.binary(operator, left, right, node.type), first);
  }

  /** With a constant on the right, unless it is the lower bound of a quantified variable. */
  private comparison(
    [first, second]: readonly Term[],
    [a, b]: readonly Expr[],
    operator: BinaryOperator,
    mirrored: BinaryOperator,
  ): Expr | undefined {
    return literal(this.run, first) && (operator === "eq" || !this.names.isBound(second))
      ? this.binary(mirrored, b, a)
      : this.binary(operator, a, b);
  }

  private negation(term: Term, at: ProgramPoint): Expr | undefined {
    if (isOperation(term, "<=")) {
      const args = this.all(term.args.toReversed(), at);
      return args && this.comparison(term.args.toReversed(), args, "lt", "gt");
    }
    const operand = this.expression(term, at);
    if (operand?.kind === "binary" && operand.operator === "eq") return { ...operand, operator: "ne" };
    return operand && { kind: "unary", type: BOOL, span: this.span, operator: "not", operand };
  }

  /** A disjunction that starts with a negation is most likely an implication. */
  disjunction({ args }: Term, last: Expr | undefined, at: ProgramPoint): Expr | undefined {
    const { t } = this.run;
    const before = args.slice(0, -1);
    if (!isOperation(args[0], "not") && !isOperation(args[args.length - 1], "and"))
      return this.binary("or", this.expression(t.any(before), at), last);
    return this.binary("implies", this.expression(t.all(before.map((each) => t.not(each))), at), last);
  }

  quantifier(term: Forall, reifyBody: (body: Term) => Expr | undefined): Expr | undefined {
    return this.names.binding(
      term.variables.filter((each) => term.args[0].free.includes(each)),
      (variables) => {
        const body = reifyBody(term.args[0]);
        return body && { kind: "quantifier", type: BOOL, span: this.span, quantifier: "forall", variables, triggers: [], body };
      },
    );
  }

  private application(term: Application, at: ProgramPoint): Expr | undefined {
    const { vocabulary } = this.run;
    const type = vocabulary.types.get(term.sort);
    if (!type) return undefined;
    const node = { type, span: this.span };
    const { symbol } = term;
    const domainFunction = vocabulary.domainFunctions.get(symbol);
    const [name, symbols] =
      [...vocabulary.functions].find(([, { full, limited }]) => symbol === full || symbol === limited) ?? [];
    if (name !== undefined && symbols) {
      const count = symbols.layout.slots.length;
      const read = term.args.slice(0, count).filter((each) => each !== vocabulary.filler(each.sort) || each.sort === Bool);
      return this.reads.atSomePoint(read, at, (_, point) => {
        const args = this.all(term.args.slice(count), point);
        return args && withOrigin(this.run.member, { ...node, kind: "application", name, args });
      });
    }
    if (domainFunction) {
      const args = this.all(term.args, at);
      return args && withOrigin(this.run.member, { ...node, ...domainFunction, kind: "domainApplication", args });
    }
    return symbol.role === undefined ? undefined : collectionExpression(symbol.role, node, () => this.all(term.args, at));
  }
}
