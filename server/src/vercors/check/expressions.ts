// Resolves and types an expression.
import type { Span } from "../../core/span";
import { Abandoned } from "../../frontend/problems";
import { amount, and, between, binary, conditional, integer, not, old, provided, scaled, truth, use } from "../../ir/build";
import { illTyped, inconsistent, unsupported } from "../../ir/problems";
import type { Expr } from "../../ir/tree";
import { BOOLEAN, INT, isFraction, NULL, RATIONAL, RESOURCE, type Type, typeOf } from "../../ir/types";
import type { Expression, Let, Name, Quantifier } from "../syntax/tree";
import { checkCall, checkNew } from "./calls";
import { checkCast, typeTest } from "./casts";
import { checkComprehension, checkLiteral, indexed, operation, sliced, stringOf, updated } from "./collections";
import { bind, type Context, expecting, nested, resolveName, specifying } from "./context";
import { coerce, inOrder, plain, unite } from "./conversions";
import { checkMember, checkName } from "./names";
import { checkBinary } from "./operators";
import { checkAmount, checkForPerm, checkUnfolding } from "./resources";
import { isUnknown, resolveType, UNKNOWN } from "./types";

/** After an error it gives a stand-in, and the statement or clause around it is left out. */
export function check(context: Context, node: Expression): Expr {
  const { span } = node;
  try {
    context.work.expansion.grow(1, span);
    const expr = context.evaluated?.get(node) ?? context.globals.checkExpression(context, node) ?? checkNode(context, node);
    if (!isUnknown(expr.type)) return expr.span === span ? expr : { ...expr, span };
    context.work.fail();
  } catch (error) {
    if (!(error instanceof Abandoned)) throw error;
    context.work.fail(error.diagnostic);
  }
  return { kind: "null", type: UNKNOWN, span };
}

export const checkAll = (context: Context, nodes: readonly Expression[]): Expr[] => nodes.map((each) => check(context, each));
export const checkAs = (context: Context, node: Expression, type: Type): Expr =>
  coerce(check(expecting(context, node, type), node), type);
export const checkAssertion = (context: Context, node: Expression): Expr => coerce(check(specifying(context), node), RESOURCE);

export function checkNode(context: Context, node: Expression): Expr {
  const { span } = node;
  switch (node.kind) {
    case "name":
      return checkName(context, node);
    case "integer":
      return integer(node.value, span, node.type);
    case "text":
      return stringOf(node.value, span);
    case "checked":
      return node.value;
    case "cast":
      return checkCast(context, node);
    case "instanceof":
      return typeTest(check(context, node.operand), resolveType(context, node.type), context);
    case "forperm":
      return checkForPerm(context, node);
    case "comprehension":
      return checkComprehension(specifying(context), node);
    case "store":
    case "arrayOf":
      throw unsupported(span, "This expression");
    case "constant":
      return checkConstant(context, node.word, span);
    case "unary": {
      const value = check(context, node.operand);
      if (node.operator === "not") return not(coerce(value, BOOLEAN));
      if (node.operator === "complement") return binary("sub", integer(-1, span), coerce(value, INT));
      const type = isFraction(value.type) ? RATIONAL : INT;
      return { kind: "unary", operator: "negate", operand: coerce(value, type), type, span };
    }
    case "binary":
      return checkBinary(context, node);
    case "conditional": {
      const [condition, ...cases] = checkAll(context, [node.condition, node.then, node.otherwise]);
      const test = coerce(condition, BOOLEAN);
      const { values, type } = unite(cases, span);
      if (type.kind === "void") plain(cases[0]);
      return conditional(test, values[0], values[1], type);
    }
    case "call":
      return checkCall(context, node);
    case "new":
      return checkNew(context, node);
    case "newArray": {
      if (!context.isCode) context.work.fail(illTyped(span, "`new` cannot stand in a function or a specification.").diagnostic);
      return {
        kind: "newArray",
        type: resolveType(context, node.type),
        sizes: node.sizes.map((each) => checkAs(context, each, context.globals.lengthType)),
        span,
      };
    }
    case "member":
      return checkMember(context, node);
    case "index": {
      const [array, index] = checkAll(context, [node.target, node.index]);
      if (array.type.kind !== "array") return indexed(array, index);
      return { kind: "element", array, index: coerce(index, INT), type: array.type.args[0], span };
    }
    case "every":
      check(context, node.target);
      throw illTyped(span, "`[*]` can stand only in the location of a permission, as in Perm(a[*], write).");
    case "slice": {
      const operands = checkAll(
        context,
        [node.target, node.from, node.to].filter((each) => each !== undefined),
      );
      return inOrder(context, operands, ([target, ...bounds]) =>
        sliced(target, node.from && bounds[0], node.to && bounds.at(-1)),
      );
    }
    case "update":
      return updated(check(context, node.target), check(context, node.index), check(context, node.value));
    case "old":
      return checkOld(context, node.label, node.body, span);
    case "literal":
      return checkLiteral(context, node);
    case "range": {
      const args = [node.from, node.to].map((each) => checkAs(context, each, INT));
      if (node.isSet) return { kind: "builtin", operator: "rangeSet", args, type: typeOf("set", INT), span };
      return { kind: "collection", operator: "range", args, type: typeOf("seq", INT), span };
    }
    case "size":
      return operation(context, check(context, node.operand), { text: "size", span }, []);
    case "scaled":
      return scaled(checkAmount(context, node.amount), checkAssertion(context, node.body));
    case "let":
      return checkLet(context, node);
    case "quantifier":
      return checkQuantifier(specifying(context), node);
    case "trigger": {
      const term = check(context, node.body);
      const { outward, group } = node;
      return term.type.kind === "resource" ? term : { ...term, marks: [...(term.marks ?? []), { outward, group }] };
    }
    case "unfolding":
      return checkUnfolding(specifying(context), node.predicate, node.body);
    case "foreign":
      throw unsupported(span, node.what);
  }
}

function checkConstant({ self, result }: Context, word: string, span: Span): Expr {
  switch (word) {
    case "true":
    case "false":
      return truth(word === "true", span);
    case "null":
      return { kind: "null", type: NULL, span };
    case "none":
    case "write":
      return amount(word, span);
    case "read":
      throw unsupported(span, "`read` anywhere but as the amount of a permission");
    case "None":
      return { kind: "builtin", operator: word, args: [], type: typeOf("option", typeOf("nothing")), span };
    case "this":
      if (!self) throw illTyped(span, "There is no `this` here.");
      return use(self, span);
    default:
      if (!result) throw illTyped(span, "`\\result` can stand only in the postcondition of something that has a result.");
      return use(result, span);
  }
}

function checkOld(context: Context, label: Name | undefined, body: Expression, span: Span): Expr {
  const { labels, work } = context;
  if (label) resolveName(context, label, ({ kind }) => kind === "label");
  if (!labels) work.fail(inconsistent(span, "`\\old` can stand only in the body or postcondition of a method.").diagnostic);
  else if (label && !labels.has(label.text))
    work.fail(illTyped(label.span, `There is no label ${label.text} before this place.`).diagnostic);
  return old(plain(check(specifying(context), body)), label?.text);
}

function checkLet(outer: Context, { binding, value: written, body: inside, span }: Let): Expr {
  // A declaration in a pure method ends before the code that may name it.
  const context = nested(specifying(outer), { ...span, end: Math.max(span.end, inside.span.end) });
  const type = resolveType(context, binding.type);
  const value = check(context, written);
  const variable = bind(context, binding, type);
  const body = check(context, inside);
  return { kind: "let", variable, value: coerce(value, type), body, type: body.type, span };
}

function checkQuantifier(outer: Context, node: Quantifier): Expr {
  const { span } = node;
  const context = outer.opened?.has(node) ? outer : nested(outer, span);
  const conditions: Expr[] = [];
  const variables = node.bindings.map((binding) => {
    const type = resolveType(context, binding.type);
    if (binding.range && type.kind !== "int") throw illTyped(binding.type.span, "Only an int can have a range.");
    const bounds = binding.range && [checkAs(context, binding.range.from, INT), checkAs(context, binding.range.to, INT)];
    const variable = bind(context, binding, type);
    if (bounds) conditions.push(between(bounds[0], use(variable), bounds[1]));
    return variable;
  });
  if (node.condition) conditions.push(checkAs(context, node.condition, BOOLEAN));
  const condition = and(node.condition?.span ?? span, conditions);
  const value = check(context, node.body);
  if (node.quantifier === "sum") {
    const [term, [variable]] = [coerce(value, INT), variables];
    if (variables.length === 1 && variable.type.kind === "int")
      return { kind: "sum", variable, condition, term, type: INT, span };
    throw unsupported(span, "This form of `\\sum`", "Give it one int variable, with a lower and an upper bound.");
  }
  const type = node.quantifier === "forall*" && value.type.kind !== "boolean" ? RESOURCE : BOOLEAN;
  const claim = coerce(value, type);
  const quantifier = node.quantifier === "exists" ? "exists" : "forall";
  const body = quantifier === "exists" ? and(span, [condition, claim]) : provided(condition, claim);
  return { kind: "quantifier", quantifier, variables, triggers: [], body, type, span };
}
