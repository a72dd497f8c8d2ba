// Compares a grammar's WebAssembly with its parser.c, which is compiled into the given folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type NativeParser from "tree-sitter";
import { Grammar } from "../../src/frontend/parsing/grammar";
import { ROOT } from "../support/setup";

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

/** `npm ci` leaves the native runtime out where it cannot be compiled. */
export const itWithNativeParser = existsSync(join(ROOT, "node_modules/tree-sitter")) ? it : it.skip;

async function nativeParser(name: string, folder: string): Promise<NativeParser> {
  const { default: Parser } = await import("tree-sitter");
  const sources = join(ROOT, "grammars", name, "src");
  const addon = join(folder, `${name}.node`);
  const flags = [
    "-shared",
    "-fPIC",
    `-I${sources}`,
    `-DGRAMMAR=tree_sitter_${name}`,
    ...(process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : []),
  ];
  execFileSync(process.env.CC ?? "cc", [...flags, "-o", addon, join(sources, "parser.c"), join(__dirname, "native-binding.c")]);
  const language: unknown = createRequire(__filename)(addon);
  assert.ok(isLanguage(language));
  const parser = new Parser();
  parser.setLanguage(language);
  return parser;
}

export async function assertSameTrees(name: string, programs: readonly string[], folder: string): Promise<void> {
  const native = await nativeParser(name, folder);
  const grammar = await Grammar.open(ROOT, name);
  for (const text of programs) {
    const { tree } = grammar.parse(text);
    const { rootNode } = native.parse(text);
    // How to recover from an error is up to the runtime, and the two packages have different releases of it.
    assert.equal(tree.rootNode.hasError, rootNode.hasError);
    if (!rootNode.hasError) assert.equal(dump(tree.rootNode), dump(rootNode));
    tree.delete();
  }
  grammar.dispose();
}
