// The open documents, what they import from each other, and the verifier that they share.
import { isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import type {
  Diagnostic,
  PublishDiagnosticsParams,
  TextDocumentContentChangeEvent,
  TextDocumentItem,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { readInput } from "../host/directories";
import type { FileText } from "../host/files";
import type { Installation } from "../host/installation";
import { canonical, partnersIn } from "../host/paths";
import { withProject } from "../host/project";
import { Watcher } from "../host/watcher";
import { languageOf, languages } from "../languages";
import type { Analysis, Host, Language } from "../frontend/language";
import { Cache } from "../service/cache";
import { defaultCacheDirectory } from "../service/defaults";
import type { Inspector } from "../service/inspector";
import type { Run, RunOptions } from "../service/run";
import { Verifier } from "../service/verifier";
import type { Status } from "../protocol";
import { isHeaderOf, OpenDocument, type Surroundings } from "./document";
import type { Settings } from "./settings";
import { diagnosticsOf, statusOf } from "./view";

export interface Client {
  diagnostics(params: PublishDiagnosticsParams): void;
  status(status: Status): void;
}

export class Workspace implements Surroundings {
  readonly root: string;
  /** By file. */
  private readonly documents = new Map<string, OpenDocument>();
  /** What each document has found, by the file that it lies in. */
  private readonly found = new Map<OpenDocument, ReadonlyMap<string, Diagnostic[]>>();
  /** By the settings alone. */
  readonly together = (file: string): string[] => partnersIn(this.settings.together, file);
  private readonly watcher = new Watcher((file) => this.reread(file));
  verifier: Verifier;
  onVerified?: (document: OpenDocument) => void;
  onStop?: (isMeant: (file: string) => boolean) => void;

  constructor(
    private readonly installation: Installation,
    public settings: Settings,
    private readonly client: Client,
  ) {
    this.root = installation.root;
    this.verifier = this.newVerifier();
  }

  get openDocuments(): ReadonlyMap<string, OpenDocument> {
    return this.documents;
  }

  get inspector(): Inspector {
    return this.verifier.inspector;
  }

  /** Fulfilled once the first worker has loaded its solver, or has failed to. */
  async started(): Promise<void> {
    await this.verifier.solverProblem();
  }

  /** For front ends whose inputs need no watching. */
  get host(): Host {
    return withProject({ root: this.root, read: (path) => this.read(path), together: this.together });
  }

  configure(settings: Settings): void {
    const { inlayHints, verifyOn } = settings;
    const verifiesAlike = isDeepStrictEqual({ ...this.settings, inlayHints, verifyOn }, settings);
    this.settings = settings;
    if (verifiesAlike) return;
    const old = this.verifier;
    this.verifier = this.newVerifier();
    for (const document of this.documents.values()) document.verify();
    void old.dispose();
  }

  open({ uri, languageId, version, text }: TextDocumentItem): void {
    const file = fileOf(uri);
    const language =
      languages.find(({ id }) => id === languageId) ?? languageOf(file) ?? languages.find((each) => isHeaderOf(each, file));
    if (!language) return;
    this.close(uri);
    const document = new OpenDocument(TextDocument.create(uri, languageId, version, text), file, language, this);
    this.documents.set(file, document);
    document.verify();
    this.reread(file);
  }

  change(uri: string, changes: readonly TextDocumentContentChangeEvent[], version: number): void {
    const file = fileOf(uri);
    this.documents.get(file)?.change(changes, version);
    for (const importer of this.importersOf(file)) importer.invalidate();
  }

  save(uri: string): void {
    // The latest run goes first, so the saved document starts last.
    for (const importer of this.importersOf(fileOf(uri))) importer.verify();
    this.documents.get(fileOf(uri))?.verify();
  }

  verify(uri: string): void {
    this.documents.get(fileOf(uri))?.verifyOnCommand();
  }

  stop(uri?: string): void {
    const isMeant = (file: string) => uri === undefined || file === fileOf(uri);
    for (const [file, document] of this.documents) if (isMeant(file)) document.stop();
    this.onStop?.(isMeant);
  }

  changedOnDisk(uri: string): void {
    if (!this.documents.has(fileOf(uri))) this.reread(fileOf(uri));
  }

  close(uri: string): void {
    const file = fileOf(uri);
    const document = this.documents.get(file);
    if (!document) return;
    document.close();
    this.documents.delete(file);
    this.watchImports();
    const files = this.shownIn(document).filter((each) => each !== file);
    this.found.delete(document);
    this.publishImported(file, uri);
    for (const each of files) this.publishImported(each);
    this.reread(file, ({ isStaleByImport }) => isStaleByImport);
  }

  dispose(): Promise<void> {
    for (const document of this.documents.values()) document.close();
    this.documents.clear();
    this.watchImports();
    return this.verifier.dispose();
  }

  /** An open file is read from the editor, so that places in it are those that the user sees. */
  read(path: string): FileText {
    const open = this.documents.get(path);
    return open ? { text: open.source } : readInput(path);
  }

  start(analysis: Analysis, language: Language, options: RunOptions): Run {
    return this.verifier.verify(analysis, language.id, { ...options, memberTimeoutMs: this.settings.memberTimeout * 1000 });
  }

  publish(document: OpenDocument): void {
    this.watchImports();
    const uriOf = (file: string) => this.uriOf(file);
    const byFile = diagnosticsOf(document, uriOf);
    if (byFile) {
      const affected = new Set([...this.shownIn(document), ...byFile.keys()]);
      this.found.set(document, byFile);
      const { uri, version } = document.text;
      if (!document.isHeader) this.client.diagnostics({ uri, version, diagnostics: byFile.get(document.file) ?? [] });
      for (const file of affected) this.publishImported(file);
    }
    const status = statusOf(document, uriOf);
    if (status) this.client.status(status);
  }

  /** The files whose diagnostics depend on what the document has found. */
  private shownIn(document: OpenDocument): string[] {
    const headers = [...document.imports.keys()].filter((file) => this.documents.get(file)?.isHeader);
    return [...(this.found.get(document)?.keys() ?? []), ...headers];
  }

  /**
   * A file that is not open shows what its importers found in it. An open one shows its own results, but a header only while
   * no program includes it: it may make no sense by itself.
   */
  private publishImported(file: string, uri = this.uriOf(file)): void {
    const open = this.documents.get(file);
    if (open && !open.isHeader) return;
    const programs = [...this.found.keys()].filter((each) => !each.isHeader && each.imports.has(file));
    const finders = programs.length > 0 && open ? programs : open ? [open] : [...this.found.keys()];
    const all = finders.flatMap((each) => this.found.get(each)?.get(file) ?? []);
    this.client.diagnostics({ uri, diagnostics: [...new Map(all.map((each) => [JSON.stringify(each), each])).values()] });
  }

  /** Verifies again those importers that would now read another text, and those that are due anyway. */
  private reread(file: string, isDue: (importer: OpenDocument) => boolean = () => false): void {
    for (const importer of this.importersOf(file)) {
      const now = this.read(file);
      if (isDue(importer) || importer.hasReadOtherwise(file, "text" in now ? now.text : undefined)) importer.verify();
    }
  }

  private watchImports(): void {
    const imported = [...this.documents.values()].flatMap(({ imports }) => [...imports.keys()]);
    this.watcher.watch(new Set(imported.filter((file) => !this.documents.has(file))));
  }

  private importersOf(file: string): OpenDocument[] {
    return [...this.documents.values()].filter((document) => document.imports.has(file));
  }

  uriOf(file: string): string {
    return this.documents.get(file)?.text.uri ?? (isAbsolute(file) ? pathToFileURL(file).href : file);
  }

  private newVerifier(): Verifier {
    const { cache, solver } = this.settings;
    const directory = cache === "disk" ? defaultCacheDirectory(process.env) : undefined;
    return new Verifier({
      installation: this.installation,
      solver,
      lasting: true,
      cache: cache === "off" ? undefined : new Cache(directory),
    });
  }
}

/** A buffer that has no path goes by its URI. */
export function fileOf(uri: string, windows?: boolean): string {
  try {
    return canonical(fileURLToPath(uri, { windows }), windows);
  } catch {
    return uri;
  }
}
