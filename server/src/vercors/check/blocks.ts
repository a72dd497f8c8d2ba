// The blocks that are verified against a contract of their own: frames, threads, barriers and invariants.
import type { Span } from "../../core/span";
import { NO_CONTRACT, not } from "../../ir/build";
import { hasEffects } from "../../ir/passes/effects";
import { illTyped, unsupported } from "../../ir/problems";
import { mentions } from "../../ir/traversal";
import type { Block, Region as CheckedRegion, Statement, Variable } from "../../ir/tree";
import { INT } from "../../ir/types";
import type { Atomic, Barrier, Frame, Invariant, Name, Region, Statement as Source } from "../syntax/tree";
import { bind, type Code, nested, resolveName, specifying } from "./context";
import { allowOnly, checkContract, CONDITIONS } from "./contracts";
import { describeLabel } from "./descriptions";
import { checkAs, checkAssertion } from "./expressions";
import { checkLoop, checkRepetition, hasIterationContract } from "./loops";
import { checkBody } from "./statements";
import { resolveType } from "./types";

export function checkFrame(code: Code, { contract, body, span }: Frame, extracted: boolean): Statement {
  allowOnly(code, contract, CONDITIONS, "a frame");
  return { kind: "frame", contract: checkContract(code, contract), body: checkBody(code, body), extracted, span };
}

/** An extracted loop has its invariants as its contract. Any other statement has none but the method's context. */
export function checkExtract(code: Code, node: Source, span: Span): Statement | Block {
  if (node.kind === "frame") return checkFrame(code, node, true);
  if (node.kind !== "loop") return { kind: "frame", contract: NO_CONTRACT, body: checkBody(code, node), extracted: true, span };
  if (hasIterationContract(node)) return checkLoop(code, node);
  const { start, loop } = checkRepetition(code, node);
  const { invariants, condition } = loop;
  const contract = {
    everywhere: [],
    requires: invariants,
    ensures: hasEffects(condition) ? invariants : [...invariants, not(condition)],
  };
  return { kind: "block", body: [...start, { kind: "frame", contract, body: [loop], extracted: true, span }], span };
}

export function checkRegion(outer: Code, node: Region): CheckedRegion {
  const { span } = node;
  if (node.kind !== "threads") return { kind: node.kind, parts: node.parts.map((each) => checkRegion(outer, each)), span };
  const code = nested(outer, span);
  allowOnly(code, node.contract, CONDITIONS, "a par block");
  if (node.name) code.scope.declare(node.name, { kind: "threads" }, describeLabel("par", node.name));
  const earlier: Variable[] = [];
  const iterators = node.iterators.map((binding) => {
    const { type, range } = binding;
    if (resolveType(code, type).kind !== "int" || !range) throw illTyped(type.span, "Only an int can have a range.");
    const [from, to] = [range.from, range.to].map((each) => {
      const bound = checkAs(specifying(code), each, INT);
      if (mentions(bound, earlier))
        throw unsupported(each.span, "A bound that depends on another iterator", "Nest two `par` blocks.");
      return bound;
    });
    const variable = bind(code, binding, INT);
    earlier.push(variable);
    return { variable, from, to };
  });
  return {
    kind: "threads",
    name: node.name?.text,
    iterators,
    contract: checkContract(code, node.contract),
    body: checkBody(code, node.body),
    span,
  };
}

function referTo(code: Code, invariants: readonly Name[]): void {
  for (const each of invariants) resolveName(code, each, ({ kind }) => kind === "invariant");
}

export function checkBarrier(outer: Code, { block, invariants, contract, body, span }: Barrier): Statement {
  // Each thread passes a label at a time of its own.
  const code = { ...outer, labels: new Set<string>() };
  resolveName(code, block, ({ kind }) => kind === "threads");
  referTo(code, invariants);
  allowOnly(code, contract, ["requires", "ensures", "context"], "a barrier");
  return {
    kind: "barrier",
    block,
    invariants,
    contract: checkContract(code, contract),
    body: checkBody(code, body),
    shared: [],
    span,
  };
}

export function checkInvariant(outer: Code, { name, assertion, body, span }: Invariant): Statement {
  const code = nested(outer, span);
  code.scope.declare(name, { kind: "invariant" }, describeLabel("invariant", name));
  return { kind: "invariant", name: name.text, assertion: checkAssertion(code, assertion), body: checkBody(code, body), span };
}

export function checkAtomic(code: Code, { invariants, body, span }: Atomic): Statement {
  referTo(code, invariants);
  return { kind: "atomic", invariants, body: checkBody(code, body), span };
}
