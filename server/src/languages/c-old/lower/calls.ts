// A call of a function with a contract is a core call. Any other function is inlined, with its arrays passed by name.
import type { Expr, VariableUse } from "../../../core/expressions";
import { encoding, written } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { INT } from "../../../core/types";
import { Abandoned } from "../../../frontend/problems";
import { illTyped, unsupported } from "../problems";
import type { Call, FunctionDeclaration, Parameter } from "../syntax/tree";
import { type ArrayType, type CType, isArray } from "../types";
import { asInteger, binary, cell, coreType, flag, number, sequence, useAt, type Value, withinType } from "./build";
import { argumentsOf, isSpecification, lowerBuiltin } from "./builtins";
import { bindAlias, checkCompatible, checkType, makeStorage } from "./declarations";
import { lowerValue } from "./expressions";
import { Snapshots } from "./moments";
import { convert } from "./operators";
import { nameOf, pinned, type Pointer, pointerOf, read, write } from "./places";
import { type Binding, inside, Names, type Place, type Scope, whole } from "./scope";
import { allInAnyOrder } from "./sequencing";
import { lowerBody } from "./statements";

const MOST_INLINED = 64;
const COST_OF_INLINING = 20;

export function lowerCall(scope: Scope, call: Call, isUsed: boolean): Value | undefined {
  const { name, span } = call;
  if (scope.names.find(name)) illTyped(span, `${name} is a variable here, not a function.`);
  const callee = isSpecification(name) ? undefined : scope.unit.file.functions.get(name);
  if (
    callee &&
    !callee.body &&
    !scope.unit.file.contracts.has(name) &&
    callee.type.result.kind === "integer" &&
    call.args.length === 0
  ) {
    const expr = useAt(scope.code.temporary(INT, span), span);
    scope.code.assume(withinType(expr, callee.type.result));
    return { expr, type: callee.type.result };
  }
  if (!callee || (!callee.body && !scope.unit.file.contracts.has(name))) return lowerBuiltin(scope, call, isUsed);
  const { result } = callee.type;
  if (isArray(result)) unsupported(span, "this use of a returned pointer", "Assign it to a pointer.");
  const expr = scope.unit.file.contracts.has(name) ? callByContract(scope, call, callee) : inline(scope, call, callee);
  return expr && result.kind === "integer" ? { expr, type: result } : undefined;
}

/** The block that a function has allocated and returns. */
export function inlineAllocation(scope: Scope, call: Call, type: ArrayType): Expr {
  const callee = scope.unit.file.functions.get(call.name);
  if (!callee || scope.unit.file.contracts.has(call.name))
    unsupported(call.span, "a pointer that a function with a contract returns");
  const block = callee.type.result.kind === "pointer" ? inline(scope, call, callee, type) : undefined;
  return block ?? illTyped(call.span, `${call.name} does not return a pointer.`);
}

function lowerArguments(scope: Scope, call: Call, { type: { parameters, result }, nameSpan }: FunctionDeclaration): Binding[] {
  if (call.name === "main") unsupported(call.span, "calling main");
  if (result.kind === "foreign") unsupported(nameSpan, result.what);
  for (const each of parameters) checkType(each.type, each.nameSpan);
  const operands = argumentsOf(call, parameters.length).map((argument, place) => (): Binding => {
    const { type } = parameters[place];
    return type.kind === "integer"
      ? { kind: "value", value: convert(scope, lowerValue(scope, argument), type) }
      : pointerOf(scope, argument);
  });
  return allInAnyOrder(scope, call.span, operands).map((each, place) =>
    each.kind === "value" ? each : { ...each, place: pinned(scope, each.place, call.args[place].span) },
  );
}

function inline(scope: Scope, call: Call, callee: FunctionDeclaration, type: CType = callee.type.result): Expr | undefined {
  const { code } = scope;
  const { span } = call;
  let depth = 0;
  for (let frame = scope.frame; frame; frame = frame.caller) {
    if (frame.declaration === callee)
      unsupported(span, `recursion without a contract`, `Give ${callee.name} a \`requires\` or \`ensures\` clause.`);
    if (++depth > MOST_INLINED) unsupported(span, `more than ${MOST_INLINED} levels of calls without a contract`);
  }
  scope.unit.file.budget.spend(span, COST_OF_INLINING);
  if (callee.problem) throw new Abandoned(callee.problem);
  const args = lowerArguments(scope, call, callee);
  const variable = type.kind === "void" ? undefined : code.temporary(coreType(type), span);
  const result = variable && whole({ variable, type, sizes: [], age: code.age, aliases: [] });
  if (variable && type.kind === "integer") code.assume(withinType(useAt(variable, span), type));
  const frame = {
    declaration: callee,
    caller: scope.frame,
    age: code.age,
    result,
    end: code.target(`end of ${callee.name}`),
    labels: new Map(),
  };
  const work = (inner: Scope): void => {
    for (const [place, parameter] of callee.type.parameters.entries())
      bindParameter(inner, parameter, args[place], call.args[place].span);
    const entry = new Snapshots(code, "Pre");
    const body = code.block(() => lowerBody({ ...inner, moments: { Pre: entry.moment } }, frame));
    code.append([...entry.statements, ...body]);
  };
  inside({ unit: scope.unit, code, names: scope.names, moments: {} }, work, new Names());
  return variable && useAt(variable, span);
}

function bindParameter(scope: Scope, parameter: Parameter, argument: Binding, span: Span): void {
  if (argument.kind !== "value") return bindAlias(scope, parameter, argument, span);
  const place = whole(makeStorage(scope, parameter));
  scope.code.emit({ kind: "declare", span, variable: place.storage.variable, origin: encoding() });
  write(scope, place, asInteger(argument.value), span);
  scope.names.bind(parameter, { kind: "place", place });
}

/** That two places have no cell in common. */
export function separated(a: Place, b: Place, span: Span): Expr {
  if (a.storage !== b.storage) return flag(true, span);
  const differences = a.indices.slice(0, b.indices.length).map((index, level) => binary("ne", index, b.indices[level], span));
  return differences.length === 0 ? flag(false, span) : differences.reduce((left, right) => binary("or", left, right, span));
}

/** Arrays and globals go in by value, and those that the callee writes come back as results. */
function callByContract(scope: Scope, call: Call, callee: FunctionDeclaration): Expr | undefined {
  const { code, unit } = scope;
  const { name, span } = call;
  const { parameters, result } = callee.type;
  const effects = unit.file.effectsOf(name);
  const passed = lowerArguments(scope, call, callee).map((binding, place) => {
    if (binding.kind !== "value") checkCompatible(binding, parameters[place].type, call.args[place].span);
    return { binding, span: call.args[place].span, isWritten: binding.kind !== "value" && effects.written.has(place) };
  });
  for (const global of effects.globals)
    passed.push({ binding: unit.bindingOf(global), span, isWritten: effects.written.has(global) });
  const pointers = passed.flatMap(({ binding }) => (binding.kind === "value" ? [] : [binding]));
  for (const [index, { place }] of pointers.entries())
    for (const other of pointers.slice(0, index).filter((each) => each.place.storage === place.storage))
      code.check(
        separated(other.place, place, span),
        "call.precondition:arrays.not.separated",
        `The precondition of ${name} is not met`,
        `${name} takes its arrays and globals to be separate, and it might get the same part of ${nameOf(place)} twice.`,
      );

  const valueOf = ({ kind, place }: Pointer, at: Span): Expr =>
    kind === "reference" ? sequence({ kind: "seq", element: INT }, [read(scope, place, at)], at) : read(scope, place, at);
  const args = passed.map(({ binding, span: at }) =>
    binding.kind === "value" ? asInteger(binding.value) : valueOf(binding, at),
  );
  const returned = result.kind === "void" ? undefined : useAt(code.temporary(INT, span), span);
  const targets: VariableUse[] = returned ? [returned] : [];
  const copies: (() => void)[] = [];
  for (const [index, { binding, span: at, isWritten }] of passed.entries()) {
    if (!isWritten || binding.kind === "value") continue;
    const { kind, place } = binding;
    const isDirect = kind === "place" && place.indices.length === 0;
    const target = useAt(isDirect ? place.storage.variable : code.temporary(args[index].type, at), at);
    targets.push(target);
    unit.noteWritten(place.storage);
    if (!isDirect)
      copies.push(() => write(scope, place, kind === "reference" ? cell(target, [number(0, at)], at) : target, at, encoding()));
  }
  code.emit({ kind: "call", span, method: name, args, targets, origin: written(code.quote(span)) });
  for (const copy of copies) copy();
  return returned;
}
