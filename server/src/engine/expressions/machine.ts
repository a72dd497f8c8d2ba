// The machine's integers: variables with bounds, and arithmetic that wraps or fails.
import type { Binary, Machine, Unary, Variable } from "../../core/expressions";
import { LARGEST_BLOCK } from "../../core/memory";
import type { Bounds, Type } from "../../core/types";
import { Int, isOperation, type Term } from "../../logic/term";
import { because } from "../blame";
import type { Run } from "../run";
import type { Env } from "../state";

/** So many of a path's latest facts are searched for a bound. */
const RECENT = 40;

const within = ({ t }: Run, term: Term, { least, most }: Bounds): Term =>
  t.and(t.le(t.int(least), term), t.le(term, t.int(most)));

/** Any value of a variable. Its bounds are axioms about the new symbol, and so are no facts of a path. */
export function arbitrary(run: Run, { name, type, bounds }: Variable): Term {
  const { t, axioms, member, vocabulary } = run;
  // The axioms of a function, and the body of a predicate, are used for all arguments.
  const value = run.fresh(name, vocabulary.sort(type), member.kind === "method" ? bounds : undefined);
  if (member.kind !== "method" || value.kind !== "application") return value;
  const always = (about: Term, fact: Term): void => {
    const law = t.forall(about.free, [[about]], fact);
    axioms.weights.set(law, 0);
    axioms.addAfter(value.symbol, law);
  };
  const describe = (part: Term, own: Type): void => {
    if (own.kind === "int" && bounds) always(part, within(run, part, bounds));
    if (own.kind !== "seq") return;
    const { size, index } = run.theories.sequences(vocabulary.sort(own.element));
    if (member.sequencesAreArrays) always(size(part), t.le(size(part), t.int(LARGEST_BLOCK)));
    describe(index(part, t.variable(`at${part.free.length}`, Int)), own.element);
  };
  describe(value, type);
  return value;
}

/** What the machine makes of the mathematical value of an operation. */
export function onMachine(
  run: Run,
  expr: Unary | Binary,
  machine: Machine,
  exact: Term,
  operands: readonly Term[],
  env: Env,
): Term {
  const { t } = run;
  const { operator } = expr;
  const { least, most, name } = machine;
  const typed =
    operator === "cast" ? [] : operator === "shiftLeft" || operator === "shiftRight" ? operands.slice(0, 1) : operands;
  if (["bitAnd", "bitOr", "bitXor", "shiftRight"].includes(operator)) {
    const premises = [
      ...typed.map((each) => within(run, each, machine)),
      operator === "shiftRight" ? t.le(t.int(0), operands[1]) : t.true,
    ];
    if (env.quantified.length === 0) run.assume(t.implies(t.all(premises), within(run, exact, machine)));
    return exact;
  }
  // Only a check may trust the operands' types. A value must not, since a search may put any term in an operand's place.
  const known = { bounds: machine, of: machine.overflow === "fails" ? typed : [] };
  const [a, b] = operands;
  const isDivision = operator === "quotient" || operator === "remainder";
  const isOrdered = operator === "sub" && least === 0n && (run.knows(t.le(b, a)) || run.knows(t.lt(b, a)));
  const above = isDivision || isOrdered || isAtMost(run, exact, -1n, -least, known) ? t.true : t.le(t.int(least), exact);
  const below = isDivision
    ? t.or(t.boolean(least === 0n), t.ne(a, t.int(least)), t.ne(b, t.int(-1)))
    : isAtMost(run, exact, 1n, most, known)
      ? t.true
      : t.le(exact, t.int(most));
  const fits = t.and(above, below);
  if (fits === t.true) return exact;
  if (machine.overflow === "wraps") {
    const span = t.int(most - least + 1n);
    return operator === "add" || operator === "sub" || operator === "negate"
      ? t.ite(above, t.ite(below, exact, t.sub(exact, span)), t.add(exact, span))
      : t.add(t.euclidean("mod", t.sub(exact, t.int(least)), span), t.int(least));
  }
  const subject = (shown: string): string => (operator === "remainder" ? `the quotient in ${shown}` : shown);
  const reason = because(
    "integer.overflow",
    expr,
    (shown) => `${subject(shown)} might overflow ${name}.`,
    (shown) => `${subject(shown)} fits in ${name}`,
  );
  if (!run.options.assume?.includes("no-overflow")) run.require(fits, env.blame, reason);
  else if (env.blame) run.assume(fits);
  return exact;
}

/** True only if `sign * term <= limit`, by the term's shape, the bounds of its parts, or one comparison on the path. */
function isAtMost(
  run: Run,
  term: Term,
  sign: bigint,
  limit: bigint,
  known: { bounds: Bounds; of: readonly Term[] },
  searches = true,
): boolean {
  const edge = (bounds: Bounds): bigint => (sign > 0n ? bounds.most : -bounds.least);
  if (term.kind === "number") return sign * term.value.numerator <= limit;
  if (known.of.includes(term) && edge(known.bounds) <= limit) return true;
  if (term.kind === "application" && term.symbol.bounds && edge(term.symbol.bounds) <= limit) return true;
  if (isOperation(term, "+") || isOperation(term, "-")) {
    const [a, b] = term.args;
    const turn = isOperation(term, "+") ? sign : -sign;
    if (b.kind === "number") return isAtMost(run, a, sign, limit - turn * b.value.numerator, known, searches);
    // Neither adding nor taking away an unsigned value goes the other way.
    return isAtMost(run, b, turn, 0n, known, false) && isAtMost(run, a, sign, limit, known, false);
  }
  const recent = searches ? run.path.since(run.path.ancestorAt(Math.max(0, run.path.depth - RECENT))) : [];
  return recent
    .flatMap(({ fact }) => (isOperation(fact, "and") ? fact.args : [fact]))
    .some((fact) => {
      const isStrict = isOperation(fact, "not");
      const comparison = isStrict ? fact.args[0] : fact;
      if (!isOperation(comparison, "<=")) return false;
      const [own, other] = isStrict === sign > 0n ? comparison.args.toReversed() : comparison.args;
      return own === term && isAtMost(run, other, sign, isStrict ? limit + 1n : limit, known, false);
    });
}
