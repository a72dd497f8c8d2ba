// The proof panel's requests against the built server, alone and as the panel's model makes them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { CancellationTokenSource } from "vscode-languageserver";
import { Channel } from "../../../client/panel/channel";
import { Model } from "../../../client/panel/model";
import { trailTo } from "../../../client/panel/steps";
import { type Highlight, type PanelMove, PROOF, type ProofKind, type ProofParams, type ProofReply } from "../../src/protocol";
import { isRunning, NEEDS_SOLVER, Scratch, until } from "../support/setup";
import { Editor } from "./editor";

const PROGRAM = `field f: Int
predicate positive(x: Ref) { acc(x.f) && x.f > 0 }
function double(n: Int): Int { 2 * n }
method m(x: Ref, n: Int)
  requires positive(x)
{
  unfold positive(x)
  label before
  if (n > 3) {
    x.f := x.f - n
    fold positive(x)
  } else {
    x.f := 5
    assert n > 0
  }
}
method broken() { assert 1 }
`;

describe("a proof over the protocol", () => {
  const scratch = new Scratch();
  let editor: Editor;
  beforeEach(() => void (editor = new Editor(scratch)));
  afterEach(() => editor.kill());

  const request = <Kind extends ProofKind>(kind: Kind, params: ProofParams[Kind]) =>
    editor.request<ProofReply<Kind>>(PROOF + kind, params);
  async function value<Kind extends ProofKind>(kind: Kind, params: ProofParams[Kind]) {
    const reply = await request(kind, params);
    return "value" in reply ? reply.value : assert.fail(reply.problem);
  }
  const problemOf = (reply: ProofReply<ProofKind>) => ("problem" in reply ? reply.problem : "");
  const at = (line: number) => ({ uri: editor.uri("a.vpr"), position: { line, character: 4 } });
  async function start(text = PROGRAM, settings = {}, line = 3) {
    await editor.initialize(settings);
    editor.open("a.vpr", text);
    return (await value("open", at(line))) ?? assert.fail("there is no member");
  }
  async function atFailure() {
    const { handle } = await start();
    const [failure] = (await value("conditions", { handle })).filter(({ outcome }) => outcome === "failed");
    const route = { condition: failure.id };
    const path = await value("path", { handle, route });
    return { failure, path, here: { handle, route, step: path.target ?? -1 } };
  }

  it("gives the failing conjunct, its path, its state and a counterexample", async () => {
    const { failure, path, here } = await atFailure();
    assert.deepEqual([failure.goal, failure.place.range.start.line, failure.focus.range.start.line], ["x.f > 0", 10, 1]);
    const branches = path.steps.flatMap(({ branch, place, title }) => (branch ? [[place.range.start.line, title]] : []));
    assert.deepEqual(branches, [[8, "n > 3 is true"]]);
    const titles = trailTo(path.steps, path.target).map(({ title }) => title);
    assert.deepEqual(titles, ["fold positive(x)", "x.f > 0"]);
    assert.ok((await value("state", here)).permissions.some(({ text }) => text === "x.f"));
    const found = await value("counterexample", { handle: here.handle, condition: failure.id });
    assert.ok(found?.confirmed);
    const [x] = found.failure.variables;
    assert.ok(Number(found.failure.nodes.find(({ id }) => id === x.target)?.slots[0].value) <= 0);
  });

  it("tries assertions, on the text that was opened", async () => {
    const { here } = await atFailure();
    editor.edit("a.vpr", "method other() {}");
    const attempts = [
      ["x.f == old[before](x.f) - n // a comment", "proved"],
      ["double(n) > 6 && acc(x.f)", "proved"],
      ["forall i: Int :: i > n ==> i > 4", "proved"],
      ["n > 4", "failed"],
      ["positive(x)", "failed"],
      ["n +", "invalid"],
      ["n", "invalid"],
      ["", "invalid"],
      ["true; inhale false", "invalid"],
      ["true /*", "invalid"],
      ["(".repeat(20_000), "invalid"],
    ];
    for (const [assertion, outcome] of attempts) {
      assert.equal((await value("attempt", { ...here, assertion })).outcome, outcome, assertion.slice(0, 50));
    }
    assert.match(String((await value("attempt", { ...here, assertion: "y > 0" })).messages), /There is no \w+ y/);
  });

  it("means by a name what the program means there, if a parameter is assigned to or a name is used again", async () => {
    await editor.initialize({});
    const body = "n = n + 1;\n{ int k = 1; }\nif (n > 0) { int k = 2; assert false; } else { int k = 3; }";
    editor.open("a.pvl", `requires n == 5;\nvoid m(int n) {\n${body}\n}\n`);
    const opened = await value("open", { uri: editor.uri("a.pvl"), position: { line: 2, character: 0 } });
    const { handle } = opened ?? assert.fail("there is no member");
    const [failure] = (await value("conditions", { handle })).filter(({ outcome }) => outcome === "failed");
    const route = { condition: failure.id };
    const step = (await value("path", { handle, route })).target ?? -1;
    const outcomes = { "n == 6 && \\old(n) == 5 && k == 2": "proved", "n == 5": "failed", "k == 1": "failed" };
    for (const [assertion, outcome] of Object.entries(outcomes))
      assert.equal((await value("attempt", { handle, route, step, assertion })).outcome, outcome, assertion);
  });

  for (const solver of ["embedded", ...(spawnSync("z3", ["--version"]).error ? [] : ["z3"])]) {
    it(`counts the instances of a domain's axiom, with the solver ${solver}`, async () => {
      const domain = "domain D { function up(i: Int): Int\naxiom { forall i: Int :: {up(i)} up(i) > i } }\n";
      const { handle } = await start(`${domain}method m() { assert up(up(0)) > 5 }\n`, { solver }, 2);
      const [{ id }] = await value("conditions", { handle });
      const { quantifiers } = await value("profile", { handle, condition: id });
      assert.deepEqual(
        quantifiers.map(({ place, instances }) => [place?.range.start.line, instances]),
        [[1, 2]],
      );
    });
  }

  it("says why there is none", async () => {
    const { handle } = await start();
    assert.equal(await value("open", at(0)), null);
    assert.equal(await value("open", { ...at(3), uri: editor.uri("closed.vpr") }), null);
    assert.match(problemOf(await request("open", at(16))), /^broken has no proof/);
    assert.match(problemOf(await request("conditions", { handle: "old" })), /no longer kept/);
    assert.match(problemOf(await editor.request(`${PROOF}state`, { handle })), /malformed/);
    assert.match(problemOf(await request("state", { handle, route: {}, step: 1e6 })), /no step/);
    assert.ok((await value("conditions", { handle })).length > 0);
  });

  it("ends a question at the time limit", async () => {
    const { handle } = await start(NEEDS_SOLVER, { solver: scratch.fakeSolver("hang"), memberTimeout: 1 });
    assert.equal(problemOf(await request("conditions", { handle })), "Time ran out.");
  });

  it("ends a cancelled question, with its solver", async () => {
    const { handle } = await start(NEEDS_SOLVER, { solver: scratch.fakeSolver("hang") });
    await scratch.queriedSolver();
    scratch.write("queried", "");
    const source = new CancellationTokenSource();
    const reply = editor.request<ProofReply<"conditions">>(`${PROOF}conditions`, { handle }, source.token);
    const solver = await scratch.queriedSolver();
    source.cancel();
    assert.equal(problemOf(await reply), "The work was stopped.");
    await until(() => !isRunning(solver));
  });

  it("is walked by the panel's model", async () => {
    const proof = await start();
    let highlight: Highlight | undefined;
    const model: Model = new Model(
      new Channel((message) => {
        if (message.kind === "highlight") highlight = message.highlight;
        if (message.kind !== "request") return;
        const { id, request: kind, params } = message;
        void request(kind, params).then((reply) => model.receive({ kind: "reply", id, replies: { [kind]: reply } }));
      }),
    );
    const title = () => trailTo(model.view.walk?.path.steps ?? [], model.view.walk?.step).at(-1)?.title;
    const moves = (...all: PanelMove[]) => all.map((move) => ({ kind: "move", move }) as const);
    const cursor = (line: number) => [{ kind: "show", proof, position: at(line).position } as const];
    const tour = [
      [cursor(3), "x.f > 0"],
      [moves("back"), "acc(x.f)"],
      [moves("back", "back"), "x.f := x.f - n"],
      [moves("first", "forward", "into", "out"), "unfold positive(x)"],
      [moves("nextFailure"), "n > 0"],
      [moves("nextFailure"), "x.f > 0"],
      [cursor(12), "x.f := 5"],
      [moves("previousFailure"), "n > 0"],
    ] as const;
    for (const [messages, expected] of tour) {
      for (const message of messages) await model.receive(message);
      assert.equal(title(), expected);
    }
    assert.deepEqual(
      [highlight?.failure?.range.start.line, highlight?.branches.map(({ title }) => title)],
      [13, ["n > 3 is false"]],
    );
  });
});
