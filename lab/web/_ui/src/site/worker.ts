// The worker that runs the engine. An export puts Go's wasm_exec.js before it, which defines Go.
import { memoryFiles } from "./files";
import type { FromWorker, ToWorker } from "./running";

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** The engine's main function defines this. */
declare function answer(path: string, body: Uint8Array, done: (text: string, isError: boolean) => void): void;

const send = (message: FromWorker) => postMessage(message);

/** The first line that Go prints is the cause of its end. */
let printed = "";
Object.assign(globalThis, memoryFiles((text) => (printed = (printed + text).slice(0, 1000))));
const fail = (error?: unknown) => send({ failure: printed.split("\n")[0] || String(error) });

async function start(program: WebAssembly.Module) {
  const go = new Go();
  go.run(await WebAssembly.instantiate(program, go.importObject)).then(fail, fail);
  while (!("answer" in globalThis)) await new Promise((resolve) => setTimeout(resolve));
}

let started: Promise<void>;

onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    if ("program" in data) return await (started = start(data.program));
    const body = new Uint8Array(await new Blob([data.body]).arrayBuffer());
    await started;
    answer(data.path, body, (text, isError) => send({ text, isError }));
  } catch (error) {
    fail(error);
  }
};
