// Arithmetic and collections. The generator does not know their values: it names them, or by mistake makes a guess.
import type { Dice } from "./dice";
import type { Rule } from "./writer";

type Sort = "int" | "seq" | "set" | "bag" | "map" | "bool";

/** The first form of each sort has no operands but integers. Every form is well-defined. */
const FORMS: Record<Sort, readonly string[]> = {
  int: [
    "#leaf",
    "(#int - #int)",
    "(#int * #leaf)",
    "(#int \\ -2)",
    "(#int % 3)",
    "|#seq|",
    "|#set|",
    "|#bag|",
    "|#map|",
    "(#int in #bag)",
    "(Seq(#leaf) ++ #seq)[0]",
    "(#seq ++ Seq(a, b))[1]",
    "#map[a := #int][a]",
  ],
  seq: [
    "Seq(#leaf, #leaf)",
    "Seq[Int]()",
    "[#leaf..#leaf)",
    "(#seq ++ #seq)",
    "#seq[..#int]",
    "#seq[#int..]",
    "(#seq ++ Seq(1))[0 := #int]",
  ],
  set: [
    "Set(#leaf, #leaf)",
    "Set[Int]()",
    "(#set union #set)",
    "(#set intersection #set)",
    "(#set setminus #set)",
    "domain(#map)",
    "range(#map)",
  ],
  bag: ["Multiset(#leaf, #leaf)", "Multiset[Int]()", "(#bag union #bag)", "(#bag intersection #bag)", "(#bag setminus #bag)"],
  map: ["Map(#leaf := #leaf)", "Map[Int, Int]()", "#map[#int := #int]"],
  bool: [
    "#int != #leaf",
    "#int <= #int",
    "#int in #seq",
    "#int in #set",
    "#int in #map",
    "#seq == #seq",
    "#set == #set",
    "#bag == #bag",
    "#map == #map",
    "#set subset #set",
    "#bag subset #bag",
    "(forall j: Int :: j in #set ==> j != #leaf)",
  ],
};

const isSort = (name: string): name is Sort => name in FORMS;

function term(dice: Dice, sort: Sort, depth: number): string {
  const form = depth > 0 ? dice.pick(FORMS[sort]) : FORMS[sort][0];
  return form.replaceAll(/#(\w+)/g, (_, operand: string) =>
    isSort(operand) ? term(dice, operand, depth - 1) : dice.pick(["a", "b", "0", "1", "2", "(-1)"]),
  );
}

export const compute: Rule = (writer) => {
  const { dice } = writer;
  const claim = `${dice.pick(["", "!"])}(${term(dice, "bool", 3)})`;
  if (dice.slip("a guess about values")) writer.emit(`assert ${dice.pick(["", "a == 1 && b == 2 ==> ", "a == b ==> "])}${claim}`);
  else writer.emit(`${writer.local("v", "Bool")} := ${claim}`);
};

export const partial: Rule = (writer) => {
  const [right, wrong, use] = writer.dice.pick([
    ["b != 0", "b >= 0", "a \\ b"],
    ["b > 0", "a > 0", "a % b"],
    ["0 <= a && a < 2", "0 <= a && a <= 2", "Seq(a, b)[a]"],
    ["0 <= a && a < 2", "a < 2", "|Seq(a, b)[a := 0]|"],
    ["a == b", "a <= b", "Map(a := 1)[b]"],
  ]);
  writer.emit(`${writer.local("v", "Int")} := ${writer.dice.slip("a partial operation") ? wrong : right} ? ${use} : 0`);
};
