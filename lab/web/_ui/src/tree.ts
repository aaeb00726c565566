// A plan as a picture. Its looks are attributes, so that the exported file needs no style sheet.
import { hierarchy, tree, type HierarchyNode } from "d3-hierarchy";
import type { Operator } from "./api";
import { counted, svg } from "./dom";

const signs: Record<string, string> = {
  Filter: "σ", Project: "π", Aggregate: "γ", Distinct: "δ", Sort: "τ", Limit: "τ", CrossJoin: "×", InnerJoin: "⋈", MergeJoin: "⋈",
  LeftJoin: "⟕", RightJoin: "⟖", FullJoin: "⟗", SemiJoin: "⋉", AntiJoin: "▷", Union: "∪", Intersect: "∩", Except: "−",
};

// The measures, in pixels. The font is monospaced, so a text's width is known.
const letter = 8.5, lineHeight = 18, padding = 10, gap = 20, margin = 6, mostLines = 4;

interface Box { operator: Operator; title: string; rows: string; lines: string[]; width: number; height: number; children: Box[] }

function wrap(text: string, lineLength: number): string[] {
  const lines = text.match(new RegExp(`\\S.{0,${lineLength - 1}}(?=\\s|$)|\\S{${lineLength}}`, "gsu")) ?? [];
  return lines.length > mostLines ? [...lines.slice(0, mostLines - 1), "…"] : lines;
}

function measure(operator: Operator): Box {
  const { op, detail, estimate, inputs } = operator;
  const scan = op === "Scan" ? detail.match(/^(.{1,60}?) \[(.*?)\]?$/s) : null;
  const title = scan?.[1] ?? `${signs[op] ?? ""} ${op}`.trim();
  const lines = scan ? wrap(scan[2], 24) : wrap(detail, 36), rows = `~${counted(estimate, "row")}`;
  const letters = Math.max(title.length * 1.08 + rows.length * 0.85 + 2, ...lines.map((line) => line.length));
  const height = lineHeight * (lines.length + 1) + padding;
  return { operator, title, rows, lines, width: letters * letter + 2 * padding, height, children: (inputs ?? []).map(measure) };
}

function drawBox({ operator, title, rows, lines, width, height }: Box, x: number, y: number) {
  const [fill, stroke] = operator.changed ? ["#fff1cf", "#c98200"] : operator.inputs ? ["#ffffff", "#7b8ba3"] : ["#eaf1fb", "#7b8ba3"];
  const label = `${operator.op} ${operator.detail}`;
  return svg("g", {
    transform: `translate(${x - width / 2} ${y})`, class: operator.changed ? "operator changed" : "operator",
    role: "button", "aria-label": label, tabindex: operator.node === 0 ? 0 : -1, "data-key": `node-${operator.node}`,
  },
    svg("title", {}, label),
    svg("rect", { width, height, rx: 8, fill, stroke, "stroke-width": 1.3 }),
    svg("text", { x: padding, y: lineHeight + 1, "font-weight": "bold", "font-size": 15, fill: "#1d3f8f" }, title),
    svg("text", { x: width - padding, y: lineHeight + 1, "text-anchor": "end", "font-size": 12, fill: "#5a687c" }, rows),
    ...lines.map((line, i) => svg("text", { x: padding, y: lineHeight * (i + 2) + 1, fill: "#1a2332" }, line)));
}

/** Draws a plan. A click or an arrow key picks an operator. */
export function drawTree(plan: Operator, pick: (operator: Operator, shape: SVGElement) => void): SVGSVGElement {
  const root = tree<Box>().nodeSize([1, 1]).separation((a, b) => (a.data.width + b.data.width) / 2 + gap)(hierarchy(measure(plan)));
  const nodes = root.descendants(), tops = [margin];
  for (const { depth, data } of nodes) tops[depth + 1] = Math.max(tops[depth + 1] ?? 0, tops[depth] + data.height + gap);
  const left = Math.min(...nodes.map((node) => node.x - node.data.width / 2)) - margin;
  const width = Math.max(...nodes.map((node) => node.x + node.data.width / 2)) + margin - left;
  const height = tops.at(-1)! - gap + margin;

  const edges = root.links().map(({ source, target }) =>
    svg("path", { d: `M${source.x} ${tops[source.depth] + source.data.height}L${target.x} ${tops[target.depth]}`, stroke: "#7b8ba3", "stroke-width": 1.5 }));
  const shapes = new Map<HierarchyNode<Box>, SVGElement>(nodes.map((node) => [node, drawBox(node.data, node.x, tops[node.depth])]));
  for (const [node, shape] of shapes) {
    shape.onclick = () => pick(node.data.operator, shape);
    shape.onkeydown = (event) => {
      const level = nodes.filter((other) => other.depth === node.depth), at = level.findIndex((other) => other === node);
      const targets: Record<string, HierarchyNode<Box> | null | undefined> = {
        ArrowUp: node.parent, ArrowDown: node.children?.[0], ArrowLeft: level[at - 1], ArrowRight: level[at + 1], Enter: node, " ": node,
      };
      if (!(event.key in targets) || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      const target = targets[event.key] ?? node;
      shapes.get(target)!.focus();
      pick(target.data.operator, shapes.get(target)!);
    };
  }
  const picture = svg("svg", {
    width, height, viewBox: `${left} 0 ${width} ${height}`, "font-size": 14, "font-family": "Joins, 'DejaVu Sans Mono', Menlo, Consolas, monospace",
  }, ...edges, ...shapes.values());
  // It fits its pane while it stays legible, and then scrolls.
  Object.assign(picture.style, { minWidth: `${width * 0.65}px`, minHeight: `${height * 0.65}px`, maxHeight: `${height * 1.25}px` });
  return picture;
}

export function svgFile(picture: SVGSVGElement): string {
  const copy = picture.cloneNode(true) as SVGSVGElement;
  copy.removeAttribute("style");
  return new XMLSerializer().serializeToString(copy);
}
