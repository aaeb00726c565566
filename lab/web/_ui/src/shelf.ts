// A derivation by hand belongs to one query. When the query changes, it is kept here.
import { button, counted, html } from "./dom";
import { fragmentOf, stateOf, type State, type Update } from "./state";
import { recall, remember } from "./storage";

export const shelve = (state: State) => remember("shelf", fragmentOf(state));

/** Returns an offer to take up the derivation that was kept, if there is one and the state has none of its own. */
export function shelfOffer(state: State, update: Update): HTMLElement | null {
  const { text, laws, moves, done } = stateOf(recall("shelf") ?? "");
  if (!moves.length || state.moves.length) return null;
  const offer = html(
    "span",
    { class: "shelf" },
    `You took ${counted(moves.length, "step")} by hand on an earlier query. `,
    button({}, () => update({ view: "hand", text, laws, moves, done }), "Return to that query"),
    button({}, () => update({ view: "hand", moves, done }), "Take the same steps here"),
    button(
      {},
      () => {
        remember("shelf", null);
        offer.remove();
      },
      "Forget them",
    ),
  );
  return offer;
}
