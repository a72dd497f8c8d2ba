// Declarations, at the top of a file and in a function.
import { isDeepStrictEqual } from "node:util";
import type { Diagnostic } from "../../../core/diagnostics";
import { remember } from "../../../core/maps";
import { encoding, written } from "../../../core/origin";
import { Abandoned, staticError } from "../../../frontend/problems";
import { declare, HIDDEN, use } from "../../../ir/build";
import { hasEffects } from "../../../ir/pointers/effects";
import type { Block, Expr, Statement } from "../../../ir/tree";
import { VOID } from "../../../ir/types";
import { illTyped, unsupported } from "../problems";
import type * as syntax from "../syntax/tree";
import { constantOf, isPositive } from "./expressions";
import { declareGlobal } from "./globals";
import { initialized } from "./initializers";
import { bind, bindLocal, isFileScope, outcome, type Scope, textOf } from "./scope";
import type { FunctionSymbol, Prototype } from "./symbols";
import { compatible, type CType, irType, isConst, lengthsOf, refuseType } from "./types";
import { operation } from "./values";
import { declareTag, ofObject, typeOf } from "./written-types";

export function checkStaticAssertion(scope: Scope, { condition, message, span }: syntax.StaticAssertion): void {
  if (constantOf(scope, condition, "The condition of a static assertion") === 0n)
    illTyped(span, `This static assertion fails${message ? `: ${Buffer.from(message.bytes).toString()}` : "."}`);
}

/** An error spoils the name that is declared. */
export function declaration(scope: Scope, node: syntax.Declaration, report: (problem: Diagnostic) => void): Block {
  const { base, declarators, storage, span } = node;
  const statements: Statement[] = [];
  const defined = outcome(() => {
    const definesType =
      storage === "typedef" ||
      declarators.length === 0 ||
      ("fields" in base && base.fields) ||
      ("enumerators" in base && base.enumerators);
    if (scope.isGhost && definesType) unsupported(span, "types that are defined in ghost code");
    if (base.kind === "foreign" && scope.body) unsupported(base.span, base.what);
    if (declarators.length === 0 && (base.kind === "struct" || base.kind === "union") && base.tag && !base.fields)
      declareTag(scope, base);
    typeOf(scope, base, storage === "typedef" ? declarators.find(({ type }) => type === base)?.name : undefined);
  });
  if (defined instanceof Abandoned) report(defined.diagnostic);
  for (const each of declarators) {
    const result = defined instanceof Abandoned ? defined : outcome(() => statements.push(...declarator(scope, node, each)));
    if (!(result instanceof Abandoned)) continue;
    report(result.diagnostic);
    spoil(scope, each, result.diagnostic);
  }
  return statements;
}

export function spoil(scope: Scope, { name }: syntax.Named, problem: Diagnostic): void {
  const { level, symbols } = scope;
  const known = level.names.get(name);
  const linked = known ?? (isFileScope(scope) ? symbols.externals.get(name) : undefined);
  if (linked?.kind === "global" || linked?.kind === "function") linked.problem ??= problem;
  if (known?.kind !== "global" && known?.kind !== "function") level.names.set(name, { kind: "broken", problem });
}

function declarator(scope: Scope, node: syntax.Declaration, declared: syntax.Declarator): Block {
  const { storage } = node;
  const { name, nameSpan, initializer } = declared;
  const isLocal = !!scope.body && storage !== "static" && storage !== "extern";
  const lengths: (Statement & { readonly kind: "declare" })[] = [];
  const varying = (length: Expr): Expr => {
    const kept = scope.task.names.temporary(`the length ${textOf(scope, length.span)} of ${name}`, length.type, length.span);
    // An inferred invariant may name it, and ACSL has a word for the outermost.
    const isOutermost =
      storage !== "typedef" && declared.type.kind === "array" && declared.type.size?.span.start === length.span.start;
    const spelling = `\\length(${name})`;
    const variable = isOutermost
      ? { ...kept, origin: { ...encoding(spelling), around: [spelling], isFixed: true as const } }
      : kept;
    scope.body?.lengths.add(variable.name);
    lengths.push({ kind: "declare", variable, value: length, span: length.span, origin: HIDDEN });
    return use(variable);
  };
  const type = typeOf({ ...scope, varying: isLocal ? varying : undefined }, declared.type);
  const unordered = lengths.length > 1 ? lengths.find(({ value }) => value && hasEffects(value)) : undefined;
  if (unordered) unsupported(unordered.span, "a side effect in one of several lengths, whose order C leaves open");
  const isFunction = storage !== "typedef" && (type.kind === "function" || (type.kind === "foreign" && !!node.contract));
  if (!isFunction && (node.contract ?? node.contractProblem))
    illTyped(nameSpan, `${name} is not a function, and cannot have a contract.`);
  if (initializer && (isFunction || storage === "typedef" || (scope.body && storage === "extern")))
    illTyped(initializer.span, `${name} cannot have an initialiser.`);
  if (isFunction) {
    if (scope.body && node.contract) unsupported(nameSpan, "a contract inside a function");
    declareFunction(scope, { ...node, name, nameSpan }, type);
    return [];
  }
  if (!isLocal && storage !== "typedef") {
    const { problem } = declareGlobal(scope, declared, ofObject(type), storage);
    if (problem && scope.body) throw new Abandoned(problem);
    return [];
  }
  // The declaration of an array checks its own lengths.
  const own = storage === "typedef" ? [] : lengthsOf(type);
  const checks = lengths
    .filter(({ variable }) => !own.some((each) => each.kind === "variable" && each.name === variable.name))
    .map(({ variable, span }): Statement => {
      return {
        kind: "evaluate",
        value: operation("demand", VOID, span, [isPositive(scope, use(variable))]),
        span,
        origin: HIDDEN,
      };
    });
  if (storage !== "typedef") return [...lengths, ...checks, local(scope, node, declared, ofObject(type))];
  const earlier = scope.level.names.get(name);
  if (earlier?.kind !== "typedef" || !compatible(earlier.type, type)) bind(scope, declared, { kind: "typedef", type });
  return [...lengths, ...checks];
}

function local(scope: Scope, node: syntax.Declaration, declared: syntax.Declarator, type: CType): Statement {
  const { name, nameSpan, initializer } = declared;
  const span = node.declarators.length === 1 ? node.span : declared.span;
  const step = { span, origin: written(textOf(scope, span).replace(/;$/, "")) };
  const introduce = (complete: CType) => {
    if (complete.kind === "void") illTyped(nameSpan, "A variable cannot have the type void.");
    const variable = {
      ...scope.task.variable(declared, irType(complete, nameSpan)),
      ...(isConst(complete) && { isConstant: true as const }),
    };
    bindLocal(scope, declared, variable, complete, "object");
    return variable;
  };
  if (type.kind === "array" && !type.length && initializer) {
    const problem = staticError(
      "unsupported",
      nameSpan,
      `Krait does not support naming ${name} in the initialiser that gives it its length.`,
    );
    bind(scope, declared, { kind: "broken", problem });
    const { expr, type: complete } = initialized(scope, type, initializer);
    return { ...declare(introduce(complete), expr), ...step };
  }
  const variable = introduce(type);
  const varies = type.kind === "array" && lengthsOf(type).some(({ kind }) => kind !== "integer");
  const value = initializer && initialized(scope, type, initializer).expr;
  const marks = {
    ...(varies && { lengths: lengthsOf(type) }),
    ...(!value && !scope.isGhost && { isIndeterminate: true as const }),
  };
  return { kind: "declare", variable, value, ...marks, ...step };
}

type FunctionNode = syntax.Named & Pick<syntax.Declaration, "span" | "storage" | "noreturn" | "contract" | "contractProblem">;

function linked(scope: Scope, { name, nameSpan, storage }: FunctionNode): FunctionSymbol {
  const { symbols, unit, isGhost = false } = scope;
  const isLibrary = symbols.isLibrary(nameSpan);
  const made = (): FunctionSymbol => ({
    kind: "function",
    name,
    isExported: storage !== "static",
    isGhost,
    isLibrary,
    noreturn: false,
  });
  const visible = unit.level.names.get(name);
  if (isLibrary) {
    const symbol = remember(symbols.library, name, made);
    if (!visible) bind(scope, { name, nameSpan }, symbol);
    return symbol;
  }
  // The program may have a function of its own by a name of the library.
  if (visible?.kind === "function" && visible.isLibrary && isFileScope(scope)) unit.level.names.delete(name);
  const own = visible?.kind === "function" && visible.isLibrary ? undefined : visible;
  const earlier = own ?? (storage === "static" ? undefined : symbols.externals.get(name));
  if (earlier?.kind === "broken") throw new Abandoned(earlier.problem);
  if (earlier?.kind === "global" && earlier.type.kind === "foreign") refuseType(earlier.type, nameSpan);
  if (earlier && earlier.kind !== "function") illTyped(nameSpan, `${name} is defined twice.`);
  if (earlier && (earlier.isGhost !== isGhost || (storage === "static" && earlier.isExported)))
    illTyped(nameSpan, `${name} is declared in another way elsewhere.`);
  const symbol = earlier ?? made();
  if (!earlier) symbols.functions.push(symbol);
  if (symbol.isExported) symbols.externals.set(name, symbol);
  bind(scope, { name, nameSpan }, symbol);
  return symbol;
}

export function declareFunction(scope: Scope, node: FunctionNode, type: CType, definition?: syntax.FunctionDefinition): void {
  const { name, nameSpan, span, contract, contractProblem } = node;
  const symbol = linked(scope, node);
  scope.symbols.isEntangled ||= !!scope.body;
  if (symbol.isLibrary && (symbol.specified ?? symbol.definition)) return;
  // An inline function of a header is defined in each file that includes it.
  const isRepeated =
    !!definition?.inline && symbol.prototype?.scope.unit !== scope.unit && isDeepStrictEqual(symbol.definition, definition);
  if (isRepeated) return;
  if (definition && symbol.definition) illTyped(nameSpan, `${name} is defined twice.`);
  const wasDefined = !!symbol.definition;
  symbol.definition ??= definition;
  symbol.noreturn ||= node.noreturn;
  if (contractProblem) throw new Abandoned(contractProblem);
  if (type.kind !== "function")
    return type.kind === "foreign" ? refuseType(type, nameSpan) : illTyped(nameSpan, `${name} is not a function.`);
  const outermost: Scope = scope.body
    ? { symbols: scope.symbols, unit: scope.unit, position: scope.position, level: scope.unit.level, task: scope.task }
    : scope;
  const prototype: Prototype = {
    scope: outermost,
    name,
    nameSpan,
    span,
    type: definition ? { ...type, isPrototype: true } : type,
    contract,
  };
  if (type.isPrototype) remember(scope.level.prototypes, name, () => scope.position);
  const earlier = symbol.prototype;
  if (earlier && !compatible(earlier.type, prototype.type))
    illTyped(nameSpan, `${name} is declared with another type elsewhere.`);
  if (contract && symbol.specified && !isDeepStrictEqual(symbol.specified.contract, contract))
    illTyped(nameSpan, `${name} has two contracts. Join them into one.`);
  const isFirstContract = !!contract && !symbol.specified;
  if (isFirstContract) symbol.specified = prototype;
  if (!wasDefined && (definition ?? (!earlier?.type.isPrototype || (isFirstContract && type.isPrototype))))
    symbol.prototype = prototype;
}
