// Viper's side of the editor features.
import type { Repair } from "../../../results/repair";
import type { Assistant, Draft, Entity, Extent, FormatOptions, Formatting, Survey, Writing } from "../../../frontend/editing";
import { format } from "../../../frontend/format/format";
import type { Host } from "../../../frontend/language";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { viperStyle } from "../format/style";
import { isInLibrary } from "../../../frontend/library";
import { importedFile } from "../imports";
import { writeViper } from "../insertions";
import { isTooLarge } from "../../../frontend/problems";
import { cutIntoPieces } from "../syntax/pieces";
import { type ScannedFile, scanFile } from "./scan-declarations";
import { ViperSurvey } from "./survey";

export class ViperAssistant implements Assistant {
  /** Requests come in runs on one program, in which few files change. */
  private latest?: ViperSurvey;

  constructor(
    private readonly host: Host,
    private readonly grammar: Grammar,
  ) {}

  survey(file: string, text: string): Survey {
    const files = new Map([[file, this.scan(file, text)]]);
    for (const { imports } of files.values()) {
      for (const each of imports) {
        const path = importedFile(each, this.host);
        if (files.has(path) || (each.library && !isInLibrary(path, this.host))) continue;
        const source = this.host.read(path);
        if ("text" in source) files.set(path, this.scan(path, source.text));
      }
    }
    const known = this.latest?.scanned;
    const isSame = known?.size === files.size && [...files].every(([path, scanned]) => known.get(path) === scanned);
    if (!this.latest || !isSame) this.latest = new ViperSurvey(files, this.host);
    return this.latest;
  }

  entities(file: string, text: string): readonly Entity[] {
    return this.scan(file, text).entities;
  }

  enclosing(text: string, offset: number): Extent[] {
    const piece = isTooLarge(text) ? undefined : cutIntoPieces(text).findLast(({ start }) => start <= offset);
    if (!piece) return [];
    const extents = this.grammar.enclosing(piece.text, offset - piece.start);
    return extents.map(({ start, end }) => ({ start: piece.start + start, end: piece.start + end }));
  }

  format(text: string, options: FormatOptions): Formatting {
    return format(this.grammar, viperStyle, text, options);
  }

  write(draft: Draft, repair: Repair, ownWords: boolean): Writing | undefined {
    return writeViper(this.grammar, draft, repair, ownWords);
  }

  dispose(): void {
    this.grammar.dispose();
  }

  private scan(file: string, text: string): ScannedFile {
    const known = this.latest?.scanned.get(file);
    return known?.text === text ? known : scanFile(file, isTooLarge(text) ? "" : text);
  }
}
