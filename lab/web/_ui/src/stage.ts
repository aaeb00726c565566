// The place where a view is shown.
import { byId, present, reveal, type Child } from "./dom";
import { hideRows } from "./rows";

/** Replaces the view, and keeps the place of the keyboard and of the list of steps. */
export function stage(content: Child[]) {
  const panel = byId("view");
  const focused = panel.contains(document.activeElement) ? (document.activeElement as HTMLElement | SVGElement) : null;
  const scrolled = panel.querySelector(".costs")?.scrollTop ?? 0;
  hideRows();
  panel.replaceChildren(...present(content));
  for (const pane of panel.querySelectorAll(".pane")) pane.dispatchEvent(new Event("shown"));
  const list = panel.querySelector(".costs");
  if (list) {
    list.scrollTop = scrolled;
    reveal(list, [...list.querySelectorAll("[aria-current=true]")]);
  }
  if (!focused) return;
  const key = CSS.escape(focused.dataset.key ?? "");
  const same = panel.querySelector<HTMLElement>(`[data-key="${key}"]:not(figure, :disabled, [tabindex="-1"])`);
  (same ?? panel.querySelector<HTMLElement>(".picked"))?.focus({ preventScroll: true });
}
