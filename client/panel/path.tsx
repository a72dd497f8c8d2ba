// The steps of one path, as a tree that is open down to the step shown.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ProofCondition, ProofStep } from "../../server/src/protocol";
import { isOpen, type Model, type Walk } from "./model";
import { destination, type StepMove, trailTo } from "./steps";
import { Icon, Link, Section, Tool } from "./widgets";

const MOVES: readonly (readonly [move: StepMove, label: string, keys: string])[] = [
  ["first", "First step", "Home"],
  ["back", "Step back", "↑"],
  ["forward", "Step forward", "↓"],
  ["into", "Step into", "→"],
  ["out", "Step out", "←"],
  ["target", "To the check, or the end", "End"],
];

export function Path({ model, walk, conditions }: { model: Model; walk: Walk; conditions: readonly ProofCondition[] }) {
  const { path, step } = walk;
  const trail = trailTo(path.steps, step);
  const tree = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (tree.current) scrollToSelected(tree.current);
  }, [walk]);

  const open = conditions.filter(isOpen);
  const rows = (steps: readonly ProofStep[], depth: number): preact.JSX.Element[] =>
    steps.flatMap((each) => {
      const expanded = each === trail[depth] && depth < trail.length - 1;
      const trouble = open.find(({ id }) => each.conditions.includes(id));
      const props = { step: each, depth, expanded, trouble, selected: each.id === step, onClick: () => model.stepTo(each.id) };
      return [
        <Row key={each.id} {...props} onToggle={() => model.stepTo(expanded ? each.id : each.parts[0].id)} />,
        ...(expanded ? rows(each.parts, depth + 1) : []),
      ];
    });
  const tools = (
    <div class="tools" role="toolbar" aria-label="Steps">
      {MOVES.map(([move, label, keys]) => (
        <Tool
          icon={move}
          label={label}
          keys={keys}
          disabled={(destination(path, step, move) ?? step) === step}
          onClick={() => void model.move(move)}
        />
      ))}
    </div>
  );
  return (
    <Section title="Path" tools={tools}>
      {path.steps.length === 0 && <p class="note">There are no steps.</p>}
      <div class="steps" role="tree" aria-label="Steps" tabIndex={0} aria-activedescendant={`step-${step ?? ""}`} ref={tree}>
        {rows(path.steps, 0)}
      </div>
    </Section>
  );
}

interface RowProps {
  readonly step: ProofStep;
  readonly depth: number;
  readonly expanded: boolean;
  readonly selected: boolean;
  /** A condition of the step that is not proved. */
  readonly trouble?: ProofCondition;
  readonly onClick: () => void;
  readonly onToggle: () => void;
}

function Row({ step, depth, expanded, selected, trouble, onClick, onToggle }: RowProps) {
  const hasParts = step.parts.length > 0;
  return (
    <div
      id={`step-${step.id}`}
      class={step.branch ? "row step branch" : "row step"}
      style={{ "--depth": depth }}
      role="treeitem"
      aria-level={depth + 1}
      aria-selected={selected}
      aria-expanded={hasParts ? expanded : undefined}
    >
      <span class="twisty" onClick={hasParts ? onToggle : onClick}>
        {hasParts && <Icon name={expanded ? "expanded" : "next"} />}
      </span>
      <span class="row grow" onClick={onClick}>
        <code class="grow" title={step.title}>
          {step.title}
        </code>
        {trouble && <Icon name={trouble.outcome} label={trouble.outcome} />}
      </span>
      <Link place={step.place} quiet />
    </div>
  );
}

/** Scrolls the tree alone: `scrollIntoView` would move the page too, away from the state that is being read. */
function scrollToSelected(tree: HTMLElement): void {
  const row = tree.querySelector<HTMLElement>('[aria-selected="true"]');
  if (!row) return;
  const [lowest, highest] = [row.offsetTop + 2 * row.offsetHeight - tree.clientHeight, row.offsetTop - row.offsetHeight];
  tree.scrollTop = Math.min(Math.max(tree.scrollTop, lowest), highest);
}
