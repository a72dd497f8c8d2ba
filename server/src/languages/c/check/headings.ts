// The parameters and the result of a function, and what their declarations imply.
import { encoding } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { Abandoned } from "../../../frontend/problems";
import { at, because, binary, integer, use } from "../../../ir/build";
import { hasEffects } from "../../../ir/pointers/effects";
import { NOT_SEPARATED, statedReach, throughout } from "../../../ir/pointers/restrict";
import type { Expr, Variable } from "../../../ir/tree";
import { BOOLEAN, INT } from "../../../ir/types";
import { illTyped, unsupported } from "../problems";
import { libraryPredicate } from "./applications";
import { predecessor } from "./operators";
import { bindLocal, Level, nested, type Scope, Task } from "./scope";
import type { FunctionSymbol, Prototype } from "./symbols";
import {
  adjusted,
  C_CHAR,
  C_INT,
  compatible,
  type Component,
  type CType,
  irType,
  isConst,
  isVariablyModified,
  pointer,
} from "./types";
import { operation } from "./values";
import { typeOf } from "./written-types";

export interface Parameter extends Component {
  readonly variable: Variable;
  /** The `n` of `int a[n]`. */
  readonly length?: Expr;
}

export interface Heading {
  readonly prototype: Prototype;
  /** With the task in which the variables have their names. */
  readonly scope: Scope;
  readonly parameters: readonly Parameter[];
  readonly result: CType;
}

/** What Krait does not support in a prototype is reported at `use`. */
export function headingOf(symbol: FunctionSymbol, use?: Span): Heading {
  if (symbol.heading) return symbol.heading;
  const { prototype, problem, definition, isGhost } = symbol;
  if (!prototype) throw problem ? new Abandoned(problem) : new Error(`${symbol.name} has no declaration.`);
  const place = (own: Span) => (definition ? own : (use ?? own));
  const { result, variadic, parameters: declared } = prototype.type;
  if (variadic) unsupported(place(prototype.nameSpan), "functions with a varying number of arguments");
  if (result.kind === "array" || result.kind === "function")
    illTyped(prototype.nameSpan, "A function cannot return an array or a function.");
  if (isVariablyModified(result)) unsupported(prototype.nameSpan, "a result that points to rows of varying length");
  irType(result, place(prototype.nameSpan));
  const scope: Scope = { ...prototype.scope, task: new Task(prototype.scope.symbols), isGhost };
  const variables = declared.map((each): Variable => {
    const type = adjusted(each.type);
    if (type.kind === "void") illTyped(each.nameSpan, "A parameter cannot have the type void.");
    return { ...scope.task.variable(each, irType(type, place(each.nameSpan))), ...(isConst(type) && { isConstant: true }) };
  });
  return (symbol.heading = { prototype, scope, parameters: withLengths(scope, prototype, variables), result });
}

/** A length may also name a later parameter, if nothing else has that name. */
function withLengths(outer: Scope, { type: { parameters } }: Prototype, variables: readonly Variable[]): Parameter[] {
  const later = nested(outer);
  for (const [i, each] of parameters.entries())
    if (each.type.kind === "integer" && !outer.level.find(({ names }) => names.get(each.name)))
      bindLocal(later, each, variables[i], each.type, "argument");
  const varying = (length: Expr) =>
    hasEffects(length) ? unsupported(length.span, "a side effect in the size of a parameter") : length;
  const scope: Scope = { ...later, level: new Level(later.level), varying };
  return parameters.map(({ name, nameSpan, type: loose, written }, i) => {
    const declared = isVariablyModified(loose) ? typeOf(scope, written) : loose;
    const type = adjusted(declared);
    bindLocal(scope, { name, nameSpan }, variables[i], type, "object");
    return { name, nameSpan, type, variable: variables[i], length: declared.kind === "array" ? declared.length : undefined };
  });
}

const implied = (claim: Expr, text: string, code?: string): Expr => ({ ...because(claim, text, code), origin: encoding() });

function elements({ variable, nameSpan: span }: Parameter, first: Expr, last: Expr): Expr {
  return operation("shift", variable.type, span, [use(variable), operation("interval", INT, span, [first, last])]);
}

function varyingLengths(type: CType): Expr[] {
  if (type.kind === "pointer") return varyingLengths(type.target);
  if (type.kind !== "array") return [];
  return [...(type.length && type.length.kind !== "integer" ? [type.length] : []), ...varyingLengths(type.element)];
}

/** `int a[n]` has that many elements, and a row has some. And the arguments of `main` are as C11 5.1.2.2.1 has them. */
export function impliedPreconditions({ scope, parameters, prototype }: Heading, isMain: boolean): Expr[] {
  const clauses = parameters.flatMap((each) => {
    const { name, nameSpan: span, type, length } = each;
    if (!length || type.kind !== "pointer") return [];
    const claim = operation(isConst(type.target) ? "readable" : "valid", BOOLEAN, span, [
      elements(each, integer(0, span), predecessor(length)),
    ]);
    return [implied(claim, `the array might not have the size that ${name || "its parameter"} is declared with.`)];
  });
  for (const { name, type } of parameters)
    for (const length of varyingLengths(type)) {
      const claim = at(length.span, binary("lt", integer(0, length.span), length));
      clauses.unshift(
        implied(claim, `the length of the rows of ${name || "its parameter"} might not be positive.`, "size.not.positive"),
      );
    }
  const [count, strings] = [parameters.at(0), parameters.at(1)];
  if (!isMain || !count || !strings || !compatible(count.type, C_INT) || !compatible(strings.type, pointer(pointer(C_CHAR))))
    return clauses;
  const args = [count, strings].map(({ variable }) => use(variable));
  return [{ ...libraryPredicate(scope, "valid_arguments", args, prototype.nameSpan), origin: encoding() }, ...clauses];
}

/** The lowering keeps a `restrict` parameter apart from the globals, and from the pointers that are no parameters. */
export function restricted({ variable, type }: Parameter): Parameter["variable"] {
  if (type.kind !== "pointer" || !type.isRestrict || type.target.kind === "void") return variable;
  return { ...variable, restricts: isConst(type.target) ? "reads" : "writes" };
}

/**
 * What a `restrict` pointer reaches is apart from what the other parameters reach, unless both are to `const`. Each reaches what
 * `requires` says is valid, or else all of its array. That asks no less of a caller than C does.
 */
export function restrictions({ parameters }: Heading, requires: readonly Expr[]): Expr[] {
  const valid = parameters.flatMap(({ variable }) => statedReach(variable, requires));
  const reach = ({ variable }: Parameter): Expr[] => {
    const own = statedReach(variable, requires);
    return own.length > 0 ? own : [throughout(use(variable))];
  };
  const pointers = parameters.flatMap((each) =>
    each.type.kind === "pointer" && each.type.target.kind !== "void" ? [{ ...each, type: each.type }] : [],
  );
  return pointers.flatMap((b, i) =>
    pointers.slice(0, i).flatMap((a) => {
      if (![a, b].some(({ type }) => type.isRestrict) || [a, b].every(({ type }) => isConst(type.target))) return [];
      const span = (a.type.isRestrict ? a : b).nameSpan;
      const isNull = binary("eq", use(a.variable), { kind: "null", type: a.variable.type, span });
      const text = `${a.name} and ${b.name} might overlap, which \`restrict\` forbids.`;
      return reach(a).flatMap((one) =>
        reach(b).map((other) => {
          const apart = operation("separated", BOOLEAN, span, [one, other]);
          return implied(
            valid.includes(one) || valid.includes(other) ? apart : at(span, binary("or", isNull, apart)),
            text,
            NOT_SEPARATED,
          );
        }),
      );
    }),
  );
}
