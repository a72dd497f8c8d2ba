// An algebraic data type is a domain with constructors, destructors, discriminators and a tag that numbers the constructors.
import { applied, eq, implies, integer, le, lt, use, variable } from "../../../trees/build";
import type { DomainApplication, Expr, VariableUse } from "../../../core/expressions";
import { encoding, uniqueName } from "../../../core/origin";
import type { Axiom, Domain, DomainFunction, Program } from "../../../core/program";
import type { Span } from "../../../core/span";
import { allExpressions, bodyExpressions, contractExpressions } from "../../../core/traversal";
import { BOOL, INT, substituteType, type Type, typeKey, typeParts } from "../../../core/types";
import type { Context } from "../check/context";
import { selfType } from "../check/globals";
import { type Adt, discriminatorOf, heading } from "../syntax/tree";
import { axiom, balanced, bound, theory, transitivity } from "./axioms";

const TAG = uniqueName("tag", 0);
const CONTAINS = { domain: "ContainsDomain", name: "contains" };
/** A type such as `Nest[T]` with a part of the type `Nest[Seq[T]]` reaches ever larger types. */
const MAX_CONTAINMENTS = 200;

/** A constructor applied to variables. */
interface Shape {
  readonly name: string;
  readonly parts: readonly VariableUse[];
  readonly value: Expr;
}

function shapesOf(adt: Adt, partTypes: (constructor: number) => readonly Type[]): Shape[] {
  const self = selfType(adt);
  return adt.constructors.map(({ name, parameters }, index) => {
    const parts = partTypes(index).map((type, i) => bound(parameters[i].name.text, type));
    return { name: name.text, parts, value: applied(adt.name.text, name.text, typeParts(self), parts, self) };
  });
}

export function lowerAdt(context: Context, adt: Adt): Domain {
  const domain = adt.name.text;
  if (adt.constructors.length === 0)
    context.error("consistency.error", adt.name.span, `The ADT ${domain} needs at least one constructor.`);
  const self = selfType(adt);
  const shapes = shapesOf(adt, (i) => adt.constructors[i].parameters.map(({ type }) => context.type(type)));
  const select = (member: string, type: Type, from: Expr) =>
    applied(domain, `${domain}.${member}`, typeParts(self), [from], type);
  const tag = (of: Expr): DomainApplication => ({ ...select(TAG, INT, of), origin: encoding(`${domain}.tag`) });
  const any = use(variable(uniqueName("value", 0), self, encoding("value")));
  const hasTag = (of: Expr, index: number) => eq(tag(of), integer(index));

  // The constructors come first, in the order of the text.
  const functions = adt.constructors.map(({ name }, i): DomainFunction => {
    const parameters = shapes[i].parts.map(({ type }) => type);
    return { ...declared(name.text, name.span, parameters, self), constructs: true };
  });
  functions.push({ ...declared(`${domain}.${TAG}`, adt.name.span, [self], INT), origin: encoding(`${domain}.tag`) });
  const axioms: Axiom[] = [];
  const cases = [le(integer(0), tag(any)), lt(tag(any), integer(shapes.length))];
  const observations = [tag(any)];

  shapes.forEach(({ name, parts, value }, index) => {
    const written = adt.constructors[index];
    functions.push(declared(`${domain}.${discriminatorOf(name)}`, written.name.span, [self], BOOL));
    functions.push(
      ...parts.map((part, i) => declared(`${domain}.${part.name}`, written.parameters[i].name.span, [self], part.type)),
    );

    const injective = parts.map((part) => eq(select(part.name, part.type, value), part));
    axioms.push(axiom(adt.name.span, parts, [[value]], balanced([hasTag(value, index), ...injective])));
    const test = select(discriminatorOf(name), BOOL, any);
    axioms.push(axiom(adt.name.span, [any], [[test]], eq(test, hasTag(any, index))));

    const destructed = parts.map((part) => select(part.name, part.type, any));
    const rebuilt = applied(domain, name, typeParts(self), destructed, self);
    cases.push(implies(hasTag(any, index), eq(any, rebuilt)));
    observations.push(...destructed);
  });
  const triggers = observations.map((term) => [term]);
  axioms.push(axiom(adt.name.span, [any], triggers, balanced(cases)), ...derivedAxioms(context, adt, shapes));
  return { kind: "domain", ...heading(adt), typeParameters: context.typeParameters, functions, axioms };
}

function declared(name: string, span: Span, parameters: readonly Type[], type: Type): DomainFunction {
  return { kind: "domainFunction", name, nameSpan: span, span, parameters, type, unique: false };
}

function contains(part: Expr, whole: Expr): Expr {
  return applied(CONTAINS.domain, CONTAINS.name, [part.type, whole.type], [part, whole], BOOL);
}

/** `derives { contains without x }`: a value contains each of its parts, but for those named. */
function derivedAxioms(context: Context, adt: Adt, shapes: readonly Shape[]): Axiom[] {
  return adt.derivations.flatMap(({ name, without }) => {
    const signature = context.scope.refer(name.span, context.globals.get(CONTAINS.name))?.meaning.signature;
    context.use(CONTAINS.name);
    if (name.text !== CONTAINS.name) context.report(name.span, `Only \`contains\` can be derived, not ${name.text}.`);
    else if (
      signature?.kind !== "domainFunction" ||
      signature.domain !== CONTAINS.domain ||
      signature.typeParameters.length !== 2
    ) {
      context.report(name.span, "To derive `contains`, add import <adt/derives.vpr>.");
    }
    for (const { text, span } of without) {
      const selector = context.globals.selectorsNamed(text).find(({ meaning }) => meaning.owner === adt);
      context.scope.offer(span, (each) => each.kind === "selector" && each.owner === adt);
      context.scope.refer(span, selector);
      if (!shapes.some(({ parts }) => parts.some((part) => part.name === text)))
        context.report(span, `${adt.name.text} has no destructor ${text}.`);
    }
    return shapes.flatMap(({ parts, value }) => {
      const facts = parts.filter((part) => !without.some(({ text }) => text === part.name)).map((part) => contains(part, value));
      return facts.length === 0 ? [] : [axiom(adt.name.span, parts, [[value]], balanced(facts))];
    });
  });
}

/** `contains` is transitive. That spans three types, so it is stated for just those chains of types that the program reaches. */
export function containmentTheory(program: Program, deriving: readonly Adt[]): Domain[] {
  if (deriving.length === 0) return [];
  const pairs = new Map<string, readonly [Type, Type]>();
  const add = (part: Type, whole: Type) => {
    if (pairs.size < MAX_CONTAINMENTS && isGround(part) && isGround(whole))
      pairs.set(`${typeKey(part)} ${typeKey(whole)}`, [part, whole]);
  };
  const members = [...program.predicates, ...program.functions, ...program.methods];
  const roots = members.flatMap((member) => [...contractExpressions(member), ...bodyExpressions(member)]);
  for (const expr of allExpressions([...roots, ...program.domains.flatMap(({ axioms }) => axioms.map(({ body }) => body))])) {
    if (expr.kind === "domainApplication" && expr.domain === CONTAINS.domain) add(expr.typeArgs[0], expr.typeArgs[1]);
  }

  const { span } = deriving[0].name;
  const axioms = new Map<string, Axiom>();
  for (const pair of pairs.values()) {
    for (const type of pair) for (const part of partTypes(program, deriving, type)) add(part, type);
    for (const other of [...pairs.values()]) {
      for (const [[a, b], [alsoB, c]] of [
        [pair, other],
        [other, pair],
      ]) {
        if (typeKey(b) !== typeKey(alsoB)) continue;
        add(a, c);
        axioms.set([a, b, c].map(typeKey).join(" "), transitivity(span, [a, b, c], contains));
      }
    }
  }
  return [theory(span, `${CONTAINS.domain}.transitivity`, [], [...axioms.values()])];
}

function isGround(type: Type): boolean {
  return type.kind !== "parameter" && typeParts(type).every(isGround);
}

function partTypes(program: Program, deriving: readonly Adt[], type: Type): Type[] {
  const domain = type.kind === "domain" ? program.domains.find(({ name }) => name === type.name) : undefined;
  const adt = deriving.find(({ name }) => name.text === domain?.name);
  if (!domain || !adt) return [];
  const instantiation = new Map(domain.typeParameters.map((name, i) => [name, typeParts(type)[i]]));
  const constructors = domain.functions.slice(0, adt.constructors.length);
  return constructors.flatMap(({ parameters }) => parameters.map((each) => substituteType(each, instantiation)));
}
