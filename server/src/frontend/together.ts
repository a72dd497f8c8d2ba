// Several files as one program, in any language: their texts are analysed as one, and each place is then traced to its file.
import { basename } from "node:path";
import type { Diagnostic } from "../core/diagnostics";
import type { Analysis, Host, Language, SourceDocument } from "./language";

interface Part {
  readonly file: string;
  readonly text: string;
  /** In the joined text. */
  readonly start: number;
}

/** `groupOf` names the files that form one program with a file. It is asked at each analysis, and may name the file itself. */
export function together(language: Language, groupOf: (file: string) => readonly string[]): Language {
  return {
    ...language,
    open: async (file, host) => new JoinedDocument(await language.open(file, host), { file, host, language, groupOf }),
  };
}

interface Setting {
  readonly file: string;
  readonly host: Host;
  readonly language: Language;
  readonly groupOf: (file: string) => readonly string[];
}

class JoinedDocument implements SourceDocument {
  /** The syntax errors of each file on its own, at their offsets in it. */
  private readonly checked = new Map<string, { readonly text: string; readonly errors: readonly Diagnostic[] }>();

  constructor(
    private readonly inner: SourceDocument,
    private readonly setting: Setting,
  ) {}

  analyze(text: string): Analysis {
    const { file, host, language, groupOf } = this.setting;
    const others = [...new Set(groupOf(file))].filter((each) => each !== file);
    if (others.length === 0) return this.inner.analyze(text);

    const parts: Part[] = [{ file, text, start: 0 }];
    const problems: Diagnostic[] = [];
    let joined = text;
    for (const other of others) {
      const isAlike = language.extensions.some((extension) => other.toLowerCase().endsWith(extension));
      const source = isAlike ? host.read(other) : { problem: `its name does not end in ${language.extensions.join(" or ")}` };
      if ("problem" in source) {
        const message = `Cannot verify ${basename(other)} together with this file: ${source.problem}.`;
        problems.push({ severity: "error", code: "parser.error", message, span: { file, start: 0, end: 0 } });
      } else {
        parts.push({ file: other, text: source.text, start: joined.length + 1 });
        joined += `\n${source.text}`;
      }
    }
    const texts = parts.map((part) => [part.file, part.text] as const);
    // A brace or comment that one file leaves open must not be closed by the next.
    const diagnostics = [...problems, ...parts.flatMap((part) => this.syntaxErrors(part))];
    const program = { domains: [], fields: [], predicates: [], functions: [], methods: [] };
    if (diagnostics.length > 0) return { diagnostics, program, members: [], sources: new Map(texts) };

    const analysis = relocated(this.inner.analyze(joined), file, parts);
    return { ...analysis, sources: new Map([...analysis.sources, ...texts]) };
  }

  dispose(): void {
    this.inner.dispose();
  }

  private syntaxErrors({ file, text }: Part): readonly Diagnostic[] {
    const known = this.checked.get(file);
    if (known?.text === text) return known.errors;
    const own = this.setting.file;
    const found = this.inner.analyze(text).diagnostics.filter(({ code, span }) => code === "parser.error" && span.file === own);
    const errors = relocated(found, own, [{ file, text, start: 0 }]);
    this.checked.set(file, { text, errors });
    return errors;
  }
}

/** A copy in which each span of the joined file is one of its part. The front end may reuse the original. */
function relocated<T>(value: T, joined: string, parts: readonly Part[]): T {
  const copy = structuredClone(value);
  const nodes = new Set<unknown>([copy]);
  for (const node of nodes) {
    if (typeof node !== "object" || node === null) continue;
    for (const child of node instanceof Map ? node.values() : Object.values(node)) nodes.add(child);
    if (!isSpan(node) || node.file !== joined) continue;
    const { file, text, start } = parts.findLast((each) => each.start <= node.start) ?? parts[0];
    Object.assign(node, { file, start: node.start - start, end: Math.min(node.end - start, text.length) });
  }
  return copy;
}

function isSpan(node: object): node is { file: unknown; start: number; end: number } {
  return "file" in node && "start" in node && typeof node.start === "number" && "end" in node && typeof node.end === "number";
}
