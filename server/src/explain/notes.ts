// What hovers say: of each access, statement, loop and quantifier, and of the member as a whole.
import { append } from "../core/maps";
import { isWritten, spelled } from "../core/origin";
import { outermost, type Span } from "../core/span";
import { allExpressions, bodyExpressions, contractExpressions } from "../core/traversal";
import { EMPTY_HEAP, type FinishedRun, type Heap, sameLocations, type Share, type Step, type Use } from "../engine";
import type { Balance, Note, Remark } from "../results/proof";
import { accessClaims } from "./accesses";
import { type Claim, remark, remarksOf } from "./claims";
import type { StateContext } from "./context";
import { Executions } from "./executions";
import { needsOf } from "./needs";
import { asked, entriesOf, held, sharesOf } from "./permissions";
import { triggerClaims } from "./triggers";
import { Viewpoint } from "./viewpoint";

const DRAWN = remark("What the wand's own state lacks is drawn into its footprint");
const WHEN: Partial<Record<Step["action"]["kind"], string>> = {
  establish: "before the loop",
  invariant: "before an iteration",
  preserve: "after an iteration",
};

/** What there is to say of a place, one time that it is passed. It may take the solver, so it is worked out on demand. */
interface Pass {
  readonly span: Span;
  /** The statement or clause. None for what is the same on every path. */
  readonly owner?: Step;
  readonly claims: () => Claim[];
}

export class Hovers {
  private readonly passes: Pass[] = [];
  private readonly statements: { readonly step: Step; readonly uses: readonly Use[] }[] = [];

  constructor(
    readonly run: FinishedRun,
    private readonly onClaim?: (claim: Claim) => void,
  ) {
    const { member } = run;
    const executions = new Executions(run);
    const texts = allExpressions([...contractExpressions(member), ...bodyExpressions(member)]);
    const earlier = new Set(allExpressions(texts.filter(({ kind }) => kind === "old")));
    const quantifiers = texts.filter((each) => each.kind === "quantifier");
    const moved = new Map<Step, Use[]>();
    for (const step of run.trace.steps) {
      for (const each of step.triggerings) {
        const source = quantifiers.find(({ variables }) => variables.at(0) === each.variables.at(0));
        const isOwn = source && isWritten(source) && source.span.start < source.body.span.start;
        const head = isOwn && { ...source.span, end: source.body.span.start };
        if (head) this.passes.push({ span: head, claims: () => triggerClaims(run, source, each, quantifiers) });
      }
      const enclosing = executions.enclosing(step);
      if (enclosing.some(({ action }) => action.kind === "wellformed")) continue;
      const owner = enclosing.find(({ action }) => action.kind !== "conjunct") ?? step;
      const packaging = enclosing
        .slice(1)
        .some(({ action }) => action.kind === "statement" && action.statement.kind === "package");
      for (const use of step.uses) {
        if (!use.inner) append(moved, owner, use);
        if (!isWrittenIn(step, use)) continue;
        const isOld = earlier.has(use.resource);
        const claims = (): Claim[] => {
          const at = new Viewpoint(run, { ...stateBefore(owner), heap: use.heap }, use.path, owner.span);
          const when = isOld ? "in that earlier state" : (WHEN[owner.action.kind] ?? "here");
          const isApart = packaging || isOld || owner.action.kind === "invariant";
          const own = accessClaims(at, isApart ? { ...use, after: undefined } : use, when);
          return packaging && use.kind === "take" ? [...own, DRAWN] : own;
        };
        this.passes.push({ span: use.resource.span, owner, claims });
      }
      if (step !== owner) continue;
      const uses = moved.get(step) ?? [];
      this.passes.push({ span: stepSpan(step), owner, claims: () => stepClaims(run, step, uses) });
      if (step.action.kind === "statement") this.statements.push({ step, uses });
    }
    this.passes.push({ span: member.nameSpan, claims: () => needsOf(run) });
  }

  /** The innermost note at an offset, or with none all notes. All that comes from one use of a macro is one note. */
  notes(offset?: number): Note[] {
    const { file, start, end } = this.run.member.span;
    const places = new Map<string, Pass[]>();
    for (const pass of this.passes) {
      const span = outermost(pass.span);
      const isWanted = offset === undefined || (span.start <= offset && offset < span.end);
      if (isWanted && span.file === file && start <= span.start && span.end <= end)
        append(places, `${span.start} ${span.end}`, { ...pass, span });
    }
    const size = ([{ span }]: readonly Pass[]): number => span.end - span.start;
    const notes: Note[] = [];
    for (const passes of [...places.values()].sort((a, b) => size(a) - size(b))) {
      const remarks = this.remarksOn(passes);
      if (remarks.length > 0) notes.push({ span: passes[0].span, remarks });
      if (offset !== undefined && notes.length > 0) break;
    }
    return notes;
  }

  balances(): Balance[] {
    return this.statements.flatMap(({ step, uses }) => {
      const { takes, gives } = exchange(this.run, step, uses);
      const texts = (at: Viewpoint, shares: readonly Share[]): string[] =>
        asked(at, shares).permissions.map((each) => at.context.reifier.print(each));
      const [before, after] = viewpointsOf(this.run, step);
      const gains = texts(after, gives);
      const losses = texts(before, takes).filter(
        (each) => !gains.includes(each) || gains.splice(gains.indexOf(each), 1).length === 0,
      );
      return gains.length + losses.length > 0 ? [{ span: outermost(step.span), gains, losses }] : [];
    });
  }

  /** A place that is passed several times says each thing once, and tells apart the paths that differ. */
  private remarksOn(passes: readonly Pass[]): Remark[] {
    const byOwner = new Map<Step | undefined, Remark[]>();
    for (const { owner, claims } of passes) {
      for (const claim of claims()) {
        this.onClaim?.(claim);
        for (const each of remarksOf(claim, this.run.options.printer)) append(byOwner, owner, each);
      }
    }
    const key = ({ text, place }: Remark): string => `${text} ${place?.start ?? ""}`;
    const groups = [...new Map([...byOwner].map((each) => [each[1].map(key).join(), each])).values()];
    return groups.flatMap(([owner, remarks]) => {
      const twins = groups.filter(([other]) => other?.span === owner?.span && other?.action.kind === owner?.action.kind);
      return [
        ...(twins.length > 1 ? [{ text: "On one path:" }] : []),
        ...new Map(remarks.map((each) => [key(each), each])).values(),
      ];
    });
  }
}

function stateBefore({ action, state, previous }: Step): Step["state"] {
  return action.kind === "invariant" ? state : (previous?.state ?? state);
}

function viewpointsOf(run: FinishedRun, step: Step): [before: Viewpoint, after: Viewpoint] {
  const { before, after, span, state } = step;
  return [new Viewpoint(run, stateBefore(step), before, span), new Viewpoint(run, state, after, span)];
}

/** Not in the text of a callee, a predicate or a macro, which other uses share. */
function isWrittenIn({ action, span }: Step, { resource }: Use): boolean {
  if (resource.span.use !== undefined || (action.kind === "conjunct" && action.arguments)) return false;
  return resource.span.file === span.file && span.start <= resource.span.start && resource.span.end <= span.end;
}

/** A loop's note is on its head, so that it does not answer for every blank in its body. */
function stepSpan({ action, span }: Step): Span {
  return action.kind === "invariant" && !span.use ? { ...span, end: Math.min(span.end, span.start + "while".length) } : span;
}

/** What one heap has more of than another. */
function surplus(context: StateContext, heap: Heap, other: Heap): Share[] {
  const { t } = context.run;
  const changed = (from: Heap, against: Heap): Heap =>
    new Map([...from].filter(([family, table]) => table !== against.get(family)));
  const others = entriesOf(context, changed(other, heap));
  const own = entriesOf(context, changed(heap, other));
  const minus = (share: Share, among: readonly Share[]): Share => ({
    ...share,
    amount: t.sub(
      share.amount,
      t.sum(among.filter((each) => each.family === share.family && sameLocations(each, share)).map(({ amount }) => amount)),
    ),
  });
  const vanished = others
    .filter((share) => minus(share, own).amount === share.amount)
    .map((share) => ({ ...share, amount: t.negate(share.amount) }));
  return [...own.map((share) => minus(share, others)), ...vanished].filter(({ amount }) => t.le(amount, t.zero) !== t.true);
}

/** What a statement takes and gives. */
function exchange(run: FinishedRun, step: Step, uses: readonly Use[]): { readonly takes: Share[]; readonly gives: Share[] } {
  const kind = step.action.kind === "statement" ? step.action.statement.kind : undefined;
  if (kind === "assert" || kind === "cut" || kind === "assume" || kind === "refute") return { takes: [], gives: [] };
  const [{ context }] = viewpointsOf(run, step);
  const former = step.previous?.state.heap ?? EMPTY_HEAP;
  const moved = (way: Use["kind"]): Share[] =>
    uses
      .filter((use) => use.kind === way)
      .map((use) => guarded(run, step, use))
      .filter(({ amount }) => context.history.resolve(amount) !== run.t.zero);
  if (kind === "new") return { takes: [], gives: surplus(context, step.state.heap, former) };
  if (kind === "package") return { takes: surplus(context, former, step.state.heap), gives: moved("give").slice(-1) };
  return { takes: moved("take"), gives: moved("give") };
}

function stepClaims(run: FinishedRun, step: Step, uses: readonly Use[]): Claim[] {
  const { action, frame = EMPTY_HEAP, state, previous, span } = step;
  const { fields, predicates } = run.declarations.program;
  const hasHeap = fields.length + predicates.length > 0;
  const [before, after] = viewpointsOf(run, step);
  const holding = (at: Viewpoint, label: string, heap: Heap, empty?: string): Claim[] =>
    at.path.dead ? [] : [{ kind: "held", at, label, empty, ...held(at, sharesOf(at, heap)) }];
  if (action.kind === "invariant" && hasHeap && previous) {
    // The frame is named as it was before the loop, whose body may assign to its variables.
    const outside = new Viewpoint(run, stateBefore(previous), previous.before, span);
    const framed = previous.after.dead ? [] : holding(outside, "Framed out", frame, "nothing");
    return [...holding(after, "The body sees", state.heap, "no permission"), ...framed];
  }
  if (action.kind !== "statement") return [];
  const { statement } = action;
  const { takes, gives } = exchange(run, step, uses);
  const taking = statement.kind === "package" ? { label: "Footprint", empty: "empty" } : { label: "Takes" };
  const flow: Claim[] = [
    { kind: "asked", at: before, ...taking, ...asked(before, takes) },
    { kind: "asked", at: after, label: "Gives", ...asked(after, gives) },
  ];
  if (statement.kind !== "call") return flow;
  const callee = run.declarations.method(statement.method);
  const { printer } = run.options;
  const clauses = (word: "requires" | "ensures"): Claim[] => {
    // A frame is no postcondition to the user, and what a type implies is no clause.
    const own = callee[word].filter((each) => isWritten(each) || !each.reason?.goal);
    const lines = own.map((each) =>
      each.reason?.code === "assigns.exceeded"
        ? `\`${spelled(callee)}\`: \`${each.reason.goal ?? printer.expression(each)}\``
        : `\`${spelled(callee)}\` ${word}: \`${(word === "requires" ? printer.precondition?.(each) : undefined) ?? printer.expression(each)}\``,
    );
    return lines.filter((line, i) => i === 0 || line !== lines[i - 1] || !own[i].reason).map((line) => remark(line));
  };
  const stays = after.isReachable ? holding(before, "The frame that stays", frame, hasHeap ? "empty" : undefined) : [];
  return [...clauses("requires"), ...clauses("ensures"), ...flow, ...stays];
}

/** A resource under a condition of its assertion counts only there. */
function guarded(run: FinishedRun, step: Step, { share, wild, path }: Use): Share {
  const { t } = run;
  const guard = t.all(path.branchesSince(step.before));
  return { ...share, amount: t.when(guard, wild ? t.add(share.amount, run.wildcard()) : share.amount) };
}
