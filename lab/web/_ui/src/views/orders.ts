// The orders in which a query's tables can be joined, two at a time.
import { ask, type Operator, type Plan } from "../api";
import { button, counted, figure, html } from "../dom";
import { nameOf } from "../plan/boxes";
import { operatorsOf, pane } from "../plan/pane";
import type { State, Update } from "../state";
import { drawSubsets } from "./subsets";
import { addressOf, column, costList, costModelChoice, hint, row, side, type View } from "./view";

const tablesBelow = (operator: Operator) => operatorsOf(operator).filter((each) => each.table).map((table) => table.op).join(", ");

/** Says where a plan spends the most, among the operators that the other plan does not have at the same cost. */
function dearestIn(plan: Plan, other: Plan): string {
  const keyOf = (operator: Operator) => `${operator.op} ${tablesBelow(operator).split(", ").sort()} ${figure(operator.cost?.own ?? 0)}`;
  const shared = new Set(operatorsOf(other.root).map(keyOf));
  const [dearest] = operatorsOf(plan.root).filter((operator) => !shared.has(keyOf(operator))).sort((a, b) => (b.cost?.own ?? 0) - (a.cost?.own ?? 0));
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

function modeSwitch({ subsets }: State, update: Update) {
  const mode = (label: string, value: boolean) => button({ "aria-pressed": subsets === value, "data-key": label }, () => update({ subsets: value }), label);
  return html("div", { class: "switch" }, mode("Plans", false), mode("System R's table", true));
}

export const orders: View = {
  id: "orders",
  title: "Join orders",
  editors: ["text"],
  async draw(state, update, signal) {
    const at = { ...addressOf(state), orders: true };
    const controls = [modeSwitch(state, update), costModelChoice(state, update)];
    if (state.subsets) {
      const about = hint("Pass 1 costs each table. Each later pass finds the best plan for each larger subset of the tables, from the best plans of its parts.");
      return [side(...controls, about), drawSubsets(await ask("subsets", at, signal))];
    }
    const { orders, shown, pinned, unit } = await ask("orders", { ...at, step: state.order, pinned: state.pinned }, signal);
    const both = shown.step === pinned.step ? [shown] : [pinned, shown];
    const titles = both.map(({ step }) => `Plan ${step + 1}`);
    const working = html("p", { id: "working" });
    const explain = (operator: Operator) => working.replaceChildren(
      operator.cost?.arithmetic ? `${nameOf(operator)}, with its inputs: ${figure(operator.cost.total)} = ${operator.cost.arithmetic}` : "Click an operator to see how its cost comes about.");
    const pin = button({ class: "quiet", title: "Compare the other plans with this one" }, () => update({ pinned: shown.step }), "Pin");
    const panes = both.map((each, i) => pane({
      title: titles[i], plan: each.plan, at: { ...at, step: each.step }, update, onPick: explain, pick: each === shown ? 0 : undefined, extra: i > 0 && pin,
    }));
    const alone = orders.length > 1 ? "Choose another plan to compare with this one." : "This is the only plan.";
    const items = orders.map(({ order, cost }, i) => ({ label: `${i + 1}. ${order}`, cost }));
    return [
      side(...controls, costList(items, shown.step, (order) => update({ order }))),
      column(
        html("p", { id: "comparison", role: "status" },
          both.length > 1 ? comparison([pinned.plan, shown.plan], titles) : alone, " ", html("small", {}, `Costs are ${unit}.`)),
        row(...panes),
        working),
    ];
  },
};
