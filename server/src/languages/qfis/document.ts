// The analysis of a qfis program, from its text to the core language.
import type { Analysis, SourceDocument } from "../language";
import type { Grammar } from "../parsing/grammar";
import { MAX_FILE_LENGTH, tooLarge } from "../problems";
import { checkProgram } from "./check/program";
import { Reader, type Reading } from "./syntax";
import { cutIntoPieces } from "./tokens";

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
    const sources = new Map([[this.file, text]]);
    if (text.length > MAX_FILE_LENGTH)
      return { ...checkProgram(this.file, []), diagnostics: [tooLarge(this.file, text)], sources };
    const pieces = cutIntoPieces(text).map((piece) => ({
      ...(this.readings.get(piece.text) ?? this.reader.read(piece.text)),
      piece,
    }));
    this.readings = new Map(pieces.map(({ piece, ...reading }) => [piece.text, reading]));
    return { ...checkProgram(this.file, pieces), sources };
  }

  dispose(): void {
    this.grammar.dispose();
  }
}
