// Simplifying constructors for Boolean structure.
import { Kernel } from "./kernel";
import { Bool, freeVariables, isOperation, mentions, type Term, type Trigger, type Variable } from "./term";

export class Connectives extends Kernel {
  boolean(value: boolean): Term {
    return value ? this.true : this.false;
  }

  not(term: Term): Term {
    if (term.kind === "boolean") return this.boolean(!term.value);
    return isOperation(term, "not") ? term.args[0] : this.operation("not", Bool, [term]);
  }

  and(...terms: readonly Term[]): Term {
    return this.all(terms);
  }

  or(...terms: readonly Term[]): Term {
    return this.any(terms);
  }

  all(terms: readonly Term[]): Term {
    return this.junction("and", this.true, this.false, terms);
  }

  any(terms: readonly Term[]): Term {
    return this.junction("or", this.false, this.true, terms);
  }

  implies(premise: Term, conclusion: Term): Term {
    return this.or(this.not(premise), conclusion);
  }

  ite(condition: Term, then: Term, otherwise: Term): Term {
    if (condition.kind === "boolean") return condition.value ? then : otherwise;
    if (isOperation(condition, "not")) return this.ite(condition.args[0], otherwise, then);
    const decided = (term: Term, at: number): Term =>
      isOperation(term, "ite") && term.args[0] === condition ? term.args[at] : term;
    const [a, b] = [decided(then, 1), decided(otherwise, 2)];
    if (a === b) return a;
    if (a.kind === "boolean") return a.value ? this.or(condition, b) : this.and(this.not(condition), b);
    if (b.kind === "boolean") return b.value ? this.implies(condition, a) : this.and(condition, a);
    return this.operation("ite", a.sort, [condition, a, b]);
  }

  eq(a: Term, b: Term): Term {
    if (a === b) return this.true;
    if (a.kind === "number" && b.kind === "number" && a.sort === b.sort) return this.false;
    if (a.kind === "boolean") return a.value ? b : this.not(b);
    if (b.kind === "boolean") return b.value ? a : this.not(a);
    return this.operation("=", Bool, a.id < b.id ? [a, b] : [b, a]);
  }

  ne(a: Term, b: Term): Term {
    return this.not(this.eq(a, b));
  }

  /** Triggers that miss a variable are dropped; if none is left, the solver picks its own. */
  forall(variables: readonly Variable[], triggers: readonly Trigger[], body: Term): Term {
    if (!mentions(body, variables)) return body;
    const loose = (trigger: Trigger): Variable[] =>
      freeVariables(trigger).filter((each) => this.placeholders.has(each) && !variables.includes(each));
    const [wide, plain] = [
      triggers.filter((each) => loose(each).length > 0),
      triggers.filter((each) => loose(each).length === 0),
    ];
    if (wide.length > 0) {
      const copies = wide.map((trigger) => this.forall([...variables, ...loose(trigger)], [trigger], body));
      return this.all(plain.length > 0 ? [this.forall(variables, plain, body), ...copies] : copies);
    }
    const inTriggers = freeVariables(triggers.flat());
    const needed = variables.filter((each) => body.free.includes(each) || inTriggers.includes(each));
    const covering = triggers.filter((trigger) => needed.every((each) => trigger.some((term) => term.free.includes(each))));
    return this.quantifier(needed, covering, body);
  }

  exists(variables: readonly Variable[], triggers: readonly Trigger[], body: Term): Term {
    return this.not(this.forall(variables, triggers, this.not(body)));
  }

  private junction(operator: "and" | "or", neutral: Term, absorbing: Term, terms: readonly Term[]): Term {
    const parts = new Set<Term>();
    for (const term of terms) {
      if (term === absorbing) return absorbing;
      if (isOperation(term, operator)) for (const each of term.args) parts.add(each);
      else if (term !== neutral) parts.add(term);
    }
    const args = [...parts];
    if (args.some((each) => isOperation(each, "not") && parts.has(each.args[0]))) return absorbing;
    return args.length > 1 ? this.operation(operator, Bool, args) : (args[0] ?? neutral);
  }
}
