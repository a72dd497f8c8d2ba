// Packaging and applying magic wands.
import { acc, accAll, bodyOf, isField, isPortable, isWand, type Share, type Wand } from "./vocabulary";
import type { Rule, Writer } from "./writer";

interface Design extends Wand {
  readonly text: string;
  readonly script?: string;
}

/** The right side is the left side and the footprint together, perhaps with their values. */
function plain(writer: Writer, left: Share, taken: Share): Design {
  const promises: [string, string | undefined][] = [];
  const valueOf = ([place]: Share) =>
    [writer.beliefs.values.get(place)].find((value) => isField(place) && value && isPortable(value));
  const promised =
    valueOf(left) && left[0] !== taken[0] && writer.dice.slip("the left side has the current value") ? left : taken;
  if (valueOf(promised)) promises.push([promised[0], valueOf(promised)]);
  else if (isField(left[0]) && writer.dice.oneIn(2)) promises.push([left[0], undefined]);
  const facts = promises.map(([place, each]) => ` && ${place} == ${each ?? `old[lhs](${place})`}`).join("");
  return {
    text: `${acc(...left)} --* ${accAll([left, taken])}${facts}`,
    left: [left],
    right: [left, taken],
    footprint: [taken],
    promises,
  };
}

function nested(left: Share, taken: Share, wands: Map<string, Wand>): Design {
  const inner = `true --* ${accAll([left, taken])}`;
  wands.set(inner, { left: [], right: [left, taken], footprint: [left, taken], promises: [] });
  return {
    text: `${acc(...left)} --* (${inner})`,
    script: `package ${inner}`,
    left: [left],
    right: [[inner, 1]],
    footprint: [taken],
    promises: [],
  };
}

/** Whoever applies the wand picks the case, so the footprint must serve both. */
function byCases(writer: Writer, left: Share, taken: Share): Design {
  const [given, needed] = [acc(...left), acc(...taken)];
  const test = `${left[0]} ${writer.dice.pick(["> 0", "< a", "!= 1"])}`;
  const shape = { left: [left], right: [left], footprint: [taken], promises: [], conditional: true };
  if (writer.dice.oneIn(2)) return { ...shape, text: `${given} --* ${given} && (${test} ==> ${needed})` };
  return { ...shape, text: `${given} --* ${given} && (${test} ? ${needed} : ${acc(taken[0], taken[1] / 2)})` };
}

function folding(writer: Writer): Design | undefined {
  const predicate = writer.dice.pickIfAny(writer.draft.resources.filter((each) => bodyOf(each)?.length === 2));
  const body = predicate && bodyOf(predicate);
  const taken = body && writer.afford("package", body, (each) => [each]);
  if (!predicate || !body || !taken) return undefined;
  const left = body.filter((each) => each !== taken);
  return {
    text: `${accAll(left)} --* acc(${predicate})`,
    script: `fold ${predicate}`,
    left,
    right: [[predicate, 1]],
    footprint: [taken],
    promises: [],
  };
}

function design(writer: Writer): Design | undefined {
  const { beliefs, dice } = writer;
  if (dice.oneIn(4)) return folding(writer);
  const shares = writer.shares.filter(([resource]) => !isWand(resource));
  const taken = writer.afford("package", shares, (each) => [each]);
  const left = taken && dice.pickIfAny(shares.filter((each) => beliefs.fitTogether([each, taken])));
  if (!taken || !left) return undefined;
  if (isField(left[0]) && left[0] !== taken[0] && dice.oneIn(3)) return byCases(writer, left, taken);
  return dice.oneIn(5) ? nested(left, taken, beliefs.wands) : plain(writer, left, taken);
}

export const packageWand: Rule = (writer) => {
  const wand = design(writer);
  if (!wand) return;
  writer.beliefs.wands.set(wand.text, wand);
  writer.emit(`package ${wand.text}${wand.script ? ` { ${wand.script} }` : ""}`);
  writer.spend("package", wand.footprint);
  writer.beliefs.add([[wand.text, 1]]);
};

export const applyWand: Rule = (writer) => {
  const { beliefs, dice } = writer;
  const chosen = writer.afford("apply", [...beliefs.wands], ([text]) => [[text, 1]]);
  if (!chosen) return;
  const [text, { left, right, footprint, promises, conditional }] = chosen;
  if (beliefs.has(left) || !dice.slip("apply with no left side")) writer.obtain(left);
  const values = promises.map(([place, value]) => [place, value ?? beliefs.values.get(place)] as const);
  for (const [place, value] of values)
    if (value && dice.oneIn(3)) writer.emit(`assert (applying (${text}) in ${place}) == ${value}`);
  writer.emit(`apply ${text}`);
  writer.spend("apply", [[text, 1]]);
  writer.spend("apply", left);
  beliefs.forget(beliefs.exposedBy(left));
  beliefs.add(right);
  for (const [place, value] of values) if (value) beliefs.know(place, value);
  if (conditional) {
    if (dice.slip("apply takes the wrong case")) beliefs.add(footprint);
    else beliefs.elsewhere.push(...footprint);
    beliefs.forget(beliefs.exposedBy(footprint));
  }
};
