// A function of C as a routine.
import type { Diagnostic } from "../../../core/diagnostics";
import { encoding } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { Abandoned, attempt } from "../../../frontend/problems";
import { because, declare, HIDDEN, integer, NO_CONTRACT, truth, use } from "../../../ir/build";
import { holderOf } from "../../../ir/pointers/order";
import { allStatements, expressionsIn, mapBlock, rebuildBlock, substitute } from "../../../ir/traversal";
import { type Block, type Contract, type Decreases, type Expr, PRE, type Routine, type Statement } from "../../../ir/tree";
import { illTyped } from "../problems";
import type { FunctionDefinition, Locations } from "../syntax/tree";
import { libraryPredicate } from "./applications";
import { idOf } from "./calls";
import { checkContract, NOW } from "./contracts";
import { doubtAbout } from "./dependencies";
import { type Heading, headingOf, impliedPreconditions, restricted, restrictions } from "./headings";
import { bindLocal, type Body, nested, textOf } from "./scope";
import { checkJumps, type InBody, neverReturns, statements } from "./statements";
import type { Callable, FunctionSymbol } from "./symbols";
import { irType, mapLengths } from "./types";

export interface CheckedFunction {
  readonly routine: Routine;
  readonly uses: ReadonlySet<Callable>;
  readonly allocations: readonly Locations<string>[];
}

/** An error in the heading or the contract is thrown. One in the body is reported, and the routine is then damaged and has no body. */
export function checkFunction(symbol: FunctionSymbol, report: (problem: Diagnostic) => void): CheckedFunction {
  const { name, definition, specified, problem, isGhost, isLibrary } = symbol;
  if (problem) throw new Abandoned(problem);
  const heading = headingOf(symbol);
  const { scope, prototype } = heading;
  const { nameSpan, span } = prototype;
  const isMain = name === "main" && symbol.isExported && !!definition;
  const result =
    heading.result.kind === "void"
      ? undefined
      : scope.task.variable({ name: "\\result", nameSpan }, irType(heading.result, nameSpan));
  const own = specified?.contract && checkContract(heading, specified, specified.contract, result);
  const written = own?.contract ?? NO_CONTRACT;
  if (isGhost && !definition && !written.assigns?.some(({ condition }) => condition.kind === "boolean" && condition.value))
    illTyped(nameSpan, `The ghost function ${name} needs a body, or an \`assigns\` clause.`);
  const requires = [...impliedPreconditions(heading, isMain), ...written.requires];
  const neverEnds = symbol.noreturn && (!definition || own) ? [{ ...truth(false, nameSpan), origin: encoding() }] : [];
  const contract: Contract = {
    ...written,
    requires: isLibrary ? requires : [...requires, ...restrictions(heading, requires)],
    ensures: [...written.ensures, ...neverEnds],
    // As in ACSL, what is only declared frees nothing unless it says so.
    ...(!definition && written.assigns && { frees: written.frees ?? [] }),
  };
  const decreases = own?.decreases ?? [];
  const routine: Routine = {
    ...{ kind: "method", id: idOf(scope, symbol), name, nameSpan, span, overload: "", typeParameters: [], hasReceiver: false },
    ...{
      parameters: heading.parameters.map((each) => (isLibrary ? each.variable : restricted(each))),
      result,
      yields: [],
      contract,
    },
    ...{
      decreases: isGhost ? alwaysEnding(decreases, nameSpan) : decreases,
      inline: !!definition && !own,
      opaque: false,
      damaged: false,
    },
    ...(isMain && { isMain }),
  };
  const checked = { uses: scope.task.uses, allocations: own?.allocations ?? [] };
  if (!definition) return { ...checked, routine };

  const problems: Diagnostic[] = [];
  const note = (each: Diagnostic) => problems.push(each);
  const code = attempt(nameSpan, note, () => bodyOf(symbol, heading, definition, note)) ?? [];
  problems.forEach(report);
  if (problems.length > 0) return { ...checked, routine: { ...routine, damaged: true } };
  const end = lastBrace(definition);
  const isLeft = code.at(-1)?.kind === "return";
  const zero: Block =
    isMain && result?.type.kind === "int" && !isLeft
      ? [{ kind: "return", value: integer(0, end, result.type), span: end, origin: HIDDEN }]
      : [];
  const doubts = (own?.dependencies ?? []).flatMap((each, i) => {
    const doubt = doubtAbout(scope, routine, code, each);
    return doubt
      ? because(libraryPredicate(scope, "__krait_unknown", [integer(i, each.span)], each.span), doubt, "dependency.unproved")
      : [];
  });
  return {
    ...checked,
    routine: {
      ...routine,
      contract: { ...contract, ensures: [...contract.ensures, ...doubts] },
      body: [...(own?.coverage ?? []), ...code, ...zero],
    },
  };
}

const lastBrace = ({ body: { span } }: FunctionDefinition): Span => ({ ...span, start: Math.max(span.start, span.end - 1) });

function alwaysEnding(decreases: readonly Decreases[], span: Span): readonly Decreases[] {
  const conditional = decreases.find(({ condition }) => condition);
  if (conditional) illTyped(conditional.span, "A ghost function must always end.");
  return decreases.length > 0 ? decreases : [{ kind: "measure", measure: [], span }];
}

function bodyOf(symbol: FunctionSymbol, heading: Heading, definition: FunctionDefinition, report: Body["report"]): Block {
  if (definition.problem) throw new Abandoned(definition.problem);
  const body: Body = { symbol, result: heading.result, labels: new Map(), lengths: new Set(), report };
  const scope: InBody = { ...nested(heading.scope), body };
  const { task, level } = scope;
  const lengths: Statement[] = [];
  for (const each of heading.parameters) {
    const type = mapLengths(each.type, (length) => {
      if (length.kind === "integer") return length;
      const variable = task.names.temporary(`the length ${textOf(scope, length.span)} of ${each.name}`, length.type, length.span);
      body.lengths.add(variable.name);
      lengths.push(declare(variable, length));
      return use(variable);
    });
    bindLocal(scope, each, each.variable, type, "object");
  }
  const start = { label: PRE, clock: task.clock };
  level.moments.set("Here", NOW).set("Pre", start).set("Old", start);
  const code = statements(scope, definition.body.body);
  checkJumps(body);
  const whole = [...lengths, ...code, ...neverReturns(body, lastBrace(definition))];
  return body.lengths.size === 0 ? whole : withPlainLengths(scope, whole);
}

/** A length that is a variable needs no copy if nothing can change that. Invariants can then speak of it by its own name. */
function withPlainLengths({ body, symbols }: InBody, block: Block): Block {
  const all = allStatements(block);
  const places = [
    ...all.flatMap((each) => (each.kind === "assign" ? [each.target] : [])),
    ...expressionsIn(block).flatMap((each) =>
      each.kind === "update" ? [each.target] : each.kind === "builtin" && each.operator === "address" ? each.args : [],
    ),
  ];
  const changed = new Set(places.map((each) => holderOf(each)?.name));
  const values = new Map<string, Expr>();
  for (const each of all) {
    if (each.kind !== "declare" || !body.lengths.has(each.variable.name) || each.value?.kind !== "variable") continue;
    if (!changed.has(each.value.name) && !symbols.globals.has(each.value.name)) values.set(each.variable.name, each.value);
  }
  const rest = rebuildBlock(block, (each) => (each.kind === "declare" && values.has(each.variable.name) ? [] : each));
  return mapBlock(rest, (root) => substitute(root, values));
}
