// What a compiler's command line means to Krait. A flag is honoured, known to change nothing, or refused.
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { CompilerOptions } from "../frontend/language";
import { canonical } from "./paths";

type Macro = CompilerOptions["macros"][number];

const LAUNCHERS = /^(s?ccache|distcc|icecc)$/;
const COMPILERS = /^(x86_64-(\w+-)?linux-gnu-)?(g?cc|clang)(-[\d.]+)?(\.exe)?$/;
/** Their value may be the next argument. */
const WITH_VALUE = /^(-I|-D|-U|-isystem|-iquote|-include(?!-)|-o|-x|-M[FTQJ]|-L|-l)([^]*)$/;

/** They bear on warnings, speed, debugging or linking. The macros that some define are among those that Krait never guesses. */
const HARMLESS = new RegExp(
  `^-(${String.raw`c S w v pipe pthread shared static rdynamic (no-)?pie pedantic(-errors)? -coverage M M[MDP] MMD g.* O[0-3sgz]? W(?!p,).*
    m64 m(arch|tune)=.* m(no-)?(sse|avx|bmi|popcnt|aes|fma|red-zone|omit-leaf).* fsigned-char fno-(unsigned-char|short-enums|wrapv)
    f(no-)?(pic|PIC|pie|PIE|plt|common|builtin.*|inline.*|lto.*|fat-lto-objects|exceptions|strict-aliasing|omit-frame-pointer)
    f(no-)?(stack-.*|sanitize.*|diagnostics-.*|color-diagnostics|message-length.*|visibility.*|cf-protection.*|profile-.*|test-coverage)
    f(no-)?((function|data)-sections|(asynchronous-)?unwind-tables|unroll-loops|tree-.*|semantic-interposition|\w+-prefix-map=.*)`
    .split(/\s+/)
    .join("|")})$`,
);

const VERSIONS = new Map(Object.entries({ 99: "199901L", 11: "201112L", 17: "201710L", 18: "201710L" }));
const STRICT: readonly Macro[] = [{ name: "__STRICT_ANSI__", value: "1" }, { name: "unix" }, { name: "linux" }];
const CLANG = ["__clang__", "__llvm__", "__GNUC__=4", "__GNUC_MINOR__=2", "__GNUC_PATCHLEVEL__=1"];

export const DEFINITION_FORM = "NAME or NAME=VALUE";

/** What follows `-D`. Undefined if it has another form. */
export function macroFrom(text: string): Macro | undefined {
  const match = /^([A-Za-z_]\w*(?:\([\w\s,.]*\))?)(=.*)?$/.exec(text);
  return match ? { name: match[1], value: match[2] ? match[2].slice(1) : "1" } : undefined;
}

/** As a POSIX shell cuts it, with no expansion. */
export function splitCommand(command: string): string[] {
  const piece = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g;
  const unquote = (_: string, single?: string, double?: string, escaped?: string) =>
    single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? "";
  return (command.match(new RegExp(String.raw`(?:${piece.source}|\S)+`, "g")) ?? []).map((word) => word.replace(piece, unquote));
}

/** Of a command that is run in `directory`. `refused` is the first word that Krait cannot honour. */
export function optionsOfCommand(command: readonly string[], directory: string): CompilerOptions | { readonly refused: string } {
  const [compiler = "", ...flags] = command.slice(LAUNCHERS.test(basename(command.at(0) ?? "")) ? 1 : 0);
  if (!COMPILERS.test(basename(compiler))) return { refused: compiler };
  const paths = { "-I": new Array<string>(), "-isystem": new Array<string>(), "-iquote": new Array<string>() };
  const forcedIncludes: string[] = [];
  const macros: Macro[] = [];
  let standard: Macro[] = [];
  for (let at = 0; at < flags.length; at++) {
    const flag = flags[at];
    const [, name, attached] = WITH_VALUE.exec(flag) ?? [flag, "", ""];
    const value = name && !attached ? (flags.at(++at) ?? "") : attached;
    const path = canonical(resolve(directory, value));
    const macro = name === "-D" ? macroFrom(value) : name === "-U" && /^\w+$/.test(value) ? { name: value } : undefined;
    const version = VERSIONS.get(/^-std=(?:c|gnu)(\d\d)$/.exec(flag)?.[1] ?? "");
    if (macro) macros.push(macro);
    else if (version) standard = [{ name: "__STDC_VERSION__", value: version }, ...(flag.includes("gnu") ? [] : STRICT)];
    else if (name === "-include") forcedIncludes.push(existsSync(path) ? path : value);
    else if ((name === "-I" || name === "-isystem" || name === "-iquote") && /^[^-=]/.test(value)) paths[name].push(path);
    else if (name ? !/^-[oMLl]/.test(name) && name + value !== "-xc" : /^[-@]/.test(flag) && !HARMLESS.test(flag))
      return { refused: attached || !name ? flag : `${flag} ${value}` };
  }
  const own = basename(compiler).includes("clang") ? CLANG.flatMap((each) => macroFrom(each) ?? []) : [];
  // A directory that is named both ways counts as the system's, and so comes later.
  const includePaths = [...paths["-I"].filter((each) => !paths["-isystem"].includes(each)), ...paths["-isystem"]];
  return { includePaths, quotePaths: paths["-iquote"], macros: [...own, ...standard, ...macros], forcedIncludes };
}
