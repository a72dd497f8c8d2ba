// The names that a whole program knows: globals, routines, predicates and functions.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Expr, Variable } from "../../../core/expressions";
import type { Span } from "../../../core/span";
import { childOf, childrenOf, type Concrete } from "../../../frontend/parsing/concrete";
import type { Description, ScopeIndex, Target } from "../../../frontend/scope-index";
import { type Declared, Scope } from "../../../frontend/scopes";
import { PROBE } from "../probe";
import type { Part } from "../syntax";
import { typeName, typeOfName } from "../tokens";
import { Context, typed } from "./context";

export interface Signature {
  readonly kind: "routine" | "function" | "predicate";
  readonly name: string;
  readonly nameSpan: Span;
  readonly parameters: readonly Variable[];
  readonly results: readonly Variable[];
  readonly modifies: ReadonlySet<string>;
}

export interface Binding {
  readonly kind: "parameter" | "variable" | "global" | "bound";
  readonly value: Expr;
}

/** A `broken` name is from a declaration that does not parse. Nothing is reported about its uses. */
export type Meaning = Signature | Binding | { readonly kind: "broken" | "label" };

export const isCallable = (meaning: Meaning): meaning is Signature => "parameters" in meaning;

/** What a declaration tells the others. */
export interface Heading {
  readonly part: Part;
  readonly signature?: Signature;
  readonly declared?: Target;
  readonly diagnostics: readonly Diagnostic[];
  readonly isSound: boolean;
}

export class Globals {
  readonly scope: Scope<Meaning>;
  readonly variables: Variable[] = [];
  readonly headings: readonly Heading[];

  constructor(parts: readonly Part[], index: ScopeIndex | undefined) {
    this.scope = Scope.program(index);
    const contexts = parts.map((part) => new Context(part, this, part.node !== undefined));
    for (const context of contexts) this.declareVariables(context);
    this.headings = contexts.map((context) => {
      const { part, diagnostics } = context;
      return { part, ...this.declareCallable(context), diagnostics, isSound: context.isSound };
    });
  }

  callable(name: string): Declared<Signature> | undefined {
    return this.scope.own(name).find((each): each is Declared<Signature> => isCallable(each.meaning));
  }

  has(name: string, kind: "global" | "broken"): boolean {
    return this.scope.own(name).some(({ meaning }) => meaning.kind === kind);
  }

  /** All that the check of a declaration learns from the others. Each routine holds the globals with their places. */
  fingerprint(): string {
    const headings = this.headings.map(({ part, signature, isSound }) => [
      part.keyword,
      isSound,
      part.names.map(({ text }) => text),
      signature && [signature.parameters, signature.results].map((list) => list.map(({ name }) => name)),
      signature && [...signature.modifies],
    ]);
    return JSON.stringify([this.variables, headings]);
  }

  private declareVariables(context: Context): void {
    const { node, keyword, names, span } = context.part;
    const kind = keyword === "routine" ? "method" : keyword === "global" ? "field" : "function";
    for (const name of node ? [] : names)
      this.scope.declare(name, { kind: "broken" }, () => ({ kind, span, signature: `${keyword} ${name.text}` }));
    for (const variable of keyword === "global" ? context.variables(node) : []) {
      if (!this.has(variable.name, "global")) this.variables.push(variable);
      context.bind({ scope: this.scope }, variable, "global");
    }
    for (const label of keyword === "axiom" ? (node?.children.flatMap((each) => childOf(each, "label") ?? []) ?? []) : [])
      this.scope.declare(context.name(label), { kind: "label" }, () => ({ kind: "axiom", signature: context.text(label) }));
  }

  private declareCallable(context: Context): Pick<Heading, "signature" | "declared"> {
    const { node, keyword: kind } = context.part;
    if (!node || (kind !== "routine" && kind !== "function" && kind !== "predicate")) return {};
    const signature = this.signatureOf(context, node, kind);
    const { name, nameSpan: span } = signature;
    const earlier = this.callable(name);
    if (earlier) context.reportTaken({ name, span }, earlier.span);
    return { signature, declared: this.scope.declare({ text: name, span }, signature, () => describe(context, node, signature)) };
  }

  private signatureOf(context: Context, node: Concrete, kind: Signature["kind"]): Signature {
    const { name, span: nameSpan, type } = context.named(node);
    if (kind === "predicate" && type.kind !== "bool")
      context.report(node.children[0], `A predicate's name ends with \`?\`: write ${name}?.`);
    const parameters = context.variables(childOf(node, "parameters"));
    const common = { kind, name, nameSpan, results: context.variables(childOf(node, "results")) };
    // A tried assertion is given the variables of some step, among which are the globals, and it may ask for their old values.
    if (name === PROBE) {
      const modifies = new Set(this.variables.map((each) => each.name));
      return { ...common, parameters: parameters.filter((each) => !modifies.has(each.name)), modifies };
    }
    const modified = childrenOf(node, "modify").flatMap(({ children }) => children);
    for (const each of modified.filter((each) => !this.scope.resolve(context.name(each), ({ kind }) => kind === "global")))
      context.reportUnknown(each, `There is no global ${context.text(each)}. Only globals are listed after \`modify\`.`);
    return { ...common, parameters, modifies: new Set(modified.map((each) => context.text(each))) };
  }
}

function describe(context: Context, node: Concrete, { kind, name, ...signature }: Signature): Description {
  const [parameters, results] = [signature.parameters.map(typed), signature.results.map(typed).join("; ")];
  const yields = kind === "function" ? `: ${typeName(typeOfName(name))}` : results && `: (${results})`;
  const sections = node.children.filter(({ type }) => ["require", "modify", "ensure"].includes(type));
  return {
    kind: kind === "routine" ? "method" : kind,
    span: context.part.span,
    signature: `${kind} ${name} (${parameters.join("; ")})${yields}`,
    parameters,
    contract: sections.flatMap((each) => context.text(each).split(/[\r\n]+/)),
  };
}
