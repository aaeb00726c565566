// All that the page shows follows from this state, which the link holds.
import type { Move } from "./api";

export interface State { text: string; other: string; view: string; engine: string; step: number; order: number; moves: Move[] }

/** Changes the state, and draws the page again. */
export type Update = (change: Partial<State>) => void;

/** Takes the token out of the address, and so out of every link. The server has put it in a cookie. */
export const dropToken = () => history.replaceState(null, "", location.pathname + location.hash);

export function readLink(): State {
  const link = new URLSearchParams(location.hash.slice(1));
  const whole = (text: string | null, otherwise = 0) => (/^\d{1,9}$/.test(text ?? "") ? Number(text) : otherwise);
  return {
    text: link.get("q") ?? "",
    other: link.get("b") ?? "",
    view: link.get("view") ?? "derivation",
    engine: link.get("engine") === "phases" ? "phases" : "textbook",
    step: whole(link.get("step"), 1),
    order: whole(link.get("order")),
    moves: link.getAll("move").map((move) => move.split(".")).map(([rule, node]) => ({ rule, node: whole(node) })),
  };
}

export function writeLink({ text, other, view, engine, step, order, moves }: State) {
  const link = new URLSearchParams({ q: text, view, engine, step: String(step) });
  if (other) link.set("b", other);
  if (order) link.set("order", String(order));
  for (const { rule, node } of moves) link.append("move", `${rule}.${node}`);
  history.replaceState(null, "", `#${link}`);
}
