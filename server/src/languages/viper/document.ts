// The analysis of a Viper program, from its text to the core language.
import type { Domain, Member, Program } from "../../core/program";
import type { Analysis, Host, MemberOutline, SourceDocument } from "../../frontend/language";
import { needsProof, withImportAdvice } from "../../frontend/library";
import type { Grammar } from "../../frontend/parsing/grammar";
import { loaderOf } from "../../frontend/parsing/pieces";
import { inOrder, staticError } from "../../frontend/problems";
import type { Loader } from "../../frontend/sources";
import { positionless } from "../../trees/moved";
import { type CheckedProgram, Checker, type Core } from "./checker";
import { containmentTheory } from "./plugins/adt";
import { isProperOrder, measureClauses, missingImports, ORDER, structuralOrder } from "./plugins/orders";
import { viperSyntax } from "./syntax";
import type { Declaration } from "./syntax/tree";

interface Library {
  readonly loader: Loader<Declaration>;
  readonly checker: Checker;
}

interface Orders extends Pick<Analysis, "diagnostics" | "sources"> {
  readonly domains: readonly Domain[];
}

export class ViperDocument implements SourceDocument {
  private readonly loader: Loader<Declaration>;
  private readonly checker: Checker;
  /** For the orders. They are checked apart from the program, so their names are not in its scope. */
  private readonly library: Library;

  constructor(
    private readonly file: string,
    private readonly host: Host,
    private readonly grammar: Grammar,
  ) {
    this.loader = loaderOf(viperSyntax, grammar, host, "strict");
    this.checker = new Checker(host);
    this.library = { loader: loaderOf(viperSyntax, grammar, host, "strict"), checker: new Checker(host) };
  }

  analyze(text: string): Analysis {
    const { declarations, texts, entrances, diagnostics } = this.loader.load(this.file, text);
    const checked = this.checker.check(declarations);
    const orders = terminationOrders(checked, this.library);
    const sources = new Map([...texts, ...[...orders.sources].filter(([file]) => !texts.has(file))]);

    const traced = (core: Core): Core =>
      needsProof(core.span.file, this.file, this.host) ? core : { ...core, origin: { kind: "generated", role: "library" } };
    const stated = programOf([...checked.usable.values(), ...orders.domains].map(traced));
    const deriving = [...checked.usable.keys()]
      .filter((each) => each.kind === "adt")
      .filter(({ derivations }) => derivations.length > 0);
    return {
      diagnostics: inOrder(
        [...diagnostics, ...withImportAdvice(checked.diagnostics, ".vpr", this.host), ...orders.diagnostics],
        sources,
      ),
      program: { ...stated, domains: [...stated.domains, ...containmentTheory(stated, deriving)] },
      members: declarations
        .filter(({ span }) => needsProof(span.file, this.file, this.host))
        .flatMap((each) => outline(each, checked, orders.diagnostics.length === 0)),
      sources,
      entrances,
    };
  }

  dispose(): void {
    for (const each of [this.loader, this.library.loader, this.grammar]) each.dispose();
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

const hasMeasure = positionless((member: Member) => measureClauses(member).length > 0);

/** The orders that the program needs and does not have. */
function terminationOrders({ usable, globals }: CheckedProgram, { loader, checker }: Library): Orders {
  const cores = [...usable.values()];
  const clauses = cores.flatMap((each) =>
    (each.kind === "function" || each.kind === "method") && hasMeasure(each) ? measureClauses(each) : [],
  );
  const own = cores.filter((each) => each.kind === "domain").find(({ name }) => name === ORDER);
  const isDeclared = (name: string) => globals.get(name) !== undefined;
  const isReady = own ? isProperOrder(own) : clauses.length > 0 && ![ORDER, "decreasing", "bounded"].some(isDeclared);
  if (!isReady) {
    const message = `Termination proofs need the domain ${ORDER}[T] with decreasing(T, T): Bool and bounded(T): Bool, but this program uses one of these names for something else.`;
    const diagnostics = clauses.slice(0, 1).map(({ span }) => staticError("consistency.error", span, message));
    return { domains: [], diagnostics, sources: new Map() };
  }

  const { declarations, texts, diagnostics } = loader.loadImports(missingImports(clauses, isDeclared));
  const library = checker.check(declarations);
  const domains = [...library.usable.values()].filter((each) => each.kind === "domain").filter(({ name }) => !isDeclared(name));
  for (const [owner, core] of usable) {
    if (owner.kind === "adt" && core.kind === "domain" && !isDeclared(core.name + ORDER))
      domains.push(structuralOrder(owner, core));
  }
  return { domains, diagnostics: [...diagnostics, ...library.diagnostics], sources: texts };
}

function outline(declaration: Declaration, { whole }: CheckedProgram, hasOrders: boolean): MemberOutline[] {
  if (declaration.kind === "macro") return [];
  const { span } = declaration;
  const [kind, name] =
    declaration.kind === "broken" ? [declaration.keyword, declaration.names.at(0)] : [declaration.kind, declaration.name];
  if (!name || (kind !== "predicate" && kind !== "function" && kind !== "method")) return [];
  return [{ kind, name: name.text, nameSpan: name.span, span, valid: hasOrders && whole.has(declaration) }];
}
