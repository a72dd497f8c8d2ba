import type { Language } from "../../frontend/language";
import { Grammar } from "../../frontend/parsing/grammar";
import { ViperDocument } from "./document";
import { viperAssistant } from "./editing/assistant";
import { viperPrinter } from "./printer";
import { viperProbe } from "./probe";
import { viperSyntax } from "./syntax";

export const viper: Language = {
  id: "viper",
  extensions: viperSyntax.extensions,
  assumptions: ["Integers are mathematical, and never overflow."],
  printer: viperPrinter,
  probe: viperProbe,
  open: async (file, host) => new ViperDocument(file, host, await Grammar.open(host.root, "viper")),
  assist: async (host) => viperAssistant(host, await Grammar.open(host.root, "viper")),
};
