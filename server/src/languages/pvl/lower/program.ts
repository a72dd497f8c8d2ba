// Lowers a whole program, and leaves out the members that use something with an error.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Expr } from "../../../core/expressions";
import { append } from "../../../core/maps";
import type { Member, Program } from "../../../core/program";
import type { Span } from "../../../core/span";
import { allExpressions, allStatements, bodyExpressions, contractExpressions } from "../../../core/traversal";
import type { MemberOutline } from "../../../frontend/language";
import { Expansion } from "../../../frontend/problems";
import { checkRecursion } from "../../../frontend/recursion";
import { Globals, type Home, isInline } from "../check/globals";
import { BOOLEAN, isFraction } from "../check/types";
import { attempt, illTyped, unsupported } from "../problems";
import type { Callable, Declaration } from "../syntax/tree";
import { allowOnly } from "./contracts";
import { refuseSynchronisation } from "./cuts";
import { lowerAs } from "./expressions";
import { finalIn } from "./finals";
import { Library } from "./library";
import { lowerLockInvariant, lowerMember } from "./members";
import { settleOverloads } from "./overloads";
import { emptyScope, Work, type World } from "./scope";

export interface LoweredProgram {
  readonly program: Program;
  readonly members: readonly MemberOutline[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A generic member that calls itself at ever larger types would never run out of instances. */
const MAX_INSTANCES = 2000;

const kindOf = ({ kind }: Callable): Member["kind"] => (kind === "function" || kind === "predicate" ? kind : "method");

export function lowerProgram(
  declarations: readonly Declaration[],
  texts: ReadonlyMap<string, string>,
  file: string,
): LoweredProgram {
  return new Lowering(declarations, texts, { file, start: 0, end: 0 }).run();
}

class Lowering {
  private readonly world: World;
  private readonly diagnostics: Diagnostic[];
  /** By name. One that is undefined has an error. */
  private readonly lowered = new Map<string, Member | undefined>();
  private readonly outlines: MemberOutline[] = [];
  /** An ADT with an error lacks axioms, so nothing can be verified. */
  private lacksAxioms = false;
  private expanded = 0;

  constructor(
    declarations: readonly Declaration[],
    texts: ReadonlyMap<string, string>,
    private readonly start: Span,
  ) {
    this.world = {
      texts,
      globals: new Globals(declarations),
      library: new Library(start),
      instances: new Map(),
      overloads: new Map(),
    };
    this.diagnostics = [...this.world.globals.diagnostics];
  }

  run(): LoweredProgram {
    const { globals, library } = this.world;
    settleOverloads(this.world);
    // The library's members are lowered with the instances, if they are used.
    for (const callable of globals.callables) if (callable.span.file === this.start.file) this.declared(callable);
    for (const owner of globals.owners.values()) this.owner(globals.home(owner));
    this.instances();
    this.refuseCircles();
    this.checkArguments();
    const members = usable(this.lowered);
    const parts = [...library.parts(), ...members.values()];
    const isWhole = ({ name }: MemberOutline) =>
      members.get(name) === this.lowered.get(name) && members.has(name) && !this.lacksAxioms;
    return {
      diagnostics: this.diagnostics,
      members: this.outlines
        .map((each) => ({ ...each, valid: each.valid && isWhole(each) }))
        .sort((a, b) => a.span.start - b.span.start),
      program: {
        domains: parts.filter((each) => each.kind === "domain"),
        fields: parts.filter((each) => each.kind === "field"),
        predicates: parts.filter((each) => each.kind === "predicate"),
        functions: parts.filter((each) => each.kind === "function"),
        methods: parts.filter((each) => each.kind === "method"),
      },
    };
  }

  /** Runs a piece of work, and says whether it was free of errors. */
  private checked<Result>(span: Span, action: (work: Work) => Result): { result?: Result; isSound: boolean } {
    const expansion = new Expansion(this.expanded);
    const work = new Work(expansion);
    const result = attempt(span, work.report, () => action(work));
    this.expanded += expansion.nodes;
    for (const each of work.diagnostics) this.diagnostics.push(each);
    return { result, isSound: work.diagnostics.length === 0 };
  }

  /** A generic member is verified once, with types of which nothing is known. */
  private declared(callable: Callable, home?: Home): void {
    const { globals } = this.world;
    const { name, span, damaged } = callable;
    const instance = this.checked(span, () => globals.instance(callable, home)).result;
    const { result, isSound } = this.checked(span, (work) => instance && lowerMember(this.world, work, instance, true));
    const isRepeated = globals.repeated.has(callable);
    // An inline definition is verified where it is used.
    if (isInline(callable)) return;
    if (instance) this.lowered.set(instance.name, isRepeated ? undefined : result);
    this.outlines.push({
      name: instance?.name ?? name.text,
      kind: kindOf(callable),
      span,
      nameSpan: name.span,
      valid: isSound && !damaged && instance !== undefined,
    });
  }

  private owner(home: Home): void {
    const { owner } = home;
    const { globals, library } = this.world;
    if (owner.kind === "adt") {
      this.checked(owner.span, () => library.type(home.type));
      return;
    }
    this.checked(owner.span, () => {
      allowOnly(owner.contract, ["lock_invariant"], "a class");
    });
    for (const { type, isStatic, span } of owner.fields)
      this.checked(span, () => globals.type(type, isStatic ? new Map() : home.types));
    for (const callable of owner.callables) this.declared(callable, home);
    const invariant =
      owner.contract.clauses.length > 0
        ? this.checked(owner.span, (work) => lowerLockInvariant(this.world, work, home)).result
        : undefined;
    if (!invariant) return;
    const { name, kind, span, nameSpan } = invariant;
    this.lowered.set(name, invariant);
    this.outlines.push({ name, kind, span, nameSpan, valid: true });
  }

  /**
   * The other instances need no proof, with two exceptions. Calls between instances could hide a recursion from the proof of
   * termination, and a result that is a frac has a range, of which the generic proof knew nothing.
   */
  private instances(): void {
    const { instances, library } = this.world;
    const described = new Set<string>();
    for (let count = 0; ; count++) {
      const instance = [...instances.values()].find(({ name }) => !this.lowered.has(name));
      const adt = [...library.adts].find(([name]) => !described.has(name));
      if (count > MAX_INSTANCES) {
        this.diagnostics.push(
          unsupported(
            instance?.callable.name.span ?? this.start,
            `A program with more than ${MAX_INSTANCES} instances of generic declarations`,
          ).diagnostic,
        );
        this.lacksAxioms = true;
        return;
      }
      if (instance) {
        const { name, callable } = instance;
        const results = [instance.result, ...instance.yields.map(({ type }) => type)];
        const needsProof = callable.contract.decreases.length > 0 || results.some(isFraction);
        const { result, isSound } = this.checked(callable.span, (work) => lowerMember(this.world, work, instance, needsProof));
        this.lowered.set(name, result);
        if (needsProof)
          this.outlines.push({
            name,
            kind: kindOf(callable),
            span: callable.span,
            nameSpan: callable.name.span,
            valid: isSound && !callable.damaged,
          });
      } else if (adt) {
        described.add(adt[0]);
        const home = this.world.globals.homeOf(adt[1]);
        if (home) this.adt(home);
      } else return;
    }
  }

  private refuseCircles(): void {
    const functions = [...this.lowered.values()].filter((each) => each?.kind === "function");
    for (const [name, errors] of checkRecursion(functions)) {
      this.diagnostics.push(...errors.map((each) => ({ ...each, message: each.message.replace("`result`", "`\\result`") })));
      this.lowered.set(name, undefined);
    }
  }

  private checkArguments(): void {
    const methods = [...this.lowered.values()].filter((each) => each?.kind === "method");
    const refused = methods.map((method) => ({ method, errors: refuseSynchronisation(method, this.lowered) }));
    for (const { method, errors } of refused.filter(({ errors }) => errors.length > 0)) {
      this.diagnostics.push(...errors);
      this.lowered.set(method.name, { ...method, body: undefined });
      for (const [index, each] of this.outlines.entries())
        if (each.name === method.name) this.outlines[index] = { ...each, valid: false };
    }
  }

  private adt(home: Home): void {
    const { globals, library } = this.world;
    const { callables, axioms } = home.owner;
    const signatures = callables.map((callable) =>
      this.checked(callable.span, () => {
        if (callable.kind !== "function" || callable.definition || callable.body)
          throw illTyped(callable.name.span, "An ADT may have only pure functions with no body, and axioms.");
        allowOnly(callable.contract, [], "a function of an ADT");
        globals.instance(callable, home);
      }),
    );
    const laws = axioms.map((axiom) =>
      this.checked(axiom.span, (work) => {
        const body = lowerAs(emptyScope(this.world, work, home), axiom, BOOLEAN);
        const stray = allExpressions([body]).find(
          (each) => ["field", "application", "unfolding"].includes(each.kind) || finalIn(each),
        );
        if (stray) throw illTyped(stray.span, "An axiom may use only the functions of ADTs, and no field or element.");
        library.datatype(home.type).axioms.push({ kind: "axiom", body, span: axiom.span });
      }),
    );
    this.lacksAxioms ||= [...signatures, ...laws].some(({ isSound }) => !isSound);
  }
}

function namesIn(exprs: readonly Expr[]): string[] {
  return allExpressions(exprs).flatMap((each) =>
    each.kind === "application" ? [each.name] : each.kind === "predicate" ? [each.predicate] : [],
  );
}

/** A method whose body uses something broken keeps its contract. */
function usable(lowered: ReadonlyMap<string, Member | undefined>): Map<string, Member> {
  const members = new Map([...lowered].flatMap(([name, member]) => (member ? [[name, member] as const] : [])));
  const isBroken = (name: string) => lowered.has(name) && !members.has(name);
  const broken = new Set([...lowered.keys()].filter(isBroken));
  const users = new Map<string, string[]>();
  for (const [name, member] of broken.size > 0 ? members : []) {
    const exposed = [...contractExpressions(member), ...(member.kind === "method" ? [] : bodyExpressions(member))];
    for (const used of namesIn(exposed)) append(users, used, name);
  }
  for (const name of broken) {
    members.delete(name);
    for (const user of users.get(name) ?? []) broken.add(user);
  }
  for (const [name, member] of members) {
    if (member.kind !== "method" || members.size === lowered.size) continue;
    const calls = allStatements(member.body ?? []).flatMap((each) => (each.kind === "call" ? [each.method] : []));
    if ([...calls, ...namesIn(bodyExpressions(member))].some(isBroken)) members.set(name, { ...member, body: undefined });
  }
  return members;
}
