// Where two concrete runs disagree, in the user's terms.
import { UNPLACED, use } from "../../trees/build";
import { spelled } from "../../core/origin";
import { allStatements } from "../../core/traversal";
import type { Behaviour, NamedValue, Difference } from "../../results/comparison";
import type { Expr } from "../../core/expressions";
import type { Printer } from "../../core/printer";
import { REF } from "../../core/types";
import type { FieldChunk } from "../../concrete/heap";
import type { Reason, WentWrong } from "../../concrete/outcome";
import { equal, show, type Value } from "../../concrete/values";
import { isNamed } from "../../concrete/blocks";
import { ALLOCATIONS } from "../../core/memory";
import { spelledAtStart } from "../../explain/variables";
import { differ, hasPointers, inTermsOfPointers, isComparable } from "./memories";
import type { Ending, Observation } from "./testing";
import { both, type Two } from "./product";
import type { Entry } from "./tables";

const FAULTS: Partial<Record<Reason, string>> = {
  "division.by.zero": "divides by zero",
  "integer.overflow": "overflows",
  "seq.index.negative": "uses a negative index",
  "seq.index.length": "uses an index past the end",
  "map.key.contains": "looks up a key that is missing",
};

function objectsIn(value: Value): Value[] {
  if (value.kind === "ref") return value.id === 0 ? [] : [value];
  return (value.kind === "map" ? value.entries.flat() : "elements" in value ? value.elements : []).flatMap(objectsIn);
}

/** Nothing if the two end alike, or both go wrong. */
export function differenceIn(observation: Observation, printer: Printer): Difference | undefined {
  const { endings, args, fields } = observation;
  const failures = endings.filter(({ failure }) => failure).length;
  if (failures === 2) return undefined;
  if (hasPointers([...endings[0].method.parameters, ...endings[0].method.results])) return differenceInMemory(observation);
  const words = new ValuePrinter(observation, printer);
  const found = failures === 0 ? disagreements(observation, words) : [];
  if (failures === 0 && found.length === 0) return undefined;
  const behaviour = ({ failure, choices, method, results }: Ending, index: number): Behaviour => ({
    outputs:
      failures === 0 ? found.map((each) => each[index]) : results.map((each, at) => words.binding(method.results[at].name, each)),
    choices: choices.map(([name, value]) => words.binding(name, value)),
    failure: failure && failureOf(failure),
  });
  const [first, second] = both(endings, behaviour);
  // A variable that is changed goes by its own name, and not by that of its old value.
  const { parameters, passing } = endings[0].method;
  const input = [
    ...args.flatMap((cell, index) => {
      const value = observation.read(cell);
      return value ? [words.binding(passing?.[index].result ?? parameters[index].name, value)] : [];
    }),
    ...words.entries(),
    ...fields.flatMap((chunk) => (chunk.cell.value ? [words.binding(words.location(chunk), chunk.cell.value)] : [])),
  ];
  return { input, first, second };
}

function differenceInMemory({ endings, args, read }: Observation): Difference | undefined {
  const [first, second] = endings;
  const { parameters, results, passing = [] } = first.method;
  // What a block held when it was freed is no result.
  const mayFree = results.some(({ type }) => isNamed(type, ALLOCATIONS));
  const differs = (a: Value, b: Value) =>
    a.kind === "memory" && b.kind === "memory"
      ? !mayFree && differ(a, b, read)
      : isComparable(a) && isComparable(b) && !equal(a, b);
  const hasFailed = endings.some(({ failure }) => failure);
  if (!hasFailed && !first.results.some((each, at) => differs(each, second.results[at]))) return undefined;
  const inputs = args.flatMap(({ value }, at) => (value ? { name: spelledAtStart(parameters[at]), value, at } : []));
  const outputs = both(endings, (ending) =>
    inTermsOfPointers([
      ...inputs.filter(({ at }) => !ending.failure && passing.at(at)?.result === undefined),
      ...ending.results.map((value, at) => ({ name: spelled(ending.method.results[at]), value })),
    ]),
  );
  const [one, other] = both(endings, ({ failure }, index): Behaviour => ({
    outputs: outputs[index].filter(
      (own) => !outputs[1 - index].some(({ name, value }) => name === own.name && value === own.value),
    ),
    choices: [],
    failure: failure && failureOf(failure),
  }));
  return { input: inTermsOfPointers(inputs), first: one, second: other };
}

const failureOf = ({ reason, focus }: WentWrong) => ({ message: FAULTS[reason] ?? "fails a check", span: focus });

/** Objects that the runs have made have no identity in common, so they are matched as they are met, and compared by their fields. */
function disagreements({ endings, args, fields, read, tables }: Observation, words: ValuePrinter): Two<NamedValue>[] {
  const cells = [...args, ...fields.map(({ cell }) => cell)];
  const isNew = (object: Value): boolean => {
    const origin = tables.originOf(object);
    if (origin) return origin.args.flatMap(objectsIn).some(isNew);
    return !cells.some(({ value }) => value && objectsIn(value).some((each) => equal(each, object)));
  };
  const found: Two<NamedValue>[] = [];
  const matched = new Set<string>();
  const check = (names: Two<string>, values: Two<Value | undefined>): void => {
    const [a, b] = values;
    if (!a || !b) return;
    if (!objectsIn(a).some(isNew) || !objectsIn(b).some(isNew)) {
      if (!equal(a, b)) found.push([words.binding(names[0], a), words.binding(names[1], b)]);
    } else if (a.kind === "ref" && !matched.has(show(a))) {
      matched.add(show(a));
      for (const chunk of endings[0].fields.values()) {
        const twin = equal(chunk.args[0], a) ? endings[1].fields.get(`${show(b)}.${chunk.name}`) : undefined;
        if (twin)
          check(
            both(names, (name) => words.field(use({ name: words.spelling(name), type: REF }), chunk.name)),
            [chunk.cell.value, twin.cell.value],
          );
      }
    }
  };
  for (const index of endings[0].results.keys())
    check(
      both(endings, ({ method }) => method.results[index].name),
      both(endings, ({ results }) => results[index]),
    );
  for (const chunk of fields) {
    const [a, b] = endings.map((each) => each.fields.get(chunk.key)?.cell);
    if (a && b && a !== b) check([words.location(chunk), words.location(chunk)], [read(a), read(b)]);
  }
  return found;
}

class ValuePrinter {
  private readonly labels = new Map<string, string>();

  constructor(
    private readonly observation: Observation,
    private readonly printer: Printer,
  ) {
    const { args, endings, fields } = observation;
    const name = (value: Value | undefined, label: string) => {
      if (
        value &&
        ((value.kind === "abstract" && !value.name.endsWith(")")) || objectsIn(value).includes(value)) &&
        !this.labels.has(show(value))
      )
        this.labels.set(show(value), label);
    };
    for (const [index, { value }] of args.entries()) name(value, spelled(endings[0].method.parameters[index]));
    for (const chunk of [...fields, ...fields])
      if (this.labels.has(show(chunk.args[0]))) name(chunk.cell.value, this.location(chunk));
  }

  /** Of a variable of either member. Any other name is shown as it is. */
  spelling(name: string): string {
    const variables = this.observation.endings.flatMap(({ method: { parameters, results, body = [] } }) => [
      ...parameters,
      ...results,
      ...allStatements(body).flatMap((each) => (each.kind === "declare" ? [each.variable] : [])),
    ]);
    const variable = variables.find((each) => each.name === name);
    return variable ? spelled(variable) : name;
  }

  binding(name: string, value: Value): NamedValue {
    const [shown, text] = [this.spelling(name), this.text(value)];
    return { name: shown, value: text === shown ? (value.kind === "ref" ? "an object" : "some value") : text };
  }

  location({ args: [receiver], name }: FieldChunk): string {
    const origin = this.observation.tables.originOf(receiver);
    return this.field(origin ? this.application(origin) : this.expression(receiver), name);
  }

  field(receiver: Expr, field: string): string {
    return this.printer.expression({ kind: "field", receiver, field, type: REF, span: UNPLACED });
  }

  /** The values of domains' functions on the input, such as the length of an array. */
  entries(): NamedValue[] {
    const { tables } = this.observation;
    const isGiven = (value: Value) => value.kind !== "ref" || this.labels.has(show(value));
    return [...tables.entries.values()]
      .filter(({ value, args }) => !tables.originOf(value) && args.every(isGiven))
      .map((entry) => this.binding(this.printer.expression(this.application(entry)), entry.value));
  }

  private application({ application, args }: Entry): Expr {
    return { ...application, args: args.map((each) => this.expression(each)) };
  }

  private expression(value: Value): Expr {
    return use({ name: this.text(value), type: REF });
  }

  private text(value: Value): string {
    const label = this.labels.get(show(value));
    if (label !== undefined) return label;
    if (value.kind === "ref") return value.id === 0 ? "null" : value.id < 0 ? "a new object" : `object${value.id}`;
    if (value.kind === "abstract") return value.name;
    if (value.kind === "map")
      return `{${value.entries.map((entry) => entry.map((each) => this.text(each)).join(": ")).join(", ")}}`;
    if (!("elements" in value)) return show(value);
    const elements = value.elements.map((each) => this.text(each)).join(", ");
    return value.kind === "seq" ? `[${elements}]` : `{${elements}}`;
  }
}
