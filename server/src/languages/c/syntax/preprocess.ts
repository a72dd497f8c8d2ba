// Carries out the directives of one translation unit. Any error here ends the reading of the unit.
import { basename, join, relative } from "node:path";
import { memoized, remember } from "../../../core/maps";
import type { Span } from "../../../core/span";
import type { CompilerOptions } from "../../../frontend/language";
import { MAX_IMPORT_DEPTH, MAX_TOKENS, staticError } from "../../../frontend/problems";
import { malformed, refuse, unsupported } from "../problems";
import { evaluateCondition } from "./conditions";
import type { Files, Inclusion, Section, SourceFile } from "./files";
import { Macros, readMacro, type Surroundings } from "./macros";
import { broken, covering, spell, type Token, tokenizeAt, words } from "./tokens";

interface Conditional {
  readonly opening: Token;
  /** `waiting` for a branch to take, `taking` one, or `done` with all. */
  state: "waiting" | "taking" | "done";
  hasElse: boolean;
}

const OPENING = words("if ifdef ifndef");
const CONTINUING = words("elif elifdef elifndef else endif");
const HARMLESS_PRAGMAS = /^(GCC (diagnostic|unroll|system_header)|clang diagnostic|unroll|message|warning|mark|(end)?region)\b/;
/** Their text depends on how and when the compiler is run. */
const UNKNOWN_STRINGS = words("__FILE__ __FILE_NAME__ __BASE_FILE__ __DATE__ __TIME__ __TIMESTAMP__ __VERSION__");
const COMPUTED = new Set(["__LINE__", "__COUNTER__", ...UNKNOWN_STRINGS]);

export interface Preprocessed {
  readonly tokens: readonly Token[];
  /** Each directive that was met, with its file and whether it counted. Two runs that agree in these have the same macros at each. */
  readonly directives: readonly string[];
  /** The uses of macros whose value depends on their place. */
  readonly counting: readonly Span[];
}

export class Preprocessor implements Surroundings {
  readonly macros = new Macros(this);
  /** For each file, the first `#include` in the unit's own file that leads to it. One that names it wins. */
  readonly entrances = new Map<string, Span>();
  private readonly output: Token[] = [];
  private readonly directives: string[] = [];
  private readonly counting: Span[] = [];
  private readonly once = new Set<string>();
  private readonly standardHeaders = new Set<string>();
  /** What the program has undefined, and no standard header can have defined since. */
  private readonly undefinedNames = new Set<string>();
  /** Macros of the program that a standard header may have replaced since, each with that header. */
  private readonly replaced = new Map<string, string>();
  /** The files in which `#line` has changed the numbers of lines. */
  private readonly renumbered = new Set<string>();
  private readonly lineEnds = new Map<string, number[]>();
  /** The `#include`s that lead to the file being read. */
  private readonly chain: Span[] = [];
  private counter = 0;
  private sectionsRead = 0;

  constructor(
    private readonly files: Files,
    private readonly options: CompilerOptions,
  ) {}

  run(unit: SourceFile): Preprocessed {
    this.directives.push(JSON.stringify(this.options));
    const span = { file: unit.path, start: 0, end: 0 };
    const predefined = join(this.files.library, "predefined.h");
    this.read(this.files.find({ name: predefined, quoted: true, span }, predefined, this.options));
    for (const { name, value } of this.options.macros)
      this.directive(tokenizeAt(span, value === undefined ? `undef ${name}` : `define ${name} ${value}`), unit);
    for (const name of this.options.forcedIncludes) this.include({ name, quoted: true, span }, unit);
    this.read(unit);
    return { tokens: this.output, directives: this.directives, counting: this.counting };
  }

  computed(name: Token): Token | undefined {
    const { text, span } = name;
    const header = this.replaced.get(text);
    if (header) {
      const message = `Krait cannot tell the value of ${text}, since <${header}> may define it anew. Define it after that #include.`;
      return broken(staticError("unsupported", span, message));
    }
    if (!COMPUTED.has(text) || this.undefinedNames.has(text)) return undefined;
    if (UNKNOWN_STRINGS.has(text)) return { ...name, kind: "string", text: JSON.stringify(basename(span.file)), unknown: text };
    this.counting.push(span);
    if (text === "__COUNTER__") return { ...name, kind: "number", text: String(this.counter++) };
    if (this.renumbered.has(span.file))
      return broken(staticError("unsupported", span, "Krait does not support __LINE__ after #line in C."));
    const { text: source = "", base = 0 } = this.files.opened.get(span.file) ?? {};
    const ends = remember(this.lineEnds, span.file, () => [...source.matchAll(/\r\n?|\n|$/g)].map(({ index }) => index));
    return { ...name, kind: "number", text: String(ends.findIndex((end) => base + end >= span.start) + 1) };
  }

  isUnknown(name: string): boolean {
    return this.suspect(name, false) !== undefined;
  }

  private read(file: SourceFile): void {
    const conditionals: Conditional[] = [];
    for (const [at, { isDirective, tokens }] of file.sections.entries()) {
      const word = tokens.at(0);
      if (!word) continue;
      if (++this.sectionsRead > MAX_TOKENS || this.output.length > MAX_TOKENS)
        refuse(
          this.chain.at(0) ?? word.span,
          `This file is too large with its headers: the limit is ${MAX_TOKENS} words and signs.`,
        );
      const isActive = (conditionals.at(-1)?.state ?? "taking") === "taking";
      if (isDirective) this.directives.push(spelled(file.sections[at]), String(isActive));
      if (isDirective && OPENING.has(word.text)) {
        const state = !isActive ? "done" : this.holds(tokens, file.sections.at(at + 1)) ? "taking" : "waiting";
        conditionals.push({ opening: word, state, hasElse: false });
      } else if (isDirective && CONTINUING.has(word.text)) this.continueConditional(conditionals, tokens);
      else if (isActive && isDirective) this.directive(tokens, file);
      else if (isActive) this.macros.expand(tokens, "c", this.output);
    }
    const open = conditionals.at(-1)?.opening;
    if (open) malformed(open.span, `This #${open.text} has no #endif.`);
  }

  private continueConditional(conditionals: Conditional[], line: readonly Token[]): void {
    const { text, span } = line[0];
    const open = conditionals.at(-1) ?? malformed(span, `This #${text} has no #if.`);
    if ((conditionals.at(-2)?.state ?? "taking") === "taking") refuseAnnotations(line);
    if (text === "endif") conditionals.pop();
    else if (open.hasElse) malformed(span, `This #${text} comes after an #else.`);
    else if (open.state !== "waiting") open.state = "done";
    else if (text === "else" || this.holds(line)) open.state = "taking";
    open.hasElse ||= text === "else";
  }

  private directive(line: readonly Token[], file: SourceFile): void {
    const [word, ...rest] = line;
    const span = covering(word.span, line[line.length - 1].span);
    refuseAnnotations(line);
    switch (word.kind === "number" ? "line" : word.text) {
      case "define": {
        const name = nameAfter(word, rest);
        this.macros.defined.set(name.text, { ...readMacro(name, rest.slice(1)), standard: this.files.isLibrary(file.path) });
        this.replaced.delete(name.text);
        return;
      }
      case "undef": {
        const { text } = nameAfter(word, rest);
        this.macros.defined.delete(text);
        this.replaced.delete(text);
        this.undefinedNames.add(text);
        return;
      }
      case "include":
        return this.include(this.inclusionOf(rest, span), file);
      case "pragma":
        if (spell(rest) === "once") this.once.add(file.path);
        else if (!HARMLESS_PRAGMAS.test(spell(rest))) unsupported(span, "this #pragma");
        return;
      case "line":
        this.renumbered.add(file.path);
        return;
      case "warning":
      case "ident":
        return;
      case "error":
        return malformed(span, `The preprocessor reaches this #error${rest.length > 0 ? `: ${spell(rest).slice(0, 200)}` : "."}`);
      default:
        return unsupported(span, `#${word.text.slice(0, 40)}`);
    }
  }

  private inclusionOf(rest: readonly Token[], whole: Span): Inclusion {
    const tokens = rest.at(0)?.kind === "name" ? this.macros.expand(rest) : rest;
    const written = spell(tokens);
    if (!/^(?:"[^"]+"|<[^>]+>)$/.test(written)) malformed(whole, 'Expected "file" or <file> after #include.');
    return {
      name: written.slice(1, -1),
      quoted: written.startsWith('"'),
      span: covering(rest[0].span, rest[rest.length - 1].span),
    };
  }

  private include(inclusion: Inclusion, from: SourceFile): void {
    const { span } = inclusion;
    if (this.chain.length >= MAX_IMPORT_DEPTH)
      refuse(
        span,
        `Headers are nested too deeply here: the limit is ${MAX_IMPORT_DEPTH} levels. Does one lack an include guard?`,
      );
    const file = this.files.find(inclusion, from.path, this.options);
    const entrance = this.chain.at(0);
    if (!entrance || !this.entrances.has(file.path)) this.entrances.set(file.path, entrance ?? span);
    if (this.files.isLibrary(file.path) && !this.files.isLibrary(from.path))
      this.noteStandardHeader(relative(this.files.library, file.path).replaceAll("\\", "/"));
    if (this.once.has(file.path)) return;
    this.chain.push(span);
    this.read(file);
    this.chain.pop();
  }

  /** The real header overrides what the program has said of its macros. Krait's then defines those whose values it knows. */
  private noteStandardHeader(header: string): void {
    if (this.standardHeaders.has(header)) return;
    this.standardHeaders.add(header);
    const isRedefined = (name: string) => this.files.standard.defines(header, name);
    for (const name of this.undefinedNames) if (isRedefined(name)) this.undefinedNames.delete(name);
    for (const [name, { standard }] of this.macros.defined) {
      // A name such as _POSIX_C_SOURCE is a request to the header.
      if (standard || !isRedefined(name) || name.endsWith("_SOURCE")) continue;
      this.macros.defined.delete(name);
      this.replaced.set(name, header);
    }
  }

  private holds(line: readonly Token[], next?: Section): boolean {
    const [word, ...rest] = line;
    refuseAnnotations(line);
    const isDefinition = next?.isDirective === true && next.tokens.at(0)?.text === "define";
    const supplied = isDefinition ? next.tokens.at(1)?.text : undefined;
    // Krait's own headers ask only what the program has requested.
    const isKnown = (name: string) => this.files.isLibrary(word.span.file) || !this.suspect(name, name === supplied);
    if (word.text.endsWith("def")) {
      const { text, span } = nameAfter(word, rest);
      if (!isKnown(text)) this.refuseGuess(text, span);
      return this.isDefined(text) !== word.text.endsWith("ndef");
    }
    const expanded = this.macros.expand(rest, "condition");
    const tokens: Token[] = [];
    for (let at = 0; at < expanded.length; at++) {
      let token = expanded[at];
      const isTest = token.text === "defined";
      if (isTest) {
        const isEnclosed = expanded.at(at + 1)?.text === "(";
        token = nameAfter(token, expanded.slice(at + (isEnclosed ? 2 : 1), at + 3));
        at += isEnclosed ? 3 : 1;
        if (isEnclosed && expanded.at(at)?.text !== ")") malformed(token.span, `Expected \`)\` after \`${token.text}\`.`);
      }
      if (token.kind !== "name") tokens.push(token);
      else if (isKnown(token.text))
        tokens.push({ ...token, kind: "number", text: isTest && this.isDefined(token.text) ? "1" : "0" });
      else if (expanded.at(at + 1)?.text === "(") this.refuseGuess(token.text, token.span);
      else tokens.push(token);
    }
    return evaluateCondition(tokens, word.span, ({ name, span }) => this.refuseGuess(name, span));
  }

  private isDefined(name: string): boolean {
    return this.macros.defined.has(name) || this.replaced.has(name) || (COMPUTED.has(name) && !this.undefinedNames.has(name));
  }

  private suspect(name: string, isSupplied: boolean): string | undefined {
    if (this.isDefined(name) || this.undefinedNames.has(name)) return undefined;
    return this.files.standard.suspect(name, this.standardHeaders, isSupplied);
  }

  private refuseGuess(name: string, span: Span): never {
    const suspect = this.suspect(name, false) ?? "the compiler";
    return refuse(
      span,
      `Krait cannot tell whether ${name} is defined, since ${suspect} may define it. Write #define or #undef before this line.`,
    );
  }
}

const spelled = memoized(({ tokens }: Section) => `${tokens[0].span.file}\n${spell(tokens)}`);

function nameAfter(word: Token, rest: readonly Token[]): Token {
  const name = rest.at(0);
  return name?.kind === "name" && name.text !== "defined"
    ? name
    : malformed(word.span, `A macro's name must follow ${word.text}.`);
}

function refuseAnnotations(line: readonly Token[]): void {
  const annotation = line.find(({ kind }) => kind === "annotation");
  if (annotation) unsupported(annotation.span, "an ACSL comment inside a directive", "Put it on a line of its own.");
}
