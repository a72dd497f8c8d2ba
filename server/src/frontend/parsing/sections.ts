// A long class is one piece, but is parsed in sections, so that an edit costs one member. Each is completed to a class of its own:
//
//   class Cell { void a() {} void b() {} }     is parsed as     class Cell { void a() {}}     and     class C { void b() {} }
import type { Extent } from "../editing";
import type { Concrete } from "./concrete";
import type { Piece, Reading } from "./pieces";

/** In the tree of such a piece the class comes last, and in the class its body. */
export interface Sectioning {
  /** The offsets in a piece's text after which a member of its class may start. With none, it is parsed whole. */
  readonly cuts: (text: string) => readonly number[];
  readonly opening: string;
  readonly closing: string;
}

/** Each `start` is where the section would begin in the text if its opening stood there. */
export function sectionsOf(text: string, sectioning: Sectioning | undefined): Piece[] {
  if (!sectioning) return [{ start: 0, text }];
  const { opening, closing } = sectioning;
  const cuts = sectioning.cuts(text);
  return [0, ...cuts].map((from, i) => {
    const [head, tail] = [i > 0 ? opening : "", i < cuts.length ? closing : ""];
    return { start: from - head.length, text: head + text.slice(from, cuts.at(i)) + tail };
  });
}

/** What the whole text reads as. Undefined if the sections do not tell, for instance because a cut lay inside a member. */
export function joined(sections: readonly Piece[], readings: readonly Reading[], { closing }: Sectioning): Reading | undefined {
  const problems = readings.flatMap(({ problems }, i) => problems.map((each) => shifted(each, sections[i].start)));
  const faulty = [...readings.keys()].filter((i) => readings[i].problems.length > 0 || readings[i].dropped);
  const isInside = (i: number) => readings[i].problems.every(({ end }) => end <= sections[i].text.length - closing.length);
  if (faulty.length > 1 || !faulty.every(isInside)) return undefined;
  if (readings.some(({ root }) => !root)) return problems.length > 0 ? { problems } : undefined;

  const roots = readings.flatMap(({ root }) => root ?? []);
  const bodies = roots.flatMap((root, i) => (i === 0 || root.children.length === 1 ? (bodyOf(root) ?? []) : []));
  if (bodies.length < roots.length || bodies.some(({ type }) => type !== bodies[0].type)) return undefined;
  const [last, { start }] = [roots[roots.length - 1], sections[sections.length - 1]];
  const members = bodies.flatMap(({ children }, i) => children.map((each) => new ShiftedMember(each, sections[i].start)));
  const extended = (first: Concrete, final: Concrete, depth: number): Concrete => ({
    ...first,
    end: start + final.end,
    children:
      depth === 0
        ? members
        : first.children.with(
            -1,
            extended(first.children[first.children.length - 1], final.children[final.children.length - 1], depth - 1),
          ),
  });
  const dropped = faulty.flatMap((i) => readings[i].dropped?.map((each) => shifted(each, sections[i].start)) ?? []);
  return { problems, root: extended(roots[0], last, 2), ...(faulty.some((i) => readings[i].dropped) && { dropped }) };
}

const bodyOf = (root: Concrete): Concrete | undefined => root.children.at(-1)?.children.at(-1);

function shifted<Each extends Extent>(extent: Each, by: number): Each {
  return { ...extent, start: extent.start + by, end: extent.end + by };
}

/** Its parts are seldom looked at again. */
class ShiftedMember implements Concrete {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  readonly word: string;
  private parts?: readonly Concrete[];

  constructor(
    readonly identity: Concrete,
    private readonly by: number,
  ) {
    this.type = identity.type;
    this.start = identity.start + by;
    this.end = identity.end + by;
    this.word = identity.word;
  }

  get children(): readonly Concrete[] {
    return (this.parts ??= shiftedTree(this.identity, this.by).children);
  }
}

/** With no recursion, so that any depth will do. */
function shiftedTree(tree: Concrete, by: number): Concrete {
  const copy = ({ type, start, end, word, children }: Concrete) => ({ type, start: start + by, end: end + by, word, children });
  const nodes = [copy(tree)];
  for (const node of nodes) {
    if (node.children.length === 0) continue;
    const children = node.children.map(copy);
    node.children = children;
    for (const child of children) nodes.push(child);
  }
  return nodes[0];
}
