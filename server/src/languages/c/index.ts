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
  assumptions: [
    "Types are those of gcc on 64-bit Linux, and the C library keeps the contracts of Krait's headers.",
    "A cell that is not initialised, in an object that is partly written or pointed to, holds one value of its type. The stack is large enough.",
  ],
  printer: cPrinter,
  methodWord: "function",
  verifiesPartly: true,
  asksForProof,
  probe: cProbe,
  open: (file, host) => Promise.resolve(new CDocument(file, host)),
  assist: (host) => Promise.resolve(cAssistant(host)),
};
