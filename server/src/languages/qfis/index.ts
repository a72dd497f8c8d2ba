import type { Language } from "../../frontend/language";
import { Grammar } from "../../frontend/parsing/grammar";
import { qfisDocument } from "./document";
import { qfisAssistant } from "./editing/assistant";
import { qfisPrinter } from "./printer";
import { qfisProbe } from "./probe";
import { qfisSyntax } from "./syntax";

export const qfis: Language = {
  id: "qfis",
  extensions: qfisSyntax.extensions,
  assumptions: ["Integers are mathematical, and never overflow."],
  methodWord: "routine",
  printer: qfisPrinter,
  probe: qfisProbe,
  open: async (file, host) => qfisDocument(file, host, await Grammar.open(host.root, "qfis")),
  assist: async (host) => qfisAssistant(host, await Grammar.open(host.root, "qfis")),
};
