// The server's requests and answers. The Go types of the same names describe them.
import { post } from "./transport";

export interface Move { rule: string; node: number }
export interface Address { text: string; engine?: string; moves?: Move[]; orders?: boolean; step?: number; node?: number }
export interface Fault { message: string; from: number; to: number }
export interface Operator { node: number; op: string; detail: string; estimate: number; changed: boolean; inputs: Operator[] | null }
export interface Plan { root: Operator; algebra: string; latex: string }
export interface Step { rule: string; law: string; cost: number }
export interface Rule extends Step { refusal: string; unmet: string }
export interface Derivation { steps: Step[]; step: number; before: Plan | null; after: Plan }
export interface Orders { orders: { order: string; cost: number }[]; step: number; plan: Plan }
export interface Table { columns: { name: string; type: string; numeric: boolean }[]; rows: (string | null)[][]; count: number; partial: boolean }
export interface Report {
  verdict: "proved" | "refuted" | "not refuted"; setup: string[]; tried: number; tables: Table[] | null; database: (Table & { name: string })[] | null;
  choice?: number; unshrunk?: boolean; cut?: boolean;
  failure?: { query: number; message: string; setup: string[] };
}
export interface SchemaColumn { schema: string | null; relation: string; name: string; type: string; nullable: boolean }
export interface Schema { columns: SchemaColumn[] | null; functions: string[]; example: string }

interface Endpoints {
  schema: [object, Schema];
  check: [Address, Fault[]];
  derivation: [Address, Derivation];
  latex: [Address, string];
  rules: [Address, Rule[]];
  orders: [Address, Orders];
  rows: [Address, Table];
  equivalence: [{ a: string; b: string }, Report];
}

let run = crypto.randomUUID();

/** Makes the server derive the query anew, from the data as it is now. */
export const renew = () => (run = crypto.randomUUID());

export function ask<Name extends keyof Endpoints>(name: Name, request: Endpoints[Name][0], signal?: AbortSignal) {
  return post<Endpoints[Name][1]>(name, JSON.stringify({ ...request, run }), signal);
}

export const upload = (file: File) => post<string[] | null>(`file?${new URLSearchParams({ name: file.name })}`, file);

/** Returns a source of signals, each of which aborts the one before, so that only the latest request shows. */
export function latest(): () => AbortSignal {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
