// The names of a program as the editor features ask for them, from the record of its checker.
import { basename } from "node:path";
import { remember } from "../core/maps";
import type { Entity, Extent, FileSurvey, Lexeme, Occurrence, Region, Survey } from "./editing";
import { Entities } from "./entities";
import type { Host } from "./language";
import type { Lexed } from "./lexed";
import { isInLibrary } from "./library";
import type { Caret, ScopeIndex } from "./scope-index";
import type { SourceFile } from "./sources";
import type { Dialect } from "./surveyor";
import { firstIndex, lexemesOf } from "./tokens";

export interface Means {
  readonly host: Host;
  readonly dialect: Dialect;
  lex(file: SourceFile): Lexed;
  /** With no caret it is called at most once, when all names are first needed. */
  resolve(caret?: Caret): ScopeIndex;
}

interface Structure {
  readonly regions: readonly Region[];
  /** The outermost stretches of ghost code, in the order of the text. */
  readonly ghosts: readonly Extent[];
}

export class IndexedSurvey implements Survey {
  readonly files = new Map<string, FileSurvey>();
  private readonly structures = new Map<string, Structure>();
  private resolved?: Entities;

  constructor(
    private readonly sources: ReadonlyMap<string, SourceFile>,
    private readonly means: Means,
  ) {
    for (const [file, { text, imports }] of sources) {
      const [entities, regions] = [() => this.entities.of(file), () => this.structure(file).regions];
      this.files.set(file, {
        text,
        imports,
        isLibrary: isInLibrary(file, means.host),
        get entities() {
          return entities();
        },
        get regions() {
          return regions();
        },
      });
    }
  }

  isOf(texts: ReadonlyMap<string, string>): boolean {
    const own = [...this.sources];
    return texts.size === own.length && [...texts].every(([file, text], i) => own[i][0] === file && own[i][1].text === text);
  }

  lexed(file: string): Lexed {
    return this.means.lex(this.sourceOf(file));
  }

  /** What the checker would accept there. */
  offers(file: string, offset: number): ReturnType<Entities["offers"]> {
    return this.resolve({ file, offset, isCompleting: true }).offers([...this.sources.keys()]);
  }

  occurrenceAt(file: string, offset: number): Occurrence | undefined {
    return this.near(file, offset).occurrenceAt(file, offset);
  }

  occurrences(file: string): readonly Occurrence[] {
    return this.entities.occurrences(file);
  }

  lexemes(file: string): Lexeme[] {
    // A macro for an expression is ghost code if it is used, and only there.
    const isGhostly = new Map<Entity, boolean>();
    const macros = this.entities.of(file).filter(({ kind, contract }) => kind === "macro" && contract);
    for (const each of macros.length > 0 ? this.sources.keys() : []) {
      const { ghosts } = this.structure(each);
      for (const { span, entities, declares } of this.occurrences(each)) {
        if (declares || entities[0].kind !== "macro") continue;
        const around = ghosts.at(firstIndex(ghosts, ({ end }) => end > span.start));
        isGhostly.set(entities[0], isGhostly.get(entities[0]) !== false && around !== undefined && around.start <= span.start);
      }
    }
    const ghosts = [...this.structure(file).ghosts, ...macros.filter((each) => isGhostly.get(each)).map(({ span }) => span)];
    ghosts.sort((a, b) => a.start - b.start);
    return lexemesOf(this.lexed(file).all.tokens, ghosts, (token) => this.means.dialect.lexemeKind(token));
  }

  callAt(file: string, offset: number): ReturnType<Survey["callAt"]> {
    const lexed = this.lexed(file);
    const last = lexed.around(offset, offset).findLast(({ start }) => start < offset);
    const reached = last ? last.start + 1 : lexed.endBefore(offset);
    const entities = this.near(file, reached);
    const around = entities.calls.filter(({ span }) => span.file === file && span.start < offset && reached <= span.end);
    for (const { callee, span, args } of around.sort((a, b) => b.span.start - a.span.start)) {
      const written = lexed.around(span.start, offset).filter(({ start }) => span.start <= start && start < offset);
      const own = written.filter(
        ({ start }) => !args.some((each) => each.file === file && each.start <= start && start < each.end),
      );
      const count = (text: string) => own.filter((each) => each.text === text).length;
      const entity = entities.entityOf(callee);
      if (entity?.parameters && count("(") > count(")")) return { callee: entity, argument: count(",") };
    }
    return undefined;
  }

  objection(entity: Entity, name: string): string | undefined {
    const { dialect } = this.means;
    const fault = dialect.misnaming(entity, name);
    if (fault) return fault;
    for (const [file, { text, entities, isLibrary }] of this.files) {
      const place = (offset: number) => `${basename(file)}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}`;
      // The variables of the library are exempt.
      const other = entities.find(
        (each) => each !== entity && !(isLibrary && each.scope) && meet(entity, each) && dialect.wouldClash(entity, name, each),
      );
      if (other) return `The name ${name} would clash with \`${other.signature}\` (${place(other.nameSpan.start)}).`;

      const { scope = { start: 0, end: Infinity } } = entity;
      for (const { start, dropped = [] } of entity.scope && entity.nameSpan.file !== file ? [] : this.sourceOf(file).outlines) {
        const lost = dropped.find((each) => each.text === entity.name && start + each.start >= scope.start && start <= scope.end);
        if (lost) return `Mend the syntax error first: it hides what ${entity.name} means (${place(start + lost.start)}).`;
      }
    }
    return undefined;
  }

  private get entities(): Entities {
    return (this.resolved ??= this.resolve());
  }

  /** Enough to tell of this place. */
  private near(file: string, offset: number): Entities {
    return this.resolved ?? this.resolve({ file, offset, isCompleting: false });
  }

  private resolve(caret?: Caret): Entities {
    return new Entities(this.means.resolve(caret), (file) => this.lexed(file));
  }

  private structure(file: string): Structure {
    return remember(this.structures, file, () => {
      const { dialect } = this.means;
      const regions = this.lexed(file).all.paragraphs.map(({ start, end }): Region => ({ kind: "comment", start, end }));
      const ghosts: Extent[] = [];
      let firstImport: number | undefined;
      for (const { start: base, root } of this.sourceOf(file).outlines) {
        const pending = root?.children.toReversed() ?? [];
        for (let node = pending.pop(); node; node = pending.pop()) {
          const [start, end, ghost] = [base + node.start, base + node.end, dialect.ghostIn(node)];
          if (ghost && base + ghost.start >= (ghosts.at(-1)?.end ?? 0))
            ghosts.push({ start: base + ghost.start, end: base + ghost.end });
          firstImport = node.type === "import" ? (firstImport ?? start) : undefined;
          if (firstImport !== undefined) regions.push({ kind: "imports", start: firstImport, end });
          else for (const child of node.children.toReversed()) pending.push(child);
          if (dialect.folds.includes(node.type)) regions.push({ kind: "code", start, end });
        }
      }
      return { regions, ghosts };
    });
  }

  private sourceOf(file: string): SourceFile {
    const source = this.sources.get(file);
    if (!source) throw new Error(`${file} is not part of this program`);
    return source;
  }
}

/** Whether both can be named at some place. */
function meet({ scope: a, nameSpan }: Entity, { scope: b, nameSpan: other }: Entity): boolean {
  return !a || !b || (nameSpan.file === other.file && a.start < b.end && b.start < a.end);
}
