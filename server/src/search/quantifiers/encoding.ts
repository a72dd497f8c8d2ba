// Writes a question for the solver by one strategy: each quantifier that is assumed gets the triggers that the strategy allows.
import { remember } from "../../core/maps";
import type { OpenRun } from "../../engine";
import { substitute } from "../../logic/substitution";
import { type Application, Bool, isOperation, type Sym, type Term } from "../../logic/term";
import type { Strategy } from "./strategies";
import { type Claim, type Definition, hasQuantifier, type Theory } from "./theory";
import { type Matching, replaced, type TriggerChoice, type Triggered } from "./triggers";

interface Case {
  readonly condition: Term;
  readonly value: Term;
  readonly calls: readonly Application[];
}

const MOST_CALLS = 2;

export class Encoding {
  private readonly assumed = new Map<Term, Term>();
  private readonly denied = new Map<Term, Term>();
  private readonly definitions = new Map<Sym, Term>();
  private readonly laws = new Map<Claim, Term>();

  constructor(
    private readonly run: OpenRun,
    private readonly theory: Theory,
    private readonly choice: TriggerChoice,
    private readonly strategy: Strategy,
  ) {}

  /** A formula that is valid only if the goal follows from the facts, the claims and the definitions. */
  question(facts: readonly Term[], claims: readonly Claim[], goal: Term): Term {
    const { theory, run } = this;
    const { t } = run;
    const symbols = theory.symbolsIn([...facts, goal, ...claims.map(({ body }) => body)]);
    const known = [
      ...facts.map((each) => this.signed(each, true)),
      ...[...symbols].map((symbol) => remember(this.definitions, symbol, () => this.define(theory.definition(symbol)))),
      ...claims.map((each) => remember(this.laws, each, () => this.law(each))),
    ];
    const formula = t.implies(t.all(known), this.signed(goal, false));
    return t.implies(t.all(this.choice.tokens.statedFor(formula, [...facts, goal])), formula);
  }

  /** A formula that follows from the term if that is assumed, and else one from which the term follows. */
  private signed(term: Term, isAssumed: boolean): Term {
    const { t } = this.run;
    return remember(isAssumed ? this.assumed : this.denied, term, () => {
      const same = (each: Term) => this.signed(each, isAssumed);
      const [a, b, c] = term.args;
      if (term.kind === "forall")
        return isAssumed ? this.hypothesis({ variables: term.variables, body: a }) : t.forall(term.variables, [], same(a));
      if (isOperation(term, "not")) return t.not(this.signed(a, !isAssumed));
      if (isOperation(term, "and")) return t.all(term.args.map(same));
      if (isOperation(term, "or")) return t.any(term.args.map(same));
      if (term.args.at(-1)?.sort !== Bool || !hasQuantifier(term)) return term;
      if (isOperation(term, "=")) return same(t.and(t.implies(a, b), t.implies(b, a)));
      return isOperation(term, "ite") ? same(t.and(t.implies(a, b), t.or(a, c))) : term;
    });
  }

  private hypothesis(claim: Claim): Term {
    const { hypotheses, matching } = this.strategy;
    return this.quantified(claim, matching, ({ growth }) => hypotheses[growth]);
  }

  private law(claim: Claim): Term {
    const { laws, forward, premised } = this.strategy;
    const premises = (isOperation(claim.body, "or") ? claim.body.args : []).flatMap((each) =>
      isOperation(each, "not") ? each.args : [],
    );
    const loose =
      premised === undefined ? [] : this.choice.fromPremises(claim, premises).map((way) => this.weighted(way, premised));
    const exact = this.quantified(claim, "exact", ({ growth, source }) =>
      growth === "finite" && (source.length === 1 || source.every((each) => premises.includes(each))) ? forward : laws[growth],
    );
    return this.run.t.and(exact, ...loose);
  }

  private quantified(claim: Claim, matching: Matching, weigh: (way: Triggered) => number | undefined): Term {
    const { t } = this.run;
    const { body } = claim;
    const variables = claim.variables.filter((each) => body.free.includes(each));
    if (variables.length === 0) return this.signed(body, true);
    const ways = this.choice.of({ variables, body }, matching);
    // The solver picks a trigger, if it can.
    if (ways.length === 0) return t.forall(variables, [], this.signed(body, true));
    return t.all(ways.map((way) => this.weighted(way, weigh(way))));
  }

  private weighted({ variables, trigger, body }: Omit<Triggered, "growth" | "source">, weight: number | undefined): Term {
    const { t, axioms } = this.run;
    if (weight === undefined) return t.true;
    // A term is shared, and has one weight. So each weight binds variables of its own.
    const bound = variables.map(({ name, sort }) => t.variable(`w${weight}${name}`, sort));
    const renamed = (term: Term) => substitute(t, term, variables, bound);
    const quantifier = t.forall(bound, [trigger.map(renamed)], this.signed(renamed(body), true));
    if (quantifier.kind === "forall") axioms.weights.set(quantifier, weight);
    return quantifier;
  }

  private define(definition: Definition | undefined): Term {
    const { t } = this.run;
    if (!definition) return t.true;
    const { variables, head, body, isRecursive } = definition;
    const { isFolded, recursion } = this.strategy;
    if (isRecursive ? recursion !== "steps" : isFolded && hasQuantifier(body)) return t.true;
    const whole = { variables, body: t.eq(head, body) };
    if (variables.length === 0) return this.signed(whole.body, true);
    const unfolding = this.weighted({ ...whole, trigger: [head] }, isRecursive ? this.strategy.unfolding : 1);
    return isRecursive ? t.all([unfolding, ...this.withoutFuel(definition)]) : unfolding;
  }

  /**
   * The parts of a recursive definition that make no new application, and so cannot loop: each case between applications that are
   * there already, and each step that leads straight to a base case.
   */
  private withoutFuel(definition: Definition): Term[] {
    const { theory, choice, run } = this;
    const { t } = run;
    const { variables, head } = definition;
    const cases = this.casesOf(definition, t.true, definition.body);
    const rule = (condition: Term, value: Term, calls: readonly Application[]) => {
      const way = choice.by({ variables, body: t.implies(condition, t.eq(head, value)) }, [head, ...calls], "exact");
      return way && way.growth !== "feeding" ? this.weighted(way, 1) : t.true;
    };
    return cases.flatMap(({ condition, value, calls }) => {
      if (calls.length > MOST_CALLS || calls.some(({ free }) => free.some((each) => !variables.includes(each)))) return [];
      const bases = calls.length === 1 ? cases.filter((each) => each.calls.length === 0) : [];
      const lastSteps = bases.map((base) => {
        const at = (body: Term) => theory.instance({ variables, body }, calls[0].args);
        return rule(t.and(condition, at(base.condition)), replaced(t, value, new Map([[calls[0], at(base.value)]])), []);
      });
      return [rule(condition, value, calls), ...lastSteps];
    });
  }

  private casesOf(definition: Definition, condition: Term, value: Term): Case[] {
    const { t } = this.run;
    const [test, then, otherwise] = value.args;
    const callsIn = (term: Term) => this.theory.applicationsIn([term]).filter(({ symbol }) => symbol === definition.head.symbol);
    if (!isOperation(value, "ite") || callsIn(test).length > 0) return [{ condition, value, calls: callsIn(value) }];
    return [
      ...this.casesOf(definition, t.and(condition, test), then),
      ...this.casesOf(definition, t.and(condition, t.not(test)), otherwise),
    ];
  }
}
