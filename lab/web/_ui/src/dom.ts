// Elements are made here alone, and a string always becomes text, never markup.

type Attributes = Record<string, string | number | boolean>;
type Child = Node | string;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export const html = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) =>
  fill(document.createElement(tag), attributes, children);

export const svg = <Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id: string) => document.getElementById(id)!;

export function button(attributes: Attributes, action: (() => void) | null, ...children: Child[]) {
  const element = html("button", attributes, ...children);
  element.onclick = action;
  element.disabled = !action;
  return element;
}

/** Makes a row of buttons one stop for Tab, within which the arrows move. */
export function roving(buttons: HTMLElement[], moved?: (to: HTMLElement) => void) {
  buttons.forEach((element, i) => {
    element.tabIndex = i === 0 ? 0 : -1;
    element.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by || event.altKey) return;
      event.stopPropagation();
      const next = buttons.at((i + by) % buttons.length)!;
      next.focus();
      moved?.(next);
    };
  });
  return buttons;
}

export const figure = (x: number) =>
  x.toLocaleString("en", x >= 1e12 ? { notation: "scientific" } : { maximumFractionDigits: x < 10 ? 1 : 0 });

export const counted = (x: number, noun: string) => `${figure(x)} ${noun}${figure(x) === "1" ? "" : "s"}`;

export function download(name: string, type: string, text: string) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Shows an error below the editor, or with none clears it. */
export function report(error?: unknown) {
  byId("error").hidden = !error;
  byId("error").textContent = error instanceof Error ? error.message : "";
}
