// Ties the editors, the link and the keyboard to the views.
import { latest, renew, upload } from "./api";
import { button, byId, html, report, roving } from "./dom";
import { insert, newEditor, operators, setText } from "./editor";
import { hideRows } from "./rows";
import { pathOf, showSchema } from "./schema";
import { dropToken, readLink, writeLink, type State } from "./state";
import { views } from "./views";

dropToken();
let state = readLink();
const nextSignal = latest(), panel = byId("view");
const editor = newEditor(byId("editor"), "A query", () => run());
const other = newEditor(byId("other"), "A second query", () => run());
let lastEditor = editor;
for (const each of [editor, other]) each.contentDOM.addEventListener("focus", () => (lastEditor = each));
const write = (text: string) => insert(state.view === "equivalence" ? lastEditor : editor, text);
const notify = (text: string) => (byId("notice").textContent = text);

/** Takes up what the editors hold. Steps belong to one text, so a new text starts over. */
function run(change: Partial<State> = {}) {
  const text = editor.state.doc.toString();
  renew();
  void update({ text, other: other.state.doc.toString(), ...(text !== state.text && { step: 1, order: 0, moves: [] }), ...change });
}

async function update(change: Partial<State>) {
  state = { ...state, ...change };
  const signal = nextSignal(), view = views.find((each) => each.id === state.view) ?? views[0];
  writeLink(state);
  tabs.forEach((tab, i) => {
    tab.ariaSelected = String(views[i] === view);
    tab.tabIndex = views[i] === view ? 0 : -1;
  });
  byId("other").hidden = view.id !== "equivalence";
  notify("");
  panel.ariaBusy = "true";
  try {
    show(state.text.trim() ? await view.draw(state, update, signal) : [html("p", { class: "hint" }, "Write a query, or drop a file.")]);
    report();
  } catch (error) {
    if (signal.aborted) return;
    show(view.id === "hand" && state.moves.length ? [html("p", {}, button({}, () => update({ moves: [] }), "Start over"))] : []);
    report(error);
  }
  panel.ariaBusy = "false";
}

/** Replaces the view, picks the operator on top of its last plan, and keeps the keyboard's place. */
function show(content: Node[]) {
  const focused = panel.contains(document.activeElement) ? (document.activeElement as HTMLElement) : null;
  const scrolled = panel.querySelector(".costs")?.scrollTop ?? 0;
  hideRows();
  panel.replaceChildren(...content);
  const top = [...panel.querySelectorAll<SVGElement>("[data-key=node-0]")].at(-1);
  top?.dispatchEvent(new MouseEvent("click"));
  panel.querySelector(".costs")?.scrollTo(0, scrolled);
  panel.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  for (const picture of panel.querySelectorAll(".picture")) {
    (picture.querySelector(".changed") ?? picture.querySelector(".operator"))?.scrollIntoView({ block: "nearest", inline: "center" });
  }
  if (focused) {
    const same = `[data-key="${focused.dataset.key}"]:not(:disabled, [tabindex="-1"])`;
    (panel.querySelector<HTMLElement>(same) ?? panel.querySelector<HTMLElement>(".costs :enabled[aria-current=true]") ?? top)?.focus({ preventScroll: true });
  }
}

/** A query's file goes into the editor, and any other becomes a table. */
async function open(files: File[]) {
  try {
    const added: string[] = [];
    for (const file of files) {
      if (/\.(sql|ra)$/i.test(file.name)) setText(editor, await file.text());
      else added.push(...((await upload(file)) ?? []));
    }
    run();
    if (added.length) notify(`Added ${added.join(", ")}`);
  } catch (error) {
    report(error);
  }
  await showSchema(write).catch(report);
}

function followLink() {
  state = readLink();
  setText(editor, state.text);
  setText(other, state.other);
  void update({ text: editor.state.doc.toString() });
}

const tabs = roving(views.map(({ id, title }, i) =>
  button({ role: "tab", "aria-controls": "view", title: `Alt ${i + 1}` }, () => run({ view: id }), title)), (tab) => tab.click());
byId("tabs").append(...tabs);
byId("palette").append(...roving(operators.map(([sign, title]) => button({ title, "aria-label": title }, () => write(`${sign} `), sign))));
byId("run").onclick = () => run();
byId("enlarge").onclick = () => (byId("enlarge").ariaPressed = String(document.body.classList.toggle("enlarged")));
byId("link").onclick = () => {
  run();
  navigator.clipboard.writeText(location.href).then(() => notify("The link is copied"), () => notify("The link is in the address bar"));
};

const chooser = byId("file") as HTMLInputElement;
byId("choose").onclick = () => chooser.click();
chooser.onchange = () => open([...chooser.files!]).then(() => (chooser.value = ""));
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  void open([...event.dataTransfer.files]);
};

document.onkeydown = (event) => {
  const tab = event.altKey && !event.ctrlKey && tabs[Number(event.code.match(/^Digit(\d)$/)?.[1]) - 1];
  if (event.defaultPrevented) return;
  if (tab) {
    event.preventDefault();
    tab.focus();
    tab.click();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    run();
  } else if (!event.altKey && !event.ctrlKey && !event.metaKey && !(event.target as Element).closest(".cm-editor, select, #rows")) {
    [...document.querySelectorAll("button")].find((each) => each.getAttribute("aria-keyshortcuts") === event.key)?.click();
  }
};

window.onhashchange = followLink;
showSchema(write).then(({ example, columns }) => {
  if (!state.text) writeLink({ ...state, text: example || (columns?.length ? `SELECT * FROM ${pathOf(columns[0])}` : "") });
}, (error: Error) => byId("schema").replaceChildren(error.message)).then(followLink);
