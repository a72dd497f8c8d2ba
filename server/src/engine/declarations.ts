// A program's declarations by name, and whose axioms a proof may use.
import { CallGraph } from "../core/call-graph";
import type { Expr } from "../core/expressions";
import { append, remember } from "../core/maps";
import type {
  Axiom,
  Domain,
  DomainFunction,
  Field,
  FunctionDeclaration,
  Member,
  Method,
  Predicate,
  Program,
} from "../core/program";
import { allExpressions, asksPermissions, bodyExpressions, contractExpressions } from "../core/traversal";

export interface DomainAxiom {
  readonly domain: Domain;
  readonly axiom: Axiom;
}

export class Declarations {
  private readonly members = new Map<string, Member>();
  private readonly fields = new Map<string, Field>();
  private readonly domains = new Map<string, Domain>();
  private readonly domainFunctions = new Map<string, DomainFunction>();
  private readonly axiomsByName = new Map<string, DomainAxiom[]>();
  /** The axioms that apply no function. */
  readonly looseAxioms: DomainAxiom[] = [];
  private readonly functionsInAxioms = new Set<string>();
  readonly calls: CallGraph;
  private readonly mentioned = new Map<string, Set<string>>();
  private inTriggers?: Set<string>;
  private asks?: boolean;

  constructor(readonly program: Program) {
    for (const each of [...program.predicates, ...program.functions, ...program.methods]) this.members.set(each.name, each);
    this.calls = new CallGraph([...this.members.values()]);
    for (const each of program.fields) this.fields.set(each.name, each);
    for (const domain of program.domains) {
      this.domains.set(domain.name, domain);
      for (const each of domain.functions) this.domainFunctions.set(each.name, each);
      for (const axiom of domain.axioms) this.index({ domain, axiom });
    }
  }

  has(name: string): boolean {
    return [this.members, this.fields, this.domains, this.domainFunctions].some((each) => each.has(name));
  }

  member(name: string): Member {
    return found(this.members.get(name), name);
  }

  predicate(name: string): Predicate {
    const member = this.member(name);
    return found(member.kind === "predicate" ? member : undefined, name);
  }

  function(name: string): FunctionDeclaration {
    const member = this.member(name);
    return found(member.kind === "function" ? member : undefined, name);
  }

  method(name: string): Method {
    const member = this.member(name);
    return found(member.kind === "method" ? member : undefined, name);
  }

  field(name: string): Field {
    return found(this.fields.get(name), name);
  }

  domain(name: string): Domain {
    return found(this.domains.get(name), name);
  }

  hasDomain(name: string): boolean {
    return this.domains.has(name);
  }

  domainFunction(name: string): DomainFunction {
    return found(this.domainFunctions.get(name), name);
  }

  axiomsAbout(name: string): readonly DomainAxiom[] {
    return this.axiomsByName.get(name) ?? [];
  }

  /** Whether a trigger or `forperm` anywhere names this field or predicate; or, for "wand", any wand. */
  isTrigger(name: string): boolean {
    this.inTriggers ??= new Set(
      allExpressions(this.roots)
        .flatMap((each) =>
          each.kind === "quantifier" ? allExpressions(each.triggers.flat()) : each.kind === "forperm" ? [each.resource] : [],
        )
        .flatMap((each) =>
          each.kind === "predicate"
            ? [each.predicate]
            : each.kind === "field"
              ? [each.field]
              : each.kind === "wand"
                ? ["wand"]
                : [],
        ),
    );
    return this.inTriggers.has(name);
  }

  get asksPermissions(): boolean {
    return (this.asks ??= this.roots.some(asksPermissions));
  }

  private get roots(): Expr[] {
    return [...this.members.values()].flatMap((each) => [...contractExpressions(each), ...bodyExpressions(each)]);
  }

  recursive(a: string, b: string): boolean {
    return this.calls.recursive(a, b);
  }

  /**
   * Whether the proof of one function may use the definition and postconditions of another. This relation has no cycle,
   * even where a function is reached through a predicate's body or a domain's axiom.
   */
  mayRelyOn(user: string, used: string): boolean {
    if (user === used || this.recursive(user, used)) return false;
    const lower = this.height(used) - this.height(user) || (used < user ? -1 : 1);
    return lower < 0 || !this.mentions(used).has(user);
  }

  /** Whether a function unfolds a predicate, itself or through others. */
  unfolds(name: string, predicate: string): boolean {
    return this.member(predicate).kind === "predicate" && this.mentions(name).has(predicate);
  }

  private index(entry: DomainAxiom): void {
    const applied = appliedIn(entry.axiom);
    for (const [name, kind] of applied) {
      if (kind === "application") this.functionsInAxioms.add(name);
      append(this.axiomsByName, name, entry);
    }
    if (applied.size === 0) this.looseAxioms.push(entry);
  }

  /** What is reached through applications, the bodies of unfolded predicates, and axioms. */
  private mentions(name: string): Set<string> {
    return remember(this.mentioned, name, () => {
      const seen = new Set([...this.calls.uses(name), ...this.functionsInAxioms]);
      for (const each of seen) for (const next of this.calls.uses(each)) seen.add(next);
      return seen;
    });
  }

  /** It is larger for a caller than for a callee outside the caller's recursive group. */
  private height(name: string): number {
    const reached = this.calls.reach(name);
    return reached.size + (reached.has(name) ? 0 : 1);
  }
}

/** Each member is shown all domains, so their axioms are searched only once. */
const applications = new WeakMap<Axiom, ReadonlyMap<string, Expr["kind"]>>();

function appliedIn(axiom: Axiom): ReadonlyMap<string, Expr["kind"]> {
  return remember(applications, axiom, () => {
    const all = allExpressions([axiom.body]).filter((each) => each.kind === "application" || each.kind === "domainApplication");
    return new Map(all.map(({ name, kind }) => [name, kind]));
  });
}

function found<Declaration>(declaration: Declaration | undefined, name: string): Declaration {
  if (!declaration) throw new Error(`${name} is not declared`);
  return declaration;
}
