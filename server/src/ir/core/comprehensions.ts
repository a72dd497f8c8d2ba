// A set comprehension is a function of those of its parts that name none of its variables, with an axiom that says what is in it.
//
//   { x + n | x in this.xs && x > 0 }   ~>   f(this.xs, n),  where y in f(p, q)  <==>  exists x :: x in p && x > 0 && y == x + q
import type { Expr as CoreExpr } from "../../core/expressions";
import { rewrite as rewriteCore } from "../../core/rewriting";
import { placedAt } from "../../trees/moved";
import { readsHeap } from "../assertions";
import { and, binary, collection, equal, forall, HIDDEN, implies, unchecked, use } from "../build";
import { printExpression } from "../print";
import { unsupported } from "../problems";
import { allExpressions, boundBy, mentions, rewrite, substitute } from "../traversal";
import type { Expr, Quantifier, Variable } from "../tree";
import { BOOLEAN, spell, type Type } from "../types";
import { Names } from "../work";
import type { Theories } from "./theories";

/** The item is the one trigger of the quantifier, and the condition its body. */
export function comprehensionOf(theories: Theories, encode: (expr: Expr) => CoreExpr, type: Type, written: Quantifier): CoreExpr {
  const { variables, span } = written;
  const bound = allExpressions([written]).flatMap(boundBy);
  const [names, args, parameters] = [new Names(), new Array<Expr>(), new Array<Variable>()];
  const lifted = (root: Expr) =>
    rewrite(unchecked(root), (expr) => {
      if (mentions(expr, bound) || expr.kind === "integer") return undefined;
      args.push(expr);
      parameters.push(names.temporary("part of the set", expr.type, span));
      return use(parameters[parameters.length - 1]);
    });
  const [condition, item] = [written.body, written.triggers[0][0]].map(lifted);
  const stray = allExpressions([condition, item]).find((each) => readsHeap(each) || each.kind === "old");
  if (stray) throw unsupported(stray.span, "In a comprehension, a field, an element or a function of its variables");

  const form: Expr = { ...written, body: condition, triggers: [[item]] };
  const types = allExpressions([form]).map((each) => spell(each.type));
  const name = `$set ${printExpression(form)} ${types.join()}`;
  const laws = theories.theory(`$theory of ${name}`, (theory) => {
    const [whole, member] = [names.temporary("the set", type, span), names.temporary("member", type.args[0], span)];
    const made = theory.apply(name, theories.type(type), ...parameters.map((each) => encode(use(each))));
    const inside = collection("contains", BOOLEAN, use(member), use(whole));
    const [first] = variables;
    const isFilter = variables.length === 1 && item.kind === "variable" && item.name === first.name;
    const meaning: Expr = isFilter
      ? substitute(condition, new Map([[first.name, use(member)]]))
      : { ...written, triggers: [], body: and(span, [condition, equal(use(member), item)]) };
    const sources = allExpressions([condition]).filter(
      (each) =>
        each.kind === "collection" &&
        each.operator === "contains" &&
        mentions(each.args[0], variables) &&
        each.args[0].kind === "variable",
    );
    const claims = [
      forall([...parameters, member], binary("eq", inside, meaning), [inside]),
      forall([...parameters, ...variables], implies(condition, collection("contains", BOOLEAN, item, use(whole))), [
        use(whole),
        ...sources,
      ]),
    ];
    for (const claim of claims) {
      const body = rewriteCore(encode(claim), (each) =>
        each.kind === "variable" && each.name === whole.name ? made : undefined,
      );
      // Members share the theory, so it has no span of the one that made it.
      theory.axioms.push({ kind: "axiom", body: placedAt(theories.span, body), span: theories.span, origin: HIDDEN });
    }
  });
  return laws.apply(name, theories.type(type), ...args.map(encode));
}
