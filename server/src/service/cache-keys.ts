// Translates between the members of one program and position-free cache entries.
import { type Declaration, type Dependencies, type Dependency, visiblePart } from "../trees/dependencies";
import type { Diagnostic, Related } from "../core/diagnostics";
import type { Span } from "../core/span";
import { positionless } from "../trees/moved";
import type { Anchor, Entry } from "./cache";
import { type Fingerprint, fingerprint, sha256 } from "./fingerprint";

class Unanchored extends Error {}

const contractHash = positionless(
  (declaration: Declaration) => fingerprint(visiblePart({ declaration, contractOnly: true })).hash,
);
const wholeHash = positionless((declaration: Declaration) => fingerprint(declaration).hash);

export class CacheKeys {
  private readonly contracts = new Map<Declaration, Fingerprint>();
  private readonly wholes = new Map<Declaration, Fingerprint>();
  private readonly indices = new Map<Fingerprint, ReadonlyMap<string, number>>();

  /** `context` names all else that a result depends on: build, solver, language and assumptions. */
  constructor(
    private readonly dependencies: Dependencies,
    private readonly context: string,
  ) {}

  keyOf(member: Declaration): string {
    const hashes = this.dependencies
      .of(member)
      .map(({ declaration, contractOnly }) => (contractOnly ? contractHash : wholeHash)(declaration));
    return sha256(JSON.stringify([this.context, member.name, hashes]));
  }

  /** Undefined if a diagnostic points at something other than a node that the key covers. */
  anchored(member: Declaration, diagnostics: readonly Diagnostic[]): Entry["diagnostics"] | undefined {
    if (diagnostics.length === 0) return [];
    const parts = this.dependencies.of(member);
    const anchor = (span: Span): Anchor => {
      const wanted = spanKey(span);
      for (const [part, dependency] of parts.entries()) {
        const index = this.indexOf(this.fingerprintOf(dependency)).get(wanted);
        if (index !== undefined) return [part, index];
      }
      throw new Unanchored();
    };
    const related = ({ span, message }: Related) => ({ span: anchor(span), message });
    try {
      return diagnostics.map((each) => ({
        ...each,
        span: anchor(each.span),
        focus: each.focus && related(each.focus),
        related: each.related?.map(related),
      }));
    } catch (error) {
      if (error instanceof Unanchored) return undefined;
      throw error;
    }
  }

  /** The entry must have been stored under the member's key. */
  placed(member: Declaration, entry: Entry["diagnostics"]): Diagnostic[] {
    if (entry.length === 0) return [];
    const parts = this.dependencies.of(member);
    const spanAt = ([part, index]: Anchor) => this.fingerprintOf(parts[part]).spans[index];
    const related = ({ span, message }: { span: Anchor; message: string }) => ({ span: spanAt(span), message });
    return entry.map((each) => ({
      ...each,
      span: spanAt(each.span),
      focus: each.focus && related(each.focus),
      related: each.related?.map(related),
    }));
  }

  private fingerprintOf(dependency: Dependency): Fingerprint {
    const { declaration, contractOnly } = dependency;
    const known = contractOnly ? this.contracts : this.wholes;
    let found = known.get(declaration);
    if (!found) known.set(declaration, (found = fingerprint(visiblePart(dependency))));
    return found;
  }

  private indexOf(print: Fingerprint): ReadonlyMap<string, number> {
    let index = this.indices.get(print);
    if (!index) this.indices.set(print, (index = new Map(print.spans.map((span, at) => [spanKey(span), at]))));
    return index;
  }
}

/** Spans come back from a worker as copies, so they are compared by value. */
function spanKey(span: Span): string {
  let key = "";
  for (let place: Span | undefined = span; place; place = place.use?.span) key += `${place.start}-${place.end}:${place.file}\0`;
  return key;
}
