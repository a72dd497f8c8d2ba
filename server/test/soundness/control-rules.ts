// Branches, loops and calls.
import { Beliefs } from "./beliefs";
import { accAll, ARGUMENTS, bodyOf, isField, isPortable, LOCAL, PARAMETERS, SET, type Share } from "./vocabulary";
import { type Draft, type Rule, Writer } from "./writer";

const MAX_DEPTH = 2;

function condition(writer: Writer): { text: string; value: string } {
  const { dice } = writer;
  if (dice.oneIn(3)) {
    const { text, value } = writer.integer();
    return { text: `${text} > b`, value: `${value} > b` };
  }
  const earlier = writer.beliefs.guarded.map((each) => each.condition);
  const text = dice.pick(["c", "!c", "a < b", "x == y", "x != y", ...earlier, ...earlier]);
  return { text, value: text };
}

export const branch: Rule = (writer) => {
  if (writer.depth >= MAX_DEPTH) return;
  const { dice } = writer;
  const { text, value } = condition(writer);
  const [yes, no] = [writer.inner(), writer.inner()];
  const regained = yes.beliefs.guarded.filter((each) => each.condition === value);
  yes.beliefs.guarded = yes.beliefs.guarded.filter((each) => !regained.includes(each));
  yes.beliefs.add(regained.map(({ share }) => share));
  yes.steps(1 + dice.below(2));
  no.steps(dice.below(3));
  if (no.lines.length === 0 && dice.oneIn(3)) {
    const label = writer.name("l");
    writer.emit(`if (!(${text})) { goto ${label} }`, ...yes.lines, `label ${label}`);
  } else writer.emit(`if (${text}) {`, ...yes.indented, "} else {", ...no.indented, "}");

  if (dice.slip("a join forgets a branch")) writer.beliefs = dice.pick([yes, no]).beliefs;
  else writer.beliefs = Beliefs.join(dice.slip("a join swaps the branches") ? `!(${value})` : value, yes.beliefs, no.beliefs);
};

/** The beliefs of code that gets the shares, while the rest of `outer` is set aside. */
function enter(outer: Beliefs, shares: readonly Share[]): Beliefs {
  const inner = new Beliefs(outer.wands);
  inner.add(shares);
  inner.elsewhere = outer.everything();
  return inner;
}

export const loop: Rule = (writer) => {
  if (writer.depth >= MAX_DEPTH) return;
  const { beliefs, dice } = writer;
  const shares = writer.someHeld();
  const stated = shares.flatMap(([place, amount]) => {
    const value = beliefs.values.get(place);
    return isField(place) && value && dice.oneIn(2) ? [{ place, value, counts: amount === 1 && dice.oneIn(2) }] : [];
  });
  const [counter, before] = [writer.local("i", "Int"), new Map(beliefs.values)];
  const valueAt = ({ value, counts }: (typeof stated)[number], turns: string) => (counts ? `(${value} + ${turns})` : value);
  writer.spend("a loop", shares);
  beliefs.forget(beliefs.exposedBy(shares));

  const body = writer.inner(enter(beliefs, shares));
  if (beliefs.held.size > 0 && dice.slip("a loop body uses the frame")) body.beliefs.add([...beliefs.held]);
  for (const [place] of beliefs.places(shares)) body.beliefs.know(place, beliefs.values.get(place));
  const writable = [LOCAL, ...shares.filter(([place, amount]) => isField(place) && amount === 1).map(([place]) => place)];
  const changing = dice.pickIfAny(writable.filter((place) => before.has(place) && stated.every((each) => each.place !== place)));
  if (changing && dice.slip("a loop runs once")) body.beliefs.know(changing, before.get(changing));
  for (const each of stated) body.beliefs.know(each.place, valueAt(each, counter));
  if (dice.oneIn(2) || dice.slipped) body.claim();
  body.steps(1 + dice.below(3));
  if (body.beliefs.has(shares) || !dice.slip("a loop body may lose the invariant")) body.obtain(shares);
  for (const each of stated) {
    const wanted = valueAt(each, `${counter} + 1`);
    if (body.beliefs.values.get(each.place) === wanted || dice.slip("a loop body may break the invariant")) continue;
    body.emit(body.beliefs.amount(each.place) >= 1 ? `${each.place} := ${wanted}` : `inhale ${each.place} == ${wanted}`);
  }
  if (changing && (dice.slipped || dice.oneIn(2))) body.emit(`${changing} := 9`);
  body.emit(`${counter} := ${counter} + 1`);

  const bound = dice.pick(["a", "b", "2"]);
  const clauses = [
    `0 <= ${counter} && (${counter} == 0 || ${counter} <= ${bound})`,
    accAll(shares),
    ...stated.map((each) => `${each.place} == ${valueAt(each, counter)}`),
  ];
  const invariants = clauses.map((clause) => `  invariant ${clause}`);
  writer.emit(`${counter} := 0`);
  if (dice.oneIn(5)) {
    const head = writer.name("l");
    writer.emit(`label ${head}`, ...invariants, `if (${counter} < ${bound}) {`, ...body.indented, `  goto ${head}`, "}");
  } else writer.emit(`while (${counter} < ${bound})`, ...invariants, "{", ...body.indented, "}");

  beliefs.add(shares);
  const turns =
    bound !== "2" && stated.some(({ counts }) => counts) && dice.slip("a loop always runs")
      ? bound
      : `(${bound} > 0 ? ${bound} : 0)`;
  for (const each of stated) beliefs.know(each.place, valueAt(each, turns));
  if (body.assigns(LOCAL)) beliefs.forget([LOCAL]);
  for (const [place, value] of before) if (body.assigns(place) && dice.slip("a loop keeps the value")) beliefs.know(place, value);
};

/** Writes a method that starts with the beliefs' resources. Its postcondition claims what is believed at its end. */
export function method(draft: Draft, name: string, beliefs: Beliefs, depth: number, steps: number) {
  const writer = new Writer(draft, beliefs, [`var ${LOCAL}: Int`], depth);
  const requires = [draft.resources.includes(SET) ? "e in s" : "true", "none < p && p <= 1/2", accAll([...beliefs.held])];
  for (const place of draft.resources.filter((each) => !bodyOf(each))) {
    const reading = writer.reading(place);
    if (depth === 0 && isField(place) && beliefs.amount(place) > 0 && draft.dice.oneIn(3)) {
      const value = draft.dice.pick(["a", "b", "2"]);
      requires.push(`${place} == ${value}`);
      beliefs.know(place, value);
    } else if (reading) beliefs.know(place, `old(${reading})`);
  }
  writer.steps(steps);
  // A value may hide in a wand or a nested predicate, or have been kept by mistake with no permission at all.
  for (const place of [...writer.beliefs.values.keys()]) {
    if (!writer.reading(place) && writer.beliefs.hasRoomFor([[place, 1 / 4]])) writer.obtain([[place, 1 / 4]]);
  }
  if (depth === 0 || draft.dice.oneIn(3)) writer.claim();
  const returned = [...writer.beliefs.held];
  const facts = writer.facts().filter(({ place, value }) => place !== LOCAL && !/\b[vlin]\d/.test(value) && !draft.dice.oneIn(4));
  const header = [
    `method ${name}(${PARAMETERS})`,
    ...requires.map((clause) => `  requires ${clause}`),
    ...[accAll(returned), ...facts.map(({ text }) => text)].map((clause) => `  ensures ${clause}`),
  ];
  return { header, body: ["{", ...writer.locals.map((line) => `  ${line}`), ...writer.indented, "}"], returned, facts, writer };
}

export const call: Rule = (writer) => {
  if (writer.depth >= MAX_DEPTH) return;
  const { beliefs, dice, draft } = writer;
  const shares = writer.someHeld();
  const extra = dice.pick(draft.resources);
  const tooMuch: Share = [extra, beliefs.amount(extra) + 1 / 4];
  if (tooMuch[1] <= 1 && dice.slip("call with too little")) shares.splice(0, shares.length, tooMuch);
  const before = new Map(beliefs.values);
  writer.spend("a call", shares);
  beliefs.forget(beliefs.exposedBy(shares));
  const name = writer.name("m");
  const {
    header,
    body,
    returned,
    facts,
    writer: callee,
  } = method(draft, name, enter(beliefs, shares), writer.depth + 1, 1 + dice.below(3));

  // With the two names exchanged in the callee, an engine that confuses parameters and arguments goes wrong.
  const exchange = dice.oneIn(2)
    ? (text: string) => text.replaceAll(/\b[xy]\b/g, (each) => (each === "x" ? "y" : "x"))
    : (text: string) => text;
  draft.methods.push(
    [header[0], ...[...header.slice(1), ...(dice.oneIn(5) && !dice.slipped ? [] : body)].map(exchange)].join("\n"),
  );
  const label = writer.depth === 0 ? writer.name("l") : undefined;
  if (label) writer.emit(`label ${label}`);
  writer.emit(`${name}(${exchange(ARGUMENTS)})`);
  beliefs.add(returned);
  for (const { place, value } of facts) {
    if (isPortable(value)) beliefs.know(place, value);
    else if (label)
      beliefs.know(
        place,
        value.includes("old(") && dice.slip("old means the caller's start") ? value : value.replaceAll("old(", `old[${label}](`),
      );
  }
  for (const [place, value] of before) {
    if (place !== LOCAL && callee.assigns(place) && dice.slip("a call keeps the value")) beliefs.know(place, value);
  }
};
