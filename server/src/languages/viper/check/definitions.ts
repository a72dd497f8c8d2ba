// Expands, checks and lowers one top-level definition.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Axiom, Domain, DomainFunction, Field, FunctionDeclaration, Member, Method, Predicate } from "../../../core/program";
import { allExpressions, decreasesExpressions } from "../../../core/traversal";
import { BOOL } from "../../../core/types";
import { Expander } from "../macros";
import { lowerAdt } from "../plugins/adt";
import { attempt, type Expansion } from "../../../frontend/problems";
import type * as syntax from "../syntax/tree";
import { heading } from "../syntax/tree";
import { assertion, assertions, decreases, value } from "./clauses";
import {
  AXIOM,
  checkBlock,
  checkFunction,
  checkMeasures,
  checkPlace,
  checkPredicate,
  POSTCONDITION,
  PRECONDITION,
} from "./consistency";
import type { Context } from "./context";
import { description, typed } from "./descriptions";
import { resolveMacro, resolveUnusedArguments } from "./macro-bodies";
import { methodBody } from "./statements";

export interface Checked {
  /** Absent if the definition has an error; for a method, outside its body. */
  readonly core?: Field | Member | Domain;
  readonly diagnostics: readonly Diagnostic[];
  /** The globals that it names; for a method, outside its body. */
  readonly uses: ReadonlySet<string>;
  /** Absent if a method's body has an error. `core` then has no body. */
  readonly bodyUses?: ReadonlySet<string>;
}

export function checkDefinition(context: Context, definition: syntax.Definition | syntax.Macro, expansion: Expansion): Checked {
  const { diagnostics, uses, scope } = context;
  const guarded = <T>(work: () => T) => {
    const before = diagnostics.length;
    const result = attempt(definition.name.span, (diagnostic) => diagnostics.push(diagnostic), work);
    return diagnostics.length === before ? result : undefined;
  };
  const macros = expanderFor(context, definition.kind === "method" ? definition.macros : [], expansion);
  if (definition.kind !== "method") {
    if (definition.kind === "macro") resolveMacro(context, macros, definition);
    const core = definition.kind === "macro" ? undefined : guarded(() => lower(context, macros, definition));
    resolveUnusedArguments(context, macros);
    return { core, diagnostics, uses, bodyUses: new Set() };
  }

  const header = guarded(() => methodHeader(context, macros, definition));
  const written = definition.damaged && !scope.index ? undefined : definition.body;
  context.uses = new Set();
  for (const macro of definition.macros) resolveMacro(context, macros, macro);
  const body =
    written &&
    guarded(() => {
      const lowered = methodBody(context, macros.block(written), definition.span);
      checkBlock(context, lowered);
      return lowered;
    });
  resolveUnusedArguments(context, macros);
  const isSound = diagnostics.length === 0 && !definition.damaged;
  return {
    core: header && body && isSound ? { ...header, body } : header,
    diagnostics,
    uses,
    bodyUses: isSound ? context.uses : undefined,
  };
}

function expanderFor(context: Context, locals: readonly syntax.Macro[], expansion: Expansion): Expander {
  const { globals, scope } = context;
  for (const macro of locals) {
    const other = context.declarationOf(macro.name.text);
    if (other) context.duplicate(macro.name, other);
    scope.declare(macro.name, other ? { kind: "inert" } : { kind: "macro", macro }, description(macro));
  }
  return new Expander({
    expansion,
    index: scope.index,
    hasMacros: locals.length + globals.macros.length > 0,
    macro: (name) => context.macro(name),
    isGlobal: (name) => globals.get(name) !== undefined || globals.selectorsNamed(name).length > 0,
    fresh: (name) => context.fresh(name),
    report: (span, message, related) => context.error("parser.error", span, message, related),
  });
}

function lower(
  context: Context,
  macros: Expander,
  definition: Exclude<syntax.Definition, syntax.Method>,
): Field | Member | Domain {
  switch (definition.kind) {
    case "field":
      return { kind: "field", ...heading(definition), type: context.type(definition.type) };
    case "predicate":
      return predicate(context, macros, definition);
    case "function":
      return pureFunction(context, macros, definition);
    case "domain":
      return domain(context, macros, definition);
    case "adt":
      declareTypeParameters(context, definition);
      return lowerAdt(context, definition);
  }
}

function predicate(context: Context, macros: Expander, written: syntax.Predicate): Predicate {
  const parameters = context.declareAll(written.parameters, "parameter");
  const body = written.body && assertion(context, macros.expression(written.body));
  const lowered: Predicate = { kind: "predicate", ...heading(written), parameters, ...(body && { body }) };
  checkPredicate(context, lowered);
  return lowered;
}

function pureFunction(context: Context, macros: Expander, written: syntax.FunctionSyntax): FunctionDeclaration {
  const parameters = context.declareAll(written.parameters, "parameter");
  const type = context.type(written.type);
  const contract = macros.contract(written);
  const requires = assertions(context, contract.requires);
  const measures = decreases(context, contract.decreases);
  const body = written.body && value(context, macros.expression(written.body), type);
  context.resultType = type;
  const ensures = assertions(context, contract.ensures);
  const lowered: FunctionDeclaration = {
    kind: "function",
    ...heading(written),
    parameters,
    type,
    requires,
    ensures,
    decreases: measures,
    ...(body && { body }),
    opaque: written.opaque,
  };
  checkFunction(context, lowered);
  return lowered;
}

function methodHeader(context: Context, macros: Expander, written: syntax.Method): Method {
  const parameters = context.declareAll(written.parameters, "parameter");
  const results = context.declareAll(written.results, "result");
  const contract = macros.contract(written);
  const requires = assertions(context, contract.requires);
  const ensures = assertions(context, contract.ensures);
  const measures = decreases(context, contract.decreases);
  checkPlace(context, requires, PRECONDITION);
  checkPlace(context, ensures, POSTCONDITION);
  checkMeasures(context, measures);
  for (const use of allExpressions([...requires, ...decreasesExpressions(measures)])) {
    if (use.kind !== "variable" || !results.some(({ name }) => name === use.name)) continue;
    const message = `${use.name} is a result of the method, so it has no value in a precondition or a \`decreases\` clause.`;
    context.error("consistency.error", use.span, message);
  }
  return { kind: "method", ...heading(written), parameters, results, requires, ensures, decreases: measures };
}

function checkDistinct(context: Context, names: readonly syntax.Name[]): void {
  for (const name of names) {
    const first = names.find(({ text }) => text === name.text);
    if (first && first !== name) context.duplicate(name, first.span);
  }
}

function declareTypeParameters(context: Context, { name, typeParameters }: syntax.Domain | syntax.Adt): void {
  context.domain = name.text;
  checkDistinct(context, typeParameters);
  for (const each of typeParameters)
    context.scope.declare(each, { kind: "typeParameter" }, () => ({
      kind: "typeParameter",
      signature: each.text,
      hoisted: true,
    }));
  context.typeParameters = typeParameters.map(({ text }) => text);
}

function domain(context: Context, macros: Expander, written: syntax.Domain): Domain {
  declareTypeParameters(context, written);
  const interpretation = written.sorts?.get("SMTLIB");
  if (written.sorts && !interpretation) {
    context.error("unsupported", written.name.span, `Krait needs an SMTLIB entry in the interpretation of ${written.name.text}.`);
  }
  const functions = written.functions.map((each) => domainFunction(context, each));
  const axioms = written.axioms.map(({ name, body: formula, span }): Axiom => {
    const body = value(context, macros.expression(formula), BOOL);
    checkPlace(context, [body], AXIOM);
    return { kind: "axiom", ...(name && { name: name.text }), body, span };
  });
  const { typeParameters } = context;
  return { kind: "domain", ...heading(written), typeParameters, functions, axioms, ...(interpretation && { interpretation }) };
}

function domainFunction(context: Context, written: syntax.DomainFunction): DomainFunction {
  checkDistinct(
    context,
    written.parameters.flatMap(({ name }) => name ?? []),
  );
  const scope = context.scope.nested(written.span, context.globals.declarationOf(written));
  for (const each of written.parameters)
    if (each.name) scope.declare(each.name, { kind: "inert" }, (quote) => ({ kind: "parameter", signature: typed(each, quote) }));
  const parameters = written.parameters.map(({ type }) => context.type(type));
  const { name, unique, interpretation } = written;
  if (unique && parameters.length > 0)
    context.error("consistency.error", name.span, `Only a constant can be \`unique\`, and ${name.text} has parameters.`);
  if (interpretation === "") context.error("consistency.error", name.span, `The interpretation of ${name.text} is empty.`);
  return {
    kind: "domainFunction",
    ...heading(written),
    parameters,
    type: context.type(written.type),
    unique,
    ...(interpretation && { interpretation }),
  };
}
