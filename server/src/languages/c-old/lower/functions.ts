// One verified function as a core method. Its parameters are the C parameters and then the globals that it uses; its results
// are the value that it returns and then the arrays and globals that it writes.
import { eq, size } from "../../../core/build";
import type { Expr, Variable } from "../../../core/expressions";
import { encoding, spelled } from "../../../core/origin";
import type { Method } from "../../../core/program";
import { INT } from "../../../core/types";
import { Abandoned } from "../../../frontend/problems";
import { illTyped, unsupported } from "../problems";
import type { Clause, FunctionDeclaration } from "../syntax/tree";
import { cellType, isArray } from "../types";
import { lowerSizes } from "./arrays";
import { locationsOf, unchangedOutside } from "./assigns";
import { binary, constantOf, everywhere, lengthOf, number, sameShape, useAt, withinType } from "./build";
import { checkType, makeStorage } from "./declarations";
import { lowerFormula } from "./logic";
import { atEntry } from "./moments";
import { write } from "./places";
import { type Moment, Names, type Place, type Scope, type Storage, whole } from "./scope";
import { implied, keepSizes } from "./sizes";
import { lowerBody } from "./statements";
import { type File, type Received, Unit } from "./unit";

export const RESULT = "\\result";

/** An entry has its result even with no contract. */
export function lowerFunction(file: File, declaration: FunctionDeclaration, isEntry = false): Method {
  const { name, nameSpan, span, type } = declaration;
  const specified = file.contracts.get(name);
  const unit = new Unit(file, file.effectsOf(name), name === "main");
  const { code } = unit;
  const scope: Scope = { ...unit.scope, names: new Names(), moments: { Pre: atEntry } };
  const parameters = receiveParameters(scope, declaration);
  for (const each of unit.effects.globals) unit.bindingOf(each);
  if (type.result.kind !== "void") checkType(type.result, nameSpan);
  if (specified && isArray(type.result)) unsupported(nameSpan, "a contract on a function that returns a pointer");
  if (isEntry && (name === "main" || isArray(type.result)))
    unsupported(nameSpan, "comparing main, or a function that returns a pointer");
  const result =
    (isEntry || specified) && type.result.kind === "integer"
      ? whole({ variable: code.variable(RESULT, INT, nameSpan), type: type.result, sizes: [], age: 0, aliases: [] })
      : undefined;
  const contract = specified && lowerContract(scope, specified, parameters, result);
  if (!declaration.body) assumeEffects(unit, contract?.assigned);
  if (declaration.problem) throw new Abandoned(declaration.problem);
  const statements = code.block(() => {
    if (!declaration.body) return;
    if (result && name === "main") write(scope, result, number(0, nameSpan), nameSpan, encoding());
    else if (result) code.assume(rangeOf(result.storage, result.storage.variable));
    lowerBody(scope, { declaration, age: code.age, result, end: code.target(`end of ${name}`), labels: new Map() });
  });

  const { received } = unit;
  const written = received.filter(({ storage }) => storage.entry !== storage.variable);
  const returned = written.filter(({ input, storage }) => typeof input !== "number" || isArray(storage.type));
  const shapes = new Map(
    written.map(({ storage }) => [
      storage.variable.name,
      sameShape(useAt(storage.variable, nameSpan), useAt(entryOf(storage), nameSpan)),
    ]),
  );
  const copies = code.block(() => {
    for (const each of written) {
      const { variable } = each.storage;
      if (!returned.includes(each)) code.emit({ kind: "declare", span: nameSpan, variable, origin: encoding() });
      code.emit({
        kind: "assign",
        span: nameSpan,
        target: useAt(variable, nameSpan),
        value: useAt(entryOf(each.storage), nameSpan),
        origin: encoding(),
      });
    }
  });
  const results = [...(result ? [result.storage] : []), ...returned.map(({ storage }) => storage)];
  const kept = results.flatMap((storage) =>
    [...(shapes.get(storage.variable.name) ?? []), rangeOf(storage, storage.variable) ?? []].flat(),
  );
  const body = keepSizes(code, [...unit.prologue, ...statements], shapes);
  return {
    kind: "method",
    name,
    nameSpan,
    span,
    infersInvariants: true,
    sequencesAreArrays: true,
    parameters: received.map(({ storage }) => entryOf(storage)),
    results: results.map(({ variable }) => variable),
    passing: !isEntry
      ? undefined
      : received.map((each) => ({
          input: typeof each.input === "number" ? each.input : `${each.input.name} ${each.input.nameSpan.start}`,
          result: returned.includes(each) ? each.storage.variable.name : undefined,
        })),
    requires: [...received.flatMap(declaredFacts), ...(contract?.requires ?? [])],
    ensures: contract
      ? [
          ...kept.map((fact) => implied(fact, nameSpan, "a result might not be within its type.")),
          ...contract.ensures,
          ...contract.frame(returned),
        ]
      : [],
    decreases: [],
    body: !declaration.body ? undefined : [...copies, ...body],
  };
}

const entryOf = ({ entry, variable }: Storage): Variable => entry ?? variable;

function rangeOf({ type }: Storage, variable: Variable): Expr | undefined {
  const cells = cellType(type);
  return cells.kind === "integer" ? withinType(useAt(variable, variable.span), cells) : undefined;
}

/** A size may name any scalar parameter, even a later one. */
function receiveParameters(scope: Scope, { type }: FunctionDeclaration): Storage[] {
  const { unit, code, names } = scope;
  const first = unit.received.length;
  const made = type.parameters.map((parameter, place) => {
    const decayed = isArray(parameter.type) ? { ...parameter.type, kind: "pointer" as const } : parameter.type;
    const sizes: (bigint | undefined)[] = [];
    const storage = unit.receive(place, { ...makeStorage(scope, { ...parameter, type: decayed }), sizes }, []);
    names.bind(parameter, { kind: "place", place: whole(storage) });
    return { storage, sizes };
  });
  for (const [place, parameter] of type.parameters.entries()) {
    const [effects, sizes] = code.capture(() => lowerSizes({ ...scope, moment: atEntry, logic: true }, parameter.type));
    if (effects.length > 0) unsupported(parameter.nameSpan, "a side effect in the size of a parameter");
    made[place].sizes.push(...sizes.map((each) => each && constantOf(each)));
    unit.received[first + place] = { ...unit.received[first + place], sizes };
  }
  return made.map(({ storage }) => storage);
}

/** What an input's declaration says of it. A parameter may be longer than its first size. */
function declaredFacts({ input, storage, sizes }: Received): Expr[] {
  const entry = entryOf(storage);
  const array = useAt(entry, entry.span);
  const facts = sizes.flatMap((each, depth) => {
    if (!each) return [];
    return depth === 0 && typeof input === "number"
      ? binary("ge", lengthOf(array), each, entry.span)
      : everywhere(array, depth, (row) => eq(size(row), each));
  });
  const range = rangeOf(storage, entry);
  const name = spelled(storage.variable);
  return [
    ...facts.map((fact) => implied(fact, entry.span, `the array might not have the size that ${name} is declared with.`)),
    ...(range ? [range] : []),
  ];
}

function lowerContract(
  outer: Scope,
  { contract, type, name, nameSpan }: FunctionDeclaration,
  parameters: readonly Storage[],
  result: Place | undefined,
) {
  if (type.parameters.length !== parameters.length) illTyped(nameSpan, `The declarations of ${name} differ in their parameters.`);
  const names = new Names();
  for (const [place, parameter] of type.parameters.entries())
    names.bind(parameter, { kind: "place", place: whole(parameters[place]) });
  const clauses = (keyword: Clause["keyword"]): Clause[] => contract.filter((each) => each.keyword === keyword);
  const entry: Moment = (storage, span) =>
    storage.entry ? storage.entry : unsupported(span, "a global in the contract of main", "Use an assertion.");
  // A scalar parameter means the argument, whatever the body has done to it.
  const exit: Moment = (storage, span) =>
    storage.entry && (isArray(storage.type) || !parameters.includes(storage)) ? storage.variable : entry(storage, span);
  const before = { ...outer, names, moment: entry, moments: { Pre: entry, Here: entry } };
  const value =
    result?.type.kind === "integer" ? { expr: useAt(result.storage.variable, nameSpan), type: result.type } : undefined;
  const after = { ...before, moment: exit, moments: { Pre: entry, Here: exit }, result: value };
  const assigns = clauses("assigns");
  const locations = locationsOf(before, assigns);
  return {
    requires: clauses("requires").map(({ terms }) => lowerFormula(before, terms[0])),
    ensures: clauses("ensures").map(({ terms }) => lowerFormula(after, terms[0])),
    assigned: assigns.length > 0 ? locations.map(({ storage }) => storage) : undefined,
    frame: (written: readonly Received[]): Expr[] =>
      assigns.length === 0
        ? []
        : written.flatMap(
            ({ storage }) => unchangedOutside(locations, storage.variable, () => entryOf(storage), assigns[0]) ?? [],
          ),
  };
}

/** A function with no body writes what `assigns` lists, or else every array and global that is not const. */
function assumeEffects(unit: Unit, assigned: readonly Storage[] | undefined): void {
  if (!assigned)
    for (const each of unit.file.globals.values())
      if (each.kind === "variable" && cellType(each.type).kind === "integer") unit.bindingOf(each);
  for (const storage of assigned ?? unit.received.map((each) => each.storage)) {
    const cells = cellType(storage.type);
    if (cells.kind === "integer" && !cells.constant) unit.noteWritten(storage);
  }
}
