// Runs of a method with pointers or with the machine's integers: which to try, whether one fails at a check, and how to show it.
import { isOfMemory } from "../concrete/blocks";
import { type Choices, randomChoices } from "../concrete/choices";
import type { Cell } from "../concrete/machine";
import type { WentWrong } from "../concrete/outcome";
import { type Entry, pointerView } from "../concrete/pointer-views";
import type { Snapshot } from "../concrete/run";
import { show } from "../concrete/values";
import type { Variable } from "../core/expressions";
import { isHidden, spelled } from "../core/origin";
import type { Member } from "../core/program";
import { outermost, type Span } from "../core/span";
import { allExpressions, bodyExpressions, contractExpressions } from "../core/traversal";
import type { FinishedRun, Obligation } from "../engine";
import { Int, subterms } from "../logic/term";
import { Model } from "./model";
import { spelledAtStart } from "./variables";

const GUIDED = 12;
const MOST_CELLS = 24;

const partsOf = (member: Member) => allExpressions([...contractExpressions(member), ...bodyExpressions(member)]);

export const usesMemory = (member: Member): boolean => partsOf(member).some(({ type }) => isOfMemory(type));
export const usesMachine = (member: Member): boolean =>
  partsOf(member).some((each) => "machine" in each && each.machine !== undefined);

/** The same seed gives the same choices. */
export function choicesByChance(member: Member): (seed: number) => Choices {
  const constants = [...new Set(partsOf(member).flatMap((each) => (each.kind === "integer" ? [each.value] : [])))];
  return (seed) => randomChoices(seed, constants);
}

/** The numbers of a case in which the solver finds the check false. Pointers are left to chance, and cells get the values in order. */
export function choicesFromModel(run: FinishedRun, { path, goal }: Obligation): Choices[] {
  const { steps } = run.trace;
  const variables = new Map([
    ...(steps.find(({ action }) => action.kind === "precondition")?.state.store.entries() ?? []),
    ...steps.flatMap(({ action, state, after }) => {
      const name =
        action.kind === "statement" &&
        action.statement.kind === "declare" &&
        path.extends(after) &&
        action.statement.variable.name;
      return state.store.entries().filter(([each]) => each === name);
    }),
  ]);
  const loads = subterms([...path.since(path.ancestorAt(0)).map(({ fact }) => fact), goal], ({ kind }) => kind !== "forall")
    .filter(
      (each) =>
        each.kind === "application" && each.sort === Int && run.vocabulary.domainFunctions.get(each.symbol)?.memory === "load",
    )
    .slice(0, MOST_CELLS);
  const model = Model.find(run, path, goal, [
    ...new Set([...variables.values(), ...loads.flatMap((each) => [each, ...each.args.slice(1)])]),
  ]);
  if (!model) return [];
  const places = new Map(
    loads.toReversed().map((each) => [
      each.args
        .slice(1)
        .map((arg) => show(model.value(arg)))
        .join(),
      each,
    ]),
  );
  return Array.from({ length: GUIDED }, (_, seed): Choices => {
    const random = randomChoices(seed + 1);
    const cells = loads.filter((each) => [...places.values()].includes(each));
    return {
      ...random,
      value(question) {
        const { unknown, type, lengths } = question;
        const term = unknown.kind === "variable" ? variables.get(unknown.name) : type.kind === "int" ? cells.shift() : undefined;
        return term && !model.isCut(term) && !(lengths && seed % 2 === 1) && !holdsPointers(type)
          ? model.value(term)
          : random.value(question);
      },
    };
  });
}

export const holdsPointers = (type: Variable["type"]): boolean =>
  type.kind === "seq" ? holdsPointers(type.element) : isOfMemory(type);

function overlap(a: Span, b: Span): boolean {
  const [first, second] = [outermost(a), outermost(b)];
  return first.file === second.file && first.start < second.end && second.start < first.end;
}

export function isFailureOf(run: FinishedRun, check: Obligation, { member, reason, span, focus, wording }: WentWrong): boolean {
  if (member !== run.member.name || reason !== (check.reason.plainCode ?? check.reason.code) || !overlap(span, check.blame.span))
    return false;
  if (reason === "integer.overflow") return focus.start === check.reason.span.start && focus.end === check.reason.span.end;
  return wording === undefined || wording === check.reason.text(run.shower(check));
}

/** Those of the variables that the run has read, and what their pointers lead to. */
export function entriesOf(
  { store }: Snapshot,
  variables: readonly Variable[],
  more: readonly (readonly [Variable, Cell])[] = [],
): Entry[] {
  const cells = [...variables.map((each) => [each, store.get(each.name)] as const), ...more];
  const named = cells.flatMap(([variable, cell]) => {
    const value = cell?.value;
    return value && !isHidden(variable) && value.kind !== "memory" && value.kind !== "block"
      ? [
          {
            name:
              variable.origin?.earlier && !variables.some(({ name }) => name === variable.origin?.earlier?.name)
                ? spelledAtStart(variable)
                : spelled(variable),
            value,
          },
        ]
      : [];
  });
  return pointerView(
    named,
    cells.flatMap(([, cell]) => (cell?.value?.kind === "memory" ? [cell.value] : [])),
  );
}
