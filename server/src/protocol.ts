// What the language server and its clients share beyond standard LSP.

/** Server to client, with a `Status`. It follows the diagnostics that it describes. */
export const STATUS = "krait/status";
/** Client to server, with a `VerifyParams`. */
export const VERIFY = "krait/verify";
/** Client to server, with a `StopParams`. */
export const STOP = "krait/stop";

export type FileVerdict = "invalid" | "failed" | "inconclusive" | "verified";

/** An `invalid` member has a static error, or uses something that has one. */
export type MemberState = FileVerdict | "waiting" | "running";

/** Lines and characters count from 0, and characters are UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface Range {
  readonly start: Position;
  readonly end: Position;
}

export interface MemberStatus {
  readonly name: string;
  /** Set for a member of an imported file. */
  readonly uri?: string;
  readonly range: Range;
  readonly nameRange: Range;
  readonly verdict: MemberState;
  readonly cached: boolean;
  readonly ms: number;
  /** Set for a verified member whose proof leans on functions or predicates that failed or are inconclusive. */
  readonly reliesOn?: readonly string[];
  /** Set for a verified member whose proof leans on assumptions of the setting `assume`. */
  readonly assumed?: readonly string[];
}

/** How many there are of each: `assume`, `inhale` and `quasihavoc`; axioms; members with no body; `decreases _`; inhale-exhale pairs. */
export type TrustCounts = Readonly<Partial<Record<"assumption" | "axiom" | "bodiless" | "termination" | "pair", number>>>;

/** What a result takes on the user's word. */
export interface Trust {
  /** The names of the assumptions that any member leans on. */
  readonly assumed?: readonly string[];
  /** What the program's own text assumes. */
  readonly trusted?: TrustCounts;
}

/** Such as "assumes termination" and "trusts 2 axioms, 1 member with no body". */
export function trustPhrases({ assumed, trusted }: Trust): string[] {
  const counted = (total = 0, noun: string, rest = "") => (total > 0 ? [`${total} ${noun}${total > 1 ? "s" : ""}${rest}`] : []);
  const items = [
    ...counted(trusted?.assumption, "assumption"),
    ...counted(trusted?.axiom, "axiom"),
    ...counted(trusted?.bodiless, "member", " with no body"),
    ...counted(trusted?.termination, "unproved termination"),
    ...counted(trusted?.pair, "inhale-exhale pair"),
  ];
  return [...(assumed ? [`assumes ${assumed.join(", ")}`] : []), ...(items.length > 0 ? [`trusts ${items.join(", ")}`] : [])];
}

export interface Status extends Trust {
  readonly uri: string;
  /** The version whose text was verified. */
  readonly version: number;
  readonly state: "verifying" | "done";
  /** Set when the state is `done`. */
  readonly verdict?: FileVerdict;
  /** Set once the document or an import has been edited since. The ranges have then moved with the document's text. */
  readonly stale?: true;
  /** Set if a `krait/stop` cut the verification short. */
  readonly stopped?: true;
  readonly members: readonly MemberStatus[];
}

/** If this finds nothing in a C file or its headers, it has no specifications, so a client need not start the server for it. */
export const C_SPECIFICATION = /\/[*/]@|__VERIFIER_|reach_error|assume_abort_if_not/;
/** Its groups are the opening bracket or quote, and the header's name. */
export const C_INCLUDE = /^[ \t]*#[ \t]*include[ \t]*(["<])([^">\r\n]+)/gm;

/** Likewise for Java: an annotation that starts with a word of VerCors's. */
export const JAVA_SPECIFICATION =
  /\/(?:\*\s*|\/[ \t]*)@[\s@]*(?:\/\/[^@\n].*\n[\s@]*)*(?:requires|ensures|context\w*|signals|given|yields|decreases|\w+_invariant|pure|resource|inline|ghost|static|adt|assert|assume|(?:un)?fold|(?:in|ex)hale)\b/;

export interface VerifyParams {
  readonly uri: string;
}

export interface StopParams {
  /** Absent to stop the work on every document. */
  readonly uri?: string;
}

// Fixes. The light bulb and `source.fixAll.krait` are standard code actions.

/** Client to server: searches for the ghost code that makes the member at a position verify. */
export const REPAIR = "krait/repair";
/** Client to server, with a `VerifyParams`: publishes a hint on each ghost statement that a verified method can do without. */
export const NEEDLESS_GHOSTS = "krait/needlessGhosts";

export interface RepairParams {
  readonly uri: string;
  readonly position: Position;
}

/** The edits to this version of the document, or why there are none. */
export type RepairReply =
  | { readonly version: number; readonly edits: readonly { readonly range: Range; readonly newText: string }[] }
  | { readonly message: string };

/** How many there are, or null if the search was stopped. */
export type NeedlessGhostsReply = number | null;

// The proof of a member. It is opened as a handle, and its parts are fetched as they are looked at.

/** Client to server: the request of a kind has this method, followed by the kind. Its result is a `ProofReply`. */
export const PROOF = "krait/proof/";

export interface Place {
  readonly uri: string;
  readonly range: Range;
}

/** A member of one text. The handle goes on describing that text after an edit. */
export interface Proof extends Place {
  readonly handle: string;
  readonly kind: string;
  readonly name: string;
  /** The document, and all that it imports. */
  readonly sources: readonly string[];
}

export type Verdict = "proved" | "failed" | "inconclusive" | "skipped";

export interface ProofCondition {
  readonly id: number;
  readonly outcome: Verdict;
  readonly goal: string;
  readonly message?: string;
  readonly ms: number;
  /** The statement or clause, and the very conjunct or access. */
  readonly place: Place;
  readonly focus: Place;
}

/** Picks a path: one on which a condition is checked, or one that passes a position. */
export interface Route {
  readonly condition?: number;
  readonly position?: Position;
}

export interface ProofStep {
  readonly id: number;
  readonly title: string;
  readonly place: Place;
  /** Set where the path takes a branch. The place is then the condition's, and the title says which way it goes. */
  readonly branch?: boolean;
  readonly conditions: readonly number[];
  readonly parts: readonly ProofStep[];
}

export interface ProofPath {
  readonly steps: readonly ProofStep[];
  /** The step in which the route's condition is checked. */
  readonly target?: number;
}

/** A variable, a permission or a fact, and how it compares with the step before. */
export interface StateEntry {
  readonly text: string;
  readonly amount?: string;
  readonly value?: string;
  readonly change: "same" | "added" | "changed" | "removed";
}

export interface ProofState {
  readonly variables: readonly StateEntry[];
  readonly permissions: readonly StateEntry[];
  readonly facts: readonly StateEntry[];
  /** The values that a confirmed counterexample's run has at the step. */
  readonly run?: readonly StateEntry[];
}

/** A variable, a field or a predicate's argument. `target` is the id of the node that its value refers to. */
export interface Slot {
  readonly name: string;
  /** A field with its object, such as `x.next` or `a[0]`. */
  readonly path?: string;
  readonly amount?: string;
  readonly value: string;
  readonly target?: string;
}

export interface HeapNode {
  readonly id: string;
  readonly kind: "object" | "predicate";
  readonly title: string;
  readonly amount?: string;
  readonly slots: readonly Slot[];
}

export interface Picture {
  readonly variables: readonly Slot[];
  readonly nodes: readonly HeapNode[];
}

export interface ProofCounterexample {
  readonly confirmed: boolean;
  readonly start: Picture;
  readonly failure: Picture;
}

export interface ProofProfile {
  readonly quantifiers: readonly { readonly label: string; readonly place?: Place; readonly instances: number }[];
  readonly hint?: string;
}

/** `invalid`: the assertion does not parse or type-check. */
export interface ProofTrial {
  readonly outcome: Exclude<Verdict, "skipped"> | "invalid";
  readonly messages: readonly string[];
}

export interface AtStep {
  readonly handle: string;
  readonly route: Route;
  readonly step: number;
}

export interface ProofParams {
  open: { readonly uri: string; readonly position: Position };
  conditions: { readonly handle: string };
  path: { readonly handle: string; readonly route: Route };
  state: AtStep;
  attempt: AtStep & { readonly assertion: string };
  counterexample: { readonly handle: string; readonly condition: number };
  profile: ProofParams["counterexample"];
}

export interface ProofResults {
  /** Null if the position is in no member. */
  open: Proof | null;
  conditions: readonly ProofCondition[];
  path: ProofPath;
  state: ProofState;
  attempt: ProofTrial;
  /** Null if the solver offers no model. */
  counterexample: ProofCounterexample | null;
  profile: ProofProfile;
}

export type ProofKind = keyof ProofResults;

/** A problem is a sentence for the user. */
export type ProofReply<Kind extends ProofKind> = { readonly value: ProofResults[Kind] } | { readonly problem: string };

// Between the editor and its proof panel.

export type PanelMove = "forward" | "back" | "into" | "out" | "first" | "target" | "nextFailure" | "previousFailure";

export type ToPanel =
  /** The cursor is at this position of this member. */
  | { readonly kind: "show"; readonly proof: Proof; readonly position: Position }
  /** There is no proof to show, maybe for this reason. */
  | { readonly kind: "notice"; readonly text?: string }
  | { readonly kind: "stale" }
  /** Those that verification has reported in the member. Some, such as a timeout, belong to no condition. */
  | { readonly kind: "errors"; readonly messages: readonly string[] }
  | { readonly kind: "move"; readonly move: PanelMove }
  /** Has one entry, under the kind of the request with this id. */
  | { readonly kind: "reply"; readonly id: number; readonly replies: ProofReplies };

export type ProofReplies = { [Kind in ProofKind]?: ProofReply<Kind> };

/** What the editor marks in the text. */
export interface Highlight {
  readonly step?: Place;
  /** The statement or clause that the step is a part of. */
  readonly whole?: Place;
  /** The conjunct that is not proved in this step. */
  readonly failure?: Place;
  readonly branches: readonly Pick<ProofStep, "place" | "title">[];
}

/** What the panel's page keeps over a reload of the window. */
export type PanelMemory = ProofParams["open"];

export type FromPanel =
  | { readonly kind: "ready" }
  | { readonly kind: "refresh" }
  | { readonly kind: "stop" }
  | { readonly kind: "request"; readonly id: number; readonly request: ProofKind; readonly params: ProofParams[ProofKind] }
  | { readonly kind: "highlight"; readonly highlight: Highlight; readonly scroll: boolean }
  | { readonly kind: "reveal"; readonly place: Place };
