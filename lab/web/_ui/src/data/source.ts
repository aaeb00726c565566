// Where the tables come from: the lab's own data, and each dropped file. The Go type sourceView describes it.
import type { Schema, SchemaColumn } from "../api";
import { post } from "../transport";

export type Options = Record<string, string>;

export interface Source {
  name: string; label: string; kind: "own" | "script" | "dataset" | "database" | "table";
  options: Options; groups: string[] | null; notes: string[] | null; error: string;
}

/** The answer to the request "schema", with each column's source. */
export interface Listing extends Schema { columns: (SchemaColumn & { source: string })[] | null; sources: Source[]; hasExercises: boolean }

/** Loads a file, and returns the names of its tables. */
export const upload = (file: File) => post<string[] | null>(`file?${new URLSearchParams({ name: file.name })}`, file);

/** Loads a source anew, with just these options. */
export const setOptions = ({ name }: Source, options: Options) => post("options", JSON.stringify({ name, options }));

export const remove = ({ name }: Source) => post("remove", JSON.stringify({ name }));
