// Which macros the compiler and the real standard headers may define, beyond those whose values Krait's own headers give.
import { join, resolve } from "node:path";
import type { Host } from "../../../frontend/language";

/** The pseudo-header of the macros that gcc defines by itself. */
const COMPILER = "gcc";

/** What C and POSIX reserve for later versions of a header. */
const FAMILIES = new Map([
  ["errno.h", /^E[A-Z\d]+$/],
  ["fenv.h", /^FE_[A-Z]/],
  ["float.h", /^(FLT|L?DBL|DEC)\d*X?_[A-Z]/],
  ["inttypes.h", /^(PRI|SCN)[a-zXB]|^U?INT\w*_(MIN|MAX|WIDTH|C)$/],
  ["limits.h", /_(MIN|MAX)$/],
  ["locale.h", /^LC_[A-Z]/],
  ["math.h", /^(FP|MATH)_[A-Z]/],
  ["signal.h", /^SIG(_?[A-Z\d]+)$/],
  ["stdatomic.h", /^ATOMIC_[A-Z]/],
  ["stdint.h", /^U?INT\w*_(MIN|MAX|WIDTH|C)$/],
  ["time.h", /^(CLOCK|TIMER?)_[A-Z]/],
]);

/** Reserved names that gcc for 64-bit Linux does not define: those of other languages, compilers and systems, and requests. */
const ELSEWHERE = new RegExp(
  `^_+(${`cplusplus OBJC ASSEMBLER ASSEMBLY KERNEL CHECKER FRAMAC CUDACC clang llvm MSC_VER INTEL_COMPILER TINYC BORLANDC WATCOMC
    WIN32 WIN64 CYGWIN MINGW32 MINGW64 APPLE MACH ANDROID FreeBSD NetBSD OpenBSD DragonFly sun AIX EMSCRIPTEN wasm
    i386 arm aarch64 powerpc powerpc64 riscv mips AVR M_IX86 M_X64 M_ARM M_ARM64 ILP32 CHAR_UNSIGNED DEBUG CRT_SECURE_NO_WARNINGS
    STRICT_ANSI (GNU|DEFAULT|BSD|SVID|POSIX|POSIX_C|XOPEN|ISOC99|ISOC11|ISOC2X)_SOURCE`
    .split(/\s+/)
    .join("|")})_*$`,
);

const GUARD = /_(H|ACSL|INCLUDED)_*$/i;

export function libraryDirectory({ root }: Host): string {
  return resolve(root, "library", "c");
}

/** The names in library/c/macros.txt, which scripts/list-c-macros.mjs writes. */
export class StandardMacros {
  readonly headers = new Set<string>();
  private readonly definers = new Map<string, readonly string[]>();

  constructor(host: Host) {
    const file = join(libraryDirectory(host), "macros.txt");
    const source = host.read(file);
    if ("problem" in source) throw new Error(`Cannot read ${file}: ${source.problem}.`);
    for (const [, heading, names] of source.text.matchAll(/^\[(.*)\]([^[]*)/gm)) {
      const headers = heading.split(" ");
      for (const header of headers) if (header !== COMPILER) this.headers.add(header);
      for (const name of names.trim().split(/\s+/)) this.definers.set(name, headers);
    }
  }

  defines(header: string, name: string): boolean {
    return this.definers.get(name)?.includes(header) ?? false;
  }

  isPredefined(name: string): boolean {
    return this.defines(COMPILER, name);
  }

  /**
   * Who may have defined the name, in words. A reserved name that no list has is the program's own if it looks like an include
   * guard, or if the program `supplies` it in the next line.
   */
  suspect(name: string, included: Iterable<string>, supplies: boolean): string | undefined {
    const isGuard = GUARD.test(name);
    for (const header of included)
      if (this.defines(header, name) || (!isGuard && FAMILIES.get(header)?.test(name))) return `<${header}>`;
    const isReserved = /^_[_A-Z]/.test(name) && !isGuard && !supplies && !ELSEWHERE.test(name);
    return isReserved || this.isPredefined(name) ? "the compiler" : undefined;
  }
}
