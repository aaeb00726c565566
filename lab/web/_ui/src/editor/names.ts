// The names that a query can use.
import type { Schema, SchemaColumn } from "../api";

export const keywords =
  `select from where group by having order limit offset as on using join left right full inner outer cross natural lateral
  union intersect except all any distinct with recursive values table and or not in exists between like is null case when then else end
  cast asc desc over partition filter`.split(/\s+/);

export const known: { columns: SchemaColumn[]; functions: string[] } = { columns: [], functions: [] };

/** What goes around a name that is no plain word. In MySQL's dialect, double quotes would make it a text. */
let quote = '"';

export function completeFrom(schema: Schema) {
  quote = schema.dialect === "mysql" ? "`" : '"';
  known.columns = schema.columns ?? [];
  known.functions = schema.functions.filter((name) => /^\w+$/.test(name));
}

export const isKeyword = (word: string) => keywords.includes(word.toLowerCase());

/** Returns a name as a query must spell it. */
export const spelled = (name: string) =>
  /^[\p{L}_][\p{L}\d_]*$/u.test(name) && !isKeyword(name) ? name : quote + name.replaceAll(quote, quote + quote) + quote;

/** Reports whether a word of a query, which may be quoted, is a name. */
export const spells = (word: string, name: string | null) =>
  name !== null && (word.toLowerCase() === name.toLowerCase() || word === spelled(name));

export const columnsOf = (table: string) => known.columns.filter((column) => spells(table, column.relation));

/** Reports whether a table of the default schema has some columns. */
export const hasColumns = (table: string, names: string[]) =>
  names.every((name) => columnsOf(table).some((column) => !column.schema && column.name === name));
