// The steps that a proof of a lemma may take. The hypotheses follow the recursion of the functions in its contract, as in Boyer and
// Moore, "A Computational Logic" (1979), chapter 14.
//
// In `ensures flip(flip(c)) == c`, the inner `flip(c)` unfolds to `snoc(flip(c.rest), c.elem)` where `!c.isEnd`. That suggests the
// hypothesis for `c.rest`, and leaves `flip(snoc(flip(c.rest), c.elem))`, which another lemma's `flip(snoc(c, x))` matches.
import { add, collection, integer, lt, ne, size, sub, UNPLACED, use } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import type { Printer } from "../../core/printer";
import type { Call, Method, Program } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { allExpressions, conjuncts, decreasesExpressions } from "../../core/traversal";
import { sameType } from "../../core/types";
import { type Applied, applicationsOf, type Binding, casesOf, type Guarded, Matcher, replaced } from "./terms";

/** The call of a lemma. */
export interface Step extends Guarded<Call> {
  /** What the callee requires. It is tested after the guards, unless it turns out to hold. */
  readonly premises: readonly Expr[];
}

/** Of each kind. */
const MOST_STEPS = 12;

const termsOf = ({ requires, ensures }: Method) => [...ensures, ...requires].flatMap((each) => applicationsOf(each));

export class Steps {
  private readonly terms: readonly Guarded<Applied>[];
  /** Each term with each case of its definition. */
  private readonly unfolded: readonly (Guarded<Expr> & { readonly term: Applied })[];
  /** The terms, and those that they turn into when one is unfolded. */
  private readonly met: readonly Guarded<Applied>[];

  constructor(
    private readonly program: Program,
    private readonly lemma: Method,
    private readonly printer: Printer,
  ) {
    this.terms = termsOf(lemma);
    this.unfolded = this.terms.flatMap((term) => casesOf(program, term).map((each) => ({ ...each, term: term.value })));
    this.met = [
      ...this.terms,
      ...this.unfolded.flatMap(({ term, guards, value }) => {
        const around = this.terms.filter((outer) => allExpressions([outer.value]).includes(term));
        return around.flatMap((outer) => applicationsOf(replaced(outer.value, term, value), guards));
      }),
    ];
  }

  /** The lemma itself, at the arguments of recursive applications. */
  hypotheses(): Step[] {
    return this.calls(this.lemma, this.recursions());
  }

  /** The lemma itself, at two of those changes together, and at the neighbours of each argument. */
  furtherHypotheses(): Step[] {
    const { requires, decreases } = this.lemma;
    const tests = requires
      .flatMap(conjuncts)
      .filter((each) => each.kind === "binary" && ["lt", "le", "gt", "ge"].includes(each.operator));
    const limits = allExpressions([...tests, ...decreasesExpressions(decreases)]);
    const bounded = new Set(limits.flatMap((each) => (each.kind === "variable" ? [each.name] : [])));
    const neighbours = this.lemma.parameters.map(use).flatMap((each): Guarded<Binding>[] => {
      const at = (value: Expr, ...guards: Expr[]) => ({ guards, value: new Map([[each.name, value]]) });
      const [zero, one] = [integer(0), integer(1)];
      if (each.type.kind === "int" && bounded.has(each.name)) return [at(sub(each, one), lt(zero, each)), at(add(each, one))];
      return each.type.kind === "seq" ? [at(collection("drop", each.type, each, one), ne(size(each), zero))] : [];
    });
    const singles = [...this.recursions(), ...neighbours];
    return this.calls(this.lemma, [...this.pairs(this.lemma, singles), ...neighbours]);
  }

  /** Another lemma, wherever its contract speaks of a term that the proof meets. */
  usesOf(other: Method): Step[] {
    const matches = this.matches(other, "exactly");
    const isWhole = ({ value }: Guarded<Binding>) => value.size === other.parameters.length;
    const partial = matches.filter((each) => !isWhole(each));
    const whole = matches.filter(isWhole);
    return this.calls(other, whole.length > 0 ? whole : this.pairs(other, partial).filter(isWhole));
  }

  /** Where it fits only in part: `plus(a, S(b))` may be `plus(b, a)` where `a` is a successor. */
  furtherUsesOf(other: Method): Step[] {
    const known = new Set(this.usesOf(other).map(({ value }) => this.printer.statement(value)));
    const partial = this.matches(other, "loosely").filter(
      ({ value }) => known.size === 0 || value.size < other.parameters.length,
    );
    const steps = this.calls(
      other,
      partial.flatMap((each) => this.completions(other, each)),
    );
    return steps.filter(({ value }) => !known.has(this.printer.statement(value)));
  }

  private matches(other: Method, how: "exactly" | "loosely"): Guarded<Binding>[] {
    const matcher = this.matcherFor(other);
    const patterns = termsOf(other).filter(({ value }) => !this.isOfDataType(value));
    return patterns.flatMap((pattern) =>
      this.met.flatMap(({ guards, value }) => {
        const binding = matcher[how](pattern.value, value);
        return binding ? [{ guards, value: binding }] : [];
      }),
    );
  }

  /** What each recursive application changes. One of another function counts if the contract speaks of that too. */
  private recursions(): Guarded<Binding>[] {
    const matcher = this.matcherFor(this.lemma);
    return this.unfolded.flatMap(({ term, guards, value }) =>
      applicationsOf(value, guards).flatMap((inner) => {
        const patterns = inner.value.name === term.name ? [term] : this.terms.map((each) => each.value);
        return patterns.flatMap((pattern) => {
          const binding = pattern.kind === "application" ? matcher.loosely(pattern, inner.value) : undefined;
          const changes = [...(binding ?? [])].filter(([name, to]) => to.kind !== "variable" || to.name !== name);
          return changes.length > 0 ? [{ guards: inner.guards, value: new Map(changes) }] : [];
        });
      }),
    );
  }

  private pairs(callee: Method, singles: readonly Guarded<Binding>[]): Guarded<Binding>[] {
    const matcher = this.matcherFor(callee);
    return singles.flatMap((first, at) =>
      singles.slice(at + 1).flatMap((second) => {
        const value = matcher.joined(first.value, second.value);
        const isMore = value && value.size > Math.max(first.value.size, second.value.size);
        return isMore ? [{ guards: [...first.guards, ...second.guards], value }] : [];
      }),
    );
  }

  /** For the one parameter that is left open: those of the lemma, and what its hypotheses put in their place. */
  private completions(callee: Method, binding: Guarded<Binding>): Guarded<Binding>[] {
    const open = callee.parameters.filter(({ name }) => !binding.value.has(name));
    if (open.length !== 1) return open.length === 0 ? [binding] : [];
    const values = [
      ...this.lemma.parameters.map((each) => ({ guards: [], value: use(each) })),
      ...this.recursions().flatMap(({ guards, value }) => [...value.values()].map((each) => ({ guards, value: each }))),
    ];
    return values
      .filter(({ value }) => sameType(value.type, open[0].type))
      .map(({ guards, value }) => ({
        guards: [...binding.guards, ...guards],
        value: new Map(binding.value).set(open[0].name, value),
      }));
  }

  private calls(callee: Method, bindings: readonly Guarded<Binding>[]): Step[] {
    return this.tidy(
      bindings.map(({ guards, value }) => {
        const args = callee.parameters.map((each) => value.get(each.name) ?? use(each));
        const premises = callee.requires.flatMap(conjuncts).map((each) => replaceVariables(each, value));
        return { guards, premises, value: { kind: "call", span: UNPLACED, method: callee.name, args, targets: [] } };
      }),
    );
  }

  /** Without repetitions, tests of what the lemma requires, and steps that name a quantified variable. */
  private tidy(steps: readonly Step[]): Step[] {
    const text = (expr: Expr) => this.printer.expression(expr);
    const parameters = new Set(this.lemma.parameters.map(({ name }) => name));
    const isClosed = (expr: Expr) =>
      allExpressions([expr]).every((each) => each.kind !== "variable" || parameters.has(each.name));
    const distinct = new Map<string, Step>();
    for (const { guards, premises, value } of steps) {
      const known = new Set(this.lemma.requires.flatMap(conjuncts).map(text));
      const fresh = (tests: readonly Expr[]) =>
        tests.filter((each) => isClosed(each) && !known.has(text(each)) && known.add(text(each)));
      const step = { value, guards: fresh(guards), premises: fresh(premises) };
      if (value.args.every(isClosed)) distinct.set([...value.args, ...step.guards].map(text).join(";"), step);
    }
    return [...distinct.values()].slice(0, MOST_STEPS);
  }

  /** A constructor, destructor or test, which says nothing of what a lemma is about. */
  private isOfDataType(term: Applied): boolean {
    const domain = term.kind === "domainApplication" && this.program.domains.find(({ name }) => name === term.domain);
    return domain ? domain.functions.some(({ constructs }) => constructs) : false;
  }

  private matcherFor({ parameters }: Method): Matcher {
    return new Matcher(this.printer, new Set(parameters.map(({ name }) => name)));
  }
}
