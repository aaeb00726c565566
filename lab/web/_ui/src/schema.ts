// The list of tables, by where they come from.
import { ask, type SchemaColumn } from "./api";
import { editOptions, hasOptions } from "./data/options";
import { remove, setOptions, type Listing, type Source } from "./data/source";
import { button, byId, choice, html } from "./dom";
import { completeFrom, spelled } from "./editor/names";
import { report } from "./messages";

export const pathOf = ({ schema, relation }: SchemaColumn) => (schema ? `${spelled(schema)}.` : "") + spelled(relation);

/** What the list asks of the rest of the page. */
export interface Hooks {
  /** Writes a name that was clicked. */
  insert(name: string, kind: "table" | "column"): void;
  /** Runs the query again, since the data has changed. */
  run(): void;
  /** Shows the plan and the rows of a query. */
  openQuery(text: string): void;
}

function drawTables(columns: SchemaColumn[], { insert, openQuery }: Hooks) {
  const tables = new Map<string, HTMLElement>();
  for (const column of columns) {
    const path = pathOf(column);
    if (!tables.has(path)) {
      const name = button({}, () => insert(path, "table"), path);
      const rows = button({ "class": "quiet rows", "aria-label": `Rows of ${path}` }, () => openQuery(`SELECT * FROM ${path}`), "Rows");
      tables.set(path, html("details", { open: tables.size < 3 ? "" : undefined }, html("summary", {}, name, rows)));
    }
    tables.get(path)!.append(button({ title: column.type + (column.nullable ? "" : " NOT NULL") }, () => insert(spelled(column.name), "column"),
      html("span", {}, column.name), html("small", {}, column.type.toLowerCase() + (column.nullable ? "?" : ""))));
  }
  return [...tables.values()];
}

/** Shows the data as it now is, in the list and in the view. */
export async function refresh(hooks: Hooks) {
  const listing = await showSchema(hooks);
  hooks.run();
  return listing;
}

function drawSource(source: Source, columns: SchemaColumn[], hooks: Hooks) {
  const { label, kind, options, error } = source, groups = source.groups ?? [], isHidden = Boolean(options.hidden);
  const after = (change: Promise<unknown>) => change.then(() => refresh(hooks)).catch(report);
  const action = (name: string, act: () => void) => button({ "class": "quiet", "aria-label": `${name} ${label}` }, act, name);
  return html("section", { "class": "source", "data-kind": kind },
    html("h3", {}, label),
    html("p", { class: "actions" },
      hasOptions(source) && action("Options", () => editOptions(source, () => refresh(hooks))),
      kind !== "own" && action("Remove", () => after(remove(source))),
      kind === "own" && action(isHidden ? "Restore" : "Remove", () => after(setOptions(source, { ...options, hidden: isHidden ? "" : "true" })))),
    error && html("p", { class: "fault" }, error.split("\n")[0]),
    groups.length > 1 && !isHidden && choice(`Group of ${label}`, Object.fromEntries(groups.map((group) => [group, group])),
      groups.includes(options.group) ? options.group : groups[0], (group) => after(setOptions(source, { ...options, group }))),
    ...(source.notes ?? []).map((note) => html("p", { class: "remark" }, note)),
    // The chosen group's tables are at the top, so the schemas of the groups would only repeat them.
    ...drawTables(columns.filter(({ schema }) => !schema || !groups.includes(schema)), hooks));
}

/** Loads and shows the list. What was dropped last comes first. */
export async function showSchema(hooks: Hooks) {
  const listing = (await ask("schema", {})) as Listing, columns = listing.columns ?? [];
  completeFrom(listing);
  byId("schema").replaceChildren(...listing.sources.toReversed().map((source) =>
    drawSource(source, columns.filter((column) => column.source === source.name), hooks)));
  return listing;
}
