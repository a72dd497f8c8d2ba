// Brings values to the types that their places need.
import type { Span } from "../../core/span";
import { converted, narrowed, use } from "../../ir/build";
import { hasEffects } from "../../ir/passes/effects";
import { illTyped, unsupported } from "../../ir/problems";
import type { Expr } from "../../ir/tree";
import { same, spell, type Type } from "../../ir/types";
import { type Context, textOf } from "./context";
import { common, contains, fits, UNKNOWN } from "./types";

/** Refuses what has no value. */
export function plain(value: Expr): Expr {
  const { kind } = value.type;
  if (kind === "void") throw illTyped(value.span, "A value is needed here, but this method returns none.");
  if (kind === "resource") throw illTyped(value.span, "A value is needed here, but this is a resource.");
  return value;
}

/** A value of the wanted type. If that has a narrower range, the value must be in it. */
export const coerce = (value: Expr, wanted: Type): Expr => narrowed(convert(value, wanted), value.type, wanted);

/** With no check of the range: for what is only compared or looked up, and where a contract has the check. */
export function convert(value: Expr, wanted: Type): Expr {
  const { type, span } = value;
  if (type.kind === "int" && !contains(wanted, type)) {
    if (value.kind === "integer" && contains(wanted, { ...type, bounds: { least: value.value, most: value.value } }))
      return { ...value, type: wanted };
    // The number of a specification must be shown to fit the machine's type.
    if (!type.bounds) return { kind: "unary", operator: "narrow", operand: value, type: wanted, span };
  }
  if (!fits(type, wanted)) {
    if (wanted.ancestry && (type.kind === "int" || type.kind === "boolean"))
      throw illTyped(
        span,
        `${spell(wanted)} is needed here, but this is ${spell(type)}, and Krait does no boxing. Call \`valueOf\`.`,
      );
    const chain = value.kind === "binary" && value.operator === "and" ? " For `A ** b && c`, write `A ** (b && c)`." : "";
    const hint = type.kind === "resource" ? ` Resources are joined by \`**\`, and quantified by \`\\forall*\`.${chain}` : "";
    throw illTyped(span, `${spell(wanted)} is needed here, but this is ${spell(type)}.${hint}`);
  }
  if ((type.kind !== "option" && type.kind !== "either") || same(type, wanted) || wanted === UNKNOWN)
    return converted(value, wanted);
  if (value.kind !== "builtin" || !["None", "Some", "Left", "Right"].includes(value.operator))
    throw unsupported(span, `Using ${spell(type)} as ${spell(wanted)}`);
  const held = wanted.args[value.operator === "Right" ? 1 : 0];
  return { ...value, type: wanted, args: value.args.map((each) => convert(each, held)) };
}

/** Brings values to one type. */
export function unite(values: readonly Expr[], span: Span): { readonly values: Expr[]; readonly type: Type } {
  const type = values.reduce((found, each) => {
    const both = common(found, each.type);
    if (!both) throw illTyped(span, `${spell(found)} and ${spell(each.type)} do not go together.`);
    return both;
  }, values[0].type);
  return { values: values.map((each) => coerce(each, type)), type };
}

/** For a translation that repeats its operands or changes their order. If one calls a method, each is evaluated first, and once. */
export function inOrder(context: Context, operands: readonly Expr[], translate: (operands: readonly Expr[]) => Expr): Expr {
  if (!context.isCode || !operands.some(hasEffects)) return translate(operands);
  const bindings = operands.map((value) => ({
    value,
    variable: context.work.names.temporary(textOf(context, value.span), value.type, value.span),
  }));
  const whole = translate(bindings.map(({ variable }) => use(variable)));
  return bindings.reduceRight(
    (body, binding): Expr => ({ kind: "let", ...binding, body, type: body.type, span: body.span }),
    whole,
  );
}
