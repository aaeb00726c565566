// All that the page shows follows from this state, which the link holds.
import type { CostModel, Engine, Move } from "./api";

/** The fields that are written in editors. */
export type TextField = "text" | "other" | "laws" | "answer";

export interface State extends Record<TextField, string> {
  view: string;
  /** The name of the exercise that `answer` is for. */
  question: string;
  engine: Engine;
  costModel: CostModel;
  /** The pages of memory in the textbook's model. If it is empty, they are as the database has set them. */
  bufferPages: string;
  /** Whether plans show the definition of ÷, and each δ that sets imply. */
  opened: boolean;
  /** The step of the optimizer's derivation. */
  step: number;
  /** The rules applied by hand. Those after the first `done` are undone, and can be redone. */
  moves: Move[];
  done: number;
  /** The join order that is shown, and the one beside it. */
  order: number;
  pinned: number;
  /** Which plans System R's table has, if it is shown in place of the join orders. */
  subsets: "" | "left-deep" | "bushy";
}

/** Changes the state, and draws the page again. */
export type Update = (change: Partial<State>) => void;

/** The places among one query's plans. A new query starts from these. */
export const firstPlaces = { step: 1, moves: [], done: 0, order: 1, pinned: 0, opened: false } satisfies Partial<State>;

export const bufferSizes = ["", "3", "4", "5", "10", "20", "50"];

export function stateOf(fragment: string): State {
  const link = new URLSearchParams(fragment.replace(/^#/, ""));
  const whole = (text: string | null, otherwise: number) => (/^\d{1,9}$/.test(text ?? "") ? Number(text) : otherwise);
  const oneOf = <Value extends string>(name: string, values: Value[]) =>
    values.find((value) => value === link.get(name)) ?? values[0];
  const movesIn = (name: string, released: boolean) =>
    link
      .getAll(name)
      .map((move) => move.split("."))
      .map(([rule, node]) => ({ rule, node: whole(node, 0), released }));
  // The first release wrote "move", and a few of its rules did more in one step.
  const moves = [...movesIn("move", true), ...movesIn("rule", false)];
  return {
    text: link.get("q") ?? "",
    other: link.get("b") ?? "",
    laws: link.get("laws") ?? "",
    question: link.get("question") ?? "",
    answer: link.get("answer") ?? "",
    view: link.get("view") ?? (link.has("q") ? "derivation" : "plan"),
    engine: oneOf<Engine>("engine", ["textbook", "phases"]),
    costModel: oneOf<CostModel>("costs", ["", "calibrated", "cout", "textbook"]),
    bufferPages: oneOf("buffer", bufferSizes),
    opened: link.has("opened"),
    step: whole(link.get("step"), firstPlaces.step),
    moves,
    done: Math.min(whole(link.get("done"), moves.length), moves.length),
    order: whole(link.get("order"), firstPlaces.order),
    pinned: whole(link.get("pinned"), firstPlaces.pinned),
    subsets: oneOf<State["subsets"]>("subsets", ["", "left-deep", "bushy"]),
  };
}

/** Returns the part of a link from its # on. It leaves out what `stateOf` would assume. */
export function fragmentOf(state: State): string {
  const link = new URLSearchParams({ q: state.text, view: state.view });
  const add = <Value>(name: string, value: Value, assumed: Value) => {
    if (value !== assumed) link.set(name, String(value));
  };
  add("b", state.other, "");
  add("laws", state.laws, "");
  add("question", state.question, "");
  add("answer", state.answer, "");
  add("engine", state.engine, "textbook");
  add("costs", state.costModel, "");
  add("buffer", state.bufferPages, "");
  add("opened", state.opened, false);
  add("step", state.step, firstPlaces.step);
  for (const { rule, node, released } of state.moves) link.append(released ? "move" : "rule", `${rule}.${node}`);
  add("done", state.done, state.moves.length);
  add("order", state.order, firstPlaces.order);
  add("pinned", state.pinned, firstPlaces.pinned);
  add("subsets", state.subsets, "");
  return `#${link}`;
}

export const linkHasQuery = () => new URLSearchParams(location.hash.slice(1)).has("q");

/** Takes the token out of the address, and so out of every link. The server has put it in a cookie. */
export const dropToken = () => history.replaceState(null, "", location.pathname + location.hash);

/** Makes a state the next entry of the browser's history, unless it is the current one. */
export function pushLink(state: State) {
  const fragment = fragmentOf(state);
  if (fragment === fragmentOf(stateOf(location.hash))) return;
  try {
    history.pushState(null, "", fragment);
  } catch {
    // Browsers limit how fast entries may come, as when a key is held down. The next change brings the link up to date.
  }
}

export const replaceLink = (state: State) => history.replaceState(null, "", fragmentOf(state));
