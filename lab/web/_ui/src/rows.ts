// The rows of an operator.
import { ask, latest, type Address, type Operator, type Table } from "./api";
import { byId, counted, figure, html, type Child } from "./dom";
import { marked } from "./messages";
import { nameOf } from "./plan/boxes";

export function drawTable({ columns, rows }: Table) {
  const aligned = (i: number) => ({ class: columns[i].numeric ? "number" : undefined });
  const headings = columns.map(({ table, name, type }, i) =>
    html("th", { ...aligned(i), title: type }, table && html("span", { class: "qualifier" }, `${table}.`), name),
  );
  const drawRow = (row: (string | null)[]) =>
    html("tr", {}, ...row.map((cell, i) => html("td", aligned(i), cell ?? html("i", {}, "NULL"))));
  return html("table", {}, html("thead", {}, html("tr", {}, ...headings)), html("tbody", {}, ...rows.map(drawRow)));
}

const nextSignal = latest();

export function hideRows() {
  nextSignal();
  byId("result").hidden = true;
}

/** Shows the rows of an operator of a plan. Those of its root are the query's result. */
export async function showRows(plan: Address, operator: Operator, isRoot: boolean) {
  const signal = nextSignal();
  const facts = (...count: Child[]) =>
    html(
      "div",
      { class: "facts" },
      html("h2", {}, isRoot ? "Result" : nameOf(operator)),
      !isRoot && html("code", { title: operator.detail }, operator.detail),
      ...count,
      html("small", {}, `${figure(operator.estimate)} estimated`),
    );
  const rows = byId("rows");
  byId("result").hidden = false;
  rows.replaceChildren(facts(html("p", {}, "Running…")));
  try {
    const table = await ask("rows", { ...plan, node: operator.node }, signal);
    const count = html("p", { id: "count" }, table.partial && "At least ", counted(table.count, "row"));
    const cut = table.rows.length < table.count && html("small", {}, `The first ${figure(table.rows.length)} are shown`);
    rows.replaceChildren(facts(count, cut), html("div", { class: "scroll", tabindex: 0 }, drawTable(table)));
  } catch (error) {
    if (!signal.aborted) rows.replaceChildren(facts(), html("pre", { class: "refusal" }, ...marked((error as Error).message)));
  }
}
