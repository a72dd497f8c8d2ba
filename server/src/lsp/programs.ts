// The programs that the editor features work on: those of the open documents, and those in the workspace's folders.
import { basename, sep } from "node:path";
import { setImmediate as pause } from "node:timers/promises";
import type { InitializeParams, WorkspaceFoldersChangeEvent } from "vscode-languageserver";
import { remember } from "../core/maps";
import { languageOf } from "../languages";
import type { Assistant, Entity, Survey } from "../frontend/editing";
import type { Language } from "../frontend/language";
import type { OpenDocument } from "./document";
import { sourceFilesIn } from "./folders";
import { fileOf, type Workspace } from "./workspace";

export class Programs {
  private readonly assistants = new Map<Language, Promise<Assistant>>();
  private folders: readonly string[];

  constructor(
    readonly workspace: Workspace,
    { workspaceFolders, rootUri }: Pick<InitializeParams, "workspaceFolders"> & { readonly rootUri: string | null },
  ) {
    this.folders = (workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : [])).map((uri) => fileOf(uri));
  }

  changeFolders({ added, removed }: WorkspaceFoldersChangeEvent): void {
    const gone = removed.map(({ uri }) => fileOf(uri));
    this.folders = [...this.folders.filter((each) => !gone.includes(each)), ...added.map(({ uri }) => fileOf(uri))];
  }

  assistant(language: Language): Promise<Assistant> {
    return remember(this.assistants, language, () => language.assist(this.workspace.host));
  }

  /** The other programs that may use the name: the open ones, and those that spell it or name a file that has it. */
  async others(document: OpenDocument, own: Survey, name: string): Promise<Survey[]> {
    const clues = [name, ...[...own.files].flatMap(([file, { text }]) => (text.includes(name) ? basename(file) : []))];
    const assistant = await this.assistant(document.language);
    const surveys: Survey[] = [];
    for await (const { file, text, language, isOpen } of this.sources()) {
      const isCandidate =
        language.id === document.language.id && file !== document.file && (isOpen || clues.some((each) => text.includes(each)));
      const survey = isCandidate ? assistant.survey(file, text) : undefined;
      // A closed file with no imports is a program that shares nothing, or else part of one of the others.
      if (survey && (isOpen || survey.files.size > 1)) surveys.push(survey);
    }
    return surveys;
  }

  /** Each file with its declarations, and also the files that open documents import from elsewhere. `near` is one more folder. */
  async declarations(near?: string): Promise<Map<string, { readonly text: string; readonly entities: readonly Entity[] }>> {
    const found = new Map<string, { text: string; entities: readonly Entity[] }>();
    const isFurther = near !== undefined && !this.folders.some((each) => (near + sep).startsWith(each + sep));
    for await (const { file, text, language, isOpen } of this.sources(isFurther ? [near] : [])) {
      const assistant = await this.assistant(language);
      if (isOpen) for (const [path, each] of assistant.survey(file, text).files) found.set(path, each);
      else if (!found.has(file))
        found.set(file, { text, entities: assistant.entities(file, text).filter(({ scope }) => !scope) });
    }
    return found;
  }

  /** Other messages are served between one file and the next. */
  private async *sources(
    further: readonly string[] = [],
  ): AsyncGenerator<{ file: string; text: string; language: Language; isOpen: boolean }> {
    const open = new Map(this.workspace.openDocuments);
    for (const [file, { source, language }] of open) yield { file, text: source, language, isOpen: true };
    for (const file of await sourceFilesIn([...further, ...this.folders])) {
      const [language, source] = [languageOf(file), this.workspace.read(file)];
      if (language && !open.has(file) && "text" in source) yield { file, text: source.text, language, isOpen: false };
      await pause();
    }
  }
}
