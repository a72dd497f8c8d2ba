// Turns terms back into expressions over the user's own names. What has no such expression is not shown.
import { displayName } from "../core/expressions";
import type { BinaryOperator, Expr, PredicateInstance, Variable as Declared } from "../core/expressions";
import type { Span } from "../core/span";
import { BOOL, REF } from "../core/types";
import type { Type } from "../core/types";
import { Bool, Real, isOperation } from "../logic/term";
import type { Application, Forall, Term, Variable } from "../logic/term";
import type { Run } from "../engine/run";
import { collectionExpression } from "./collections";
import { literal } from "./literals";
import type { Holder, Location, Moment, Past } from "./past";
import { variablesOf } from "./viewpoint";

const MOST_DEPTH = 24;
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

export class Speaker {
  private readonly variables = new Map<Term, string>();
  private readonly bound = new Map<Term, string>();
  private readonly speaking = new Set<Term>();
  private readonly now: Moment;
  private readonly span: Span;
  /** The instances that the expression being built stands inside an `unfolding` of. */
  private readonly opened = new Set<string>();
  private effort = 0;

  constructor(
    private readonly run: Run,
    private readonly past: Past,
    /** Of two with one value, the first names it. */
    private readonly declared: readonly Declared[],
    private readonly lineOf: (span: Span) => number,
  ) {
    this.now = past.moments[past.moments.length - 1];
    this.span = run.member.nameSpan;
    for (const { name } of declared.toReversed()) {
      const value = this.now.state.store.get(name);
      if (value) this.variables.set(value, name).set(past.resolve(value), name);
    }
  }

  print(expr: Expr): string {
    return this.run.options.printer.expression(expr);
  }

  text(term: Term): string | undefined {
    const expr = this.say(term);
    return expr && this.print(expr);
  }

  say(term: Term): Expr | undefined {
    this.effort = 0;
    return this.speak(this.past.resolve(term), this.now);
  }

  /** What else a value is than the variable or location written `own`. */
  alias(term: Term, own: string): string | undefined {
    this.effort = 0;
    const value = this.past.resolve(term);
    const fields = this.past.direct(value, this.now.state.heap).map((each) => () => this.location(each, this.now));
    const ways = [
      () => literal(this.run, value),
      () => this.variable(value),
      () => this.structure(value, this.now),
      ...fields,
      () => this.held(value, this.now, true),
    ];
    for (const way of ways) {
      const expr = way();
      if (expr && this.print(expr) !== own && !this.isStill(expr, own)) return this.print(expr);
    }
    return undefined;
  }

  resource(location: Location): Expr | undefined {
    this.effort = 0;
    return this.location(location, this.now);
  }

  /** The conjuncts of a fact that can be said. Leaving out a conjunct only weakens it. */
  facts(term: Term): Expr[] {
    const conjuncts = (each: Term): Term[] => {
      if (isOperation(each, "and")) return each.args.flatMap(conjuncts);
      return isOperation(each, "not") && isOperation(each.args[0], "or")
        ? each.args[0].args.flatMap((part) => conjuncts(this.run.t.not(part)))
        : [each];
    };
    return conjuncts(term).flatMap((each) => {
      this.effort = 0;
      return each.kind === "boolean" && each.value ? [] : (this.weakened(each) ?? []);
    });
  }

  /** Says something of variables that it names for the purpose. */
  binding<Result>(variables: readonly Variable[], work: (declared: Declared[]) => Result): Result {
    const declared = variables.map((each) => {
      const type = this.typeOf(each);
      const taken = [
        ...[...this.declared, ...variablesOf(this.run)].map(({ name }) => displayName(name)),
        ...this.bound.values(),
      ];
      const letters = type.kind === "int" ? ["i", "j", "k", "m", "n"] : ["x", "y", "r", "u", "v"];
      const name =
        letters.find((letter) => !taken.includes(letter) && !this.run.declarations.has(letter)) ?? `${letters[0]}${taken.length}`;
      this.bound.set(each, name);
      return { name, type, span: this.span };
    });
    try {
      return work(declared);
    } finally {
      for (const each of variables) this.bound.delete(each);
    }
  }

  binary(operator: BinaryOperator, left: Expr | undefined, right: Expr | undefined, type: Type = BOOL): Expr | undefined {
    return left && right && { kind: "binary", type, span: this.span, operator, left, right };
  }

  /** `old(x.f)` as the value of `x.f` is worth showing, but `old[line 7](x.f)` only says that nothing has happened since. */
  private isStill(expr: Expr, own: string): boolean {
    const bare = (each: Expr): Expr => (each.kind === "old" || each.kind === "unfolding" ? bare(each.body) : each);
    const atStart = expr.kind === "old" && expr.label === undefined && expr.body.kind !== "unfolding";
    return !atStart && this.print(bare(expr)) === own;
  }

  private weakened(term: Term): Expr | undefined {
    if (term.kind === "forall") return this.quantifier(term, (body) => this.weakened(body));
    const parts = isOperation(term, "and") || isOperation(term, "or") ? term.args.map((each) => this.weakened(each)) : undefined;
    if (parts && isOperation(term, "and"))
      return parts.filter((each) => each).reduce((a, b) => (a ? this.binary("and", a, b) : b), undefined);
    if (parts) return parts.every((each) => each) ? this.disjunction(term, parts[parts.length - 1], this.now) : undefined;
    const comparison = isOperation(term, "not") ? term.args[0] : term;
    if (comparison.args.some((each) => each.sort === Real && !this.isPlainAmount(each))) return undefined;
    // After `done := n > 0`, the variable's own line says that it is true. What that means is the news.
    const meaning =
      (this.variable(term) ?? this.variable(comparison)) && comparison.kind === "operation"
        ? this.structure(term, this.now)
        : undefined;
    const expr = meaning ?? this.speak(term, this.now);
    return expr?.kind === "binary" && expr.operator === "eq" && this.print(expr.left) === this.print(expr.right)
      ? undefined
      : expr;
  }

  private isPlainAmount(term: Term): boolean {
    return (
      !isOperation(term, "ite") &&
      !(term.kind === "application" && term.symbol.positive) &&
      term.args.every((each) => each.sort !== Real || this.isPlainAmount(each))
    );
  }

  private typeOf({ sort }: Term): Type {
    return this.run.vocabulary.types.get(sort) ?? REF;
  }

  /** `at` is the moment whose heap an access reads, as inside `old`. */
  private speak(term: Term, at: Moment): Expr | undefined {
    if (this.speaking.has(term) || this.speaking.size > MOST_DEPTH || ++this.effort > 2000)
      return literal(this.run, term) ?? this.variable(term);
    this.speaking.add(term);
    const field = this.past.direct(term, at.state.heap).find(({ family, args }) => family.kind === "field" && args.length > 0);
    const expr =
      literal(this.run, term) ??
      this.variable(term) ??
      (field && this.location(field, at)) ??
      this.structure(term, at) ??
      this.held(term, at) ??
      this.formerVariable(term);
    this.speaking.delete(term);
    return expr;
  }

  private variable(term: Term): Expr | undefined {
    const name = this.bound.get(term) ?? this.variables.get(term);
    return name === undefined ? undefined : { kind: "variable", type: this.typeOf(term), span: this.span, name };
  }

  private formerVariable(term: Term): Expr | undefined {
    for (const moment of this.past.moments) {
      const variable = this.declared.find(({ name }) => moment.state.store.get(name) === term);
      const body: Expr | undefined = variable && { kind: "variable", type: variable.type, span: this.span, name: variable.name };
      if (body) return { kind: "old", type: body.type, span: this.span, label: this.label(moment) ?? "start", body };
    }
    return undefined;
  }

  private label({ span }: Moment): string | undefined {
    return span && `line ${this.lineOf(span)}`;
  }

  private all(terms: readonly Term[], at: Moment): Expr[] | undefined {
    const exprs = terms.map((each) => this.speak(this.past.resolve(each), at));
    return exprs.every((each) => each !== undefined) ? exprs : undefined;
  }

  private location({ family, args: terms }: Location, at: Moment): Expr | undefined {
    const args = terms.length === family.keys.length && family.kind !== "wand" ? this.all(terms, at) : undefined;
    if (!args) return undefined;
    const node = { type: this.run.vocabulary.types.get(family.value) ?? BOOL, span: this.span };
    return family.kind === "field"
      ? { ...node, kind: "field", receiver: args[0], field: family.name }
      : { ...node, kind: "predicate", predicate: family.name, args };
  }

  /** Says something at the first moment that has all the values: the given one, one where none is folded away, or any. */
  private atSomeMoment(
    values: readonly Term[],
    at: Moment,
    say: (holders: readonly Holder[], moment: Moment) => Expr | undefined,
    skipGiven = false,
  ): Expr | undefined {
    const { moments } = this.past;
    const others = [...new Set([moments[0], ...moments.toReversed()])].filter((each) => each !== at);
    const isOpen = (moment: Moment): boolean => values.every((each) => this.past.holder(each, moment.state.heap)?.length === 1);
    const open = others.find(isOpen);
    for (const moment of [at, ...(open ? [open] : []), ...others]) {
      const holders = values.map((each) => this.past.holder(each, moment.state.heap));
      if (!holders.every((each) => each !== undefined) || (skipGiven && moment === at && holders[0].length === 1)) continue;
      const key = ({ family, args }: Location): string =>
        `${moments.indexOf(moment)} ${family.name} ${args.map(({ id }) => id).join()}`;
      const closed = new Map(
        holders
          .flatMap((each) => each.slice(0, -1))
          .filter((each) => !this.opened.has(key(each)))
          .map((each) => [key(each), each]),
      );
      const instances = [...closed].map(([name, instance]) => {
        const location = this.location(instance, moment);
        this.opened.add(name);
        return location;
      });
      const body = instances.reduceRight((inner, instance) => this.unfolding(instance, inner), say(holders, moment));
      for (const name of closed.keys()) this.opened.delete(name);
      if (body)
        return moment === at || values.length === 0
          ? body
          : { kind: "old", type: body.type, span: this.span, label: this.label(moment), body };
    }
    return undefined;
  }

  private unfolding(instance: Expr | undefined, body: Expr | undefined): Expr | undefined {
    if (instance?.kind !== "predicate" || !body) return undefined;
    const location: PredicateInstance = instance;
    return {
      kind: "unfolding",
      type: body.type,
      span: this.span,
      access: { kind: "acc", type: BOOL, span: this.span, location },
      body,
    };
  }

  private held(term: Term, at: Moment, skipGiven = false): Expr | undefined {
    const say = ([holder]: readonly Holder[], moment: Moment): Expr | undefined => {
      const location = holder[holder.length - 1];
      return location.family.kind === "field" && location.family.value === term.sort
        ? this.location(location, moment)
        : undefined;
    };
    return isOperation(term, "ite") ? undefined : this.atSomeMoment([term], at, say, skipGiven);
  }

  private structure(term: Term, at: Moment): Expr | undefined {
    if (term.kind === "forall") return this.quantifier(term, (body) => this.speak(body, at));
    if (term.kind === "application") return this.application(term, at);
    if (term.kind !== "operation") return undefined;
    if (term.operator === "not") return this.negation(term.args[0], at);
    if (term.operator === "or") return this.disjunction(term, this.speak(term.args[term.args.length - 1], at), at);
    const args = this.all(term.args, at);
    const node = { type: this.typeOf(term), span: this.span };
    if (!args || term.operator === "to_real") return args?.[0];
    if (term.operator === "ite") return { ...node, kind: "conditional", condition: args[0], then: args[1], otherwise: args[2] };
    if (term.operator === "<=") return this.comparison(term.args, args, "le", "ge");
    if (term.operator === "=") return this.comparison(term.args, args, "eq", "eq");
    const operator = OPERATORS[term.operator];
    return (
      operator && args.slice(1).reduce<Expr | undefined>((left, right) => this.binary(operator, left, right, node.type), args[0])
    );
  }

  /** With a constant on the right, unless it is the lower bound of a quantified variable. */
  private comparison(
    [first, second]: readonly Term[],
    [a, b]: readonly Expr[],
    operator: BinaryOperator,
    mirrored: BinaryOperator,
  ): Expr | undefined {
    return literal(this.run, first) && (operator === "eq" || !this.bound.has(second))
      ? this.binary(mirrored, b, a)
      : this.binary(operator, a, b);
  }

  private negation(term: Term, at: Moment): Expr | undefined {
    if (isOperation(term, "<=")) {
      const args = this.all(term.args.toReversed(), at);
      return args && this.comparison(term.args.toReversed(), args, "lt", "gt");
    }
    const operand = this.speak(term, at);
    if (operand?.kind === "binary" && operand.operator === "eq") return { ...operand, operator: "ne" };
    return operand && { kind: "unary", type: BOOL, span: this.span, operator: "not", operand };
  }

  /** A disjunction that starts with a negation is most likely an implication. */
  private disjunction({ args }: Term, last: Expr | undefined, at: Moment): Expr | undefined {
    const { t } = this.run;
    const before = args.slice(0, -1);
    if (!isOperation(args[0], "not") && !isOperation(args[args.length - 1], "and"))
      return this.binary("or", this.speak(t.any(before), at), last);
    return this.binary("implies", this.speak(t.all(before.map((each) => t.not(each))), at), last);
  }

  private quantifier(term: Forall, sayBody: (body: Term) => Expr | undefined): Expr | undefined {
    return this.binding(
      term.variables.filter((each) => term.args[0].free.includes(each)),
      (variables) => {
        const body = sayBody(term.args[0]);
        return body && { kind: "quantifier", type: BOOL, span: this.span, quantifier: "forall", variables, triggers: [], body };
      },
    );
  }

  private application(term: Application, at: Moment): Expr | undefined {
    const { vocabulary } = this.run;
    const node = { type: this.typeOf(term), span: this.span };
    const { symbol } = term;
    const domainFunction = vocabulary.domainFunctions.get(symbol);
    const [name, symbols] =
      [...vocabulary.functions].find(([, { full, limited }]) => symbol === full || symbol === limited) ?? [];
    if (name !== undefined && symbols) {
      const count = symbols.layout.slots.length;
      const read = term.args.slice(0, count).filter((each) => each !== vocabulary.filler(each.sort) || each.sort === Bool);
      return this.atSomeMoment(read, at, (_, moment) => {
        const args = this.all(term.args.slice(count), moment);
        return args && { ...node, kind: "application", name, args };
      });
    }
    if (domainFunction) {
      const args = this.all(term.args, at);
      return args && { ...node, ...domainFunction, kind: "domainApplication", args };
    }
    return symbol.role === undefined ? undefined : collectionExpression(symbol.role, node, () => this.all(term.args, at));
  }
}
