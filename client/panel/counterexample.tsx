// Values on which a condition fails, at the member's start and at the failure.
import { useState } from "preact/hooks";
import type { Picture, ProofCounterexample } from "../../server/src/protocol";
import { Heap } from "./heap";
import { Missing, Section, Toggle, useFolding, useReply } from "./widgets";

const MOST_VALUES = 16;

export function Counterexample({ handle, condition }: { handle: string; condition: number }) {
  const { reply } = useReply("counterexample", { handle, condition });
  const [moment, setMoment] = useState<"start" | "failure">("failure");
  const found = reply && "value" in reply ? reply.value : null;
  const tools = found && (
    <>
      <span class={found.confirmed ? "badge confirmed" : "badge"}>{found.confirmed ? "confirmed" : "possible"}</span>
      <div class="tools">
        {(["start", "failure"] as const).map((each) => (
          <Toggle on={moment === each} onClick={() => setMoment(each)}>
            At the {each}
          </Toggle>
        ))}
      </div>
    </>
  );
  const missing = reply && ("problem" in reply ? reply : { problem: "The solver offers no values for this failure." });
  return (
    <Section title="Counterexample" tools={tools}>
      {found ? <Values found={found} picture={found[moment]} /> : <Missing reply={missing} waiting="Looking for values…" />}
    </Section>
  );
}

function Values({ found, picture }: { found: ProofCounterexample; picture: Picture }) {
  // Boxes with nothing in them say no more than the list of values.
  const isDrawn = picture.nodes.some(({ kind, slots }) => kind === "predicate" || slots.length > 0);
  // An object that goes by the name of its variable has that on its box.
  const undrawn = picture.variables.filter(
    ({ name, value, target }) => !isDrawn || value !== name || !picture.nodes.some(({ id }) => id === target),
  );
  const [variables, more] = useFolding(undrawn, MOST_VALUES);
  return (
    <>
      <p class="note">
        {found.confirmed
          ? "A run from the values at the start reproduces the failure."
          : "The solver cannot rule these values out, but a run did not reproduce the failure. The proof may only lack a fact."}
      </p>
      <ul class="values">
        {variables.map(({ name, value }) => (
          <li>
            <code>
              {name}
              <span class="dim"> = </span>
              <span class="value">{value === name ? "an object" : value}</span>
            </code>
          </li>
        ))}
      </ul>
      {more}
      {isDrawn && <Heap picture={picture} />}
    </>
  );
}
