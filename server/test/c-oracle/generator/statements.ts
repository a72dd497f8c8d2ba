// Random declarations and statements.
import { Expressions } from "./expressions";
import { LIFETIMES } from "./lifetimes";
import { LOOPS } from "./loops";
import { declaring, inner, type Scope, type Variable, type World } from "./scope";
import { gcc, krait, wide } from "./text";
import { array, declarator, LEVEL, type Pointer, type Type } from "./types";

/** Lines, and the variables that they leave declared. */
export interface Piece {
  readonly lines: readonly string[];
  readonly declared?: readonly Variable[];
}

export interface Site {
  readonly scope: Scope;
  readonly make: Expressions;
  /** Statements one level further in. */
  readonly body: (scope: Scope) => string[];
}

/** Undefined if the scope lacks what it needs. */
export type Form = (site: Site) => Piece | undefined;

/** No statement if a part is missing. */
function line(texts: TemplateStringsArray, ...parts: readonly (string | undefined)[]): Piece | undefined {
  return parts.includes(undefined) ? undefined : { lines: [String.raw({ raw: texts }, ...parts)] };
}

export function objectType({ dice, common, integers, structs }: World): Type {
  const element = dice.oneIn(4) ? dice.pick(integers) : common;
  const struct = dice.pickIfAny(structs);
  if (struct && dice.oneIn(2)) return dice.oneIn(4) ? array(struct, 2) : struct;
  return dice.oneIn(3) ? element : dice.oneIn(6) ? array(array(element, 2), 2) : array(element, 2 + dice.below(3));
}

function pointerType({ scope: { world, level }, make }: Site): Pointer | undefined {
  const { dice } = world;
  const place = make.choose(({ isAddressable, type }) => isAddressable && (type.kind !== "pointer" || dice.oneIn(2)));
  if (!place) return undefined;
  const { type } = place;
  const [target, reach] = type.kind === "array" ? [type.element, 1 + dice.below(type.length)] : [type, 1];
  const isInteger = target.kind === "integer";
  const promises = {
    isWhole: isInteger && place.isWhole && dice.oneIn(2),
    isConst: isInteger && (!place.isWritable || dice.oneIn(8)),
  };
  return { kind: "pointer", target, reach, level, ...promises, mayBeNull: dice.oneIn(6) };
}

function declare({ scope, make }: Site, type: Type | undefined): Piece | undefined {
  const { world, level } = scope;
  const { dice } = world;
  const isCopy = type?.kind !== "array" && (type?.kind !== "struct" || dice.oneIn(2));
  const value = type && ((isCopy ? make.value(type) : undefined) ?? make.initialiser(type));
  if (!type || !value) return undefined;
  const hidden = dice.oneIn(6)
    ? dice.pickIfAny(scope.variables.filter((each) => each.level < level - 1 && !each.isFixed))
    : undefined;
  const shadows = hidden && level > LEVEL.argument + 1 && !value.includes(hidden.name);
  if (shadows) world.features.add("shadowing");
  const name = shadows ? hidden.name : world.fresh(type.kind[0]);
  return { lines: [`${declarator(type, name)} = ${value};`], declared: [{ name, type, level }] };
}

export const DECLARATIONS: Readonly<Record<string, Form>> = {
  object: (site) => declare(site, objectType(site.scope.world)),
  integer: (site) => declare(site, site.scope.world.dice.pick(site.scope.world.integers)),
  pointer: (site) => declare(site, pointerType(site)),
};

const SIMPLE: Readonly<Record<string, Form>> = {
  assignment: ({ make }) => line`${make.target()} = ${make.number()};`,
  "compound assignment": ({ make, scope }) => {
    const operator = scope.world.dice.pick(["+", "+", "-", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"]);
    const operands: Record<string, () => string> = {
      "/": () => make.divisor(),
      "<": () => make.count(),
      "+": () => make.number(1),
    };
    const like = { "%": "/", "<<": "<", ">>": "<", "-": "+" }[operator] ?? operator;
    return line`${make.target()} ${operator}= ${gcc("V(")}${like in operands ? operands[like]() : make.constant()}${gcc(")")};`;
  },
  increment: ({ make }) => line`${make.effect()};`,
  "assignment of a pointer": ({ make }) => {
    const place = make.choose(({ type, isWritable }) => type.kind === "pointer" && isWritable);
    return place && line`${place.text(make.index)} = ${make.value(place.type)};`;
  },
  "assignment of a struct": ({ make }) => {
    const place = make.choose(({ type, isWritable }) => type.kind === "struct" && isWritable);
    return place && line`${place.text(make.index)} = ${make.value(place.type)};`;
  },
  call: ({ make, scope: { world } }) => {
    const callee = world.dice.pickIfAny(world.callees);
    const target = callee?.result?.kind === "integer" ? make.target() : undefined;
    return callee && line`${target ? `${target} = ` : ""}${make.call(callee)};`;
  },
  "test for null": ({ make, scope: { world } }) => {
    const place = make.choose(({ type }) => type.kind === "pointer" && !!type.mayBeNull && type.target.kind === "integer");
    if (place?.type.kind !== "pointer") return undefined;
    const pointer = place.text(make.safeIndex);
    const test = world.dice.slip("no test for null") ? "" : `if (${pointer}${world.dice.pick(["", " != NULL"])}) `;
    return place.type.isConst ? line`${test}${make.target()} = *${pointer};` : line`${test}*${pointer} = ${make.number(0)};`;
  },
  "cast that drops const": ({ make, scope: { world, level } }) => {
    const isConst = world.dice.slip("a write to const data");
    const type: Pointer = { kind: "pointer", target: world.common, reach: 1, level, isConst };
    const name = world.fresh("c");
    return line`{ const ${world.common.name} *${name} = ${make.pointer(type)}; *(${world.common.name} *)${name} = ${make.constant()}; }`;
  },
  jump: ({ make, scope }) => line`if (${make.condition()}) ${scope.world.dice.pickIfAny(scope.jumps)}`,
  assertion: ({ make, scope: { world } }) => {
    const { dice } = world;
    const cell = () => wide(make.choose(({ type }) => type.kind === "integer")?.text((length) => `${dice.below(length)}`) ?? "1");
    const [a, b] = [cell(), cell()];
    if (dice.slip("any assertion")) return line`assert(${make.condition()});`;
    const claim = dice.pick([`${a} + 1 > ${a}`, `${a} - ${b} <= 0 || ${b} < ${a}`, `${a} / 2 * 2 + ${a} % 2 == ${a}`]);
    const guess = dice.pick([`${a} + ${b} >= ${a}`, `${a} % 2 >= 0`, `(unsigned char)${a} == ${a}`, `-${a} <= 0`]);
    const chosen = dice.slip("any ACSL assertion") ? guess : claim;
    return line`${krait(`/*@ assert ${chosen}; */`)}${gcc(`assert(${chosen});`)}`;
  },
};

const NESTED: Readonly<Record<string, Form>> = {
  if: ({ make, scope, body }) => ({
    lines: [
      `if (${make.condition()}) {`,
      ...body(inner(scope)),
      ...(scope.world.dice.oneIn(2) ? ["} else {", ...body(inner(scope))] : []),
      "}",
    ],
  }),
  block: ({ scope, body }) => ({ lines: ["{", ...body(inner(scope)), "}"] }),
  switch: ({ make, scope, body }) => {
    const { dice } = scope.world;
    const labels = ["case 0:", dice.pick(["case 1:", "case 1: case 3:", "case -1:"]), dice.pick(["case 2:", "case 255:"])];
    labels[dice.below(4)] = "default:";
    const cases = labels
      .slice(dice.below(2), 3)
      .flatMap((each) => [`${each} {`, ...body(inner(scope, "break;")), dice.oneIn(3) ? "}" : "} break;"]);
    return { lines: [`switch (${dice.oneIn(2) ? make.safeIndex(4) : make.number(1)}) {`, ...cases, "}"] };
  },
  goto: ({ make, scope, body }) => {
    const label = scope.world.fresh("out");
    const within = inner(scope, `goto ${label};`, `goto ${label};`);
    return {
      lines: [
        "{",
        `if (${make.condition()}) {`,
        ...body(inner(within)),
        `goto ${label};`,
        "}",
        ...body(within),
        "}",
        `${label}:;`,
      ],
    };
  },
  "goto into a block": ({ make, scope, body }) => {
    const { world } = scope;
    const [label, name] = [world.fresh("in"), world.fresh("i")];
    const within = declaring(inner(scope), { name, type: world.common, level: scope.level + 1 });
    const skipped = [`${world.common.name} ${name} = 1;`, "{", ...body(inner(within)), "}"];
    return {
      lines: [
        `if (${make.condition()}) goto ${label};`,
        "{",
        ...skipped,
        `${label}: ${name} = ${make.number(0)};`,
        ...body(within),
        "}",
      ],
    };
  },
  ...LIFETIMES,
};

/** `depth` is how much further they may nest. */
export function statements(start: Scope, count: number, depth: number, only?: readonly string[]): [string[], Scope] {
  const { dice, features } = start.world;
  const all = { ...DECLARATIONS, ...SIMPLE, ...NESTED, ...LOOPS };
  const usual = [
    "assignment",
    "assignment",
    "assignment",
    "assignment of a pointer",
    "pointer",
    "pointer",
    "call",
    "call",
    "call",
  ];
  const body = (scope: Scope) => statements(scope, 1 + dice.below(2), depth - 1)[0];
  const lines: string[] = [];
  let scope = start;
  for (let [made, tries] = [0, 0]; made < count && tries < 8 * count; tries++) {
    const nested = !start.isInLoop && dice.oneIn(5) ? LOOPS : NESTED;
    const names =
      only ?? (depth > 0 && dice.oneIn(3) ? Object.keys(nested) : [...Object.keys({ ...DECLARATIONS, ...SIMPLE }), ...usual]);
    const name = dice.pick(names);
    const piece = all[name]({ scope, make: new Expressions(scope), body });
    if (!piece) continue;
    made++;
    features.add(name);
    lines.push(...piece.lines);
    scope = declaring(scope, ...(piece.declared ?? []));
  }
  return [lines, scope];
}

export const STATEMENT_FORMS = Object.keys({ ...DECLARATIONS, ...SIMPLE, ...NESTED, ...LOOPS });
