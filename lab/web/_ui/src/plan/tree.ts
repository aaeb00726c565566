// A plan as a picture.
import type { Operator } from "../api";
import { svg } from "../dom";
import { colours, drawBox, flowOf, fontSize, measure } from "./boxes";
import { asTree, type Placed, type Placement } from "./placement";

export interface Drawing {
  picture: SVGSVGElement;
  shapes: Map<Placed, SVGGElement>;
}

function drawLabel({ box, label }: Placed) {
  const { text, size } = flowOf(box.operator);
  const isHeld = box.operator.role === "build" || box.operator.role === "inner";
  return svg(
    "text",
    {
      ...label,
      "class": "flow",
      "font-size": size,
      "fill": isHeld ? "#8a3b00" : colours.faint,
      "font-weight": isHeld ? "bold" : undefined,
    },
    text,
  );
}

export function drawTree({ boxes, left, width, height }: Placement): Drawing {
  const shapes = new Map(boxes.map((placed) => [placed, drawBox(placed.box, placed.x, placed.y)]));
  const edges = boxes.map(
    ({ edge }) => edge && svg("path", { "d": edge, "fill": "none", "stroke": colours.line, "stroke-width": 1.5 }),
  );
  const picture = svg(
    "svg",
    {
      width,
      height,
      "viewBox": `${left} 0 ${width} ${height}`,
      "font-size": fontSize,
      "font-family": "Joins, 'DejaVu Sans Mono', Menlo, Consolas, monospace",
    },
    ...edges,
    ...boxes.map(drawLabel),
    ...shapes.values(),
  );
  return { picture, shapes };
}

/** Returns the operator that a key moves to from another. */
export function neighbour(boxes: Placed[], from: Placed, key: string): Placed | undefined {
  const level = boxes.filter((other) => other.depth === from.depth);
  const targets: Record<string, Placed | undefined> = {
    "ArrowUp": from.parent,
    "ArrowDown": boxes.find((other) => other.parent === from),
    "ArrowLeft": level[level.indexOf(from) - 1],
    "ArrowRight": level[level.indexOf(from) + 1],
    "Enter": from,
    " ": from,
  };
  return key in targets ? (targets[key] ?? from) : undefined;
}

/** Returns a plan as a file, with all of each operator's text. */
export function svgFile(root: Operator): string {
  const { picture } = drawTree(asTree(measure(root, { lineLength: 48, mostLines: Infinity })));
  for (const text of picture.querySelectorAll("text"))
    text.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  return new XMLSerializer().serializeToString(picture);
}
