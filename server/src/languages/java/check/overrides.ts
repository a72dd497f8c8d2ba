// What makes it sound to verify a call against the method that it names.
//
// An override of a method inherits its contract, or else a further member shows that its own contract is as good. A function or a
// predicate with no body gets one, which picks by the class of the object: `this instanceof B ? B.f() : what no class here says`.
import { conditional, instanceOf, NO_CONTRACT, use } from "../../../ir/build";
import { instanceName } from "../../../ir/declarations";
import { inconsistent } from "../../../ir/problems";
import type { Callee, Expr, Routine, Variable } from "../../../ir/tree";
import { asAncestor, substituteType, type Type } from "../../../ir/types";
import { Names } from "../../../ir/work";
import type { Signature } from "../../../vercors/check/globals";
import type { JavaGlobals } from "./globals";
import type { Override } from "./inheritance";

const ownParameters = ({ typeParameters, owner }: Signature): readonly Type[] => typeParameters.slice(owner?.args.length);
const signalsOf = ({ callable }: Signature) => callable.contract.clauses.filter(({ exception }) => exception);

/** A `throws` clause is not a contract of one's own. */
function statesContract({ callable }: Signature): boolean {
  return callable.contract.clauses.some(({ exception }) => exception?.name.text !== "");
}

/** The method whose text has the contract of this one. */
function holderOf(globals: JavaGlobals, method: Signature): Signature {
  if (statesContract(method)) return method;
  const bases = globals.inheritance.overrides.filter(
    (each) => each.method === method && each.home === method.home && each.base.kind === method.kind,
  );
  return bases.map(({ base }) => holderOf(globals, base)).find(statesContract) ?? method;
}

function mayThrow(globals: JavaGlobals, method: Signature): boolean {
  return signalsOf(method).length > 0 || signalsOf(holderOf(globals, method)).some(({ exception }) => exception?.name.text);
}

/** The routine as a member of the class, with these for its own type parameters. */
function calleeIn(type: Type, { id, owner }: Signature, own: readonly Type[]): Callee {
  return { routine: id, typeArgs: [...((owner && asAncestor(type, owner)?.args) ?? []), ...own] };
}

export function withOverrides(globals: JavaGlobals, signature: Signature, routine: Routine, thrown: () => Variable): Routine {
  const [holder, overriders] = [holderOf(globals, signature), globals.inheritance.overriders.get(signature)];
  return {
    ...routine,
    ...(holder !== signature && routine.owner && { inherits: calleeIn(routine.owner, holder, ownParameters(signature)) }),
    ...(overriders && { overriders: overriders.map(({ id }) => id) }),
    ...(!routine.thrown && mayThrow(globals, signature) && { thrown: thrown() }),
    ...(globals.inheritance.bodies.has(signature) && { inline: routine.definition !== undefined }),
  };
}

/** The members that show that an override keeps the contract of what it overrides. */
export function refinements(globals: JavaGlobals, routines: ReadonlyMap<string, Routine>): Routine[] {
  return globals.inheritance.overrides.flatMap((override) => {
    const { home, method, base } = override;
    const [own, promised] = [routines.get(method.id), routines.get(base.id)];
    const isAlike =
      holderOf(globals, method) === holderOf(globals, base) ||
      [method, base].every((each) => !statesContract(holderOf(globals, each)));
    const throwsLess = !mayThrow(globals, method) || (signalsOf(base).length > 0 && holderOf(globals, method) === base);
    if (base.kind !== "method" || (isAlike && throwsLess)) return [];
    if (own && promised) return refinement(override, own, promised);
    // That error may be in another file, where it is not reported.
    const place = method.home === home ? own?.nameSpan : home.owner.name.span;
    const message = `${method.id} cannot be checked against ${base.id}, since one of them has an error.`;
    if (place) globals.diagnostics.push(inconsistent(place, message).diagnostic);
    return [];
  });
}

function refinement({ home, method, base }: Override, own: Routine, promised: Routine): Routine {
  const { span, nameSpan } = method.home === home ? own : { span: home.owner.name.span, nameSpan: home.owner.name.span };
  const [names, inherits] = [new Names(), calleeIn(home.type, base, ownParameters(method))];
  const copy = ({ name, type }: Variable) =>
    names.named(name, substituteType(type, base.typeParameters, inherits.typeArgs), nameSpan);
  const parameters = [names.named("this", home.type, nameSpan), ...promised.parameters.slice(1).map(copy)];
  const [result, yields, thrown] = [
    promised.result && copy(promised.result),
    promised.yields.map(copy),
    promised.thrown && copy(promised.thrown),
  ];
  const callee = calleeIn(home.type, method, ownParameters(method));
  const applied = { callee, args: parameters.map((each) => use(each)), type: result?.type ?? method.result, span: nameSpan };
  const value: Expr =
    method.kind === "function"
      ? { kind: "application", ...applied }
      : { kind: "call", ...applied, yields: yields.map((each, index) => ({ index, target: use(each) })) };
  const heading = {
    kind: "method",
    name: method.name,
    owner: home.type,
    overload: `${method.overload} as in ${base.owner?.name ?? ""}`,
    hasReceiver: true,
  } as const;
  const typeParameters = [...home.type.args, ...ownParameters(method)];
  return {
    ...{ ...heading, id: instanceName(heading, typeParameters), typeParameters, parameters, result, yields, thrown, inherits },
    ...{ contract: NO_CONTRACT, decreases: [], inline: false, opaque: false, damaged: false, span, nameSpan },
    body: [{ kind: result ? "return" : "evaluate", value, span: nameSpan }],
  };
}

/** The routine, and where it now has a body, the one that stands for all other classes. */
export function dispatching(globals: JavaGlobals, routine: Routine): Routine[] {
  const { kind, id } = routine;
  const cases =
    kind === "function" || kind === "predicate" ? globals.inheritance.overrides.filter(({ base }) => base.id === id) : [];
  if (cases.length === 0) return [routine];
  const { parameters, typeParameters, nameSpan: span } = routine;
  const other = { ...routine, overload: `${routine.overload} of other classes` };
  const rest = { ...other, id: instanceName(other, typeParameters) };
  const applied = (callee: Callee): Expr => {
    const common = { callee, args: parameters.map((each) => use(each, span)), type: cases[0].base.result, span };
    return kind === "function" ? { kind: "application", ...common } : { kind: "predicate", ...common };
  };
  const definition = cases.reduce(
    (otherwise, { home, method, base }) => {
      // The class has those type arguments that it passes on to the supertype, and any for the others.
      const passed = (base.owner && asAncestor(home.type, base.owner)?.args) ?? [];
      const args = home.type.args.map(
        (each) => typeParameters[passed.findIndex(({ name }) => name === each.name)] ?? globals.stub("Object").type,
      );
      const then = applied(calleeIn({ ...home.type, args }, method, ownParameters(base)));
      return conditional(instanceOf(use(parameters[0], span), home.type), then, otherwise);
    },
    applied({ routine: rest.id, typeArgs: typeParameters }),
  );
  return [
    { ...routine, definition },
    { ...rest, origin: { kind: "generated", role: "encoding", spelling: id } },
  ];
}
