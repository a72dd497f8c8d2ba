// The small parts that the panel's sections share.
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Place, ProofKind, ProofParams, ProofReply } from "../../server/src/protocol";
import { Channel } from "./channel";

/** The way to the editor, and the document that the proof is about. */
export const Editor = createContext({ channel: new Channel(() => undefined), uri: "" });

/** A stretch of code with no space that is longer than this may not fit a column. */
const LONG_PATH = 28;

/** Code whose long paths may break after a dot or an opening bracket, so that they fit with their names whole. */
export function breakable(code: string): ComponentChildren {
  const parts = (path: string) => path.split(/(?<=\w[.([])(?=[a-z_])/i).map((part, index) => [index > 0 && <wbr />, part]);
  return code.split(/(?<= )/).map((word) => (word.length > LONG_PATH ? parts(word) : word));
}

/** Strokes on a grid of 16. The outcomes differ in shape, not only in colour. */
const ICONS = {
  proved: "M3 8.5l3.5 3.5L13 4.5",
  failed: "M4 4l8 8M12 4l-8 8",
  inconclusive: "M5.5 6a2.5 2.5 0 1 1 3.6 2.2C8.4 8.6 8 9 8 10M8 12.8v.2",
  skipped: "M4 8h8",
  invalid: "M8 3v7M8 12.8v.2",
  forward: "M8 3v10M4 9l4 4 4-4",
  back: "M8 13V3M4 7l4-4 4 4",
  into: "M4 3v7h9M10 7l3 3-3 3",
  out: "M12 13V6H3M6 3L3 6l3 3",
  first: "M3 3h10M8 14V6M4.5 9.5L8 6l3.5 3.5",
  target: "M3 13h10M8 2v8M4.5 6.5L8 10l3.5-3.5",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8 6 12.5",
  expanded: "M3.5 6L8 10.5 12.5 6",
  refresh: "M13 8a5 5 0 1 1-1.5-3.6M12 1.5v3.2H8.8",
};

export type IconName = keyof typeof ICONS;

/** With no label it is mere decoration. */
export function Icon({ name, label }: { name: IconName; label?: string }) {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={label === undefined}>
      <path d={ICONS[name]} />
    </svg>
  );
}

export function Tool(props: { icon: IconName; label: string; keys?: string; disabled?: boolean; onClick: () => void }) {
  const { icon, label, keys, disabled, onClick } = props;
  // A button that is truly disabled would drop the keyboard's focus.
  return (
    <button
      class="tool"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      aria-disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

export function Toggle({ on, onClick, children }: { on: boolean; onClick: () => void; children: ComponentChildren }) {
  return (
    <button class="toggle" aria-pressed={on} onClick={onClick}>
      {children}
    </button>
  );
}

/** What is folded away is not rendered, and so fetches nothing. */
export function Section(props: { title: string; folded?: boolean; tools?: ComponentChildren; children: ComponentChildren }) {
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? !props.folded;
  return (
    <section aria-label={props.title}>
      <div class="heading">
        <h2>
          <button aria-expanded={open} onClick={() => setOpen(!open)}>
            <Icon name={open ? "expanded" : "next"} />
            {props.title}
          </button>
        </h2>
        {open && props.tools}
      </div>
      {open && props.children}
    </section>
  );
}

/** Such as "line 12", or "list.vpr:12" in another file. */
function useLabel({ uri, range }: Place): string {
  const line = range.start.line + 1;
  return uri === useContext(Editor).uri ? `line ${line}` : `${decodeURIComponent(uri.slice(uri.lastIndexOf("/") + 1))}:${line}`;
}

/** A `quiet` one looks like plain text, and the Tab key passes it. */
export function Link({ place, quiet }: { place: Place; quiet?: boolean }) {
  const { channel } = useContext(Editor);
  return (
    <button
      class={quiet ? "link where dim" : "link where"}
      tabIndex={quiet ? -1 : undefined}
      onClick={() => channel.send({ kind: "reveal", place })}
    >
      {useLabel(place)}
    </button>
  );
}

/** The reply to a request. Until it comes, `pending` is set and the reply before it stays, so that stepping does not flicker. */
export function useReply<Kind extends ProofKind>(kind: Kind, params: ProofParams[Kind]) {
  const { channel } = useContext(Editor);
  const key = JSON.stringify(params);
  const [latest, setLatest] = useState<{ key: string; reply: ProofReply<Kind> }>();
  useEffect(() => {
    let wanted = true;
    void channel.request(kind, params).then((reply) => wanted && setLatest({ key, reply }));
    return () => void (wanted = false);
  }, [key]);
  return { reply: latest?.reply, pending: latest?.key !== key };
}

/** Stands in for a reply that has not come, or that has no value. */
export function Missing({ reply, waiting }: { reply?: { readonly problem: string }; waiting: string }) {
  return (
    <p class={reply ? "note" : "note waiting"} role="status">
      {reply?.problem ?? waiting}
    </p>
  );
}

/** The first items of a long list, and a button for the rest. */
export function useFolding<Item>(items: readonly Item[], most: number): [readonly Item[], ComponentChildren] {
  const [all, setAll] = useState(false);
  // The button takes a line itself, so hiding one item would gain nothing.
  if (items.length <= most + 1) return [items, undefined];
  const button = (
    <button class="link more" aria-expanded={all} onClick={() => setAll(!all)}>
      {all ? "Show fewer" : `Show ${items.length - most} more`}
    </button>
  );
  return [all ? items : items.slice(0, most), button];
}
