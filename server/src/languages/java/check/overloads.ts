// The most specific of the methods that a call can mean without boxing (JLS 15.12.2). Java looks at those first, too.
import type { Name } from "../../../frontend/scopes";
import { illTyped, unsupported } from "../../../ir/problems";
import type { Expr } from "../../../ir/tree";
import { isReference, isRootClass, same, type Type } from "../../../ir/types";
import type { Globals } from "../../../vercors/check/globals";
import type { Choice } from "../../../vercors/check/overloads";
import { fits, isUnknown } from "../../../vercors/check/types";

/** As Java has it, where an array is also an object and is covariant. Krait refuses to use it so, but must pick the same method. */
function isSubtype(actual: Type, wanted: Type, also?: typeof fits): boolean {
  if (fits(actual, wanted) || also?.(actual, wanted)) return true;
  if (actual.kind !== "array") return false;
  if (wanted.kind !== "array") return isRootClass(wanted) || ["Cloneable", "Serializable"].includes(wanted.name);
  return isReference(actual.args[0]) && isSubtype(actual.args[0], wanted.args[0], also);
}

const parametersOf = ({ signature, actual }: Choice): Type[] => signature.parameters.map(actual);

/** A type parameter of the method itself takes any object. */
function isAsSpecific(first: Choice, { signature, actual }: Choice): boolean {
  const own = ({ typeParameters, owner }: Choice["signature"]) => typeParameters.slice(owner?.args.length);
  const isOpen = (type: Type, of: Choice["signature"]) => own(of).includes(type);
  return first.signature.parameters.every((declared, i) => {
    const [type, other] = [first.actual(declared), signature.parameters[i]];
    return (
      isOpen(other, signature) ||
      (isOpen(declared, first.signature) ? isRootClass(actual(other)) : isSubtype(type, actual(other)))
    );
  });
}

/** Java infers type arguments from all the arguments together, and knows all the interfaces of the JDK's classes. */
function mayApply(globals: Globals, choice: Choice, args: readonly Expr[]): boolean {
  const own = choice.signature.typeParameters.slice(choice.signature.owner?.args.length);
  const isInferred = (type: Type): boolean => own.includes(type) || type.args.some(isInferred);
  return choice.signature.parameters.every((declared, i) =>
    isInferred(declared)
      ? isReference(args[i].type)
      : isSubtype(args[i].type, choice.actual(declared), (actual, wanted) => globals.isUnstated(wanted, actual)),
  );
}

export function mostSpecific(
  globals: Globals,
  choices: readonly Choice[],
  args: readonly Expr[],
  name: Name,
): Choice | undefined {
  const needsBoxing = ({ signature, typeArgs }: Choice) =>
    signature.typeParameters.some((each, i) => each.isReference && !isReference(typeArgs[i]) && !isUnknown(typeArgs[i]));
  if (choices.length === 1 && needsBoxing(choices[0]))
    throw illTyped(name.span, `The type arguments of ${name.text} must be classes or arrays, and Krait does no boxing.`);
  const applicable = choices.filter(
    (each) => !needsBoxing(each) && parametersOf(each).every((type, i) => isSubtype(args[i].type, type)),
  );
  const isGeneric = ({ signature }: Choice) => signature.callable.typeParameters.length > 0;
  const exact = applicable.find((each) => !isGeneric(each) && parametersOf(each).every((type, i) => same(args[i].type, type)));
  const isSure = applicable.length === 0 || choices.every((each) => applicable.includes(each) || !mayApply(globals, each, args));
  if (exact ?? (isSure && applicable.length <= 1)) return exact ?? applicable.at(0);
  // Where a specification passes a mathematical integer, or an argument has an error, the first that fits will do.
  if (args.some(({ type }) => isUnknown(type) || (type.kind === "int" && !type.bounds))) return applicable[0];
  const best = applicable.filter((each) => applicable.every((other) => isAsSpecific(each, other)));
  const isOpen = (each: Choice) =>
    parametersOf(each).some(isUnknown) || (isGeneric(each) && !best.includes(each) && best.some(isGeneric));
  if (isSure && best.length === 1 && !applicable.some(isOpen)) return best[0];
  throw unsupported(
    name.span,
    `This choice among the overloads of ${name.text}`,
    "Cast the arguments to the types of the one that is meant.",
  );
}
