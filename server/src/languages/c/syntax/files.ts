// The files of one reading of a program: where an #include leads, and each file's lines.
import { basename, dirname, resolve, sep } from "node:path";
import type { Span } from "../../../core/span";
import type { Extent } from "../../../frontend/editing";
import type { CompilerOptions, Host } from "../../../frontend/language";
import { Abandoned, isTooLarge, MAX_FILE_LENGTH, MAX_FILES, tooLarge } from "../../../frontend/problems";
import { malformed, refuse, unsupported } from "../problems";
import { libraryDirectory, type StandardMacros } from "./standard-macros";
import { type Token, tokenize } from "./tokens";

/** One directive without its `#`, or all the tokens between two directives. */
export interface Section {
  readonly isDirective: boolean;
  readonly tokens: readonly Token[];
}

/** How the text of a file is to be cut into tokens. */
export interface Cutting {
  /** The offset that its first character has in spans. See versions.ts. */
  readonly base: number;
  /** The declarations that become one token each, by their offsets in the text. */
  readonly kept: readonly Extent[];
}

const PLAIN: Cutting = { base: 0, kept: [] };

export interface SourceFile extends Cutting {
  readonly path: string;
  readonly text: string;
  readonly sections: readonly Section[];
}

export interface Inclusion {
  readonly name: string;
  /** It is written in quotes, and not in angle brackets. */
  readonly quoted: boolean;
  readonly span: Span;
}

/** Any other reason why a file cannot be read is an error: a header further down the path may be another one. */
const ABSENT = /no such file|is a directory/;

export class Files {
  readonly opened = new Map<string, SourceFile>();
  /** Also of a file that could not be cut into tokens. */
  readonly texts = new Map<string, string>();
  readonly library: string;
  private readonly absent = new Set<string>();
  private characters = 0;

  constructor(
    private readonly host: Host,
    readonly standard: StandardMacros,
    /** Those of the last reading, which are not cut into tokens again. */
    private readonly earlier: ReadonlyMap<string, SourceFile>,
    private readonly cuttingOf: (path: string, text: string) => Cutting | undefined = () => undefined,
  ) {
    this.library = libraryDirectory(host);
  }

  isLibrary(path: string): boolean {
    return path.startsWith(this.library + sep);
  }

  add(path: string, text: string): SourceFile {
    this.texts.set(path, text);
    const [known, cutting] = [this.earlier.get(path), this.cuttingOf(path, text) ?? PLAIN];
    const isKnown = known?.text === text && known.base === cutting.base && known.kept.length + cutting.kept.length === 0;
    const file = isKnown ? known : { path, text, ...cutting, sections: sectionsOf(path, text, cutting) };
    this.opened.set(path, file);
    this.characters += text.length;
    return file;
  }

  /** Undefined if there is no such file. `failure` starts the message of any other problem. */
  open(path: string, span: Span, failure: string): SourceFile | undefined {
    if (this.opened.has(path) || this.absent.has(path)) return this.opened.get(path);
    const source = this.host.read(path);
    if ("problem" in source) {
      if (!ABSENT.test(source.problem)) malformed(span, `${failure}: ${source.problem}.`);
      this.absent.add(path);
      return undefined;
    }
    if (this.opened.size >= MAX_FILES) refuse(span, `${failure}: the limit is ${MAX_FILES} files in a program.`);
    if (this.characters + source.text.length > MAX_FILE_LENGTH)
      refuse(span, `${failure}: the limit is ${MAX_FILE_LENGTH} characters in a program.`);
    return this.add(path, source.text);
  }

  /** As gcc searches, with Krait's headers in the place of the system's. */
  find({ name, quoted, span }: Inclusion, from: string, options: CompilerOptions): SourceFile {
    const own = searchPath(quoted, from, options);
    const library = this.standard.headers.has(name) ? [this.library] : [];
    const failure = `Cannot include ${quoted ? `"${name}"` : `<${name}>`}`;
    for (const directory of this.isLibrary(from) ? [this.library] : [...own, ...library]) {
      const file = this.open(resolve(directory, name), span, failure);
      if (file) return file;
    }
    const advice = 'Name its directory with -I, or under "include" in krait.json.';
    if (quoted) malformed(span, `${failure}: there is no such file beside ${basename(from)} or on the include path. ${advice}`);
    return refuse(span, `${failure}: it is not among Krait's standard headers, nor on the include path. ${advice}`);
  }
}

/** The program's own directories in which an `#include` of the file `from` looks. */
export function searchPath(quoted: boolean, from: string, options: CompilerOptions): string[] {
  return [...(quoted ? [dirname(from), ...options.quotePaths] : []), ...options.includePaths];
}

function sectionsOf(path: string, text: string, { base, kept }: Cutting): Section[] {
  if (isTooLarge(text)) throw new Abandoned(tooLarge(path, text));
  const sections: { isDirective: boolean; tokens: Token[] }[] = [];
  let current: (typeof sections)[number] | undefined;
  const tokens = tokenize(path, text, base, kept);
  for (const [at, token] of tokens.entries()) {
    // These bear on what the preprocessor skips, so they are errors even there.
    if (token.problem && !/^['"]/.test(token.text)) throw new Abandoned(token.problem);
    const isPercent = token.startsLine && token.text === "%" && tokens.at(at + 1)?.text === ":";
    if (isPercent || (token.startsLine && text.startsWith("??=", token.span.start - base)))
      unsupported(token.span, "digraphs and trigraphs", "Write # instead.");
    const isDirective = token.startsLine && token.text === "#";
    if (!current || isDirective || (token.startsLine && current.isDirective))
      sections.push((current = { isDirective, tokens: [] }));
    if (token.kind === "kept" && current.isDirective) malformed(token.span, "A declaration has become part of a directive.");
    if (!isDirective) current.tokens.push(token);
  }
  return sections;
}
