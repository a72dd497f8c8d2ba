// A new precondition must not make a member verify by cutting off a part of it.
//
//     method set(x: Ref) { if (x == null) { x.f := 1 } }
//
// verifies under `requires acc(x.f)`, but only because no run enters the branch any more. So the member is executed twice with
// no check assumed, without the new clauses and with them, and each point that the first can reach, the second must reach too.
import { all } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { remember } from "../../core/maps";
import type { FunctionDeclaration, Member, Method } from "../../core/program";
import type { Span } from "../../core/span";
import { allExpressions, bodyExpressions, conjuncts } from "../../core/traversal";
import { type FinishedRun, type Heap, runMember, type Step } from "../../engine";
import type { Path } from "../../logic/path";
import type { Term } from "../../logic/term";
import { clauseLists, type Draft, withClauses, withMember } from "../draft";
import { isNew } from "../blocks";
import type { DraftVerifier, Failure } from "../trial";

/** In the solver's resource units, for each path. More would find deeper contradictions, and slow every draft with a quantifier. */
const BUDGET = 200_000;
/** Of predicates inside predicates. */
const DEEPEST = 4;

/** The start of a statement or a branch, an access or a check, on one of the paths that lead to it. */
interface Point {
  readonly span: Span;
  readonly kind: string;
  readonly path: Path;
  readonly step: Step;
}

/** Of a draft that still fails, only the points before the failure count: from there on, ghost code may be missing. */
export function keepsReachable(verifier: DraftVerifier, draft: Draft, name: string, failure?: Failure): boolean {
  const member = verifier.member(draft, name);
  if (member.kind === "predicate" || !member.requires.some(isNew)) return true;
  // A new invariant would assume again what the precondition brought in.
  const former = clauseLists(member).reduce<Member>((rest, _, index) => {
    const list = clauseLists(rest)[index];
    return withClauses(
      rest,
      list,
      list.clauses.filter((each) => !isNew(each)),
    );
  }, member);
  const options = { ...verifier.options, unchecked: true, traceOnly: true };
  const [before, after] = [former, member].map(
    (each) => new Reach(runMember(verifier.slice(withMember(draft, each), name), name, options)),
  );
  const last = failure?.steps.at(-1);
  const end = before.run.trace.steps.find(({ action, span }) => span === last?.span && action.kind === last.action.kind);
  const points = last ? before.points.filter(({ step }) => step.id < (end?.first ?? 0)) : before.points;
  // The solver has one context at a time, so all questions about one run come before those about the other.
  try {
    if (!member.requires.filter(isNew).every((clause) => after.admits(guardsOf(clause)))) return false;
    const lostCases = casesOf(member).filter((each) => !after.admits(each));
    // Paths share their starts, so one answer for a late point settles many before it.
    const lostPoints = points.toReversed().filter((point) => !after.reaches(point));
    after.run.session.close();
    return !lostCases.some((each) => before.admits(each)) && !lostPoints.some(({ path }) => before.isFeasible(path));
  } finally {
    for (const { run } of [before, after]) run.session.close();
  }
}

function guardsOf(clause: Expr): Expr[] {
  return clause.kind === "binary" && clause.operator === "implies" ? [clause.left, ...guardsOf(clause.right)] : [];
}

/** The cases of the parameters that the written contract tells apart, such as `x == null` in `ensures x == null ==> r == 0`. */
function casesOf({ parameters, requires, ensures }: FunctionDeclaration | Method): Expr[][] {
  const isOfParameters = (part: Expr): boolean =>
    part.kind === "variable"
      ? parameters.some(({ name }) => name === part.name)
      : ["binary", "unary", "integer", "null"].includes(part.kind);
  const clauses = [...requires, ...ensures].filter((each) => !isNew(each)).flatMap(conjuncts);
  return clauses.map(guardsOf).filter((guards) => guards.length > 0 && allExpressions(guards).every(isOfParameters));
}

function pointsOf(step: Step, inBody: ReadonlySet<Span>, member: Member): Point[] {
  const { action, span, before, after, uses, checks } = step;
  const parts = [
    ...uses.map(({ resource, path }) => ({ span: resource.span, kind: "access", path, step })),
    ...checks.filter(({ reason }) => !reason.lack).map(({ reason, path }) => ({ span: reason.span, kind: "check", path, step })),
  ].filter((each) => inBody.has(each.span));
  if (action.kind === "branch") return [{ span, kind: String(action.holds), path: after, step }];
  const isStart =
    action.kind === "postcondition" || action.kind === "preserve" || (action.kind === "statement" && !isNew(action.statement));
  return isStart
    ? [{ span: action.kind === "postcondition" ? member.nameSpan : span, kind: action.kind, path: before, step }, ...parts]
    : parts;
}

class Reach {
  readonly points: readonly Point[];
  /** The steps that bring in resources. What their predicates hold and say may contradict the path. */
  private readonly gains: readonly Step[];
  private readonly contents = new Map<Step, Term>();
  private readonly answers = new Map<Path, boolean>();

  constructor(readonly run: FinishedRun) {
    const { member, trace } = run;
    const inBody = new Set(allExpressions(bodyExpressions(member)).flatMap((each) => (isNew(each) ? [] : [each.span])));
    this.points = trace.steps.flatMap((step) => pointsOf(step, inBody, member));
    this.gains = trace.steps.filter(
      ({ action }) =>
        action.kind === "precondition" || (action.kind === "statement" && ["inhale", "call"].includes(action.statement.kind)),
    );
  }

  reaches({ span, kind }: Point): boolean {
    return this.points.some((each) => each.span === span && each.kind === kind && this.isFeasible(each.path));
  }

  /** Whether some state meets the precondition and these conditions. */
  admits(conditions: readonly Expr[]): boolean {
    const start = this.gains.at(0);
    if (!start) return true;
    const condition = this.run.evaluate(all(conditions), start.state, start.after);
    return this.isFeasible(this.run.knowledge.extend(start.after, condition, "branch"));
  }

  isFeasible(path: Path): boolean {
    const { t, session } = this.run;
    return remember(this.answers, path, () => {
      if (path.dead) return false;
      if ([...this.answers].some(([other, feasible]) => feasible && other.extends(path))) return true;
      const facts = this.gains
        .filter(({ after }) => path.extends(after))
        .map((step) => remember(this.contents, step, () => this.unfolded(step.after, step.state.heap, DEEPEST)));
      return session.prove(path, t.not(t.all(facts)), BUDGET) !== "proved";
    });
  }

  /** What would be known if the instances in the heap were unfolded. */
  private unfolded(path: Path, heap: Heap, depth: number): Term {
    const { run } = this;
    const { t } = run;
    const instances = [...heap].flatMap(([family, table]) =>
      family.kind === "predicate" && table.kind === "chunks" ? table.chunks.map((chunk) => ({ family, chunk })) : [],
    );
    if (depth === 0 || instances.length === 0) return t.true;
    let rest: Heap = new Map([...heap].filter(([{ kind }]) => kind !== "predicate"));
    const facts = instances.map(({ family, chunk }) => {
      const opened = run.open(path, family, chunk, { heap: rest, exact: true });
      const held = t.positive(chunk.amount);
      // The heap that an instance gives under a condition is of use only under that condition.
      if (run.knowledge.holds(path, held)) rest = opened.value;
      return t.implies(held, opened.facts);
    });
    return t.all([...facts, this.unfolded(path, rest, depth - 1)]);
  }
}
