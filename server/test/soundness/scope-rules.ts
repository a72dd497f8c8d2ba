// Facts and permissions that hold only under a condition, inside a loop or inside a wand, and must not get out.
import type { Rule } from "./writer";

const CHOSEN = "acc(z.next) && (z.next == z || z.next == e) --* acc(z.next) && acc(z.next.item, 1/4)";
const SIZED = "acc(z.next) --* acc(z.next) && acc(z.item, z.next == null ? 1/4 : 1/2)";
const GUARDED = "a > 0 --* acc(z.item) && a > 0";

/** Statements, a claim that follows, and one that does not. Each works on objects of its own, written `z` and `e`. */
const SCENES: readonly (readonly [statements: string, right: string, wrong: string])[] = [
  ["if (c) { inhale a != 1 }", "c ==> a != 1", "a != 1"],
  ["inhale c ==> acc(z.item)", "c ==> z != null", "z != null"],
  ["inhale acc(z.item, c ? 1/2 : none)", "c ==> acc(z.item, wildcard)", "acc(z.item, wildcard)"],
  ["inhale forall r: Ref :: r in s ==> acc(r.item, c ? 1/4 : none)", "c ==> !(null in s)", "!(null in s)"],
  ["while (b > 20) { inhale a != 1 }", "b <= 20", "a != 1"],
  ["inhale c ==> Positive(z)", "c ==> unfolding Positive(z) in z != null", "(c ==> unfolding Positive(z) in true) && z != null"],
  ["inhale c ==> List(z)", "c ==> len(z) > 0", "c ==> len(z) == 1"],
  ["package a != 1 --* a != 1", "a != 1 --* a != 1", "a != 1"],
  ["package false --* acc(z.item)", "false --* acc(z.item)", "a != 1"],
  ["package acc(z.item) && acc(e.item) --* z != e", "true", "z != e"],
  ["package acc(z.item) --* acc(z.item) { assert z != null }", "true", "z != null"],
  [`inhale acc(z.item); package ${GUARDED}`, "a <= 0 ==> acc(z.item)", "acc(z.item, wildcard)"],
  [`inhale acc(z.item); package ${SIZED}`, "acc(z.item, 1/2)", "acc(z.item, 3/4)"],
  [`inhale acc(z.item, 1/2) && acc(e.item, 1/4); package ${CHOSEN}`, "acc(z.item, 1/4)", "z != e ==> acc(e.item, wildcard)"],
  [`inhale acc(z.item, 1/2) && acc(e.item, 1/4) && z != e; package ${CHOSEN}`, "acc(z.item, 1/4)", "acc(z.item, 1/2)"],
  ["inhale acc(z.item); package true --* acc(z.item, wildcard)", "acc(z.item, wildcard)", "acc(z.item)"],
];

export const scoped: Rule = (writer) => {
  const [statements, right, wrong] = writer.dice.pick(SCENES);
  const claim = writer.dice.slip(statements.includes("package") ? "a wand leaks" : "a condition leaks") ? wrong : right;
  const [object, other] = [writer.local("n", "Ref"), writer.local("n", "Ref")];
  writer.emit(...[statements, `assert ${claim}`].map((line) => line.replaceAll(/\bz\b/g, object).replaceAll(/\be\b/g, other)));
};
