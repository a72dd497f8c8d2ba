// Makes one domain of the predicates, specification functions and axioms, with triggers under which definitions do not loop.
import { applied, eq, forall, placed, use } from "../../../trees/build";
import type { DomainApplication, Expr, Quantifier } from "../../../core/expressions";
import { append } from "../../../core/maps";
import { encoding, spelled } from "../../../core/origin";
import type { Axiom, Domain, DomainFunction } from "../../../core/program";
import { rewrite } from "../../../core/rewriting";
import { allExpressions } from "../../../core/traversal";
import { limited, THEORY } from "../encoding";
import { typeOfName } from "../tokens";
import type { Signature } from "./globals";

export function theoryOf(signatures: readonly Signature[], axioms: readonly Expr[]): Domain[] {
  const span = signatures.at(0)?.nameSpan ?? axioms.at(0)?.span;
  if (!span) return [];
  const definitions = new Definitions(axioms);
  const stated = axioms.map((axiom) => definitions.triggered(axiom)).map((axiom) => definitions.eager(axiom));
  const recursive = signatures.filter(({ name }) => definitions.limited.has(name));
  const functions = [...signatures.map(declaration), ...recursive.map(declaration).map(limited)];
  const axiom = (body: Expr): Axiom => ({ kind: "axiom", span: body.span, body });
  const all = [...stated.map(axiom), ...recursive.map((each) => ({ ...axiom(synonym(each)), origin: encoding() }))];
  return [{ kind: "domain", name: THEORY, span, nameSpan: span, typeParameters: [], functions, axioms: all }];
}

function declaration({ name, nameSpan, parameters }: Signature): DomainFunction {
  const types = parameters.map(({ type }) => type);
  return {
    kind: "domainFunction",
    name,
    nameSpan,
    span: nameSpan,
    parameters: types,
    type: typeOfName(name),
    unique: false,
  };
}

/** Each `f(x)` that the proof mentions equals its limited twin. */
function synonym({ name, nameSpan: span, parameters }: Signature): Expr {
  const full = applied(THEORY, name, [], parameters.map(use), typeOfName(name));
  return placed(forall(parameters, eq(full, limited(full)), [full]), span);
}

/** The application that an axiom defines: `forall ... :: [condition implies] f(...) = ...`, if `f(...)` has all the variables. */
function headOf(axiom: Expr): { readonly quantifier: Quantifier; readonly head: DomainApplication } | undefined {
  if (axiom.kind !== "quantifier" || axiom.quantifier !== "forall" || axiom.triggers.length > 0) return undefined;
  let claim = axiom.body;
  while (claim.kind === "binary" && claim.operator === "implies") claim = claim.right;
  const head = claim.kind === "binary" && claim.operator === "eq" ? claim.left : undefined;
  if (head?.kind !== "domainApplication") return undefined;
  const parts = allExpressions(head.args);
  const isPattern = parts.every(({ kind }) =>
    ["variable", "integer", "boolean", "collection", "domainApplication"].includes(kind),
  );
  const covers = axiom.variables.every(({ name }) => parts.some((each) => each.kind === "variable" && each.name === name));
  return isPattern && covers ? { quantifier: axiom, head } : undefined;
}

class Definitions {
  readonly limited = new Set<string>();
  private readonly heads = new Set<Expr>();
  /** For each function, those whose definitions apply it. */
  private readonly users = new Map<string, string[]>();

  constructor(axioms: readonly Expr[]) {
    for (const { head, quantifier } of axioms.flatMap((each) => headOf(each) ?? [])) {
      this.heads.add(head);
      for (const each of allExpressions([quantifier.body]))
        if (each.kind === "domainApplication") append(this.users, each.name, head.name);
    }
  }

  /** A definition unfolds where its head is mentioned, and only once: a recursion on new arguments goes to the limited function. */
  triggered(axiom: Expr): Expr {
    const definition = headOf(axiom);
    if (!definition) return axiom;
    const { quantifier, head } = definition;
    const recursive = this.leadingBackTo(head.name);
    const isMatched = (arg: Expr) => arg.kind === "variable" && quantifier.variables.some(({ name }) => name === arg.name);
    const limit = (root: Expr): Expr =>
      rewrite(root, (expr) => {
        if (expr === head) return expr;
        if (expr.kind !== "domainApplication" || !recursive.has(expr.name) || expr.args.every(isMatched)) return undefined;
        this.limited.add(expr.name);
        return { ...limited(expr), args: expr.args.map(limit) };
      });
    return { ...quantifier, triggers: [[head]], body: limit(quantifier.body) };
  }

  /** A base case cannot loop, so it is stated of the limited function, and also applies to what one unfolding leaves. */
  eager(axiom: Expr): Expr {
    const head = axiom.kind === "quantifier" ? axiom.triggers.at(0)?.at(0) : undefined;
    if (head?.kind !== "domainApplication" || !this.heads.has(head) || !this.limited.has(head.name)) return axiom;
    const recursive = this.leadingBackTo(head.name);
    const recurs = (each: Expr) => each !== head && each.kind === "domainApplication" && recursive.has(spelled(each));
    if (allExpressions([axiom]).some(recurs)) return axiom;
    return rewrite(axiom, (expr) => (expr === head ? limited(head) : undefined));
  }

  private leadingBackTo(name: string): Set<string> {
    const found = new Set([name]);
    for (const each of found) for (const user of this.users.get(each) ?? []) found.add(user);
    return found;
  }
}
