// Permissions, and the predicates that are folded and unfolded.
import { amount, asserting, builtin, conditional, evaluating, nonNull, permission, present, scaled, truth } from "../../ir/build";
import { illTyped, inconsistent, unsupported } from "../../ir/problems";
import { children } from "../../ir/traversal";
import type { Expr, Instance, Location } from "../../ir/tree";
import { BOOLEAN, RATIONAL, RESOURCE } from "../../ir/types";
import type { Expression, ForPerm } from "../syntax/tree";
import { elementType } from "./builtins";
import { resolveCall } from "./calls";
import { bind, type Context, nested, specifying, textOf } from "./context";
import { coerce, plain } from "./conversions";
import { check, checkAs } from "./expressions";
import { resolveType } from "./types";

/** Where a permission is expected, `1/3` is a third. */
export function checkAmount(context: Context, node: Expression): Expr {
  if (node.kind === "constant" && node.word === "read") return amount("read", node.span);
  return coerce(check(specifying(context), withFractions(node, true)), RATIONAL);
}

/** Inside an amount, as in `1/2 + 1/4`, only a literal is divided exactly: the `n/2` of `(n/2) * p` may count threads. */
function withFractions(node: Expression, isWhole = false): Expression {
  if (node.kind === "conditional")
    return { ...node, then: withFractions(node.then, isWhole), otherwise: withFractions(node.otherwise, isWhole) };
  if (node.kind !== "binary") return node;
  if (node.operator === "/")
    return { ...node, operator: isWhole || node.left.kind === "integer" ? "\\" : "/", left: withFractions(node.left) };
  return ["+", "-", "*"].includes(node.operator)
    ? { ...node, left: withFractions(node.left), right: withFractions(node.right) }
    : node;
}

export function locationOf(place: Expr): Location {
  if (place.kind === "element" || (place.kind === "field" && !place.isFinal)) return place;
  const why =
    place.kind === "collection"
      ? " Sequences and maps are values: they never change, and need no permission."
      : place.kind === "field"
        ? " A final field has no permission."
        : "";
  throw illTyped(place.span, `A field or an array element is needed here.${why}`);
}

/** What `perm` and `\forperm` ask for. */
export function checkHeld(context: Context, node: Expression): Location | Instance {
  if (node.kind !== "call") return locationOf(check(context, node));
  const { instance, signature } = resolveCall(context, node);
  if (!instance || signature?.inline)
    throw illTyped(node.span, "A field, an element or a predicate that is not inline is needed here.");
  return instance;
}

export function checkForPerm(outer: Context, { bindings, held: written, body, span }: ForPerm): Expr {
  if (!outer.mayInspect)
    throw inconsistent(span, "`\\forperm` can stand only in an assert, assume, inhale, exhale or `\\polarity_dependent`.");
  const context = nested(outer, span);
  const variables = bindings.map((each) => bind(context, each, resolveType(context, each.type)));
  const held = checkHeld(context, written);
  const operands = children(held).map((each) => (each.kind === "variable" ? each.name : ""));
  const isPlain = held.kind !== "element" && operands.join() === variables.map(({ name }) => name).join();
  if (!isPlain)
    throw unsupported(
      written.span,
      "This form of `\\forperm`",
      "Its variables must be the receiver and the arguments, in order.",
    );
  const claim = checkAs(context, body, BOOLEAN);
  return builtin("forperm", BOOLEAN, {
    kind: "quantifier",
    quantifier: "forall",
    variables,
    triggers: [[held]],
    body: claim,
    type: BOOLEAN,
    span,
  });
}

/** A final field needs no permission, so one to it says only that its object is there. */
export function accessTo(context: Context, place: Expr, share: Expr): Expr {
  if (place.kind !== "field" || !place.isFinal) return permission(locationOf(place), share);
  const { receiver, isStatic, span } = place;
  if (receiver && !isStatic) return evaluating([share], present(receiver, textOf(context, receiver.span)));
  return evaluating(receiver ? [receiver, share] : [share], truth(true, span));
}

export function checkPermission(context: Context, node: Expression, share: Expr): Expr {
  const place = check(context, node.kind === "every" ? node.target : node);
  if (node.kind === "every") {
    elementType(place, place.type);
    return { kind: "elements", array: place, amount: share, type: RESOURCE, span: node.span };
  }
  if (node.kind !== "call") return accessTo(context, place, share);
  if (place.type.kind !== "resource") throw illTyped(node.span, "A field, an array element or a predicate is needed here.");
  return scaled(share, place);
}

/** What `fold`, `unfold` and `\unfolding` work on. An inline predicate has no instance: it is its body. */
export type Folded =
  | { readonly instance: Instance; readonly amount?: Expr; readonly guard?: Expr }
  | { readonly instance?: undefined; readonly assertion: Expr };

export function checkFolded(outer: Context, node: Expression): Folded {
  const context = specifying(outer);
  const call = node.kind === "scaled" ? node.body : node;
  if (call.kind !== "call") {
    check(context, node);
    throw illTyped(node.span, "A predicate with its arguments is needed here.");
  }
  const share = node.kind === "scaled" ? checkAmount(context, node.amount) : undefined;
  const { value, signature, instance } = resolveCall(context, call);
  if (!instance || !signature) throw illTyped(node.span, `${call.name.text} is not a predicate with a body.`);
  if (signature.inline) return { assertion: { ...(share ? scaled(share, value) : value), span: node.span } };
  if (!signature.callable.definition && !context.globals.dispatched.has(signature.callable))
    throw illTyped(node.span, `The predicate ${call.name.text} has no body.`);
  return { instance, amount: share, guard: call.nullSafe ? nonNull(instance.args[0]) : undefined };
}

export function checkUnfolding(context: Context, predicate: Expression, inside: Expression): Expr {
  const folded = context.work.unit(predicate.span, () => checkFolded(context, predicate));
  if (!folded) context.work.fail();
  const body = plain(check(context, inside));
  if (!folded?.instance) return folded ? asserting(folded.assertion, body) : body;
  const { instance, amount: share, guard } = folded;
  const unfolding: Expr = { kind: "unfolding", instance, amount: share, body, type: body.type, span: instance.span };
  return guard ? conditional(guard, unfolding, body) : unfolding;
}
