// The list of a member's verification conditions.
import { useState } from "preact/hooks";
import type { ProofCondition } from "../../server/src/protocol";
import { isOpen, type Model } from "./model";
import { breakable, Icon, Link, Section, Toggle } from "./widgets";

export function Conditions({ model, conditions }: { model: Model; conditions: readonly ProofCondition[] }) {
  const [withProved, setWithProved] = useState(!conditions.some(isOpen));
  const chosen = model.view.walk?.route.condition;
  const shown = conditions.filter(({ id, outcome }) => withProved || outcome !== "proved" || id === chosen);
  const toggle = (
    <Toggle on={withProved} onClick={() => setWithProved(!withProved)}>
      Show proved
    </Toggle>
  );
  return (
    <Section title="Conditions" tools={toggle}>
      <ul class="conditions">
        {shown.map((condition) => (
          <li key={condition.id} class={condition.id === chosen ? `chosen ${condition.outcome}` : undefined}>
            <div class="row">
              <button class="row grow" aria-current={condition.id === chosen} onClick={() => void model.choose(condition.id)}>
                <Icon name={condition.outcome} label={condition.outcome} />
                <code>{breakable(condition.goal)}</code>
              </button>
              <Link place={condition.place} />
            </div>
            {condition.id === chosen && condition.message !== undefined && <p class="message">{breakable(condition.message)}</p>}
          </li>
        ))}
      </ul>
    </Section>
  );
}
