// What the pool and its workers say to each other.
import type { Assumption } from "../core/assumptions";
import type { Diagnostic, MemberResult } from "../core/diagnostics";
import type { Program } from "../core/program";
import type { Packed } from "./packing";
import type { Answers, Question } from "./questions";

/** The value of the solver setting that means the Z3 inside the package. Any other is the path of a native one. */
export const EMBEDDED = "embedded";

export interface WorkerSetup {
  readonly solver: string;
  readonly z3Directory: string;
  /** Absent for the first worker, which compiles Z3 while the main thread is busy parsing. */
  readonly module?: WebAssembly.Module;
  /** Whether the process is likely to verify for more than a second or two. */
  readonly lasting?: boolean;
  /** Shared memory for the process id of a native solver, or 0, so that it is known even when the worker is stuck. */
  readonly childId: Int32Array;
}

/** A program, some of whose members are to be verified. */
export interface Job {
  readonly program: Program;
  readonly language: string;
  readonly assume?: readonly Assumption[];
  /** Set on a program that questions are asked about. Its key is equal for equal texts, and only for those. */
  readonly text?: { readonly key: string; readonly sources: ReadonlyMap<string, string> };
}

export type InspectedJob = Job & Required<Pick<Job, "text">>;

export interface Request {
  readonly member: string;
  /** Absent if it is that of the worker's last request. */
  readonly job?: Omit<Job, "program"> & { readonly program: Packed };
  /** Absent if the member is to be verified. */
  readonly question?: Question;
}

/** Why the engine gave no result. */
export interface Interruption {
  readonly why: "timeout" | "cancelled" | "solver" | "memory" | "stack" | "crash" | "bug";
  readonly detail?: string;
}

export type Reply =
  | { readonly kind: "ready"; readonly identity: string; readonly module?: WebAssembly.Module }
  | { readonly kind: "diagnostic"; readonly diagnostic: Diagnostic }
  /** A `spent` worker is to be replaced. */
  | { readonly kind: "result"; readonly result: MemberResult; readonly spent: boolean }
  /** Has one entry, under the question's kind. A `swollen` worker still works, but holds much memory. */
  | { readonly kind: "answer"; readonly answers: Partial<Answers>; readonly spent: boolean; readonly swollen: boolean }
  /** The worker is of no further use. */
  | { readonly kind: "failure"; readonly interruption: Interruption };
