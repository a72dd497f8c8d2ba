// The permissions that a method's body needs, found by experiment: the body alone is verified with more, and then with less.
import { access, all, and, binary, given, integer, mul, placed, WILDCARD } from "../trees/build";
import type { Expr } from "../core/expressions";
import { uniqueName } from "../core/origin";
import type { Method } from "../core/program";
import { rewrite } from "../core/rewriting";
import { allExpressions, asksPermissions, assertionParts, bodyExpressions, conjuncts, isPure } from "../core/traversal";
import { type FinishedRun, runMember, type Step } from "../engine";
import { subterms } from "../logic/term";
import { type Claim, remark } from "./claims";
import { Viewpoint } from "./viewpoint";

/** Each trial verifies the body once. With none left, nothing is said. */
const MOST_TRIALS = 80;
const MOST_ADDED = 8;
const FINEST_FRACTION = 1024n;

type Clauses = readonly Expr[];

/** The solver cannot tell, or it would take too long. */
class Unknown extends Error {}

export function needsOf(run: FinishedRun): Claim[] {
  const { member } = run;
  const { fields, predicates } = run.declarations.program;
  const at = entryOf(run);
  if (member.kind !== "method" || !member.body || !at || fields.length + predicates.length === 0) return [];
  // A body that asks how much is held may verify with less, and not with more.
  if (bodyExpressions(member).some(asksPermissions)) return [];
  run.session.close();
  try {
    return new Experiment(run, member).claims(at);
  } catch (error) {
    if (error instanceof Unknown) return [];
    throw error;
  }
}

/** Verifies the method's body with another precondition and no postcondition. A recursive call keeps the real contract. */
function runBody({ declarations: { program }, options }: FinishedRun, method: Method, requires: Clauses): FinishedRun {
  const copy = { ...method, name: uniqueName(method.name, 0), requires, ensures: [], decreases: [] };
  const trial = { solver: options.solver, printer: options.printer, assume: options.assume, impatient: true };
  return runMember({ ...program, methods: [...program.methods, copy] }, copy.name, { ...trial, stopsAt: () => true });
}

function entryOf(run: FinishedRun): Viewpoint | undefined {
  const start = run.trace.steps.find(({ action }) => action.kind === "precondition");
  return start && new Viewpoint(run, start.state, start.after, run.member.nameSpan);
}

interface Trial {
  readonly run: FinishedRun;
  /** Without the facts that could not be stated for want of a permission. */
  readonly clauses: Clauses;
  readonly verifies: boolean;
}

class Experiment {
  private trials = 0;

  constructor(
    private readonly run: FinishedRun,
    private readonly method: Method,
  ) {}

  claims(at: Viewpoint): Claim[] {
    const required = this.method.requires.flatMap(conjuncts);
    const first = this.attempt(required);
    const enough = first.verifies ? first : this.completed(first);
    if (!enough || first.clauses.length < required.length || !isConsistent(enough.run, first.verifies)) return [];
    const clauses = this.pruned(enough.clauses);
    const claims: Claim[] = [];
    const used = new Set(allExpressions(clauses).flatMap((each) => this.locationOf(each) ?? []));
    const isUnused = (each: Expr): boolean => !isPure(each) && !clauses.includes(each) && !used.has(this.locationOf(each) ?? "");
    const unused = required.filter((each) => isUnused(each) && at.canWrite(each));
    const least = this.lowered(this.narrowed(clauses), denominatorOf(enough.run));
    const permissions = least?.filter((each) => !isPure(each)) ?? [];
    if (least && permissions.every((each) => at.canWrite(each)) && (permissions.length > 0 || !required.every(isPure)))
      claims.push({ kind: "needs", at, clauses: least, permissions });
    if (first.verifies) claims.push({ kind: "unused", at, rest: clauses, permissions: unused });
    else if (claims.length > 0) claims.push(remark("With its precondition as it is, the body lacks a permission"));
    return claims;
  }

  private attempt(clauses: Clauses): Trial {
    if (++this.trials > MOST_TRIALS) throw new Unknown();
    const run = runBody(this.run, this.method, clauses);
    const { verdict, diagnostics } = run.result;
    if (verdict === "inconclusive") throw new Unknown();
    const unframed = clauses.find((each) => isPure(each) && each.span === diagnostics.at(0)?.span);
    return unframed
      ? this.attempt(clauses.filter((each) => each !== unframed))
      : { run, clauses, verifies: verdict === "verified" };
  }

  /** Adds all of each location that is lacking, as long as it has a name at the method's start. */
  private completed(failed: Trial, added = 0): Trial | undefined {
    const { run, clauses } = failed;
    const lack = run.trace.steps.flatMap(({ checks }) => checks).find(({ answer }) => answer === "failed")?.reason.lack;
    const at = entryOf(run);
    if (!lack || !at || lack.share.range || added === MOST_ADDED) return undefined;
    const location = at.context.reifier.resource(lack.share);
    if (location?.kind !== "field" && location?.kind !== "predicate") return undefined;
    const guards = lack.path.branchesSince(at.path).flatMap((each) => at.say(each) ?? []);
    run.session.close();
    const whole = placed(access(location), this.method.nameSpan);
    const twin = clauses.find((each) => this.locationOf(each) === this.locationOf(whole));
    if (twin?.kind === "acc" && !twin.amount) return undefined;
    const more = twin ? clauses.map((each) => (each === twin ? whole : each)) : [...clauses, given(guards, whole)];
    const trial = this.attempt(more);
    if (trial.verifies && !keepsBranches(run, trial.run)) return undefined;
    return trial.verifies ? trial : this.completed(trial, added + 1);
  }

  /** Without the permissions that the body can spare. From the last, since a clause may be there only to frame a later one. */
  private pruned(start: Clauses): Clauses {
    return start
      .filter((each) => !isPure(each))
      .reduceRight((clauses, clause) => {
        const without = this.attempt(clauses.filter((each) => each !== clause));
        return without.verifies ? without.clauses : clauses;
      }, start);
  }

  /** A quantified permission gives way to single locations, if the body needs only a few that have names. */
  private narrowed(start: Clauses): Clauses {
    return start
      .filter((each) => each.kind === "quantifier" && !isPure(each))
      .reduceRight((clauses, clause) => {
        const singles = this.completed(this.attempt(clauses.filter((each) => each !== clause)));
        return singles && isConsistent(singles.run, false) ? this.pruned(singles.clauses) : clauses;
      }, start);
  }

  /** Each permission with the least amount that will do. Undefined if one of those is not found. */
  private lowered(start: Clauses, denominator: bigint): Clauses | undefined {
    let clauses = start;
    for (const clause of start.filter((each) => !isPure(each))) {
      let lower = clause;
      for (const leaf of accessesIn(clause)) {
        const [current, before] = [lower, clauses];
        const replaced = (by: Expr): Expr => rewrite(current, (each) => (each === leaf ? by : undefined));
        const trial = (by: Expr): Trial => this.attempt(before.map((each) => (each === current ? replaced(by) : each)));
        if (clause !== leaf && trial(all([])).verifies) return undefined;
        const least = leastOf(leaf, denominator, (by) => trial(by).verifies);
        if (!least) return undefined;
        lower = least === leaf ? current : replaced(least);
        clauses = before.map((each) => (each === current ? lower : each));
      }
    }
    return clauses;
  }

  /** Of a clause for one location, which may stand under a condition. */
  private locationOf(clause: Expr): string | undefined {
    if (clause.kind === "binary" && clause.operator === "implies") return this.locationOf(clause.right);
    return clause.kind === "acc" ? this.run.options.printer.expression(clause.location) : undefined;
  }
}

type Leaf = Extract<Expr, { kind: "acc" }>;

export function accessesIn(assertion: Expr): Leaf[] {
  return assertion.kind === "acc" ? [assertion] : assertionParts(assertion).flatMap(accessesIn);
}

/** The amounts to try are the multiples of one fraction, and a little more than each. */
function leastOf(leaf: Leaf, denominator: bigint, suffices: (permission: Expr) => boolean): Expr | undefined {
  const amounting = (amount: Expr | undefined): Expr => ({ ...leaf, amount });
  if (suffices(amounting(WILDCARD))) return amounting(WILDCARD);
  const nearly = fraction(FINEST_FRACTION * 4n - 1n, FINEST_FRACTION * 4n);
  if (!suffices(amounting(leaf.amount ? mul(nearly, leaf.amount) : nearly))) return leaf;
  const rung = (step: bigint): Expr => {
    const exact = amounting(fraction(step / 2n, denominator));
    return step % 2n === 0n ? exact : and(exact, amounting(WILDCARD));
  };
  // Bisection: `low` does not suffice. More than is given could be a contradiction, with which anything verifies.
  const { amount } = leaf;
  const parts = amount?.kind === "binary" && amount.operator === "fraction" ? [amount.left, amount.right] : [];
  const [top, bottom] = amount && !(amount.kind === "amount" && amount.amount === "write") ? parts : [integer(1), integer(1)];
  if (parts.length === 0 && amount && amount.kind !== "amount") return undefined;
  if (top.kind !== "integer" || bottom.kind !== "integer") return undefined;
  let [low, high] = [1n, (2n * denominator * top.value) / bottom.value];
  while (high - low > 1n) {
    const middle = (low + high) / 2n;
    [low, high] = suffices(rung(middle)) ? [low, middle] : [middle, high];
  }
  const isTight = high % 2n === 1n || !suffices(amounting(mul(nearly, fraction(high / 2n, denominator))));
  return isTight && high > 1n ? rung(high) : undefined;
}

function fraction(numerator: bigint, denominator: bigint): Expr {
  const divisor = gcd(numerator, denominator);
  return binary("fraction", integer(numerator / divisor), integer(denominator / divisor));
}

function gcd(a: bigint, b: bigint): bigint {
  return b === 0n ? a : gcd(b, a % b);
}

/** The least common denominator of the amounts that the run has met. */
function denominatorOf({ trace }: FinishedRun): bigint {
  const amounts = subterms(trace.steps.flatMap(({ uses }) => uses.map(({ share }) => share.amount)));
  const common = amounts
    .map((each) => (each.kind === "number" ? each.value.denominator : 1n))
    .reduce((a, b) => (a * b) / gcd(a, b), 1n);
  if (common > FINEST_FRACTION) throw new Unknown();
  return common;
}

/** A permission to `x.f` under `x == null` only rules that branch out. */
function keepsBranches(before: FinishedRun, after: FinishedRun): boolean {
  const branches = ({ trace }: FinishedRun) => trace.steps.flatMap(({ action }) => (action.kind === "branch" ? [action] : []));
  return branches(before).every(({ statement, holds }) =>
    branches(after).some((each) => each.statement === statement && each.holds === holds),
  );
}

/** Anything verifies after a contradiction. One that comes with permissions of Krait's adding may arise at any step. */
function isConsistent(run: FinishedRun, isAsWritten: boolean): boolean {
  const isLive = ({ after, span, state }: Step): boolean => new Viewpoint(run, state, after, span).isReachable;
  const kind = isAsWritten ? "precondition" : "postcondition";
  const steps = run.trace.steps.filter(({ action }) => action.kind === kind || (!isAsWritten && action.kind === "branch"));
  const consistent = steps.some(({ action }) => action.kind === kind) && steps.every(isLive);
  run.session.close();
  return consistent;
}
