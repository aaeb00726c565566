// Elements are made here alone, and a string always becomes text, never markup.

/** An attribute that is undefined is left out. */
type Attributes = Record<string, string | number | boolean | undefined>;

/** A child that is false, null or undefined is left out, so that `condition && element` is one. */
export type Child = Node | string | false | null | undefined;

export const present = (children: Child[]) => children.filter((child): child is Node | string => Boolean(child));

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

export const html = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) =>
  fill(document.createElement(tag), attributes, children);

export const svg = <Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id: string) => document.getElementById(id)!;

/** Returns a button, which is disabled if it has no action. */
export function button(attributes: Attributes, action: ((event: MouseEvent) => void) | null, ...children: Child[]) {
  const element = html("button", attributes, ...children);
  element.onclick = action;
  element.disabled = !action;
  return element;
}

/** Returns a list to choose from. The options map each value to its label. */
export function choice<Value extends string>(
  label: string,
  options: Record<Value, string>,
  value: Value,
  choose: (value: Value) => void,
) {
  const entries = Object.entries<string>(options).map(([value, text]) => html("option", { value }, text));
  const element = html("select", { "aria-label": label, "title": label, "data-key": label }, ...entries);
  element.value = value;
  element.onchange = () => choose(element.value as Value);
  return element;
}

/** Makes a row of buttons one stop for Tab, within which the arrows move. */
export function roving(buttons: HTMLElement[]) {
  buttons.forEach((element, i) => {
    element.tabIndex = i === 0 ? 0 : -1;
    element.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (by && !event.altKey) buttons.at((i + by) % buttons.length)!.focus();
    };
  });
  return buttons;
}

/** Scrolls a frame, and nothing around it, by the least that shows some of its elements. If they do not fit, their start shows. */
export function reveal(frame: Element, elements: Element[]) {
  if (!elements.length) return;
  const margin = 24;
  const shown = frame.getBoundingClientRect();
  const boxes = elements.map((element) => element.getBoundingClientRect());
  const shift = (start: "left" | "top", end: "right" | "bottom") => {
    const pastEnd = Math.max(...boxes.map((box) => box[end])) + margin - shown[end];
    const afterStart = Math.min(...boxes.map((box) => box[start])) - margin - shown[start];
    return Math.min(Math.max(pastEnd, 0), afterStart);
  };
  frame.scrollBy(shift("left", "right"), shift("top", "bottom"));
}

/** On a phone the parts of the page stand one below the other. The style sheets have the same width. */
export const isPhone = () => matchMedia("(max-width: 760px)").matches;

export const figure = (x: number) =>
  x.toLocaleString("en", x >= 1e12 ? { notation: "scientific" } : { maximumFractionDigits: Math.abs(x) < 10 ? 1 : 0 });

export const counted = (x: number, noun: string) => `${figure(x)} ${noun}${figure(x) === "1" ? "" : "s"}`;

export function download(name: string, type: string, text: string) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
