// Parallel blocks and iteration contracts.
import { arrayOf, atIndex, Beliefs, type Held, isOwnedLocation, replaceName } from "./beliefs";
import { clausesOf, contracted, isResource } from "./contracts";
import { barrier, criticalSection } from "./section-rules";
import { indented, type Rule, type Writer } from "./writer";

export const threadBody: Rule = (writer) => {
  criticalSection(writer);
  if (writer.dice.oneIn(2)) barrier(writer);
  if (writer.dice.oneIn(2)) writer.steps(1);
};

/** One thread or iteration for each element of an array, or two if there is none. They share a field if their number is known. */
function team(writer: Writer, construct: "a thread" | "an iteration"): void {
  const { dice, beliefs, scope } = writer;
  const elements = writer.pick(({ kind }) => kind === "array");
  const array = elements && arrayOf(elements.place);
  const size = writer.draft.sizes.get(array ?? "") ?? "2";
  const [name, t] = [writer.name("team"), writer.name("t")];
  const each = new Beliefs();

  const index = elements?.amount === 1 && dice.slip(`${construct} has the element of another`) ? `${t} / 2` : t;
  const own = `${array ?? ""}[${index}]`;
  if (elements)
    each.set({
      ...beliefs.lose(elements),
      place: own,
      kind: "location",
      value: elements.value && atIndex(elements.value, index),
    });
  const field = writer.pick(({ kind, amount }) => (kind === "location" || kind === "predicate") && amount >= 1 / 2);
  const isGrabbed = field && isOwnedLocation(field) && dice.slip(`${construct} has all of a field that the others have too`);
  const shared = field && (isGrabbed || size !== "n") ? beliefs.lose(field) : undefined;
  if (shared) each.set({ ...shared, amount: isGrabbed ? 1 : shared.amount / Number(size) });

  const uniform = scope.variables.map((variable) => variable.name);
  const inner = writer.inner(each, { team: construct === "a thread" ? { name, iterator: t, size, array, uniform } : undefined });
  inner.bind("int", t, `0 <= ${t}`, `${t} < ${size}`);
  const contract = contracted(inner, construct, (body) => {
    if (isGrabbed) body.overwrite(field);
    if (shared?.kind === "location") body.declare("int", "v", shared.place);
    const element = body.beliefs.get(own);
    if (element?.amount === 1) {
      const value = `(${t} + ${body.constant()})`;
      body.emit(`${own} = ${value};`);
      body.beliefs.set({ ...element, value });
      if (dice.slip(`${construct} reads the element of another`)) body.declare("int", "v", `${array ?? ""}[0]`);
    }
    const variable = beliefs.all.find(({ kind }) => kind === "variable");
    if (variable && dice.slip(`${construct} assigns to a variable outside it`)) body.emit(`${variable.place}++;`);
    threadBody(body);
  });

  const from = elements?.amount === 1 && dice.slip(`${construct} is missing from the range`) ? "1" : "0";
  const to = elements && dice.slip(`${construct} too many is in the range`) ? `${size} + 1` : size;
  const clauses = clausesOf(contract);
  if (construct === "a thread") writer.emitBlock([`par ${name}(int ${t} = ${from} .. ${to})`, ...indented(clauses)], inner.lines);
  else writer.emitBlock([...clauses, `for (int ${t} = ${from}; ${t} < ${to}; ${t}++)`], inner.lines);
  const value = contract.result.get(own)?.value;
  if (elements) beliefs.gain({ ...elements, value: value && replaceName(value, t, "#") });
  if (shared) beliefs.gain({ ...shared, value: contract.result.get(shared.place)?.value });
}

export const threads: Rule = (writer) => team(writer, "a thread");
const iterations: Rule = (writer) => team(writer, "an iteration");

/** One thread of several has a field to itself. */
const leader: Rule = (writer) => {
  const { dice } = writer;
  const held = writer.pick(isOwnedLocation);
  if (!held) return;
  const [t, value] = [writer.name("t"), writer.constant()];
  const chosen = dice.slip("two threads are the leader")
    ? `${t} <= 1`
    : `${t} == ${dice.slip("no thread is the leader") ? "n" : dice.pick(["0", "n - 1"])}`;
  const clauses = [`context ${chosen} ==> Perm(${held.place}, write);`, `ensures ${chosen} ==> ${held.place} == ${value};`];
  writer.emitBlock([`par (int ${t} = 0 .. n)`, ...indented(clauses)], [`if (${chosen}) { ${held.place} = ${value}; }`]);
  writer.beliefs.set({ ...held, value });
};

/** Two iterators, or one block inside another. */
const grid: Rule = (writer) => {
  const { dice } = writer;
  const held = writer.pick(isOwnedLocation);
  if (!held) return;
  const [row, column] = [writer.name("t"), writer.name("t")];
  const [rows, columns] = [`int ${row} = 0 .. 2`, `int ${column} = 0 .. 3`];
  const writes = dice.slip("each thread of a grid has all of a field");
  const each = writes ? "write" : dice.slip("the threads of a grid are counted along one side") ? "1\\3" : "1\\6";
  const body = `{ ${writes ? `${held.place} = 0;` : `int ${writer.name("v")} = ${held.place};`} }`;
  const context = (amount: string) => `context Perm(${held.place}, ${amount});`;
  if (dice.oneIn(2)) writer.emit(`par (${rows}, ${columns}) ${context(each)} ${body}`);
  else writer.emit(`par (${rows}) ${context(writes ? "write" : "1\\2")} { par (${columns}) ${context(each)} ${body} }`);
  writer.beliefs.set({ ...held, value: undefined });
};

/** With no thread, what each one ensures says nothing. */
const perhapsNoThread: Rule = (writer) => {
  writer.emit(`par (int ${writer.name("t")} = 2 .. n) ensures n > 2; {}`);
  writer.emit(`assert n ${writer.dice.slip("an empty block is believed to prove its postcondition") ? ">" : ">="} 2;`);
};

/** `context_everywhere` reaches the threads only if it reads. */
const sharedContext: Rule = (writer) => {
  const [name, writes] = [writer.name("share"), writer.dice.slip("threads write what the context gives")];
  writer.draft.declarations.push(
    `context_everywhere Perm(b.f, ${writes ? "write" : "read"});`,
    `void ${name}(Box b, int n) { par (int t = 0 .. n) { ${writes ? "b.f = t;" : "int seen = b.f;"} } }`,
  );
  writer.emit(`${name}(new Box(), n);`);
};

function part(writer: Writer, lent: Beliefs): { readonly lines: string[]; readonly result: Beliefs } {
  const [around, inner] = [writer.inner(lent), writer.inner(lent, { team: undefined })];
  const contract = contracted(inner, "a thread", threadBody);
  around.emitBlock(["par", ...indented(clausesOf(contract))], inner.lines);
  return { lines: around.lines, result: contract.result };
}

/** Two threads with code of their own. The second may be a sequence of two. */
export const parallel: Rule = (writer) => {
  const { dice } = writer;
  const [left, right] = [writer.lend(isResource), writer.lend(isResource)];
  const contested = left.all.find(isOwnedLocation);
  const contest = (lent: Beliefs, mistake: string): Beliefs => {
    const claimed: Held[] = contested && dice.slip(mistake) ? [{ ...contested, value: undefined }] : [];
    return claimed.length > 0 ? new Beliefs(claimed) : lent;
  };
  const [first, second] = [part(writer, left), part(writer, contest(right, "two parallel blocks have one place"))];
  const third = dice.oneIn(2)
    ? part(writer, contest(second.result, "a later part of a sequence has the place of a parallel block"))
    : undefined;
  const others = third ? ["sequential {", ...indented([...second.lines, ...third.lines]), "}"] : second.lines;
  writer.emitBlock(["parallel"], [...first.lines, ...others]);
  writer.gain(first.result);
  for (const held of (third ?? second).result.all) if (held.place !== contested?.place) writer.beliefs.gain(held);
};

export const PARALLEL_RULES: readonly Rule[] = [threads, threads, iterations, parallel];
export const SMALL_PARALLEL_RULES: readonly Rule[] = [leader, grid, perhapsNoThread, sharedContext, barrier, criticalSection];
