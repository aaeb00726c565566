// What the page tells the user, below the editor.
import { byId, html, present, type Child } from "./dom";

/** Shows a notice until the page next changes, or with nothing clears it. */
export function notify(...content: Child[]) {
  byId("notice").replaceChildren(...present(content));
}

/** Shows an error, or with none clears it. */
export function report(error?: unknown) {
  byId("error").hidden = !error;
  byId("error").replaceChildren(...(error instanceof Error ? marked(error.message) : []));
}

/**
 * Returns an error's lines, with a mark on the words that it has carets under.
 * Carets would drift, since signs such as ⨝ are wider than a letter in most fonts.
 */
export function marked(message: string): (Node | string)[] {
  const lines = message.split("\n");
  const caretsIn = (i: number) => (i > 0 ? lines[i]?.match(/^( +)(\^+)$/) : null);
  return lines.flatMap((line, i) => {
    if (caretsIn(i)) return [];
    const carets = caretsIn(i + 1);
    if (!carets) return [`${line}\n`];
    const letters = [...line];
    const from = carets[1].length;
    const to = from + carets[2].length;
    const word = letters.slice(from, to).join("") || " ";
    return [letters.slice(0, from).join(""), html("mark", {}, word), `${letters.slice(to).join("")}\n`];
  });
}

/** Puts a text on the clipboard. A browser may refuse that, and the text is then shown, to be copied by hand. */
export async function copy(what: string, text: string) {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${what} is copied.`);
  } catch {
    notify("Copy this: ", html("code", { class: "selectable" }, text));
  }
}
