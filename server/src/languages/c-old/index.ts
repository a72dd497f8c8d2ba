import type { Host, Language } from "../../frontend/language";
import { Grammar } from "../../frontend/parsing/grammar";
import { CDocument } from "./document";
import { cAssistant } from "./editing/assistant";
import { asksForProof } from "./invitation";
import { cPrinter } from "./printer";
import { cProbe } from "./probe";

const grammar = ({ root }: Host): Promise<Grammar> => Grammar.open(root, "c", "dist");

export const c: Language = {
  id: "c",
  extensions: [".c"],
  headers: [".h", ".acsl"],
  assumptions: [
    "Integers are mathematical: overflow is not checked.",
    "The arrays that a function is given do not overlap.",
    "Allocation succeeds, and a variable-length size is positive.",
  ],
  printer: cPrinter,
  methodWord: "function",
  caveat: "integers are mathematical, and variable-length sizes assumed positive",
  asksForProof,
  probe: cProbe,
  open: async (file, host) => new CDocument(file, host, await grammar(host)),
  assist: () => Promise.resolve(cAssistant),
};
