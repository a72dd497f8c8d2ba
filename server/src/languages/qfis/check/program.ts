// Checks the declarations of a program together, and decides which routines can be verified in spite of errors elsewhere.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Expr } from "../../../core/expressions";
import type { Method } from "../../../core/program";
import type { Analysis, MemberOutline } from "../../../frontend/language";
import { attempt } from "../../../frontend/problems";
import { Results } from "../../../frontend/reuse";
import type { ScopeIndex } from "../../../frontend/scope-index";
import type { Part } from "../syntax";
import { lowerClause } from "./clauses";
import { Context } from "./context";
import { Globals, type Heading } from "./globals";
import { lowerRoutine } from "./routines";
import { theoryOf } from "./theory";

interface Checked {
  readonly diagnostics: readonly Diagnostic[];
  readonly isSound: boolean;
  /** The routines, predicates and functions that the declaration names. */
  readonly uses: ReadonlySet<string>;
  readonly axioms?: readonly Expr[];
  /** Absent if the contract has an error. It has no body if the body has one. */
  readonly method?: Method;
  readonly contractUses?: readonly string[];
}

export class Checker {
  private readonly results = new Results<Checked>();

  check(parts: readonly Part[], index: ScopeIndex | undefined): Omit<Analysis, "sources"> {
    const globals = new Globals(parts, index);
    this.results.begin(() => [globals.fingerprint()], index);
    const checked = globals.headings
      .filter(({ part }) => index?.asksFor(part.extent) ?? true)
      .map((heading) => ({ heading, ...this.results.of(heading.part, (own) => checkPart(globals, heading, own)) }));

    // An axiom that is left out would make false alarms of the proofs that need it.
    const hasTheory = checked.every(
      ({ heading, isSound }) => isSound || !/^(axiom|function|predicate)$/.test(heading.part.keyword),
    );
    const isLogical = (name: string) => globals.callable(name)?.meaning.kind !== "routine";
    const routines = checked.flatMap(({ heading, method, uses, contractUses = [] }) =>
      method && (hasTheory || !contractUses.some(isLogical)) ? { part: heading.part, method, uses } : [],
    );
    const callable = new Set(routines.map(({ method }) => method.name));
    const methods = new Map(
      routines.map(({ part, method, uses }): [Part, Method] => {
        const isWhole = [...uses].every((name) => (isLogical(name) ? hasTheory : callable.has(name)));
        return [part, isWhole ? method : { ...method, body: undefined }];
      }),
    );
    const logical = globals.headings.flatMap(({ signature }) => (signature && signature.kind !== "routine" ? signature : []));
    const axioms = checked.flatMap((each) => each.axioms ?? []);
    const domains = hasTheory && !index ? theoryOf(logical, axioms) : [];
    return {
      diagnostics: checked.flatMap(({ heading, diagnostics }) => [...heading.diagnostics, ...diagnostics]),
      program: { domains, fields: [], predicates: [], functions: [], methods: [...methods.values()] },
      members: parts.flatMap((part) => outline(part, methods.get(part)?.body !== undefined)),
    };
  }
}

function checkPart(globals: Globals, { part, signature, declared, isSound }: Heading, index: ScopeIndex | undefined): Checked {
  const context = new Context(part, globals, isSound);
  const { diagnostics, uses } = context;
  const scope = globals.scope.enter(index, part.extent, declared);
  const report = (each: Diagnostic) => diagnostics.push(each);
  const { node } = part;
  if (node && signature?.kind === "routine") {
    const routine = attempt(signature.nameSpan, report, () => lowerRoutine(context, scope, node, signature));
    return { ...routine, diagnostics, uses, isSound: context.isSound };
  }
  const place = { scope, mode: "logic", isStateless: true } as const;
  for (const each of signature?.parameters ?? []) context.bind(place, each, "parameter");
  const clauses = node?.type === "axiom" ? node.children : [];
  const axioms = clauses.flatMap((each) => attempt(context.span(each), report, () => lowerClause(context, each, place)) ?? []);
  return { axioms, diagnostics, uses, isSound: context.isSound };
}

function outline({ keyword, names, span }: Part, valid: boolean): MemberOutline[] {
  const name = names.at(0);
  return keyword === "routine" && name ? [{ kind: "method", name: name.text, span, nameSpan: name.span, valid }] : [];
}
