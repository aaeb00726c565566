// A plan with its heading, its picture and its exports.
import type { Address, Operator, Plan } from "../api";
import { button, download, figure, html, isPhone, type Child } from "../dom";
import { copy } from "../messages";
import { showRows } from "../rows";
import type { Update } from "../state";
import { svgFile } from "./tree";
import { Viewer, zoomStep } from "./viewer";

export interface PaneOptions {
  title: string;
  plan: Plan;
  /** Where the engine finds the plan again. */
  at: Address;
  update: Update;
  /** The number of the operator whose rows are shown at first. If the plan has no such operator, it is the root. */
  pick?: number;
  onPick?: (operator: Operator) => void;
  /** More for the heading. */
  extra?: Child;
}

export const operatorsOf = (root: Operator): Operator[] => [root, ...(root.inputs ?? []).flatMap(operatorsOf)];

function exportMenu({ root, algebra, latex }: Plan) {
  const item = (label: string, action: () => void) =>
    button(
      {},
      () => {
        menu.open = false;
        action();
      },
      label,
    );
  const menu = html(
    "details",
    { class: "menu" },
    html("summary", {}, "Save"),
    html(
      "div",
      {},
      algebra && item("Copy as algebra", () => copy("The algebra", algebra)),
      latex && item("Copy as LaTeX", () => copy("The LaTeX", latex)),
      item("Save as SVG", () => download("plan.svg", "image/svg+xml", svgFile(root))),
      latex && item("Save as LaTeX", () => download("plan.tex", "text/plain", latex)),
      algebra && item("Save as algebra", () => download("plan.ra", "text/plain", algebra)),
    ),
  );
  menu.onpointerleave = (event) => (menu.open &&= event.pointerType !== "mouse");
  return menu;
}

/** Returns a button that shows or hides what the notation leaves unsaid, if the plan has any of that. */
function opener({ plan: { abridged }, at: { opened }, update }: PaneOptions) {
  if (!abridged) return null;
  const [label, title] =
    abridged === "÷"
      ? [opened ? "Close ÷" : "Open ÷", "Division is defined by other operators"]
      : [opened ? "Hide δ" : "Show δ", "Where duplicates are removed, since the algebra works on sets"];
  return button({ "class": "quiet", title, "data-key": "opener" }, () => update({ opened: !opened }), label);
}

/** Returns a pane. It draws its plan on the event "shown", when its size is known. */
export function pane(options: PaneOptions): HTMLElement {
  const { title, plan, at, pick, onPick, extra } = options;
  const viewer = new Viewer(plan.root, (operator) => {
    void showRows({ ...at, sets: plan.sets }, operator, operator === plan.root);
    onPick?.(operator);
  });
  const zoom = (label: string, name: string, factor: number) =>
    button({ "class": "quiet zoom", "title": name, "aria-label": name }, () => viewer.zoom(factor), label);
  const tools = html(
    "span",
    { class: "tools" },
    extra,
    opener(options),
    zoom("−", "Zoom out", 1 / zoomStep),
    zoom("+", "Zoom in", zoomStep),
    zoom("Fit", "Show the whole plan", 0),
    exportMenu(plan),
  );
  const element = html(
    "figure",
    { "class": "pane", "data-key": title },
    html("figcaption", {}, html("h2", {}, title), html("span", { class: "cost" }, `cost ${figure(plan.cost)}`), tools),
    viewer.frame,
  );
  element.addEventListener("shown", () => {
    if (pick !== undefined) viewer.pick(operatorsOf(plan.root).find(({ node }) => node === pick) ?? plan.root);
    viewer.fit();
    if (pick !== undefined && isPhone()) element.querySelector(".changed")?.scrollIntoView({ block: "center" });
  });
  return element;
}
