// The server's requests and answers. The Go types of the same names describe them.
import { post } from "./transport";

export type Engine = "textbook" | "phases";
/** The empty name is that of the model which the database has set. */
export type CostModel = "" | "calibrated" | "cout" | "textbook";
export type Verdict = "proved" | "refuted" | "not refuted";

export interface Move { rule: string; node: number; released?: boolean }
export interface Address {
  text: string; costModel?: CostModel; bufferPages?: string; joinOrder?: "left-deep"; laws?: string; moves?: Move[]; engine?: Engine;
  orders?: boolean; step?: number; pinned?: number; node?: number; sets?: boolean; opened?: boolean;
}
export interface Fault { message: string; from: number; to: number }

export interface OperatorCost { own: number; total: number; method: string; arithmetic: string }
export interface Operator {
  node: number; op: string; detail: string; table: boolean; estimate: number; changed: boolean;
  cost?: OperatorCost; role?: "build" | "probe" | "inner" | "outer"; inputs: Operator[] | null;
}
export interface Plan { root: Operator; cost: number; sets: boolean; abridged: "" | "÷" | "δ"; algebra: string; latex: string }
export interface Plans { written: Plan; optimized: Plan; translated: string }

export interface Step { rule: string; law: string; cost: number }
export interface Rule extends Step { refusal: string; near: boolean; pass: boolean }
export interface Derivation { steps: Step[]; step: number; before: Plan | null; after: Plan; stopped: string }

export interface RankedPlan { step: number; plan: Plan }
export interface Orders { orders: { order: string; cost: number }[]; shown: RankedPlan; pinned: RankedPlan; unit: string }
export interface SubsetPlan { tree: string; cost: number; method?: string; arithmetic?: string }
export interface Subset { tables: string[]; est_rows: number; plans: SubsetPlan[] }
export interface SubsetTable { subsets: Subset[]; omitted?: number }

export interface Column { table?: string; name: string; type: string; numeric: boolean }
export interface Table { columns: Column[]; rows: (string | null)[][]; count: number; partial: boolean }
export interface NamedTable extends Table { name: string }

export interface Report {
  verdict: Verdict; setup: string[]; tried: number; tables: Table[] | null; database: NamedTable[] | null; onlyDuplicates: boolean;
  choice?: number; unshrunk?: boolean; cut?: boolean;
  failure?: { query: number; message: string; setup: string[] };
}

export interface Counterexample {
  bindings?: string[]; setup: string[]; difference?: string;
  database: NamedTable[] | null; results: (Table | null)[]; mends: { condition: string; text: string }[] | null;
}
export interface LawReport { name: string; equations: string; verdict: Verdict; equation: string; reason: string; counterexample: Counterexample | null }
export interface Topic { title: string; laws: { name: string; text: string }[] }

export interface SchemaColumn { schema: string | null; relation: string; name: string; type: string; nullable: boolean }
export interface Schema { columns: SchemaColumn[] | null; functions: string[]; example: string; dialect: string }

interface Endpoints {
  schema: [object, Schema];
  check: [Address, Fault[]];
  plans: [Address, Plans];
  duplicates: [Address, string];
  steps: [Address, Step[]];
  derivation: [Address, Derivation];
  latex: [Address, string];
  rules: [Address, Rule[]];
  orders: [Address, Orders];
  subsets: [Address, SubsetTable[]];
  rows: [Address, Table];
  equivalence: [{ a: string; b: string }, Report];
  checkLaws: [{ text: string }, Fault[]];
  laws: [{ text: string }, LawReport[]];
  catalogue: [object, Topic[]];
}

const newRun = () => String(Math.random()); // A page that is served without TLS has no crypto.randomUUID.
let run = newRun();

/** Makes the server derive the query anew, from the data as it is now. */
export const renew = () => (run = newRun());

export function ask<Name extends keyof Endpoints>(name: Name, request: Endpoints[Name][0], signal?: AbortSignal) {
  return post<Endpoints[Name][1]>(name, JSON.stringify({ ...request, run }), signal);
}

/** Returns a source of signals, each of which aborts the one before, so that only the latest request shows. */
export function latest(): () => AbortSignal {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
