// The editor features' view of qfis.
import type { Assistant } from "../../../frontend/editing";
import { format } from "../../../frontend/format/format";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { isTooLarge } from "../../../frontend/problems";
import { writeInvariants } from "./invariants";
import { scanFile } from "./scan";
import { qfisStyle } from "./style";
import { QfisSurvey } from "./survey";

export function qfisAssistant(grammar: Grammar): Assistant {
  const readable = (text: string) => (isTooLarge(text) ? "" : text);
  /** Requests come in runs on one text. */
  let latest: QfisSurvey | undefined;
  return {
    survey(file, text) {
      if (latest?.files.get(file)?.text !== text) latest = new QfisSurvey(file, scanFile(file, readable(text)));
      return latest;
    },
    entities: (file, text) => scanFile(file, readable(text)).entities,
    enclosing: (text, offset) => grammar.enclosing(readable(text), offset),
    format: (text, options) => format(grammar, qfisStyle, text, options),
    write: writeInvariants,
    dispose: () => grammar.dispose(),
  };
}
