// The analysis of a Viper program, from its text to the core language.
import type { Diagnostic } from "../../core/diagnostics";
import type { Domain, Program } from "../../core/program";
import { outermost, type Span } from "../../core/span";
import type { Analysis, Host, MemberOutline, SourceDocument } from "../../frontend/language";
import { needsProof, withImportAdvice } from "../../frontend/library";
import type { Grammar } from "../../frontend/parsing/grammar";
import { type CheckedProgram, Checker, type Core } from "./checker";
import { Parsers, Sources } from "./imports";
import { containmentTheory } from "./plugins/adt";
import { isProperOrder, measureClauses, missingImports, ORDER, structuralOrder } from "./plugins/orders";
import { staticError } from "../../frontend/problems";
import type { Declaration } from "./syntax/tree";

export class ViperDocument implements SourceDocument {
  private readonly parsers: Parsers;
  private readonly checker = new Checker();

  constructor(
    private readonly file: string,
    private readonly host: Host,
    private readonly grammar: Grammar,
  ) {
    this.parsers = new Parsers(grammar);
  }

  analyze(text: string): Analysis {
    const sources = new Sources(this.parsers, this.host);
    const declarations = sources.load(this.file, text);
    const checked = this.checker.check(declarations, (file) => sources.isLibrary(file));
    const orders = terminationOrders(checked, sources);
    this.parsers.keepOnly(sources.texts);

    const stated = programOf([...checked.usable.values(), ...orders.domains]);
    const deriving = [...checked.usable.keys()]
      .filter((each) => each.kind === "adt")
      .filter(({ derivations }) => derivations.length > 0);
    return {
      diagnostics: inOrder(
        [...sources.diagnostics, ...withImportAdvice(checked.diagnostics, ".vpr", this.host), ...orders.diagnostics],
        [...sources.texts.keys()],
      ),
      program: { ...stated, domains: [...stated.domains, ...containmentTheory(stated, deriving)] },
      members: declarations
        .filter(({ span }) => needsProof(span.file, this.file, this.host))
        .flatMap((each) => outline(each, checked, orders.diagnostics.length === 0)),
      sources: sources.texts,
    };
  }

  dispose(): void {
    this.parsers.keepOnly(new Map());
    this.grammar.dispose();
  }
}

function programOf(parts: readonly Core[]): Program {
  return {
    domains: parts.filter((each) => each.kind === "domain"),
    fields: parts.filter((each) => each.kind === "field"),
    predicates: parts.filter((each) => each.kind === "predicate"),
    functions: parts.filter((each) => each.kind === "function"),
    methods: parts.filter((each) => each.kind === "method"),
  };
}

/** The orders that the program needs and does not have. They are checked apart from it, so their names are not in its scope. */
function terminationOrders(
  { usable, globals }: CheckedProgram,
  sources: Sources,
): { domains: Domain[]; diagnostics: Diagnostic[] } {
  const cores = [...usable.values()];
  const clauses = cores.flatMap((each) => (each.kind === "function" || each.kind === "method" ? measureClauses(each) : []));
  const own = cores.filter((each) => each.kind === "domain").find(({ name }) => name === ORDER);
  const isDeclared = (name: string) => globals.get(name) !== undefined;
  const isReady = own ? isProperOrder(own) : clauses.length > 0 && ![ORDER, "decreasing", "bounded"].some(isDeclared);
  if (!isReady) {
    const message = `Termination proofs need the domain ${ORDER}[T] with decreasing(T, T): Bool and bounded(T): Bool, but this program uses one of these names for something else.`;
    return { domains: [], diagnostics: clauses.slice(0, 1).map(({ span }) => staticError("consistency.error", span, message)) };
  }

  const library = new Checker().check(sources.apart(missingImports(clauses, isDeclared)), () => true);
  const domains = [...library.usable.values()].filter((each) => each.kind === "domain").filter(({ name }) => !isDeclared(name));
  for (const [owner, core] of usable) {
    if (owner.kind === "adt" && core.kind === "domain" && !isDeclared(core.name + ORDER))
      domains.push(structuralOrder(owner, core));
  }
  return { domains, diagnostics: [...library.diagnostics] };
}

function outline(declaration: Declaration, { whole }: CheckedProgram, hasOrders: boolean): MemberOutline[] {
  if (declaration.kind === "import" || declaration.kind === "macro") return [];
  const { span } = declaration;
  const [kind, name] =
    declaration.kind === "broken" ? [declaration.keyword, declaration.names.at(0)] : [declaration.kind, declaration.name];
  if (!name || (kind !== "predicate" && kind !== "function" && kind !== "method")) return [];
  return [{ kind, name: name.text, nameSpan: name.span, span, valid: hasOrders && whole.has(declaration) }];
}

/** By file and place, and only once where an expression was copied, as the middle of `a < b < c` is. */
function inOrder(diagnostics: readonly Diagnostic[], files: readonly string[]): Diagnostic[] {
  const key = (span: Span): string => `${span.file}:${span.start}-${span.end} ${span.use ? key(span.use.span) : ""}`;
  const distinct = new Map(diagnostics.map((each) => [key(each.span) + each.message, each]));
  return [...distinct.values()].sort((first, second) => {
    const [a, b] = [outermost(first.span), outermost(second.span)];
    return files.indexOf(a.file) - files.indexOf(b.file) || a.start - b.start;
  });
}
