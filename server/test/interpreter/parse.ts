import assert from "node:assert/strict";
import type { Program } from "../../src/core/program";
import { viper } from "../../src/languages/viper";
import { ROOT } from "../support/setup";

export type Parse = (text: string) => Program;

/** Turns valid Viper text into the core language, with the real front end. */
export async function viperParser(): Promise<Parse> {
  const document = await viper.open("program.vpr", { root: ROOT, read: () => ({ problem: "there are no files" }) });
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
