import type { Host, Language } from "../language";
import { Grammar } from "../parsing/grammar";
import { CDocument } from "./document";
import { cAssistant } from "./editing/assistant";
import { cPrinter } from "./printer";
import { cProbe } from "./probe";

const grammar = ({ root }: Host): Promise<Grammar> => Grammar.open(root, "c", "dist");

export const c: Language = {
  id: "c",
  extensions: [".c"],
  assumptions: [
    "Integers are mathematical: overflow is not checked.",
    "The arrays that a function is given do not overlap.",
    "Allocation succeeds.",
  ],
  printer: cPrinter,
  probe: cProbe,
  open: async (file, host) => new CDocument(file, await grammar(host), host.entries),
  assist: () => Promise.resolve(cAssistant),
};
