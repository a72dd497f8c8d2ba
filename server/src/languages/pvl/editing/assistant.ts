// PVL's side of the editor features.
import type { Repair } from "../../../results/repair";
import type { Assistant, Draft, Entity, Extent, FormatOptions, Formatting, Survey, Writing } from "../../../frontend/editing";
import { format } from "../../../frontend/format/format";
import type { Host } from "../../../frontend/language";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { isInLibrary, libraryFile } from "../../../frontend/library";
import { isTooLarge } from "../problems";
import { pvlStyle } from "../format/style";
import { writePvl } from "../insertions";
import { upToOpenComment } from "../syntax/parse";
import { scanFile } from "./scan-declarations";
import { PvlSurvey } from "./survey";

export class PvlAssistant implements Assistant {
  /** Requests come in runs on one text. */
  private latest?: PvlSurvey;

  constructor(
    private readonly host: Host,
    private readonly grammar: Grammar,
  ) {}

  survey(file: string, text: string): Survey {
    if (this.latest?.main.file === file && this.latest.main.text === text) return this.latest;
    const files = new Map([[file, scanFile(file, readable(text))]]);
    for (const { imports } of files.values()) {
      for (const path of imports.map((each) => libraryFile(each.path, ".pvl", this.host))) {
        const source = files.has(path) || !isInLibrary(path, this.host) ? undefined : this.host.read(path);
        if (source && "text" in source) files.set(path, scanFile(path, source.text));
      }
    }
    const [main, ...library] = files.values();
    return (this.latest = new PvlSurvey(main, library, this.host));
  }

  entities(file: string, text: string): readonly Entity[] {
    return scanFile(file, readable(text)).entities;
  }

  enclosing(text: string, offset: number): Extent[] {
    return this.grammar.enclosing(upToOpenComment(readable(text)), offset);
  }

  format(text: string, options: FormatOptions): Formatting {
    return format(this.grammar, pvlStyle, text, options);
  }

  write(draft: Draft, repair: Repair): Writing | undefined {
    return writePvl(this.grammar, draft, repair);
  }

  dispose(): void {
    this.grammar.dispose();
  }
}

function readable(text: string): string {
  return isTooLarge(text) ? "" : text;
}
