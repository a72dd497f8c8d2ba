// Variables that last as long as the program: those of a file, and the static ones of a function.
import { written } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { Abandoned } from "../../../frontend/problems";
import type { Expr, Global, Variable } from "../../../ir/tree";
import { illTyped, unsupported } from "../problems";
import type { Declarator, Storage } from "../syntax/tree";
import { initialized } from "./initializers";
import { bind, outcome, type Scope } from "./scope";
import { type GlobalSymbol, inFile } from "./symbols";
import { compatible, type CType, irType, isConst, isVariablyModified, refuseType } from "./types";
import { zeroOf } from "./values";

export function declareGlobal(scope: Scope, declarator: Declarator, type: CType, storage: Storage | undefined): GlobalSymbol {
  const { name, nameSpan, initializer } = declarator;
  if (isVariablyModified(type)) illTyped(nameSpan, `The lengths in the type of ${name} must be constants.`);
  if (type.kind === "void") illTyped(nameSpan, "A variable cannot have the type void.");
  const symbol = linked(scope, declarator, type, storage);
  bind(scope, declarator, symbol);
  if (type.kind === "foreign" || symbol.type.kind === "foreign") symbol.type = type.kind === "foreign" ? type : symbol.type;
  else if (!compatible(symbol.type, type) || isConst(symbol.type) !== isConst(type))
    illTyped(nameSpan, `${name} is declared with another type elsewhere.`);
  if (symbol.type.kind === "array" && !symbol.type.length) symbol.type = type;
  if (storage === "extern" && !initializer) return symbol;
  if (initializer && symbol.initializer) illTyped(nameSpan, `${name} is defined twice.`);
  if (initializer ?? !symbol.isDefined) symbol.nameSpan = nameSpan;
  symbol.isDefined = true;
  if (initializer) symbol.initializer = { scope, written: initializer };
  // Only the initialiser tells the length. And names in a function may come to mean something else.
  if ((symbol.type.kind === "array" && !symbol.type.length) || scope.body) globalValue(symbol);
  return symbol;
}

function linked(scope: Scope, declarator: Declarator, type: CType, storage: Storage | undefined): GlobalSymbol {
  const { symbols, unit, body, isGhost = false } = scope;
  const { name, nameSpan } = declarator;
  const isOwn = storage === "static" && !!body;
  symbols.isEntangled ||= !!body && !isOwn;
  const earlier = isOwn
    ? undefined
    : (unit.level.names.get(name) ?? (storage === "static" ? undefined : symbols.externals.get(name)));
  if (earlier?.kind === "broken") throw new Abandoned(earlier.problem);
  if (earlier?.kind === "global" && !symbols.isLibrary(earlier.nameSpan)) {
    if (earlier.isGhost !== isGhost || (storage !== "extern" && earlier.isExported !== (storage !== "static")))
      illTyped(nameSpan, `${name} is declared in another way elsewhere.`);
    return earlier;
  }
  if (earlier?.kind === "global" && (symbols.isLibrary(nameSpan) || storage === "extern")) return earlier;
  if (earlier?.kind === "function" && type.kind === "foreign") refuseType(type, nameSpan);
  if (earlier && earlier.kind !== "global") illTyped(nameSpan, `${name} is defined twice.`);
  // A function that is checked already may have a local of this name.
  const id = symbols.globalNames.claim(body ? `${isOwn ? body.symbol.name : ""}::${name}` : name, inFile(declarator));
  const symbol: GlobalSymbol = {
    kind: "global",
    id,
    name,
    nameSpan,
    type,
    isExported: storage !== "static",
    isGhost,
    isDefined: false,
  };
  symbols.isEntangled ||= !!body && id !== `${body.symbol.name}::${name}`;
  symbols.globals.set(id, symbol);
  if (symbol.isExported) symbols.externals.set(name, symbol);
  return symbol;
}

/** An error in the declaration is raised at each use. */
export function variableOf(symbol: GlobalSymbol, use: Span): Variable {
  const { id, name, nameSpan, type, problem } = symbol;
  if (problem?.code === "unsupported")
    throw new Abandoned({ ...problem, span: use, related: [{ span: problem.span, message: `In the declaration of ${name}` }] });
  if (problem) throw new Abandoned(problem);
  return {
    name: id,
    type: irType(type, use),
    span: nameSpan,
    ...(id !== name && { origin: written(name) }),
    ...(isConst(type) && { isConstant: true }),
  };
}

/** That of its initialiser. It is undefined while it is being computed, and if it has an error. */
export function globalValue(symbol: GlobalSymbol): Expr | undefined {
  const { initializer } = symbol;
  if (!initializer || symbol.value || symbol.problem) return symbol.value;
  symbol.initializer = undefined;
  const result = outcome(() => {
    const value = initialized({ ...initializer.scope, isConstant: true, varying: undefined }, symbol.type, initializer.written);
    checkConstant(initializer.scope, value.expr);
    return value;
  });
  symbol.initializer = initializer;
  if (result instanceof Abandoned) symbol.problem = result.diagnostic;
  else [symbol.value, symbol.type] = [result.expr, result.type];
  return symbol.value;
}

function checkConstant(scope: Scope, expr: Expr): void {
  const { globals, strings } = scope.symbols;
  const checkPlace = (place: Expr): void => {
    if (place.kind === "member") checkPlace(place.record);
    else if (place.kind === "pointee") checkConstant(scope, place.pointer);
    else if (place.kind !== "variable" || !(globals.has(place.name) || strings.has(place.name))) refuse();
  };
  const refuse = (): never =>
    illTyped(expr.span, "The initial value of a global or static variable must be a constant, with no overflow in it.");
  if (expr.kind === "integer" || expr.kind === "null") return;
  if (expr.kind !== "builtin") return refuse();
  if (expr.operator === "address" || expr.operator === "decay") checkPlace(expr.args[0]);
  else if (expr.operator === "distance") unsupported(expr.span, "a difference of pointers in a constant");
  else if (expr.operator === "aggregate" || expr.operator === "shift") for (const each of expr.args) checkConstant(scope, each);
  else refuse();
}

export function globalOf(symbol: GlobalSymbol): Global {
  const { nameSpan, type, isDefined, isExported } = symbol;
  const variable = variableOf(symbol, nameSpan);
  return { variable, value: symbol.value ?? (isDefined ? zeroOf(type, nameSpan) : undefined), isExported };
}
