// The definitions, axioms and lemmas of a program as terms. Their functions get symbols of their own, of which the engine's axioms
// say nothing, so that only the triggers chosen here unfold them.
import { all } from "../../trees/build";
import type { Expr, Variable as Declared } from "../../core/expressions";
import { remember } from "../../core/maps";
import { isWritten } from "../../core/origin";
import type { FunctionDeclaration } from "../../core/program";
import type { OpenRun } from "../../engine";
import { rebuild, substitute } from "../../logic/substitution";
import { type Application, Bool, Int, isOperation, subterms, type Sym, type Term, type Variable } from "../../logic/term";
import { normal } from "./linear";

/** A formula that holds for all values of the variables. */
export interface Claim {
  readonly variables: readonly Variable[];
  readonly body: Term;
}

export interface Definition extends Claim {
  readonly head: Application;
  readonly isRecursive: boolean;
}

export class Theory {
  private readonly translated = new Map<Term, Term>();
  private readonly applied = new Map<Term, readonly Sym[]>();
  private readonly twins = new Map<Sym, Sym>();
  private readonly declared = new Map<Sym, FunctionDeclaration>();
  private readonly bodies = new Map<FunctionDeclaration, Claim>();
  private readonly claims = new Map<Expr, Claim>();

  constructor(private readonly run: OpenRun) {}

  /** Whether it is a function of the user's logic. */
  has(symbol: Sym): boolean {
    return this.declared.has(symbol);
  }

  isRecursive(symbol: Sym): boolean {
    const name = this.declared.get(symbol)?.name;
    return name !== undefined && this.run.declarations.recursive(name, name);
  }

  /** In the symbols of this theory, with abbreviations written out, and with arguments in normal form. */
  translate(term: Term): Term {
    const { t } = this.run;
    return remember(this.translated, term, () => {
      if (term.kind === "forall") return t.forall(term.variables, [], this.translate(term.args[0]));
      if (term.args.length === 0 && term.kind !== "application") return term;
      // The engine shows the solver each term that it has evaluated. A predicate that is only shown would be tried both ways.
      if (term.args.length === 1 && term.args[0].sort !== Int && term === this.run.names.mention(term.args[0])) return t.true;
      const args = term.args.map((each) => this.translate(each));
      return term.kind === "application"
        ? this.apply(
            term.symbol,
            args.map((each) => normal(t, each)),
          )
        : rebuild(t, term, args);
    });
  }

  instance({ variables, body }: Claim, values: readonly Term[]): Term {
    return this.translate(substitute(this.run.t, body, variables, values));
  }

  definition(symbol: Sym): Definition | undefined {
    const declaration = this.declared.get(symbol);
    const claim = declaration && this.bodyOf(declaration);
    if (!declaration || !claim) return undefined;
    const [head] = this.applicationsIn([this.run.t.apply(symbol, ...claim.variables)]);
    return { ...claim, head, isRecursive: this.isRecursive(symbol) };
  }

  /** The functions that the terms apply, and those that their definitions do. */
  symbolsIn(terms: readonly Term[]): Set<Sym> {
    const direct = (root: Term) => remember(this.applied, root, () => this.applicationsIn([root]).map(({ symbol }) => symbol));
    const found = new Set(terms.flatMap(direct));
    for (const symbol of found) for (const each of direct(this.definition(symbol)?.body ?? this.run.t.true)) found.add(each);
    return found;
  }

  applicationsIn(terms: readonly Term[]): Application[] {
    return subterms(terms).filter((each): each is Application => each.kind === "application" && this.has(each.symbol));
  }

  axioms(): Claim[] {
    const domains = this.run.declarations.program.domains.filter(({ typeParameters }) => typeParameters.length === 0);
    return domains.flatMap(({ axioms }) => axioms.filter(isWritten).map(({ body }) => this.claim(body)));
  }

  /** A lemma may use only those before it. */
  lemmas(): Claim[] {
    const { member, declarations } = this.run;
    const lemmas = declarations.program.methods.filter(({ lemma }) => lemma);
    const own = lemmas.findIndex(({ name }) => name === member.name);
    const claims = (own < 0 ? lemmas : lemmas.slice(0, own)).flatMap(({ ensures }) => ensures.map((each) => this.claim(each)));
    // Where abbreviations leave only linear arithmetic, the solver needs no help.
    return claims.filter(({ body }) => subterms([body]).some((each) => each.kind === "application" || isNonlinear(each)));
  }

  /** The claim of the member, which is a lemma. */
  own(): Claim {
    const { member } = this.run;
    return this.claim(all(member.kind === "predicate" ? [] : member.ensures));
  }

  private claim(closed: Expr): Claim {
    return remember(this.claims, closed, () => {
      const variables: Declared[] = [];
      let body = closed;
      for (; body.kind === "quantifier" && body.quantifier === "forall"; body = body.body) variables.push(...body.variables);
      return this.open(variables, body);
    });
  }

  private open(declared: readonly Declared[], body: Expr): Claim {
    const { variables, value } = this.run.open(declared, body);
    return { variables, body: this.translate(value) };
  }

  private bodyOf(declaration: FunctionDeclaration): Claim | undefined {
    const { parameters, body } = declaration;
    return body && remember(this.bodies, declaration, () => this.open(parameters, body));
  }

  private apply(symbol: Sym, args: readonly Term[]): Term {
    const { t, declarations, vocabulary } = this.run;
    const name = [...vocabulary.functions].find(([, { full, limited }]) => symbol === full || symbol === limited)?.[0];
    const declaration = name === undefined ? undefined : declarations.function(name);
    if (!declaration || declaration.requires.length + declaration.ensures.length > 0 || declaration.opaque)
      return t.apply(symbol, ...args);
    const claim = !declarations.recursive(declaration.name, declaration.name) && this.bodyOf(declaration);
    if (claim && this.isAbbreviation(claim.body)) return this.instance(claim, args);
    const twin = remember(this.twins, symbol.inTrigger ?? symbol, () => t.symbol(symbol.name, symbol.parameters, symbol.sort));
    this.declared.set(twin, declaration);
    return t.apply(twin, ...args);
  }

  /** What hides quantifiers is kept as a trigger for the lemmas about it, and so is a function that the solver's arithmetic is weak on. */
  private isAbbreviation(body: Term): boolean {
    const isKept = (term: Term) =>
      term.kind === "forall" || isNonlinear(term) || (term.kind === "application" && term.sort === Bool && this.has(term.symbol));
    return body.kind === "application" || !subterms([body]).some(isKept);
  }
}

export const hasQuantifier = (term: Term): boolean => subterms([term]).some(({ kind }) => kind === "forall");

export function isNonlinear(term: Term): boolean {
  const [left, right] = term.args;
  if (isOperation(term, "*")) return left.kind !== "number" && right.kind !== "number";
  return (isOperation(term, "div") || isOperation(term, "mod")) && right.kind !== "number";
}
