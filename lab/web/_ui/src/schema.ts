// The list of tables.
import { ask, type Schema, type SchemaColumn } from "./api";
import { button, byId, html } from "./dom";
import { completeFrom, spelled } from "./editor/names";

export const pathOf = ({ schema, relation }: SchemaColumn) => (schema ? `${spelled(schema)}.` : "") + spelled(relation);

/** Loads and shows the schema. A click on a column passes its name to insert. */
export async function showSchema(insert: (name: string, kind: "table" | "column") => void): Promise<Schema> {
  const schema = await ask("schema", {}), tables = new Map<string, HTMLElement>();
  for (const column of schema.columns ?? []) {
    const path = pathOf(column);
    if (!tables.has(path)) tables.set(path, html("details", tables.size < 3 ? { open: "" } : {}, html("summary", {}, button({}, () => insert(path, "table"), path))));
    tables.get(path)!.append(button({ title: column.type + (column.nullable ? "" : " NOT NULL") }, () => insert(spelled(column.name), "column"),
      html("span", {}, column.name), html("small", {}, column.type.toLowerCase() + (column.nullable ? "?" : ""))));
  }
  byId("schema").replaceChildren(...tables.values());
  completeFrom(schema);
  return schema;
}
