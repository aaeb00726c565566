// The keys that work all over the page.
import { byId } from "./dom";

const stepsByKey: Record<string, number | undefined> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  PageUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  PageDown: 1,
};

const isTyping = (event: KeyboardEvent) => Boolean((event.target as Element).closest(".cm-editor, input, textarea, dialog"));

/** Moves along the view's list of steps, wherever the focus is. Only in a text and in the palette do the arrows keep their own use. */
function step(event: KeyboardEvent) {
  const by = stepsByKey[event.key];
  const current = byId("view").querySelector(".costs [aria-current=true]");
  if (!by || !current || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.key.startsWith("Arrow") && (isTyping(event) || byId("palette").contains(event.target as Node))) return;
  event.preventDefault();
  event.stopPropagation();
  const steps = [...byId("view").querySelectorAll<HTMLElement>(".costs button")];
  steps[steps.findIndex((each) => each === current) + by]?.click();
}

function shortcut(event: KeyboardEvent, run: () => void) {
  if (event.defaultPrevented) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return run();
  if (event.ctrlKey || event.metaKey) return;
  const digit = event.altKey && event.code.match(/^Digit(\d)$/);
  if (!digit && (event.altKey || isTyping(event))) return;
  const keys = digit ? `Alt+${digit[1]}` : event.key;
  const target = [...document.querySelectorAll("button")].find(
    (each) => !each.hidden && each.getAttribute("aria-keyshortcuts") === keys,
  );
  if (!target) return;
  event.preventDefault();
  if (digit) target.focus();
  target.click();
}

export function listenToKeys(run: () => void) {
  document.addEventListener("keydown", step, { capture: true });
  document.addEventListener("keydown", (event) => shortcut(event, run));
}
