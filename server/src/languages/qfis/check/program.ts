// Checks the declarations of a file together, and decides which routines can be verified in spite of errors elsewhere.
import type { Expr } from "../../../core/expressions";
import type { Method } from "../../../core/program";
import type { Span } from "../../../core/span";
import type { Analysis, MemberOutline } from "../../../frontend/language";
import { attempt } from "../../../frontend/problems";
import { use } from "../encoding";
import type { Reading } from "../syntax";
import type { Piece } from "../tokens";
import { lowerClause } from "./clauses";
import { type Binding, Context, type Declared, type Signature } from "./context";
import { lowerRoutine, signatureOf } from "./routines";
import { theoryOf } from "./theory";

interface Part extends Reading {
  readonly piece: Piece;
  readonly keyword: string;
  readonly context: Context;
}

export function checkProgram(file: string, pieces: readonly (Reading & { readonly piece: Piece })[]): Omit<Analysis, "sources"> {
  const declared: Declared = { globals: new Map(), callables: new Map(), broken: new Set() };
  const parts = pieces.map((each): Part => ({
    ...each,
    keyword: each.piece.tokens.at(0)?.text ?? "",
    context: new Context(file, each.piece, declared),
  }));
  for (const part of parts) declareGlobals(part);
  const signatures = new Map(parts.map((part) => [part, declareCallable(part)]));
  const axioms = parts.flatMap(axiomsOf);

  // An axiom that is left out would make false alarms of the proofs that need it.
  const hasTheory = parts.every(
    ({ keyword, context }) => !["axiom", "function", "predicate"].includes(keyword) || context.isSound,
  );
  const isLogical = (name: string) => declared.callables.get(name)?.kind !== "routine";
  const routines = parts.flatMap((part) => {
    const [{ declaration, context }, signature] = [part, signatures.get(part)];
    if (!declaration || signature?.kind !== "routine") return [];
    const { method, contractUses = [] } =
      guarded(context, signature.nameSpan, () => lowerRoutine(context, declaration, signature)) ?? {};
    return method && (hasTheory || !contractUses.some(isLogical)) ? { part, method } : [];
  });
  const callable = new Set(routines.map(({ method }) => method.name));
  const methods = new Map(
    routines.map(({ part, method }): [Part, Method] => {
      const isWhole = [...part.context.uses].every((name) => (isLogical(name) ? hasTheory : callable.has(name)));
      return [part, isWhole ? method : { ...method, body: undefined }];
    }),
  );
  const domains = hasTheory
    ? theoryOf(
        [...declared.callables.values()].filter(({ name }) => isLogical(name)),
        axioms,
      )
    : [];
  return {
    diagnostics: parts.flatMap(({ context }) => context.diagnostics.toSorted((a, b) => a.span.start - b.span.start)),
    program: { domains, fields: [], predicates: [], functions: [], methods: [...methods.values()] },
    members: parts.flatMap((part) => outline(file, part, methods.get(part)?.body !== undefined)),
  };
}

/** Also notes the names of a declaration that does not parse. */
function declareGlobals({ piece, keyword, declaration, problem, context }: Part): void {
  const { globals, broken } = context.declared;
  if (problem) {
    context.report(problem, problem.message, problem.code);
    const names = keyword === "global" ? piece.tokens : keyword === "axiom" ? [] : piece.tokens.slice(1, 2);
    for (const { text } of names) broken.add(text);
  }
  for (const variable of keyword === "global" ? context.variables(declaration) : []) {
    const earlier = globals.get(variable.name);
    if (earlier) context.reportTaken(variable, earlier.span);
    else globals.set(variable.name, variable);
  }
}

function declareCallable({ keyword, declaration, context }: Part): Signature | undefined {
  if (!declaration || (keyword !== "routine" && keyword !== "function" && keyword !== "predicate")) return undefined;
  const signature = signatureOf(context, declaration, keyword);
  const { name, nameSpan, parameters } = signature;
  const earlier = context.declared.callables.get(name);
  if (earlier) context.reportTaken({ name, span: nameSpan }, earlier.nameSpan);
  else context.declared.callables.set(name, signature);
  const scope = new Map<string, Binding>();
  if (keyword !== "routine") for (const each of parameters) context.bind(scope, each, "parameter", use(each, each.span));
  return signature;
}

function axiomsOf({ keyword, declaration, context }: Part): Expr[] {
  const clauses = keyword === "axiom" && declaration ? declaration.children : [];
  return clauses.flatMap(
    (each) => guarded(context, context.span(each), () => lowerClause(context, each, { scope: new Map(), mode: "logic" })) ?? [],
  );
}

function guarded<Result>({ diagnostics }: Context, span: Span, work: () => Result): Result | undefined {
  return attempt(span, (each) => diagnostics.push(each), work);
}

function outline(file: string, { keyword, piece: { tokens } }: Part, valid: boolean): MemberOutline[] {
  const name = tokens.at(1);
  if (keyword !== "routine" || name?.kind !== "name") return [];
  const span = { file, start: tokens[0].start, end: tokens[tokens.length - 1].end };
  return [{ kind: "method", name: name.text, span, nameSpan: { file, start: name.start, end: name.end }, valid }];
}
