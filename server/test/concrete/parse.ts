import assert from "node:assert/strict";
import type { Program } from "../../src/core/program";
import type { Language } from "../../src/frontend/language";
import { readSource } from "../../src/host/files";
import { viper } from "../../src/languages/viper";
import { ROOT } from "../support/setup";

export type Parse = (text: string) => Program;

/** Turns valid Viper text into the core language, with the real front end. */
export function viperParser(): Promise<Parse> {
  return parserOf(viper);
}

export async function parserOf(language: Language): Promise<Parse> {
  const document = await language.open(`program${language.extensions[0]}`, {
    root: ROOT,
    read: readSource,
  });
  return (text) => {
    const { diagnostics, program } = document.analyze(text);
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    assert.ok(
      errors.length === 0,
      `${errors.map(({ message, span }) => `${message} at ${text.slice(span.start, span.end)}`).join("\n")}\nin\n${text}`,
    );
    return program;
  };
}
