// PVL's side of the editor features.
import type { Assistant } from "../../../frontend/editing";
import { format } from "../../../frontend/format/format";
import type { Host } from "../../../frontend/language";
import { isInLibrary } from "../../../frontend/library";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { type Resolve, surveyor } from "../../../frontend/surveyor";
import { Globals } from "../../../vercors/check/globals";
import { Checker } from "../../../vercors/check/program";
import { pvlStyle } from "../format/style";
import { writePvl } from "../../../vercors/insertions";
import { cutHalfTyped, pvlSyntax } from "../syntax";
import type { Declaration } from "../../../vercors/syntax/tree";
import { pvlDialect } from "./dialect";

export function pvlAssistant(host: Host, grammar: Grammar): Assistant {
  const resolver = (): Resolve<Declaration> => {
    const checker = new Checker();
    return ({ declarations, texts }, index) =>
      checker.check(new Globals(texts, (file) => isInLibrary(file, host), index).declare(declarations));
  };
  const surveying = surveyor({ ...pvlSyntax, cut: cutHalfTyped }, pvlDialect, resolver, { grammar, host });
  return {
    ...surveying,
    format: (text, options) => format(grammar, pvlStyle, text, options),
    write: (draft, repair) => writePvl(grammar, draft, repair, surveying.entities(draft.file, draft.text)),
  };
}
