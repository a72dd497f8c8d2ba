// A failing check as concrete values, and whether the interpreter agrees.
import type { Cell as RunCell, Moment } from "../concrete/machine";
import type { Variable } from "../core/expressions";
import { remember } from "../core/maps";
import { isHidden, spelled } from "../core/origin";
import type { Program } from "../core/program";
import type { ConcreteView, Counterexample } from "../results/proof";
import { Rational } from "../core/rational";
import { randomChoices, type Choices } from "../concrete/choices";
import { runMethod, type Snapshot as RunState } from "../concrete/run";
import { NULL, show, type Value } from "../concrete/values";
import type { Term } from "../logic/term";
import type { Family, FinishedRun, Heap, Obligation, Snapshot, Step } from "../engine";
import type { Path } from "../logic/path";
import { type ConcreteState, concreteView, type Shown, stateOfRun } from "./concrete-views";
import {
  choicesByChance,
  choicesFromModel,
  entriesOf,
  holdsPointers,
  isFailureOf,
  usesMachine,
  usesMemory,
} from "./machine-runs";
import { Model } from "./model";
import { constantName, coordinatesOf, shownField } from "./fields";
import type { Position } from "./states";
import { spelledAtStart, variablesOf } from "./variables";

interface Cell {
  readonly family: Family;
  readonly args: readonly Term[];
  readonly amount: Term;
  readonly value: Term;
  /** The amount is all that is held of the location, whatever other cells name it. */
  readonly summed?: boolean;
  /** It is inside a predicate instance. */
  readonly folded?: boolean;
}

export interface Failure {
  readonly counterexample: Counterexample;
  /** The run that confirms it. */
  readonly ran?: Recording & { readonly view: (state: RunState, variables: readonly Variable[]) => ConcreteView };
}

interface Recording {
  readonly start: RunState;
  readonly last: RunState;
  readonly moments: readonly Moment[];
}

const DEPTH_SHOWN = 2;
const MOST_RUNS = 400;

/** `steps` are those on the way, up to and with the one that has the check. */
export function failureAt(
  run: FinishedRun,
  check: Obligation,
  position: Position,
  steps: readonly Step[],
  whole?: Program,
): Failure | undefined {
  const start = steps.find(({ action }) => action.kind === "precondition")?.state ?? position.state;
  const touched = steps
    .flatMap(({ uses }) => uses)
    .flatMap(({ share, value, kind }) => (value && !share.range && kind !== "write" ? [{ ...share, value }] : []));
  // Of what is folded away: the fields of an instance's own arguments, and those that the way has touched.
  const matters = ({ args, value }: Cell, held: readonly Cell[]): boolean =>
    held.some((each) => each.args.includes(args[0])) || touched.some((each) => each.value === value);
  const states = [start, position.state].map((state) => {
    const cells = cellsOf(run, position.path, state.heap, touched);
    const folded = foldedIn(run, position.path, cells, DEPTH_SHOWN);
    return { state, facts: folded.facts, cells: [...folded.cells.filter((each) => matters(each, cells)), ...cells] };
  });
  const informed = run.knowledge.extend(position.path, run.t.all(states.map(({ facts }) => facts)), "assumed");
  const declared = steps.flatMap(({ action, state }) => {
    const name = action.kind === "statement" && action.statement.kind === "declare" ? action.statement.variable.name : undefined;
    return state.store.entries().filter(([each]) => each === name);
  });
  const variables = [...start.store.entries(), ...declared];
  const cells = [...states.flatMap((each) => each.cells), ...touched];
  const roots = [
    ...[...variables, ...position.state.store.entries()].map(([, value]) => value),
    ...cells.flatMap(({ args, amount, value }) => [...args, ...args.flatMap((each) => coordinatesOf(run, each)), amount, value]),
  ];
  const model =
    Model.find(run, informed, check.goal, [...new Set(roots)]) ?? Model.find(run, position.path, check.goal, [...new Set(roots)]);
  if (!model) return undefined;
  const choices = choicesFrom(model, variables, [...states[0].cells, ...touched]);
  const ran = confirmingRun(run, check, choices, whole) ?? machineRun(run, check, whole);
  if (
    ran &&
    (usesMemory(run.member) ||
      (run.member.kind === "method" && run.member.infersInvariants && run.declarations.program.fields.length === 0))
  ) {
    const view = (state: RunState, declared: readonly Variable[]): ConcreteView => ({
      variables: entriesOf(state, declared).map(({ name, text }) => ({ name, value: { text } })),
      heap: { objects: [], predicates: [] },
    });
    const [first, last] = [view(ran.start, run.member.parameters), view(ran.last, variablesOf(run))];
    return { counterexample: { status: "confirmed", start: first, failure: last }, ran: { ...ran, view } };
  }
  if (!ran) {
    const labels = objectLabels(run, model, states, steps);
    const [first, last] = states.map(({ state, cells }, index) =>
      concreteView(stateOfModel(run, model, index === 0 ? run.member.parameters : variablesOf(run), state, cells), labels),
    );
    return { counterexample: { status: "possible", start: first, failure: last } };
  }
  // The model may be of a run that does not exist, since it knows a loop only by its invariant and a callee by its contract.
  const labels = objectLabels(run, model, states.slice(0, 1), []);
  const picture = (state: RunState, declared: readonly Variable[], unread: (cell: RunCell) => Value | undefined) =>
    concreteView(stateOfRun(state, declared, run.options.printer, unread), labels);
  // Any value would do for a cell that the run never read. It gets one only if the start or the failure has it, and keeps that.
  const picked = new Map<RunCell, Value | undefined>();
  const pick = (cell: RunCell) => remember(picked, cell, () => cell.question && choices.value(cell.question));
  const [first, last] = [picture(ran.start, run.member.parameters, pick), picture(ran.last, variablesOf(run), pick)];
  return {
    counterexample: { status: "confirmed", start: first, failure: last },
    ran: { ...ran, view: (state, declared) => picture(state, declared, (cell) => picked.get(cell)) },
  };
}

/** Of a quantified permission, the locations that the way has touched. */
function cellsOf(run: FinishedRun, path: Path, heap: Heap, touched: readonly Cell[]): Cell[] {
  return [...heap].flatMap(([family, table]): Cell[] => {
    if (family.kind === "wand") return [];
    if (table.kind === "chunks") return table.chunks.map((chunk) => ({ family, ...chunk }));
    return touched
      .filter((each) => each.family === family)
      .map(({ args }) => ({
        family,
        args,
        summed: true,
        amount: run.amountAt(heap, family, args, path),
        value: family.stores.get(table.store, args),
      }));
  });
}

/** The fields inside the predicate instances, and what their bodies say, which the model is to respect. */
function foldedIn(run: FinishedRun, path: Path, cells: readonly Cell[], depth: number): { cells: Cell[]; facts: Term } {
  const { t } = run;
  const instances = depth > 0 ? cells.filter(({ family }) => family.kind === "predicate") : [];
  const parts = instances.map((cell) => {
    const held = t.positive(cell.amount);
    const opened = run.open(path, cell.family, cell);
    const inside = cellsOf(run, opened.path, opened.value, []).map((each) => ({
      ...each,
      folded: true,
      amount: t.when(held, each.amount),
    }));
    const deeper = foldedIn(run, opened.path, inside, depth - 1);
    return {
      cells: [...inside.filter(({ family }) => family.kind === "field"), ...deeper.cells],
      facts: t.implies(held, t.and(opened.facts, deeper.facts)),
    };
  });
  return { cells: parts.flatMap((each) => each.cells), facts: t.all(parts.map(({ facts }) => facts)) };
}

/** Each object is called after the first way to reach it from the start, so that it has one name throughout. */
function objectLabels(
  run: FinishedRun,
  model: Model,
  states: readonly { readonly state: Snapshot; readonly cells: readonly Cell[] }[],
  steps: readonly Step[],
): Map<string, string> {
  const labels = new Map([[show(NULL), "null"]]);
  const name = (value: Value, label: string): void => {
    if (value.kind === "ref" && !labels.has(show(value)) && ![...labels.values()].includes(label)) labels.set(show(value), label);
  };
  const parameters = run.member.parameters;
  for (const [index, { state, cells }] of states.entries()) {
    for (const variable of index === 0 ? parameters : variablesOf(run)) {
      const value = state.store.get(variable.name);
      if (value) name(model.value(value), spelled(variable));
    }
    for (const { family, args, value, amount } of index === 0 ? [...cells, ...cells] : []) {
      if (family.kind !== "field" || model.number(amount).sign <= 0) continue;
      const field = shownField(run, model, family.name, args[0]);
      const constant = constantName(run, field.owner);
      if (constant !== undefined) name(model.value(field.owner), constant);
      const owner = labels.get(show(model.value(field.owner)));
      if (owner !== undefined) name(model.value(value), owner + field.selector);
    }
  }
  const variables = variablesOf(run);
  for (const { state } of steps.toReversed()) {
    for (const variable of variables) {
      const value = states.some((each) => each.state.store.get(variable.name)) ? undefined : state.store.get(variable.name);
      if (value && model.has(value)) name(model.value(value), spelled(variable));
    }
  }
  return labels;
}

function stateOfModel(
  run: FinishedRun,
  model: Model,
  declared: readonly Variable[],
  { store }: Snapshot,
  cells: readonly Cell[],
): ConcreteState {
  const shown = (term: Term): Shown => ({ value: model.value(term), isCut: model.isCut(term) });
  const sums = new Map<string, Cell & { readonly sum: Rational }>();
  for (const cell of cells.filter(({ amount }) => model.number(amount).sign > 0)) {
    const key = `${cell.family.name} ${cell.args.map((each) => show(model.value(each))).join()}`;
    const before = cell.summed ? Rational.ZERO : (sums.get(key)?.sum ?? Rational.ZERO);
    sums.set(key, { ...cell, sum: cell.folded ? before : before.plus(model.number(cell.amount)) });
  }
  const held = (kind: Family["kind"]) => [...sums.values()].filter(({ family }) => family.kind === kind);
  return {
    variables: declared.flatMap((variable) => {
      const value = store.get(variable.name);
      const name = declared === run.member.parameters ? spelledAtStart(variable) : spelled(variable);
      return value && !holdsPointers(variable.type) && !isHidden(variable) ? [{ name, ...shown(value) }] : [];
    }),
    fields: held("field").map(({ family, args, value, sum }) => {
      const field = shownField(run, model, family.name, args[0]);
      return { ...field, ...shown(value), owner: model.value(field.owner), amount: sum };
    }),
    predicates: held("predicate").map(({ family, args, sum }) => ({ name: family.name, args: args.map(shown), amount: sum })),
  };
}

/** The model's values where it has any, and small ones elsewhere. */
function choicesFrom(model: Model, variables: readonly (readonly [string, Term])[], cells: readonly Cell[]): Choices {
  const random = randomChoices(1);
  return {
    value(question) {
      const { unknown } = question;
      const term =
        unknown.kind === "variable"
          ? variables.find(([name]) => name === unknown.name)?.[1]
          : unknown.kind === "field" &&
            cells.find(
              ({ family, args }) =>
                family.kind === "field" && family.name === unknown.field && show(model.value(args[0])) === show(unknown.receiver),
            )?.value;
      return term && !holdsPointers(question.type) ? model.value(term) : random.value(question);
    },
  };
}

/** The solver's case says nothing of pointers, and little of what comes after a loop. */
function machineRun(run: FinishedRun, check: Obligation, whole?: Program): Recording | undefined {
  if (!usesMemory(run.member) && !usesMachine(run.member)) return undefined;
  const chance = choicesByChance(run.member);
  for (const choices of [...choicesFromModel(run, check), ...Array.from({ length: MOST_RUNS }, (_, seed) => chance(seed + 1))]) {
    const ran = confirmingRun(run, check, choices, whole);
    if (ran) return ran;
  }
  return undefined;
}

/** The run on these choices, if it goes wrong at the check. */
function confirmingRun(
  run: FinishedRun,
  check: Obligation,
  choices: Choices,
  whole = run.declarations.program,
): Recording | undefined {
  const { member, options } = run;
  if (member.kind !== "method" || !member.body) return undefined;
  const moments: Moment[] = [];
  // The steps of the proof have the statements of this very member, which may be a copy with measures.
  const methods = whole.methods.map((each) => (each.name === member.name ? member : each));
  const { outcome, start, last } = runMethod({ ...whole, methods }, member.name, {
    choices,
    assume: options.assume,
    onMoment: (each) => moments.push(each),
  });
  return start && last && outcome.kind === "wrong" && isFailureOf(run, check, outcome) ? { start, last, moments } : undefined;
}
