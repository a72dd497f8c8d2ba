import { freeVariables, mentions, sameTerms, type Term, type Variable } from "./term";
import type { Terms } from "./terms";

/** An operation or application with other arguments, simplified anew. */
export function rebuild(t: Terms, term: Term, args: readonly Term[]): Term {
  if (sameTerms(term.args, args)) return term;
  if (term.kind === "application") return t.apply(term.symbol, ...args);
  if (term.kind !== "operation") throw new Error(`a ${term.kind} cannot be rebuilt`);
  const [a, b, c] = args;
  switch (term.operator) {
    case "not":
      return t.not(a);
    case "and":
      return t.all(args);
    case "or":
      return t.any(args);
    case "ite":
      return t.ite(a, b, c);
    case "=":
      return t.eq(a, b);
    case "<=":
      return t.le(a, b);
    case "+":
      return args.reduce((total, each) => t.add(total, each));
    case "-":
      return t.sub(a, b);
    case "*":
      return t.mul(a, b);
    case "/":
      return t.divide(a, b);
    case "div":
    case "mod":
      return t.euclidean(term.operator, a, b);
    case "to_real":
      return t.toReal(a);
    case "distinct":
      return t.operation("distinct", term.sort, args);
  }
}

/** Replaces the variables all at once, renaming any bound variable that would capture a value. `known` has the results for some terms. */
export function substitute(
  t: Terms,
  root: Term,
  variables: readonly Variable[],
  values: readonly Term[],
  known: ReadonlyMap<Term, Term> = new Map(),
): Term {
  if (sameTerms(variables, values)) return root;
  const done = new Map(known);
  for (const [index, each] of variables.entries()) done.set(each, values[index]);
  const visit = (term: Term): Term => {
    if (!mentions(term, variables)) return term;
    let result = done.get(term);
    if (result) return result;
    if (term.kind === "forall") {
      const outer = variables.filter((each) => term.free.includes(each));
      const incoming = outer.map(visit);
      const taken = freeVariables(incoming);
      const bound = term.variables.map((each) => (taken.includes(each) ? t.newVariable(each.sort) : each));
      const inner = (part: Term): Term => substitute(t, part, [...outer, ...term.variables], [...incoming, ...bound]);
      result = t.forall(
        bound,
        term.triggers.map((trigger) => trigger.map(inner)),
        inner(term.args[0]),
      );
    } else {
      result = rebuild(t, term, term.args.map(visit));
    }
    done.set(term, result);
    return result;
  };
  return visit(root);
}
