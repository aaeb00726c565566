// Ties the editors, the link and the keyboard to the views.
import { latest, renew } from "./api";
import { takeFiles } from "./data/drop";
import { button, byId } from "./dom";
import { Desk } from "./editor/desk";
import { listenToKeys } from "./keys";
import { makeWayForView, setUpLayout, suggestPanel } from "./layout";
import { copy, notify, report } from "./messages";
import { reference } from "./reference";
import { pathOf, showSchema, type Hooks } from "./schema";
import { shelfOffer, shelve } from "./shelf";
import { stage } from "./stage";
import { dropToken, firstPlaces, linkHasQuery, pushLink, replaceLink, stateOf, type State } from "./state";
import { views } from "./views";
import { hint, hintAtHoles, type View } from "./views/view";

dropToken();
let state = stateOf(location.hash);
const currentView = () => views.find((each) => each.id === state.view) ?? views[0];
const desk = new Desk(
  () => run(),
  (text) => currentView().edited?.(state, text),
);
const nextSignal = latest();

/** Takes up what the editors hold, and derives it anew. */
function run(change: Partial<State> = {}) {
  renew();
  update({ ...desk.take(), ...change });
}

/** Goes to a new state, as the next entry of the history. Steps belong to one query, so a new query starts over. */
function update(change: Partial<State>) {
  const isNewQuery = change.text !== undefined && change.text !== state.text;
  const losesMoves = isNewQuery && state.moves.length > 0;
  if (losesMoves) shelve(state);
  state = { ...state, ...(isNewQuery && firstPlaces), ...change };
  desk.put(change);
  pushLink(state);
  void draw();
  if (losesMoves && state.view !== "hand") notify(shelfOffer(state, update));
}

function followLink() {
  state = stateOf(location.hash);
  desk.put(state, { drafts: true });
  state.text = state.text.replace(/\r\n?/g, "\n"); // As the editor has it, so that running it again is no new query.
  void draw();
}

async function contentOf(view: View, signal: AbortSignal) {
  // An unfinished answer is hinted at in its view, so that the list of questions stays.
  const unfinished = hintAtHoles(...view.editors.filter((field) => field !== "answer").map((field) => state[field]));
  if (unfinished) return [unfinished];
  if (view.editors.includes("text") && !state.text.trim()) return [hint("Write a query, or try an example under Notation.")];
  return view.draw(state, update, signal);
}

async function draw() {
  const signal = nextSignal();
  const view = currentView();
  tabs.forEach((tab, i) => (tab.ariaSelected = String(views[i] === view)));
  document.title = `${view.title} · rellab`;
  desk.show(view.editors);
  suggestPanel(view.panel);
  notify();
  byId("view").ariaBusy = "true";
  try {
    const content = await contentOf(view, signal);
    signal.throwIfAborted();
    report();
    stage(content);
  } catch (error) {
    if (signal.aborted) return;
    report(error);
    stage([]);
  }
  byId("view").ariaBusy = "false";
}

function openQuery(text: string) {
  update({ text, view: "plan" });
  makeWayForView();
}

function openView(view: string) {
  run({ view });
  makeWayForView();
}

const hooks: Hooks = { insert: (name, kind) => desk.insert(name, kind), run, openQuery };

const tabs = views.map(({ id, title }, i) =>
  button({ "role": "tab", "aria-controls": "view", "aria-keyshortcuts": `Alt+${i + 1}`, "title": `Alt ${i + 1}` }, () => openView(id), title));
const exercisesTab = tabs[views.findIndex(({ id }) => id === "exercises")];
exercisesTab.hidden = true;
byId("tabs").append(...tabs);
byId("reference").append(...reference(openQuery));
byId("run").onclick = () => run();
byId("link").onclick = () => {
  run();
  void copy("The link", location.href);
};
setUpLayout();
listenToKeys(run);
takeFiles(hooks, update);

window.onpopstate = followLink;
showSchema(hooks).then(({ example, columns, hasExercises }) => {
  exercisesTab.hidden = !hasExercises;
  if (hasExercises && !location.hash) state.view = "exercises";
  const first = example || (columns?.length ? `SELECT * FROM ${pathOf(columns[0])}` : "");
  if (!linkHasQuery()) replaceLink({ ...state, text: first });
}, (error: Error) => byId("schema").replaceChildren(error.message)).then(followLink);
