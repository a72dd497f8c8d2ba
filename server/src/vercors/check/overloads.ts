// Which of the routines of one name a call means, and at which type arguments. This goes by the types as they are written, so a
// call inside a generic declaration means the same routine in every instance.
import { counted } from "../../frontend/problems";
import type { Name } from "../../frontend/scopes";
import { illTyped } from "../../ir/problems";
import type { Expr } from "../../ir/tree";
import { spell, substituteType, type Type } from "../../ir/types";
import { type DeclaredRoutine, type Globals, heading } from "./globals";
import { infer } from "./types";

export interface Candidate extends DeclaredRoutine {
  /** Those of its class or ADT. Absent if they are still to be found. */
  readonly ownerArgs?: readonly Type[];
}

export interface Choice extends Candidate {
  readonly typeArgs: readonly Type[];
  /** A type of the signature, at those arguments. */
  readonly actual: (type: Type) => Type;
}

export function choose(
  globals: Globals,
  name: Name,
  candidates: readonly Candidate[],
  args: readonly Expr[],
  written?: readonly Type[],
): Choice {
  const sized = candidates.filter(({ signature }) => signature.parameters.length === args.length);
  if (sized.length === 0 && candidates.length === 1) {
    const { length } = candidates[0].signature.parameters;
    throw illTyped(name.span, `${name.text} takes ${counted(length, "argument")}, but has ${args.length}.`);
  }
  const choices = sized.map((candidate): Choice => {
    const typeArgs = typeArgumentsOf(name, candidate, args, written);
    return { ...candidate, typeArgs, actual: (type) => substituteType(type, candidate.signature.typeParameters, typeArgs) };
  });
  const chosen = globals.pick(choices, args, name) ?? (candidates.length === 1 ? choices[0] : undefined);
  if (chosen) return chosen;
  globals.refuseUndeclared(candidates[0].signature.owner, name.span, `This overload of ${name.text}`);
  const options = candidates.map(({ signature }) => heading(signature.callable)).join(", ");
  throw illTyped(name.span, `The arguments (${args.map(({ type }) => spell(type)).join(", ")}) fit none of ${options}.`);
}

function typeArgumentsOf(
  name: Name,
  { signature, ownerArgs }: Candidate,
  args: readonly Expr[],
  written?: readonly Type[],
): Type[] {
  const { typeParameters, parameters, callable } = signature;
  const count = callable.typeParameters.length;
  if (written && written.length !== count)
    throw illTyped(name.span, `${name.text} takes ${counted(count, "type argument")}, but has ${written.length}.`);
  const outer = typeParameters.length - count;
  // An unknown is a copy, since the caller's own type parameters may have the same names.
  const found = new Map<Type, Type | undefined>();
  const pattern = typeParameters.map((parameter, i) => {
    const [known, unknown] = [i < outer ? ownerArgs?.[i] : written?.[i - outer], { ...parameter }];
    if (!known) found.set(unknown, undefined);
    return known ?? unknown;
  });
  if (found.size > 0)
    for (const [i, type] of parameters.entries()) infer(substituteType(type, typeParameters, pattern), args[i].type, found);
  return pattern.map((each) => {
    const type = found.has(each) ? found.get(each) : each;
    if (type) return type;
    throw illTyped(name.span, `The type argument ${each.name} of ${name.text} does not follow from the arguments. Write it out.`);
  });
}
