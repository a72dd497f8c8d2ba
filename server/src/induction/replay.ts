// A failing run as a method with no loops and no choices, so that the engine words its failure and the panel steps through it.
import { element, eq, integer, not, size, truth, use } from "../core/build";
import { displayName, type Expr } from "../core/expressions";
import type { Printer } from "../core/printer";
import type { Method, Statement } from "../core/program";
import { isWritten } from "./formulas";
import type { Witness } from "./refute";
import type { Choice } from "./sketch/unknowns";
import type { Value } from "./sketch/world";

const MOST_EVENTS = 1500;
const MOST_SHOWN = 6;
const LONGEST_SHOWN = 12;

/** A run that is too long to follow leaves the method as it is. */
export function replayOf(method: Method, { events, inputs }: Witness, printer: Printer): Method {
  if (events.length > MOST_EVENTS) return method;
  const body = events.flatMap((event): Statement[] => {
    if (event.kind === "statement") return event.statement.kind === "label" ? [] : [event.statement];
    if (event.kind === "exit") return [];
    if (event.kind === "choice") {
      const { variable, value } = event.choice;
      const facts = inputs.includes(event.choice) ? pins(use(variable), value) : [];
      return facts.map((assertion) => ({ kind: "assume", span: variable.span, title: "", assertion }));
    }
    if (event.kind === "head") {
      const blame = event.first
        ? { error: "invariant.not.established", lead: "The invariant is not established before the loop" }
        : { error: "invariant.not.preserved", lead: "The loop's body does not preserve the invariant" };
      return event.statement.invariants
        .filter(isWritten)
        .map((assertion) => ({ kind: "assert", span: assertion.span, blame, assertion }));
    }
    const { statement, holds } = event;
    const { condition } = statement;
    const blame = { error: `${statement.kind}.failed`, lead: "Cannot evaluate the condition" };
    const title = `${printer.expression(condition)} is ${holds}`;
    return [
      {
        kind: "assume",
        span: condition.span,
        title,
        blame,
        assertion: holds ? condition : { ...not(condition), span: condition.span },
      },
    ];
  });
  return { ...method, body, decreases: [] };
}

function pins(target: Expr, value: Value): Expr[] {
  if (typeof value === "string") return [];
  if (typeof value !== "object") return [eq(target, typeof value === "number" ? integer(value) : truth(value))];
  return [
    eq(size(target), integer(value.length)),
    ...value.flatMap((each, place) => pins(element(target, integer(place)), each)),
  ];
}

/** Such as `n = 2, a = [1, 0]`. */
export function inputsText(inputs: readonly Choice[]): string {
  const text = (value: Value): string =>
    typeof value === "object"
      ? `[${value.slice(0, LONGEST_SHOWN).map(text).join(", ")}${value.length > LONGEST_SHOWN ? ", …" : ""}]`
      : String(value);
  const shown = inputs.slice(0, MOST_SHOWN).map(({ variable, value }) => `${displayName(variable.name)} = ${text(value)}`);
  return [...shown, ...(inputs.length > MOST_SHOWN ? ["…"] : [])].join(", ");
}
