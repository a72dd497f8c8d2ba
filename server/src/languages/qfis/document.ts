// The analysis of a qfis program, from its text to the core language.
import type { Diagnostic } from "../../core/diagnostics";
import type { Analysis, SourceDocument } from "../../frontend/language";
import type { Grammar } from "../../frontend/parsing/grammar";
import { isTooLarge, MAX_SYNTAX_ERRORS, tooLarge, tooManyErrors } from "../../frontend/problems";
import { checkProgram } from "./check/program";
import { Reader, type Reading } from "./syntax";
import { cutIntoPieces, type Piece } from "./tokens";

export class QfisDocument implements SourceDocument {
  private readonly reader: Reader;
  /** By the text of each declaration of the last analysis, so that only the edited one is parsed again. */
  private readings = new Map<string, Reading>();

  constructor(
    private readonly file: string,
    private readonly grammar: Grammar,
  ) {
    this.reader = new Reader(grammar);
  }

  analyze(text: string): Analysis {
    const { file } = this;
    const sources = new Map([[file, text]]);
    const refused = (diagnostics: readonly Diagnostic[]) => ({ ...checkProgram(file, []), diagnostics, sources });
    if (isTooLarge(text)) return refused([tooLarge(file, text)]);
    const pieces: (Reading & { piece: Piece })[] = [];
    let errors = 0;
    for (const piece of cutIntoPieces(text)) {
      if (errors >= MAX_SYNTAX_ERRORS)
        return refused([...checkProgram(file, pieces).diagnostics, tooManyErrors(file, piece.start)]);
      const reading = this.readings.get(piece.text) ?? this.reader.read(piece.text);
      pieces.push({ ...reading, piece });
      if (reading.problem) errors++;
    }
    this.readings = new Map(pieces.map(({ piece, ...reading }) => [piece.text, reading]));
    return { ...checkProgram(file, pieces), sources };
  }

  dispose(): void {
    this.grammar.dispose();
  }
}
