// What hovers say: of each access, each statement, each loop and the member as a whole.
import type { Balance, Note, Notes, Remark } from "../results/proof";
import { append } from "../core/maps";
import { outermost, type Span } from "../core/span";
import { isOperation } from "../logic/term";
import {
  EMPTY_HEAP,
  type FinishedRun,
  type Heap,
  sameLocations,
  type Share,
  type Snapshot,
  type Step,
  tableOf,
  type Use,
} from "../engine";
import { aliasOf } from "./facts";
import { needsOf } from "./needs";
import { amountText, permissionText, sharesOf } from "./permissions";
import { evidentAmount, lastMoves } from "./provenance";
import { listed } from "./remarks";
import type { Executions } from "./executions";
import { branchesOf, contextAt, type LineOf, type StateContext } from "./context";

/** How far back a value is looked for. */
const MOST_EARLIER = 30;
const DRAWN: Remark = { text: "What the wand's own state lacks is drawn into its footprint" };

export function notesOf(run: FinishedRun, executions: Executions, lineOf: LineOf): Notes {
  const context = (step: Step, state: Snapshot): StateContext => {
    const earlier: Step[] = [];
    for (let each = executions.enclosing(step).at(-1)?.previous; each && earlier.length < MOST_EARLIER; each = each.previous)
      earlier.unshift(each);
    return contextAt(run, earlier, state, branchesOf(run, step.before), step.before, lineOf);
  };
  const bySpan = new Map<string, Note[]>();
  const note = (span: Span, remarks: readonly Remark[]): void => {
    const place = outermost(span);
    const { file, start, end } = run.member.span;
    if (remarks.length > 0 && place.file === file && start <= place.start && place.end <= end)
      append(bySpan, `${place.start} ${place.end}`, { span: place, remarks });
  };
  const balances: Balance[] = [];
  const inners = new Map<Step, Use[]>();
  for (const step of run.trace.steps) {
    const enclosing = executions.enclosing(step);
    if (enclosing.some(({ action }) => action.kind === "wellformed")) continue;
    const owner = enclosing.find(({ action }) => action.kind !== "conjunct") ?? step;
    const scope = owner.action.kind === "invariant" ? owner.state : (owner.previous?.state ?? owner.state);
    for (const use of step.uses) {
      const packaging = enclosing
        .slice(1)
        .some(({ action }) => action.kind === "statement" && action.statement.kind === "package");
      const remarks = isWrittenIn(step, use)
        ? accessRemarks(context(step, { ...scope, heap: use.heap }), packaging ? { ...use, after: undefined } : use)
        : [];
      note(use.resource.span, packaging && use.kind === "take" && remarks.length > 0 ? [...remarks, DRAWN] : remarks);
      if (!use.inner) append(inners, owner, use);
    }
    if (step !== owner) continue;
    const [before, after] = [context(step, scope), context(step, step.state)];
    note(stepSpan(step), stepRemarks(before, after, step, inners.get(step) ?? []));
    if (step.action.kind !== "statement") continue;
    const { takes, gives } = exchange(before, after, step, inners.get(step) ?? []);
    const [gains, losses] = [gives.filter((each) => !takes.includes(each)), takes.filter((each) => !gives.includes(each))];
    if (gains.length + losses.length > 0) balances.push({ span: outermost(step.span), gains, losses });
  }
  const start = run.trace.steps.find(({ action }) => action.kind === "precondition");
  if (start) note(run.member.nameSpan, needsOf(context(start, start.state), executions, start));
  return { notes: [...bySpan.values()].map(mergeNotes), balances };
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

/** A place that is passed in several ways, as an invariant is, says each thing once. */
function mergeNotes(notes: readonly Note[]): Note {
  const remarks = notes.flatMap((each) => each.remarks);
  return {
    span: notes[0].span,
    remarks: [...new Map(remarks.map((each) => [`${each.text} ${each.place?.start ?? ""}`, each])).values()],
  };
}

/** What one heap has more of than another. */
function surplus(context: StateContext, heap: Heap, other: Heap): Share[] {
  const { t } = context.run;
  const changed = (from: Heap, against: Heap): Heap =>
    new Map([...from].filter(([family, table]) => table !== against.get(family)));
  const others = sharesOf(context, changed(other, heap));
  const own = sharesOf(context, changed(heap, other));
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

function accessRemarks(context: StateContext, { kind, share, wild, value, heap, path, after, resource }: Use): Remark[] {
  const { run, reifier, history } = context;
  const { t } = run;
  if (kind === "give") return listed("Gained here", [permissionText(context, share)]);
  const needs =
    wild && (kind === "read" || share.amount === t.zero) ? "any positive amount" : `\`${amountText(context, share)}\``;
  const need: Remark = { text: `Needed ${kind === "read" ? "to read it" : kind === "write" ? "to write it" : "here"}: ${needs}` };
  const held = history.resolve(evidentAmount(run, heap, path, share));
  const table = tableOf(heap, share.family);
  const others = sharesOf(context, new Map([[share.family, table]])).filter(
    (each) => !run.knowledge.holds(path, t.not(run.theories.allEqual(each.args, share.args))) || each.range,
  );
  if ((share.range !== undefined || held === t.zero) && others.length > 0) {
    const lost = lastMoves(run, after, path, share, "lost").map(({ text, step }) => ({
      text: `It was ${text}`,
      place: step.span,
    }));
    return [
      ...listed(
        table.kind === "total" ? "Held here through" : "Held here only if it is one of",
        others.map((each) => permissionText(context, each)),
      ),
      need,
      ...lost,
    ];
  }
  const depends = isOperation(held, "ite") ? ", which depends on the branch taken" : "";
  const remarks: Remark[] = [{ text: `Held here: \`${amountText(context, { amount: held })}\`${depends}` }, need];
  const enough = kind === "read" || wild ? t.positive(held) : t.le(share.amount, held);
  if (held !== t.zero)
    remarks.push(
      ...lastMoves(run, after, path, share, "gained").map(({ text, step }) => ({ text: `Origin: ${text}`, place: step.span })),
    );
  if (!run.knowledge.holds(path, enough)) {
    remarks.push(
      ...lastMoves(run, after, path, share, "lost").map(({ text, step }) => ({
        text: `${held === t.zero ? "It" : "The rest"} was ${text}`,
        place: step.span,
      })),
    );
  }
  const shown =
    kind === "read" && value && held !== t.zero && resource.kind === "field"
      ? aliasOf(context, value, reifier.print(resource))
      : undefined;
  return [...remarks, ...listed("Value", shown === undefined ? [] : [shown])];
}

function texts(context: StateContext, shares: readonly Share[]): string[] {
  return shares.map((each) => permissionText(context, each));
}

/** What a statement takes and gives. */
function exchange(
  before: StateContext,
  after: StateContext,
  step: Step,
  uses: readonly Use[],
): { readonly takes: string[]; readonly gives: string[] } {
  const kind = step.action.kind === "statement" ? step.action.statement.kind : undefined;
  const former = step.previous?.state.heap ?? EMPTY_HEAP;
  const moved = (way: Use["kind"], context: StateContext): string[] =>
    texts(
      context,
      uses
        .filter((use) => use.kind === way)
        .map((use) => guarded(context, step, use))
        .filter(({ amount }) => context.history.resolve(amount) !== context.run.t.zero),
    );
  if (kind === "assert" || kind === "cut" || kind === "assume" || kind === "refute") return { takes: [], gives: [] };
  if (kind === "new") return { takes: [], gives: texts(after, surplus(after, step.state.heap, former)) };
  if (kind === "package")
    return { takes: texts(before, surplus(before, former, step.state.heap)), gives: moved("give", after).slice(-1) };
  return { takes: moved("take", before), gives: moved("give", after) };
}

function stepRemarks(before: StateContext, after: StateContext, step: Step, uses: readonly Use[]): Remark[] {
  const { action, frame = EMPTY_HEAP, state } = step;
  const { fields, predicates } = before.run.declarations.program;
  const hasHeap = fields.length + predicates.length > 0;
  if (action.kind === "invariant" && hasHeap) {
    return [
      ...listed("The body sees", texts(after, sharesOf(after, state.heap)), "no permission"),
      ...listed("Framed out", texts(before, sharesOf(before, frame)), "nothing"),
    ];
  }
  if (action.kind !== "statement") return [];
  const { statement } = action;
  const { takes, gives } = exchange(before, after, step, uses);
  const flow = [
    ...(statement.kind === "package" ? listed("Footprint", takes, "empty") : listed("Takes", takes)),
    ...listed("Gives", gives),
  ];
  if (statement.kind !== "call") return flow;
  const callee = before.run.declarations.method(statement.method);
  const clauses = (word: "requires" | "ensures"): Remark[] =>
    callee[word].flatMap((each) => listed(`\`${callee.name}\` ${word}`, [before.reifier.print(each)]));
  return [
    ...clauses("requires"),
    ...clauses("ensures"),
    ...flow,
    ...listed("The frame that stays", texts(before, sharesOf(before, frame)), hasHeap ? "empty" : undefined),
  ];
}

/** A resource under a condition of its assertion counts only there. */
function guarded({ run }: StateContext, step: Step, { share, wild, path }: Use): Share {
  const { t } = run;
  const guard = t.all(path.branchesSince(step.before));
  return { ...share, amount: t.when(guard, wild && share.amount === t.zero ? run.wildcard() : share.amount) };
}
