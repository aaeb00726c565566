// What a view is, and the parts that several views are made of.
import { ask, type Address, type CostModel, type Engine, type NamedTable, type Step, type Verdict } from "../api";
import { button, choice, download, figure, html, type Child } from "../dom";
import { holesIn } from "../editor/tokens";
import type { PanelName } from "../layout";
import { report } from "../messages";
import { drawTable } from "../rows";
import { bufferSizes, type State, type TextField, type Update } from "../state";

export interface View {
  /** The view's name in links. */
  id: string;
  title: string;
  /** The editors that stand above it. */
  editors: TextField[];
  /** Asks the engine about the state, and returns what to show. */
  draw(state: State, update: Update, signal: AbortSignal): Promise<Child[]>;
  /** Hears of each change that the user makes in one of its editors. */
  edited?(state: State, text: string): void;
  /** The side panel that opens beside it unasked, if there is room. */
  panel?: PanelName;
}

export const row = (...children: Child[]) => html("div", { class: "row" }, ...children);
export const column = (...children: Child[]) => html("div", { class: "column" }, ...children);
export const side = (...children: Child[]) => html("div", { class: "side" }, ...children);
export const bar = (...children: Child[]) => html("div", { class: "bar" }, ...children);
export const hint = (...children: Child[]) => html("p", { class: "hint" }, ...children);

/** Returns a hint if any of some texts has a place that is still to be filled. */
export function hintAtHoles(...texts: string[]) {
  const [hole] = texts.flatMap(holesIn);
  return hole && hint(`Fill in ${hole.text} first: click it and type, or click a name under Tables. Tab goes to the next place.`);
}

export const card = (title: string, ...body: Child[]) =>
  html(
    "figure",
    { class: "pane card" },
    html("figcaption", {}, html("h2", {}, title)),
    html("div", { class: "scroll" }, ...body),
  );

/** Returns the part of an address that every view of a query has. */
export const addressOf = ({ text, costModel, bufferPages, opened }: State): Address => ({ text, costModel, bufferPages, opened });

const engines: Record<Engine, string> = { textbook: "Textbook's rules", phases: "Full optimizer" };

export const engineChoice = ({ engine }: State, update: Update) =>
  choice("Optimizer", engines, engine, (engine) => update({ engine, step: 1 }));

const costModels: Record<CostModel, string> = {
  "": "Cost: work on rows",
  "textbook": "Cost: textbook I/O",
  "cout": "Cost: rows joined",
  "calibrated": "Cost: whole time",
};

const buffers = Object.fromEntries(bufferSizes.map((pages) => [pages, pages ? `Buffer: ${pages} pages` : "Buffer: default"]));

export const costChoices = ({ costModel, bufferPages }: State, update: Update) => [
  choice("Cost model", costModels, costModel, (costModel) => update({ costModel, order: 1, pinned: 0 })),
  costModel === "textbook" && choice("Buffer", buffers, bufferPages, (bufferPages) => update({ bufferPages })),
];

export interface Costed {
  label: string;
  cost: number;
}

/** Returns a list to choose from, with a bar for each cost. The arrow and page keys move along it. */
export function costList(items: Costed[], current: number, choose: (i: number) => void) {
  const most = Math.max(...items.map((item) => item.cost));
  // The choice moves at once, so that keys which come faster than the answers each take a step.
  const mark = (chosen: number) =>
    buttons.forEach((each, i) => {
      each.ariaCurrent = String(i === chosen);
      each.tabIndex = i === chosen ? 0 : -1;
    });
  const buttons = items.map(({ label, cost }, i) =>
    button(
      { "data-key": "choice" },
      () => {
        mark(i);
        choose(i);
      },
      html("span", {}, label),
      html("span", { class: "cost" }, figure(cost)),
      html("meter", { "max": most, "value": cost, "aria-hidden": true }),
    ),
  );
  mark(current);
  return html("ol", { class: "costs" }, ...buttons.map((each) => html("li", {}, each)));
}

const stepLabel = (step: Step, i: number) => (i ? `${i}. ${step.rule}` : "As written");

export const stepList = (steps: Step[], current: number, choose: (i: number) => void) =>
  costList(
    steps.map((step, i) => ({ label: stepLabel(step, i), cost: step.cost })),
    current,
    choose,
  );

/** Returns the heading of a step, with its law. The first step has none, and has a text in its place. */
export const lawOf = (steps: Step[], i: number, atFirst: string) =>
  html(
    "div",
    { class: "law", role: "status" },
    html("h2", {}, stepLabel(steps[i], i)),
    html("p", {}, i ? steps[i].law : atFirst),
  );

export const saveDerivation = (at: Address) =>
  button(
    { class: "save" },
    () => ask("latex", at).then((text) => download("derivation.tex", "text/plain", text), report),
    "All steps as LaTeX",
  );

/** Returns the small database on which two sides differ, as tables and as SQL. */
export const drawDatabase = (tables: NamedTable[], setup: string[]) => [
  html(
    "div",
    { class: "database" },
    ...tables.map((table) => html("div", {}, html("h3", {}, table.name, !table.count && " (empty)"), drawTable(table))),
  ),
  html("details", { class: "setup" }, html("summary", {}, "As SQL"), html("pre", {}, setup.join("\n"))),
];

export const verdictOf = (verdict: Verdict, ...grounds: Child[]) =>
  html("p", { "class": "verdict", "data-verdict": verdict, "role": "status" }, html("b", {}, verdict), " ", ...grounds);
