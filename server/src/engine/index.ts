// All that the other layers see of the engine. The linter forbids any other way in.

// To verify a member, and to ask about its run.
export { Declarations } from "./declarations";
export type { FinishedRun, OpenRun, RunFacts } from "./finished";
export type { Adviser, EngineOptions, Prover } from "./options";
export { runMember, verifyMember } from "./verify";

// To read a trace, which is immutable data.
export type { Lack } from "./blame";
export { sameLocations } from "./heap/ranges";
export { type Chunk, EMPTY_HEAP, type Family, type Heap, type Part, type Share, tableOf } from "./heap/table";
export type { Obligation } from "./obligations";
export { LHS, OLD } from "./state";
export { Store } from "./store";
export type { Action, Snapshot, Step, Triggering, Use } from "./trace";
export { wandShape } from "./wands/shapes";
