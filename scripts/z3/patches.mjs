// Small changes to single functions of Z3, none of which changes what it computes.
import { instructions, NO_LOCALS, OP } from "./wasm-code.mjs";
import { indexOf, signed } from "./wasm-binary.mjs";

export function stub(module, name, ...code) {
  module.functions[indexOf(module.functions, name)].body = Buffer.from([NO_LOCALS, ...code, OP.end]);
}

/**
 * An instance runs on one thread, so its locks guard nothing. Timers would start more threads, and would make verdicts
 * depend on the machine: without them `:timeout` has no effect, and resource counts are the only limit.
 */
export function removeThreading(module) {
  for (const name of ["lock", "trylock", "unlock"]) stub(module, `__pthread_mutex_${name}`, OP.i32Const, 0);
  for (const name of ["lock", "unlock"]) stub(module, `std::__2::mutex::${name}()`);
  // Constructors and destructors return `this`.
  for (const name of ["scoped_timer(unsigned int, event_handler*)", "~scoped_timer()"])
    stub(module, `scoped_timer::${name}`, OP.localGet, 0);
  // The clock stands at zero seconds and zero nanoseconds.
  const zeroAt = (offset) => [OP.localGet, 1, OP.i64Const, 0, OP.i64Store, 3, offset];
  stub(module, "__clock_gettime", ...zeroAt(0), ...zeroAt(8), OP.i32Const, 0);
}

/** Each restart formats a line for a log that is off, and each assertion is searched for type variables, which Krait never declares. */
export function removeIdleWork(module) {
  stub(module, "smt::context::log_stats()");
  stub(module, "polymorphism::util::collect_poly_instances(expr*, ptr_vector<func_decl>&)");
}

const TERM_TABLE = { slots: 2n ** 19n, cellar: 2n ** 13n, cellBytes: 8n, divisor: 32n };

/** The hash table of terms starts at 4 MB, which makes each lookup miss the processor's cache. It grows by itself. */
export function shrinkTermTable(module) {
  const { slots, cellar, cellBytes, divisor } = TERM_TABLE;
  const sizes = [slots, slots + cellar, slots * cellBytes, (slots + cellar) * cellBytes, slots + (cellar << 32n)];
  for (const each of module.functions.filter(({ name }) => name.startsWith("ast_manager::ast_manager("))) {
    const constants = instructions(each.body).filter(({ value }) => value !== undefined && sizes.includes(BigInt(value)));
    if (constants.length !== 6) throw new Error("z3-built.wasm has changed: the sizes of its table of terms were not found");
    for (const { opcode, value, start, end } of constants.toReversed()) {
      const smaller = Buffer.from([opcode, ...signed(Number(BigInt(value) / divisor))]);
      each.body = Buffer.concat([each.body.subarray(0, start), smaller, each.body.subarray(end)]);
    }
  }
}
