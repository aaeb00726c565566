// The plan as it was written and as it is optimized, and SQL as algebra.
import { ask, type Address } from "../api";
import { button, html } from "../dom";
import { showPanel } from "../layout";
import { copy } from "../messages";
import { pane } from "../plan/pane";
import type { Update } from "../state";
import { addressOf, bar, column, engineChoice, hint, row, type View } from "./view";

const translation = (algebra: string, update: Update) =>
  html(
    "div",
    { id: "algebra" },
    html("h2", {}, "As algebra"),
    html("pre", { tabindex: 0 }, algebra),
    button({}, () => copy("The algebra", algebra), "Copy"),
    button({ title: "Put it in the editor. Back returns to the SQL" }, () => update({ text: algebra }), "Edit"),
  );

/** Returns a note that fills itself in if duplicates matter to the query. That takes a run, which the plans do not wait for. */
function setsAndBags(at: Address, signal: AbortSignal) {
  const note = html("p", { id: "bags", role: "status" });
  ask("duplicates", at, signal).then(
    (text) => note.append(text),
    () => note.remove(),
  );
  return note;
}

export const plan: View = {
  id: "plan",
  title: "Plan",
  editors: ["text"],
  panel: "notation",
  async draw(state, update, signal) {
    const at = addressOf(state);
    const optimizing = { ...at, engine: state.engine, step: -1 };
    const { written, optimized, translated } = await ask("plans", optimizing, signal);
    const panes = row(
      pane({ title: "As written", plan: written, at, update, pick: 0 }),
      pane({ title: "Optimized", plan: optimized, at: optimizing, update }),
    );
    // The note is asked for after the rows, since an engine in the browser answers one request at a time.
    const notes = html("div", { class: "notes" }, translated && translation(translated, update));
    panes.lastChild!.addEventListener("shown", () => notes.append(setsAndBags(at, signal)));
    const help = hint(
      translated.startsWith("bags;") && "“bags;” keeps duplicates, as SQL does. ",
      "Click an operator to see its rows.",
      button({ class: "quiet" }, () => showPanel("notation", true), "What do the signs mean?"),
    );
    return [column(notes, bar(help, engineChoice(state, update)), panes)];
  },
};
