// The analysis of a qfis program, from its text to the core language.
import type { Host, SourceDocument } from "../../frontend/language";
import type { Grammar } from "../../frontend/parsing/grammar";
import { loaderOf } from "../../frontend/parsing/pieces";
import { inOrder } from "../../frontend/problems";
import { Checker } from "./check/program";
import { qfisSyntax } from "./syntax";

export function qfisDocument(file: string, host: Host, grammar: Grammar): SourceDocument {
  const [loader, checker] = [loaderOf(qfisSyntax, grammar, host, "strict"), new Checker()];
  return {
    analyze(text) {
      const { declarations, diagnostics, texts } = loader.load(file, text);
      const checked = checker.check(declarations, undefined);
      return { ...checked, diagnostics: inOrder([...diagnostics, ...checked.diagnostics], texts), sources: texts };
    },
    dispose() {
      loader.dispose();
      grammar.dispose();
    },
  };
}
