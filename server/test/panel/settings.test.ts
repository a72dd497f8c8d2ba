import assert from "node:assert/strict";
import { resolve } from "node:path";
import { serverSettings } from "../../../client/settings";
import manifest from "../../../package.json";

const FOLDER = resolve("/project");

function solver(user: string | undefined, workspace: string | undefined, isTrusted: boolean): unknown {
  const section = {
    get: (name: string) => (name === "solver" ? (workspace ?? user) : undefined),
    inspect: () => ({ globalValue: user }),
  };
  return serverSettings(section, FOLDER, isTrusted).solver;
}

describe("the solver of a workspace", () => {
  it("is its own choice once it is trusted", () => {
    assert.equal(solver("z3", "tools/z3", true), resolve(FOLDER, "tools/z3"));
    assert.equal(solver("embedded", "z3", true), "z3");
  });

  it("is the user's until then, and is not looked for in the workspace", () => {
    assert.equal(solver(undefined, "tools/z3", false), undefined);
    assert.equal(solver("z3", "/bin/anything", false), "z3");
    assert.equal(solver("tools/z3", undefined, false), "tools/z3");
  });

  it("is restricted in the manifest, as is any other setting that takes a free text", () => {
    const settings = Object.entries(manifest.contributes.configuration.properties);
    const free = settings.filter(([, setting]) => setting.type === "string" && !("enum" in setting));
    assert.deepEqual(
      manifest.capabilities.untrustedWorkspaces.restrictedConfigurations,
      free.map(([name]) => name),
    );
  });
});
