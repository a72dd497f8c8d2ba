// What type tests and the constants of enums mean in core. hierarchy.ts gives each class its numbers.
import { all, and, binary, eq, integer, le, ne, or } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { BOOL, INT, REF } from "../../core/types";
import type { Hierarchy } from "../hierarchy";
import type { Type } from "../types";
import type { Theories } from "./theories";

const nonNull = (object: Expr): Expr => ne(object, { kind: "null", type: REF, span: object.span });
const classOf = (theories: Theories, object: Expr): Expr => theories.theory("$classes").apply("$class", INT, object);

export function typeTest(
  theories: Theories,
  hierarchy: Hierarchy,
  test: "instanceOf" | "hasClass",
  type: Type,
  object: Expr,
): Expr {
  const name = `$${test} ${type.name}`;
  const laws = theories.theory(`$theory of ${name}`, (theory) => {
    theory.axiom([REF], (each) => {
      const [holds, number] = [theory.apply(name, BOOL, each), classOf(theories, each)];
      const isOf = (subtype: Type): Expr => {
        const interval = hierarchy.intervalOf(subtype);
        // Of a class that the program does not show, it is open which interfaces it has.
        const isUnknown = eq(binary("mod", number, integer(2)), integer(1));
        if (!interval) return and(isUnknown, theories.theory("$classes").apply(`$implements ${subtype.name}`, BOOL, each));
        const [first, last] = interval.map((end) => integer(end));
        return test === "hasClass" ? eq(number, first) : and(le(first, number), le(number, last));
      };
      const cases = hierarchy.intervalOf(type) ? [type] : hierarchy.subtypesOf(type);
      return [eq(holds, and(nonNull(each), cases.map(isOf).reduce(or))), [holds]];
    });
  });
  return laws.apply(name, BOOL, object);
}

/** The constants are objects that differ in their ordinals. */
export function constantOf(theories: Theories, hierarchy: Hierarchy, type: Type, index: number): Expr {
  const names = (hierarchy.constantsOf(type) ?? []).map((each) => `$constant ${type.name}.${each}`);
  const laws = theories.theory(`$enum ${type.name}`, (theory) => {
    const number = hierarchy.intervalOf(type)?.[0];
    for (const [ordinal, name] of names.entries()) {
      const constant = theory.apply(name, theories.type(type));
      const facts = [nonNull(constant), eq(theory.apply(`$ordinal ${type.name}`, INT, constant), integer(ordinal))];
      theory.axiom([], () => [all(number === undefined ? facts : [...facts, eq(classOf(theories, constant), integer(number))])]);
    }
  });
  return laws.apply(names[index], theories.type(type));
}
