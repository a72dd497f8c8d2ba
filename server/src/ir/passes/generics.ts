// Makes one instance of a generic routine. Each call already names its callee, so an instance cannot pick another overload.
import { mapRoutine, rebuild, rebuildBody } from "../traversal";
import type { Callee, Expr, Routine, Statement, Variable } from "../tree";
import { substituteType, type Type } from "../types";

type Retype = (type: Type) => Type;

const retyped = (variable: Variable, retype: Retype): Variable => ({ ...variable, type: retype(variable.type) });
const atTypes = (callee: Callee, retype: Retype): Callee => ({ ...callee, typeArgs: callee.typeArgs.map(retype) });

export function instantiateExpression(root: Expr, parameters: readonly Type[], args: readonly Type[]): Expr {
  const retype = (type: Type) => substituteType(type, parameters, args);
  return rebuild(root, (expr): Expr => {
    const typed = { ...expr, type: retype(expr.type) };
    if ("callee" in typed) return { ...typed, callee: atTypes(typed.callee, retype) };
    if ("variable" in typed) return { ...typed, variable: retyped(typed.variable, retype) };
    if ("variables" in typed) return { ...typed, variables: typed.variables.map((each) => retyped(each, retype)) };
    return "owner" in typed ? { ...typed, owner: retype(typed.owner) } : typed;
  });
}

export function instantiate(routine: Routine, typeArgs: readonly Type[]): Routine {
  const { typeParameters, owner, parameters, result, yields } = routine;
  if (typeParameters.length === 0) return routine;
  const retype = (type: Type) => substituteType(type, typeParameters, typeArgs);
  const variable = (each: Variable) => retyped(each, retype);
  const declarations = (each: Statement) => (each.kind === "declare" ? { ...each, variable: variable(each.variable) } : each);
  const expressions = mapRoutine(routine, (root) => instantiateExpression(root, typeParameters, typeArgs));
  return {
    ...rebuildBody(expressions, declarations),
    typeParameters: [],
    owner: owner && retype(owner),
    parameters: parameters.map(variable),
    result: result && variable(result),
    yields: yields.map(variable),
    inherits: routine.inherits && atTypes(routine.inherits, retype),
  };
}
