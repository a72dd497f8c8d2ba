import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Block } from "../../src/core/program";
import type { Analysis, Host, SourceDocument } from "../../src/frontend/language";
import { viper } from "../../src/languages/viper";
import { ROOT } from "../support/setup";

const host: Host = {
  root: ROOT,
  read(path) {
    try {
      return { text: readFileSync(path, "utf8") };
    } catch {
      return { problem: "it cannot be read" };
    }
  },
};

export function openDocument(): Promise<SourceDocument> {
  return viper.open(join(ROOT, "test-fixtures/viper/static/buffer.vpr"), host);
}

export async function analyze(text: string): Promise<Analysis> {
  const document = await openDocument();
  const analysis = document.analyze(text);
  document.dispose();
  return analysis;
}

export async function messagesOf(text: string): Promise<string[]> {
  return (await analyze(text)).diagnostics.map(({ message }) => message);
}

export async function accepted(text: string): Promise<Analysis> {
  const analysis = await analyze(text);
  assert.deepEqual(analysis.diagnostics, []);
  return analysis;
}

/** The body of the last method. */
export async function bodyOf(text: string): Promise<Block> {
  const body = (await accepted(text)).program.methods.at(-1)?.body;
  assert.ok(body);
  return body;
}

/** Viper programs that use all of the grammar, with errors and without. */
export function samplePrograms(): string[] {
  const read = (folder: string) =>
    readdirSync(join(ROOT, folder))
      .sort()
      .map((name) => readFileSync(join(ROOT, folder, name), "utf8"));
  const corpus = read("grammars/viper/test/corpus").flatMap((file) => [...file.matchAll(/^=+\n.*\n=+\n([^]*?)^---/gm)]);
  return [...corpus.map(([, program]) => program), ...read("test-fixtures/viper/static"), ...read("library/decreases")];
}
