// What the verification of a member can depend on. The cache key covers just this, and the engine is shown nothing else.
import type { Expr } from "../core/expressions";
import type { Domain, Field, Member, Method, Program, Statement } from "../core/program";
import { allExpressions, allStatements, bodyExpressions, contractExpressions } from "../core/traversal";
import { type Lemma, lemmasOf } from "./lemmas";
import { positionless } from "./moved";

export type Declaration = Domain | Field | Member;

/** A declaration as others see it. Only a method can be seen in part: without its body. */
export interface Dependency {
  readonly declaration: Declaration;
  readonly contractOnly: boolean;
}

export function visiblePart({ declaration, contractOnly }: Dependency): Declaration {
  return contractOnly && declaration.kind === "method" ? { ...declaration, body: undefined } : declaration;
}

export class Dependencies {
  private readonly declarations: ReadonlyMap<string, Declaration>;
  private readonly positions: ReadonlyMap<Declaration, number>;
  private readonly lemmas: readonly Lemma[];

  constructor(private readonly program: Program) {
    this.lemmas = lemmasOf(program);
    const all = [...program.domains, ...program.fields, ...program.predicates, ...program.functions, ...program.methods];
    this.declarations = new Map(all.map((each) => [each.name, each]));
    this.positions = new Map(all.map((each, index) => [each, index]));
  }

  declaration(name: string): Declaration | undefined {
    return this.declarations.get(name);
  }

  /**
   * The member, every domain, and all that these reach, in the program's order. Callees count with their contracts alone,
   * unless the member proves termination, for which their bodies tell what they run, or is run to confirm a failure.
   */
  of(member: Declaration): Dependency[] {
    return this.reach([member], member.kind === "method" && (member.infersInvariants ?? provesTermination(member)));
  }

  /** The program cut down to what the member depends on. */
  slice(member: Declaration): Program {
    const parts = this.of(member).map(visiblePart);
    return {
      domains: this.program.domains,
      fields: parts.filter((each) => each.kind === "field"),
      predicates: parts.filter((each) => each.kind === "predicate"),
      functions: parts.filter((each) => each.kind === "function"),
      methods: parts.filter((each) => each.kind === "method"),
    };
  }

  /** The program cut down to the named members and all that they reach, through the bodies of methods too. */
  closure(names: readonly string[]): Program {
    const roots = names.flatMap((name) => this.declarations.get(name) ?? []);
    const reached = new Set(this.reach(roots, true).map(({ declaration }) => declaration));
    const kept = <Each extends Declaration>(all: readonly Each[]) => all.filter((each) => reached.has(each));
    const { domains, fields, predicates, functions, methods } = this.program;
    return { domains, fields: kept(fields), predicates: kept(predicates), functions: kept(functions), methods: kept(methods) };
  }

  /** The member, the contracts that it calls, and the functions and predicates whose well-formedness its proof takes for granted. */
  assumedBy(member: Declaration): string[] {
    return this.reach([member], false).map(({ declaration }) => declaration.name);
  }

  private reach(roots: readonly Declaration[], calleeBodies: boolean): Dependency[] {
    const reached = new Set<Declaration>([...roots, ...this.program.domains]);
    const found: Dependency[] = [];
    // A proof is shown only the lemmas that it is said to rely on, and none that just a callee's body leads to.
    const assumed =
      calleeBodies && this.lemmas.length > 0 && new Set(this.reach(roots, false).map(({ declaration }) => declaration));
    const lemmas = this.lemmas.filter((each) =>
      assumed ? assumed.has(each.lemma) : roots.some((root) => this.mayUse(root, each)),
    );
    for (const { lemma, subjects } of lemmas) if (subjects.size === 0) reached.add(lemma);
    // A set's iterator also visits what is added on the way.
    for (const declaration of reached) {
      for (const { lemma, subjects } of lemmas) if (subjects.has(declaration.name)) reached.add(lemma);
      const contractOnly = declaration.kind === "method" && !calleeBodies && !roots.includes(declaration);
      found.push({ declaration, contractOnly });
      for (const name of (contractOnly ? contractUses : allUses)(declaration)) {
        const used = this.declarations.get(name);
        if (used) reached.add(used);
      }
    }
    const position = (each: Dependency) => this.positions.get(each.declaration) ?? 0;
    return found.sort((a, b) => position(a) - position(b));
  }

  /** A lemma serves the lemmas after it, and all other methods. */
  private mayUse(user: Declaration, { lemma }: Lemma): boolean {
    return user.kind === "method" && (!user.lemma || (this.positions.get(lemma) ?? 0) < (this.positions.get(user) ?? 0));
  }
}

const contractUses = positionless((declaration: Declaration) => new Set(namesUsed(declaration, true)));
const allUses = positionless((declaration: Declaration) => new Set(namesUsed(declaration, false)));

const provesTermination = positionless(({ decreases, body = [] }: Method): boolean => {
  const mustEnd = (each: Statement) =>
    each.kind === "package"
      ? allStatements(each.script).some(({ kind }) => kind === "call")
      : each.kind === "cut" || (each.kind === "while" && each.decreases.length > 0);
  return decreases.length > 0 || allStatements(body).some(mustEnd);
});

function namesUsed(declaration: Declaration, contractOnly: boolean): string[] {
  if (declaration.kind === "field") return [];
  if (declaration.kind === "domain") return namesIn(declaration.axioms.map((axiom) => axiom.body));
  const inContract = namesIn(contractExpressions(declaration));
  if (declaration.kind === "method" && declaration.provedAs !== undefined) inContract.push(declaration.provedAs);
  if (contractOnly) return inContract;
  const statements = declaration.kind === "method" ? allStatements(declaration.body ?? []) : [];
  const inStatements = statements.flatMap((each) =>
    each.kind === "call" ? [each.method] : each.kind === "new" ? each.fields : [],
  );
  return [...inContract, ...namesIn(bodyExpressions(declaration)), ...inStatements];
}

function namesIn(roots: readonly Expr[]): string[] {
  const names: string[] = [];
  for (const expr of allExpressions(roots)) {
    if (expr.kind === "field") names.push(expr.field);
    else if (expr.kind === "predicate") names.push(expr.predicate);
    else if (expr.kind === "application") names.push(expr.name);
  }
  return names;
}
