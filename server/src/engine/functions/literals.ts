// Lets the solver run a recursive function to its end on a literal, as Dafny does: a value such as Cons(x, Cons(y, Nil())) or 3.
import type { Expr } from "../../core/expressions";
import type { FunctionDeclaration } from "../../core/program";
import { allExpressions } from "../../core/traversal";
import type { Type } from "../../core/types";
import { Bool, Int, type Sym, type Term, type Variable } from "../../logic/term";
import { constructorsOf } from "../datatypes";
import type { Run } from "../run";

/** The first parameter of an algebraic data type of which each recursive application passes on a part. */
export function structuralParameter(run: Run, { name, parameters }: FunctionDeclaration, body: Expr): number | undefined {
  const calls = allExpressions([body]).flatMap((each) => (each.kind === "application" && each.name === name ? [each.args] : []));
  const index = parameters.findIndex(
    (parameter, at) =>
      constructorsOf(run, parameter.type).length > 0 && calls.every((args) => isPartOf(run, args[at], parameter.name)),
  );
  return calls.length > 0 && index >= 0 ? index : undefined;
}

/** Only destructors lead down. A constructor, as in `count(Succ(n), k - 1)`, would lead to ever larger values. */
function isPartOf(run: Run, expr: Expr, whole: string): boolean {
  if (expr.kind !== "domainApplication" || expr.args.length !== 1) return false;
  const constructors = run.declarations.domain(expr.domain).functions.filter(({ constructs }) => constructs);
  if (constructors.length === 0 || constructors.some(({ name }) => name === expr.name)) return false;
  const [from] = expr.args;
  return from.kind === "variable" ? from.name === whole : isPartOf(run, from, whole);
}

/**
 * A term that the solver has for `value` only if a constructor makes it, from parts that are literals too where they have the
 * same type. It is only a trigger: its laws only ever make it true, and nothing follows from it.
 */
export function isLiteral(run: Run, type: Type, value: Variable): Term {
  const { t, axioms, names } = run;
  const describe = (symbol: Sym): void => {
    const literal = (term: Term): Term => t.apply(symbol, term);
    for (const { symbol: maker } of constructorsOf(run, type)) {
      if (maker.parameters.length === 0) {
        axioms.addAfter(maker, literal(t.apply(maker)));
        continue;
      }
      axioms.law(maker.parameters, (...parts) => {
        const whole = t.apply(maker, ...parts);
        return [[[whole, ...parts.filter(({ sort }) => sort === value.sort).map(literal)]], literal(whole)];
      });
    }
  };
  return t.apply(names.shared(`literal<${value.sort}>`, [value.sort], Bool, describe), value);
}

const LARGEST_NUMERAL = 16;

/** The integer parameter that is the function's whole measure. */
export function countingParameter({ parameters, decreases }: FunctionDeclaration): number | undefined {
  const measure = decreases.find(({ kind }) => kind === "measure")?.measure ?? [];
  const [only] = measure;
  if (measure.length !== 1 || only.kind !== "variable" || only.type.kind !== "int") return undefined;
  return parameters.findIndex(({ name }) => name === only.name);
}

/** Only a trigger, like `isLiteral`, which the solver has for the small numerals once it is told the facts. */
export function numeral({ t, names }: Run, value: Variable): { readonly trigger: Term; readonly facts: Term } {
  const symbol = names.shared("numeral", [Int], Bool, () => undefined);
  const facts = Array.from({ length: LARGEST_NUMERAL + 1 }, (_, each) => t.apply(symbol, t.int(each)));
  return { trigger: t.apply(symbol, value), facts: t.all(facts) };
}
