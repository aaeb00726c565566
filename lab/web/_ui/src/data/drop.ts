// Files that are dropped on the page, or chosen. Each gets its own outcome.
import { button, byId, html, type Child } from "../dom";
import { notify, report } from "../messages";
import { pathOf, refresh, showSchema, type Hooks } from "../schema";
import type { Update } from "../state";
import { editOptions, hasOptions } from "./options";
import { upload, type Listing } from "./source";

/** These are the engine's limits, of a file and of a request. */
const mostFileBytes = 64 << 20, mostTextBytes = 256 << 10;

const comments = /--[^\n]*|\/\*.*?\*\//gs;
const makesTables = /(^|;)\s*(CREATE|INSERT|REPLACE|COPY|ALTER|LOAD)\s/im, isDataset = /^\s*group(@\w+)?\s*(:|\[\[)|\\sqlexec/i;

/** Returns the start of a file, which may be in UTF-16 if a byte-order mark says so. */
async function startOf(file: File) {
  const bytes = new Uint8Array(await file.slice(0, mostTextBytes).arrayBuffer().catch(() => {
    throw new Error("It cannot be read. If it is a folder, drop the files in it.");
  }));
  return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}

/** Opens a query or laws in their editor, and returns what to say of that. Any other file is data, and goes to the engine. */
async function open(file: File, update: Update) {
  const text = await startOf(file), code = text.replace(comments, ""), extension = file.name.split(".").at(-1)!.toLowerCase();
  if (file.size > mostFileBytes) throw new Error(`It is larger than the limit of ${mostFileBytes >> 20} MiB.`);
  if (file.size <= mostTextBytes && extension === "laws") {
    update({ laws: text, view: "laws" });
    return "opened as laws";
  }
  if (file.size <= mostTextBytes && (extension === "sql" ? !makesTables.test(code) : extension === "ra" && !isDataset.test(code))) {
    update({ text });
    return "opened in the editor";
  }
  await upload(file);
}

/** Returns a line on what became of a file. Its error is shown only if no later file has supplied what it missed. */
function drawOutcome(name: string, outcome: string | Error | undefined, wasLoaded: boolean, { sources, columns }: Listing, hooks: Hooks) {
  const line = (kind: string, ...said: Child[]) => html("span", { class: `outcome ${kind}` }, html("b", {}, name), ": ", ...said);
  const source = sources.find((each) => each.name === name), firstLine = (error: string) => error.split("\n")[0].replace(`${name}: `, "").replace(`${name}:`, "line ");
  if (typeof outcome === "string") return line("", outcome);
  if (source?.error) return line("fault", firstLine(source.error), " ", hasOptions(source) && button({}, () => editOptions(source, () => refresh(hooks)), "Options"));
  if (outcome && (wasLoaded || !source)) return line("fault", firstLine(outcome.message), wasLoaded && " The earlier file of this name stays loaded.");
  const tables = new Set(columns?.filter((column) => column.source === name && !source?.groups?.includes(column.schema!)).map(pathOf));
  const shown = 8, listed = [...tables].slice(0, shown).join(", ") + (tables.size > shown ? ` and ${tables.size - shown} more` : "");
  return line("", tables.size ? `added ${listed}.` : "loaded.", ...(source?.notes ?? []).map((note) => ` ${note}`));
}

async function openAll(files: File[], hooks: Hooks, update: Update) {
  const loaded = (await showSchema(hooks)).sources.filter(({ error }) => !error).map(({ name }) => name);
  const outcomes: (string | Error | undefined)[] = [];
  for (const file of files) outcomes.push(await open(file, update).catch((error: Error) => error));
  const listing = await refresh(hooks);
  const lines = files.map(({ name }, i) => drawOutcome(name, outcomes[i], loaded.includes(name), listing, hooks));
  notify(...lines.filter((line) => line.matches(".fault")), ...lines.filter((line) => !line.matches(".fault")));
}

export function takeFiles(hooks: Hooks, update: Update) {
  const take = (files: FileList) => openAll([...files], hooks, update).catch(report);
  const chooser = byId("file") as HTMLInputElement;
  byId("choose").onclick = () => chooser.click();
  chooser.onchange = () => take(chooser.files!).then(() => (chooser.value = ""));
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void take(event.dataTransfer.files);
  };
}
