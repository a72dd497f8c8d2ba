// Checks an expression and gives its core form. Calls and allocations inside it become statements that run before it.
import type { Expr } from "../../../core/expressions";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { BOOL, PERM, REF } from "../../../core/types";
import type { Home } from "../check/globals";
import {
  BOOLEAN,
  common,
  fits,
  INTEGER,
  isFraction,
  isNumber,
  isWithin,
  type PvlType,
  RATIONAL,
  RESOURCE,
  spell,
  typeOf,
  type Value,
} from "../check/types";
import { illTyped, inconsistent, unsupported } from "../problems";
import type { Expression, Field, Member, Name } from "../syntax/tree";
import { checkedLength, element } from "./arrays";
import {
  amount,
  and,
  asserting,
  assign,
  at,
  binary,
  conditional,
  declare,
  evaluating,
  integer,
  not,
  truth,
  unchecked,
  use,
} from "./build";
import { lowerCall } from "./calls";
import { indexed, lowerLiteral, lowerRange, operation, sliced, updated } from "./collections";
import { readFinal } from "./finals";
import { lowerNew, lowerNewArray } from "./objects";
import { lowerBinary } from "./operators";
import { lowerLet, lowerQuantifier, lowerTrigger } from "./quantifiers";
import { rangeOf } from "./ranges";
import { lowerAmount, multiple, predicateAccess } from "./resources";
import { invent, quote, remember, type Scope, specifying } from "./scope";

export function lower(scope: Scope, node: Expression): Value {
  scope.work.spend(1, node.span);
  const { expr, type } = lowerNode(scope, node);
  return { expr: at(node.span, expr), type };
}

export const lowerAs = (scope: Scope, node: Expression, type: PvlType): Expr => coerce(scope, lower(scope, node), type);
export const lowerAssertion = (scope: Scope, node: Expression): Expr => lowerAs(specifying(scope), node, RESOURCE);

function lowerNode(scope: Scope, node: Expression): Value {
  const { span } = node;
  switch (node.kind) {
    case "name":
      return scope.locals.get(node.text) ?? ownField(scope, node);
    case "integer":
      return { expr: integer(node.value, span), type: INTEGER };
    case "constant":
      return lowerConstant(scope, node.word, span);
    case "unary": {
      if (node.operator === "not") return { expr: not(lowerAs(scope, node.operand, BOOLEAN)), type: BOOLEAN };
      const value = lower(scope, node.operand);
      const type = isFraction(value.type) ? RATIONAL : INTEGER;
      const operand = coerce(scope, value, type);
      return { expr: { kind: "unary", operator: "negate", operand, type: operand.type, span }, type };
    }
    case "binary":
      return lowerBinary(scope, node);
    case "conditional":
      return choose(scope, lowerAs(scope, node.condition, BOOLEAN), node.then, node.otherwise, span);
    case "call":
      return lowerCall(scope, node);
    case "new":
      return lowerNew(scope, node);
    case "newArray":
      return lowerNewArray(scope, node);
    case "member":
      return lowerMember(scope, node);
    case "index": {
      const [target, index] = inOrder(scope, [node.target, node.index]);
      if (target.type.kind !== "array") return indexed(scope, target, index);
      return { expr: element(scope, target, coerce(scope, index, INTEGER), span), type: target.type.args[0] };
    }
    case "every":
      throw illTyped(span, "`[*]` can stand only in the location of a permission, as in Perm(a[*], write).");
    case "slice": {
      const [target, ...bounds] = inOrder(
        scope,
        [node.target, node.from, node.to].filter((each) => each !== undefined),
      );
      return sliced(scope, target, node.from && bounds[0], node.to && bounds.at(-1));
    }
    case "update": {
      const [target, index, value] = inOrder(scope, [node.target, node.index, node.value]);
      return updated(scope, target, index, value);
    }
    case "old":
      return lowerOld(scope, node.label, node.body, span);
    case "literal":
      return lowerLiteral(scope, node);
    case "range": {
      const [from, to] = inOrder(scope, [node.from, node.to]).map((each) => coerce(scope, each, INTEGER));
      return lowerRange(scope, from, to, node.isSet);
    }
    case "size":
      return operation(scope, lower(scope, node.operand), { kind: "name", text: "size", span }, []);
    case "scaled":
      return { expr: multiple(lowerAssertion(scope, node.body), lowerAmount(scope, node.amount)), type: RESOURCE };
    case "let":
      return lowerLet(scope, node);
    case "quantifier":
      return lowerQuantifier(specifying(scope), node);
    case "trigger":
      return lowerTrigger(scope, node);
    case "unfolding": {
      const { access, guard, assertion } = predicateAccess(scope, node.predicate);
      const { expr: body, type } = plain(lower(specifying(scope), node.body));
      if (!access) return { expr: asserting(assertion, body), type };
      const unfolded: Expr = { kind: "unfolding", access, body, type: body.type, span };
      return { expr: guard ? conditional(guard, unfolded, body) : unfolded, type };
    }
    case "foreign":
      throw unsupported(span, node.what);
  }
}

function lowerConstant(scope: Scope, word: string, span: Span): Value {
  switch (word) {
    case "true":
    case "false":
      return { expr: truth(word === "true", span), type: BOOLEAN };
    case "null":
      return { expr: { kind: "null", type: REF, span }, type: typeOf("null") };
    case "none":
    case "write":
      return { expr: amount(word, span), type: RATIONAL };
    case "read":
      throw unsupported(span, "`read` anywhere but as the amount of a permission");
    case "None": {
      const { library } = scope.world;
      const type = typeOf("option", typeOf("nothing"));
      return { expr: library.data(type, "None", library.type(type)), type };
    }
    case "this":
      if (!scope.self) throw illTyped(span, "There is no `this` here.");
      return scope.self;
    default:
      if (!scope.result) throw illTyped(span, "`\\result` can stand only in the postcondition of something that has a result.");
      return scope.result;
  }
}

function lowerOld(scope: Scope, label: Name | undefined, body: Expression, span: Span): Value {
  if (!scope.labels) throw inconsistent(span, "`\\old` can stand only in the body or postcondition of a method.");
  if (label && !scope.labels.has(label.text)) throw illTyped(label.span, `There is no label ${label.text} before this place.`);
  const locals = new Map(
    [...scope.locals].map(([name, local]) => [name, { ...local, expr: (label ? undefined : local.entry) ?? local.expr }]),
  );
  const mark = scope.triggers.map((groups) => new Map([...groups].map(([group, terms]) => [group, terms.length])));
  const { expr, type } = plain(lower({ ...specifying(scope), locals }, body));
  const old = (inner: Expr): Expr => ({ kind: "old", label: label?.text, body: inner, type: inner.type, span });
  for (const [i, groups] of scope.triggers.entries()) {
    for (const [group, terms] of groups)
      groups.set(
        group,
        terms.map((term, k) => (k < (mark[i].get(group) ?? 0) ? term : old(term))),
      );
  }
  return { expr: old(expr), type };
}

/** Refuses what has no value. */
export function plain(value: Value): Value {
  const { kind } = value.type;
  if (kind === "void") throw illTyped(value.expr.span, "A value is needed here, but this method returns none.");
  if (kind === "resource") throw illTyped(value.expr.span, "A value is needed here, but this is a resource.");
  return value;
}

/** A value of the wanted type. If that has a narrower range, the value must be in it. */
export function coerce(scope: Scope, value: Value, wanted: PvlType): Expr {
  const expr = convert(scope, value, wanted);
  if (isWithin(value.type, wanted)) return expr;
  return asserting(and(expr.span, rangeOf(scope, { expr: unchecked(expr), type: wanted })), expr);
}

/** With no check of the range: for what is only compared or looked up, and where a contract or a statement has the check. */
export function convert(scope: Scope, { expr, type }: Value, wanted: PvlType): Expr {
  if (!fits(type, wanted)) {
    const chain = expr.kind === "binary" && expr.operator === "and" ? " For `A ** b && c`, write `A ** (b && c)`." : "";
    const hint = type.kind === "resource" ? ` Resources are joined by \`**\`, and quantified by \`\\forall*\`.${chain}` : "";
    throw illTyped(expr.span, `${spell(wanted)} is needed here, but this is ${spell(type)}.${hint}`);
  }
  if (type.kind === "int" && isFraction(wanted)) return asFraction(expr);
  if ((type.kind !== "option" && type.kind !== "either") || spell(type) === spell(wanted)) return expr;
  const { library } = scope.world;
  const made = expr.kind === "domainApplication" ? /^\$(None|Some|Left|Right) /.exec(expr.name)?.[1] : undefined;
  if (!made || expr.kind !== "domainApplication") throw unsupported(expr.span, `Using ${spell(type)} as ${spell(wanted)}`);
  const side = made === "Right" ? 1 : 0;
  const args = expr.args.map((each) => convert(scope, { expr: each, type: type.args[side] }, wanted.args[side]));
  return at(expr.span, library.data(wanted, made, library.type(wanted), ...args));
}

function asFraction(expr: Expr): Expr {
  return expr.kind === "integer" ? { ...expr, type: PERM } : binary("fraction", expr, integer(1, expr.span));
}

/** Brings two values to one type. */
export function unite(scope: Scope, values: readonly Value[], span: Span): { exprs: Expr[]; type: PvlType } {
  const type = values.reduce((found, each) => {
    const both = common(found, each.type);
    if (!both) throw illTyped(span, `${spell(found)} and ${spell(each.type)} do not go together.`);
    return both;
  }, values[0].type);
  return { exprs: values.map((each) => coerce(scope, each, type)), type };
}

/** From left to right. What a later call could change is put into a variable first. */
export function inOrder(scope: Scope, nodes: readonly Expression[], before: readonly Value[] = []): Value[] {
  const { effects = [] } = scope;
  const marks = before.map(() => effects.length);
  const values = [...before];
  for (const node of nodes) {
    values.push(lower(scope, node));
    marks.push(effects.length);
  }
  const end = effects.length;
  for (let i = values.length - 1; i >= 0; i--) {
    const { expr, type } = values[i];
    const isFixed =
      ["integer", "boolean", "null", "amount"].includes(expr.kind) || (expr.kind === "variable" && expr.name === "this");
    if (marks[i] === end || isFixed) continue;
    const kept = remember(scope, expr);
    effects.splice(marks[i], 0, ...kept.statements);
    values[i] = { expr: kept.expr, type };
  }
  return values;
}

/** Lowers an operand that is not always evaluated, and keeps its statements apart. */
export function guarded(scope: Scope, node: Expression): Value & { readonly effects: Statement[] } {
  const effects: Statement[] = [];
  return { ...lower({ ...scope, effects: scope.effects && effects }, node), effects };
}

export function branch(
  scope: Scope,
  condition: Expr,
  cases: readonly (Value & { readonly effects: Statement[] })[],
  span: Span,
): Value {
  const { exprs, type } = unite(scope, cases, span);
  if (type.kind === "void") plain(cases[0]);
  if (cases.every(({ effects }) => effects.length === 0)) {
    return {
      expr: {
        ...conditional(condition, exprs[0], exprs[1]),
        type: type.kind === "resource" ? BOOL : scope.world.library.type(type),
      },
      type,
    };
  }
  const chosen = invent(scope, quote(scope, span), plain({ expr: exprs[0], type }).type, span);
  const [then, otherwise] = cases.map(({ effects }, i) => [...effects, assign(chosen, exprs[i])]);
  scope.effects?.push(declare(chosen), { kind: "if", condition, then, otherwise, span });
  return { expr: use(chosen), type };
}

function choose(scope: Scope, condition: Expr, then: Expression, otherwise: Expression, span: Span): Value {
  return branch(scope, condition, [guarded(scope, then), guarded(scope, otherwise)], span);
}

export function fieldOf(scope: Scope, home: Home, field: Field, receiver: Expr | undefined, span: Span): Value {
  const { library, globals } = scope.world;
  const object = field.isStatic ? evaluating(receiver ? [receiver] : [], library.statics(home)) : receiver;
  if (!object) throw illTyped(span, `The field ${field.name.text} belongs to an object, and there is none here.`);
  const type = globals.type(field.type, field.isStatic ? new Map() : home.types);
  const name = globals.fieldName(home, field);
  const expr = field.isFinal ? readFinal(scope, object, name, type, field.isStatic) : library.field(object, name, type, span);
  return { expr, type };
}

const fieldNamed = (home: Home | undefined, text: string) => home?.owner.fields.find(({ name }) => name.text === text);

function ownField(scope: Scope, { text, span }: Name): Value {
  const field = fieldNamed(scope.home, text);
  if (!field || !scope.home) throw illTyped(span, `There is no variable or field ${text} here.`);
  return fieldOf(scope, scope.home, field, scope.self && at(span, scope.self.expr), span);
}

/** The class or ADT that an expression names, if it is no value. */
export function ownerNamed(scope: Scope, node: Expression | undefined): Home["owner"] | undefined {
  if (node?.kind !== "name" || scope.locals.has(node.text) || fieldNamed(scope.home, node.text)) return undefined;
  return scope.world.globals.owners.get(node.text);
}

function lowerMember(scope: Scope, { receiver, name, span }: Member): Value {
  const { globals } = scope.world;
  const owner = ownerNamed(scope, receiver);
  const object = owner ? undefined : lower(scope, receiver);
  const home = owner ? globals.home(owner) : object && globals.homeOf(object.type);
  const field = fieldNamed(home, name.text);
  if (home && field) return fieldOf(scope, home, field, object?.expr, span);
  if (home || !object || isNumber(object.type))
    throw illTyped(name.span, `${quote(scope, receiver.span)} has no field ${name.text}.`);
  if (object.type.kind === "array" && name.text === "length") return { expr: checkedLength(scope, object.expr), type: INTEGER };
  return operation(scope, object, name, []);
}
