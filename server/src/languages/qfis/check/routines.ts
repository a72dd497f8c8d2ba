// Lowers a routine to a method. Core has no globals, so each is a further parameter, and a further result if it may be modified.
import type { Variable } from "../../../core/expressions";
import type { Method, Statement } from "../../../core/program";
import type { Concrete } from "../../../frontend/parsing/concrete";
import { atEntry, use } from "../encoding";
import { PROBE } from "../probe";
import { childOf, childrenOf } from "../syntax";
import { lowerClause, withDefinedness } from "./clauses";
import type { Binding, Context, Place, Signature } from "./context";
import { Statements } from "./statements";

/** The globals must all be known by now. */
export function signatureOf(context: Context, node: Concrete, kind: Signature["kind"]): Signature {
  const { globals } = context.declared;
  const { name, span: nameSpan, type } = context.named(node);
  if (kind === "predicate" && type.kind !== "bool")
    context.report(node.children[0], `A predicate's name ends with \`?\`: write ${name}?.`);
  const parameters = context.variables(childOf(node, "parameters"));
  const results = context.variables(childOf(node, "results"));
  // A tried assertion is given the variables of some step, among which are the globals, and it may ask for their old values.
  if (name === PROBE)
    return {
      kind,
      name,
      nameSpan,
      parameters: parameters.filter((each) => !globals.has(each.name)),
      results,
      modifies: new Set(globals.keys()),
    };
  const modified = childrenOf(node, "modify").flatMap(({ children }) => children);
  for (const each of modified.filter((each) => !globals.has(context.text(each))))
    context.reportUnknown(each, `There is no global ${context.text(each)}. Only globals are listed after \`modify\`.`);
  return { kind, name, nameSpan, parameters, results, modifies: new Set(modified.map((each) => context.text(each))) };
}

export interface Routine {
  /** Absent if the contract has an error. It has no body if the body has one. */
  readonly method?: Method;
  readonly contractUses: readonly string[];
}

export function lowerRoutine(context: Context, node: Concrete, signature: Signature): Routine {
  const { name, nameSpan, parameters, results, modifies } = signature;
  const globals = [...context.declared.globals.values()];
  const modified = globals.filter((each) => modifies.has(each.name));
  const before = (global: Variable): Variable => (modifies.has(global.name) ? { ...global, name: atEntry(global.name) } : global);
  const scope = new Map<string, Binding>();
  const declare = (variables: readonly Variable[], role: Binding["role"]) => {
    for (const each of variables) context.bind(scope, each, role, use(each, each.span));
  };
  const atStart = () => {
    const entry = new Map(scope);
    for (const each of modified) entry.set(each.name, { role: "global", span: each.span, value: use(before(each), each.span) });
    return entry;
  };
  const clauses = (section: string, place: Place) =>
    childrenOf(node, section).flatMap(({ children }) => children.flatMap((each) => lowerClause(context, each, place) ?? []));

  declare(globals, "global");
  declare(parameters, "parameter");
  const requires = clauses("require", { scope: atStart(), mode: "assertion" });
  declare(results, "variable");
  const ensures = clauses("ensure", { scope, entry: atStart(), mode: "assertion" }).map(withDefinedness);
  const [hasContract, contractUses] = [context.isSound, [...context.uses]];

  const locals = childrenOf(node, "local").flatMap((each) => context.variables(each));
  declare(locals, "variable");
  const hidden = { span: nameSpan, title: "" };
  const body = [
    ...modified.map((each): Statement => ({
      kind: "assign",
      ...hidden,
      target: use(each, nameSpan),
      value: use(before(each), nameSpan),
    })),
    ...locals.map((variable): Statement => ({ kind: "declare", span: variable.span, title: `local ${variable.name}`, variable })),
    ...new Statements(context, signature, { scope, entry: atStart(), mode: "assertion" }).blockOf(node),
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
