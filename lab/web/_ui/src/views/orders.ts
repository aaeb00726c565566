// The orders in which a query's tables can be joined, two at a time.
import { ask, type Operator, type Plan } from "../api";
import { button, choice, counted, figure, html } from "../dom";
import { nameOf } from "../plan/boxes";
import { operatorsOf, pane } from "../plan/pane";
import type { State, Update } from "../state";
import { drawSubsets } from "./subsets";
import { addressOf, column, costList, costChoices, hint, row, side, type View } from "./view";

const tablesBelow = (operator: Operator) =>
  operatorsOf(operator)
    .filter((each) => each.table)
    .map((table) => table.op)
    .join(", ");

/** Says where a plan spends the most, among the operators that the other plan does not have at the same cost. */
function dearestIn(plan: Plan, other: Plan): string {
  const keyOf = (operator: Operator) =>
    `${operator.op} ${tablesBelow(operator).split(", ").sort()} ${figure(operator.cost?.own ?? 0)}`;
  const shared = new Set(operatorsOf(other.root).map(keyOf));
  const [dearest] = operatorsOf(plan.root)
    .filter((operator) => !shared.has(keyOf(operator)))
    .sort((a, b) => (b.cost?.own ?? 0) - (a.cost?.own ?? 0));
  if (!dearest?.cost) return "";
  const held = dearest.inputs?.find(({ role }) => role === "build" || role === "inner");
  const what = dearest.table ? `reading ${dearest.op}` : `the ${nameOf(dearest).toLowerCase()} of ${tablesBelow(dearest)}`;
  const sides = held ? `, whose ${held.role} side is ${tablesBelow(held)} (~${counted(held.estimate, "row")})` : "";
  return ` It spends ${figure(dearest.cost.own)} on ${what}${sides}.`;
}

function comparison([a, b]: Plan[], [aName, bName]: string[]): string {
  if (figure(a.cost) === figure(b.cost)) return `${aName} and ${bName.toLowerCase()} cost the same.`;
  if (a.cost > b.cost) return comparison([b, a], [bName, aName]);
  return `${bName} costs ${figure(b.cost - a.cost)} more than ${aName.toLowerCase()}.${dearestIn(b, a)}`;
}

function workingOf(operator: Operator): string {
  const { total, arithmetic } = operator.cost!;
  return `${nameOf(operator)}${operator.inputs ? " with its inputs" : ""}: ${figure(total)}${arithmetic && ` = ${arithmetic}`}`;
}

function modeSwitch({ subsets }: State, update: Update) {
  return html(
    "div",
    { class: "switch" },
    button({ "aria-pressed": !subsets, "data-key": "plans" }, () => update({ subsets: "" }), "Plans"),
    button(
      { "aria-pressed": Boolean(subsets), "data-key": "subsets" },
      () => update({ subsets: subsets || "left-deep" }),
      "System R's table",
    ),
  );
}

export const orders: View = {
  id: "orders",
  title: "Join orders",
  editors: ["text"],
  async draw(state, update, signal) {
    const at = { ...addressOf(state), orders: true };
    const controls = [modeSwitch(state, update), ...costChoices(state, update)];
    if (state.subsets) {
      const about = hint(
        "Pass 1 costs each table. ",
        "Each later pass finds the best plan for each larger subset of the tables, from the best plans of its parts.",
      );
      const shapes = choice("Trees", { "left-deep": "Left-deep trees", "bushy": "Bushy trees too" }, state.subsets, (subsets) =>
        update({ subsets }),
      );
      const tables = await ask(
        "subsets",
        { ...at, joinOrder: state.subsets === "left-deep" ? state.subsets : undefined },
        signal,
      );
      return [side(...controls, shapes, about), drawSubsets(tables)];
    }
    const { orders, shown, pinned, unit } = await ask("orders", { ...at, step: state.order, pinned: state.pinned }, signal);
    const both = shown.step === pinned.step ? [shown] : [pinned, shown];
    const titles = both.map(({ step }) => `Plan ${step + 1}`);
    const working = html(
      "p",
      { id: "working", role: "status" },
      "Click an operator to see its rows, and how its cost comes about.",
    );
    const explain = (operator: Operator) => working.replaceChildren(workingOf(operator));
    const pin = button(
      { class: "quiet", title: "Compare the other plans with this one" },
      () => update({ pinned: shown.step }),
      "Pin",
    );
    const panes = both.map((each, i) =>
      pane({ title: titles[i], plan: each.plan, at: { ...at, step: each.step }, update, onPick: explain, extra: i > 0 && pin }),
    );
    const alone =
      orders.length > 1
        ? "Choose another plan to compare with this one."
        : "This is the only plan. The optimizer first removes any join that a key shows to be needless.";
    const isRoomy = state.costModel === "textbook" && orders.length > 1 && orders[0].cost === orders.at(-1)!.cost;
    const items = orders.map(({ order, cost }, i) => ({ label: `${i + 1}. ${order}`, cost }));
    return [
      side(
        ...controls,
        costList(items, shown.step, (order) => update({ order })),
      ),
      column(
        html(
          "p",
          { id: "comparison", role: "status" },
          both.length > 1 ? comparison([pinned.plan, shown.plan], titles) : alone,
          " ",
          html("small", {}, `Costs are ${unit}.`, isRoomy && " All plans tie: try a smaller buffer."),
        ),
        row(...panes),
        working,
      ),
    ];
  },
};
