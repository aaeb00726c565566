// The parts of the page that the user shows, hides and resizes.
import { byId, isPhone } from "./dom";
import { recall, remember } from "./storage";

export type PanelName = "tables" | "notation";

/** The width of the window from which a panel is open at first. Below that of the tables, only one can be open. */
const roomFor: Record<PanelName, number> = { tables: 1200, notation: 1340 };

function setOpen(name: PanelName, isOpen: boolean) {
  byId(name).hidden = !isOpen;
  byId(`show-${name}`).ariaPressed = String(isOpen);
}

function setEnlarged(isEnlarged: boolean) {
  document.documentElement.classList.toggle("enlarged", isEnlarged);
  byId("enlarge").ariaPressed = String(isEnlarged);
}

/** Opens or closes a side panel, as the user has asked. */
export function showPanel(name: PanelName, isOpen: boolean) {
  setOpen(name, isOpen);
  remember(`panel ${name}`, String(isOpen));
  if (!isOpen) return;
  setEnlarged(false);
  if (innerWidth < roomFor.tables) showPanel(name === "tables" ? "notation" : "tables", false);
  if (isPhone()) byId(name).scrollIntoView({ block: "nearest" });
}

/** On a phone the panels stand above the view, and would hide what the user has just asked for. */
export function makeWayForView() {
  if (!isPhone()) return;
  showPanel("tables", false);
  showPanel("notation", false);
}

let suggested: PanelName | undefined;

/** A panel about which the user has said nothing is open if there is room for it. */
function arrangePanels() {
  const isOpen = (name: PanelName, otherwise: boolean) => (recall(`panel ${name}`) ?? String(otherwise)) === "true";
  setOpen("tables", isOpen("tables", innerWidth >= roomFor.tables || (suggested === "tables" && !isPhone())));
  setOpen("notation", isOpen("notation", innerWidth >= roomFor.notation && suggested === "notation"));
}

/** Says which panel the view would have beside it. */
export function suggestPanel(name?: PanelName) {
  suggested = name;
  arrangePanels();
}

function setUpPanel(name: PanelName) {
  byId(`show-${name}`).onclick = () => showPanel(name, !byId(name).checkVisibility());
}

/** The bar above the rows is dragged, or moved by the arrows. The style sheet bounds the height. */
function setUpDivider() {
  const divider = byId("divider");
  const resize = (height: number) => {
    byId("result").style.height = `${Math.max(height, 1)}px`;
    divider.ariaValueNow = String(Math.round((100 * height) / innerHeight));
    remember("rows height", String(height));
  };
  const kept = Number(recall("rows height"));
  if (kept) resize(kept);
  divider.onpointerdown = (down) => {
    const height = byId("result").offsetHeight;
    down.preventDefault();
    divider.setPointerCapture(down.pointerId);
    divider.onpointermove = (move) => resize(height + down.clientY - move.clientY);
  };
  divider.onpointerup = divider.onpointercancel = () => (divider.onpointermove = null);
  divider.onkeydown = (event) => {
    const by = { ArrowUp: 40, ArrowDown: -40 }[event.key];
    if (!by) return;
    event.preventDefault();
    resize(byId("result").offsetHeight + by);
  };
}

export function setUpLayout() {
  setUpPanel("tables");
  setUpPanel("notation");
  arrangePanels();
  window.addEventListener("resize", arrangePanels);
  setUpDivider();
  byId("enlarge").onclick = () => setEnlarged(byId("enlarge").ariaPressed !== "true");
}
