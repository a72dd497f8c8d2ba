// The declarations of a program, with all that has been checked against them. They outlast an edit of bodies and contracts.
import type { Diagnostic } from "../../../core/diagnostics";
import { remember } from "../../../core/maps";
import { attempt, MAX_TOTAL_EXPANSION } from "../../../frontend/problems";
import type { Lemma } from "../../../ir/tree";
import { isMoved } from "../../../trees/moved";
import type { ParsedProgram } from "../syntax";
import type { FunctionDefinition, TopLevel } from "../syntax/tree";
import { logicId } from "./applications";
import { isSpecification } from "./builtins";
import { idOf } from "./calls";
import { type CheckedFunction, checkFunction } from "./functions";
import { globalValue } from "./globals";
import { outcome, Unit } from "./scope";
import {
  type Callable,
  type FunctionSymbol,
  type GlobalSymbol,
  type LemmaSymbol,
  type LogicSymbol,
  mentionsErrno,
  Symbols,
} from "./symbols";
import { adjusted, type CType } from "./types";
import { declareUnit } from "./units";
import { typeOf } from "./written-types";

export interface CheckedLemma {
  readonly name: string;
  readonly lemma?: Lemma;
  readonly uses?: ReadonlySet<Callable>;
  readonly problems: readonly Diagnostic[];
}

interface Result {
  readonly checked?: CheckedFunction;
  readonly problems: readonly Diagnostic[];
  /** The variables that its body declares. */
  readonly statics: readonly GlobalSymbol[];
}

export class Declared {
  readonly symbols: Symbols;
  readonly diagnostics: Diagnostic[];
  /** There is an error that any function may depend on. */
  isFatal: boolean;
  /** What the user has written. */
  readonly own: readonly FunctionSymbol[];
  readonly logic: readonly LogicSymbol[];
  readonly lemmas = new Map<LemmaSymbol, CheckedLemma>();
  /** Those of inductive predicates, with their names in the IR. */
  readonly cases = new Map<Lemma, Lemma>();
  private readonly results = new Map<FunctionSymbol, Result>();
  private readonly outermost: readonly GlobalSymbol[];
  private readonly structs: number;

  constructor(parsed: ParsedProgram) {
    const symbols = (this.symbols = new Symbols(parsed));
    this.diagnostics = [...parsed.diagnostics];
    this.isFatal = parsed.diagnostics.length > 0;
    const report = (problem: Diagnostic): void => void this.diagnostics.push(problem);
    const reportFatal = (problem: Diagnostic): void => {
      report(problem);
      this.isFatal = true;
    };
    declareUnit(symbols, symbols.implicit, parsed.implicit, { report, reportFatal });
    for (const { declarations } of parsed.units) declareUnit(symbols, new Unit(), declarations, { report, reportFatal });

    this.own = symbols.functions.filter(({ name, definition, specified }) => !isSpecification(name) && (definition ?? specified));
    this.logic = symbols.logic.filter(({ node }) => !symbols.isLibrary(node.span));
    for (const each of this.own) idOf({ symbols }, each);
    for (const each of this.logic) logicId(each);
    this.outermost = [...symbols.globals.values()];
    for (const each of parsed.diagnostics.length === 0 ? this.outermost : []) {
      attempt(
        each.nameSpan,
        (problem) => (each.problem = problem),
        () => globalValue(each),
      );
      if (each.problem && each.problem.code !== "unsupported") report(each.problem);
    }
    this.structs = symbols.structs.length;
  }

  /** Whether each result is the one that a check of the whole program would give, in whatever order they were made. */
  get isOrderless(): boolean {
    const { isEntangled, structs, expanded, latest } = this.symbols;
    return !isEntangled && structs.length === this.structs && expanded + (latest?.nodes ?? 0) <= MAX_TOTAL_EXPANSION;
  }

  resultOf(symbol: FunctionSymbol): Result {
    return remember(this.results, symbol, () => {
      const { globals } = this.symbols;
      const [problems, count] = [new Array<Diagnostic>(), globals.size];
      const report = (problem: Diagnostic): void => void problems.push(problem);
      const span = (symbol.definition ?? symbol.prototype)?.nameSpan;
      const checked = span && attempt(span, report, () => checkFunction(symbol, report));
      if (symbol.definition?.problem) report(symbol.definition.problem);
      return { checked, problems, statics: globals.size > count ? [...globals.values()].slice(count) : [] };
    });
  }

  /** `functions` are all that have been checked. */
  globals(functions: readonly FunctionSymbol[]): GlobalSymbol[] {
    return [...this.outermost, ...functions.flatMap((each) => this.resultOf(each).statics)];
  }

  /**
   * Takes on the next version, if it differs only in the bodies and contracts of functions, and forgets the results of those.
   * After a refusal this object is of no more use.
   */
  revise(parsed: ParsedProgram): boolean {
    const { symbols } = this;
    const [before, now] = [symbols.parsed, parsed].map(({ units }) => units.flatMap(({ declarations }) => declarations));
    const outline = ({ units, library }: ParsedProgram) =>
      JSON.stringify([units.map((each) => each.declarations.length), ...library]);
    if (this.isFatal || !this.isOrderless || outline(parsed) !== outline(symbols.parsed)) return false;
    if (mentionsErrno(parsed) !== symbols.mentionsErrno) return false;
    symbols.parsed = parsed;
    symbols.defined.clear();
    const defined = new Map<TopLevel | undefined, FunctionSymbol>(symbols.functions.map((each) => [each.definition, each]));
    return now.every((node, i) => {
      const symbol = defined.get(before[i]);
      return node === before[i] || (node.kind === "function" && !!symbol && this.redefine(symbol, node));
    });
  }

  private redefine(symbol: FunctionSymbol, node: FunctionDefinition): boolean {
    const { definition, prototype, specified, name } = symbol;
    if (!definition || !prototype || symbol.problem || node.contractProblem) return false;
    const { span, nameSpan, contract } = node;
    const by = nameSpan.start - definition.nameSpan.start;
    if (!isMoved(headingOf(definition), headingOf(node), by) || prototype.span !== definition.span) return false;
    if (contract && specified !== prototype) return false;
    // A struct stands where it is first named.
    const { file, start, end } = definition.span;
    if (this.symbols.structs.some(({ span: each }) => each.file === file && start <= each.start && each.start < end))
      return false;
    // Declarations after the function are now in sight, and might give its heading another meaning.
    const type = outcome(() => typeOf(prototype.scope, node.type));
    if (!("kind" in type) || type.kind !== "function") return false;
    const next = { ...prototype, span, nameSpan, contract, type: { ...type, isPrototype: true } };
    if (!isMoved(prototype.type, next.type, by)) return false;
    [symbol.definition, symbol.prototype] = [node, next];
    if (specified === prototype) symbol.specified = next;

    // The spans of a heading reach its callers only in their errors, and in the lengths of the rows that they pass.
    const hasRows = [type.result, ...type.parameters.map((each) => adjusted(each.type))].some(leadsToArray);
    for (const [each, { problems }] of this.results)
      if (each === symbol || ((hasRows || problems.length > 0) && each.definition?.mentions.has(name))) this.forget(each);
    symbol.heading = undefined;
    return true;
  }

  private forget(symbol: FunctionSymbol): void {
    for (const { id } of this.results.get(symbol)?.statics ?? []) {
      this.symbols.globals.delete(id);
      this.symbols.globalNames.release(id);
    }
    this.results.delete(symbol);
    symbol.heading = undefined;
  }
}

/** All that declaring a function looks at. */
function headingOf({ name, nameSpan, storage, inline, noreturn, type, contract }: FunctionDefinition): object {
  return { name, nameSpan, storage, inline, noreturn, type, hasContract: !!contract };
}

const leadsToArray = (type: CType): boolean => type.kind === "array" || (type.kind === "pointer" && leadsToArray(type.target));
