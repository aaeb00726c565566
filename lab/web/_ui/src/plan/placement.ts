// Where the boxes of a plan stand: as a tree, or where that is too wide as an indented outline.
import { hierarchy, tree } from "d3-hierarchy";
import { flowOf, type Box } from "./boxes";

interface Point {
  x: number;
  y: number;
}

/** A box at its top left corner, with the edge from its parent and the start of that edge's label. */
export interface Placed extends Point {
  box: Box;
  parent?: Placed;
  depth: number;
  edge?: string;
  label: Point;
}

export interface Placement {
  boxes: Placed[];
  left: number;
  width: number;
  height: number;
}

/** The room between two levels, which holds a label, and that between neighbours. */
const levelGap = 21;
const gap = 12;
const margin = 4;

function bounded(boxes: Placed[]): Placement {
  const left = Math.min(...boxes.map(({ x, label }) => Math.min(x, label.x))) - margin;
  const right =
    Math.max(...boxes.map(({ x, box, label }) => Math.max(x + box.width, label.x + flowOf(box.operator).width))) + margin;
  return { boxes, left, width: right - left, height: Math.max(...boxes.map(({ y, box }) => y + box.height)) + margin };
}

export function asTree(root: Box): Placement {
  // A label stands on the outer side of its edge, and may reach further than its box.
  const reach = (box: Box) => Math.max(box.width / 2, flowOf(box.operator).width + margin);
  const layout = tree<Box>()
    .nodeSize([1, 1])
    .separation(
      (a, b) =>
        gap +
        (a.parent === b.parent && a.parent?.children?.length === 2
          ? (a.data.width + b.data.width) / 2
          : reach(a.data) + reach(b.data)),
    );
  const nodes = layout(hierarchy(root)).descendants();
  const tops = [levelGap];
  for (const { depth, data } of nodes) tops[depth + 1] = Math.max(tops[depth + 1] ?? 0, tops[depth] + data.height + levelGap);
  const placed = new Map<Box, Placed>();
  for (const { data: box, x: middle, depth, parent: above } of nodes) {
    const parent = above ? placed.get(above.data) : undefined;
    const y = tops[depth];
    const isLeftInput = above !== null && middle < above.x - 1;
    const label = { x: isLeftInput ? middle - margin - flowOf(box.operator).width : middle + margin + 2, y: y - 5 };
    const edge = above && parent ? `M${above.x} ${parent.y + parent.box.height}L${middle} ${y}` : undefined;
    placed.set(box, { box, parent, depth, x: middle - box.width / 2, y, edge, label });
  }
  return bounded([...placed.values()]);
}

export function asOutline(root: Box): Placement {
  const indent = 18;
  const boxes: Placed[] = [];
  let y = levelGap;
  const place = (box: Box, parent?: Placed) => {
    // An only input stands right below its operator, so that a long chain does not drift to the right.
    const isOnlyInput = parent?.box.children.length === 1;
    const x = parent ? parent.x + (isOnlyInput ? 0 : indent) : 0;
    const stem = parent && `M${parent.x + indent / 2} ${parent.y + parent.box.height}`;
    const edge = stem && (isOnlyInput ? `${stem}V${y}` : `${stem}V${y + box.height / 2}H${x}`);
    const placed = { box, parent, depth: parent ? parent.depth + 1 : 0, x, y, edge, label: { x: x + indent, y: y - 5 } };
    boxes.push(placed);
    y += box.height + levelGap;
    for (const child of box.children) place(child, placed);
  };
  place(root);
  return bounded(boxes);
}
