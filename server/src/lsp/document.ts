// One open document: its text, its latest analysis, and its latest verification.
import { setMaxListeners } from "node:events";
import { extname, isAbsolute } from "node:path";
import type { TextDocumentContentChangeEvent } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { outermost, type Span } from "../core/span";
import { analyzeSafely, emptyAnalysis, refusal } from "../host/analysis";
import { type FileText, messageOf, normalizeLineEnds, readSource } from "../host/files";
import { openInProject, withProject } from "../host/project";
import { type Edit, editBetween } from "../frontend/edit";
import type { Analysis, Host, Language, MemberOutline, SourceDocument } from "../frontend/language";
import type { Run, RunOptions } from "../service/run";
import type { Settings } from "./settings";

/** What a document needs of the workspace. */
export interface Surroundings {
  readonly root: string;
  readonly settings: Settings;
  readonly together: (file: string) => readonly string[];
  read(path: string): FileText;
  start(analysis: Analysis, language: Language, options: RunOptions): Run;
  publish(document: OpenDocument): void;
  save(uri: string): void;
  /** Follows the results of a verification that was neither stopped nor overtaken by an edit. */
  onVerified?: (document: OpenDocument) => void;
}

export interface Verification {
  readonly run: Run;
  readonly version: number;
  /** The other files as they were read for it. */
  readonly imports: ReadonlyMap<string, string | undefined>;
  /** What has happened to the text since. */
  readonly edits: Edit[];
  stale: boolean;
  stopped?: true;
  /** How many times its progress has been published. */
  reports: number;
}

/** The pause in typing after which static errors are looked for. */
const CHECK_DELAY_MS = 150;
/** Work that nobody has asked for waits this long, since to end it may cost a worker. */
const IDLE_DELAY_MS = 150;
/** The pause after which the text is verified, if that is not left to a save. */
const TYPING_DELAY_MS = 400;
/**
 * Results that come within the least delay are published together. Each status lists all members, so the delay grows with the
 * number of those that have been listed: a run then sends about as many statuses in a long file as in a short one.
 */
const PUBLISH_DELAY_MS = { least: 20, perListedMember: 0.1 };

export class OpenDocument {
  /** Of the text as it is now, so absent between an edit and the next check. */
  analysis?: Analysis;
  verification?: Verification;
  /** The files that the last analysis asked for, with the text of those that could be read. */
  readonly imports = new Map<string, string | undefined>();
  /** The ghost statements of the present text that the proof can do without, once they have been asked for. */
  needless: readonly Span[] = [];
  private outdating = new AbortController();
  /** It notes what is read in `imports`. */
  private readonly host: Host;
  private readonly opening: Promise<SourceDocument>;
  private checkTimer?: NodeJS.Timeout;
  private typingTimer?: NodeJS.Timeout;
  private diskTimer?: NodeJS.Timeout;
  private publishTimer?: NodeJS.Timeout;
  private closed = false;
  /** Why Krait works on it: for good, or as long as the saved text asks for it. See `Language.asksForProof`. */
  private engaged?: "always" | "invited";
  /** Nothing is published of a document that Krait has never worked on. */
  private silent = true;

  constructor(
    readonly text: TextDocument,
    readonly file: string,
    readonly language: Language,
    private readonly surroundings: Surroundings,
  ) {
    if (!language.asksForProof) [this.engaged, this.silent] = ["always", false];
    const read = (path: string) => {
      const source = surroundings.read(path);
      if (path !== file) this.imports.set(path, "text" in source ? source.text : undefined);
      return source;
    };
    this.host = { root: surroundings.root, read, together: surroundings.together };
    this.opening = openInProject(language, file, this.host, () => surroundings.settings.assume).catch((error: unknown) => ({
      analyze: (source: string) => refusal(file, source, "internal.error", `Krait cannot load its parser: ${messageOf(error)}`),
      dispose: () => undefined,
    }));
  }

  get source(): string {
    return normalizeLineEnds(this.text.getText());
  }

  get isHeader(): boolean {
    return isHeaderOf(this.language, this.file);
  }

  get verifiesOnType(): boolean {
    return this.surroundings.settings.verifyOn === "type";
  }

  /** Ends background work on the present text: at an edit, a new verification or a stop. */
  get outdated(): AbortSignal {
    return this.outdating.signal;
  }

  /** Whether its results are stale although its own text is the one that was verified. */
  get isStaleByImport(): boolean {
    return this.verification?.stale === true && this.verification.version === this.text.version;
  }

  /** Whether the last analysis or the last verification took the file to have another text. */
  hasReadOtherwise(file: string, text: string | undefined): boolean {
    return [this.imports, this.verification?.imports].some((read) => read?.has(file) && read.get(file) !== text);
  }

  /** The front end, for trying other texts. It is disposed of when the document closes. */
  opened(): Promise<SourceDocument> {
    return this.opening;
  }

  markNeedless(statements: readonly Span[]): void {
    this.needless = statements;
    this.publish();
  }

  change(changes: readonly TextDocumentContentChangeEvent[], version: number): void {
    for (const change of changes) {
      this.verification?.edits.push(this.editOf(change));
      TextDocument.update(this.text, [change], version);
    }
    TextDocument.update(this.text, [], version);
    this.invalidate();
    clearTimeout(this.diskTimer);
    this.diskTimer = setTimeout(() => this.isAsOnDisk() && this.surroundings.save(this.text.uri), CHECK_DELAY_MS);
  }

  /** The text, or that of an import, has changed. A run goes on, since its results fill the cache, unless the next is due. */
  invalidate(): void {
    clearTimeout(this.typingTimer);
    if (this.verifiesOnType) {
      this.verification?.run.suspend();
      this.typingTimer = setTimeout(() => this.verify(), TYPING_DELAY_MS);
    }
    this.analysis = undefined;
    this.needless = [];
    this.outdate();
    if (this.verification && !this.verification.stale) {
      this.verification.stale = true;
      this.publish();
    }
    clearTimeout(this.checkTimer);
    this.checkTimer = setTimeout(() => {
      this.whenOpen((source) => {
        this.check(source);
        this.publish();
      });
    }, CHECK_DELAY_MS);
  }

  verify(): void {
    this.whenOpen((source) => {
      const previous = this.verification?.run;
      previous?.stop();
      for (const timer of [this.diskTimer, this.typingTimer, this.publishTimer]) clearTimeout(timer);
      this.publishTimer = undefined;
      this.outdate();
      const { outdated } = this;
      if (this.engaged === "invited") this.engaged = undefined;
      const analysis = this.check(source);
      if (this.silent) return;
      const run = this.surroundings.start(analysis, this.language, {
        first: previous && editedMembers(previous.analysis, analysis),
        onProgress: () => this.publishProgress(),
      });
      this.verification = {
        run,
        version: this.text.version,
        imports: new Map(this.imports),
        edits: [],
        stale: false,
        reports: 0,
      };
      this.publishSoon();
      void run.done.then(() => {
        if (this.verification?.run === run) this.publish();
        setTimeout(() => outdated.aborted || this.surroundings.onVerified?.(this), IDLE_DELAY_MS).unref();
      });
    });
  }

  verifyOnCommand(): void {
    [this.engaged, this.silent] = ["always", false];
    this.verify();
  }

  /** The analysis of the text as it is now, with no wait for a pause in typing. Undefined once the document is closed. */
  async currentAnalysis(): Promise<Analysis | undefined> {
    const source = await this.opening;
    if (this.closed) return undefined;
    if (!this.analysis) {
      this.check(source);
      this.publishSoon();
    }
    return this.analysis;
  }

  stop(): void {
    this.whenOpen(() => {
      clearTimeout(this.typingTimer);
      this.outdate();
      if (!this.verification || this.verification.run.finished) return;
      this.verification.stopped = true;
      this.verification.run.stop();
    });
  }

  close(): void {
    this.closed = true;
    this.outdate();
    this.verification?.run.stop();
    for (const timer of [this.checkTimer, this.typingTimer, this.diskTimer, this.publishTimer]) clearTimeout(timer);
    void this.opening.then((source) => source.dispose());
  }

  /** An editor that reverts a file, or reads it again after a change on disk, reports an edit and no save. */
  private isAsOnDisk(): boolean {
    const saved = isAbsolute(this.file) ? readSource(this.file) : undefined;
    const plain = (text: string) => text.replaceAll("\r\n", "\n");
    return saved !== undefined && "text" in saved && plain(saved.text) === plain(this.source);
  }

  private outdate(): void {
    this.outdating.abort();
    this.outdating = new AbortController();
    // Each search that waits for a worker listens to it.
    setMaxListeners(0, this.outdating.signal);
  }

  /** Actions keep their order, also those that come while the parser loads. */
  private whenOpen(action: (source: SourceDocument) => void): void {
    void this.opening.then((source) => {
      if (!this.closed) action(source);
    });
  }

  private check(source: SourceDocument): Analysis {
    clearTimeout(this.checkTimer);
    this.imports.clear();
    if (!this.engaged && !this.language.asksForProof?.(this.source, this.file, withProject(this.host)))
      return (this.analysis = emptyAnalysis(this.file, this.source));
    this.engaged ??= "invited";
    this.silent = false;
    return (this.analysis = analyzeSafely(source, this.file, this.source));
  }

  private publishProgress(): void {
    if (this.publishTimer || !this.verification) return;
    const listed = ++this.verification.reports * this.verification.run.analysis.members.length;
    this.publishSoon(listed * PUBLISH_DELAY_MS.perListedMember);
  }

  private publishSoon(delayMs = 0): void {
    this.publishTimer ??= setTimeout(() => this.publish(), Math.max(delayMs, PUBLISH_DELAY_MS.least));
  }

  private publish(): void {
    clearTimeout(this.publishTimer);
    this.publishTimer = undefined;
    if (!this.closed && !this.silent) this.surroundings.publish(this);
  }

  private editOf(change: TextDocumentContentChangeEvent): Edit {
    if (!("range" in change)) return editBetween(this.text.getText(), change.text);
    return {
      start: this.text.offsetAt(change.range.start),
      end: this.text.offsetAt(change.range.end),
      length: change.text.length,
    };
  }
}

export function isHeaderOf({ headers = [] }: Language, file: string): boolean {
  return headers.includes(extname(file).toLowerCase());
}

function editedMembers(before: Analysis, after: Analysis): Set<string> {
  const textOf = ({ sources }: Analysis, member: MemberOutline) => {
    const { file, start, end } = outermost(member.span);
    return sources.get(file)?.slice(start, end);
  };
  const old = new Map(before.members.map((member) => [member.name, textOf(before, member)]));
  return new Set(after.members.filter((member) => old.get(member.name) !== textOf(after, member)).map((member) => member.name));
}
