// The editor features' view of qfis.
import type { Assistant } from "../../../frontend/editing";
import { format } from "../../../frontend/format/format";
import type { Host } from "../../../frontend/language";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { type Resolve, surveyor } from "../../../frontend/surveyor";
import { Checker } from "../check/program";
import { type Part, qfisSyntax } from "../syntax";
import { qfisDialect } from "./dialect";
import { writeInvariants } from "./invariants";
import { qfisStyle } from "./style";

export function qfisAssistant(host: Host, grammar: Grammar): Assistant {
  const resolver = (): Resolve<Part> => {
    const checker = new Checker();
    return ({ declarations }, index) => checker.check(declarations, index);
  };
  return {
    ...surveyor(qfisSyntax, qfisDialect, resolver, { grammar, host }),
    format: (text, options) => format(grammar, qfisStyle, text, options),
    write: writeInvariants,
  };
}
