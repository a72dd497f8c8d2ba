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
}

export interface Status {
  readonly uri: string;
  /** The version whose text was verified. */
  readonly version: number;
  readonly state: "verifying" | "done";
  /** Set when the state is `done`. */
  readonly verdict?: FileVerdict;
  /** Set once the document or an import has been edited since. The ranges have then moved with the document's text. */
  readonly stale?: true;
  readonly members: readonly MemberStatus[];
}

export interface VerifyParams {
  readonly uri: string;
}

export interface StopParams {
  /** Absent to stop the work on every document. */
  readonly uri?: string;
}
