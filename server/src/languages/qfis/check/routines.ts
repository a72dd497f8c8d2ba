// Lowers a routine to a method. Core has no globals, so each is a further parameter, and a further result if it may be modified.
import { assign, at, declare, use } from "../../../trees/build";
import type { Variable } from "../../../core/expressions";
import { encoding, written } from "../../../core/origin";
import type { Method } from "../../../core/program";
import { childrenOf, type Concrete } from "../../../frontend/parsing/concrete";
import type { Scope } from "../../../frontend/scopes";
import { atEntry } from "../encoding";
import { lowerClause, withDefinedness } from "./clauses";
import type { Context, Place } from "./context";
import type { Meaning, Signature } from "./globals";
import { Statements } from "./statements";

export function lowerRoutine(context: Context, scope: Scope<Meaning>, node: Concrete, signature: Signature) {
  const { name, nameSpan, parameters, results, modifies } = signature;
  const globals = context.globals.variables;
  const modified = globals.filter((each) => modifies.has(each.name));
  const before = (global: Variable): Variable => (modifies.has(global.name) ? { ...global, name: atEntry(global.name) } : global);
  const place: Place = { scope, modifies, mode: "assertion", allowsOld: true };
  const clauses = (section: string, where: Place) =>
    childrenOf(node, section).flatMap(({ children }) => children.flatMap((each) => lowerClause(context, each, where) ?? []));

  for (const each of parameters) context.bind(place, each, "parameter");
  const requires = clauses("require", { ...place, allowsOld: false, isAtEntry: true });
  for (const each of results) context.bind(place, each, "variable");
  const ensures = clauses("ensure", place).map(withDefinedness);
  const [hasContract, contractUses] = [context.isSound, [...context.uses]];

  const locals = childrenOf(node, "local").flatMap((each) => context.variables(each));
  for (const each of locals) context.bind(place, each, "variable");
  const body = [
    ...modified.map((each) => assign(at(nameSpan, each), at(nameSpan, use(before(each))), encoding())),
    ...locals.map((each) => declare(each, written(`local ${each.name}`))),
    ...new Statements(context, signature, place).blockOf(node),
  ];
  const method: Method = {
    kind: "method",
    name,
    nameSpan,
    span: context.span(node),
    parameters: [...parameters, ...globals.map(before)],
    results: [...results, ...modified],
    passing: [
      ...parameters.map((_, input) => ({ input })),
      ...globals.map(({ name: input }) => ({ input, result: modifies.has(input) ? input : undefined })),
    ],
    requires,
    ensures,
    decreases: [],
    body: context.isSound ? body : undefined,
  };
  return { method: hasContract ? method : undefined, contractUses };
}
