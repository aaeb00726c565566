// A derivation by hand, towards the optimizer's cost.
import { ask, type Move, type Step } from "../api";
import { button, counted, figure, html } from "../dom";
import { pane } from "../plan/pane";
import { shelfOffer } from "../shelf";
import type { State, Update } from "../state";
import { ruleOffers } from "./offers";
import { addressOf, bar, column, costChoices, engineChoice, lawOf, row, saveDerivation, side, stepList, type View } from "./view";

/** Costs that differ by less than this part are the same, but for rounding. */
const rounding = 1e-6;

function progressOf(cost: number, done: number, optimizer: Step[]): string {
  const goal = optimizer.at(-1)!.cost;
  if (cost > goal * (1 + rounding)) return `Now ${figure(cost)}. The optimizer takes ${counted(optimizer.length - 1, "step")}.`;
  if (!done) return "The optimizer finds nothing cheaper than the plan as written.";
  return cost < goal * (1 - rounding) ? `At ${figure(cost)}, you have beaten the optimizer.` : "You have matched the optimizer.";
}

function goalOf(cost: number, done: number, optimizer: Step[], update: Update) {
  const goal = optimizer.at(-1)!.cost;
  const isReached = cost <= goal * (1 + rounding);
  return html(
    "p",
    { "id": "goal", "role": "status", "data-reached": isReached },
    html("b", {}, `${isReached ? "Goal reached" : "Goal"}: cost ${figure(goal)}.`),
    " ",
    progressOf(cost, done, optimizer),
    " ",
    !isReached && button({ class: "quiet" }, () => update({ view: "derivation", step: 1 }), "See how"),
  );
}

/** Returns the state after a move. Steps that were undone are dropped, unless the move is the first of them. */
function after({ moves, done }: State, move: Move): Partial<State> {
  const isRedone = moves[done]?.rule === move.rule && moves[done].node === move.node && !moves[done].released;
  return { moves: isRedone ? moves : [...moves.slice(0, done), move], done: done + 1 };
}

export const byHand: View = {
  id: "hand",
  title: "By hand",
  editors: ["text"],
  async draw(state, update, signal) {
    const own = { ...addressOf(state), laws: state.laws };
    const [{ steps, step: done, after: plan, stopped }, optimizer] = await Promise.all([
      ask("derivation", { ...own, moves: state.moves, step: state.done }, signal),
      ask("steps", { ...addressOf(state), engine: state.engine }, signal).catch(() => null),
    ]);
    signal.throwIfAborted();
    const at = { ...own, moves: state.moves.slice(0, done), step: -1 };
    const offers = ruleOffers(at, plan.cost, signal, (move) => update(after({ ...state, done }, move)));
    const goTo = (to: number) => (steps[to] ? () => update({ done: to }) : null);
    const heading = bar(
      lawOf(steps, done, "Click an operator, and then a rule, to make the plan cheaper."),
      button({ "data-key": "undo", "aria-keyshortcuts": "u", "title": "U" }, goTo(done - 1), "Undo"),
      button({ "data-key": "redo", "aria-keyshortcuts": "r", "title": "R" }, goTo(done + 1), "Redo"),
    );
    const shelf = shelfOffer(state, update);
    return [
      side(
        engineChoice(state, update),
        ...costChoices(state, update),
        stepList(steps, done, (to) => update({ done: to })),
        saveDerivation(at),
      ),
      column(
        shelf && html("p", { class: "note" }, shelf),
        stopped && html("p", { class: "note", id: "stopped" }, `Step ${steps.length} cannot be taken on this query: ${stopped}`),
        optimizer && goalOf(plan.cost, done, optimizer, update),
        heading,
        row(pane({ title: "Plan", plan, at, update, pick: at.moves.at(-1)?.node ?? 0, onPick: offers.showFor }), offers.element),
      ),
    ];
  },
};
