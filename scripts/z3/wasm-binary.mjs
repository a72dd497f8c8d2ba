// Reads and writes as much of WebAssembly's binary format as it takes to patch Z3.

export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  memory: 5,
  global: 6,
  export: 7,
  start: 8,
  element: 9,
  code: 10,
  data: 11,
  dataCount: 12,
  tag: 13,
};
export const EXPORT = { function: 0, memory: 2, global: 3 };
export const VALUE_TYPE = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c };

const [I32_CONST, END] = [0x41, 0x0b];

export class Reader {
  position = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  get done() {
    return this.position >= this.bytes.length;
  }

  byte() {
    return this.bytes[this.position++];
  }

  unsigned() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  /** Exact for 49 bits. */
  signed() {
    const start = this.position;
    const value = this.unsigned();
    return this.bytes[this.position - 1] & 0x40 ? value - 128 ** (this.position - start) : value;
  }

  sized() {
    const size = this.unsigned();
    return this.bytes.subarray(this.position, (this.position += size));
  }

  name() {
    return this.sized().toString();
  }

  vector(item) {
    return Array.from({ length: this.unsigned() }, () => item(this));
  }

  expect(...bytes) {
    for (const byte of bytes) if (this.byte() !== byte) throw new Error("z3-built.wasm has changed: its layout is not known");
  }
}

export function unsigned(value) {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

export function signed(value) {
  return value >= -0x40 && value < 0x40 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...signed(Math.floor(value / 128))];
}

const joined = (parts) => Buffer.concat(parts.map((part) => (Array.isArray(part) ? Uint8Array.from(part) : part)));
export const sized = (bytes) => joined([unsigned(bytes.length), bytes]);
export const vector = (items) => joined([unsigned(items.length), ...items]);

const SHARED_MEMORY = [2, 3];

/** A function has a `type`. The only other import is the memory, whose `limits` are its least and greatest size in pages. */
function readImport(reader) {
  const [from, name] = [reader.name(), reader.name()];
  if (reader.byte() === 0) return { from, name, type: reader.unsigned() };
  reader.expect(SHARED_MEMORY[1]);
  return { from, name, limits: [reader.unsigned(), reader.unsigned()] };
}

function writeImport({ from, name, type, limits }) {
  const description = limits ? [...SHARED_MEMORY, ...limits.flatMap(unsigned)] : [0, ...unsigned(type)];
  return joined([sized(Buffer.from(from)), sized(Buffer.from(name)), description]);
}

function readType(reader) {
  reader.expect(0x60);
  return { parameters: [...reader.sized()], results: [...reader.sized()] };
}

function readGlobal(reader) {
  reader.expect(VALUE_TYPE.i32);
  const mutable = reader.byte() === 1;
  reader.expect(I32_CONST);
  const value = reader.signed();
  reader.expect(END);
  return { mutable, value };
}

/** The function table's contents. Slot 0 is the null pointer. */
const TABLE_SEGMENT = [1, 0, I32_CONST, 1, END];

function readNames(sections) {
  const reader = sections
    .filter(({ id }) => id === SECTION.custom)
    .map(({ bytes }) => new Reader(bytes))
    .find((each) => each.name() === "name");
  const parts = new Map();
  while (!reader.done) parts.set(reader.byte(), reader.sized());
  const names = (part) => new Map(new Reader(parts.get(part)).vector((entry) => [entry.unsigned(), entry.name()]));
  return { functionNames: names(1), globalNames: names(7) };
}

/** `functions` has the imported functions first, without a `body`, so that a function's index is its place in it. */
export function decodeModule(file) {
  const reader = new Reader(file.subarray(8));
  const sections = [];
  while (!reader.done) sections.push({ id: reader.byte(), bytes: reader.sized() });
  const section = (id) => new Reader(sections.find((each) => each.id === id).bytes);
  const { functionNames, globalNames } = readNames(sections);
  const imports = section(SECTION.import).vector(readImport);
  const functions = imports.filter(({ limits }) => !limits);
  const bodies = section(SECTION.code).vector((code) => code.sized());
  for (const [i, type] of section(SECTION.function)
    .vector((entry) => entry.unsigned())
    .entries()) {
    functions.push({ name: functionNames.get(functions.length), type, body: bodies[i] });
  }
  const elements = section(SECTION.element);
  elements.expect(...TABLE_SEGMENT);
  return {
    header: file.subarray(0, 8),
    sections,
    imports,
    functions,
    types: section(SECTION.type).vector(readType),
    globals: section(SECTION.global)
      .vector(readGlobal)
      .map((global, i) => ({ ...global, name: globalNames.get(i) })),
    exports: section(SECTION.export).vector((entry) => ({ name: entry.name(), kind: entry.byte(), index: entry.unsigned() })),
    table: [undefined, ...elements.vector((entry) => entry.unsigned())],
    tags: [],
  };
}

/** Leaves out the custom sections, which only hold names. */
export function encodeModule({ header, sections, imports, functions, types, globals, memory, exports, table, tags }) {
  const defined = functions.filter(({ body }) => body);
  const changed = {
    [SECTION.type]: vector(types.map(({ parameters, results }) => [0x60, ...sized(parameters), ...sized(results)])),
    [SECTION.import]: vector(imports.map(writeImport)),
    [SECTION.function]: vector(defined.map(({ type }) => unsigned(type))),
    [SECTION.memory]: vector(memory ? [[1, ...memory.flatMap(unsigned)]] : []),
    [SECTION.global]: vector(
      globals.map(({ mutable, value }) => [VALUE_TYPE.i32, Number(mutable), I32_CONST, ...signed(value), END]),
    ),
    [SECTION.tag]: vector(tags.map((type) => [0, ...unsigned(type)])),
    [SECTION.export]: vector(exports.map(({ name, kind, index }) => [...sized(Buffer.from(name)), kind, ...unsigned(index)])),
    [SECTION.element]: joined([TABLE_SEGMENT, vector(table.slice(1).map(unsigned))]),
    [SECTION.code]: vector(defined.map(({ body }) => sized(body))),
  };
  const ordered = sections
    .filter(({ id }) => id !== SECTION.custom)
    .flatMap((section) => (section.id === SECTION.global ? [{ id: SECTION.memory }, { id: SECTION.tag }, section] : [section]));
  return joined([header, ...ordered.flatMap(({ id, bytes }) => [[id], sized(changed[id] ?? bytes)])]);
}

export function indexOf(items, name) {
  const index = items.findIndex((item) => item.name === name);
  if (index < 0) throw new Error(`z3-built.wasm has changed: ${name} was not found`);
  return index;
}

/** Adds the type if the module lacks it. */
export function typeIndex({ types }, type) {
  const found = types.findIndex(({ parameters, results }) => `${parameters}/${results}` === `${type.parameters}/${type.results}`);
  return found >= 0 ? found : types.push(type) - 1;
}
