// A plan with its heading, its picture and its exports.
import type { Address, Operator, Plan } from "./api";
import { button, download, figure, html } from "./dom";
import { showRows } from "./rows";
import { drawTree, svgFile } from "./tree";
import { zooming, zoomStep } from "./zoom";

export function pane(title: string, cost: number, plan: Plan, at: Address, picked?: (operator: Operator) => void) {
  const picture = drawTree(plan.root, (operator, shape) => {
    document.querySelector(".picked")?.classList.remove("picked");
    shape.classList.add("picked");
    void showRows(at, operator);
    picked?.(operator);
  });
  const save = (label: string, name: string, type: string, text: () => string) =>
    button({ class: "quiet", title: `Save as ${name}` }, () => download(name, type, text()), label);
  const frame = html("div", { class: "picture" }, picture), zoom = zooming(frame, picture);
  const zoomButton = (label: string, name: string, factor: number) =>
    button({ class: "quiet", title: name, "aria-label": name }, () => zoom(factor), label);
  return html("figure", { class: "pane", "data-key": title },
    html("figcaption", {}, html("h2", {}, title), html("span", { class: "cost" }, `cost ${figure(cost)}`),
      zoomButton("−", "Zoom out", 1 / zoomStep), zoomButton("+", "Zoom in", zoomStep), zoomButton("Fit", "Show the whole plan", 0),
      save("SVG", "plan.svg", "image/svg+xml", () => svgFile(picture)),
      plan.latex && save("LaTeX", "plan.tex", "text/plain", () => plan.latex),
      plan.algebra && save("Algebra", "plan.ra", "text/plain", () => plan.algebra)),
    frame);
}
