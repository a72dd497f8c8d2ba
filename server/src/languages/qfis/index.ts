import type { Language } from "../../frontend/language";
import { Grammar } from "../../frontend/parsing/grammar";
import { QfisDocument } from "./document";
import { qfisAssistant } from "./editing/assistant";
import { qfisPrinter } from "./printer";
import { qfisProbe } from "./probe";

export const qfis: Language = {
  id: "qfis",
  extensions: [".qfis"],
  assumptions: ["Integers are mathematical, and never overflow."],
  printer: qfisPrinter,
  probe: qfisProbe,
  open: async (file, host) => new QfisDocument(file, await Grammar.open(host.root, "qfis")),
  assist: async (host) => qfisAssistant(await Grammar.open(host.root, "qfis")),
};
