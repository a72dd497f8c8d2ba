// One pass over a function's code, which folds constants and redirects calls.
import { OP, Reader, signed, unsigned } from "./wasm-binary.mjs";

/** For each opcode that leaves control flow alone: how many immediates it has, and how many values it takes and leaves. */
const PLAIN = [];
for (const [first, last, immediates, takes, leaves] of [
  [0x1a, 0x1a, 0, 1, 0], // drop
  [0x1b, 0x1b, 0, 3, 1], // select
  [0x20, 0x20, 1, 0, 1], // local.get
  [0x21, 0x21, 1, 1, 0], // local.set
  [0x22, 0x22, 1, 1, 1], // local.tee
  [0x24, 0x24, 1, 1, 0], // global.set
  [0x28, 0x35, 2, 1, 1], // loads
  [0x36, 0x3e, 2, 2, 0], // stores
  [0x3f, 0x3f, 1, 0, 1], // memory.size
  [0x42, 0x42, 1, 0, 1], // i64.const
  [0x45, 0xc4, 0, 2, 1], // arithmetic, but for the unary operators that follow
  [0x45, 0x45, 0, 1, 1],
  [0x50, 0x50, 0, 1, 1],
  [0x67, 0x69, 0, 1, 1],
  [0x79, 0x7b, 0, 1, 1],
  [0x8b, 0x91, 0, 1, 1],
  [0x99, 0x9f, 0, 1, 1],
  [0xa7, 0xc4, 0, 1, 1],
]) {
  for (let opcode = first; opcode <= last; opcode++) PLAIN[opcode] = { immediates, takes, leaves };
}

/** How many immediates each of the other instructions has. */
function otherImmediates(opcode, reader) {
  if ([0x00, 0x01, 0x05, 0x0b, 0x0f].includes(opcode)) return 0; // unreachable, nop, else, end, return
  if ([0x02, 0x03, 0x04, 0x0c, 0x0d].includes(opcode)) return 1; // block, loop, if, br, br_if
  if (opcode === 0x0e) return reader.unsigned() + 1; // br_table
  if (opcode === 0xfe) return reader.unsigned() === 3 ? 1 : 2; // atomics, of which 3 is the fence
  const count = opcode === 0xfc ? [0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 1][reader.unsigned()] : undefined; // bulk memory
  if (count === undefined) throw new Error(`z3-built.wasm has changed: it uses the opcode ${opcode}`);
  return count;
}

/**
 * Returns the body with immutable globals, and sums of them, written as constants. `redirect(callee, constant)` names
 * the function to call in place of `callee`; `constant` is the first argument if that is known. With `dropsConstant`,
 * the new callee does without it.
 */
export function rewriteCode({ functions, types, globals }, body, redirect) {
  const reader = new Reader(body);
  reader.vector((locals) => [locals.unsigned(), locals.byte()]);
  /** In the order of the code. A constant has a `value`, and any other edit its `bytes`. */
  const edits = [];
  /** The top of the operand stack, since the last jump or label: a constant's edit, or `undefined` for any other value. */
  const stack = [];
  const effect = (takes, leaves) => {
    stack.length = Math.max(0, stack.length - takes);
    if (leaves > 0) stack.push(undefined);
  };
  const constant = (start, value) => {
    const edit = { start, end: reader.position, value };
    edits.push(edit);
    stack.push(edit);
  };

  while (!reader.done) {
    const start = reader.position;
    const opcode = reader.byte();
    if (opcode === OP.i32Const) constant(start, reader.signed());
    else if (opcode === OP.globalGet) {
      const global = globals[reader.unsigned()];
      if (global.mutable) effect(0, 1);
      else constant(start, global.value);
    } else if (opcode === OP.i32Add && stack.at(-1)?.end === start && stack.at(-2)?.end === stack.at(-1).start) {
      const [left, right] = stack.splice(-2);
      edits.length -= 2;
      constant(left.start, (left.value + right.value) | 0);
    } else if (opcode === OP.call) {
      const callee = reader.unsigned();
      const { parameters, results } = types[functions[callee].type];
      const first = stack[stack.length - parameters.length];
      const { index, dropsConstant } = redirect(callee, first?.value);
      if (dropsConstant) first.bytes = [];
      edits.push({ start, end: reader.position, bytes: [OP.call, ...unsigned(index)] });
      effect(parameters.length, results.length);
    } else if (opcode === OP.callIndirect) {
      const { parameters, results } = types[reader.unsigned()];
      reader.unsigned();
      effect(parameters.length + 1, results.length);
    } else if (opcode === OP.f32Const || opcode === OP.f64Const) {
      reader.position += opcode === OP.f32Const ? 4 : 8;
      effect(0, 1);
    } else {
      const plain = PLAIN[opcode];
      for (let count = plain?.immediates ?? otherImmediates(opcode, reader); count > 0; count--) reader.unsigned();
      if (plain) effect(plain.takes, plain.leaves);
      else stack.length = 0;
    }
  }
  return applyEdits(body, edits);
}

function applyEdits(body, edits) {
  const result = Buffer.allocUnsafe(body.length + 6 * edits.length);
  let [read, written] = [0, 0];
  for (const edit of edits) {
    while (read < edit.start) result[written++] = body[read++];
    for (const byte of edit.bytes ?? [OP.i32Const, ...signed(edit.value)]) result[written++] = byte;
    read = edit.end;
  }
  return result.subarray(0, written + body.copy(result, written, read));
}
