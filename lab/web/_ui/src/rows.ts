// The rows of an operator.
import { ask, latest, type Address, type Operator, type Table } from "./api";
import { byId, counted, figure, html } from "./dom";

export function drawTable({ columns, rows }: Table) {
  const aligned = (i: number) => ({ class: columns[i].numeric ? "number" : "" });
  return html("table", {},
    html("thead", {}, html("tr", {}, ...columns.map((column, i) => html("th", { ...aligned(i), title: column.type }, column.name)))),
    html("tbody", {}, ...rows.map((row) => html("tr", {}, ...row.map((cell, i) => html("td", aligned(i), cell ?? html("i", {}, "NULL")))))));
}

const nextSignal = latest();

export function hideRows() {
  nextSignal();
  byId("rows").hidden = true;
}

export async function showRows(plan: Address, operator: Operator) {
  const signal = nextSignal(), panel = byId("rows");
  const heading = (...facts: Node[]) => html("div", { class: "facts" },
    html("h2", {}, `Rows of ${operator.op}`), html("code", {}, operator.detail),
    html("p", {}, html("b", {}, figure(operator.estimate)), " estimated"), ...facts);
  panel.hidden = false;
  panel.replaceChildren(heading(html("p", {}, "running…")));
  try {
    const table = await ask("rows", { ...plan, node: operator.node }, signal);
    panel.replaceChildren(heading(
      html("p", { id: "count" }, table.partial ? "at least " : "", html("b", {}, figure(table.count)), " true"),
      html("small", {}, table.rows.length < table.count ? `Showing the first ${counted(table.rows.length, "row")}` : ""),
    ), html("div", { class: "scroll" }, drawTable(table)));
  } catch (error) {
    if (!signal.aborted) panel.replaceChildren(heading(), html("pre", { class: "refusal" }, (error as Error).message));
  }
}
