import type { Language } from "../../frontend/language";
import { Grammar } from "../../frontend/parsing/grammar";
import { PvlDocument } from "./document";
import { PvlAssistant } from "./editing/assistant";
import { pvlPrinter } from "./printer";
import { pvlProbe } from "./probe";

export const pvl: Language = {
  id: "pvl",
  extensions: [".pvl"],
  assumptions: [
    "Integers are mathematical, and never overflow.",
    "Deadlock is not an error.",
    "The rules by which PVL's arrays, threads, locks and parallel blocks are lowered are trusted.",
  ],
  printer: pvlPrinter,
  probe: pvlProbe,
  open: async (file, host) => new PvlDocument(file, host, await Grammar.open(host.root, "pvl")),
  assist: async (host) => new PvlAssistant(host, await Grammar.open(host.root, "pvl")),
};
