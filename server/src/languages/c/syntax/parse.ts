// From the tokens of a translation unit to its declarations, of which as few as possible are read again after an edit:
//
// - One that lies before or after the edit is not even cut into tokens. A single `kept` token takes it past the preprocessor. That is
//   right if it meets the same macros and names as before, and is still a declaration of its own. If not, the caller starts over.
// - Any other is compared, token by token, with those of the earlier version.
import type { Diagnostic } from "../../../core/diagnostics";
import { append } from "../../../core/maps";
import type { Span } from "../../../core/span";
import { editBetween } from "../../../frontend/edit";
import { MAX_SYNTAX_ERRORS, tooManyErrors } from "../../../frontend/problems";
import { firstIndex } from "../../../frontend/tokens";
import { Cursor } from "./cursor";
import type { Cutting, SourceFile } from "./files";
import type { Names } from "./names";
import type { Preprocessed } from "./preprocess";
import { areSame, isContinued, keyOf, type Reading, readNext } from "./readings";
import type { Token } from "./tokens";
import type { TopLevel } from "./tree";
import type { Survivor, Version } from "./versions";

/** A version of the unit's file that could be read to its end. */
interface Whole {
  readonly text: string;
  readonly directives: readonly string[];
  readonly readings: readonly Reading[];
  /** Those that can pass as one token, each with its offset in the text. */
  readonly plain: readonly (readonly [start: number, reading: Reading])[];
}

const NOTHING: Whole = { text: "", directives: [], readings: [], plain: [] };
/** Greater offsets would no longer be small integers to V8. */
const MAX_BASE = 2 ** 29;

/** Of the successive versions of one unit. */
export class UnitParser {
  private text?: string;
  private base = 0;
  private survivors: readonly Survivor[] = [];
  /** The last that there was, since an open bracket or comment hides the rest of the file only for a while. */
  private whole = NOTHING;
  /** By their offsets in the present text, those that are to pass as one token. */
  private kept = new Map<number, Reading>();

  constructor(private readonly file: string) {}

  get version(): Version {
    return { base: this.base, survivors: this.survivors };
  }

  get keepsAny(): boolean {
    return this.kept.size > 0;
  }

  /** Starts on a version of the unit's file. */
  cuttingOf(text: string, mayKeep: boolean): Cutting {
    if (this.text !== undefined && text !== this.text) this.base += this.text.length + 1;
    if (this.base > MAX_BASE) [this.base, this.whole] = [0, NOTHING];
    this.text = text;
    this.kept = mayKeep ? untouched(this.whole, text) : new Map<number, Reading>();
    return { base: this.base, kept: [...this.kept].map(([start, reading]) => ({ start, end: start + reading.text.length })) };
  }

  /** Undefined if something that was kept has to be read after all. */
  parse(
    { tokens, directives, counting }: Preprocessed,
    names: Names,
    files: ReadonlyMap<string, SourceFile>,
    report: (problem: Diagnostic) => void,
  ): TopLevel[] | undefined {
    const { file, base, kept, whole } = this;
    const hasSameMacros =
      directives.length === whole.directives.length && directives.every((each, i) => each === whole.directives[i]);
    if (this.keepsAny && tokens.length > 0 && !hasSameMacros) return undefined;
    const textOf = ({ file, start, end }: Span): string => {
      const { text = "", base = 0 } = files.get(file) ?? {};
      return text.slice(start - base, end - base);
    };
    const cursor = new Cursor(tokens, { file: "", start: 0, end: 0 }, names);
    const taken = new Set(kept.values());
    const earlier = new Earlier(
      file,
      whole.readings.filter((each) => !taken.has(each)),
      textOf,
    );
    const [readings, survivors, declarations] = [new Array<Reading>(), new Array<Survivor>(), new Array<TopLevel>()];
    const plain: Whole["plain"][number][] = [];
    const counted = counting.flatMap((each) => (each.file === file ? each.start : [])).sort((a, b) => a - b);
    let [errors, isWhole] = [0, tokens.length > 0];
    let last: Token | undefined;
    while (!cursor.atEnd) {
      const { position, here } = cursor;
      if (errors >= MAX_SYNTAX_ERRORS) {
        report(tooManyErrors(here.file, here.start));
        break;
      }
      const passed = tokens[position].kind === "kept" ? kept.get(here.start - base) : undefined;
      if (passed && !names.replay(passed.footprint)) return undefined;
      if (this.keepsAny && isContinued(last, passed?.tokens[0] ?? tokens[position])) return undefined;
      const old = passed ?? earlier.take(cursor);
      cursor.position += passed ? 1 : (old?.tokens.length ?? 0);
      const { declarations: found, reading } = old
        ? { declarations: old.declarations, reading: old }
        : readNext(cursor, textOf, report);
      for (const each of found) declarations.push(each);
      if (!reading || found.some(hasSyntaxError)) errors++;
      last = reading?.tokens.at(-1);
      isWhole &&= !!reading;
      if (!reading) continue;

      // An error in a body may come of the text after it.
      const problems = found.flatMap((each) => (each.kind === "function" && each.problem) || []);
      const seesOthers = () => problems.some(({ span }) => span.end > reading.span.end) || reading.tokens.some(isKept);
      if (!old && this.keepsAny && seesOthers()) return undefined;
      if (problems.length === 0) readings.push(reading);
      if (problems.length > 0 || reading.span.file !== file) continue;
      const by = here.start - (passed ? reading.span : reading.tokens[0].span).start;
      const [start, end] = [reading.span.start + by, reading.span.end + by];
      if (old) survivors.push({ start: old.span.start, end: old.span.end, by });
      const counts = (counted.at(firstIndex(counted, (each) => each >= start)) ?? end) < end;
      if (reading.isPlain && !counts) plain.push([start - base, reading]);
    }
    this.survivors = survivors.sort((a, b) => a.start - b.start);
    if (isWhole && cursor.atEnd) this.whole = { text: this.text ?? "", directives, readings, plain };
    return declarations;
  }
}

const isKept = ({ kind }: Token): boolean => kind === "kept";

/** By their offsets in the new text. */
function untouched({ text: before, plain }: Whole, text: string): Map<number, Reading> {
  const edit = editBetween(before, text);
  const found = new Map<number, Reading>();
  for (const [old, reading] of plain) {
    const { length } = reading.text;
    if (old + length > edit.start && old < edit.end) continue;
    const start = old < edit.start ? old : old + text.length - before.length;
    // Its last token must not run on.
    const isClosed = /[;}]/.test(reading.text[length - 1]) && !reading.tokens.at(-1)?.inner;
    if (isClosed || /[\r\n]/.test(text.charAt(start + length))) found.set(start, reading);
  }
  return found;
}

/** The readings of an earlier version, each of which can be taken once. */
class Earlier {
  private readonly byKey = new Map<string, Reading[]>();

  constructor(
    /** Only in this one may they have moved. */
    private readonly file: string,
    readings: readonly Reading[],
    private readonly textOf: (span: Span) => string,
  ) {
    for (const each of readings) append(this.byKey, each.key, each);
  }

  /** One that stands for what comes at the cursor. Its names are then declared. */
  take(cursor: Cursor): Reading | undefined {
    const { tokens, position } = cursor;
    for (const key of this.byKey.size > 0 ? [keyOf(tokens, position), tokens[position].text] : []) {
      const candidates = this.byKey.get(key) ?? [];
      const at = candidates.findIndex((each) => this.stands(each, cursor));
      if (at >= 0) return candidates.splice(at, 1)[0];
    }
    return undefined;
  }

  private stands({ span: { file, start, end }, tokens: old, text, footprint }: Reading, cursor: Cursor): boolean {
    const { tokens, position, here, names } = cursor;
    const by = file === this.file ? here.start - old[0].span.start : 0;
    return (
      areSame(old, tokens, position, file, by) &&
      !isContinued(old.at(-1), tokens.at(position + old.length)) &&
      text === this.textOf({ file, start: start + by, end: end + by }) &&
      names.replay(footprint)
    );
  }
}

function hasSyntaxError(declaration: TopLevel): boolean {
  const problems = [
    "problem" in declaration && declaration.problem,
    "contractProblem" in declaration && declaration.contractProblem,
  ];
  return problems.some((each) => each && each.code === "parser.error");
}
