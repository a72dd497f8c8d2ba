// The instructions of a function's body.
import { Reader, unsigned, VALUE_TYPE } from "./wasm-binary.mjs";

export const OP = {
  unreachable: 0x00,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  try: 0x06,
  catch: 0x07,
  throw: 0x08,
  end: 0x0b,
  br: 0x0c,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  drop: 0x1a,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  globalGet: 0x23,
  globalSet: 0x24,
  i32Load: 0x28,
  i32Store: 0x36,
  i64Store: 0x37,
  i32Const: 0x41,
  i64Const: 0x42,
  f32Const: 0x43,
  f64Const: 0x44,
  i32Add: 0x6a,
};
export const NO_LOCALS = 0;
/** By type. */
export const ZERO = {
  [VALUE_TYPE.i32]: [OP.i32Const, 0],
  [VALUE_TYPE.i64]: [OP.i64Const, 0],
  [VALUE_TYPE.f32]: [OP.f32Const, ...Array(4).fill(0)],
  [VALUE_TYPE.f64]: [OP.f64Const, ...Array(8).fill(0)],
};

/** For each opcode: how many immediates it has. If it leaves control flow alone, also how many values it takes and leaves. */
export const SHAPES = [];
for (const [first, last, immediates, takes, leaves] of [
  [0x00, 0x01, 0], // unreachable, nop
  [0x02, 0x04, 1], // block, loop, if
  [0x05, 0x05, 0], // else
  [0x06, 0x08, 1], // try, catch, throw
  [0x0b, 0x0b, 0], // end
  [0x0c, 0x0d, 1], // br, br_if
  [0x0f, 0x0f, 0], // return
  [0x10, 0x10, 1], // call
  [0x11, 0x11, 2], // call_indirect
  [0x1a, 0x1a, 0, 1, 0], // drop
  [0x1b, 0x1b, 0, 3, 1], // select
  [0x20, 0x20, 1, 0, 1], // local.get
  [0x21, 0x21, 1, 1, 0], // local.set
  [0x22, 0x22, 1, 1, 1], // local.tee
  [0x23, 0x23, 1, 0, 1], // global.get
  [0x24, 0x24, 1, 1, 0], // global.set
  [0x28, 0x35, 2, 1, 1], // loads
  [0x36, 0x3e, 2, 2, 0], // stores
  [0x3f, 0x3f, 1, 0, 1], // memory.size
  [0x41, 0x44, 0, 0, 1], // constants
  [0x45, 0xc4, 0, 2, 1], // arithmetic, but for the unary operators that follow
  [0x45, 0x45, 0, 1, 1],
  [0x50, 0x50, 0, 1, 1],
  [0x67, 0x69, 0, 1, 1],
  [0x79, 0x7b, 0, 1, 1],
  [0x8b, 0x91, 0, 1, 1],
  [0x99, 0x9f, 0, 1, 1],
  [0xa7, 0xc4, 0, 1, 1],
]) {
  for (let opcode = first; opcode <= last; opcode++) SHAPES[opcode] = { immediates, takes, leaves };
}

function immediatesOf(opcode, reader) {
  if (opcode === 0x0e) return reader.unsigned() + 1; // br_table
  if (opcode === 0xfe) return reader.unsigned() === 3 ? 1 : 2; // atomics, of which 3 is the fence
  const count = opcode === 0xfc ? [0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 1][reader.unsigned()] : SHAPES[opcode]?.immediates; // bulk memory
  if (count === undefined) throw new Error(`z3-built.wasm has changed: it uses the opcode ${opcode}`);
  return count;
}

/** The types of a body's own locals, one for each. */
export function localsOf(body, reader = new Reader(body)) {
  return reader.vector(() => Array(reader.unsigned()).fill(reader.byte())).flat();
}

export function declareLocals(types) {
  const starts = [...types.keys()].filter((place) => types[place] !== types[place - 1]);
  const runs = starts.flatMap((start, run) => [...unsigned((starts[run + 1] ?? types.length) - start), types[start]]);
  return [...unsigned(starts.length), ...runs];
}

/** Each has its place in the body. An integer constant has a `value`, and any other instruction its first immediate as `index`. */
export function instructions(body) {
  const reader = new Reader(body);
  localsOf(body, reader);
  const found = [];
  while (!reader.done) {
    const start = reader.position;
    const opcode = reader.byte();
    let value, index;
    if (opcode === OP.i32Const || opcode === OP.i64Const) value = reader.signed();
    else if (opcode === OP.f32Const || opcode === OP.f64Const) reader.position += opcode === OP.f32Const ? 4 : 8;
    else {
      for (let count = immediatesOf(opcode, reader); count > 0; count--) {
        const immediate = reader.unsigned();
        index ??= immediate;
      }
    }
    found.push({ opcode, index, value, start, end: reader.position, bytes: undefined });
  }
  return found;
}

/** Writes a body again, after a new head. An instruction that has been given `bytes` is replaced by them. */
export function assemble(body, head, code) {
  const result = Buffer.allocUnsafe(
    code.reduce((size, each) => size + (each.bytes?.length ?? each.end - each.start), head.length),
  );
  result.set(head);
  let written = head.length;
  for (const { bytes, start, end } of code) {
    if (bytes) for (const byte of bytes) result[written++] = byte;
    else for (let read = start; read < end; read++) result[written++] = body[read];
  }
  return result;
}
