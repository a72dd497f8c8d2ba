// The state at one step: its goals, permissions, variables and facts, with what has changed.
import { useState } from "preact/hooks";
import type { ProofCondition, ProofState, StateEntry } from "../../server/src/protocol";
import { type Draft, isOpen, type Walk } from "./model";
import { trailTo } from "./steps";
import { Trial } from "./trial";
import { breakable, Icon, Link, Missing, Section, Toggle, useFolding, useReply } from "./widgets";

const GROUPS: readonly (readonly [keyof ProofState, string])[] = [
  ["run", "Values of the run"],
  ["permissions", "Permissions"],
  ["variables", "Variables"],
  ["facts", "Facts"],
];
const SIGNS: Record<StateEntry["change"], string> = { same: "", added: "+", changed: "~", removed: "−" };
const MOST_ENTRIES = 8;
const MOST_GOALS = 3;

interface Props {
  readonly handle: string;
  readonly walk: Walk;
  readonly step: number;
  readonly draft: Draft;
  readonly conditions: readonly ProofCondition[];
}

export function State({ handle, walk: { route, path }, step, draft, conditions }: Props) {
  const { reply, pending } = useReply("state", { handle, route, step });
  const [filter, setFilter] = useState("");
  const [onlyChanges, setOnlyChanges] = useState(false);
  const wanted = ({ text, value = "", change }: StateEntry) =>
    !(onlyChanges && change === "same") && `${text} ${value}`.toLowerCase().includes(filter.trim().toLowerCase());
  const checked = new Set(trailTo(path.steps, step).at(-1)?.conditions);
  const tools = (
    <>
      <input
        type="search"
        placeholder="Filter"
        aria-label="Filter"
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <Toggle on={onlyChanges} onClick={() => setOnlyChanges(!onlyChanges)}>
        Changes
      </Toggle>
    </>
  );
  return (
    <Section title="State" tools={tools}>
      <div class="state" aria-busy={pending}>
        <Goals goals={conditions.filter(({ id }) => checked.has(id))} />
        {reply && "value" in reply ? (
          GROUPS.map(([group, title]) => {
            const all = reply.value[group];
            return (
              all && (
                <Group
                  key={group}
                  title={title}
                  all={group === "variables" && filter === "" ? gathered(all) : all}
                  wanted={wanted}
                />
              )
            );
          })
        ) : (
          <Missing reply={reply} waiting="Fetching the state…" />
        )}
      </div>
      <Trial at={{ handle, route, step }} draft={draft} />
    </Section>
  );
}

/** The variables of which there is nothing to say share one line. */
function gathered(variables: readonly StateEntry[]): readonly StateEntry[] {
  const isPlain = ({ value, change }: StateEntry) => value === undefined && change === "same";
  const names = variables.filter(isPlain).map(({ text }) => text);
  return names.length < 2
    ? variables
    : [{ text: names.join(", "), change: "same" }, ...variables.filter((each) => !isPlain(each))];
}

function Goals({ goals }: { goals: readonly ProofCondition[] }) {
  const [shown, more] = useFolding([...goals.filter(isOpen), ...goals.filter((goal) => !isOpen(goal))], MOST_GOALS);
  if (goals.length === 0) return null;
  return (
    <div role="group" aria-label="Goals">
      <h3>{goals.length === 1 ? "Goal" : "Goals"}</h3>
      {shown.map(({ id, outcome, goal, focus }) => (
        <div key={id} class={`row goal ${outcome}`}>
          <Icon name={outcome} label={outcome} />
          <code class="grow">{breakable(goal)}</code>
          <Link place={focus} />
        </div>
      ))}
      {more}
    </div>
  );
}

function Group({ title, all, wanted }: { title: string; all: readonly StateEntry[]; wanted: (entry: StateEntry) => boolean }) {
  const entries = all.filter(wanted);
  // Folding must not hide what has changed.
  const changedFirst = entries.toSorted((a, b) => Number(a.change === "same") - Number(b.change === "same"));
  const [unfolded, more] = useFolding(changedFirst, MOST_ENTRIES);
  const shown = new Set(unfolded);
  const hidden = all.length - entries.length;
  return (
    <div role="group" aria-label={title}>
      <h3>
        {title} <span class="count">{all.length === 0 ? "none" : hidden > 0 && `${hidden} filtered out`}</span>
      </h3>
      {entries.map((entry) => shown.has(entry) && <Entry {...entry} />)}
      {more}
    </div>
  );
}

function Entry({ text, amount, value, change }: StateEntry) {
  return (
    <div class={`row entry ${change}`} title={change === "same" ? undefined : `This step has ${change} it`}>
      <span class="sign" role="img" aria-label={change} aria-hidden={change === "same"}>
        {SIGNS[change]}
      </span>
      <code class="grow">
        {breakable(text)}
        {value !== undefined && (
          <>
            <span class="dim"> = </span>
            <span class="value">{breakable(value)}</span>
          </>
        )}
      </code>
      {amount !== undefined && <code class="amount">{breakable(amount)}</code>}
    </div>
  );
}
