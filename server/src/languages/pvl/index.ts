import type { Language } from "../language";
import { Grammar } from "../parsing/grammar";
import { PvlDocument } from "./document";
import { PvlAssistant } from "./editing/assistant";
import { pvlPrinter } from "./printer";
import { pvlProbe } from "./probe";

export const pvl: Language = {
  id: "pvl",
  extensions: [".pvl"],
  printer: pvlPrinter,
  probe: pvlProbe,
  open: async (file, host) => new PvlDocument(file, host, await Grammar.open(host.root, "pvl")),
  assist: async (host) => new PvlAssistant(host, await Grammar.open(host.root, "pvl")),
};
