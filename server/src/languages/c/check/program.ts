// The second pass: all that the user has written, and what it needs of the library, as a program of the IR.
import { isDeepStrictEqual } from "node:util";
import type { Diagnostic } from "../../../core/diagnostics";
import { remember } from "../../../core/maps";
import type { MemberOutline } from "../../../frontend/language";
import { Abandoned, attempt } from "../../../frontend/problems";
import { expressionsIn } from "../../../ir/traversal";
import type { Global, Lemma, PointerProgram, Routine, Struct } from "../../../ir/tree";
import { structType } from "../../../ir/types";
import { illTyped, refuse } from "../problems";
import type { Named } from "../syntax/tree";
import { logicId } from "./applications";
import { idOf } from "./calls";
import type { CheckedLemma, Declared } from "./declared";
import type { CheckedFunction } from "./functions";
import { globalOf } from "./globals";
import { checkLogic, propositionOf } from "./logic";
import { mentionedBy, stringConstant } from "./mentions";
import { outcome } from "./scope";
import type { Callable, FunctionSymbol, LemmaSymbol, LogicSymbol, Symbols } from "./symbols";
import { irType, isSupported, type StructDefinition } from "./types";

export interface CheckedProgram {
  readonly program: PointerProgram;
  /** The parser's too. They are in no order, and one may stand twice: `inOrder` mends both. */
  readonly diagnostics: readonly Diagnostic[];
  /** The members that the program lacks, for an error in them. Other routines may still name them. */
  readonly broken: readonly MemberOutline[];
}

/** Of one version. What was checked for an earlier one with the same `Declared` is only looked up. */
export class ProgramCheck {
  private readonly symbols: Symbols;
  private readonly diagnostics: Diagnostic[];
  private readonly broken: MemberOutline[] = [];
  /** All that is to be in the program. It grows while it is worked through. */
  private readonly wanted = new Set<Callable>();
  private readonly functions = new Map<FunctionSymbol, CheckedFunction>();
  private readonly definitions = new Map<LogicSymbol, Routine>();
  private readonly lemmas = new Map<LemmaSymbol, Lemma | undefined>();
  private readonly cases: Lemma[] = [];

  constructor(private readonly declared: Declared) {
    this.symbols = declared.symbols;
    this.diagnostics = [...declared.diagnostics];
  }

  private readonly report = (problem: Diagnostic): void => void this.diagnostics.push(problem);

  run(): CheckedProgram {
    const { symbols, wanted } = this;
    const { own, logic, isFatal } = this.declared;
    // Each use of what could not be read would be one more error.
    if (symbols.parsed.diagnostics.length === 0) {
      for (const each of [...logic, ...own]) wanted.add(each);
      for (const each of symbols.lemmas) if (!symbols.isLibrary(each.node.span)) this.checkLemma(each);
      for (const each of wanted)
        if (each.kind === "logic") this.checkDefinition(each);
        else this.checkFunction(each);
      for (const [symbol, checked] of this.functions) this.checkAllocations(symbol, checked);
    }
    if (!isFatal) return { program: this.assembled(), diagnostics: this.diagnostics, broken: this.broken };
    const broken = own.flatMap((each) => this.outlineOf(each));
    return { program: { structs: [], globals: [], lemmas: [], routines: [] }, diagnostics: this.diagnostics, broken };
  }

  private outlineOf(symbol: FunctionSymbol): MemberOutline[] {
    const node = symbol.definition ?? symbol.specified;
    return node && !symbol.isLibrary ? [outline("method", idOf({ symbols: this.symbols }, symbol), node)] : [];
  }

  private checkFunction(symbol: FunctionSymbol): void {
    const { checked, problems } = this.declared.resultOf(symbol);
    problems.forEach(this.report);
    // Of a function with no contract, nothing is left if its body has an error.
    if (!checked || (checked.routine.damaged && checked.routine.inline)) return void this.broken.push(...this.outlineOf(symbol));
    this.functions.set(symbol, checked);
    for (const each of checked.uses) this.wanted.add(each);
  }

  /** A function with no definition is nothing without all its axioms. */
  private checkDefinition(symbol: LogicSymbol): void {
    const { node, axioms } = symbol;
    const checked = attempt(node.nameSpan, this.report, () => {
      const result = checkLogic(symbol);
      if (result instanceof Abandoned) throw result;
      if (node.kind === "inductive") checkSelfContained(symbol, result.uses);
      return result;
    });
    const hasAxioms = axioms.map((each) => this.checkLemma(each)).every(Boolean);
    if (!checked || (!hasAxioms && !checked.routine.definition))
      return void this.broken.push(outline("function", logicId(symbol), node));
    this.definitions.set(symbol, checked.routine);
    const named = (each: Lemma) => ({ ...each, name: this.symbols.memberNames.claim(each.name, `${node.name}.${each.name}`) });
    for (const each of checked.cases) this.cases.push(remember(this.declared.cases, each, () => named(each)));
    for (const each of checked.uses) this.wanted.add(each);
  }

  /** False if it has an error. One of a header counts once, however many files include it. */
  private checkLemma(symbol: LemmaSymbol): boolean {
    if (this.lemmas.has(symbol)) return !!this.lemmas.get(symbol);
    const { name, lemma, uses, problems } = remember(this.declared.lemmas, symbol, () => this.propositionOf(symbol));
    problems.forEach(this.report);
    this.lemmas.set(symbol, lemma);
    if (!lemma && symbol.node.kind === "lemma") this.broken.push(outline("method", name, symbol.node));
    for (const each of uses ?? []) this.wanted.add(each);
    return !!lemma;
  }

  private propositionOf({ node, scope }: LemmaSymbol): CheckedLemma {
    const problems: Diagnostic[] = [];
    const checked = attempt(
      node.nameSpan,
      (each) => problems.push(each),
      () => propositionOf(scope, node, node.kind),
    );
    const twin =
      checked &&
      [...this.lemmas].find(
        ([other, lemma]) => other.node.name === node.name && isDeepStrictEqual(lemma?.claim, checked.lemma.claim),
      );
    const name = twin ? node.name : this.symbols.memberNames.claim(node.name);
    return { name, lemma: twin?.[1] ?? (checked && { ...checked.lemma, name }), uses: checked?.uses, problems };
  }

  /** `allocates` bounds what a function may allocate. That is plain only of one that allocates nothing. */
  private checkAllocations(symbol: FunctionSymbol, checked: CheckedFunction): void {
    const clause = checked.allocations.at(0);
    if (!clause || !checked.routine.body) return;
    const reached = new Set<Callable>([symbol]);
    const allocates = (each: Callable): boolean => {
      if (each.kind === "logic") return false;
      const callee = this.functions.get(each);
      if (!callee || callee.routine.damaged) return true;
      for (const next of callee.uses) reached.add(next);
      if (!callee.routine.body) return !each.specified || callee.allocations.some(({ locations }) => locations.length > 0);
      return expressionsIn(callee.routine.body).some(
        (expr) => expr.kind === "builtin" && /^allocate(Zeros)?$/.test(expr.operator),
      );
    };
    for (const each of reached) {
      if (!allocates(each)) continue;
      const message = `Krait checks \`allocates\` only of a function that allocates nothing, and ${symbol.name} might allocate.`;
      attempt(clause.span, this.report, () => refuse(clause.span, message));
      this.functions.set(symbol, { ...checked, routine: { ...checked.routine, body: undefined, damaged: true } });
      return;
    }
  }

  private assembled(): PointerProgram {
    const { symbols } = this;
    const routines = [...this.definitions.values(), ...[...this.functions.values()].map(({ routine }) => routine)];
    const lemmas = [...this.cases, ...new Set(symbols.lemmas.flatMap((each) => this.lemmas.get(each) ?? []))];
    const declared = this.declared
      .globals([...this.wanted].filter((each) => each.kind === "function"))
      .map((each) => ({ symbol: each, global: outcome(() => globalOf(each)) }));
    // What is left out may take the address of any variable.
    const isPartial =
      this.diagnostics.length > 0 || declared.some(({ symbol, global }) => global instanceof Abandoned && symbol.initializer);
    const mentioned = mentionedBy(symbols, [...declared.flatMap(({ symbol }) => symbol.value ?? []), ...lemmas, ...routines]);
    const globals = declared.flatMap(({ symbol, global }): Global[] => {
      if (global instanceof Abandoned || (symbols.isLibrary(symbol.nameSpan) && !mentioned.has(symbol.id))) return [];
      return [isPartial ? { ...global, isExported: true } : global];
    });
    for (const use of mentioned.values()) globals.push(...stringConstant(symbols, use));
    return {
      structs: symbols.structs.flatMap(structOf),
      globals,
      lemmas,
      routines,
    };
  }
}

function outline(
  kind: MemberOutline["kind"],
  name: string,
  { span, nameSpan }: Named & Pick<MemberOutline, "span">,
): MemberOutline {
  return { name, kind, span, nameSpan, valid: false };
}

function structOf({ name, span, members }: StructDefinition): Struct[] {
  const kept = members?.filter(({ type }) => isSupported(type));
  const variables = kept?.map(({ name: own, nameSpan, type }) => ({ name: own, type: irType(type, nameSpan), span: nameSpan }));
  return variables ? [{ kind: "struct", type: structType(name), members: variables, span }] : [];
}

/** Through another definition, an inductive predicate might stand negated in its own cases. */
function checkSelfContained(symbol: LogicSymbol, uses: ReadonlySet<Callable>): void {
  const reached = new Set([...uses].filter((each) => each !== symbol));
  for (const each of reached) {
    const { name, nameSpan } = symbol.node;
    if (each === symbol) illTyped(nameSpan, `The cases of ${name} use a definition that depends on ${name}.`);
    const checked = each.kind === "logic" ? checkLogic(each) : undefined;
    if (checked && !(checked instanceof Abandoned)) for (const next of checked.uses) reached.add(next);
  }
}
