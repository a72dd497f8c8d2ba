// A failing run as a method with no loops and no choices, so that the engine words its failure and the panel steps through it.
// Each step before the failing one just sets the values that it came to.
import { element, eq, integer, not, size, truth, UNPLACED, use } from "../../trees/build";
import type { Expr, VariableUse } from "../../core/expressions";
import { inferred, isHidden, isWritten } from "../../core/origin";
import type { Printer } from "../../core/printer";
import type { Method, Statement } from "../../core/program";
import { outermost, type Span } from "../../core/span";
import type { Type } from "../../core/types";
import { spelledAtStart } from "../../explain/variables";
import type { Witness } from "./refute";
import type { Event } from "./sampling/execute";
import type { Choice } from "./sampling/unknowns";
import type { SampleValue } from "./sampling/state";

/** Of a longer run only the end is shown. */
const MOST_EVENTS = 600;
/** Of a longer array only the length is kept. */
const LONGEST_KEPT = 32;
const MOST_SHOWN = 6;
const LONGEST_SHOWN = 12;

export function overlap(a: Span, b: Span): boolean {
  const [first, second] = [outermost(a), outermost(b)];
  return first.file === second.file && first.start < second.end && second.start < first.end;
}

export function replayOf(method: Method, { events, inputs, outcome, isAbridged }: Witness, printer: Printer): Method {
  const final = events.at(-1);
  const failing = final ? checksOf(final).filter(({ span }) => overlap(span, outcome.span)) : [];
  const passed = failing.length > 0 ? events.slice(0, -1) : events;
  const parameters = isAbridged ? [] : inputs.filter(({ variable }) => method.parameters.includes(variable));
  const valueAfter = (event: Event): [VariableUse, SampleValue | undefined] | undefined => {
    if (event.kind === "result") return [event.target, event.value];
    if (event.kind !== "choice" || method.parameters.includes(event.choice.variable)) return undefined;
    return [use(event.choice.variable), inputs.includes(event.choice) ? event.choice.value : undefined];
  };
  const [skipped, shown] = isAbridged ? [passed, []] : [passed.slice(0, -MOST_EVENTS), passed.slice(-MOST_EVENTS)];
  const earlier = new Map(skipped.map(valueAfter).flatMap((each) => (each ? [[each[0].name, each]] : [])));
  const body: Statement[] = [
    ...parameters
      .flatMap(({ variable, value }) => pins(use(variable), value))
      .map((fact) => noted(undefined, method.nameSpan, fact)),
    ...[...earlier.values()].flatMap(([target, value]) => setting(target, value, method.nameSpan)),
    ...(skipped.length > 0 ? [noted("(the earlier steps are left out)", method.nameSpan)] : []),
  ];
  // A statement is shown once its values are set, so that the state after its step has them.
  let pending: Statement | undefined;
  for (const event of shown) {
    const change = valueAfter(event);
    if (change) body.push(...setting(...change, pending?.span ?? method.nameSpan));
    else {
      if (pending) body.push(pending);
      pending = stepFor(event, printer);
    }
  }
  return { ...method, decreases: [], body: [...body, ...(pending ? [pending] : []), ...failing] };
}

/** Whether the replay has every value of the run. */
export function isExact({ events }: Witness): boolean {
  const isKept = (value: SampleValue | undefined): boolean =>
    typeof value !== "object" || (value.length <= LONGEST_KEPT && value.every(isKept));
  return events.every((each) =>
    isKept(each.kind === "choice" ? each.choice.value : each.kind === "result" ? each.value : undefined),
  );
}

function noted(spelling: string | undefined, span: Span, fact = truth(true)): Statement {
  return { kind: "inhale", span, origin: inferred(spelling), assertion: { ...fact, span } };
}

function stepFor(event: Event, printer: Printer): Statement | undefined {
  if (event.kind === "test") {
    const { condition } = event.statement;
    return noted(`${printer.expression(condition)} is ${event.holds}`, condition.span);
  }
  if (event.kind !== "statement" || event.statement.kind === "label" || event.statement.kind === "declare") return undefined;
  const { statement } = event;
  return noted(statement.origin ? statement.origin.spelling : printer.statement(statement), statement.span);
}

/** What can go wrong in an event. */
function checksOf(event: Event): Statement[] {
  if (event.kind === "statement") return [event.statement];
  if (event.kind === "test") {
    const { kind, condition } = event.statement;
    const blame = { error: `${kind}.failed`, lead: "Cannot evaluate the condition" };
    const assertion = { ...(event.holds ? condition : not(condition)), span: condition.span };
    return [{ kind: "assume", span: condition.span, origin: inferred("evaluate the condition"), blame, assertion }];
  }
  if (event.kind !== "head") return [];
  const blame = event.first
    ? { error: "invariant.not.established", lead: "The invariant is not established before the loop" }
    : { error: "invariant.not.preserved", lead: "The loop's body does not preserve the invariant" };
  return event.statement.invariants
    .filter(isWritten)
    .map((assertion) => ({ kind: "assert", span: assertion.span, origin: inferred("check the invariant"), blame, assertion }));
}

function setting(target: VariableUse, value: SampleValue | undefined, span: Span): Statement[] {
  const declaration: Statement = { kind: "declare", span, origin: inferred(), variable: { ...target, span } };
  const exact = value === undefined ? undefined : literal(value, target.type);
  if (exact) return [declaration, { kind: "assign", span, origin: inferred(), target, value: exact }];
  return [declaration, ...(value === undefined ? [] : pins(target, value)).map((fact) => noted(undefined, span, fact))];
}

function literal(value: SampleValue, type: Type): Expr | undefined {
  if (typeof value !== "object")
    return typeof value === "string" ? undefined : typeof value === "number" ? integer(value) : truth(value);
  const args =
    type.kind === "seq" && value.length <= LONGEST_KEPT ? value.flatMap((each) => literal(each, type.element) ?? []) : [];
  return args.length === value.length ? { kind: "collection", type, span: UNPLACED, operator: "literal", args } : undefined;
}

function pins(target: Expr, value: SampleValue): Expr[] {
  if (typeof value !== "object") return [literal(value, target.type) ?? []].flat().map((each) => eq(target, each));
  // A sample run has a pair for a pointer.
  if (target.type.kind !== "seq") return [];
  const elements = value.length > LONGEST_KEPT ? [] : value.flatMap((each, place) => pins(element(target, integer(place)), each));
  return [eq(size(target), integer(value.length)), ...elements];
}

type Valued = Pick<Choice, "variable" | "value">;

/** The inputs that the run has assigned to, with their last values. */
export function changedInputs({ inputs, events }: Witness): Valued[] {
  return inputs.flatMap(({ variable, value }) => {
    const last = events.findLast(
      (each) => each.kind === "result" && each.target.name === (variable.origin?.earlier ?? variable).name,
    );
    return last?.kind === "result" && last.value !== undefined && JSON.stringify(last.value) !== JSON.stringify(value)
      ? [{ variable, value: last.value }]
      : [];
  });
}

/** Such as `n = 2, a = [1, 0]`. */
export function inputsText(inputs: readonly Valued[]): string {
  const text = (value: SampleValue): string =>
    typeof value === "object"
      ? `{${value.slice(0, LONGEST_SHOWN).map(text).join(", ")}${value.length > LONGEST_SHOWN ? ", …" : ""}}`
      : String(typeof value === "number" ? BigInt(value) : value);
  const named = inputs.filter(({ variable }) => !isHidden(variable));
  const shown = named.slice(0, MOST_SHOWN).map(({ variable, value }) => `${spelledAtStart(variable)} = ${text(value)}`);
  return [...shown, ...(named.length > MOST_SHOWN ? ["…"] : [])].join(", ");
}
