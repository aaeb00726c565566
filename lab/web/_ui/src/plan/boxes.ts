// An operator as a box of text. Its looks are attributes, so that a saved picture needs no style sheet.
import type { Operator } from "../api";
import { counted, figure, svg } from "../dom";
import { operators } from "../notation";

/** How much of its text a box shows. */
export interface Wrapping {
  lineLength: number;
  mostLines: number;
}

interface Line {
  text: string;
  isNote: boolean;
}

export interface Box {
  operator: Operator;
  lines: Line[];
  indent: number;
  width: number;
  height: number;
  children: Box[];
}

// The measures, in pixels. The font is monospaced, so a text's width follows from its length.
export const fontSize = 15;
const noteSize = 14;
const signSize = 19;
const letterWidth = 0.605;
const lineHeight = 18;
const padding = 7;

export const colours = { ink: "#1a2332", faint: "#4d5b70", line: "#7b8ba3", accent: "#1d3f8f" };

const isSign = ({ op, table }: Operator) => !table && [...op].length === 1;

/** Returns what a course calls an operator. */
export const nameOf = ({ op, table }: Operator) =>
  table ? op : op === "⨝" ? "Join" : (operators.find(({ sign }) => sign === op)?.name ?? op);

/** Counts the cells that a text takes. East Asian letters, emoji and the signs of joins take about two. */
const cellsOf = (text: string) =>
  [...text].length + (text.match(/[\u1100-\u115f\u2e80-\ud7a3\uff00-\uff60⨝⟕⟖⟗\u{10000}-\u{3ffff}]/gu)?.length ?? 0);

/** Replaces the characters that XML cannot hold, or that would break a line. */
export const printable = (text: string) => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");

/** Breaks a text into lines, at spaces where it can. */
function wrap(text: string, { lineLength, mostLines }: Wrapping): string[] {
  const longestWord = Math.max(lineLength, 28);
  const lines =
    printable(text).match(new RegExp(`\\S.{0,${lineLength - 1}}(?<=\\S)(?=\\s|$)|\\S{1,${longestWord}}`, "gsu")) ?? [];
  return lines.length > mostLines ? [...lines.slice(0, mostLines - 1), `${lines[mostLines - 1]} …`] : lines;
}

function linesOf(operator: Operator, wrapping: Wrapping): Line[] {
  const { op, detail, cost } = operator;
  const lines = (text: string, isNote: boolean) => wrap(text, wrapping).map((line) => ({ text: line, isNote }));
  const body = lines(isSign(operator) ? detail : `${op} ${detail}`, false);
  const costs =
    cost && (cost.own || cost.method) ? lines(`cost ${figure(cost.own)}${cost.method && `, ${cost.method}`}`, true) : [];
  return [...body, ...costs];
}

export function measure(operator: Operator, wrapping: Wrapping): Box {
  const lines = linesOf(operator, wrapping);
  const indent = isSign(operator) ? signSize + (lines.length ? 5 : 0) : 0;
  const textWidth = Math.max(0, ...lines.map(({ text, isNote }) => cellsOf(text) * letterWidth * (isNote ? noteSize : fontSize)));
  return {
    operator,
    lines,
    indent,
    width: indent + textWidth + 2 * padding,
    height: Math.max(lines.length, 1) * lineHeight + padding + 2,
    children: (operator.inputs ?? []).map((input) => measure(input, wrapping)),
  };
}

/** Returns the label of the edge that leaves an operator: its rows, and its part in a join. */
export function flowOf({ estimate, role }: Operator) {
  const text = role ? `${role} ~${figure(estimate)}` : `~${counted(estimate, "row")}`;
  return { text, size: noteSize, width: text.length * letterWidth * noteSize };
}

export function drawBox({ operator, lines, indent, width, height }: Box, x: number, y: number): SVGGElement {
  const [fill, stroke] = operator.changed ? ["#ffe9a8", "#b87400"] : [operator.inputs ? "#ffffff" : "#eaf1fb", colours.line];
  const label = printable(`${nameOf(operator)} ${operator.detail}`.trim());
  const baseline = (i: number) => lineHeight * (i + 1) + 0.5;
  const drawLine = ({ text, isNote }: Line, i: number) => {
    const isHeading = i === 0 && !indent;
    return svg(
      "text",
      {
        "x": padding + indent,
        "y": baseline(i),
        "font-size": isNote ? noteSize : undefined,
        "font-weight": isHeading ? "bold" : undefined,
        "fill": isHeading ? colours.accent : isNote ? colours.faint : colours.ink,
      },
      text,
    );
  };
  const sign = {
    "x": padding + signSize / 2,
    "y": baseline(0) + 0.5,
    "text-anchor": "middle",
    "font-size": signSize,
    "font-weight": "bold",
    "fill": colours.accent,
  };
  return svg(
    "g",
    {
      "transform": `translate(${x} ${y})`,
      "class": operator.changed ? "operator changed" : "operator",
      "role": "button",
      "aria-label": label,
      "tabindex": -1,
      "data-key": `node-${operator.node}`,
    },
    svg("title", {}, label),
    svg("rect", { width, height, "rx": 7, fill, stroke, "stroke-width": 1.3 }),
    indent > 0 && svg("text", sign, operator.op),
    ...lines.map(drawLine),
  );
}
