// Runs the files of test-fixtures/hovers against the built server. docs/proofs.md describes their form.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { type Hover, type InlayHint, MarkupContent } from "vscode-languageserver";
import { Lines } from "../../src/ide/lines";
import type { Position } from "../../src/protocol";
import { type Scenario, scenariosIn } from "../support/scenario";
import { NEEDS_SOLVER, ROOT, Scratch } from "../support/setup";
import { Editor } from "./editor";

const FOLDER = join(ROOT, "test-fixtures/hovers");
const MAIN = "main.vpr";
const WRITER = "field f: Int\nmethod m(x: Ref)\n  requires acc(x.f)\n{\n  x.f := 1\n  exhale acc(x.f)\n}\n";
const ON_WRITE = { line: 4, character: 4 };

describe("hovers and inlay hints", () => {
  const scratch = new Scratch();
  let editor: Editor;
  beforeEach(() => void (editor = new Editor(scratch)));
  afterEach(() => editor.kill());

  const textDocument = () => ({ uri: editor.uri(MAIN) });
  async function hover(position: Position): Promise<string> {
    const found = await editor.request<Hover | null>("textDocument/hover", { textDocument: textDocument(), position });
    return MarkupContent.is(found?.contents) ? found.contents.value.replaceAll(editor.uri(""), "") : "";
  }
  function hints(first = 0, last = 1000): Promise<InlayHint[]> {
    const range = { start: { line: first, character: 0 }, end: { line: last, character: 0 } };
    return editor.request("textDocument/inlayHint", { textDocument: textDocument(), range });
  }

  /** Of a hover, the part on permissions. */
  async function answer({ markers }: Scenario, lines: Lines, request: string): Promise<string[]> {
    const [feature, where] = request.split(" ");
    if (feature === "hints") {
      const before = ({ line, character }: Position) => lines.line(line).slice(0, character).trim();
      return (await hints()).map(({ position, label }) => `${before(position)} «${typeof label === "string" ? label : ""}»`);
    }
    const marker = markers.get(where);
    assert.ok(feature === "hover" && marker, `${request} is not a request`);
    const parts = (await hover(lines.positionAt(marker.offset))).split("\n\n---\n\n");
    return parts.flatMap((part) => (part.startsWith("```") ? [] : part.split("  \n")));
  }

  for (const [name, scenario] of scenariosIn(FOLDER)) {
    it(`runs the scenario ${name}`, async () => {
      for (const [file, text] of scenario.texts) scratch.write(basename(file), text);
      const text = scenario.texts.get(join(FOLDER, MAIN)) ?? "";
      await editor.initialize({ inlayHints: true });
      editor.open(MAIN, text);
      const given = [];
      for (const { request } of scenario.checks) {
        given.push({ request, expected: (await answer(scenario, new Lines(text), request)).join("\n") || "(nothing)" });
      }
      assert.deepEqual(given, scenario.checks);
    });
  }

  it("puts the declaration above the permissions, and answers for the text as it is now", async () => {
    await editor.initialize();
    editor.open(MAIN, WRITER);
    assert.match(await hover(ON_WRITE), /^```viper\nfield f: Int\n```\n\n---\n\n[^]*line 3/);
    editor.edit(MAIN, `\n${WRITER.replace("acc(x.f)", "acc(x.f, 1/3)")}`);
    assert.match(await hover({ ...ON_WRITE, line: 5 }), /`1\/3`[^]*line 4/);
  });

  it("answers while the solver is stuck on another member", async () => {
    await editor.initialize({ solver: scratch.fakeSolver("hang") }, { capabilities: { textDocument: { hover: {} } } });
    editor.open(MAIN, WRITER + NEEDS_SOLVER);
    await scratch.queriedSolver();
    assert.match(await hover(ON_WRITE), /line 3/);
    assert.equal(editor.statuses.at(-1)?.state, "verifying");
  });

  it("shows the declaration alone if the solver does not start", async () => {
    await editor.initialize({ solver: join(scratch.path, "missing") });
    editor.open(MAIN, WRITER);
    assert.equal(await hover(ON_WRITE), "```viper\nfield f: Int\n```");
  });

  it("gives hints only once they are turned on, and only in the range", async () => {
    await editor.initialize();
    editor.open(MAIN, WRITER);
    assert.deepEqual(await hints(), []);
    editor.notify("workspace/didChangeConfiguration", { settings: { krait: { inlayHints: true } } });
    const lines = (await hints(4, 6)).map(({ position }) => position.line);
    assert.deepEqual(lines, [5]);
    assert.deepEqual(await hints(0, 1), []);
  });
});
