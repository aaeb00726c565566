// The optimizer's steps, one at a time.
import { ask } from "../api";
import { button } from "../dom";
import { pane } from "../plan/pane";
import { addressOf, bar, column, costChoices, engineChoice, lawOf, row, saveDerivation, side, stepList, type View } from "./view";

export const derivation: View = {
  id: "derivation",
  title: "Derivation",
  editors: ["text"],
  async draw(state, update, signal) {
    const at = { ...addressOf(state), engine: state.engine };
    const { steps, step, before, after } = await ask("derivation", { ...at, step: state.step }, signal);
    const goTo = (to: number) => (steps[to] ? () => update({ step: to }) : null);
    const heading = bar(
      lawOf(steps, step, steps.length > 1 ? "The plan before any rule." : "The optimizer finds nothing to change."),
      button({ "data-key": "previous" }, goTo(step - 1), "← Previous"),
      button({ "data-key": "next", "class": "primary" }, goTo(step + 1), "Next →"),
    );
    const panes = row(
      before && pane({ title: "Before", plan: before, at: { ...at, step: step - 1 }, update }),
      pane({ title: before ? "After" : "As written", plan: after, at: { ...at, step }, update, pick: 0 }),
    );
    return [
      side(
        engineChoice(state, update),
        ...costChoices(state, update),
        stepList(steps, step, (to) => update({ step: to })),
        saveDerivation(at),
      ),
      column(heading, panes),
    ];
  },
};
