// The passes, in their order. docs/lowering.md follows one method through them.
import type { Builtin, Expr, Routine, Statement } from "../tree";
import type { Work } from "../work";
import { lowerArrays } from "./arrays";
import { lowerEffects } from "./effects";
import { lowerEverywhere } from "./everywhere";
import { lowerExceptions, lowerSignals } from "./exceptions";
import { lowerFinals } from "./finals";
import { lowerFractions } from "./fractions";
import { lowerFrames } from "./frames";
import { lowerGhosts } from "./ghosts";
import { lowerInline } from "./inline";
import { lowerIntegers } from "./integers";
import { lowerJumps } from "./jumps";
import { lowerLoans } from "./loans";
import { lowerLocks } from "./locks";
import { lowerMonitors } from "./monitors";
import { lowerObjects } from "./objects";
import { lowerOverrides } from "./overrides";
import { lowerParallel } from "./parallel";
import { lowerParameters } from "./parameters";
import { lowerQuantifiers } from "./quantifiers";
import { nameRaces } from "./races";
import { lowerRanges } from "./ranges";
import { checkRestrictions } from "./restrictions";
import { lowerScaling } from "./scaling";
import { lowerSelectors } from "./selectors";
import { checkStatics } from "./statics";
import { lowerStrides } from "./strides";
import { lowerSums } from "./sums";

/** The kind of a node, or its operator. */
export type Construct = Expr["kind"] | Statement["kind"] | Builtin;

export interface Pass {
  readonly name: string;
  readonly run: (routine: Routine, work: Work) => Routine;
  /** No tree has these from here on. */
  readonly removes?: readonly Construct[];
}

/** It comes before the others, and takes the type arguments of the instance. */
export const GENERICS = "generics";

/** Up to `locks`, passes copy in parts of other routines. Those that follow treat these like the routine's own. */
export const PASSES: readonly Pass[] = [
  { name: "overrides", run: lowerOverrides },
  { name: "statics", run: checkStatics },
  { name: "effects", run: lowerEffects, removes: ["call", "evaluate", "store"] },
  { name: "monitors", run: lowerMonitors, removes: ["monitor"] },
  { name: "exceptions", run: lowerExceptions, removes: ["throw", "try"] },
  { name: "inline", run: lowerInline },
  { name: "restrictions", run: checkRestrictions },
  { name: "races", run: nameRaces },
  { name: "everywhere", run: lowerEverywhere },
  { name: "loans", run: lowerLoans },
  { name: "parameters", run: lowerParameters },
  { name: "locks", run: lowerLocks, removes: ["synchronise"] },
  { name: "finals", run: lowerFinals },
  { name: "jumps", run: lowerJumps, removes: ["return"] },
  { name: "objects", run: lowerObjects, removes: ["new"] },
  { name: "signals", run: lowerSignals },
  { name: "arrays", run: lowerArrays, removes: ["newArray", "element", "elements", "length", "isArray", "isMatrix"] },
  { name: "selectors", run: lowerSelectors },
  { name: "sums", run: lowerSums },
  { name: "scaling", run: lowerScaling },
  { name: "quantifiers", run: lowerQuantifiers },
  { name: "frames", run: lowerFrames, removes: ["frame"] },
  { name: "parallel", run: lowerParallel, removes: ["par", "iterations", "barrier", "invariant", "atomic"] },
  { name: "strides", run: lowerStrides },
  { name: "ghosts", run: lowerGhosts },
  { name: "integers", run: lowerIntegers },
  { name: "ranges", run: lowerRanges },
  { name: "fractions", run: lowerFractions },
];

export const PASS_NAMES: readonly string[] = [GENERICS, ...PASSES.map(({ name }) => name)];
