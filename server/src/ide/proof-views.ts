// A member's proof in the terms of the protocol: places for spans, and one shape for all that is listed or drawn.
import type { ConcreteView, Condition, Counterexample, Profile, StateView, StepView, ValueView } from "../results/proof";
import type { Span } from "../core/span";
import type {
  HeapNode,
  Picture,
  Place,
  ProofCondition,
  ProofCounterexample,
  ProofProfile,
  ProofState,
  ProofStep,
} from "../protocol";

export type PlaceOf = (span: Span) => Place;

export function conditionView({ id, outcome, goal, message, ms, span, focus }: Condition, placeOf: PlaceOf): ProofCondition {
  return { id, outcome, goal, message, ms, place: placeOf(span), focus: placeOf(focus) };
}

export function stepView({ span, parts, ...rest }: StepView, placeOf: PlaceOf): ProofStep {
  return { ...rest, place: placeOf(span), parts: parts.map((part) => stepView(part, placeOf)) };
}

export function stateView({ variables, permissions, facts, run }: StateView): ProofState {
  return {
    variables: variables.map(({ name, ...rest }) => ({ text: name, ...rest })),
    permissions: permissions.map(({ resource, ...rest }) => ({ text: resource, ...rest })),
    facts,
    ...(run && { run: run.map(({ name, ...rest }) => ({ text: name, ...rest })) }),
  };
}

export function counterexampleView({ status, start, failure }: Counterexample): ProofCounterexample {
  return { confirmed: status === "confirmed", start: pictureOf(start), failure: pictureOf(failure) };
}

export function profileView({ quantifiers, hint }: Profile, placeOf: PlaceOf): ProofProfile {
  return { quantifiers: quantifiers.map(({ span, ...rest }) => ({ ...rest, place: span && placeOf(span) })), hint };
}

function pictureOf({ variables, heap }: ConcreteView): Picture {
  const slot = ({ text, object }: ValueView) => ({ value: text, target: object === undefined ? undefined : `object ${object}` });
  const objects = heap.objects.map(({ id, label, fields }): HeapNode => ({
    id: `object ${id}`,
    kind: "object",
    title: label,
    slots: fields.map(({ value, ...field }) => ({ ...field, ...slot(value) })),
  }));
  const predicates = heap.predicates.map(({ name, amount, args }, index): HeapNode => ({
    id: `predicate ${index}`,
    kind: "predicate",
    title: name,
    amount,
    slots: args.map((value) => ({ name: "", ...slot(value) })),
  }));
  return { variables: variables.map(({ name, value }) => ({ name, ...slot(value) })), nodes: [...objects, ...predicates] };
}
