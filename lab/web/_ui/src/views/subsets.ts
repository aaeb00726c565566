// System R's table: the best plan for each subset of the joined tables.
import type { Subset, SubsetPlan, SubsetTable } from "../api";
import { counted, figure, html } from "../dom";
import { card, hint } from "./view";

const drawPlan = ({ tree, cost, method, arithmetic }: SubsetPlan) =>
  html(
    "div",
    { class: "way" },
    html("b", {}, tree),
    " costs ",
    figure(cost),
    arithmetic && ` = ${arithmetic}`,
    method && html("small", {}, ` (${method})`),
  );

function drawSubset({ tables, est_rows: rows, plans: [best, ...losers] }: Subset) {
  const lost =
    losers.length > 0 &&
    html("details", {}, html("summary", {}, `${counted(losers.length, "plan")} that lost`), ...losers.map(drawPlan));
  return html(
    "tr",
    {},
    html("td", {}, String(tables.length)),
    html("td", {}, `{${tables.join(", ")}}`),
    html("td", { class: "number" }, figure(rows)),
    html("td", {}, drawPlan(best), lost),
  );
}

function drawTable({ subsets, omitted = 0 }: SubsetTable) {
  const headings = ["Pass", "Subset", "Rows", "Best plan"].map((heading) =>
    html("th", { class: heading === "Rows" ? "number" : undefined }, heading),
  );
  return html(
    "table",
    { class: "subsets" },
    omitted > 0 && html("caption", {}, `${figure(omitted)} of the larger subsets are left out.`),
    html("thead", {}, html("tr", {}, ...headings)),
    html("tbody", {}, ...subsets.map(drawSubset)),
  );
}

export const drawSubsets = (tables: SubsetTable[]) =>
  card("The best plan for each subset", ...tables.map(drawTable), !tables.length && hint("The query has no joins to order."));
