// Where the solver's time goes: the slowest conditions, and the quantifiers that one of them instantiates most.
import { useState } from "preact/hooks";
import type { ProofCondition } from "../../server/src/protocol";
import { breakable, Icon, Link, Missing, Section, useFolding, useReply } from "./widgets";

/** A member that takes the solver this long has its profile unfolded. */
const SLOW_MS = 1000;
const MOST_CONDITIONS = 3;
const MOST_QUANTIFIERS = 6;

export function Profile({ handle, conditions }: { handle: string; conditions: readonly ProofCondition[] }) {
  const undecided = ({ outcome }: ProofCondition) => Number(outcome === "inconclusive");
  const ranked = conditions.toSorted((a, b) => undecided(b) - undecided(a) || b.ms - a.ms);
  const [shown, more] = useFolding(ranked, MOST_CONDITIONS);
  const [chosen, choose] = useState(ranked.at(0)?.id);
  if (chosen === undefined) return null;
  const total = conditions.reduce((sum, { ms }) => sum + ms, 0);
  return (
    <Section title="Profile" folded={total < SLOW_MS && !conditions.some(undecided)}>
      <h3>Solver time: {duration(total)}</h3>
      {shown.map(({ id, outcome, goal, ms, focus }) => (
        <div key={id} class={id === chosen ? "row chosen" : "row"}>
          <button class="row grow" aria-current={id === chosen} onClick={() => choose(id)}>
            <Icon name={outcome} label={outcome} />
            <code class="grow">{breakable(goal)}</code>
            <Bar share={ms / total} text={duration(ms)} />
          </button>
          <Link place={focus} />
        </div>
      ))}
      {more}
      <h3>Quantifier instances in the chosen condition</h3>
      <Quantifiers key={chosen} handle={handle} condition={chosen} />
    </Section>
  );
}

function Quantifiers({ handle, condition }: { handle: string; condition: number }) {
  const { reply } = useReply("profile", { handle, condition });
  const { quantifiers = [], hint } = reply && "value" in reply ? reply.value : {};
  const [shown, more] = useFolding(quantifiers, MOST_QUANTIFIERS);
  if (!reply || "problem" in reply) return <Missing reply={reply} waiting="Counting…" />;
  return (
    <>
      {hint !== undefined && (
        <p class="banner">{hint.split("`").map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</p>
      )}
      {quantifiers.length === 0 && <p class="note">No quantifier is instantiated.</p>}
      {shown.map(({ label, place, instances }) => (
        <div class="row quantifier">
          <code class="grow">{breakable(label)}</code>
          <Bar share={instances / quantifiers[0].instances} text={instances.toLocaleString("en")} />
          {place ? <Link place={place} /> : <span class="where dim">built in</span>}
        </div>
      ))}
      {more}
    </>
  );
}

function Bar({ share, text }: { share: number; text: string }) {
  return (
    <span class="bar" style={{ "--share": `${Math.round(100 * share) || 0}%` }}>
      {text}
    </span>
  );
}

function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
