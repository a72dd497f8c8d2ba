// What can be told from a path with no solver.
import { append } from "../core/maps";
import { type FactKind, Path } from "./path";
import { rebuild } from "./substitution";
import { Bool, isOperation, Real, type Term } from "./term";
import type { Terms } from "./terms";

const MOST_DEPTH = 6;

export class Knowledge {
  readonly root: Path;
  private readonly places = new Map<Term, Path[]>();
  /** For a term, older terms that it equals. */
  private readonly equals = new Map<Term, { readonly older: Term; readonly place: Path }[]>();

  constructor(private readonly t: Terms) {
    this.root = new Path(t.true);
  }

  extend(path: Path, fact: Term, kind: FactKind): Path {
    if (kind !== "branch" && (path.dead || this.has(path, fact))) return path;
    const longer = new Path(this.has(path, this.t.not(fact)) ? this.t.false : fact, kind, path);
    this.index(longer, longer.fact);
    return longer;
  }

  /** True only if the formula follows from the path. */
  holds(path: Path, formula: Term, depth = MOST_DEPTH): boolean {
    if (path.dead || this.has(path, formula)) return true;
    if (depth === 0) return false;
    const negated = isOperation(formula, "not");
    const inner = negated ? formula.args[0] : formula;
    const part = (each: Term): boolean => this.holds(path, negated ? this.t.not(each) : each, depth - 1);
    if (isOperation(inner, negated ? "or" : "and")) return inner.args.every(part);
    if (isOperation(inner, negated ? "and" : "or")) return inner.args.some(part);
    return isOperation(formula, "=") && this.canonical(path, formula.args[0]) === this.canonical(path, formula.args[1]);
  }

  /** A term that the path shows to be equal, with the choices at its top made where the path decides them. */
  simplify(path: Path, term: Term, depth = MOST_DEPTH): Term {
    if (path.dead) return term;
    if (term.sort === Bool)
      return this.holds(path, term) ? this.t.true : this.holds(path, this.t.not(term)) ? this.t.false : term;
    if (term.kind !== "operation" || depth === 0) return term;
    if (term.operator === "ite") {
      const condition = this.simplify(path, term.args[0]);
      if (condition.kind === "boolean") return this.simplify(path, term.args[condition.value ? 1 : 2], depth - 1);
    }
    if (term.sort !== Real || term.operator === "to_real") return term;
    return rebuild(
      this.t,
      term,
      term.args.map((each) => this.simplify(path, each, Math.max(0, depth - 2))),
    );
  }

  /** An equal term that other equal terms are likely to share. */
  canonical(path: Path, term: Term, depth = MOST_DEPTH): Term {
    if (depth === 0) return term;
    const olderThan = (each: Term): Term | undefined => this.equals.get(each)?.find(({ place }) => path.extends(place))?.older;
    const direct = olderThan(term);
    if (direct) return this.canonical(path, direct, depth - 1);
    const chosen = isOperation(term, "ite") && term.sort !== Bool ? this.simplify(path, term) : term;
    if (chosen !== term) return this.canonical(path, chosen, depth - 1);
    if (term.kind !== "application") return term;
    const rebuilt = rebuild(
      this.t,
      term,
      term.args.map((each) => this.canonical(path, each, depth - 1)),
    );
    const older = olderThan(rebuilt);
    return older ? this.canonical(path, older, depth - 1) : rebuilt;
  }

  private has(path: Path, fact: Term): boolean {
    if (fact.kind === "boolean") return fact.value;
    return this.places.get(fact)?.findLast((place) => path.extends(place)) !== undefined;
  }

  private index(place: Path, fact: Term): void {
    append(this.places, fact, place);
    if (isOperation(fact, "and")) for (const each of fact.args) this.index(place, each);
    else if (isOperation(fact, "=")) append(this.equals, fact.args[1], { older: fact.args[0], place });
    else if (isOperation(fact, "not") && isOperation(fact.args[0], "or")) {
      for (const each of fact.args[0].args) this.index(place, this.t.not(each));
    }
  }
}
