// Turns each claim of a hover or of the panel into text, reads that back as the user's, and lets the engine judge it.
// See docs/testing-soundness.md.
import { access, all, binary, eq, integer, mul, use, variable, WILDCARD } from "../../src/trees/build";
import { Dependencies } from "../../src/trees/dependencies";
import type { Expr, Variable } from "../../src/core/expressions";
import { replaceVariables, rewrite } from "../../src/core/rewriting";
import { BOOL, PERM, type Type } from "../../src/core/types";
import { type Snapshot, verifyMember } from "../../src/engine";
import type { Claim } from "../../src/explain/claims";
import { accessesIn } from "../../src/explain/needs";
import { typeOf } from "../../src/explain/variables";
import { hasWildcard, type Viewpoint } from "../../src/explain/viewpoint";
import type { Host, Language, ProbedSource, SourceDocument } from "../../src/frontend/language";
import { probeAssertion } from "../../src/ide/probe";
import type { Inspection, StepView } from "../../src/results/proof";
import { inspectWithLoops } from "../../src/search/numbers";
import { type Solver, SolverFailure } from "../../src/solver/solver";

const NOT_SHOWN = ["file", "id", "object", "code", "macro"];
const INTERNAL = /[\w$']*[#@$][\w$']+|\w+!val!\d+|\b(?:undefined|NaN|filler|Snap)\b|\[object Object/g;
/** Stands for the location in a text, since the one under the cursor may be bound by a quantifier. */
const IT = "the_location";
const SLIGHTLY_LESS = binary("fraction", integer(99), integer(100));

export interface Tally {
  /** By the kind of claim. */
  readonly judged: Map<string, number>;
  /** Claims on which the solver reached its limit. */
  undecided: number;
  readonly faults: string[];
}

export const newTally = (): Tally => ({ judged: new Map(), undecided: 0, faults: [] });

export interface Source {
  readonly language: Language;
  readonly file: string;
  readonly text: string;
}

class Fault extends Error {}

export class Judge {
  private readonly parsed = new Map<string, Expr>();

  constructor(
    private readonly source: Source,
    private readonly document: SourceDocument,
    private readonly tally: Tally,
    private readonly probed?: ProbedSource,
  ) {}

  hear(claim: Claim, member: string): void {
    if (claim.kind === "remark") return;
    try {
      this.judge(claim);
      this.tally.judged.set(claim.kind, (this.tally.judged.get(claim.kind) ?? 0) + 1);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      this.tally.faults.push(`${this.source.file}, ${member}: ${claim.kind}: ${error.message}`);
    }
  }

  private judge(claim: Exclude<Claim, { kind: "remark" }>): void {
    const { at } = claim;
    switch (claim.kind) {
      case "fact":
        return this.assert(at, this.read(at, claim.fact));
      case "held":
        return this.assert(at, all(claim.permissions.map((each) => this.read(at, each))));
      case "asked":
        return claim.permissions.forEach((each) => this.read(at, each));
      case "needs":
        return this.judgeNeeds(at, claim.clauses, claim.permissions);
      case "unused":
        for (const each of claim.permissions) this.read(at, each);
        if (claim.rest.some((each) => claim.permissions.includes(each)) || !this.bodyVerifies(at, claim.rest))
          throw new Fault(`the body does not verify without ${this.print(all(claim.permissions))}`);
        return;
      case "amount":
      case "value":
      case "inside":
        return this.judgeAccess(claim);
    }
  }

  private judgeAccess(claim: Extract<Claim, { location: unknown }>): void {
    const { at, location } = claim;
    if (claim.resource.kind === "wand" && !at.canWrite(claim.resource)) return;
    const keys = location.args.map((each, index) => variable(`argument${index}#0`, typeOf(at.run, each)));
    const state = { ...at.state, store: at.state.store.bind(keys, location.args) };
    const resource =
      claim.resource.kind === "field"
        ? { ...claim.resource, receiver: use(keys[0]) }
        : claim.resource.kind === "predicate"
          ? { ...claim.resource, args: keys.map(use) }
          : claim.resource;
    const { span } = resource;
    const about = (subject: Expr, type: Type, operator: "eq" | "ge" | "gt", other: Expr): Expr => {
      const it = variable(IT, type);
      return replaceVariables(this.read(at, binary(operator, use(it), other), [it]), new Map([[IT, subject]]));
    };
    if (claim.kind === "value") return this.assert(at, about(resource, resource.type, "eq", claim.value), state);
    const held: Expr = { kind: "perm", type: PERM, span, resource };
    if (claim.kind === "amount") {
      const operator = ({ exactly: "eq", "at least": "ge", positive: "gt" } as const)[claim.is];
      return this.assert(
        at,
        about(held, PERM, operator, claim.amount ?? { kind: "amount", type: PERM, span, amount: "none" }),
        state,
      );
    }
    const { instance } = claim;
    if (instance.kind !== "predicate") throw new Fault(`${this.print(instance)} is no predicate instance`);
    const folded = access(instance, WILDCARD);
    this.assert(at, this.read(at, folded));
    if (!claim.nested && resource.kind === "field")
      this.assert(at, { kind: "unfolding", type: BOOL, span, access: folded, body: eq(resource, resource) }, state);
  }

  private judgeNeeds(at: Viewpoint, clauses: readonly Expr[], permissions: readonly Expr[]): void {
    const shown = this.print(all(permissions));
    const asRead = clauses.map((each) => (permissions.includes(each) ? this.read(at, each) : each));
    if (!this.bodyVerifies(at, asRead)) throw new Fault(`the body does not verify with ${shown}`);
    for (const permission of permissions) {
      const smaller = accessesIn(permission)
        .filter(({ amount }) => !amount || !hasWildcard(amount))
        .map((leaf) => {
          const amount = leaf.amount ? mul(SLIGHTLY_LESS, leaf.amount) : SLIGHTLY_LESS;
          return rewrite(permission, (each) => (each === leaf ? { ...leaf, amount } : undefined));
        });
      for (const less of [all([]), ...smaller]) {
        const weaker = clauses.map((each) => (each === permission ? less : each));
        if (this.bodyVerifies(at, weaker)) throw new Fault(`of ${shown}, ${this.print(less)} does for ${this.print(permission)}`);
      }
    }
  }

  private bodyVerifies({ run: { member, declarations, options } }: Viewpoint, requires: readonly Expr[]): boolean {
    if (member.kind !== "method") throw new Fault("only a method has a body that needs permissions");
    const { program } = declarations;
    const copy = { ...member, name: "the body", requires, ensures: [], decreases: [] };
    const settings = { solver: options.solver, printer: options.printer, assume: options.assume, stopsAt: () => true };
    return verifyMember({ ...program, methods: [...program.methods, copy] }, copy.name, settings).verdict === "verified";
  }

  private assert({ run, path, state: own }: Viewpoint, assertion: Expr, state: Snapshot = own): void {
    const { verdict, diagnostics } = run.attempt(assertion, state, path);
    if (verdict === "inconclusive") this.tally.undecided++;
    if (verdict === "failed") throw new Fault(`${this.print(assertion).slice(0, 300)}. ${diagnostics[0].message}`);
  }

  private print(expr: Expr): string {
    return this.source.language.printer.expression(expr);
  }

  /** What the front end makes of the expression's text, as in the panel's box for assertions. */
  private read({ scope }: Viewpoint, expr: Expr, more: readonly Variable[] = []): Expr {
    const text = this.print(expr);
    const variables = [...scope.variables, ...more];
    const probe = this.source.language.probe({ ...scope, variables }, text, this.probed);
    const key = `${variables.map(({ name }) => name).join()} ${probe.member} ${probe.site?.offset ?? ""} ${probe.before} ${text}`;
    const known = this.parsed.get(key);
    if (known) return known;
    const probed = probeAssertion(this.source, probe, text, (each) => this.document.analyze(each));
    if ("errors" in probed) throw new Fault(`${text.slice(0, 300)} cannot be read: ${probed.errors[0]}`);
    this.parsed.set(key, probed.assertion);
    return probed.assertion;
  }
}

function texts(value: unknown): string[] {
  if (typeof value === "string") return [value];
  const parts: [string, unknown][] = typeof value === "object" && value ? Object.entries(value) : [];
  return parts.flatMap(([key, part]) => (NOT_SHOWN.includes(key) ? [] : texts(part)));
}

/** Every hover and hint, and the last states of one path to the end and of a path to each failure. */
function* answers(inspection: Inspection, states: number): Generator {
  yield inspection.notes();
  yield inspection.balances();
  const failures = inspection.conditions().filter(({ outcome }) => outcome === "failed");
  const flatten = (steps: readonly StepView[]): StepView[] => steps.flatMap((step) => [...flatten(step.parts), step]);
  for (const condition of [undefined, ...failures.map(({ id }) => id)]) {
    const { steps, target } = inspection.path({ condition });
    if (condition !== undefined && !flatten(steps).some(({ id }) => id === target)) throw new Error("a path misses its failure");
    yield steps;
    for (const { id } of flatten(steps).slice(-states)) yield inspection.state({ condition }, id);
    if (condition !== undefined) yield inspection.counterexample(condition);
  }
}

/** Judges what is said of the valid members from the offset `from` on, and of the last `states` of each path, which know the most. */
export async function judgeFile(
  source: Source,
  host: Host,
  solver: Solver,
  tally: Tally,
  { from = 0, states = 5 } = {},
): Promise<void> {
  const { language, file, text } = source;
  const document = await language.open(file, host);
  const { program, members, sources, assume } = document.analyze(text);
  const dependencies = new Dependencies(program);
  const written = [...sources.values()].join("\n");
  const judge = new Judge(source, document, tally, { file, text, host, program });
  for (const { name } of members.filter(({ valid, span }) => valid && span.file === file && span.start >= from)) {
    const declaration = dependencies.declaration(name);
    if (!declaration) continue;
    const onClaim = (claim: Claim): void => judge.hear(claim, name);
    const options = { solver, printer: language.printer, assume, impatient: true, onClaim };
    try {
      for (const answer of answers(inspectWithLoops(dependencies.slice(declaration), name, options), states)) {
        const odd = texts(answer).find((each) => each.match(INTERNAL)?.some((word) => !written.includes(word)));
        if (odd) tally.faults.push(`${file}, ${name}: an internal name in "${odd.slice(0, 200)}"`);
      }
    } catch (error) {
      if (error instanceof SolverFailure) throw error;
      tally.faults.push(`${file}, ${name}: ${error instanceof Error ? (error.stack ?? error.message) : "it throws"}`);
    }
  }
  document.dispose();
}
