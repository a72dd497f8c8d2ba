// Takes a program with pointers to core, and leaves out the members that use something with an error.
import type { Assumption } from "../../core/assumptions";
import { remember } from "../../core/maps";
import { spelled } from "../../core/origin";
import type { Axiom, Domain, Member, Method } from "../../core/program";
import type { Span } from "../../core/span";
import type { MemberOutline } from "../../frontend/language";
import { declareSums } from "../../trees/sums";
import { mergeParts } from "../core/theories";
import { type LoweredProgram, outlineOf, usable } from "../lower";
import type { Observer } from "../member";
import { unsupported } from "../problems";
import type { Lemma, PointerProgram, Routine, Struct } from "../tree";
import type { Quote } from "../work";
import { Census, type Home } from "./census";
import { Layout } from "./layout";
import { type Cache, type Findings, Round, type Setting, type Unit } from "./linking";

export interface Request {
  readonly program: PointerProgram;
  readonly quote: Quote;
  /** The place of all that is Krait's own. */
  readonly start: Span;
  readonly home: Home;
  /** Routines that are to be members, though they have no contract. */
  readonly entries: readonly string[];
  readonly assume: readonly Assumption[];
  readonly observe?: Observer;
}

/** Each round takes what a recursive routine touches one step further around its cycle. */
const MAX_ROUNDS = 200;

/** Of the successive versions of one program. A member is lowered again only if something that it looked at is another object. */
export class PointerLowering {
  private cache: Cache = new WeakMap();
  private structs: readonly Struct[] = [];

  lower({ program, quote, start, home, entries, assume, observe }: Request): LoweredProgram {
    // A program with a fatal error is empty, and the cache is kept for when that is mended.
    const isEmpty = program.routines.length + program.lemmas.length === 0;
    if (!isEmpty && program.structs !== this.structs) [this.cache, this.structs] = [new WeakMap(), program.structs];
    const census = new Census(program, home);
    const roots = census.roots(entries);
    const setting: Setting = { census, layout: new Layout(program.structs), quote, start, cache: this.cache, assume };
    const findings: Findings = {
      inMemory: new Set(census.anchored),
      memories: new Map(),
      withoutViews: new Set(),
      signatures: new Map(),
    };
    for (let count = 0; count < MAX_ROUNDS; count++) {
      const round = new Round(setting, findings);
      const units = collect(round, census, roots);
      round.end();
      if (!round.isSettled) continue;
      if (observe) collect(new Round({ ...setting, observe }, findings), census, roots);
      return assemble(units, census, roots, start);
    }
    const { diagnostic } = unsupported(roots[0].nameSpan, `A recursion through more than ${MAX_ROUNDS} functions`);
    return { ...assemble(new Map(), census, roots, start), diagnostics: [diagnostic] };
  }
}

/** The roots, the user's lemmas and axioms, and all that these name. An axiom of the library comes with the functions that it is about. */
function collect(round: Round, census: Census, roots: readonly Routine[]): Map<string, Unit> {
  const [units, wanted] = [new Map<string, Unit>(), new Set<string>()];
  const include = (lemma: Lemma): void => {
    round.lemma(lemma);
    wanted.add(census.nameOf(lemma));
  };
  for (const each of roots) {
    round.prove(each);
    wanted.add(each.id);
  }
  const library = census.program.lemmas.filter(({ span }) => census.home(span) === "library");
  for (const each of census.program.lemmas) if (!library.includes(each)) include(each);
  // A set's iterator also visits what is added on the way.
  for (const name of wanted) {
    const unit = round.units.get(name);
    if (!unit) continue;
    units.set(name, unit);
    const { member, wanted: named = [] } = unit.lowered ?? {};
    for (const each of named) wanted.add(each);
    if (member?.kind === "method" && member.provedAs !== undefined) wanted.add(member.provedAs);
    if (member?.kind === "function" && !member.body)
      for (const each of library) if (census.functionsOf(each).has(name)) include(each);
  }
  return units;
}

function assemble(units: ReadonlyMap<string, Unit>, census: Census, roots: readonly Routine[], start: Span): LoweredProgram {
  const lemmas = new Map(census.program.lemmas.map((each) => [census.nameOf(each), each]));
  const isProved = ({ kind, span }: Lemma) => kind === "lemma" && census.home(span) !== "library";
  const axioms: Axiom[] = [];
  const lowered = new Map<string, Member | undefined>();
  for (const [name, unit] of units)
    if (!lemmas.has(name)) lowered.set(name, unit.lowered?.member && fromHome(unit.lowered.member, census));
  for (const [name, lemma] of lemmas) {
    const { span, nameSpan } = lemma;
    const claim = units.get(name)?.lowered?.claim;
    const parts = { parameters: [], results: [], requires: [], decreases: [], body: [] };
    if (isProved(lemma))
      lowered.set(
        name,
        claim && ({ kind: "method", name, span, nameSpan, ...parts, ensures: [claim], lemma: true } satisfies Method),
      );
    else if (claim) axioms.push({ kind: "axiom", name, span, body: claim });
  }
  const members = usable(lowered);
  const usableAxioms = axioms.filter(({ name = "" }) => units.get(name)?.lowered?.wanted.every((each) => members.has(each)));
  const theory: Domain = {
    kind: "domain",
    name: "$axioms",
    typeParameters: [],
    functions: [],
    axioms: usableAxioms,
    span: start,
    nameSpan: start,
  };
  const parts = [...mergeParts([...units.values()].flatMap((each) => each.lowered?.parts ?? [])), ...members.values()];
  const isValid = (name: string) => !!units.get(name)?.isSound && members.has(name) && members.get(name) === lowered.get(name);
  const outlines: MemberOutline[] = [
    ...roots.map((each) => ({
      ...outlineOf(each, each.id, isValid(each.id)),
      inlined: census.inlinedIn(each).map(({ span }) => span),
    })),
    ...[...lemmas].flatMap(([name, each]) => (isProved(each) ? outlineOf({ ...each, kind: "method" }, name, isValid(name)) : [])),
  ];
  return {
    diagnostics: [...units.values()].flatMap((each) => each.diagnostics),
    members: outlines,
    program: declareSums({
      domains: [...parts.filter((each) => each.kind === "domain"), ...(usableAxioms.length > 0 ? [theory] : [])],
      fields: [],
      predicates: [],
      functions: parts.filter((each) => each.kind === "function"),
      methods: parts.filter((each) => each.kind === "method"),
    }),
  };
}

const fromLibrary = new WeakMap<Member, Member>();

function fromHome(member: Member, census: Census): Member {
  if (census.home(member.span) !== "library") return member;
  return remember(fromLibrary, member, () => ({
    ...member,
    origin: { kind: "generated", role: "library", spelling: spelled(member) },
  }));
}
