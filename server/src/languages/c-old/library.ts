// The names that Krait knows from the standard headers.
import { C_BOOL, C_INT, C_LONG, C_SIZE, type CType, integerType, type IntegerType, limitsOf, promoted } from "./types";

export const STANDARD_HEADERS: ReadonlySet<string> = new Set(
  `alloca assert complex ctype errno fenv float inttypes limits locale malloc math setjmp signal stdalign stdarg stdatomic stdbool
  stddef stdint stdio stdlib stdnoreturn string strings sys/types tgmath threads time uchar unistd wchar wctype`
    .split(/\s+/)
    .map((name) => `${name}.h`),
);

const WIDTHS = [8, 16, 32, 64];

export const LIBRARY_TYPES: ReadonlyMap<string, CType> = new Map<string, CType>([
  ["bool", C_BOOL],
  ...["size_t", "uintptr_t", "uintmax_t"].map((name) => [name, C_SIZE] as const),
  ...["ssize_t", "ptrdiff_t", "intptr_t", "intmax_t"].map((name) => [name, C_LONG] as const),
  ...WIDTHS.flatMap((bits) => [
    [`int${bits}_t`, integerType(bits, true)] as const,
    [`uint${bits}_t`, integerType(bits, false)] as const,
  ]),
  ...["FILE", "va_list", "__builtin_va_list", "time_t", "wchar_t", "jmp_buf"].map(
    (name) => [name, { kind: "foreign", what: `the type ${name}` }] as const,
  ),
]);

interface Constant {
  readonly value: bigint;
  readonly type: IntegerType;
}

function limits(name: string, bits: number): [string, Constant][] {
  const [signed, unsigned] = [integerType(bits, true), integerType(bits, false)];
  return [
    [`${name}_MIN`, { value: limitsOf(signed).least, type: promoted(signed) }],
    [`${name}_MAX`, { value: limitsOf(signed).most, type: promoted(signed) }],
    [`U${name}_MAX`, { value: limitsOf(unsigned).most, type: promoted(unsigned) }],
  ];
}

export const LIBRARY_CONSTANTS: ReadonlyMap<string, Constant> = new Map([
  ...Object.entries({ CHAR: 8, SCHAR: 8, SHRT: 16, INT: 32, LONG: 64, LLONG: 64 }).flatMap(([name, bits]) => limits(name, bits)),
  ...WIDTHS.flatMap((bits) => limits(`INT${bits}`, bits)),
  ["SIZE_MAX", { value: limitsOf(C_SIZE).most, type: C_SIZE }],
  ...Object.entries({ true: 1n, false: 0n, CHAR_BIT: 8n, EXIT_SUCCESS: 0n, EXIT_FAILURE: 1n, EOF: -1n }).map(
    ([name, value]): [string, Constant] => [name, { value, type: C_INT }],
  ),
]);
