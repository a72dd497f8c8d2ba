import type { Language } from "../../frontend/language";
import { Grammar } from "../../frontend/parsing/grammar";
import { ViperDocument } from "./document";
import { ViperAssistant } from "./editing/assistant";
import { viperPrinter } from "./printer";
import { viperProbe } from "./probe";

export const viper: Language = {
  id: "viper",
  extensions: [".vpr", ".sil"],
  assumptions: ["Integers are mathematical, and never overflow."],
  printer: viperPrinter,
  probe: viperProbe,
  open: async (file, host) => new ViperDocument(file, host, await Grammar.open(host.root, "viper")),
  assist: async (host) => new ViperAssistant(host, await Grammar.open(host.root, "viper")),
};
