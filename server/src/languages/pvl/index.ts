import type { Host, Language } from "../../frontend/language";
import { Grammar } from "../../frontend/parsing/grammar";
import type { CheckedProgram } from "../../vercors/check/program";
import { PvlDocument } from "./document";
import { pvlAssistant } from "./editing/assistant";
import { pvlPrinter } from "../../vercors/printer";
import { pvlProbe } from "../../vercors/probe";

const open = async (file: string, host: Host) => new PvlDocument(file, host, await Grammar.open(host.root, "pvl"));

/** The IR of a text, before any pass. */
export async function checkPvl(file: string, text: string, host: Host): Promise<CheckedProgram> {
  const document = await open(file, host);
  try {
    return document.check(text);
  } finally {
    document.dispose();
  }
}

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
  open,
  assist: async (host) => pvlAssistant(host, await Grammar.open(host.root, "pvl")),
};
