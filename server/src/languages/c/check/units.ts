// The first pass over a translation unit, which declares all that it has. Bodies, contracts and logic are checked afterwards.
import type { Diagnostic } from "../../../core/diagnostics";
import { attempt } from "../../../frontend/problems";
import { unsupported } from "../problems";
import type { LogicDeclaration, TopLevel, WrittenType } from "../syntax/tree";
import { checkStaticAssertion, declaration, declareFunction, spoil } from "./declarations";
import { declareLogic } from "./logic";
import { bind, type Scope, Task, textOf, type Unit } from "./scope";
import type { LemmaSymbol, Symbols } from "./symbols";
import { typeOf } from "./written-types";

export interface Reports {
  readonly report: (problem: Diagnostic) => void;
  /** Of an error that any function may depend on. */
  readonly reportFatal: (problem: Diagnostic) => void;
}

export function declareUnit(symbols: Symbols, unit: Unit, declarations: readonly TopLevel[], reports: Reports): void {
  for (const [position, node] of declarations.entries()) {
    const scope: Scope = { symbols, unit, position, level: unit.level, task: new Task(symbols) };
    attempt(node.span, reports.reportFatal, () => declareTopLevel(scope, node, reports));
  }
}

function declareTopLevel(scope: Scope, node: TopLevel, reports: Reports): void {
  const { report, reportFatal } = reports;
  switch (node.kind) {
    case "declaration":
      for (const { type } of node.declarators) checkNotRunUnasked(scope, type);
      // What Krait does not support is reported where it is used. But C's own errors may leave a type other than it was meant.
      declaration(scope, node, (problem) => {
        if (node.contractProblem === problem) report(problem);
        else if (problem.code !== "unsupported") reportFatal(problem);
        else if (node.contract) report(problem);
      });
      return;
    case "function": {
      checkNotRunUnasked(scope, node.type);
      const fail = (problem: Diagnostic) => {
        report(problem);
        spoil(scope, node, problem);
      };
      const unreadable = { kind: "foreign", what: "this function" } as const;
      let problem: Diagnostic | undefined;
      const type = attempt(
        node.nameSpan,
        (each) => (problem = each),
        () => typeOf(scope, node.type),
      );
      return attempt(node.nameSpan, fail, () => declareFunction(scope, node, type ?? { ...unreadable, problem }, node));
    }
    case "static-assert":
      return attempt(node.span, report, () => checkStaticAssertion(scope, node));
    case "ghost":
      for (const each of node.declarations) declareTopLevel({ ...scope, isGhost: true }, each, reports);
      return;
    default:
      // The library's logic is that of the implicit unit.
      if (scope.unit === scope.symbols.implicit || !scope.symbols.isLibrary(node.span)) declareInLogic(scope, node, [], reports);
  }
}

/** Such a function changes what `main` starts with, or follows it, though nothing names it. */
function checkNotRunUnasked(scope: Scope, type: WrittenType): void {
  if (type.kind === "foreign" && /^_*(constructor|destructor|section)_*$/.test(textOf(scope, type.span)))
    unsupported(type.span, type.what);
}

function declareInLogic(scope: Scope, node: LogicDeclaration, axioms: LemmaSymbol[], reports: Reports): void {
  switch (node.kind) {
    case "logic":
    case "inductive": {
      const fail = (problem: Diagnostic) => {
        reports.report(problem);
        scope.unit.brokenLogic.set(node.name, problem);
      };
      return attempt(node.span, fail, () => declareLogic(scope, node, axioms));
    }
    case "lemma":
    case "axiom": {
      const symbol = { node, scope };
      scope.symbols.lemmas.push(symbol);
      if (node.kind === "axiom") axioms.push(symbol);
      return;
    }
    case "axiomatic": {
      const own: LemmaSymbol[] = [];
      for (const each of node.declarations) declareInLogic(scope, each, own, reports);
      return;
    }
    case "logic-type":
      return bind(scope, node, { kind: "typedef", type: { kind: "foreign", what: "ACSL's own types" } });
    case "foreign":
      unsupported(node.span, node.what);
  }
}
