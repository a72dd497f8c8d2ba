// The box in which an assertion is tried. It is tried again at each step that is shown.
import { useState } from "preact/hooks";
import type { AtStep, ProofTrial } from "../../server/src/protocol";
import type { Draft } from "./model";
import { Icon, Missing, useReply } from "./widgets";

const SUMMARIES: Record<ProofTrial["outcome"], string> = {
  proved: "It holds here.",
  failed: "It might not hold here.",
  inconclusive: "The solver cannot decide it.",
  invalid: "This is not an assertion.",
};

export function Trial({ at, draft }: { at: AtStep; draft: Draft }) {
  const [{ text, tried }, setShown] = useState({ ...draft });
  const change = (part: Partial<Draft>) => setShown({ ...Object.assign(draft, part) });
  const submit = (event: Event) => {
    event.preventDefault();
    change({ tried: text.trim() });
  };
  return (
    <form class="trial" onSubmit={submit}>
      <div class="row">
        <input
          class="grow"
          aria-label="Assertion"
          placeholder="Try an assertion in this state"
          spellcheck={false}
          value={text}
          onInput={(event) => change({ text: event.currentTarget.value })}
        />
        <button class="primary">Try</button>
      </div>
      <div aria-live="polite">{tried !== "" && tried === text.trim() && <Outcome at={at} assertion={tried} />}</div>
    </form>
  );
}

function Outcome({ at, assertion }: { at: AtStep; assertion: string }) {
  const { reply, pending } = useReply("attempt", { ...at, assertion });
  if (pending || !reply) return <Missing waiting="Trying…" />;
  if ("problem" in reply) return <Missing reply={reply} waiting="" />;
  const { outcome, messages } = reply.value;
  return (
    <p class="row">
      <Icon name={outcome} label={outcome} />
      <span>{messages.length > 0 ? messages.join(" ") : SUMMARIES[outcome]}</span>
    </p>
  );
}
