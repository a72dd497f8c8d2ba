// The entry point of the proof panel's page.
import { render } from "preact";
import type { FromPanel, PanelMemory, PanelMove, ToPanel } from "../../server/src/protocol";
import { App } from "./app";
import { Channel } from "./channel";
import { Model } from "./model";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void; setState(memory: PanelMemory): void };

const KEYS = new Map<string, PanelMove>([
  ["ArrowDown", "forward"],
  ["ArrowUp", "back"],
  ["ArrowRight", "into"],
  ["ArrowLeft", "out"],
  ["Home", "first"],
  ["End", "target"],
  ["n", "nextFailure"],
  ["p", "previousFailure"],
]);

const editor = acquireVsCodeApi();
const model = new Model(new Channel((message) => editor.postMessage(message)));
model.onChange = () => render(<App model={model} />, document.body);

window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  if (data.kind === "show") editor.setState({ uri: data.proof.uri, position: data.position });
  void model.receive(data);
});
window.addEventListener("keydown", (event) => {
  const move = KEYS.get(event.key);
  const typing = event.target instanceof HTMLInputElement;
  if (!move || typing || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  event.preventDefault();
  void model.move(move);
});
model.onChange();
model.channel.send({ kind: "ready" });
