// The programs that the editor features work on: those of the open documents, and those in the workspace's folders.
import { setImmediate as pause } from "node:timers/promises";
import type { InitializeParams } from "vscode-languageserver";
import { languageOf } from "../languages";
import type { Assistant, Entity, Survey } from "../languages/editing";
import type { Language } from "../languages/language";
import type { OpenDocument } from "./document";
import { sourceFilesIn } from "./folders";
import { fileOf, type Workspace } from "./workspace";

export class Programs {
  private readonly assistants = new Map<Language, Promise<Assistant>>();
  private readonly folders: readonly string[];

  constructor(
    readonly workspace: Workspace,
    { workspaceFolders }: InitializeParams,
  ) {
    this.folders = workspaceFolders?.map(({ uri }) => fileOf(uri)) ?? [];
  }

  assistant(language: Language): Promise<Assistant> {
    const assistant = this.assistants.get(language) ?? language.assist(this.workspace);
    this.assistants.set(language, assistant);
    return assistant;
  }

  /** The programs besides the document's that may use the name: all that are open, and the closed ones that spell it. */
  async others(document: OpenDocument, name: string): Promise<Survey[]> {
    const assistant = await this.assistant(document.language);
    const surveys: Survey[] = [];
    for await (const { file, text, language, isOpen } of this.sources()) {
      const isCandidate = language === document.language && file !== document.file && (isOpen || text.includes(name));
      const survey = isCandidate ? assistant.survey(file, text) : undefined;
      // A closed file with no imports is a program that shares nothing, or else part of one of the others.
      if (survey && (isOpen || survey.files.size > 1)) surveys.push(survey);
    }
    return surveys;
  }

  /** Each file with its declarations, and also the files that open documents import from elsewhere. */
  async declarations(): Promise<Map<string, { readonly text: string; readonly entities: readonly Entity[] }>> {
    const found = new Map<string, { text: string; entities: readonly Entity[] }>();
    for await (const { file, text, language, isOpen } of this.sources()) {
      const assistant = await this.assistant(language);
      if (isOpen) for (const [path, each] of assistant.survey(file, text).files) found.set(path, each);
      else if (!found.has(file))
        found.set(file, { text, entities: assistant.entities(file, text).filter(({ scope }) => !scope) });
    }
    return found;
  }

  /** Other messages are served between one file and the next. */
  private async *sources(): AsyncGenerator<{ file: string; text: string; language: Language; isOpen: boolean }> {
    const open = new Map(this.workspace.openDocuments);
    for (const [file, { source, language }] of open) yield { file, text: source, language, isOpen: true };
    for (const file of await sourceFilesIn(this.folders)) {
      const [language, source] = [languageOf(file), this.workspace.read(file)];
      if (language && !open.has(file) && "text" in source) yield { file, text: source.text, language, isOpen: false };
      await pause();
    }
  }
}
