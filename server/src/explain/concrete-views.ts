// Pictures of a state in which every value is known, whether a model of the solver or a run gave it.
import { allFields, type Chunk, type Heap } from "../concrete/heap";
import type { Cell } from "../concrete/machine";
import type { Snapshot } from "../concrete/run";
import { NULL, show, type Value } from "../concrete/values";
import type { Variable } from "../core/expressions";
import { spelled } from "../core/origin";
import type { Printer } from "../core/printer";
import { Rational } from "../core/rational";
import type { ConcreteView, FieldView, ValueView, VariableView } from "../results/proof";

/** `isCut` if it is a sequence that is longer than the value shows. */
export interface Shown {
  readonly value: Value;
  readonly isCut?: boolean;
}

/** A location with the amount zero is inside a predicate instance. */
export interface ConcreteState {
  readonly variables: readonly (Shown & { readonly name: string })[];
  readonly fields: readonly (Shown & { owner: Value; name: string; selector: string; amount: Rational })[];
  readonly predicates: readonly { readonly name: string; readonly args: readonly Shown[]; readonly amount: Rational }[];
}

/** `labels` has the names of objects. One that has none is called after a variable that holds it. */
export function concreteView(state: ConcreteState, labels: ReadonlyMap<string, string>): ConcreteView {
  const objects = new Map<string, { id: string; label: string; fields: FieldView[] }>();
  const taken = new Set(labels.values());
  const labelOf = (value: Value) =>
    labels.get(show(value)) ?? state.variables.find((each) => show(each.value) === show(value) && !taken.has(each.name))?.name;
  const textOf = (value: Value): string => {
    if (value.kind === "ref") return labelOf(value) ?? (value.id < 0 ? `new object ${-value.id}` : `object ${value.id}`);
    if (value.kind === "map") return `{${value.entries.map(([key, each]) => `${textOf(key)}: ${textOf(each)}`).join(", ")}}`;
    if (!("elements" in value)) return value.kind === "abstract" ? value.name : show(value);
    const elements = value.elements.map(textOf).join(", ");
    return value.kind === "seq" ? `[${elements}]` : `{${elements}}`;
  };
  const view = ({ value, isCut }: Shown): ValueView => {
    const text = isCut ? `${textOf(value).slice(0, -1)}, …]` : textOf(value);
    if (value.kind !== "ref" || value.id === NULL.id) return { text };
    if (!objects.has(show(value))) objects.set(show(value), { id: show(value), label: text, fields: [] });
    return { text, object: show(value) };
  };
  const amountText = (amount: Rational) =>
    amount.sign === 0 ? "folded" : amount.compare(Rational.ONE) === 0 ? "write" : amount.toString();
  const variables = state.variables.map((each) => ({ name: each.name, value: view(each) }));
  for (const field of state.fields) {
    const { object = "", text } = view({ value: field.owner });
    const path = (labelOf(field.owner) === undefined ? `(${text})` : text) + field.selector;
    objects.get(object)?.fields.push({ name: field.name, path, amount: amountText(field.amount), value: view(field) });
  }
  const predicates = state.predicates.map(({ name, args, amount }) => ({
    name,
    amount: amountText(amount),
    args: args.map(view),
  }));
  return { variables, heap: { objects: [...objects.values()], predicates } };
}

/** The variables and fields of a picture, and how they compare with the one before. */
export function valuesIn(now: ConcreteView, before: ConcreteView | undefined): VariableView[] {
  const entries = ({ variables, heap }: ConcreteView) => [
    ...variables.map(({ name, value }) => ({ key: name, name, value })),
    ...heap.objects.flatMap(({ id, fields }) =>
      fields.map(({ name, path, value }) => ({ key: `${id} ${name}`, name: path, value })),
    ),
  ];
  const former = new Map((before ? entries(before) : []).map(({ key, value }) => [key, value.object ?? value.text]));
  return entries(now).map(({ key, name, value: { text, object } }) => ({
    name,
    value: text === name ? "an object" : text,
    change: !former.has(key) ? "added" : former.get(key) === (object ?? text) ? "same" : "changed",
  }));
}

/** A state of the interpreter. `unread` gives the value of a cell that the run never read, where there is one worth showing. */
export function stateOfRun(
  { store, heap }: Snapshot,
  declared: readonly Variable[],
  { fields }: Printer,
  unread: (cell: Cell) => Value | undefined,
): ConcreteState {
  const valued = <Rest extends object>(cell: Cell | undefined, rest: Rest) => {
    const value = cell && (cell.value ?? unread(cell));
    return value ? [{ ...rest, value }] : [];
  };
  const held = ({ key }: Chunk) => heap.reduce((sum, each) => (each.key === key ? sum.plus(each.amount) : sum), Rational.ZERO);
  const distinct = <Each extends Chunk>(chunks: readonly Each[]) => [...new Map(chunks.map((each) => [each.key, each])).values()];
  const instances: Heap = heap.filter(({ kind }) => kind !== "wand");
  return {
    variables: declared.flatMap((each) => valued(store.get(each.name), { name: spelled(each) })),
    fields: distinct(allFields(instances)).flatMap((chunk) => {
      const name = fields?.name(chunk.name) ?? chunk.name;
      return valued(chunk.cell, { owner: chunk.args[0], name, selector: `.${name}`, amount: held(chunk) });
    }),
    predicates: distinct(instances.filter((each) => each.kind === "predicate")).map((chunk) => ({
      name: chunk.name,
      args: chunk.args.map((value) => ({ value })),
      amount: held(chunk),
    })),
  };
}
