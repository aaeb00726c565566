// The rules that apply at an operator, and why each of the others does not.
import { ask, latest, type Address, type Move, type Operator, type Rule } from "../api";
import { button, counted, figure, html, present } from "../dom";
import { report } from "../messages";
import { nameOf } from "../plan/boxes";

function costAfter({ cost }: Rule, now: number) {
  const trend = figure(cost) === figure(now) ? "" : cost < now ? "cheaper" : "dearer";
  return html(
    "span",
    { class: `cost ${trend}`, title: "The plan's cost after this rule" },
    { "": "", "cheaper": "▼ ", "dearer": "▲ " }[trend],
    figure(cost),
  );
}

/** A refusal quotes expressions in backticks. */
const withCode = (text: string) => text.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part));

const drawRefusal = ({ rule, law, refusal }: Rule) =>
  html(
    "details",
    { class: "refused" },
    html("summary", {}, html("b", {}, rule), html("span", {}, ...withCode(refusal))),
    html("small", {}, law),
  );

/** Returns a panel, and a function that fills it with the rules for an operator of a plan. */
export function ruleOffers(at: Address, cost: number, shown: AbortSignal, apply: (move: Move) => void) {
  const search = html("input", { "type": "search", "placeholder": "Why not…? Find a rule", "aria-label": "Find a rule" });
  const list = html("div", { class: "offers" });
  const nextSignal = latest();

  function draw(operator: Operator, rules: Rule[]) {
    const words = search.value.toLowerCase().split(/[\s-]+/);
    const found = rules.filter(({ rule, law }) => words.every((word) => `${rule} ${law}`.toLowerCase().includes(word)));
    const applicable = found.filter((rule) => !rule.refusal).sort((a, b) => Number(a.pass) - Number(b.pass) || a.cost - b.cost);
    const near = found.filter((rule) => rule.near);
    const far = found.filter((rule) => rule.refusal && !rule.near);
    const offer = (rule: Rule) =>
      button(
        { class: "rule" },
        (event) => {
          // The second click of a double click may land on a rule of the next plan.
          if (event.detail <= 1 && !shown.aborted) apply({ rule: rule.rule, node: operator.node });
        },
        html("b", {}, rule.rule),
        costAfter(rule, cost),
        html("small", {}, rule.law),
      );
    list.replaceChildren(
      ...present([
        html("h2", {}, `${nameOf(operator)}: ${applicable.length ? counted(applicable.length, "rule") : "no rule"} to apply`),
        ...applicable.map(offer),
        near.length > 0 && html("h2", {}, "Why others do not apply"),
        ...near.map(drawRefusal),
        far.length > 0 &&
          html(
            "details",
            { open: search.value ? "" : undefined },
            html("summary", {}, counted(far.length, "other rule")),
            ...far.map(drawRefusal),
          ),
      ]),
    );
  }

  async function showFor(operator: Operator) {
    const signal = nextSignal();
    list.replaceChildren();
    search.oninput = null;
    try {
      const rules = await ask("rules", { ...at, node: operator.node }, signal);
      search.oninput = () => draw(operator, rules);
      draw(operator, rules);
    } catch (error) {
      if (!signal.aborted && !shown.aborted) report(error);
    }
  }

  return { element: html("div", { class: "rules" }, search, list), showFor };
}
