// Viper's side of the editor features.
import type { Assistant } from "../../../frontend/editing";
import { format } from "../../../frontend/format/format";
import type { Host } from "../../../frontend/language";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { type Resolve, surveyor } from "../../../frontend/surveyor";
import { Checker } from "../checker";
import { viperStyle } from "../format/style";
import { writeViper } from "../insertions";
import { viperSyntax } from "../syntax";
import type { Declaration } from "../syntax/tree";
import { viperDialect } from "./dialect";

export function viperAssistant(host: Host, grammar: Grammar): Assistant {
  const resolver = (): Resolve<Declaration> => {
    const checker = new Checker(host);
    return ({ declarations }, index) => checker.resolve(declarations, index);
  };
  return {
    ...surveyor(viperSyntax, viperDialect, resolver, { grammar, host }),
    format: (text, options) => format(grammar, viperStyle, text, options),
    write: (draft, repair, ownWords) => writeViper(grammar, draft, repair, ownWords),
  };
}
