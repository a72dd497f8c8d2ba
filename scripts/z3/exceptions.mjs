// Gives Z3 WebAssembly's own exceptions, without changing what it computes.
//
// Emscripten compiles each call that has a destructor or a handler behind it as `invoke_*(pointer, arguments...)`: a JavaScript
// function that calls back through the table inside a `try`, and sets a flag in memory if it catches. Here each becomes a `try`
// in place, around a direct call wherever the pointer is a constant, and the flag becomes a local.
import { isAbsent } from "./detach.mjs";
import { indexOf, signed, typeIndex, unsigned, VALUE_TYPE } from "./wasm-binary.mjs";
import { assemble, declareLocals, instructions, localsOf, NO_LOCALS, OP, SHAPES, ZERO } from "./wasm-code.mjs";

const THROWERS = ["__cxa_throw", "__cxa_rethrow", "__resumeException"];
/** The tag of C++ exceptions. A trap or a stack overflow does not have it, so nothing in Z3 catches those. */
const CPP_TAG = 0;
const NOTHING = [];

const op = (opcode, index) => [opcode, ...unsigned(index)];

/** Maps each import that throws to a function that lets it do its bookkeeping, and then throws. */
function addThrowers(module) {
  module.tags.push(typeIndex(module, { parameters: [], results: [] }));
  return new Map(
    THROWERS.map((name) => {
      const index = indexOf(module.functions, name);
      const { type } = module.functions[index];
      const parameters = module.types[type].parameters.flatMap((_, place) => op(OP.localGet, place));
      const body = Buffer.from([NO_LOCALS, ...parameters, ...op(OP.call, index), OP.throw, CPP_TAG, OP.end]);
      return [index, module.functions.push({ name, type, body }) - 1];
    }),
  );
}

/** Writes the immutable globals, and sums of them, as constants: they are what function pointers are made of. */
function foldConstants(code, { globals }) {
  const folded = [];
  for (const each of code) {
    if (each.opcode === OP.globalGet && !globals[each.index].mutable) each.value = globals[each.index].value;
    else if (each.opcode === OP.i32Add && folded.at(-1).opcode === OP.i32Const && folded.at(-2).opcode === OP.i32Const)
      each.value = (folded.pop().value + folded.pop().value) | 0;
    if (each.value !== undefined && each.opcode !== OP.i64Const) {
      each.opcode = OP.i32Const;
      each.bytes = [OP.i32Const, ...signed(each.value)];
    }
    folded.push(each);
  }
  return folded;
}

/** The instruction that left the first of the values that the call at this place takes. */
function firstOperand(code, place, { functions, types }) {
  let above = types[functions[code[place].index].type].parameters.length - 1;
  for (let at = place - 1; ; at--) {
    const { opcode, index } = code[at];
    const type = opcode === OP.call ? types[functions[index].type] : undefined;
    const { takes, leaves } = type ? { takes: type.parameters.length, leaves: type.results.length } : (SHAPES[opcode] ?? {});
    if (takes === undefined) throw new Error("z3-built.wasm has changed: a jump lies among the arguments of a call");
    if (above === 0 && leaves > 0) return code[at];
    above += takes - leaves;
  }
}

const startsWith = (code, place, opcodes) => opcodes.every((opcode, offset) => code[place + offset]?.opcode === opcode);

/** After a call that can return, the flag is loaded at once, and mostly cleared. This reads it with `read` instead. */
function replaceFlag(code, place, read) {
  const at = [OP.localSet, OP.drop].includes(code[place + 1].opcode) ? place + 2 : place + 1;
  if (code[at].opcode === OP.unreachable || startsWith(code, at, [OP.end, OP.unreachable])) return;
  if (!startsWith(code, at, [OP.localGet, OP.i32Load])) throw new Error("z3-built.wasm has changed: an invoke has no flag");
  [code[at].bytes, code[at + 1].bytes] = [read, NOTHING];
  const clears = startsWith(code, at + 2, [OP.localSet, OP.localGet, OP.i32Const, OP.i32Store]);
  if (clears && code[at + 3].index === code[at].index && code[at + 2].index !== code[at].index)
    for (const each of code.slice(at + 3, at + 6)) each.bytes = NOTHING;
}

export function replaceInvokes(module) {
  const original = module.functions.filter(({ body }) => body);
  const throwers = addThrowers(module);
  module.table = module.table.map((index) => throwers.get(index) ?? index);
  const [stackPointer, flag] = ["__stack_pointer", "GOT.data.internal.__THREW__"].map((name) => indexOf(module.globals, name));
  const callOf = (index) => (isAbsent(module.functions[index]) ? [OP.unreachable] : op(OP.call, throwers.get(index) ?? index));
  /** For each `invoke_*`: the type of its target. */
  const targetTypes = module.functions.map(({ name, type, body }) => {
    const { parameters, results } = module.types[type];
    return !body && name.startsWith("invoke_") ? typeIndex(module, { parameters: parameters.slice(1), results }) : undefined;
  });

  for (const each of original) {
    const { body } = each;
    const code = foldConstants(instructions(body), module);
    const locals = localsOf(body);
    const count = module.types[each.type].parameters.length + locals.length;
    const [frame, threw, pointer] = [count, count + 1, count + 2];
    const catches = code.some(({ opcode, index }) => opcode === OP.call && targetTypes[index] !== undefined);
    const setThrew = (value) => [OP.i32Const, value, ...op(OP.localSet, threw)];
    const onException = [OP.catch, CPP_TAG, ...op(OP.localGet, frame), ...op(OP.globalSet, stackPointer), ...setThrew(1)];

    const invoke = (place, type) => {
      const operand = firstOperand(code, place, module);
      const target = operand.opcode === OP.i32Const ? module.table[operand.value] : undefined;
      const isDirect = module.functions[target]?.type === type;
      const written = operand.bytes ?? body.subarray(operand.start, operand.end);
      operand.bytes = isDirect ? NOTHING : [...written, ...op(OP.localSet, pointer)];
      const call = isDirect ? callOf(target) : [...op(OP.localGet, pointer), ...op(OP.callIndirect, type), 0];
      replaceFlag(code, place, op(OP.localGet, threw));
      const result = ZERO[module.types[type].results[0]] ?? [];
      return [...setThrew(0), OP.try, ...signed(type), ...call, ...onException, ...result, OP.end];
    };

    for (let place = 0; place < code.length; place++) {
      const { opcode, index } = code[place];
      if (opcode === OP.call)
        code[place].bytes = targetTypes[index] === undefined ? callOf(index) : invoke(place, targetTypes[index]);
      else if (catches && opcode === OP.globalSet && index === stackPointer)
        code[place].bytes = [...op(OP.localTee, frame), ...op(OP.globalSet, stackPointer)];
      else if (
        opcode === OP.globalGet &&
        index === flag &&
        startsWith(code, place + 1, [OP.localTee, OP.i32Const, OP.i32Store])
      ) {
        code[place + 1].bytes = op(OP.localSet, code[place + 1].index);
        code[place + 2].bytes = code[place + 3].bytes = NOTHING;
      }
    }
    const declared = declareLocals(catches ? [...locals, VALUE_TYPE.i32, VALUE_TYPE.i32, VALUE_TYPE.i32] : locals);
    const prologue = catches ? [...op(OP.globalGet, stackPointer), ...op(OP.localSet, frame)] : [];
    each.body = assemble(body, [...declared, ...prologue], code);
  }
}
