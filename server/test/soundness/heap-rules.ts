// Straight-line statements on fields, predicates and lists.
import { acc, amountText, bodyOf, isField, isWand, LIST, LOCAL, scaled, SET, type Share, SOME } from "./vocabulary";
import type { Rule, Writer } from "./writer";

const fieldsOf = (writer: Writer) => writer.draft.resources.filter(isField);
const whole = (resource: string): Share[] => [[resource, 1]];

export const write: Rule = (writer) => {
  const place = writer.afford("write", fieldsOf(writer), whole);
  if (!place) return;
  const { text, value } = writer.integer();
  writer.emit(`${place} := ${text}`);
  if (!writer.beliefs.values.has(place) || !writer.dice.slip("write keeps the value")) writer.beliefs.know(place, value);
};

export const assign: Rule = (writer) => {
  const { text, value } = writer.integer();
  writer.emit(`${LOCAL} := ${text}`);
  writer.beliefs.know(LOCAL, value);
};

/** Gives a name to a value that is not known. */
export const observe: Rule = (writer) => {
  const unknown = writer.draft.resources.filter((each) => !bodyOf(each) && !writer.beliefs.values.has(each));
  const place = writer.dice.pickIfAny(unknown);
  if (!place) return;
  const reading =
    writer.reading(place) ??
    (isField(place) && writer.dice.slip("read with no permission")
      ? writer.dice.pick([place, `get(${place[0]}) + ${place}`])
      : undefined);
  if (reading && writer.depth === 0 && (place === SET || writer.dice.oneIn(2))) {
    const label = writer.name("l");
    writer.emit(`label ${label}`, `assert ${place === SET ? "true" : `${reading} == old[${label}](${reading})`}`);
    writer.beliefs.know(place, `old[${label}](${reading})`);
  } else if (reading && place !== SET) {
    const name = writer.local("v", "Int");
    writer.emit(`${name} := ${reading}`);
    writer.beliefs.know(place, name);
  }
};

export const exhale: Rule = (writer) => {
  const share = writer.afford("exhale", writer.shares, (each) => [each]);
  if (!share) return;
  const [resource, amount] = share;
  const halves = !isWand(resource) && writer.dice.oneIn(4);
  writer.emit(`exhale ${halves ? `${acc(resource, amount / 2)} && ${acc(resource, amount / 2)}` : acc(...share)}`);
  writer.giveAway("exhale", [share]);
  if (writer.dice.oneIn(2) || (writer.dice.slipped && writer.beliefs.hasRoomFor([share]))) writer.inhale([share]);
};

export const inhale: Rule = (writer) => {
  const share = writer.dice.pickIfAny(writer.shares.filter((each) => writer.beliefs.hasRoomFor([each])));
  if (!share) return;
  writer.inhale([share]);
  if (isField(share[0]) && !writer.beliefs.values.has(share[0]) && writer.dice.oneIn(2)) {
    const { text, value } = writer.integer();
    writer.emit(`${writer.dice.pick(["inhale", "assume"])} ${share[0]} == ${text}`);
    writer.beliefs.know(share[0], value);
  }
};

export const wildcard: Rule = (writer) => {
  const { beliefs, dice } = writer;
  const resource = dice.pick(writer.draft.resources);
  const amount = beliefs.amount(resource);
  if (amount === 0 && !dice.slip("wildcard from nothing")) {
    if (beliefs.hasRoomFor([[resource, SOME]])) writer.inhale([[resource, SOME]]);
    return;
  }
  writer.emit(`exhale ${acc(resource, SOME)}`);
  if (amount <= SOME || dice.slip("wildcard takes nothing")) return;
  beliefs.held.set(resource, SOME);
  beliefs.elsewhere.push([resource, amount - SOME]);
};

/** Lends an amount that is at most 1/2, and perhaps exactly that. */
export const lendSymbolic: Rule = (writer) => {
  const resource = writer.afford("a symbolic exhale", writer.draft.resources, (each) => [[each, 1 / 2]]);
  if (!resource) return;
  const amount = writer.dice.pick(["p", "(c ? p : 1/2)", "(c ? 1/2 : none)", "1/2 - p"]);
  writer.emit(`exhale ${acc(resource, amount)}`, `inhale ${acc(resource, amount)}`);
  writer.giveAway("a symbolic exhale", [[resource, 1 / 2]]);
  writer.beliefs.add([[resource, 1 / 2]]);
};

export const fold: Rule = (writer) => {
  const options = writer.shares.filter(([resource, amount]) => bodyOf(resource) && amount >= 1 / 2);
  const share = writer.afford("fold", options, ([predicate, amount]) => scaled(bodyOf(predicate) ?? [], amount));
  if (share) writer.fold(...share);
};

export const unfold: Rule = (writer) => {
  const share = writer.afford(
    "unfold",
    writer.shares.filter(([resource]) => bodyOf(resource)),
    (each) => [each],
  );
  if (share) writer.unfold(...share);
};

/** A predicate's body keeps a fact about a value that is otherwise forgotten. */
export const foldFact: Rule = (writer) => {
  const place = writer.afford(
    "write",
    fieldsOf(writer).filter((each) => each.endsWith("g")),
    whole,
  );
  if (!place) return;
  const instance = `Positive(${place[0]})`;
  writer.emit(`${place} := a * a + ${writer.dice.slip("fold ignores a fact") ? 0 : 1}`, `fold ${instance}`);
  writer.emit(`exhale ${instance}`, `inhale ${instance}`, `unfold ${instance}`);
  writer.emit(`assert ${place} > ${writer.dice.slip("unfold invents a fact") ? 1 : 0}`);
  writer.beliefs.know(place, writer.dice.slip("exhale keeps the value") ? "(a * a + 1)" : undefined);
};

export const foldConditional: Rule = (writer) => {
  const place = writer.afford(
    "fold",
    fieldsOf(writer).filter((each) => each.endsWith("f")),
    whole,
  );
  if (!place) return;
  const instance = `When(${place[0]}, c)`;
  const guard = writer.dice.slip("fold takes the wrong case") ? "c" : "!c";
  writer.emit(`fold ${instance}`, `if (${guard}) { ${place} := 3 }`, `unfold ${instance}`);
  writer.beliefs.knowIf(guard, place, "3");
};

export const allocate: Rule = (writer) => {
  const fresh = writer.local("n", "Ref");
  const other = writer.dice.pick(["x", "y", "null"]);
  writer.emit(`${fresh} := new(f)`, `assert ${fresh} != ${other}`);
  if (writer.dice.slip("new gives zero")) writer.emit(`assert ${fresh}.f == 0`);
  writer.emit(`${fresh}.${writer.dice.slip("new gives every field") ? "g" : "f"} := 5`);
};

export const editList: Rule = (writer) => {
  const { beliefs, dice } = writer;
  if (!writer.draft.resources.includes(LIST) || !writer.afford("unfold", [LIST], whole)) return;
  const length = beliefs.values.get(LIST);
  writer.emit(`unfold ${LIST}`);
  let after = length;
  if (dice.oneIn(3)) writer.emit("z.item := a");
  else if (dice.oneIn(2)) {
    const node = writer.local("n", "Ref");
    writer.emit(`${node} := new(item, next)`, `${node}.next := z.next`, `fold List(${node})`, `z.next := ${node}`);
    after = length && `(${length} + 1)`;
  } else {
    writer.emit(
      `if (${dice.slip("a list has no end") ? "true" : "z.next != null"}) { unfold List(z.next); z.next := z.next.next }`,
    );
    after = length && `(${length} > 1 ? ${length} - 1 : 1)`;
  }
  writer.emit(`fold ${LIST}`);
  beliefs.know(LIST, after !== length && dice.slip("a function ignores a change") ? length : after);
};

export const inspect: Rule = (writer) => {
  const share = writer.dice.pickIfAny(
    [...writer.beliefs.held].filter(([resource, amount]) => resource !== SET && !isWand(resource) && amount >= 1 / 4),
  );
  if (!share) return;
  const comparison =
    /^[xy]\.f/.test(share[0]) &&
    writer.beliefs.amount("x.f") + writer.beliefs.amount("y.f") <= 1 &&
    writer.dice.slip("perm ignores aliases")
      ? "=="
      : writer.dice.slip("perm counts too much")
        ? ">"
        : ">=";
  writer.emit(`assert perm(${share[0]}) ${comparison} ${amountText(share[1])}`);
};

export const claim: Rule = (writer) => {
  writer.claim();
};
