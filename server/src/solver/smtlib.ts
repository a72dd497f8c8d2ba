// Writes terms as SMT-LIB, declaring what they need on first use.
import type { Rational } from "../core/rational";
import type { Axioms } from "../logic/axioms";
import { Real, isOperation, subterms } from "../logic/term";
import type { Forall, Operator, Sort, Sym, Term, Variable } from "../logic/term";

/** Longer texts become definitions, so that a term that is shared is also sent only once. */
const LONGEST_CLOSED = 100;
const LONGEST_OPEN = 600;

export class Writer {
  private readonly texts = new Map<Term, string>();
  private readonly declared = new Set<Sort | Sym>();
  private declarations: string[] = [];
  /** Whether it has written a product or a quotient of two unknowns. */
  nonlinear = false;
  /** What was written or declared, in order, since the solver forgets it with the level that it came in. */
  private readonly history: (Term | Sort | Sym)[] = [];

  constructor(
    private readonly axioms: Axioms,
    /** Z3 4.8 enumerates the cases of a definition with parameters, with no limit, unless they lie under a binder. */
    private readonly hidesCases = false,
  ) {}

  /** The commands that must come before the texts written since the last call. */
  takeDeclarations(): string {
    const text = this.declarations.join("");
    this.declarations = [];
    return text;
  }

  get mark(): number {
    return this.history.length;
  }

  /** Forgets all that was declared after a mark. */
  rewind(mark: number): void {
    this.declarations = [];
    for (const item of this.history.splice(mark)) {
      if (typeof item !== "string" && "kind" in item) this.texts.delete(item);
      else this.declared.delete(item);
    }
  }

  write(term: Term): string {
    let text = this.texts.get(term);
    if (text !== undefined) return text;
    text = this.spell(term);
    if (term.args.length > 0 && text.length > (term.free.length === 0 ? LONGEST_CLOSED : LONGEST_OPEN)) {
      const name = `t@${term.id}.`;
      const body =
        this.hidesCases && term.free.length > 0 && hasCases(term) ? `(select (lambda ((?_ Bool)) ${text}) true)` : text;
      this.declarations.push(`(define-fun ${name} (${this.binders(term.free)}) ${this.sort(term.sort)} ${body})\n`);
      text = call(
        name,
        term.free.map((each) => each.name),
      );
    }
    this.texts.set(term, text);
    this.history.push(term);
    return text;
  }

  private spell(term: Term): string {
    switch (term.kind) {
      case "boolean":
        return `${term.value}`;
      case "number":
        return numeral(term.value, term.sort);
      case "variable":
        this.declarations.push(`(declare-const ${term.name} ${this.sort(term.sort)})\n`);
        return term.name;
      case "operation":
        this.nonlinear ||= isNonlinear(term.operator, term.args);
        return call(
          term.operator,
          term.args.map((each) => this.write(each)),
        );
      case "application":
        return call(
          this.symbol(term.symbol),
          term.args.map((each) => this.write(each)),
        );
      case "forall":
        return this.forall(term);
    }
  }

  private forall(term: Forall): string {
    const { id, variables, triggers, args } = term;
    const weight = this.axioms.weights.has(term) ? ` :weight ${this.axioms.weights.get(term) ?? 1}` : "";
    const patterns = triggers.map((trigger) => ` :pattern (${trigger.map((each) => this.write(each)).join(" ")})`);
    return `(forall (${this.binders(variables)}) (! ${this.write(args[0])}${patterns.join("")}${weight} :qid q${id}))`;
  }

  private binders(variables: readonly Variable[]): string {
    return variables.map((each) => `(${each.name} ${this.sort(each.sort)})`).join(" ");
  }

  private sort(sort: Sort): string {
    if (sort.startsWith("$") && !this.declared.has(sort)) {
      this.declared.add(sort);
      this.history.push(sort);
      this.declarations.push(`(declare-sort ${sort} 0)\n`);
    }
    return sort;
  }

  private symbol(symbol: Sym): string {
    if (!this.declared.has(symbol)) {
      this.declared.add(symbol);
      this.history.push(symbol);
      const signature = `(${symbol.parameters.map((each) => this.sort(each)).join(" ")}) ${this.sort(symbol.sort)}`;
      if (!symbol.interpreted) this.declarations.push(`(declare-fun ${symbol.name} ${signature})\n`);
      this.axioms.use(symbol);
    }
    return symbol.name;
  }
}

function hasCases(term: Term): boolean {
  return subterms([term], ({ kind }) => kind !== "forall").some((each) => isOperation(each, "ite"));
}

function isNonlinear(operator: Operator, [a, b]: readonly Term[]): boolean {
  if (operator === "*") return a.kind !== "number" && b.kind !== "number";
  return (operator === "/" || operator === "div" || operator === "mod") && b.kind !== "number";
}

function call(head: string, args: readonly string[]): string {
  return args.length === 0 ? head : `(${head} ${args.join(" ")})`;
}

function numeral(value: Rational, sort: Sort): string {
  if (value.sign < 0) return `(- ${numeral(value.negated(), sort)})`;
  if (sort !== Real) return `${value.numerator}`;
  return value.denominator === 1n ? `${value.numerator}.0` : `(/ ${value.numerator}.0 ${value.denominator}.0)`;
}
