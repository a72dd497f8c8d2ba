// The same small programs in each language.

export interface Dialect {
  readonly extension: string;
  /** Starts a comment that ends with its line. */
  readonly comment: string;
  /** A routine with a parameter of the type of integers, whose body starts on its second line. */
  routine(name: string, parameter: string, body: string): string;
  check(condition: string): string;
  conditional(condition: string, body: string): string;
  /** Declares `M0` as 1, and each further one as twice the last, in a way that is expanded where it is used. */
  readonly doubling?: { declare(levels: number): string; use(level: number): string };
}

export function repeat(count: number, part: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => part(index)).join("\n");
}

const braced = (condition: string, body: string) => `if (${condition}) { ${body} }`;

export const DIALECTS: readonly Dialect[] = [
  {
    extension: ".vpr",
    comment: "//",
    routine: (name, parameter, body) => `method ${name}(${parameter}: Int) {\n${body}\n}\n`,
    check: (condition) => `assert ${condition}`,
    conditional: braced,
    doubling: {
      declare: (levels) => `define M0 1\n${repeat(levels, (i) => `define M${i + 1} (M${i} + M${i})`)}\n`,
      use: (level) => `M${level}`,
    },
  },
  {
    extension: ".pvl",
    comment: "//",
    routine: (name, parameter, body) => `void ${name}(int ${parameter}) {\n${body}\n}\n`,
    check: (condition) => `assert ${condition};`,
    conditional: braced,
    doubling: {
      declare: (levels) =>
        `inline pure int M0() = 1;\n${repeat(levels, (i) => `inline pure int M${i + 1}() = M${i}() + M${i}();`)}\n`,
      use: (level) => `M${level}()`,
    },
  },
  {
    extension: ".qfis",
    comment: "--",
    routine: (name, parameter, body) => `routine ${name} (${parameter}) do\n${body}\nend\n`,
    check: (condition) => `assert ${condition}`,
    conditional: (condition, body) => `if ${condition} then ${body} end`,
  },
  {
    extension: ".c",
    comment: "//",
    routine: (name, parameter, body) => `void ${name}(int ${parameter}) {\n${body}\n}\n`,
    check: (condition) => `assert(${condition});`,
    conditional: braced,
    doubling: {
      declare: (levels) => `#define M0 1\n${repeat(levels, (i) => `#define M${i + 1} (M${i} + M${i})`)}\n`,
      use: (level) => `M${level}`,
    },
  },
];
