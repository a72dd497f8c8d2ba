// The effects of statements.
import type { Access, Expr, FieldAccess, Wand } from "../core/expressions";
import type { Block, Call, Havoc, If, Label, Method, Statement, While } from "../core/program";
import { Rational } from "../core/rational";
import { allStatements, conjuncts, hasLoopOfJumps, isPure } from "../core/traversal";
import { BOOL } from "../core/types";
import { isSymmetric } from "./assertions";
import { consume } from "./consume";
import { evaluate, evaluateAll, holds, resourceKey, variableCell } from "./evaluate";
import { chunksOf, fieldChunk, fieldKey, give, type Heap, take, total } from "./heap";
import { fold, unfold } from "./predicates";
import { newChunk, produce } from "./produce";
import { instances } from "./quantifiers";
import { bind, discard, giveUp, goWrong, setAside, START, type State, storeOf, withCells, withLabel } from "./state";
import { ref } from "./values";
import { apply, packageWand } from "./wands";

/** Where control is after a statement: at the next one, or on its way to a label. */
interface Flow {
  readonly state: State;
  readonly target?: string;
}

/** Runs a method's body or a proof script, which no jump leaves. */
export function executeScript(state: State, body: Block): State {
  const flow = block({ ...state, generous: state.generous || hasLoopOfJumps(body) }, body);
  return flow.target === undefined ? flow.state : giveUp("unsupported", state.site);
}

/** Runs the method in a state that has its arguments and its precondition, and keeps only what the postcondition names. */
export function executeMethod(entry: State, { name, results, body, ensures, span }: Method): State {
  const start = withCells(
    { ...entry, member: name, labels: new Map([[START, entry.heap]]) },
    entry.machine.openVariables(results),
  );
  const end = entry.machine.observe(executeScript(start, body ?? giveUp("uninterpreted", span)));
  return { ...end, heap: consume(end, ensures, { selfFraming: isSymmetric(ensures), blameClauses: true }).taken };
}

const hasLabel = (statements: Block, name: string) =>
  allStatements(statements).some((each) => each.kind === "label" && each.name === name);

/** With a label, starts there and not at the top. */
function block(state: State, statements: Block, label?: string): Flow {
  const locals = statements.flatMap((each) => (each.kind === "declare" ? [each.variable] : []));
  let flow: Flow = { state: withCells(state, state.machine.openVariables(locals)), target: label };
  for (let next = 0; ; next++) {
    const { target } = flow;
    if (target !== undefined) next = statements.findIndex((each) => hasLabel([each], target));
    if (next < 0 || next >= statements.length) return flow;
    const statement = statements[next];
    state.machine.spend(statement.span);
    flow = control(state.machine.observe({ ...flow.state, site: statement.span }), statement, target);
    state.machine.note({ kind: "done", statement, state: flow.state });
  }
}

function test(state: State, statement: If | While): boolean {
  const outcome = holds(state, statement.condition);
  state.machine.note({ kind: "branch", statement, state, holds: outcome });
  return outcome;
}

function control(state: State, statement: Statement, label: string | undefined): Flow {
  switch (statement.kind) {
    case "block":
      return block(state, statement.body, label);
    case "if": {
      const first = label === undefined ? test(state, statement) : hasLabel(statement.then, label);
      return block(state, first ? statement.then : statement.otherwise, label);
    }
    case "while":
      if (label !== undefined) return giveUp("unsupported", statement.span);
      return state.machine.ghostless ? bareLoop(state, statement) : loop(state, statement);
    case "goto":
      return { state, target: statement.label };
    case "label":
      return { state: pass(state, statement) };
    default:
      return { state: step(state, statement) };
  }
}

function step(state: State, statement: Exclude<Statement, { kind: "block" | "if" | "while" | "goto" | "label" }>): State {
  const { machine } = state;
  switch (statement.kind) {
    // It stands for another thread, and is no part of this run.
    case "isolated":
      return state;
    case "declare":
      return withCells(state, machine.openVariables([statement.variable]));
    case "assign":
      return bind(state, statement.target.name, evaluate(state, statement.value));
    case "write":
      return { ...state, heap: write(state, statement.target, statement.value) };
    case "new": {
      const receiver = ref(-++machine.allocated);
      const open = (field: string) => machine.open({ kind: "field", receiver, field }, machine.field(field).type);
      const chunks = statement.fields.map((field) => fieldChunk(receiver, field, Rational.ONE, open(field)));
      return bind({ ...state, heap: give(state.heap, chunks) }, statement.target.name, receiver);
    }
    case "call":
      return machine.nested(statement.span, () => call(state, statement));
    case "inhale":
      return { ...state, heap: produce(state, [statement.assertion]) };
    case "exhale":
      return { ...state, heap: consume(state, [statement.assertion]).rest };
    case "cut":
      consume(state, [statement.assertion]);
      return state;
    case "assert":
    case "assume": {
      const { kind, under, assertion } = statement;
      const assumed = under ? machine.assumes(under) : kind === "assume";
      // What is arbitrary, and has not been read yet, is chosen so as to meet it.
      if (kind === "assume" && assumed && isPure(assertion) && isSymmetric([assertion])) produce(state, [assertion]);
      else if (assumed || kind === "assert") consume(state, [assertion], { assumed });
      return state;
    }
    case "refute":
      // It claims that some run fails, which no single run can disprove.
      return state;
    case "fold":
      return { ...state, heap: fold(state, statement.access) };
    case "unfold":
      return { ...state, heap: unfold(state, statement.access) };
    case "package":
      return { ...state, heap: packageWand(state, statement), generous: true };
    case "apply":
      return { ...state, heap: apply(state, statement.wand) };
    case "havoc":
      return { ...state, heap: havoc(state, statement) };
  }
}

function write(state: State, { receiver, field, span }: FieldAccess, value: Expr): Heap {
  const [object, written] = evaluateAll(state, [receiver, value]);
  const { rest } = take(state.heap, fieldKey(object, field), Rational.ONE) ?? goWrong(state, "insufficient.permission", span);
  return give(rest, [fieldChunk(object, field, Rational.ONE, { value: written })]);
}

/** The callee's body really runs, on the precondition's resources. Only where that cannot be done does the contract stand in. */
function call(caller: State, { method: name, args, targets }: Call): State {
  const method = caller.machine.method(name);
  const site: State = { ...caller, store: storeOf(method.parameters, evaluateAll(caller, args)) };
  const { taken, rest } = consume(site, method.requires);
  let end: State;
  if (method.body && isSymmetric([...method.requires, ...method.ensures])) {
    end = executeMethod({ ...setAside(site, rest, taken), generous: false }, method);
    end = { ...end, heap: give(rest, end.heap) };
  } else {
    // The member that this is a form of has a body, which may never do what the contract allows.
    if (method.provedAs !== undefined && caller.machine.method(method.provedAs).body) giveUp("unsupported", caller.site);
    end = withCells(withLabel({ ...site, heap: rest }, START, caller.heap), caller.machine.openVariables(method.results));
    end = { ...end, heap: produce(end, method.ensures) };
  }
  return withCells(
    { ...caller, heap: end.heap },
    targets.map((target, i) => [target.name, variableCell(end, method.results[i].name)]),
  );
}

/** Each iteration has only the invariant's resources, and loses whatever else it has gained. */
function loop(before: State, statement: While): Flow {
  const { condition, invariants, body } = statement;
  const symmetric = isSymmetric(invariants);
  const check = (state: State) =>
    consume(state.machine.observe(state), invariants, { selfFraming: symmetric, blameClauses: true });
  const { taken, rest: frame } = check(before);
  const leave = ({ state, target }: Flow): Flow => ({
    state: { ...state, heap: give(frame, state.heap), aside: before.aside },
    target,
  });
  let state = setAside(before, frame, taken);
  for (;;) {
    if (!symmetric) state = { ...state, heap: produce({ ...state, heap: [] }, invariants, { blameClauses: true }) };
    state.machine.note({ kind: "head", statement, state });
    if (!test({ ...state, site: condition.span }, statement)) return leave({ state });
    const flow = block(state, body);
    if (flow.target !== undefined) return leave(flow);
    state = { ...flow.state, heap: check(flow.state).taken };
  }
}

function bareLoop(before: State, { condition, body }: While): Flow {
  let flow: Flow = { state: before };
  while (flow.target === undefined && holds({ ...flow.state, site: condition.span }, condition)) {
    before.machine.spend(condition.span);
    flow = block(flow.state, body);
  }
  return flow;
}

/** A loop of `goto`s has its invariants checked, but keeps the whole heap. */
function pass(state: State, { name, invariants, span }: Label): State {
  if (!isSymmetric(invariants)) giveUp("unsupported", span);
  consume(state, invariants, { blameClauses: true });
  return withLabel(state, name);
}

/** Gives up all of the resource and takes it back. A value that other permissions pin down stays, which a havoc allows. */
function havoc(state: State, { variables, condition, resource, span }: Havoc): Heap {
  const access: Access | Wand = resource.kind === "wand" ? resource : { kind: "acc", location: resource, type: BOOL, span };
  let { heap } = state;
  for (const instance of instances(state, variables, condition ? conjuncts(condition) : [])) {
    if (condition && !holds(instance, condition)) continue;
    const key = resourceKey(instance, resource);
    const scale = total(chunksOf(heap, key));
    if (scale.sign === 0) continue;
    const rest = heap.filter((chunk) => chunk.key !== key);
    // The resource's own arguments are read in the heap from before.
    const renewed = newChunk(instance, access, { scale }, rest);
    heap = renewed ? give(rest, [renewed]) : discard(span);
  }
  return heap;
}
