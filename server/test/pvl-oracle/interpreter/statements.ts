// Runs statements.
import type { Block, Frame as FrameStatement, Loop, Statement } from "../../../src/ir/tree";
import { after, before, claimsOf, foldOrUnfold, transfer } from "./assertions";
import { evaluate, locate } from "./expressions";
import { uncovered } from "./faults";
import { runAtomic, runInvariant, synchronise } from "./locks";
import { actualType, type Frame, within } from "./machine";
import { write } from "./memory";
import { arriveAtBarrier, runIterations, runPar } from "./parallel";
import type { Task } from "./threads";
import { asBoolean, Cell } from "./values";

type Exit = "return" | undefined;

export function* execute(outer: Frame, block: Block): Task<Exit> {
  const frame = within(outer);
  for (const statement of block) if (yield* step(frame, statement)) return "return";
  return undefined;
}

function* step(frame: Frame, node: Statement): Task<Exit> {
  const { machine, holdings } = frame;
  machine.seen.add(node.kind === "synchronise" ? node.action : node.kind);
  switch (node.kind) {
    case "declare": {
      const { name, type } = node.variable;
      const value = node.value ? yield* evaluate(frame, node.value) : machine.arbitrary(actualType(frame, type));
      frame.variables.set(name, new Cell(name, value));
      break;
    }
    case "assign":
      yield* write(frame, yield* locate(frame, node.target), yield* evaluate(frame, node.value));
      break;
    case "evaluate":
      yield* evaluate(frame, node.value);
      break;
    case "assert":
    case "exhale":
      // Another thread gets the chance to make it false.
      yield;
      (node.kind === "assert" ? holdings.copy() : holdings).give(claimsOf(frame, [node.assertion]));
      break;
    case "fold":
    case "unfold":
      foldOrUnfold(frame, node);
      break;
    case "block":
      return yield* execute(frame, node.body);
    case "if":
      return yield* execute(frame, asBoolean(yield* evaluate(frame, node.condition)) ? node.then : node.otherwise);
    case "loop":
      return yield* runLoop(frame, node);
    case "return": {
      const { result } = frame.routine;
      if (node.value && result)
        yield* write(frame, yield* locate(frame, { ...result, kind: "variable" }), yield* evaluate(frame, node.value));
      return "return";
    }
    case "frame":
      yield* runFrame(frame, node);
      break;
    case "par":
      yield* runPar(frame, node.region);
      break;
    case "iterations":
      yield* runIterations(frame, node);
      break;
    case "barrier":
      yield* arriveAtBarrier(frame, node);
      break;
    case "invariant":
      yield* runInvariant(frame, node);
      break;
    case "atomic":
      yield* runAtomic(frame, node);
      break;
    case "synchronise":
      yield* synchronise(frame, node);
      break;
    default:
      uncovered(node.kind);
  }
  return undefined;
}

/** Each iteration has only what the invariants give it. The rest is set aside until the loop is left. */
function* runLoop(outer: Frame, { condition, invariants, body }: Loop): Task<Exit> {
  for (let frame = outer; ;) {
    yield;
    const holdings = outer.machine.nothing();
    transfer(frame, [...outer.everywhere, ...invariants], holdings);
    frame = { ...outer, holdings };
    const goesOn = asBoolean(yield* evaluate(frame, condition));
    const exit = goesOn ? yield* execute(frame, body) : undefined;
    if (goesOn && !exit) continue;
    holdings.giveAll(outer.holdings);
    return exit;
  }
}

function* runFrame(outer: Frame, { contract, body }: FrameStatement): Task {
  const frame = { ...outer, holdings: outer.machine.nothing(), everywhere: [...outer.everywhere, ...contract.everywhere] };
  transfer(outer, [...outer.everywhere, ...before(contract)], frame.holdings);
  yield* execute(frame, body);
  transfer(frame, [...outer.everywhere, ...after(contract)], outer.holdings);
}
