// Holds axioms back until they can matter: a quantified one until the solver has seen every symbol of one of its triggers.
import { append } from "../core/maps";
import { isOperation, type Sort, subterms, type Sym, type Term, type Variable } from "./term";
import type { Terms } from "./terms";

/** A formula with its triggers. A lone term is a trigger of its own. */
export type Law = readonly [triggers: readonly (Term | readonly Term[])[], body: Term];

/** Each round of axioms shows the solver symbols that call for the next. In a chain of functions, a proof seldom needs more. */
const NEAR_ROUNDS = 8;

export class Axioms {
  /** For how many generations an instance of a quantifier counts, if not for one. */
  readonly weights = new Map<Term, number>();
  private readonly used = new Set<Sym>();
  private readonly waiting = new Map<Sym, { readonly axiom: Term; readonly needs: readonly Sym[] }[]>();
  private readonly released = new Set<Term>();
  private readonly due: (() => void)[] = [];
  private ready: Term[] = [];
  private round = 0;
  /** Absent once all axioms are wanted. */
  private remote?: (() => void)[] = [];
  private readonly reserve: { readonly symbol: Sym; readonly make: () => Term }[] = [];

  constructor(private readonly t: Terms) {}

  /** A closed formula. One with no triggers waits for any of its symbols. */
  add(axiom: Term): void {
    if (isOperation(axiom, "and")) {
      for (const each of axiom.args) this.add(each);
    } else if (axiom.kind === "forall" && axiom.triggers.length > 0) {
      for (const trigger of axiom.triggers) this.await(axiom, this.symbols(trigger));
    } else {
      const symbols = this.symbols([axiom]);
      if (symbols.length === 0) this.await(axiom, []);
      for (const symbol of symbols) this.await(axiom, [symbol]);
    }
  }

  /** A closed formula that matters as soon as the solver sees this symbol, and not before. */
  addAfter(symbol: Sym, axiom: Term): void {
    this.await(axiom, [symbol]);
  }

  law(sorts: readonly Sort[], state: (...variables: Variable[]) => Law): void {
    this.add(this.quantified(sorts, state));
  }

  /** A law that only carries a question along a chain of terms that exist. It cannot loop, so no depth limit applies to it. */
  chainLaw(sorts: readonly Sort[], state: (...variables: Variable[]) => Law): void {
    const law = this.quantified(sorts, state);
    this.weights.set(law, 0);
    this.add(law);
  }

  quantified(sorts: readonly Sort[], state: (...variables: Variable[]) => Law): Term {
    const variables = sorts.map((sort, index) => this.t.variable(`law${index}`, sort));
    const [triggers, body] = state(...variables);
    return this.t.forall(
      variables,
      triggers.map((each) => ("kind" in each ? [each] : each)),
      body,
    );
  }

  /** An axiom about a symbol that is too costly for every query, and is kept for a second try. */
  addToReserve(symbol: Sym, make: () => Term): void {
    this.reserve.push({ symbol, make });
  }

  reserves(): Term[] {
    return this.reserve
      .filter(({ symbol }) => this.used.has(symbol))
      .map(({ make }) => make())
      .filter((each) => each !== this.t.true);
  }

  /** Notes that the solver has seen a symbol. */
  use(symbol: Sym): void {
    if (this.used.has(symbol)) return;
    this.used.add(symbol);
    if (symbol.onUse) this.due.push(symbol.onUse);
    for (const { axiom, needs } of this.waiting.get(symbol) ?? []) this.await(axiom, needs);
    this.waiting.delete(symbol);
  }

  /** The axioms that have come to matter since the last call. */
  takeReady(): Term[] {
    for (let next = this.due.shift(); next; next = this.due.shift()) next();
    const taken = this.ready;
    this.ready = [];
    this.round = taken.length > 0 ? this.round + 1 : 0;
    return taken;
  }

  /** Puts off the making of axioms that only a long chain of others has called for. */
  unlessRemote(make: () => void): void {
    if (this.remote && this.round > NEAR_ROUNDS) this.remote.push(make);
    else make();
  }

  /** Whether any had been put off. */
  admitRemote(): boolean {
    if (!this.remote?.length) return false;
    this.due.push(...this.remote);
    this.remote = undefined;
    return true;
  }

  private await(axiom: Term, needs: readonly Sym[]): void {
    const missing = needs.find((each) => !this.used.has(each));
    if (missing) append(this.waiting, missing, { axiom, needs });
    else if (!this.released.has(axiom) && axiom !== this.t.true) {
      this.released.add(axiom);
      this.ready.push(axiom);
    }
  }

  private symbols(terms: readonly Term[]): Sym[] {
    const applied = subterms(terms).flatMap((each) => (each.kind === "application" && each !== this.t.null ? [each.symbol] : []));
    return [...new Set(applied)];
  }
}
