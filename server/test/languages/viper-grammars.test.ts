import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import NativeParser from "tree-sitter";
import { Grammar } from "../../src/languages/parsing/grammar";
import { ROOT, Scratch } from "../support/setup";
import { samplePrograms } from "./support";

interface AnyNode {
  readonly type: string;
  readonly startIndex: number;
  readonly endIndex: number;
  readonly children: readonly AnyNode[];
}

function dump({ type, startIndex, endIndex, children }: AnyNode): string {
  return `(${type} ${startIndex}-${endIndex}${children.map(dump).join("")})`;
}

function isLanguage(value: unknown): value is NativeParser.Language {
  return typeof value === "object" && value !== null && "language" in value;
}

function nativeParser(folder: string): NativeParser {
  const sources = join(ROOT, "grammars/viper/src");
  const addon = join(folder, "viper.node");
  const flags = ["-shared", "-fPIC", `-I${sources}`, ...(process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : [])];
  execFileSync(process.env.CC ?? "cc", [...flags, "-o", addon, join(sources, "parser.c"), join(__dirname, "native-binding.c")]);
  const language: unknown = createRequire(__filename)(addon);
  assert.ok(isLanguage(language));
  const parser = new NativeParser();
  parser.setLanguage(language);
  return parser;
}

describe("Viper's grammars", () => {
  const scratch = new Scratch();

  it("give the same trees natively and in WebAssembly", async () => {
    const native = nativeParser(scratch.path);
    const grammar = await Grammar.open(ROOT, "viper");
    for (const text of samplePrograms()) {
      const { tree } = grammar.parse(text);
      const { rootNode } = native.parse(text);
      // How to recover from an error is up to the runtime, and the two packages have different releases of it.
      assert.equal(tree.rootNode.hasError, rootNode.hasError);
      if (!rootNode.hasError) assert.equal(dump(tree.rootNode), dump(rootNode));
      tree.delete();
    }
    grammar.dispose();
  });

  it("highlight as the TextMate sample says", () => {
    const runner = join(ROOT, "node_modules/vscode-tmgrammar-test/dist/unit.js");
    const args = [runner, "--grammar", "syntaxes/viper.tmLanguage.json", "server/test/languages/highlighting.vpr"];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /highlighting\.vpr/);
  });
});
