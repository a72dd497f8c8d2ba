// A failing check as concrete values, and whether the interpreter agrees.
import type { Variable } from "../core/expressions";
import { spelled } from "../core/origin";
import type { Program } from "../core/program";
import type { ConcreteView, Counterexample, FieldView, ValueView } from "../results/proof";
import { Rational } from "../core/rational";
import { outermost } from "../core/span";
import { randomChoices, type Choices } from "../concrete/choices";
import { runMethod } from "../concrete/run";
import { NULL, show, type Value } from "../concrete/values";
import type { Term } from "../logic/term";
import type { Family, FinishedRun, Heap, Obligation, Snapshot, Step } from "../engine";
import type { Path } from "../logic/path";
import { Model } from "./model";
import { constantName, coordinatesOf, shownField } from "./fields";
import type { Position } from "./states";
import { variablesOf } from "./variables";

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

const DEPTH_SHOWN = 2;

/** `steps` are those on the way, up to and with the one that has the check. */
export function counterexampleOf(
  run: FinishedRun,
  check: Obligation,
  position: Position,
  steps: readonly Step[],
  whole?: Program,
): Counterexample | undefined {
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
  const labels = objectLabels(run, model, states, steps);
  const [first, last] = states.map(({ state, cells }, index) =>
    concreteView(run, model, labels, index === 0 ? run.member.parameters : variablesOf(run), state, cells),
  );
  return {
    status: isConfirmed(run, check, choicesFrom(model, variables, [...states[0].cells, ...touched]), whole)
      ? "confirmed"
      : "possible",
    start: first,
    failure: last,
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

function concreteView(
  run: FinishedRun,
  model: Model,
  labels: ReadonlyMap<string, string>,
  declared: readonly Variable[],
  { store }: Snapshot,
  cells: readonly Cell[],
): ConcreteView {
  const objects = new Map<string, { id: string; label: string; fields: FieldView[] }>();
  const textOf = (value: Value): string => {
    if (value.kind === "ref") return labels.get(show(value)) ?? `object ${value.id}`;
    if (value.kind === "map") return `{${value.entries.map(([key, each]) => `${textOf(key)}: ${textOf(each)}`).join(", ")}}`;
    if (!("elements" in value)) return value.kind === "abstract" ? value.name : value.value.toString();
    const elements = value.elements.map(textOf).join(", ");
    return value.kind === "seq" ? `[${elements}]` : `{${elements}}`;
  };
  const view = (term: Term): ValueView => {
    const value = model.value(term);
    const text = model.isCut(term) ? `${textOf(value).slice(0, -1)}, …]` : textOf(value);
    if (value.kind !== "ref" || value.id === NULL.id) return { text };
    if (!objects.has(show(value))) objects.set(show(value), { id: show(value), label: text, fields: [] });
    return { text, object: show(value) };
  };
  const variables = declared.flatMap((variable) => {
    const value = store.get(variable.name);
    return value ? [{ name: spelled(variable), value: view(value) }] : [];
  });
  const held = new Map<string, Cell & { readonly sum: Rational }>();
  for (const cell of cells.filter(({ amount }) => model.number(amount).sign > 0)) {
    const key = `${cell.family.name} ${cell.args.map((each) => show(model.value(each))).join()}`;
    const before = cell.summed ? Rational.ZERO : (held.get(key)?.sum ?? Rational.ZERO);
    held.set(key, { ...cell, sum: cell.folded ? before : before.plus(model.number(cell.amount)) });
  }
  const predicates = [];
  for (const { family, args, value, sum } of held.values()) {
    const amount = sum.sign === 0 ? "folded" : sum.compare(Rational.ONE) === 0 ? "write" : sum.toString();
    if (family.kind === "predicate") predicates.push({ name: family.name, amount, args: args.map(view) });
    else {
      const { owner, name, selector } = shownField(run, model, family.name, args[0]);
      const { object = "", text } = view(owner);
      const path = (labels.has(object) ? text : `(${text})`) + selector;
      objects.get(object)?.fields.push({ name, path, amount, value: view(value) });
    }
  }
  return { variables, heap: { objects: [...objects.values()], predicates } };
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
          : cells.find(
              ({ family, args }) =>
                family.kind === "field" && family.name === unknown.field && show(model.value(args[0])) === show(unknown.receiver),
            )?.value;
      return term ? model.value(term) : random.value(question);
    },
  };
}

function isConfirmed(
  { declarations, member }: FinishedRun,
  { blame, reason }: Obligation,
  choices: Choices,
  whole = declarations.program,
): boolean {
  if (member.kind !== "method" || !member.body) return false;
  const { outcome } = runMethod(whole, member.name, { choices });
  if (outcome.kind !== "wrong" || outcome.member !== member.name || outcome.reason !== (reason.plainCode ?? reason.code))
    return false;
  const [found, expected] = [outermost(outcome.span), outermost(blame.span)];
  return found.file === expected.file && found.start < expected.end && expected.start < found.end;
}
