import type { Language } from "../../frontend/language";
import { CDocument } from "./document";
import { cAssistant } from "./editing/assistant";
import { asksForProof } from "./invitation";
import { cPrinter } from "./printer";
import { cProbe } from "./probe";

export const c: Language = {
  id: "c",
  extensions: [".c"],
  headers: [".h", ".acsl"],
  printer: cPrinter,
  methodWord: "function",
  verifiesPartly: true,
  asksForProof,
  probe: cProbe,
  open: (file, host) => Promise.resolve(new CDocument(file, host)),
  assist: (host) => Promise.resolve(cAssistant(host)),
};
